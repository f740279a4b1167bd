"""The scoreboard's slow work, which runs in a process of its own, one job at a time."""

import asyncio
import logging

import msgspec
from aiohttp import web

from shutbox.workers import BackgroundWorker, JobError

log = logging.getLogger(__name__)

MOST_REMEMBERED = 4


class Jobs:
    """Many pages ask for the same thing at once, so the latest answers are remembered."""

    def __init__(self) -> None:
        self._worker = BackgroundWorker()
        self._turn = asyncio.Lock()
        self._answers: dict[tuple[str, bytes, object], bytes] = {}

    async def run(self, module: str, request: object, basis: object = None) -> bytes:
        """An answer serves again for as long as its `basis` is the same, if it has one."""
        key = (module, msgspec.json.encode(request), basis)
        async with self._turn:
            answer = self._answers.get(key) or await self._run(module, key[1])
            if basis is not None:
                self._answers = dict([*self._answers.items(), (key, answer)][-MOST_REMEMBERED:])
        return answer

    def close(self) -> None:
        self._worker.close()

    async def _run(self, module: str, request: bytes) -> bytes:
        running = asyncio.ensure_future(asyncio.to_thread(self._worker.run_job, module, request))
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            # Keep the turn until the job ends, or hanging up would start any number of them.
            await asyncio.wait([asyncio.gather(running, return_exceptions=True)])
            raise
        except JobError as error:
            if not self._worker.is_closed:
                log.error("the scoreboard could not run %s: %s", module, error)
            raise web.HTTPServiceUnavailable from None

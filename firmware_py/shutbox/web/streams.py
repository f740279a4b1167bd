"""Server-sent events: one value, sent to every open page whenever it changes."""

import asyncio
from contextlib import suppress

from aiohttp import web

MOST_UNSENT = 64
STALL_SECONDS = 10.0
HEARTBEAT_SECONDS = 10.0


class Stream:
    """A page that does not keep up is cut off, and reconnects."""

    def __init__(self) -> None:
        self.latest = b""
        self._pages: dict[asyncio.Queue[bytes], asyncio.Transport] = {}

    def __len__(self) -> int:
        return len(self._pages)

    def send(self, json: bytes) -> None:
        if json == self.latest:
            return
        self.latest = json
        for unsent, transport in self._pages.items():
            if unsent.qsize() >= MOST_UNSENT:
                transport.abort()
            else:
                unsent.put_nowait(json)

    async def serve(self, request: web.Request, transport: asyncio.Transport) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        unsent: asyncio.Queue[bytes] = asyncio.Queue()
        unsent.put_nowait(self.latest)
        self._pages[unsent] = transport
        try:
            await response.prepare(request)
            while True:
                message = b": still here\n\n"
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_SECONDS):
                        message = b"data: %s\n\n" % await unsent.get()
                async with asyncio.timeout(STALL_SECONDS):
                    await response.write(message)
        except (TimeoutError, ConnectionError):
            transport.abort()
            return response
        finally:
            del self._pages[unsent]

"""The season's tables and the recent players, as a part. A job adds them up, away from the loop."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from shutbox.parts.part import Inbox, Part
from shutbox.referee.effects import Effect, RefreshSeason
from shutbox.referee.events import RegularsChanged
from shutbox.referee.regulars import Regulars
from shutbox.referee.state import Box
from shutbox.screen.font import drawable
from shutbox.workers import Worker

log = logging.getLogger(__name__)

LINES_ON_THE_OLED = 9


class Season(Part):
    """However often it is asked while a job runs, one more follows."""

    def __init__(self, folder: Path, inbox: Inbox, new_worker: Callable[[], Worker]) -> None:
        self._request = msgspec.json.encode((str(folder), LINES_ON_THE_OLED))
        self._inbox, self._new_worker = inbox, new_worker
        self._worker = Worker()
        self._is_asked = self._is_adding = False

    def open(self) -> None:
        self._worker, self._is_adding = self._new_worker(), False

    def handle(self, box: Box, effects: Sequence[Effect]) -> None:
        self._is_asked = self._is_asked or RefreshSeason() in effects

    def work(self, now: float) -> None:
        if self._is_asked and not self._is_adding:
            self._is_asked, self._is_adding = False, True
            self._worker.submit(self._add_up)

    def close(self) -> None:
        self._worker.close()

    def _add_up(self) -> None:
        """On the worker's thread, where no supervisor would catch an error."""
        worker = self._worker
        try:
            answer = worker.run_job("shutbox.history.season", self._request)
            regulars = msgspec.json.decode(answer, type=Regulars)
            for name in regulars.known.values():
                drawable(name)  # it may read tables from the card, which the loop must not wait for
            self._inbox.post(RegularsChanged(regulars))
        except Exception as error:
            if not worker.is_closed:
                log.info("the season's tables could not be added up: %s", error)
        self._is_adding = False
        self._inbox.wake()

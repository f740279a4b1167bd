"""The solver, as a part. It gets the box's questions answered, one at a time."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from pathlib import Path
from queue import SimpleQueue

from shutbox.game.advice import Advice, Question
from shutbox.parts.part import Inbox, Part
from shutbox.referee import coach
from shutbox.referee.effects import Effect
from shutbox.referee.events import AdviceChanged
from shutbox.referee.state import Box
from shutbox.solving.answers import answer
from shutbox.workers import Worker

log = logging.getLogger(__name__)

FIRST_RETRY, LONGEST_RETRY = 2.0, 60.0


class Solver(Part):
    """Play goes on without advice until an answer comes."""

    def __init__(self, folder: Path, inbox: Inbox, new_worker: Callable[[], Worker]) -> None:
        self._folder, self._inbox, self._new_worker = folder, inbox, new_worker
        self._worker = Worker()
        self._questions: list[Question] = []  # the most urgent first
        self._known: dict[Question, Advice] = {}
        self._arrived: SimpleQueue[tuple[Question, Advice | None]] = SimpleQueue()
        self._is_solving = False
        self._retry_at: float | None = None  # set after a failure
        self._retry_pause = FIRST_RETRY

    @property
    def deadline(self) -> float:
        return inf if self._retry_at is None else self._retry_at

    def open(self) -> None:
        self._worker, self._arrived, self._is_solving = self._new_worker(), SimpleQueue(), False

    def handle(self, box: Box, effects: Sequence[Effect]) -> None:
        self._questions = coach.questions(box)

    def work(self, now: float) -> None:
        if not self._arrived.empty():
            self._take(*self._arrived.get(), now)
        if now >= self.deadline:
            self._retry_at = None
        unanswered = [question for question in self._questions if question not in self._known]
        if unanswered and not self._is_solving and self._retry_at is None:
            self._is_solving = True
            self._worker.submit(partial(self._solve, unanswered[0], self._worker))

    def close(self) -> None:
        self._worker.close()

    def _take(self, question: Question, advice: Advice | None, now: float) -> None:
        self._is_solving = False
        if advice is None:
            self._retry_at = now + self._retry_pause
            self._retry_pause = min(2 * self._retry_pause, LONGEST_RETRY)
            return
        known, self._retry_pause = self._known | {question: advice}, FIRST_RETRY
        self._known = {asked: known[asked] for asked in self._questions if asked in known}
        self._inbox.post(AdviceChanged(self._known))

    def _solve(self, question: Question, worker: Worker) -> None:
        """On the worker's thread, where no supervisor would catch an error."""
        arrived, advice = self._arrived, None
        try:
            advice = answer(question, self._folder, worker)
        except Exception as error:
            if not worker.is_closed:
                log.error("the solver failed, so play goes on without advice: %s", error)
        arrived.put((question, advice))
        self._inbox.wake()

"""What the open pages and programs are told, each time the box changes."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import msgspec
from aiohttp import web
from msgspec.structs import replace

from shutbox.game import chances
from shutbox.game.advice import Question
from shutbox.referee.report import report
from shutbox.referee.state import Box
from shutbox.screen.recent import Recent
from shutbox.screen.story import story_of
from shutbox.web.jobs import Jobs
from shutbox.web.streams import Stream

Latest = Callable[[], tuple[Box, Recent]]


class Live:
    """`states` is for programs, and `stories` for the page. It runs on the server's thread."""

    def __init__(self, latest: Latest, folder: str) -> None:
        self.states, self.stories = Stream(), Stream()
        self.edition = 0
        self.solver = Jobs()  # of its own, so that a long history does not hold the chances up
        self._latest, self._folder = latest, folder
        self._basis: tuple[object, ...] = ()
        self._solved: dict[Question, bytes] = {}
        self._solving: asyncio.Task[None] | None = None

    @property
    def box(self) -> Box:
        return self._latest()[0]

    def refresh(self, *, even_unwatched: bool = False) -> None:
        box, recent = self._latest()
        basis = (box.regulars, box.records, box.hidden)
        if basis != self._basis:
            self.edition += 1
        self._basis = basis
        if self.states or even_unwatched:
            names = [box.shown_name(seat) for seat in range(1, box.seats + 1)]
            self.states.send(msgspec.json.encode(replace(report(box), names=names)))
        if self.stories or even_unwatched:
            story = replace(story_of(box, recent, self._chances(box)), edition=self.edition)
            self.stories.send(msgspec.json.encode(story))

    def _chances(self, box: Box) -> dict[int, float]:
        """None until the solver has answered, which it is asked to only while someone watches."""
        question = chances.question(box.match)
        if box.match is None or question is None:
            return {}
        if question not in self._solved and self._solving is None and self.stories:
            self._solving = asyncio.create_task(self._solve(question))
        solved = self._solved.get(question)
        return chances.by_seat(box.match, solved) if solved else {}

    async def _solve(self, question: Question) -> None:
        solved = b""
        with suppress(web.HTTPServiceUnavailable):
            job = "shutbox.solving.solve_for_everyone"
            solved = await self.solver.run(job, (question, self._folder))
        self._solved, self._solving = {question: solved}, None
        self.refresh()

"""The answer to a question, from the cache or else from the solver's job."""

from array import array
from pathlib import Path

import msgspec

from shutbox.game.advice import Advice, Question, Solution
from shutbox.solving.cache import Cache
from shutbox.workers import Worker


def answer(question: Question, folder: Path | None, worker: Worker) -> Advice:
    where = str(folder) if folder else None
    request = msgspec.json.encode((question, where))
    doubles = Cache(where).get(question) or worker.run_job("shutbox.solving.solve", request)
    values, size = array("d", doubles), 2 << question.rules.tiles
    expected, chance = values[:size], values[size:]
    return Advice(
        Solution(question.rules, expected, higher_is_better=False),
        Solution(question.rules, chance, higher_is_better=True) if chance else None,
    )

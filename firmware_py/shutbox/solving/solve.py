"""The job that answers a `Question`."""

from array import array
from functools import lru_cache

import msgspec
import numpy as np

from shutbox.game import contest
from shutbox.game.advice import Contest, Question
from shutbox.game.match import MOST_SEATS
from shutbox.game.solver import Floats, Solver
from shutbox.solving.cache import Cache

solver_for = lru_cache(maxsize=2)(Solver)


def work(request: bytes) -> bytes:
    """The expected scores and then, if there are any, the chances to win, as doubles."""
    question, folder = msgspec.json.decode(request, type=tuple[Question, str | None])
    solver, cache = solver_for(question.rules), Cache(folder)
    values = array("d", solver.expected_score().values)
    if (
        question.contest
        and (worth := stored_lead_worth(solver, question.contest, cache)) is not None
    ):
        values.extend(solver.chance(contest.payoff(solver, worth, question.contest)).values)
    cache.put(question, values.tobytes())
    return values.tobytes()


def stored_lead_worth(solver: Solver, against: Contest, cache: Cache) -> Floats | None:
    needed = against.sharing + 1 + against.to_play
    if not against.to_play:
        return contest.final_worth(solver, needed)
    for seats in range(needed, MOST_SEATS + 1):  # a table for more seats serves fewer too
        if stored := cache.get([solver.rules, seats]):
            return np.frombuffer(stored).reshape(seats, seats, -1)
    if contest.work(solver, needed) > contest.MOST_WORK:
        return None
    worth = contest.lead_worth(solver, needed)
    cache.put([solver.rules, needed], worth.tobytes())
    return worth

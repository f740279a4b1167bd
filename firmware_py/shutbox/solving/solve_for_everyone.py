"""The job that gives every player's chance to win, from each position of one turn."""

import msgspec

from shutbox.game import contest
from shutbox.game.advice import Question
from shutbox.solving.cache import Cache
from shutbox.solving.solve import solver_for, stored_lead_worth


def work(request: bytes) -> bytes:
    """Doubles, as [share, row]. Nothing for a contest that is too big to solve."""
    question, folder = msgspec.json.decode(request, type=tuple[Question, str | None])
    assert question.contest
    cache, key = Cache(folder), ["everyone", question]
    if stored := cache.get(key):
        return stored
    solver = solver_for(question.rules)
    if (worth := stored_lead_worth(solver, question.contest, cache)) is None:
        return b""
    shares = solver.alongside(contest.everyones_payoffs(solver, worth, question.contest))
    cache.put(key, shares.T.tobytes())
    return shares.T.tobytes()

"""The exact solution of a one-round game in which every seat plays to win and ties split the win.

The last seat needs only the score to beat. Knowing how it will play gives the worth of holding
the lead in front of it, which is the payoff for the seat before, and so on back to the first.
"""

from collections.abc import Callable, Iterator

import numpy as np

from shutbox.game.advice import Contest
from shutbox.game.solver import Floats, Solver

# Positions times leads. docs/odds.md lists what this rules out.
MOST_WORK = 10_000_000
# Positions times leads in one pass, which bounds the memory.
_BATCH = 1 << 16

Progress = Callable[[int], object]


def work(solver: Solver, seats: int) -> int:
    """The size of the job: each position, for each lead that any seat after the first can face."""
    positions = 1 << len(solver.rules.start)
    return positions * len(solver.scores) * seats * (seats - 1) // 2


def final_worth(solver: Solver, seats: int) -> Floats:
    """`lead_worth`, filled in only for when nobody is left to play. It takes no work."""
    worth = np.zeros((seats, seats, len(solver.scores)))
    worth[0] = 1 / np.arange(1, seats + 1)[:, None]
    return worth


def lead_worth(solver: Solver, seats: int, progress: Progress = lambda done: None) -> Floats:
    """A leader's share of the win, as [seats still to play, leaders - 1, leading score]."""
    worth = final_worth(solver, seats)
    for to_play in range(1, seats):
        after = worth[to_play - 1]
        for sharing in range(1, seats - to_play + 1):
            for leads, endings in _replies(solver, after, sharing):
                level = endings[leads, np.arange(len(leads))]
                worse = (endings * (np.arange(len(endings))[:, None] > leads)).sum(axis=0)
                held = worse * after[sharing - 1, leads] + level * after[sharing, leads]
                worth[to_play, sharing - 1, leads] = held
                progress(len(leads) << len(solver.rules.start))
        if solver.rules.shut_wins:
            worth[to_play, 0, 0] = 1
    return worth


def payoff(solver: Solver, worth: Floats, contest: Contest) -> Floats:
    """A player's share of the win for each score that their turn can end on."""
    after = worth[contest.to_play]
    if contest.best is None:
        return np.array(after[0])
    lead = np.searchsorted(solver.scores, [contest.best])
    return _payoffs(after, contest.sharing, lead)[:, 0]


def seat_shares(
    solver: Solver, worth: Floats, progress: Progress = lambda done: None
) -> list[float]:
    """Each seat's share of the wins, in playing order."""
    seats = len(worth)
    scores = np.arange(len(solver.scores))
    first = solver.endings(worth[-1, 0][:, None], solver.rules.start)[:, 0]
    shares = [float(first @ worth[-1, 0])]
    standing = first[None]  # the chance of each lead, as [leaders - 1, leading score]
    for after in worth[-2::-1]:
        if solver.rules.shut_wins:
            standing[:, 0] = 0  # that game is over
        following = np.zeros((min(seats, len(standing) + 1), len(scores)))
        share = 0.0
        for sharing, likely in enumerate(standing, start=1):
            for leads, endings in _replies(solver, after, sharing):
                flow = endings * likely[leads]
                share += float((flow * _payoffs(after, sharing, leads)).sum())
                following[0] += (flow * (scores[:, None] < leads)).sum(axis=1)
                following[sharing, leads] += flow[leads, np.arange(len(leads))]
                following[sharing - 1, leads] += (flow * (scores[:, None] > leads)).sum(axis=0)
                progress(len(leads) << len(solver.rules.start))
        shares.append(share)
        standing = following
    return shares


def everyones_payoffs(solver: Solver, worth: Floats, contest: Contest) -> Floats:
    """[score that the turn ends on, share of the win].

    The shares are the player's, that of each who holds the lead, and then each later seat's.
    """
    after, later = worth[contest.to_play], _later_shares(solver, worth, contest)
    shares = np.column_stack([after[0], np.zeros(len(solver.scores)), later[0]])
    if contest.best is not None:
        lead, sharing = int(np.searchsorted(solver.scores, contest.best)), contest.sharing
        shares[lead] = [after[sharing, lead], after[sharing, lead], *later[sharing, lead]]
        shares[lead + 1 :] = [0, after[sharing - 1, lead], *later[sharing - 1, lead]]
    return shares


def _later_shares(solver: Solver, worth: Floats, contest: Contest) -> Floats:
    """Those of the seats still to play, as [leaders - 1, leading score, seat]."""
    seats, scores = contest.sharing + 1 + contest.to_play, np.arange(len(solver.scores))[:, None]
    later = np.zeros((seats, len(scores), 0))
    for to_play in range(1, contest.to_play + 1):
        after, shares = worth[to_play - 1], np.zeros((seats, len(scores), to_play))
        for sharing in range(1, seats - to_play + 1):
            for leads, endings in _replies(solver, after, sharing):
                own = (endings * _payoffs(after, sharing, leads)).sum(axis=0)
                rest = (endings * (scores < leads)).T @ later[0]
                rest += (endings * (scores == leads)).sum(axis=0)[:, None] * later[sharing, leads]
                rest += (endings * (scores > leads)).sum(axis=0)[:, None] * later[
                    sharing - 1, leads
                ]
                shares[sharing - 1, leads] = np.column_stack([own, rest])
        if solver.rules.shut_wins:
            shares[:, 0] = 0  # that game is over
        later = shares
    return later


def _payoffs(after: Floats, sharing: int, leads: np.ndarray) -> Floats:
    """[own score, lead]: beat the lead and hold it alone, match it and share it, or lose."""
    own = np.arange(after.shape[1])[:, None]
    payoffs = (own < leads) * after[0][:, None] + (own == leads) * after[sharing][:, None]
    return np.asarray(payoffs)


def _replies(solver: Solver, after: Floats, sharing: int) -> Iterator[tuple[np.ndarray, Floats]]:
    """How the turn of a player who plays to win ends, against every lead, a batch at a time."""
    count, batch = len(solver.scores), _BATCH // solver.size
    for first in range(0, count, batch):
        leads = np.arange(first, min(count, first + batch))
        yield leads, solver.endings(_payoffs(after, sharing, leads), solver.rules.start)

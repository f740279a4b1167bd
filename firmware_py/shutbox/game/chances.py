"""Every player's chance to win a game of one round, if all play to win from here on."""

from array import array

from shutbox.game.advice import Question, Solution, question_for, row
from shutbox.game.match import Flipping, Match


def question(match: Match | None) -> Question | None:
    """None unless this round decides the game, the box sees the throws, and the house tries."""
    if match is None or match.turn is None or not match.setup.refereed or match.setup.easy_house:
        return None
    asked = question_for(match, match.turn)
    return asked if asked.contest else None


def by_seat(match: Match, solved: bytes) -> dict[int, float]:
    """As they stood at the throw. `solved` is the answer to the match's `question`."""
    turn, values, size = match.turn, array("d", solved), 2 << match.rules.tiles
    assert turn
    shares = [values[first : first + size] for first in range(0, len(values), size)]
    place = row(turn.open)
    if isinstance(stage := match.stage, Flipping):
        own = Solution(match.rules, shares[0], higher_is_better=True)
        left = (turn.open - move for move in match.rules.moves(turn.open, stage.throw))
        place = row(max(left, key=own.before_throw))
    players, leaders, *later = (share[place] for share in shares)
    played = {s: n for s, n in match.round_scores(turn.round).items() if s in match.in_play}
    chances = {seat: leaders * (score == min(played.values())) for seat, score in played.items()}
    return chances | dict(zip(match.to_play, [players, *later], strict=True))

import pytest

from shutbox.game import play
from shutbox.game.dice import Throw
from shutbox.game.match import Cleared, Closed, Setup, Thrown
from shutbox.game.rules import Rules


@pytest.mark.parametrize("refereed", [True, False])
def test_a_move_that_shuts_tiles_which_are_not_open_is_illegal(refereed):
    log = [Cleared(), Thrown(Throw.of(3, 4))] if refereed else [Cleared()]
    match = play.replay(Setup(Rules(variant="lucky-7"), 1, refereed=refereed), log)
    with pytest.raises(play.IllegalActionError):
        play.apply(match, Closed(frozenset({1, 2, 7, 99})))
    assert play.apply(match, Closed(frozenset({7}))).winners == (1,)

"""One player's go at the box."""

from msgspec import Struct

from shutbox.game.dice import Throw
from shutbox.game.variants import Tiles


class Step(Struct, frozen=True):
    """A throw, and the tiles shut for it: none if nothing fitted."""

    throw: Throw
    move: Tiles


class Turn(Struct, frozen=True):
    """The tiles that are open, and the steps that led there."""

    seat: int
    round: int
    open: Tiles
    steps: tuple[Step, ...] = ()

    def after(self, throw: Throw, move: Tiles) -> "Turn":
        return Turn(self.seat, self.round, self.open - move, (*self.steps, Step(throw, move)))

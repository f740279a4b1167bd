"""The variants. Each changes only which tiles start open, or which moves are legal."""

from collections.abc import Callable
from functools import cache
from itertools import combinations
from typing import Literal, NamedTuple

from shutbox.game.dice import Throw

Tiles = frozenset[int]
NO_TILES: Tiles = frozenset()

VariantName = Literal[
    "classic",
    "three-down",
    "odds",
    "evens",
    "lucky-7",
    "unlucky-7",
    "two-to-go",
    "three-to-go",
    "two-tiles",
    "thai",
]


@cache
def _groups(total: int) -> list[Tiles]:
    """Every group of tiles that adds up to `total`, those with the fewest and highest first."""
    return [
        frozenset(group)
        for size in range(1, 5)  # five tiles add up to 15 or more
        for group in combinations(range(total, 0, -1), size)
        if sum(group) == total
    ]


def _adding_up(throw: Throw) -> list[Tiles]:
    return _groups(throw.total)


def _face_or_total(throw: Throw) -> list[Tiles]:
    return [frozenset({tile}) for tile in sorted({throw.total, *throw.faces}, reverse=True)]


class Variant(NamedTuple):
    """How one variant differs from the classic game."""

    starts_open: Callable[[int], bool] = lambda tile: True
    moves: Callable[[Throw], list[Tiles]] = _adding_up
    first_move_includes: int | None = None
    needs_both_faces: bool = False


VARIANTS: dict[VariantName, Variant] = {
    "classic": Variant(),
    "three-down": Variant(starts_open=lambda tile: tile > 3),
    "odds": Variant(starts_open=lambda tile: tile % 2 == 1),
    "evens": Variant(starts_open=lambda tile: tile % 2 == 0),
    "lucky-7": Variant(starts_open=lambda tile: tile == 7),
    "unlucky-7": Variant(moves=lambda throw: [] if throw.total == 7 else _adding_up(throw)),
    "two-to-go": Variant(first_move_includes=2),
    "three-to-go": Variant(first_move_includes=3),
    "two-tiles": Variant(moves=lambda throw: [move for move in _adding_up(throw) if len(move) < 3]),
    "thai": Variant(moves=_face_or_total, needs_both_faces=True),
}


@cache
def start_position(name: VariantName, tiles: int) -> Tiles:
    return frozenset(filter(VARIANTS[name].starts_open, range(1, tiles + 1)))

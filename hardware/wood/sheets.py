"""Turning parts into pieces on the cutter's bed: named, allowed for the kerf, and laid out."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from hardware.wood.lettering import lettering
from hardware.wood.part import Part

MARGIN = 3.0
_NAME_HEIGHTS = (5.0, 3.5, 2.5, 2.0, 1.5)


class Piece(NamedTuple):
    """One part to cut: its outline, and what is engraved on it."""

    name: str
    cut: BaseGeometry
    engraving: BaseGeometry

    @property
    def size(self) -> tuple[float, float]:
        left, bottom, right, top = self.cut.bounds
        return round(right - left, 3), round(top - bottom, 3)

    def at(self, x: float, y: float) -> "Piece":
        left, bottom, _, _ = self.cut.bounds
        return self.transformed(lambda shape: affinity.translate(shape, x - left, y - bottom))

    def transformed(self, move: Callable[[BaseGeometry], BaseGeometry]) -> "Piece":
        return Piece(self.name, move(self.cut), move(self.engraving))


def piece(part: Part, kerf: float) -> Piece:
    """The beam runs half a kerf outside the part, which leaves the part at its true size."""
    made = Piece(part.name, part.outline, part.engraving)
    if part.cut_from_below:
        made = made.transformed(partial(affinity.scale, xfact=1, yfact=-1, origin=(0, 0)))
    engraving = made.engraving.union(_name_on(made)) if part.shows_name else made.engraving
    return Piece(part.name, made.cut.buffer(kerf / 2, join_style="mitre"), engraving)


def _name_on(piece: Piece) -> BaseGeometry:
    """As large as it fits, and as far right as it goes, where the long parts are hidden."""
    room = piece.cut.buffer(-0.5).difference(piece.engraving.buffer(1))
    shapely.prepare(room)
    left, bottom, right, top = room.bounds
    step = max(0.25, min(piece.size) / 20)
    x, y = (grid.ravel() for grid in np.mgrid[right:left:-step, bottom:top:step])
    for height in _NAME_HEIGHTS:
        for turn in (0, 90):
            name = affinity.rotate(lettering(piece.name, height), turn, (0, 0))
            around = name.envelope.buffer(height - _NAME_HEIGHTS[-1]).bounds
            boxes = shapely.box(x + around[0], y + around[1], x + around[2], y + around[3])
            if (fits := np.flatnonzero(shapely.contains(room, boxes))).size:
                return affinity.translate(name, x[fits[0]], y[fits[0]])
    raise ValueError(f"the {piece.name} has no room for its name")


def laid_out(pieces: Iterable[Piece], size: tuple[float, float]) -> list[list[Piece]]:
    """On as few sheets as we can find. No one order of the pieces is best for every box."""
    listed = list(pieces)
    by_area = sorted(listed, key=lambda piece: -piece.size[0] * piece.size[1])
    by_length = sorted(listed, key=lambda piece: -max(piece.size))
    by_width = sorted(listed, key=lambda piece: -min(piece.size))
    return min((_in_order(order, size) for order in (by_area, by_length, by_width)), key=len)


def _in_order(pieces: list[Piece], size: tuple[float, float]) -> list[list[Piece]]:
    """Each piece goes as low and then as far left as it will."""
    sheets: list[list[Piece]] = []
    for each in pieces:
        turned = each.transformed(partial(affinity.rotate, angle=90, origin=(0, 0)))
        for sheet in sheets:
            if placed := _placed(each, sheet, size) or _placed(turned, sheet, size):
                sheet.append(placed)
                break
        else:
            sheets.append([each.at(MARGIN, MARGIN)])
    return sheets


def _placed(piece: Piece, sheet: list[Piece], size: tuple[float, float]) -> Piece | None:
    taken = np.round([other.cut.bounds for other in sheet], 3)
    left, bottom, right, top = taken.T
    width, height = piece.size
    corners = {*zip(bottom, right + MARGIN, strict=True), *zip(top + MARGIN, left, strict=True)}
    near = MARGIN - 0.01
    for y, x in sorted(corners):
        beside = (x >= right + near) | (left >= x + width + near)
        above_or_below = (y >= top + near) | (bottom >= y + height + near)
        on_sheet = x + width + MARGIN <= size[0] and y + height + MARGIN <= size[1]
        if on_sheet and (beside | above_or_below).all():
            return piece.at(x, y)
    return None

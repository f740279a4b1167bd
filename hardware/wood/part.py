"""A flat part that knows its place in the box, and the tabs that join two of them."""

from dataclasses import dataclass, field
from itertools import product

import numpy as np
from shapely import MultiPoint, Polygon, get_coordinates, unary_union
from shapely.geometry.base import BaseGeometry

from hardware.geometry import Frame, moved

TAB_PITCH = 45.0
_HAIR = 1e-4  # what rounding leaves between edges that should meet


@dataclass
class Part:
    """`outline` lies in the plane of `frame`, and the wood rises from it by `thickness`."""

    name: str
    outline: BaseGeometry
    frame: Frame
    thickness: float
    # Which face is up on the cutter's bed, and so is engraved. We choose the one that is hidden.
    cut_from_below: bool = False
    engraving: BaseGeometry = field(default_factory=Polygon)
    drilled: BaseGeometry = field(default_factory=Polygon)  # holes that the maker adds
    shows_name: bool = True

    def cut(self, *holes: BaseGeometry) -> "Part":
        self.outline = _tidied(self.outline.difference(unary_union(holes)))
        return self

    @property
    def points(self) -> np.ndarray:
        return moved(self.frame, get_coordinates(self.outline, include_z=False) @ np.eye(2, 3))

    @property
    def normal(self) -> np.ndarray:
        return self.frame[:3, 2]

    @property
    def faces(self) -> tuple[float, float]:
        """Where its two faces are, measured along its normal."""
        lower = float(self.normal @ self.frame[:3, 3])
        return lower, lower + self.thickness

    def shadow_of(self, points: np.ndarray) -> BaseGeometry:
        return MultiPoint(moved(np.linalg.inv(self.frame), points)[:, :2]).convex_hull


def _tidied(shape: BaseGeometry) -> BaseGeometry:
    for distance in (_HAIR, -2 * _HAIR, _HAIR):
        shape = shape.buffer(distance, join_style="mitre")
    return shape.simplify(_HAIR)


def join(tabbed: Part, slotted: Part) -> None:
    """Where one part's edge meets another's face, grow tabs on it and cut slots to match."""
    along = np.cross(tabbed.normal, slotted.normal)
    heights = tabbed.points @ slotted.normal
    touching = np.isclose(heights[:, None], slotted.faces, rtol=0, atol=10 * _HAIR).any(axis=1)
    edge, room = tabbed.points[touching] @ along, slotted.points @ along
    start, end = max(edge.min(), room.min()), min(edge.max(), room.max())
    count = max(round((end - start) / TAB_PITCH), 2 if end - start > 30 else 1)
    marks = np.linspace(start, end, 2 * count + 2)[1:-1]
    directions = np.array([tabbed.normal, slotted.normal, along])
    for ends in marks.reshape(-1, 2):
        tab = np.array(list(product(tabbed.faces, slotted.faces, ends))) @ directions
        tabbed.outline = _tidied(tabbed.outline.union(tabbed.shadow_of(tab)))
        slotted.cut(slotted.shadow_of(tab))

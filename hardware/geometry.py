"""Outlines in a plane, and the frames that put a plane somewhere in space."""

from math import cos, radians, sin, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from shapely import Point, Polygon, box

# A 4x4 matrix, from a part's own coordinates to those of whatever holds it.
Frame = NDArray[np.floating[Any]]


def frame(origin: ArrayLike, across: ArrayLike = (1, 0, 0), up: ArrayLike = (0, 1, 0)) -> Frame:
    matrix = np.eye(4)
    x, y = np.asarray(across), np.asarray(up)
    matrix[:3] = np.column_stack([x, y, np.cross(x, y), np.asarray(origin)])
    return matrix


def at(x: float = 0, y: float = 0, z: float = 0) -> Frame:
    return frame((x, y, z))


def tipped(degrees: float) -> Frame:
    """Turned about x, so that the far edge of a level plane rises."""
    return frame((0, 0, 0), up=(0, cos(radians(degrees)), sin(radians(degrees))))


def side_on(x: float) -> Frame:
    """An outline in (y, z), whose thickness grows to the right from `x`."""
    return frame((x, 0, 0), (0, 1, 0), (0, 0, 1))


def face_on(y: float) -> Frame:
    """An outline in (x, z), whose thickness grows forwards from `y`."""
    return at(y=y) @ tipped(90)


def moved(by: Frame, points: ArrayLike) -> np.ndarray:
    return np.asarray(np.asarray(points) @ by[:3, :3].T + by[:3, 3])


def circle(diameter: float, x: float = 0, y: float = 0) -> Polygon:
    return Point(x, y).buffer(diameter / 2, quad_segs=8)


def rectangle(width: float, height: float, x: float = 0, y: float = 0) -> Polygon:
    return box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def rounded(shape: Polygon, radius: float) -> Polygon:
    return shape.buffer(-radius).buffer(radius, quad_segs=8)


def hexagon(across_flats: float) -> Polygon:
    radius, angles = across_flats / sqrt(3), map(radians, range(0, 360, 60))
    return Polygon([(radius * cos(angle), radius * sin(angle)) for angle in angles])


def corners(width: float, height: float) -> list[tuple[float, float]]:
    return [(x, y) for x in (-width / 2, width / 2) for y in (-height / 2, height / 2)]

"""How an assembly is described: steps, each of which fits some bodies along a path."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hardware.geometry import Frame
from hardware.model.bodies import Body, placed

UP, DOWN = np.array([0, 0, 1]), np.array([0, 0, -1])
RIGHT, LEFT = np.array([1, 0, 0]), np.array([-1, 0, 0])
BACK, FRONT = np.array([0, 1, 0]), np.array([0, -1, 0])


class Fit(NamedTuple):
    """Bodies that go in as one. `way_out` is the moves that would take them out again."""

    bodies: list[Body]
    way_out: Sequence[ArrayLike]
    called: str | None = None  # if not by the names of its bodies


class Step(NamedTuple):
    """One picture in the guide. `onto` is what is there already."""

    name: str
    onto: list[Body]
    fits: list[Fit]
    seen_from: tuple[float, float] = (-25, 32)  # degrees to the right of the front, and upwards

    @property
    def result(self) -> list[Body]:
        return [*self.onto, *(body for fit in self.fits for body in fit.bodies)]


def at_each(frames: Iterable[Frame], body: Body) -> list[Body]:
    return [copy for frame in frames for copy in placed(frame, [body])]

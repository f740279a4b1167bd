"""What turns on the rod, and the fins that hold it.

A tile and the lifter are drawn lying down, with the rod's axis at y = z = 0.
"""

from math import sqrt

from shapely import Polygon, affinity, box, unary_union

from hardware import design as mm
from hardware.bought import ROD, SKIN
from hardware.design import Design
from hardware.geometry import Frame, at, circle, face_on, rounded, side_on, tipped
from hardware.wood.lettering import lettering
from hardware.wood.part import Part, join

NUMERAL_HEIGHT = 13.0
_EYE = circle(2 * mm.ROD_ABOVE_SHELF - 1.4)
_BORE = circle(ROD + mm.RUNNING_FIT)
_PADDLE_TIP, _PADDLE_UNDERSIDE = 80.0, -8.0
_TAIL_LENGTH, _TAIL_RADIUS = 17.0, 3.0


def on_the_rod(design: Design, angle: float, x: float = 0) -> Frame:
    """Where a tile or the lifter is when it is raised by `angle`."""
    return at(x, design.rod_y, design.rod_z) @ tipped(-angle)


def tile(design: Design, number: int) -> list[Part]:
    """Face, core, back and two knuckles, about x = 0. The magnet is shut inside the core."""
    t, half = design.thickness, design.tile_width / 2
    blank = box(-half, -mm.TILE_TIP, half, -mm.TILE_FOOT)
    plate = rounded(blank, 4).union(box(-half, -20, half, -mm.TILE_FOOT))
    face = Part("tile face", plate, at(z=design.tile_face), SKIN, True, shows_name=False)
    # Seen from below, and upright once the tile is raised.
    numeral = affinity.scale(lettering(str(number), NUMERAL_HEIGHT), 1, -1, origin=(0, 0))
    face.engraving = affinity.translate(numeral, 0, 14 - mm.TILE_TIP)
    core = Part("tile core", plate, at(z=design.tile_face + SKIN), t)
    core.cut(circle(mm.MAGNET.diameter + mm.CLOSE_FIT, 0, -mm.MAGNET_ALONG))
    back = Part("tile back", plate, at(z=design.tile_back - SKIN), SKIN, cut_from_below=True)

    finger = box(-22, design.tile_back, 0, design.tile_back + 1.5).union(_EYE).convex_hull
    finger = finger.difference(box(-30, -10, -mm.TILE_FOOT, design.tile_back))
    tab = box(-19, design.tile_face + SKIN, -11, design.tile_back)
    knuckles = []
    for x in (-half, half - t):
        inner_face_is_left = x > 0
        knuckles.append(Part("knuckle", finger.union(tab), side_on(x), t, inner_face_is_left))
        knuckles[-1].cut(_BORE)
        for layer in (core, back):
            layer.cut(box(x, -19, x + t, -11))
    return [face, core, back, *knuckles]


def fin(design: Design, number: int) -> Part:
    """One stands on each side of every tile, so the rod never spans more than one."""
    y, z, t = design.rod_y, design.shelf_top, design.thickness
    foot = Polygon([(y - 6.5, z), (mm.DEPTH, z), (mm.DEPTH, z + 21)])
    outline = foot.union(circle(13, y, design.rod_z + 0.5)).convex_hull
    part = Part("fin", outline, side_on(design.fin_x(number) - t / 2), t)
    return part.cut(circle(ROD + mm.CLOSE_FIT, y, design.rod_z))


def lifter(design: Design) -> list[Part]:
    """A bar under every tile, two arms and two paddles. It hangs low so that it falls back."""
    t, shelf = design.thickness, -mm.ROD_ABOVE_SHELF
    rear, bottom = -mm.SHELF_EDGE - 1.5, 3 - design.rod_z
    inset = mm.END_MARGIN - t / 2 - mm.SIDE_PLAY
    left, right = inset, design.tray_width - inset
    bar = Part("lifter bar", box(left, bottom, right, shelf), face_on(rear), t, True)
    parts = [bar]
    for x, paddle_x in ((left - t, 2), (right, design.tray_width - 16)):
        arm = Part("arm", _arm(rear, bottom), side_on(x), t, x < mm.PITCH).cut(_BORE)
        shape = rounded(box(paddle_x, -_PADDLE_TIP, paddle_x + 14, -mm.TILE_TIP - 2), 3)
        paddle = Part("paddle", shape, at(z=_PADDLE_UNDERSIDE), t, cut_from_below=True)
        join(bar, arm)
        join(arm, paddle)
        parts += [arm, paddle]
    return parts


def _arm(rear: float, bottom: float) -> Polygon:
    shelf, level = -mm.ROD_ABOVE_SHELF, _PADDLE_UNDERSIDE
    hook = [(0, 2), (rear - 4, 2), (-mm.TILE_TIP, level), (-_PADDLE_TIP, level)]
    hook += [(-_PADDLE_TIP, level - 4), (-mm.TILE_TIP - 2, level - 7), (rear - 9, bottom)]
    hook += [(rear, bottom), (rear, shelf), (-30, shelf), (0, -4)]
    # The tail is drawn where it stops the lifter, against the shelf, and then turned back.
    height = shelf + _TAIL_RADIUS
    stop = circle(2 * _TAIL_RADIUS, sqrt(_TAIL_LENGTH**2 - height**2), height)
    tail = affinity.rotate(stop, mm.LIFTER_STOP, (0, 0)).union(_EYE).convex_hull
    arm = unary_union([Polygon(hook), tail])
    assert isinstance(arm, Polygon)
    return arm

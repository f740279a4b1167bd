"""What to cut before the box: a comb that measures the kerf, and a stand for one tile."""

from shapely import affinity, box, unary_union

from hardware import design as mm
from hardware.design import Design
from hardware.geometry import at, face_on
from hardware.wood.lettering import lettering
from hardware.wood.part import Part, join
from hardware.wood.tiles import fin

KERFS = (0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4)
COMB = "kerf comb"
_TOOTH = 11.0


def kerf_comb(design: Design) -> Part:
    """Cut on its lines, a slot is as wide as the sheet is thick when its number is the kerf."""
    comb = Part(COMB, box(0, 0, _TOOTH * (len(KERFS) + 1), 32), at(), design.thickness)
    numbers = []
    for place, kerf in enumerate(KERFS, start=1):
        x, half = place * _TOOTH, (design.thickness - kerf) / 2
        comb.cut(box(x - half, 20, x + half, 32))
        numbers.append(affinity.translate(lettering(f"{kerf:.2f}", 2.6), x, 16))
    comb.engraving = unary_union(numbers)
    return comb


def stand(design: Design) -> list[Part]:
    """A slice of the box, one tile wide, with the same joints and the same heights."""
    t, width, front = design.thickness, mm.PITCH + 2 * mm.END_MARGIN, design.rod_y - mm.SHELF_EDGE
    shelf = Part("trial shelf", box(0, front, width, mm.DEPTH), at(z=mm.UNDER_SHELF), t)
    back = Part("trial back", box(0, 0, width, mm.BACK_HEIGHT), face_on(mm.DEPTH + t), t)
    riser = Part("trial riser", box(0, 0, width, mm.UNDER_SHELF), face_on(front + t), t)
    fins = [fin(design, 0), fin(design, 1)]
    join(riser, shelf)
    for part in (shelf, *fins):
        join(part, back)
    return [back, shelf, riser, *fins]

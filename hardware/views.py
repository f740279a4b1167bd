"""Pictures for the build guide, drawn from the same parts as the cutting files."""

from shapely import affinity, box
from shapely.geometry.base import BaseGeometry

from hardware import cutting, parts, svg
from hardware import design as mm
from hardware.design import Design
from hardware.parts import Part, X

WOOD, PALE, DARK, METAL = "#e3b873", "#f3e0bd", "#b98b4a", "#555"


def from_the_side(part: Part) -> BaseGeometry:
    _, (front, back), (bottom, top) = part.spans
    return part.outline if part.normal == X else box(front, bottom, back, top)


def swung(design: Design, shape: BaseGeometry, angle: float) -> BaseGeometry:
    """Part of a tile, seen from the side, raised by `angle` from lying down."""
    return affinity.translate(affinity.rotate(shape, -angle, (0, 0)), design.rod_y, design.rod_z)


def magnet(design: Design) -> BaseGeometry:
    face, half = -mm.KNUCKLE_RADIUS - design.thickness, mm.MAGNET_DIAMETER / 2
    return box(-mm.MAGNET_ALONG - half, face, -mm.MAGNET_ALONG + half, face + mm.MAGNET_HEIGHT)


class _Drawing:
    """An SVG that is being built up, in millimetres."""

    def __init__(self, left: float, bottom: float, right: float, top: float) -> None:
        self._left, self._top, self._frame = left, top, box(left, bottom, right, top)
        self._size = right - left, top - bottom
        self._elements = [svg.element("rect", width="100%", height="100%", fill="white")]

    def shape(self, shape: BaseGeometry, fill: str) -> None:
        shape = affinity.translate(shape.intersection(self._frame), -self._left)
        self._elements.append(
            svg.path(shape, self._top, fill=fill, stroke="#333", stroke_width=0.2)
        )

    def label(self, x: float, y: float, words: str, size: float = 2.6) -> None:
        place = {"x": round(x - self._left, 1), "y": round(self._top - y, 1)}
        self._elements.append(
            svg.element("text", words, font_size=size, text_anchor="middle", **place)
        )

    def svg(self, scale: float) -> str:
        return svg.document(*self._size, self._elements, scale)


def side_view(design: Design) -> str:
    drawing = _Drawing(mm.DEPTH - 90, -14, mm.DEPTH + 36, 80)
    case, tile = parts.case(design), parts.tile(design, 1)
    for name in ("floor", "riser", "shelf", "rail", "back"):
        drawing.shape(from_the_side(case[name]), DARK)
    for angle, fill in ((0, PALE), (mm.UP_ANGLE, WOOD)):
        for name in ("face", "left knuckle"):
            drawing.shape(swung(design, from_the_side(tile[name]), angle), fill)
        drawing.shape(swung(design, magnet(design), angle), "#c0392b")
    drawing.shape(parts.hole(design.rod_y, design.rod_z, mm.ROD), METAL)
    _, y = design.sensor(1)
    top, half = mm.UNDER_SHELF, mm.SENSOR_LENGTH / 2
    drawing.shape(box(y - half, top - mm.SENSOR_HEIGHT, y + half, top), "black")
    drawing.shape(box(y + half, top - 1, y + half + 15, top - 0.6), METAL)
    drawing.label(y - 16, design.rod_z, "tile down")
    drawing.label(y, design.rod_z - 3, "magnet")
    drawing.label(y + 6, 4, "sensor, in its rail")
    drawing.label(design.shelf_y - 24, 4, "dice tray")
    drawing.label(mm.DEPTH - 8, 62, "tile up")
    drawing.label(mm.DEPTH + 15, design.rod_z, "back wall")
    drawing.label(mm.DEPTH - 27, -10, f"{design.thickness:g} mm sheet. The player is on the left.")
    return drawing.svg(scale=1.5)


def top_view(design: Design) -> str:
    case = parts.case(design)
    bay = design.bay_middle
    drawing = _Drawing(-12, -22, bay + 54, mm.DEPTH + 12)
    drawing.shape(case["floor"].outline.envelope, "#2e6b4d")
    drawing.shape(case["shelf"].outline.envelope, PALE)
    for name in ("front", "back", "left", "left bearing", "right bearing"):
        (left, right), (front, back), _ = case[name].spans
        drawing.shape(box(left, front, right, back), DARK)
    drawing.shape(case["lid"].outline.envelope, "black")
    drawing.shape(case["lid"].outline, WOOD)
    drawing.shape(box(0, design.rod_y - 1.5, design.tray_width, design.rod_y + 1.5), METAL)
    for number in range(1, design.tiles + 1):
        x, y = design.sensor(number)
        face = parts.tile(design, number)["face"].outline
        drawing.shape(affinity.translate(face, x - mm.TILE_WIDTH / 2, design.rod_y), WOOD)
        drawing.label(x, y - 17, str(number), size=9)
    for y, words in ((150, "OLED"), (83, "knob, if any"), (48, "button")):
        drawing.label(bay, y, words, size=6)
    width, depth = (end - start for start, end in case["floor"].spans[:2])
    caption = f"{width:g} x {depth:g} mm, with every tile down. The Pi is under the lid."
    drawing.label(width / 2, -15, caption, size=6)
    return drawing.svg(scale=0.5)


def parts_key(design: Design) -> str:
    """The first sheet, with each part's name on it."""
    drawing = _Drawing(0, 0, *cutting.SHEET)
    for piece in cutting.sheets(design)[0]:
        left, bottom, right, top = piece.cut.bounds
        drawing.shape(piece.cut, WOOD)
        size = min(9, (right - left) / 5)
        drawing.label((left + right) / 2, (2 * bottom + top) / 3, piece.name.split()[-1], size)
    return drawing.svg(scale=0.4)

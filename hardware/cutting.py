"""Cutting files for your own sheet: `python -m hardware.cutting --help`."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ezdxf import colors, options, units  # type: ignore[attr-defined]
from ezdxf.filemanagement import new
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from hardware import parts, svg
from hardware.design import Design

SHEET = (600, 400)
MARGIN = 4.0


class Piece(NamedTuple):
    """One part to cut: its outline, and what is engraved on it."""

    name: str
    cut: BaseGeometry
    engraving: BaseGeometry

    @property
    def size(self) -> tuple[float, float]:
        left, bottom, right, top = self.cut.bounds
        return right - left, top - bottom

    def at(self, x: float, y: float) -> "Piece":
        left, bottom, _, _ = self.cut.bounds
        return self.transformed(lambda shape: affinity.translate(shape, x - left, y - bottom))

    def transformed(self, move: Callable[[BaseGeometry], BaseGeometry]) -> "Piece":
        return Piece(self.name, move(self.cut), move(self.engraving))


def pieces(design: Design) -> list[Piece]:
    """The beam runs half a kerf outside each part, which leaves the part at its true size."""
    found = []
    for part in parts.everything(design):
        cut = part.outline.simplify(1e-6).buffer(design.kerf / 2, join_style="mitre")
        piece = Piece(part.name, cut, part.engraving)
        if part.name == "face":  # so that the numbers stand upright
            piece = piece.transformed(lambda shape: affinity.rotate(shape, 180, (0, 0)))
        found.append(piece)
    return found


def sheets(design: Design) -> list[list[Piece]]:
    """Tallest first, each piece as low and then as far left as it will go."""
    laid: list[list[Piece]] = []
    by_size = sorted(pieces(design), key=lambda piece: [-round(mm) for mm in piece.size[::-1]])
    for piece in by_size:
        for sheet in laid:
            if placed := _placed(piece, sheet):
                sheet.append(placed)
                break
        else:
            laid.append([piece.at(MARGIN, MARGIN)])
    return laid


def _placed(piece: Piece, sheet: list[Piece]) -> Piece | None:
    taken = [other.cut.bounds for other in sheet]
    width, height = piece.size
    corners = {(bottom, right + MARGIN) for _, bottom, right, _ in taken}
    corners |= {(top + MARGIN, left) for left, _, _, top in taken}
    for y, x in sorted(corners):
        on_sheet = x + width + MARGIN <= SHEET[0] and y + height + MARGIN <= SHEET[1]
        near = MARGIN / 2
        if on_sheet and not any(
            x < right + near
            and left < x + width + near
            and y < top + near
            and bottom < y + height + near
            for left, bottom, right, top in taken
        ):
            return piece.at(x, y)
    return None


def as_svg(sheet: list[Piece]) -> str:
    """Red lines are cut, and blue areas are engraved."""
    marks = [p.engraving for p in sheet if not p.engraving.is_empty]
    engraved = [svg.path(mark, SHEET[1], fill="blue") for mark in marks]
    cut = [svg.path(p.cut, SHEET[1], fill="none", stroke="red", stroke_width=0.2) for p in sheet]
    return svg.document(*SHEET, [*engraved, *cut])


def write(design: Design, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    options.write_fixed_meta_data_for_testing = True  # the same design gives the same file
    written = []
    for number, sheet in enumerate(sheets(design), start=1):
        stem = f"{design.tiles}-tiles-{design.thickness:g}mm-sheet-{number}"
        drawing = new(units=units.MM)
        for layer, colour, shapes in (
            ("ENGRAVE", colors.BLUE, [piece.engraving for piece in sheet]),
            ("CUT", colors.RED, [piece.cut for piece in sheet]),
        ):
            drawing.layers.add(layer, color=colour)
            for ring in (ring for shape in shapes for ring in svg.rings(shape)):
                drawing.modelspace().add_lwpolyline(ring, close=True, dxfattribs={"layer": layer})
        written += [folder / f"{stem}.dxf", folder / f"{stem}.svg"]
        drawing.saveas(written[-2])
        written[-1].write_text(as_svg(sheet))
    return written


def main() -> None:
    parser = argparse.ArgumentParser(description="Cutting files for 600 x 400 mm sheets.")
    parser.add_argument("folder", type=Path, help="where to write them")
    parser.add_argument("--tiles", type=int, default=Design.tiles)
    parser.add_argument("--thickness", type=float, default=Design.thickness, help="measured, in mm")
    parser.add_argument("--kerf", type=float, default=Design.kerf, help="the cut's width, in mm")
    flags = parser.parse_args()
    try:
        design = Design(flags.tiles, flags.thickness, flags.kerf)
    except ValueError as error:
        parser.error(str(error))
    print(*write(design, flags.folder), sep="\n")
    print(f"Cut the rod to {design.tray_width - 0.5:.1f} mm.")


if __name__ == "__main__":
    main()

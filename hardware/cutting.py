"""Cutting files for your own sheet: `python -m hardware.cutting --help`."""

import argparse
from pathlib import Path
from typing import NamedTuple

from ezdxf import colors, options, units  # type: ignore[attr-defined]
from ezdxf.filemanagement import new

from hardware import bought, svg
from hardware.design import Design
from hardware.wood import case, tiles, trial
from hardware.wood.part import Part
from hardware.wood.sheets import Piece, laid_out, piece

SHEET, SKIN_SHEET, TRIAL_SHEET = (600, 400), (300, 200), (200, 150)


class Sheet(NamedTuple):
    """One file for the cutter."""

    name: str
    size: tuple[float, float]
    pieces: list[Piece]


def box_parts(design: Design) -> list[Part]:
    named, fins = case.case(design)
    small_fascia = case.case(design, bought.SMALL_PANEL)[0]["fascia"]
    small_fascia.name = "small fascia"
    return [
        *named.values(),
        small_fascia,
        *fins,
        *case.nut_blocks(design),
        *case.strip_hatch(design),
        case.bay_hatch(design),
        *tiles.lifter(design),
        *(part for number in range(1, design.tiles + 1) for part in tiles.tile(design, number)),
    ]


def sheets(design: Design) -> list[Sheet]:
    """The trial, the skins of every tile and of the trial's, and then the box."""
    box, first = box_parts(design), [*trial.stand(design), *tiles.tile(design, 1)]

    def pieces(parts: list[Part], thickness: float) -> list[Piece]:
        return [piece(part, design.kerf) for part in parts if part.thickness == thickness]

    comb = piece(trial.kerf_comb(design), kerf=0)
    [trials] = laid_out([comb, *pieces(first, design.thickness)], TRIAL_SHEET)
    [skins] = laid_out(pieces(box + first, bought.SKIN), SKIN_SHEET)
    stem = f"{design.tiles}-tiles-{design.thickness:g}mm-sheet"
    return [
        Sheet(f"trial-{design.thickness:g}mm", TRIAL_SHEET, trials),
        Sheet(f"{design.tiles}-tiles-skins-{bought.SKIN:g}mm", SKIN_SHEET, skins),
        *(
            Sheet(f"{stem}-{number}", SHEET, laid)
            for number, laid in enumerate(laid_out(pieces(box, design.thickness), SHEET), start=1)
        ),
    ]


def as_svg(sheet: Sheet) -> str:
    """Red lines are cut, and blue areas are engraved."""
    height = sheet.size[1]
    engraved = [svg.path(each.engraving, height, fill="blue") for each in sheet.pieces]
    outline = {"fill": "none", "stroke": "red", "stroke_width": 0.2}
    cut = [svg.path(each.cut, height, **outline) for each in sheet.pieces]
    return svg.document(*sheet.size, [*engraved, *cut])


def write(design: Design, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    options.write_fixed_meta_data_for_testing = True  # the same design gives the same file
    written = []
    for sheet in sheets(design):
        drawing = new(units=units.MM)
        for layer, colour, shapes in (
            ("ENGRAVE", colors.BLUE, [each.engraving for each in sheet.pieces]),
            ("CUT", colors.RED, [each.cut for each in sheet.pieces]),
        ):
            drawing.layers.add(layer, color=colour)
            for ring in (ring for shape in shapes for ring in svg.rings(shape)):
                drawing.modelspace().add_lwpolyline(ring, close=True, dxfattribs={"layer": layer})
        written += [folder / f"{sheet.name}.dxf", folder / f"{sheet.name}.svg"]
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
    print(f"Cut the rod to {design.rod_length:.1f} mm.")


if __name__ == "__main__":
    main()

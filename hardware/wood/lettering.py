"""Words as smooth outlines, so that no cutter needs a font."""

from functools import cache
from importlib.resources import files

from ezdxf.fonts.ttfonts import TTFontRenderer
from fontTools.ttLib import TTFont
from shapely import Polygon, affinity
from shapely.geometry.base import BaseGeometry

_TOLERANCE = 0.03


@cache
def _font() -> TTFontRenderer:
    return TTFontRenderer(TTFont(files("font_roboto") / "files" / "Roboto-Bold.ttf"))


@cache
def lettering(text: str, height: float) -> BaseGeometry:
    """Centred on the origin, with capitals `height` high."""
    loops = [
        Polygon([(point.x, point.y) for point in loop.flattening(_TOLERANCE)]).buffer(0)
        for glyph in _font().get_text_glyph_paths(text, height)
        for loop in glyph.to_path().sub_paths()
        if len(loop)
    ]
    shape: BaseGeometry = Polygon()
    for loop in loops:  # a loop inside another is a hole in it
        shape = shape.symmetric_difference(loop.simplify(_TOLERANCE / 2))
    left, _, right, _ = shape.bounds
    return affinity.translate(shape, -(left + right) / 2, -height / 2)

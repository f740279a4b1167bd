"""A step of the guide as a picture: its parts pulled out along their ways in, and named."""

from importlib.resources import files

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from hardware.geometry import frame
from hardware.model import camera as povray
from hardware.model.bodies import Body, placed
from hardware.model.camera import Camera
from hardware.model.steps import Step

PIXELS = (1800, 1200)
_FILL, _LINE_HEIGHT, _DISTANCE = 0.74, 44, 2000


def picture(step: Step) -> Image.Image:
    named = [(each.name if _is_one_thing(step.onto) else "", each) for each in step.onto]
    for fit in step.fits:
        pulled_out = placed(frame(np.sum(np.array(fit.way_out), axis=0)), fit.bodies)
        named += [(fit.called or each.name, each) for each in pulled_out]
    bodies = [each for _, each in named]
    camera = Camera.framing(bodies, *step.seen_from, PIXELS, _FILL)
    drawn = _drawing(camera, bodies)
    _label(drawn, _anchors(camera, named))
    _, top, _, bottom = ImageOps.invert(drawn).getbbox() or (0, 0, *PIXELS)
    drawn = drawn.crop((0, max(top - 20, 0), PIXELS[0], min(bottom + 20, PIXELS[1])))
    return drawn.quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)


def _is_one_thing(bodies: list[Body]) -> bool:
    return len({each.name for each in bodies}) == 1


def _drawing(camera: Camera, bodies: list[Body]) -> Image.Image:
    lamp = camera.middle + np.array([-0.35, 0.75, 1]) @ camera.axes * _DISTANCE
    middle = povray.vector(camera.middle)
    scene = [
        camera.in_scene(_DISTANCE, "orthographic"),
        "background { rgb 1 }",
        f"light_source {{ {povray.vector(lamp)} rgb 1 shadowless parallel point_at {middle} }}",
    ]
    for each in bodies:
        paint = f"pigment {{ {povray.colour(each.material.value)} }}"
        scene.append(povray.surface(each, f"{paint} finish {{ emission 0.35 diffuse 0.65 }}"))
        scene.append(povray.outlines(each, 0.55 * camera.width / PIXELS[0]))
    return povray.trace(scene, PIXELS)


def _anchors(camera: Camera, named: list[tuple[str, Body]]) -> dict[str, tuple[int, int]]:
    """For each name, a pixel at which it can be seen, well inside its edges."""
    names = sorted({name for name, _ in named if name})
    scene = [camera.in_scene(_DISTANCE, "orthographic")]
    for name, each in named:
        shade = (names.index(name) + 1) * 10 / 255 if name else 0
        paint = f"pigment {{ srgb {shade} }} finish {{ emission 1 ambient 0 diffuse 0 }}"
        scene.append(povray.surface(each, paint))
    seen = np.rint(np.asarray(povray.trace(scene, PIXELS, smooth=False))[..., 0] / 10)
    anchors = {}
    for number, name in enumerate(names, start=1):
        area = seen == number
        for _ in range(6):
            inner = np.all([np.roll(area, by, axis) for by in (-1, 1) for axis in (0, 1)], axis=0)
            area = area & inner if (area & inner).any() else area
        ys, xs = np.nonzero(area)
        if not xs.size:
            raise ValueError(f"the {name} cannot be seen in its picture")
        outermost = np.argmax(np.abs(xs - PIXELS[0] / 2))
        anchors[name] = int(xs[outermost]), int(ys[outermost])
    return anchors


def _label(image: Image.Image, anchors: dict[str, tuple[int, int]]) -> None:
    pen = ImageDraw.Draw(image)
    font = ImageFont.truetype(str(files("font_roboto") / "files" / "Roboto-Regular.ttf"), 29)
    for on_the_left in (True, False):
        own = [name for name, (x, _) in anchors.items() if (x < PIXELS[0] / 2) == on_the_left]
        level = 0
        for count, name in enumerate(sorted(own, key=lambda name: anchors[name][1])):
            x, y = anchors[name]
            lowest = PIXELS[1] - _LINE_HEIGHT * (len(own) - count)
            level = min(max(y, level + _LINE_HEIGHT), lowest)
            edge, gap = (220, -8) if on_the_left else (PIXELS[0] - 220, 8)
            pen.line([(edge, level), (x, y)], "#555", 2)
            pen.ellipse((x - 3, y - 3, x + 3, y + 3), "#d02020")
            pen.text((edge + gap, level), name, "black", font, "rm" if on_the_left else "lm")

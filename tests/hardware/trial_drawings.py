"""What is kept in hardware/drawings is what the code makes. If not, run `make drawings`."""

import re
from zipfile import ZipFile

import build123d
import numpy as np
import pytest
from manifold3d import Manifold, Mesh
from PIL import Image

from hardware import cutting, draw_all, wiring
from hardware.boards.circuits import KIT_PITCHES
from hardware.design import TILE_COUNTS, Design
from hardware.draw_all import FOLDER
from hardware.model import box, exploded
from hardware.model.bodies import Material
from tests.hardware.test_wood import loops
from tests.helpers import ROOT
from tests.web.browser import chromium


def test_the_wiring_the_schematics_and_the_template():
    for name, content in draw_all.texts():
        assert (FOLDER / name).read_bytes() == content, name


@pytest.mark.parametrize("bus", wiring.BUILDS)
def test_the_harness(bus):
    def words(picture):
        return sorted(re.findall(r">([^<]+)</text>", picture))

    kept = (FOLDER / f"wiring/harness-{bus}.svg").read_text()
    assert words(kept) == words(draw_all.harness_picture(bus))


@pytest.mark.parametrize("tiles", TILE_COUNTS)
def test_the_cutting_files(tiles, tmp_path):
    for dxf in cutting.write(Design(tiles), tmp_path)[::2]:
        assert loops(FOLDER / "cutting" / dxf.name) == loops(dxf)


@pytest.mark.parametrize("step", draw_all.pictured_steps(), ids=lambda step: step.name)
def test_each_steps_picture(step):
    kept, drawn = Image.open(FOLDER / f"steps/{step.name}.png"), exploded.picture(step)
    assert kept.size == drawn.size
    difference = np.asarray(kept.convert("L"), dtype=int) - np.asarray(drawn.convert("L"))
    assert (abs(difference) > 60).mean() < 1e-4  # other processors may round an edge differently
    pages = "".join(path.read_text() for path in (ROOT / "hardware").glob("*.md"))
    assert f"(drawings/steps/{step.name}.png)" in pages


def test_the_step_file_opens_with_every_body_in_its_place(tmp_path):
    with ZipFile(FOLDER / "box-9-tiles-step.zip") as archive:
        opened = build123d.import_step(archive.extract("shutbox.step", tmp_path)).children
    model = box.steps(Design(), down=())[-1].result
    bodies = [body for body in model if body.material != Material.ENGRAVING]
    for solid, body in zip(opened, bodies, strict=True):
        bounds = solid.bounding_box()
        assert solid.is_valid, body.name
        assert solid.volume == pytest.approx(body.mesh.volume(), rel=0.02), body.name
        assert [*bounds.min, *bounds.max] == pytest.approx(body.bounds.ravel(), abs=0.1), body.name


def triangles_in(stl):
    layout = [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")]
    return np.frombuffer(stl, layout, offset=84)


@pytest.mark.parametrize("name", dict(draw_all.for_the_printer()))
def test_a_printed_part_is_one_closed_solid_that_needs_no_supports(name):
    def solid(stl):
        points, faces = np.unique(
            triangles_in(stl)["corners"].reshape(-1, 3), axis=0, return_inverse=True
        )
        return Manifold(Mesh(points, faces.reshape(-1, 3).astype(np.uint32)))

    stl = (FOLDER / name).read_bytes()
    assert len(solid(stl).decompose()) == 1
    assert solid(stl).volume() == pytest.approx(
        solid(dict(draw_all.for_the_printer())[name]).volume()
    )
    assert (np.array(solid(stl).bounding_box()[3:5]) < (100, 170)).all()
    triangles = triangles_in(stl)
    in_the_air = triangles["corners"][..., 2].min(axis=1) > 0.01
    roofs = triangles["corners"][in_the_air & (triangles["normal"][:, 2] < -0.75)]
    assert (np.linalg.norm(roofs - np.roll(roofs, 1, axis=1), axis=2) < 30).all()  # short bridges


def printed(path):
    with chromium() as browser:
        page = browser.new_page()
        page.goto(path.as_uri())
        crosses = page.eval_on_selector_all(
            "svg:first-of-type circle[r='2.0']",
            "all => all.map(each => each.getBoundingClientRect().x)",
        )
        return len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))), crosses


def test_the_template_prints_at_full_size_with_a_page_for_each_pitch():
    pages, crosses = printed(FOLDER / "kit/template.html")
    assert pages == len(KIT_PITCHES)
    assert np.diff(crosses[:7]) * 25.4 / 96 == pytest.approx([22] * 6, abs=0.01)


def test_the_rule_card_prints_on_one_page():
    assert printed(ROOT / "hardware/rule-card.html")[0] == 1

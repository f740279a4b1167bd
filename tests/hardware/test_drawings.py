"""If one of these fails, run `make drawings`."""

import csv
import re
import shutil

import ezdxf
import pytest
from gpiozero.pins.mock import MockFactory

from hardware import cutting, draw_all, wiring
from shutbox.config import header
from shutbox.config.conflicts import conflict
from tests.helpers import ROOT
from tests.web.browser import CHROMIUM, chromium


def test_the_wiring_and_the_views_follow_the_code():
    for name, text in draw_all.texts().items():
        assert (draw_all.FOLDER / name).read_text() == text, name


@pytest.mark.parametrize("design", draw_all.STOCK_DESIGNS, ids=lambda design: design.tiles)
def test_the_cutting_files_follow_the_code(design, tmp_path):
    def loops(path):
        return sorted(
            (line.dxf.layer, sorted(line.get_points("xy")))
            for line in ezdxf.readfile(path).modelspace()
        )

    for dxf in cutting.write(design, tmp_path)[::2]:
        stock = draw_all.FOLDER / dxf.name
        assert loops(stock) == loops(dxf)
        assert stock.with_suffix(".svg").read_text().count("M") == len(loops(dxf))


@pytest.mark.skipif(not shutil.which("dot"), reason="WireViz needs Graphviz")
@pytest.mark.parametrize("bus", wiring.BUILDS)
def test_the_harness_pictures_follow_the_code(bus):
    def words(picture):
        return sorted(re.findall(r">([^<]+)</text>", picture))

    drawn = draw_all.harness_picture(wiring.harness(wiring.BUILDS[bus]))
    assert words((draw_all.FOLDER / f"harness-{bus}.svg").read_text()) == words(drawn)


def test_our_header_is_gpiozeros():
    pins = MockFactory().board_info.headers["J8"].pins
    theirs = [pins[n].name.replace("3V3", "3.3 V").replace("5V", "5 V") for n in range(1, 41)]
    assert [pin if isinstance(pin, str) else f"GPIO{pin}" for pin in header.HEADER] == theirs


@pytest.mark.parametrize("settings", wiring.BUILDS.values(), ids=list(wiring.BUILDS))
def test_each_wire_has_its_own_pin_and_none_is_five_volts(settings):
    wires = header.wiring(settings)
    assert conflict(settings) is None
    assert len({wire.header_pin for wire in wires}) == len(wires)
    assert {wire.signal for wire in wires if wire.terminal in ("GND", "Common", "-")} == {"GND"}
    assert {wire.signal for wire in wires if "VCC" in wire.terminal} == {"3.3 V"}


@pytest.mark.parametrize("tiles", [9, 12])
def test_the_guides_estimate_is_the_parts_lists(tiles):
    with (ROOT / "hardware/parts.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["needed"] in ("always", "cut box")]
    total = sum(int(r[f"for {tiles} tiles"]) * float(r["estimated price each (GBP)"]) for r in rows)
    assert f"£{total:.0f} for {tiles} tiles" in (ROOT / "hardware/README.md").read_text()


@pytest.mark.skipif(not CHROMIUM, reason="printing needs Chromium")
def test_the_rule_card_prints_on_one_page():
    with chromium() as browser:
        page = browser.new_page()
        page.goto((ROOT / "hardware/rule-card.html").as_uri())
        assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1

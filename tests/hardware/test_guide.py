import re

import pytest
from gpiozero.pins.mock import MockFactory

from hardware import wiring
from hardware.design import TILE_COUNTS, Design
from shutbox.config import header
from shutbox.config.conflicts import conflict
from tests.hardware.shopping import total
from tests.helpers import ROOT

GUIDE = (ROOT / "hardware/README.md").read_text(encoding="utf-8")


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


@pytest.mark.parametrize(
    "way", [("cut box", "boards"), ("cut box", "by hand"), ("bought box", "boards")]
)
def test_the_guides_estimate_is_the_parts_lists(way):
    costs = [total("estimated price each (GBP)", tiles, "always", *way) for tiles in TILE_COUNTS]
    assert " | ".join(f"£{cost:.0f}" for cost in costs) in GUIDE


def test_with_the_boards_there_are_ten_joints_at_most():
    everything = ("always", "boards", "cut box", "bought box", "optional")
    assert 0 < total("joints to solder each", 12, *everything) <= 10


def test_the_guide_has_each_rods_length():
    lengths = re.search(r"that is ([\d.]+), ([\d.]+) or ([\d.]+) mm", GUIDE).groups()
    assert list(map(float, lengths)) == [Design(tiles).rod_length for tiles in TILE_COUNTS]

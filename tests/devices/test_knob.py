import pytest


@pytest.fixture
def dial(new_box):
    def dial(edges_a_click, pins):
        """From 8, toggles each of these pins in turn."""
        box = new_box(f"dice.source=knob pins.knob_edges={edges_a_click}").play("tap; dial 8")
        for gpio in pins:
            box.rig.pin(gpio).ground(not box.rig.pin(gpio).is_grounded)
        return box.play("wait 0").headline

    return dial


@pytest.mark.parametrize(
    ("edges_a_click", "pins", "shown"),
    [
        (4, [24, 25, 24, 25], "< 9 >"),
        (2, [24, 25, 24, 25], "< 10 >"),
        (2, [25, 24], "< 7 >"),
        (4, [24, 24, 24, 25, 25, 25, 24, 25], "< 9 >"),
        (4, [24, 25, 25, 24], "< 8 >"),
    ],
    ids=["one click", "two clicks", "back", "with bounces", "half a click and back"],
)
def test_every_click_counts_once(dial, edges_a_click, pins, shown):
    assert dial(edges_a_click, pins) == shown

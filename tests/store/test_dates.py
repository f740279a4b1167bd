import time

import pytest

from tests.helpers import SCORE_43
from tests.store.folders import games_in

DAY = 86400


@pytest.mark.parametrize("error", [-DAY, 3652 * DAY])
def test_games_are_dated_anew_when_the_clock_is_set_right(new_box, monkeypatch, error):
    true_time = time.time
    monkeypatch.setattr(time, "time", lambda: 1e9)
    new_box().play(f"tap; {SCORE_43}; tap").close()
    monkeypatch.setattr(time, "time", lambda: true_time() + error)
    box = new_box().play(f"tap; {SCORE_43}; tap; up all; tap; roll 1 1")
    monkeypatch.setattr(time, "time", true_time)
    box.play("wait 5; down 2; roll 1 1")
    dates = [game.started for game in games_in(box.folder).values()]
    assert dates == pytest.approx([1e9, time.time(), time.time()], abs=3600)

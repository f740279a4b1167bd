"""Flips while every sync takes 300 ms, against the same on a fast disk. It needs a C compiler."""

import os
import subprocess
import tempfile
from pathlib import Path
from unittest.mock import patch

from shutbox.mock.autoplay import SimulatedPlayer
from tests.bench.loop import FAST, GAMES, milliseconds, ratios
from tests.bench.stage import SEED, perform, rehearsal

# A press does nothing while the dice are in the air, so these players wait for the card.
PAUSE_BEFORE_A_PRESS = 1.0


def slow_card():
    with rehearsal() as games:
        player, press = SimulatedPlayer(games, SEED), games.press
        games.press = lambda seconds: (games.wait(PAUSE_BEFORE_A_PRESS), press(seconds))
        games.wait(3)  # for the new database to be made
        for _ in range(GAMES):
            if player.play_game()["last_turn"]["score"] == 0:  # its last flip waits for a sync
                games.edges[-1] = (*games.edges[-1][:3], None)
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "slow_sync.so")
        source = Path(__file__).with_name("slow_sync.c")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
        with patch.dict(os.environ, LD_PRELOAD=str(library)):
            slow = perform("shutbox", games, FAST)
    fast = perform("shutbox", games, FAST)
    assert slow.sync > 0.3 > fast.sync, "the syncs were not slowed"
    times = map(milliseconds, (slow, fast))
    yield from ratios("edge to pixel, 300 ms syncs against fast", *times, most=None, most_p99=1.2)

"""Plays tracks in real time through a speaker, and prints its notices. test_sound.py listens."""

import contextlib
import sys
import time
from pathlib import Path

from tests.support import studios
from tests.support.shows import sound_out
from tools.puppetry import add_track
from vrcanvas.devices.speaker import Speaker

if __name__ == "__main__":
    hands = studios.started("mouse", Path(sys.argv[1]))
    add_track(hands, "Arms")
    for name in ("sound", "entry:tone.flac", "play", "rewind"):
        hands.click(name)
    with contextlib.closing(Speaker()) as speaker:
        said = []
        for _ in range(20):
            said += sound_out(hands, speaker)
            time.sleep(0.02)
        hands.key("r")
        zero = time.monotonic() - hands.time
        while hands.seen.time < 1.4:
            time.sleep(0.004)
            hands.time = time.monotonic() - zero
            hands.player.step(hands.controls(), [])
            said += sound_out(hands, speaker)
    print(*(notice.text for notice in said), sep="\n")

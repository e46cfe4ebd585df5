"""Players for a studio: scripted ones whose input arrives as events, and real ones on loopback."""

import contextlib
import os
import time
from pathlib import Path

import numpy as np

from tests.support import osc, studios
from tools import puppetry
from vrcanvas import __version__, settings
from vrcanvas.bridges import network
from vrcanvas.bridges.link.guest import LinkGuest
from vrcanvas.bridges.link.letters import Knock
from vrcanvas.bridges.link.pulses import PlayedMoments
from vrcanvas.controls import player_input, space
from vrcanvas.controls.player_input import PlayerInput, PlayerNews
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES, Controls, Hand

CODE = "TEST-C0DE"
FLOOR, HEAD = Placement((0.0, 4.2, 0.0)), Placement((0.0, 0.0, 1.6))


def row_at(gesture, seconds, tremor=None, squeeze=1.0):
    """Of a player in a headset, who makes one of `tools.puppetry`'s gestures."""
    hands = []
    for side in SIDES:
        spin, shift = gesture(seconds, side)
        turn = space.from_vector(space.scaled(spin, np.pi / 180))
        grip = Placement(space.add(puppetry.AT_EASE[side], shift), turn)
        grip = grip.carrying(next(tremor)) if tremor else grip
        hands.append(Hand(True, grip, grip, 0.0, squeeze, in_air=True))
    return player_input.row_of(Controls(seconds, HEAD, *hands, True), FLOOR)


def silence():
    return np.zeros(player_input.TALK, np.float32)


def raising(seconds, side):
    """Both hands go up and turn for a second, and then stay."""
    share = space.eased(seconds)
    return (40 * share, 0.0, 0.0), (0.0, 0.0, 0.2 * share)


class ScriptedPlayer:
    """Joins at once, and is heard in each of the hands' frames, `delay` seconds late."""

    def __init__(self, hands, name, delay=0.0, tremor=None):
        self._hands, self.name, self.delay, self._tremor = hands, name, delay, tremor
        self.talk, self.is_heard, frame = silence(), True, hands.frame
        self.begin(puppetry.still)
        hands.frame(PlayerNews(name, True))
        hands.frame = lambda *events: frame(*self._input(), *events)

    def begin(self, gesture, after=0.0):
        self._gesture, self._began = gesture, self._hands.time + after

    def _input(self):
        seconds = max(self._hands.time - self._began - self.delay, 0.0)
        if self.is_heard:
            row = row_at(self._gesture, seconds, self._tremor)
            yield PlayerInput(self.name, self.delay, row, self.talk)


def give(hands, track, name, part=""):
    """On the Players page."""
    hands.click("players")
    if part:
        hands.click(f"fold:parts:{track}") if not hands.showing(f"role:{track}:{part}") else None
    hands.click(f"role:{track}:{part}".rstrip(":"))
    hands.click(f"pick:{name}")
    hands.click("done")


def with_its_own_cache(monkeypatch):
    """Only for tests that join: elsewhere Mesa needs the real one, for its compiled shaders."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path(os.environ["XDG_DATA_HOME"]).with_name("cache")))


@contextlib.contextmanager
def hosted(monkeypatch, paths=(), **flags):
    """A live studio with a link. `hands.join` makes a guest, which `hands.until` keeps running."""
    monkeypatch.setenv("VRCANVAS_CODE", CODE)
    with_its_own_cache(monkeypatch)
    port, guests = osc.free_port(), {}
    given = {name: [str(value)] for name, value in ({"osc_port": "off"} | flags).items()}
    wanted = network.of_flags(settings.read(), given | {"host": [str(port)]})
    with studios.live("mouse", paths, network=wanted) as hands, contextlib.ExitStack() as stack:

        def join(name, kind="player", code=CODE, gesture=puppetry.still, release=__version__):
            guest = LinkGuest(("127.0.0.1", port), code, Knock(release, kind, name))
            stack.callback(guest.close)
            guests[guest] = gesture if kind == "player" else None
            return guest

        def until(condition, seconds=20):
            deadline = time.monotonic() + seconds
            while not condition():
                assert time.monotonic() < deadline, "it never happened"
                for guest, gesture in guests.items():
                    rows = gesture and row_at(gesture, hands.time)[None]
                    guest.send(gesture and PlayedMoments([hands.time], rows, silence()))
                    guest.receive()
                time.sleep(0.005)
                hands.frame()

        hands.port, hands.join, hands.until = port, join, until
        yield hands

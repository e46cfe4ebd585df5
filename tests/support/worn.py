"""Scripted hands that reach the studio only as a tracker's or a glove's packets."""

import numpy as np

from tests.support import osc
from tools.scripted import Hands
from vrcanvas.controls import fingers, space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import TIP


class _WornHands(Hands):
    def point(self, spot):
        """They watch the smoothed pointer arrive before they press."""
        super().point(spot)
        self.wait(0.3)


def gear_page(mouse, tab):
    mouse.key("ctrl+g")
    mouse.is_hasty = False  # gear presses the panels unknown to the script
    mouse.click(f"gear:{tab}")


def wear(mouse, kind, touching=False):
    """Choose it as the right hand with the mouse, and return hands that use nothing else.

    `kind` is "glove", which pinches, or "tracker". One that is `touching` presses by its tip.
    """
    studio, noise = mouse.studio, np.random.default_rng(1)
    aim, gap = Placement((0.2, 0.2, 1.2)), 0.1

    def packets():
        place = np.add(aim.position, noise.normal(0, 0.0005, 3))
        if kind == "tracker":
            return [osc.tracker(1, place, aim.rotation)]
        tip = space.add(tuple(fingers.OPEN["right"][9].tolist()), space.FORWARD, -TIP)
        return [osc.glove_markers("R", place - space.rotate(aim.rotation, tip), gap, aim.rotation)]

    mouse.gear = packets
    gear_page(mouse, "hands")
    for button in (
        "tracker:right",
        "pick:vrchat/1" if kind == "tracker" else "pick:qtm/right glove",
        "done",
    ):
        mouse.click(button)
    mouse.target = None

    def drive(controls, events):
        nonlocal aim, gap
        aim, gap = (
            studio.host.surroundings.desk.standing.relative(controls.right.aim),
            0.015 if controls.right.trigger else 0.1,
        )
        mouse.frame(*events)
        stand()

    def stand():
        """Where they stand follows the desk's camera."""
        hands.head = Placement(mouse.around.desk.standing.outward((0, 0, 1.6)))

    hands = _WornHands(studio, drive, "touch" if touching else "ray")
    stand()
    hands.wait(0.3)
    return hands


def hold(hands, packet, seconds=1.5):
    hands.gear = lambda: [packet]
    hands.wait(seconds)

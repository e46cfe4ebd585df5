"""The clips that vrcanvas starts with, animated by code."""

from vrcanvas.motion.builtin import gestures, locomotion
from vrcanvas.motion.clip import Clip


def clips() -> list[Clip]:
    makers = (gestures.idle, locomotion.walk, locomotion.run, locomotion.turn)
    return [make() for make in (*makers, gestures.jump, gestures.wave)]

"""The clips that vrcanvas starts with, animated by code."""

from vrcanvas.motion.builtin import gestures, locomotion, repertoire
from vrcanvas.motion.clip import Clip


def clips() -> list[Clip]:
    makers = (gestures.idle, locomotion.walk, locomotion.run, locomotion.turn)
    everyday = (*makers, gestures.jump, gestures.wave)
    return [make() for make in everyday] + repertoire.clips()

"""Scripted hands that play a puppet, through two controllers."""

import math
from collections.abc import Callable

from tools.scripted import Hands
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.shot.tab import ShotTab
from vrcanvas.engine.shots.records import LANES

AT_EASE = {"left": (-0.2, 0.3, 1.1), "right": (0.2, 0.3, 1.1)}
# From seconds and a side to a rotation vector in degrees and a shift in metres.
Gesture = Callable[[float, str], tuple[Vector, Vector]]
STRIDE = 1.2  # seconds for two steps


def hold(hands: Hands, side: str, spin: Vector, shift: Vector, **buttons: object) -> None:
    """Unless told otherwise, it grips."""
    turn = space.from_vector(space.scaled(spin, math.pi / 180))
    grip = Placement(space.add(AT_EASE[side], shift), turn).carrying(next(hands.tremor))
    hands.held[side] = {"grip": grip, "aim": grip._replace(rotation=space.about(space.RIGHT, -1.5))}
    hands.held[side] |= {"squeeze": 1.0} | buttons


def still(_: float, __: str) -> tuple[Vector, Vector]:
    return (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)


def play(hands: Hands, gesture: Gesture, seconds: float) -> None:
    began = hands.time
    while hands.time - began < seconds:
        for side in SIDES:
            hold(hands, side, *gesture(hands.time - began, side))
        hands.frame()


def let_go(hands: Hands) -> None:
    hands.held = {side: {} for side in SIDES}
    hands.frame()


def press_record(hands: Hands) -> None:
    """With the other hand's lower button, as the hands are busy."""
    for down in (True, False):
        hands.held["left"]["primary"] = down
        hands.frame()


def add_track(hands: Hands, name: str) -> int:
    """A mapping by its name, or "stage", "marionette" or "toy:…". Returns the armed track."""
    let_go(hands)
    hands.tab("shot")
    hands.click("add")
    hands.click("add-track")
    hands.click(f"pick:{name}" if name.islower() else f"pick:puppet:{name}")
    return max(hands.document[LANES])


def record(hands: Hands, gesture: Gesture, seconds: float) -> None:
    """The gesture begins as the count-in ends."""
    play(hands, still, 0.1)
    press_record(hands)
    while hands.engine.tracks.recorder.counting:
        play(hands, still, 1e-3)
    play(hands, gesture, seconds)
    press_record(hands)
    let_go(hands)
    hands.settle()


def seek(hands: Hands, time: float) -> None:
    """On the ruler, paused."""
    if hands.engine.transport.playing:
        hands.click("play")
    axis = hands.editor.toolbox.of(ShotTab).axis
    hands.tap(hands.spot_on("ruler", (time - axis.start) / axis.length))


def mark(hands: Hands, first: float, last: float) -> tuple[float, float] | None:
    for time, name in ((first, "mark-in"), (last, "mark-out")):
        seek(hands, time)
        hands.click(name)
    return hands.engine.transport.span


def _phase(time: float, side: str, seconds: float) -> tuple[float, float]:
    """Where a side is in its stride, in radians, and an envelope that starts and ends at rest."""
    size = space.eased(time / 0.5) * space.eased((seconds - time) / 0.6)
    return math.tau * time / STRIDE + math.pi * (side == "right"), size


def walking(seconds: float, swing: float = 21.0, lift: float = 0.13) -> Gesture:
    """Each thigh swings; the hand rises as it comes through, and dips to reach out the heel."""

    def gesture(time: float, side: str) -> tuple[Vector, Vector]:
        phase, size = _phase(time, side, seconds)
        thigh = 6 + swing * math.sin(phase)
        through = max(math.cos(phase + 0.75), 0.0) ** 2
        knee = math.radians(6) + lift * math.tau * through
        shin = (knee - math.radians(thigh)) / math.tau  # metres: a quarter is a right angle
        toes = 0.09 * max(math.cos(phase + 1.1), 0.0) ** 2 - 0.05 * max(math.sin(phase), 0.0) ** 4
        return (size * thigh, 0.0, 0.0), (0.0, size * toes, size * shin)

    return gesture


def swaying(seconds: float) -> Gesture:
    """The back twists against the legs, and the head looks about."""

    def gesture(time: float, side: str) -> tuple[Vector, Vector]:
        phase, size = _phase(time, "left", seconds)
        if side == "left":
            return (-5 * size, 2 * size * math.cos(phase), 9 * size * math.sin(phase)), (0, 0, 0)
        look = 28 * math.sin(math.tau * time / seconds) - 9 * math.sin(phase)
        return (3 * size, 0.0, size * look), (0.0, 0.015 * size * math.sin(2 * phase), 0.0)

    return gesture


def swinging(seconds: float) -> Gesture:
    """Arms swing against the legs, and the right one waves at the end."""

    def gesture(time: float, side: str) -> tuple[Vector, Vector]:
        phase, size = _phase(time, side, seconds)
        swing = -size * math.sin(phase)
        waves = (side == "right") * space.eased((time - seconds + 2.2) / 0.7)
        spin = (24 * swing * (1 - waves) + 55 * waves, -65 * waves, -45 * waves)
        bend = (0.035 * size + 0.03 * swing) * (1 - waves) + waves * (
            0.15 + 0.045 * math.sin(11 * time)
        )
        return spin, (0.0, 0.0, bend)

    return gesture


def puppet_job(hands: Hands, seconds: float = 4.8) -> None:
    """Walk with the legs, overdub the spine and the arms, and flatten the mix."""
    hands.settle()
    for name, gesture in (("Legs", walking), ("Spine", swaying), ("Arms", swinging)):
        add_track(hands, name)
        record(hands, gesture(seconds), seconds)
    hands.click("keep")

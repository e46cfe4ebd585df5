"""The puppet's drills, in the order of Oore's section 8: isolated motions, a waddle, a walk."""

import math

from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.desk_hands import LIFT, NOTHING, SWING
from vrcanvas.editor.drills.drill import CONTROLLERS, GAMEPAD, MOUSE, DrillCourse
from vrcanvas.editor.drills.scoring import Aspect
from vrcanvas.instruments.puppet.channels import QUARTER, TRAVEL
from vrcanvas.instruments.puppet.tools.practice import PuppetDrill

KICK, STRIDE, OUT = (math.radians(degrees) for degrees in (28, 18, 26))
HEEL = 0.16  # metres that a hand rises, to stand on the other leg
CIRCLE = 0.08  # the radius of the mouse's, in the window's widths
# Of a walk's thigh: its middle and its swing. And of its knee: its least bend, and how much more.
LEAN, SWING_THROUGH, SOFT, BEND = (math.radians(degrees) for degrees in (6, 21, 6, 47))
# Radians of the stride before a leg is under the body, at which it is most bent, or farthest out.
AHEAD, OUT_AHEAD = 0.75, 0.4
FEET = ("left foot", "right foot")  # their links keep them level
WRONG_LEG = "You are on the other leg from the ghost. Begin with the left, which is blue."


def _phase(beats: float, side: str) -> float:
    """A leg comes through at 0, and is farthest forward on a beat, the left on the first."""
    return math.pi * (beats - 0.5 + (side == "right"))


def _circle(phase: float) -> tuple[Vector, Vector]:
    """What the mouse makes of a hand, as it goes clockwise."""
    return (SWING * CIRCLE * math.sin(phase), 0.0, 0.0), (0.0, 0.0, LIFT * CIRCLE * math.cos(phase))


def _one_joint(beats: float, side: str, device: str) -> tuple[Vector, Vector]:
    return (KICK * math.sin(_phase(beats, side)) * (side == "left"), 0.0, 0.0), NOTHING


def _shift(beats: float, side: str, device: str) -> tuple[Vector, Vector]:
    height = HEEL * math.sin(_phase(beats, side))
    return NOTHING, (0.0, 0.0, height if device == MOUSE else max(height, 0.0))


def _waddle(beats: float, side: str, device: str) -> tuple[Vector, Vector]:
    phase, outward = _phase(beats, side), 1 if side == "left" else -1
    if device == MOUSE:
        return _circle(phase)
    out = OUT * max(math.cos(phase + OUT_AHEAD), 0.0)
    return (STRIDE * math.sin(phase), outward * out, 0.0), NOTHING


def _walk(beats: float, side: str, device: str) -> tuple[Vector, Vector]:
    """A hand also dips, to reach out the heel. A gamepad's trigger can only raise it."""
    phase = _phase(beats, side)
    if device == MOUSE:
        return _circle(phase)
    thigh = LEAN + SWING_THROUGH * math.sin(phase)
    knee = SOFT + BEND * max(math.cos(phase + AHEAD), 0.0) ** 2
    height = (knee - thigh) / QUARTER * TRAVEL
    return (thigh, 0.0, 0.0), (0.0, 0.0, space.clamp(height, 0 if device == GAMEPAD else -1, 1))


def _swing(side: str) -> Aspect:
    return Aspect(
        "swing",
        f"{side.title()} thigh",
        f"Swing the {side} leg further, both forward and back.",
        f"Swing the {side} leg less far.",
        f"Swing the {side} leg evenly, as far to each side of the middle as the ghost does.",
        side,
        f"{side} thigh",
    )


def _out(side: str) -> Aspect:
    return Aspect(
        "out",
        f"{side.title()} leg out",
        f"Swing the {side} leg further out as it comes through.",
        f"Swing the {side} leg less far out.",
        f"The {side} leg strays sideways. Take it out only when the ghost does.",
        side,
        f"{side} thigh",
    )


def _lift(side: str, device: str, when: str) -> Aspect:
    more, less = f"Raise the {side} hand more", f"Raise the {side} hand less"
    if device == GAMEPAD:
        more, less = f"Squeeze the {side} trigger more", f"Squeeze the {side} trigger less"
    elif device == MOUSE:
        way, when = "up" if side == "left" else "down", f"for the {side} leg"
        more, less = f"Drag further {way}", f"Drag less far {way}"
    astray = f"Bend the {side} knee only when the ghost does, and straighten it to stand on."
    advice = (f"{more} {when}.", f"{less} {when}.", astray)
    return Aspect("lift", f"{side.title()} knee", *advice, side, f"{side} shin")


def _lifts(device: str, when: str) -> tuple[Aspect, ...]:
    return tuple(_lift(side, device, when) for side in SIDES)


def _strides(device: str) -> tuple[Aspect, ...]:
    return _swing("left"), _swing("right"), *_lifts(device, "as its leg comes through")


ONE_JOINT = PuppetDrill(
    "puppet/one-joint",
    "One joint",
    "Swing one leg from the hip",
    {
        CONTROLLERS: "Hold the left grip, and tip that hand up and down to swing the leg. "
        "Reach each end of the swing on a beat.",
        MOUSE: "Hold the button over the stage, and drag right and left to swing the leg. "
        "Reach each end of the swing on a beat.",
        GAMEPAD: "Ease the left stick forward and back to swing the leg. "
        "Reach each end of the swing on a beat.",
    },
    (_swing("left"), _out("left")),
    beat=1.0,
    beats=16,
    beat_name="swing",
    opposite="You swing back as the ghost swings forward. Begin by going forward.",
    gesture=_one_joint,
    parts=("left thigh",),
    walks=False,
)
SHIFT = PuppetDrill(
    "puppet/shift",
    "Shift the weight",
    "Stand on each leg in turn",
    {
        CONTROLLERS: "Hold both grips, and raise each hand in turn to lift its foot, the left "
        "first. Be at the top on a beat.",
        MOUSE: "Hold the button over the stage. Drag up to lift the left foot and down to lift "
        "the right, turning back on each beat.",
        GAMEPAD: "Squeeze each trigger in turn, about two thirds of the way, to lift its foot. "
        "Begin with the left, and be at the top on a beat.",
    },
    _lifts(CONTROLLERS, "to lift its foot"),
    reworded={device: _lifts(device, "to lift its foot") for device in (MOUSE, GAMEPAD)},
    beat=1.0,
    beats=16,
    beat_name="step",
    opposite=WRONG_LEG,
    gesture=_shift,
    parts=("left shin", "right shin", *FEET),
)
WADDLE = PuppetDrill(
    "puppet/waddle",
    "Waddle",
    "Get along on straight legs",
    {
        CONTROLLERS: "Hold both grips, and tip your hands up in turn, the left first, a step to "
        "a beat. Roll each so that its leg swings out and around.",
        MOUSE: "Hold the button over the stage, and draw clockwise circles round that spot, "
        "going up first, half a circle to a beat. Across swings the legs, "
        "and up or down takes one out.",
        GAMEPAD: "Ease the sticks forward in turn, the left first, a step to a beat. "
        "Take each outwards on its way forward, and straight back.",
    },
    (_swing("left"), _swing("right"), _out("left"), _out("right")),
    beat=0.9,
    beats=20,
    beat_name="step",
    opposite=WRONG_LEG,
    gesture=_waddle,
    parts=("left thigh", "right thigh", *FEET),
    mouse_roll=OUT / (LIFT * CIRCLE),
    heading=math.radians(50),
)
WALK = PuppetDrill(
    "puppet/walk",
    "Walk",
    "Bend each knee as its leg comes through",
    {
        CONTROLLERS: "Hold both grips, and tip your hands up in turn, the left first, a step to "
        "a beat. Raise each as its leg comes through, and lower it to land.",
        MOUSE: "Hold the button over the stage, and draw clockwise circles round that spot, "
        "going up first, half a circle to a beat. Across swings the legs, "
        "and up or down bends a knee.",
        GAMEPAD: "Ease the sticks forward in turn, the left first, a step to a beat. "
        "Half squeeze each trigger as its leg starts forward.",
    },
    _strides(CONTROLLERS),
    reworded={device: _strides(device) for device in (MOUSE, GAMEPAD)},
    beat=0.8,
    beats=24,
    beat_name="step",
    opposite=WRONG_LEG,
    gesture=_walk,
    parts=("left thigh", "right thigh", "left shin", "right shin", *FEET),
)
COURSE = DrillCourse("Puppet", "hands", (ONE_JOINT, SHIFT, WADDLE, WALK))

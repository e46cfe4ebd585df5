"""The marionette's drills: the floor, the legs, a walk and a bow."""

import math

from vrcanvas.controls import space
from vrcanvas.editor.drills.drill import CONTROLLERS, MOUSE, DrillCourse
from vrcanvas.editor.drills.scoring import Aspect
from vrcanvas.instruments.marionette.steadying import STEADYING
from vrcanvas.instruments.marionette.tools.bars import KICK, KICK_SECONDS
from vrcanvas.instruments.marionette.tools.practice import BarMoves, MarionetteDrill

RAISED, PACE = 0.4, 0.3  # metres: of a lift, and of a step
STEPS, PAUSE = 4, 2  # beats of walking each way, and of standing after it
TILT, DIP = math.radians(55), 0.2  # of a bow, in which the back's string holds the hips up
WRONG_KNEE = "You lift the other knee from the ghost. Begin with the left."


def _there_and_back(beats: float) -> float:
    """In eight beats: one of waiting, two out, one there, two back, and two at rest."""
    return space.eased((beats % 8 - 1) / 2) - space.eased((beats % 8 - 4) / 2)


def _rock(beats: float, beat: float, device: str) -> float:
    """A knee for each beat, from the left. A key's lift takes the same time at any tempo."""
    share = beats % 1 * (beat / KICK_SECONDS if device == MOUSE else 1.0)
    return (1 if int(beats) % 2 else -1) * KICK * math.sin(math.pi * min(share, 1.0))


def _land(beats: float, beat: float, device: str) -> BarMoves:
    return BarMoves(height=RAISED * _there_and_back(beats))


def _march(beats: float, beat: float, device: str) -> BarMoves:
    return BarMoves(rock=_rock(beats, beat, device))


def _walk(beats: float, beat: float, device: str) -> BarMoves:
    """Out and back, since a hand can carry the bar only so far."""
    leg, step = divmod(beats, STEPS + PAUSE)
    gone = PACE * min(step, STEPS)
    rock = _rock(step, beat, device) if step < STEPS else 0.0
    return BarMoves(ahead=PACE * STEPS - gone if leg % 2 else gone, rock=rock)


def _bow(beats: float, beat: float, device: str) -> BarMoves:
    depth = _there_and_back(beats)
    return BarMoves(height=-DIP * depth, tilt=TILT * depth)


def _knee(side: str) -> Aspect:
    return Aspect(
        f"{side} knee",
        f"{side.title()} knee",
        f"Lift the {side} knee as high as the ghost's, on every one of its beats.",
        f"Rock the leg bar less far for the {side} knee.",
        f"Lift the {side} knee only on its own beats, and let it right down between them.",
        side,
        f"{side} thigh",
    )


_HEIGHT = Aspect(
    "height",
    "Bar's height",
    "Move the bar further up and down.",
    "Move the bar less far up and down.",
    "Keep the bar at the ghost's height, where the feet just take the weight.",
    weight=2.0,
)
_TRAVEL = Aspect(
    "travel",
    "Bar's travel",
    "Carry the bar further with each step.",
    "Carry the bar less far: the legs cannot keep up.",
    "The bar wanders forward or back. Keep it with the ghost's.",
    weight=0.8,
)
_TILT = Aspect(
    "tilt",
    "Bar's tilt",
    "Tip the bar further forward, so that the back's string holds the hips up.",
    "Tip the bar less far.",
    "Hold the bar level while the puppet stands.",
)
_DRIFT = Aspect(
    "drift", "Bar's drift", "", "", "The bar wanders sideways. Keep it over the feet.", weight=0.8
)

LAND = MarionetteDrill(
    "marionette/land",
    "Find the floor",
    "Lift it, land it, and hold it still on its feet",
    {
        CONTROLLERS: "Grip with your main hand, and lift the puppet with the ghost. "
        "Lower it until its feet just land, and hold it still.",
        MOUSE: "Point at the stage, and scroll up eight notches as the ghost rises. "
        "Scroll down until its feet just land, and leave it still.",
    },
    (_HEIGHT, _TRAVEL, _DRIFT, _TILT),
    beat=1.0,
    beats=16,
    delay=STEADYING,
    gesture=_land,
)
MARCH = MarionetteDrill(
    "marionette/march",
    "Rock the legs",
    "Lift each knee in turn, on the spot",
    {
        CONTROLLERS: "Grip with your other hand, and roll it to one side and then the other, "
        "the left knee first. Start a knee on each beat.",
        MOUSE: "Press Q and E in turn, one on each beat, to lift the left knee and the right.",
    },
    (_knee("left"), _knee("right"), _HEIGHT, _DRIFT),
    beat=0.8,
    beats=20,
    beat_name="step",
    opposite=WRONG_KNEE,
    delay=STEADYING,
    gesture=_march,
    needs_legs=True,
)
WALK = MarionetteDrill(
    "marionette/walk",
    "Walk",
    "Four steps forward, and four back",
    {
        CONTROLLERS: "Hold both grips. Carry the bar the way that the puppet faces for four "
        "steps, rolling your other hand for each, then pause and step back.",
        MOUSE: "Drag the bar to the right for four steps, pressing Q and E in turn on the "
        "beats. Pause for two, and step back in the same way.",
    },
    (_knee("left"), _knee("right"), _TRAVEL, _HEIGHT),
    beat=0.8,
    beats=24,
    beat_name="step",
    opposite=WRONG_KNEE,
    delay=STEADYING,
    gesture=_walk,
    needs_legs=True,
    travel=PACE * STEPS,
)
BOW = MarionetteDrill(
    "marionette/bow",
    "Bow",
    "Tip the bar and lower it together",
    {
        CONTROLLERS: "Grip with your main hand. Tip the front of the bar down as you lower it "
        "by a hand's breadth, hold the bow, and come up again.",
        MOUSE: "Right-drag to the right to tip the bar, and scroll down four notches as you do. "
        "Hold the bow, and come up again.",
    },
    (_TILT, _HEIGHT, _TRAVEL, _DRIFT),
    beat=1.0,
    beats=16,
    delay=STEADYING,
    gesture=_bow,
    needs_a_back=True,
)
COURSE = DrillCourse("Marionette", "person-falling", (LAND, MARCH, WALK, BOW))

"""What a project keeps of performers' reactions, and of what their eyes can be sent to."""

from typing import NamedTuple

from vrcanvas.controls.space import Vector
from vrcanvas.document.document import Document
from vrcanvas.document.tables import Table, require
from vrcanvas.engine.shots.lanes import PARTS, WHOLE

LONGEST_EASE = 5.0  # seconds


class FaceValue(NamedTuple):
    """One of a face's sliders, and where it stands."""

    kind: str  # "expression", "shape" or "gaze"
    name: str
    value: float


class Reaction(NamedTuple):
    """An expression, a pose or both, that a performer takes while a button is down."""

    performer: int
    name: str
    face: tuple[FaceValue, ...] = ()
    motion: int = 0  # the key of a pose or a gesture among the project's motions, if it has one
    part: str = WHOLE  # of the body, that takes that
    key: str = ""  # of the keyboard
    control: str = ""  # a controller's or a gamepad's button, or a pedal, as mappings name it
    latches: bool = False  # one press turns it on, and the next off
    ease_in: float = 0.2  # seconds
    ease_out: float = 0.4


class EyeTargets(NamedTuple):
    """Who and where, for when a performer's eyes are sent to a performer or to a point."""

    performer: int = 0  # or 0 for whoever is nearest
    point: Vector = (0.0, -4.0, 1.5)  # on the stage; this is in the audience


def _checked_reaction(reaction: Reaction) -> Reaction:
    eases = (reaction.ease_in, reaction.ease_out)
    require(all(0 <= ease <= LONGEST_EASE for ease in eases), "its ease is out of range")
    require(reaction.part in PARTS, "its part is unknown")
    return reaction


def _used_by_reaction(reaction: Reaction) -> tuple[int, int]:
    return reaction.performer, reaction.motion


def _used_by_targets(targets: EyeTargets) -> tuple[int]:
    return (targets.performer,)


REACTIONS = Table(
    "reactions", int, Reaction, checked=_checked_reaction, uses=_used_by_reaction, noun="reaction"
)
EYE_TARGETS = Table("eye_targets", int, EyeTargets, uses=_used_by_targets)  # by performer
TABLES = (REACTIONS, EYE_TARGETS)


def reactions_of(document: Document, performer: int | None) -> dict[int, Reaction]:
    """In the order in which they were made."""
    every = sorted(document[REACTIONS].items())
    return {key: reaction for key, reaction in every if reaction.performer == performer}

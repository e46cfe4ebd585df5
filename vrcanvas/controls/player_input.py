"""What a player on another machine does at one moment, as a row of numbers that can be blended."""

from typing import NamedTuple

import numpy as np

from vrcanvas.controls import arkit, space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Controls, Hand
from vrcanvas.kernels import Array

FARTHEST = 1000.0  # metres
UNTRACKED, TRACKED, LOST = 0, 1, 2
# A row is their head, the stage's floor and each hand, all in their own room. Each of the four
# is its state, its turn and its place; and then a trigger, a grip, a stick and five curls.
STATE, TURN, PLACE, BUTTONS, CURLS, PART = (
    0,
    slice(1, 5),
    slice(5, 8),
    slice(8, 12),
    slice(12, 17),
    17,
)
HEAD, FLOOR, LEFT, RIGHT = range(4)
SHAPE = (4, PART)
_NO_CURLS = (-1.0,) * 5
# Their talk is whether their microphone is on and its visemes; then a phone's face and its weight.
VISEME_COUNT = 9
IS_HEARD, VISEMES = 0, slice(1, 1 + VISEME_COUNT)
SHAPES = slice(VISEMES.stop, VISEMES.stop + len(arkit.SHAPES))
HEAD_TURN, FACE_WEIGHT = slice(SHAPES.stop, SHAPES.stop + 4), SHAPES.stop + 4
TALK = FACE_WEIGHT + 1


class PlayerNews(NamedTuple):
    """A player has joined, or left."""

    name: str
    is_here: bool


class PlayerInput(NamedTuple):
    """What a player did a moment ago. While none comes, their hands are lost."""

    name: str
    delay: float  # seconds since they did it
    row: Array  # SHAPE
    talk: Array  # (TALK,)


def _part(state: int, place: Placement, more: tuple[float, ...] = (0.0,) * 9) -> tuple[float, ...]:
    return state, *place.rotation, *place.position, *more


def _of_hand(hand: Hand) -> tuple[float, ...]:
    state = LOST if hand.lost else TRACKED if hand.tracked else UNTRACKED
    buttons = (hand.trigger, hand.squeeze, *hand.stick)
    return _part(state, hand.grip, (*buttons, *(hand.curls or _NO_CURLS)))


def row_of(controls: Controls, floor: Placement) -> Array:
    """A head is sent only from a headset. One that is not tracked counts as lost."""
    head_state = (TRACKED if controls.head else LOST) if controls.in_vr else UNTRACKED
    head = _part(head_state, controls.head or Placement())
    parts = (head, _part(TRACKED, floor), _of_hand(controls.left), _of_hand(controls.right))
    return np.array(parts, np.float32)


def are_usable(rows: Array) -> bool:
    """Of any number of rows. NaN fails every comparison."""
    if rows.shape[-2:] != SHAPE or rows.dtype.kind != "f" or not (np.abs(rows) < FARTHEST).all():
        return False
    sizes = np.square(rows[..., TURN]).sum(axis=-1)
    return bool(((sizes > 0.5) & (sizes < 2)).all())


def is_usable_talk(talk: Array) -> bool:
    return talk.shape == (TALK,) and talk.dtype.kind == "f" and bool((np.abs(talk) <= 1.01).all())


def between(start: Array, end: Array, share: float) -> Array:
    """Beyond 1 it carries on. A part that has come or gone meanwhile is not blended."""
    signs = np.copysign(1, (start[:, TURN] * end[:, TURN]).sum(axis=1, keepdims=True))
    start = start.copy()
    start[:, TURN] *= signs
    shares = np.where(start[:, STATE] == end[:, STATE], share, 1.0)[:, None].astype(np.float32)
    row = start + shares * (end - start)
    if share > 1:  # a button must not be pressed further than it was
        row[:, BUTTONS.start :] = end[:, BUTTONS.start :]
    return row


def _placement(part: list[float]) -> Placement:
    x, y, z = part[PLACE]
    return Placement((x, y, z), space.normalised(*part[TURN]))


def _hand(part: list[float]) -> Hand:
    if (state := round(part[STATE])) not in (TRACKED, LOST):
        return Hand()
    place, (trigger, squeeze, x, y) = _placement(part), part[BUTTONS]
    curls = tuple(min(curl, 1.0) for curl in part[CURLS]) if min(part[CURLS]) >= 0 else ()
    stick = (space.clamp(x, -1, 1), space.clamp(y, -1, 1))
    pulls = (space.clamp(trigger, 0, 1), space.clamp(squeeze, 0, 1))
    return Hand(True, place, place, *pulls, False, False, stick, True, state == LOST, None, curls)


def controls_of(row: Array, time: float) -> tuple[Controls, Placement]:
    """And the stage's floor in their room."""
    head, floor, left, right = row.tolist()
    state = round(head[STATE])
    seen = _placement(head) if state == TRACKED else None
    return Controls(time, seen, _hand(left), _hand(right), state != UNTRACKED), _placement(floor)

"""A marionette's strings and bars as a take holds them: one row of numbers for each frame.

All is measured from the puppet's root, at its own size, and each string ends on a joint. So they
go wherever the take's strip is put, and stay tied under whatever is recorded over it.
"""

from collections.abc import Iterator

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.marionette import rigging
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.ropes import PARTICLES
from vrcanvas.instruments.marionette.world import World
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions, slots

SPARE = 4  # strings that can be added during a take
# A row begins with the puppet's size, each bar as a slot, and where the leg bar hooks on.
SIZE, BAR, LEG_BAR, HOOK, HEAD = 0, slice(1, 8), slice(8, 15), slice(15, 18), 18
# Then each string has what it hangs from, as 1 and its place among TOPS, or else 0; the point of
# that; whether it runs through a ring; where its free length begins; how far three points of that
# are from straight; and its end, as a joint and a place in that joint's frame.
TOP, POINT, IS_THREADED, START, SAG = 0, slice(1, 4), 4, slice(5, 8), slice(8, 17)
JOINT, END, STRING = 17, slice(18, 21), 21
TOPS = ("bar", "legs", "air", "prop")
_KEPT = np.linspace(0, 1, 5)  # shares of the way down a string
_DRAWN = np.linspace(0, 1, 9)
_PARTICLES = np.round(_KEPT * (PARTICLES - 1)).astype(int)
# (drawn, 3): the polynomial through the kept points, whose ends do not sag.
_SMOOTH = (np.vander(_DRAWN, len(_KEPT)) @ np.linalg.inv(np.vander(_KEPT)))[:, 1:-1]


def width(marionette: Marionette) -> int:
    return HEAD + STRING * (len(marionette.strings) + SPARE)


def _straight(starts: Array, ends: Array, shares: Array) -> Array:
    """(strings, shares, 3)"""
    return starts[:, None] + shares[:, None] * (ends - starts)[:, None]


def _inward(frame: Placement, points: Array) -> Array:
    back = np.array(space.inverse(frame.rotation))
    return quaternions.rotate(back, points - frame.position) / frame.scale


def row_of(marionette: Marionette, world: World, joints: Array) -> Array:
    """`joints` is each one's slot as seen from the puppet's mark, in this frame."""
    to_stage = marionette.mark._replace(scale=marionette.scale)
    root, frames = to_stage.carrying(space.of_slot(joints[0].tolist())), marionette.frames()
    head = [marionette.armature.size / marionette.scale]
    for bar in (root.relative(frames["bar"]), root.relative(frames["legs"])):
        head += (*bar.rotation, *bar.position)
    head += space.scaled(marionette.leg_bar.home.position, 1 / marionette.scale)

    ties, strings = world.ties[marionette.key], {each.name: each for each in marionette.strings}
    on_stage = world.ropes[world.strung[marionette.key].strings][:, _PARTICLES]
    ropes, rows = _inward(root, on_stage), np.zeros((len(ties), STRING))
    rows[:, START] = ropes[:, 0]
    rows[:, SAG] = (ropes - _straight(ropes[:, 0], ropes[:, -1], _KEPT))[:, 1:-1].reshape(-1, 9)
    owners = [marionette.armature.pieces[tie.piece].joint for tie in ties]
    gaps = _inward(to_stage, on_stage[:, -1]) - joints[owners, slots.PLACE]
    rows[:, JOINT] = owners
    rows[:, END] = quaternions.rotate(quaternions.inverse(joints[owners, slots.TURN]), gaps)
    for row, tie in zip(rows, ties, strict=True):
        if (string := strings.get(tie.name)) is None:  # it has just been cut
            continue
        in_hand = marionette.carried.get(tie.name)
        row[TOP] = 1 + TOPS.index("air" if in_hand else string.top)
        if in_hand or string.top == "air":
            row[POINT] = root.inward(in_hand or marionette.mark.outward(string.point))
        else:
            row[POINT] = space.scaled(string.point, 1 / marionette.scale)
        runs_through = tie.name in marionette.pulled or (string.pin and not in_hand)
        row[IS_THREADED] = bool(runs_through) and string.top != "prop"
    return np.concatenate([head, rows.ravel()])


def _between(before: Array, after: Array, share: float) -> tuple[Array, Array]:
    """A row's head and its strings. While one is being tied elsewhere, it does not blend."""
    count = (len(before) - HEAD) // STRING
    was, now = (row[HEAD:][: count * STRING].reshape(count, STRING) for row in (before, after))
    ties = [TOP, IS_THREADED, JOINT]
    if not (before[SIZE] and after[SIZE] and np.array_equal(was[:, ties], now[:, ties])):
        return before[:HEAD], was[was[:, TOP] > 0]
    head, strings = before[:HEAD] + share * (after - before)[:HEAD], was + share * (now - was)
    for bar in (BAR, LEG_BAR):
        ends = (space.of_slot(row[bar].tolist()) for row in (before, after))
        head[bar][slots.TURN] = space.towards(next(ends), next(ends), share, share).rotation
    return head, strings[was[:, TOP] > 0]


def wires(rows: tuple[Array, Array, float], joints: Array, to_stage: Placement) -> Iterator[Wire]:
    """Between two rows, on a pose whose `joints` are slots as seen from the puppet's mark."""
    head, strings = _between(*rows)
    if not head[SIZE]:  # it had not been hung yet
        return
    own_root = space.of_slot(joints[0].tolist())
    root, size = to_stage.carrying(own_root), float(head[SIZE])
    owners = joints[strings[:, JOINT].round().astype(int).clip(0, len(joints) - 1)]
    ends = owners[:, slots.PLACE] + quaternions.rotate(owners[:, slots.TURN], strings[:, END])
    ropes = _straight(strings[:, START], _inward(own_root, ends), _DRAWN)
    for rope in ropes + _SMOOTH @ strings[:, SAG].reshape(-1, 3, 3):
        yield Wire(root, rope, rigging.CORD * size, "cord", True)
    bars = [space.of_slot(head[bar].tolist()) for bar in (BAR, LEG_BAR)]
    tied: tuple[list[space.Vector], ...] = ([tuple(head[HOOK].tolist()), (0.0, 0.0, 0.0)], [], [])
    for string in strings.tolist():
        top, (x, y, z) = round(string[TOP]) - 1, string[POINT]
        if top < len(tied):
            tied[top].append((x, y, z))
        if string[IS_THREADED]:
            upper = [bars[top].outward((x, y, z)) if top < len(bars) else (x, y, z), string[START]]
            yield Wire(root, np.array(upper), rigging.CORD * size, "cord", True)
            tied[-1].append(tuple(string[START]))
    for bar, points in zip(bars, tied, strict=False):
        if points:
            outline = rigging.outline(tuple(points))
            yield Wire(root.carrying(bar), outline, rigging.WOOD * size, "wood", True)
    if knots := tied[-1]:
        yield Wire(root, np.array(knots), rigging.WOOD * size, "brass")

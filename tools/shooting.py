"""Scripted hands that lay out a shot: strips, paths, aims, poses and cameras."""

import math
from collections.abc import Callable, Sequence

from tools.pointing import MOST_TRIES, OnPanel
from tools.scripted import Hands
from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.editor.shot import skeleton_art
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.editor.shot.tab import ShotTab
from vrcanvas.engine import labels
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.lanes import FloorPoint

ARMS_LENGTH = 1.0  # metres


def bench_of(hands: Hands) -> Bench:
    return hands.editor.toolbox.of(ShotTab).bench


def add(hands: Hands, what: str, pick: object = None) -> int | None:
    """A line of the Add menu, and the answer to any question. Returns the chosen strip."""
    hands.tab("shot")
    hands.click("add")
    hands.click(what)
    if pick is not None:
        hands.click(f"pick:{pick}")
    hands.wait(0.1)
    return bench_of(hands).strip_key


def choose(hands: Hands, performer: int) -> None:
    hands.tab("shot")
    hands.click(f"track:{labels.performer_name(hands.scene, performer)}")


def _type_time(hands: Hands, field: str, time: float) -> None:
    """A shaking hand may miss a key. It then types the time again."""
    frame = str(round(time * bench_of(hands).mixer.fps))
    for _ in range(MOST_TRIES):
        hands.enter(field, frame)
        if hands.reach(field).text == frame:
            return
    raise LookupError(f"'{field}' does not take {frame}")


def go_to(hands: Hands, time: float) -> None:
    _type_time(hands, "playhead-time", time)


def set_end(hands: Hands, time: float) -> None:
    """Of the chosen strip."""
    _type_time(hands, "strip-end", time)


def on_lane(hands: Hands, row: str, time: float) -> OnPanel:
    axis = hands.editor.toolbox.of(ShotTab).axis
    down = hands.reach(f"track:{row}").rect.centre[1]
    return OnPanel(axis.across(time), down)


def drag_along(hands: Hands, row: str, first: float, last: float) -> None:
    """From one time to another, on a row of the timeline."""
    hands.drag([on_lane(hands, row, first + (last - first) * step / 6) for step in range(7)])


def on_stage(hands: Hands, point: Vector) -> Vector:
    return hands.around.floor.outward(point)


def draw_on_floor(hands: Hands, points: Sequence[FloorPoint]) -> None:
    hands.wait(0.6)  # the view moves back to show the floor
    hands.carry([on_stage(hands, (x, y, 0.0)) for x, y in points])
    hands.wait(0.3)  # and floating panels come back


def bend(start: FloorPoint, end: FloorPoint, bulge: float) -> list[FloorPoint]:
    """A curve that bulges to its left by so many metres."""
    first, way = complex(*start), complex(*end) - complex(*start)
    shares = (step / 24 for step in range(25))
    spots = (first + way * (s + 1j * bulge * math.sin(math.pi * s) / abs(way)) for s in shares)
    return [(spot.real, spot.imag) for spot in spots]


def joint(hands: Hands, name: str) -> Vector:
    """Of the chosen performer, in the room."""
    instant, performer = bench_of(hands).director.instant, hands.seat.performer or 0
    performance = instant.plan.performances[performer]
    rig = performance.rig
    point = skeleton_art.diagram_of(rig).handles.get(name, limbs.joints_by_name(rig).get(name))
    x, y, z = skeleton_art.points_of(rig, instant.posed(performer)[0])[point].tolist()
    return on_stage(hands, performance.to_stage.outward((x, y, z)))


def pull(hands: Hands, name: str, by: Vector) -> None:
    """A hand, a foot, the hips or the head, by so many metres of the room."""
    hands.wait(0.6)
    start, head = joint(hands, name), hands.head
    if hands.style != "mouse" and head:  # they step up to the performer
        x, y, _ = space.add(start, space.unit(space.subtract(head.position, start)), ARMS_LENGTH)
        hands.head = head._replace(position=(x, y, head.position[2]))
    hands.carry([space.add(start, by, step / 8) for step in range(9)])
    hands.head = head


def wave(hands: Hands, start: float, height: float) -> None:
    """Key the right hand up, to and fro, and down, for a performer who is so tall."""
    go_to(hands, start)
    hands.click("pose")
    hands.click("zero-key")
    go_to(hands, start + 2.6)
    hands.click("zero-key")
    go_to(hands, start + 0.6)
    pull(hands, "right hand", (-0.14 * height, 0.0, 0.34 * height))
    hands.click("copy-pose")
    for beat, sway in enumerate((-1, 0, -1, 0), start=1):
        go_to(hands, start + 0.6 + 0.35 * beat)
        hands.click("paste-pose")
        if sway:
            pull(hands, "right hand", (0.1 * sway * height, 0.0, -0.05 * height))
    hands.click("pose")


def shot_job(
    hands: Hands, clips: Sequence[str], trot: str, look: Callable[[str], object] = lambda _: None
) -> None:
    """The first performer walks in, stops, looks, waves and runs off, with the second beside.

    `clips` are the first one's walk, idle and run. `look` is called after each step.
    """
    (walk, idle, run), (hero, animal) = clips, hands.engine.stage.performers
    choose(hands, hero)
    add(hands, "add-walk", walk)
    draw_on_floor(hands, bend((-2.6, 2.4), (0.0, -0.6), 0.9))
    set_end(hands, 6)
    look("walk")
    add(hands, "add-clip", idle)
    set_end(hands, 16)
    add(hands, "add-walk", run)
    draw_on_floor(hands, bend((0.0, -0.6), (3.2, 2.6), -0.9))
    look("run")
    go_to(hands, 7)
    add(hands, "add:look", animal)
    set_end(hands, 10)
    look("look")
    wave(hands, 11.0, hands.engine.stage.extent_of(hero)[1])
    look("wave")
    choose(hands, animal)
    add(hands, "add-beside", trot)
    look("beside")
    add(hands, "add-camera")
    add(hands, "add:look", hero)
    look("camera")

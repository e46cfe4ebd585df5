"""Scripted hands for the guide."""

import numpy as np

from tools.scripted import Hands
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine.records import PERFORMERS
from vrcanvas.instruments.guide.guided import PARTS, Guided
from vrcanvas.instruments.guide.tools.guide import GuideTools


def guide_of(hands: Hands) -> GuideTools:
    return hands.editor.toolbox.of(GuideTools)


def guided(hands: Hands) -> Guided:
    character = guide_of(hands).guided
    assert character
    return character


def mark_of(hands: Hands) -> Placement:
    mark = hands.document[PERFORMERS][hands.seat.performer or 0]
    floor = hands.around.floor.carrying(hands.scene.stage.enlargement(hands.seat.performer))
    return floor.carrying(space.standing(*mark))


def limb_at(hands: Hands, limb: str) -> Vector:
    character = guided(hands)
    x, y, z = character.pose.points()[0, character.lines[PARTS.index(limb)][:3][-1]].tolist()
    return mark_of(hands).outward((x, y, z))


def pinch(hands: Hands, limb: str) -> None:
    hands.take_aim(5 / hands.fps)
    for _ in range(5):  # the limb may be moving
        hands.target = limb_at(hands, limb)
        hands.frame()
    hands.press()


def draw_out(hands: Hands, line: list[Vector], frames: int = 8) -> None:
    """Move a pinch through displacements, given as the character faces: X left, −Y ahead.

    A mouse follows them on the screen. A controller is carried along them.
    """
    facing, start = guided(hands).facing(mark_of(hands)), hands.target
    aim, held = hands.meant_aim(), hands.held[hands.side]
    assert start and len(start) == 3
    points = np.array([(0, 0, 0), *line])
    for share in hands.paced(np.linspace(0, len(line), frames * len(line) + 1)[1:]):
        x, y, z = (float(np.interp(share, range(len(points)), axis)) for axis in points.T)
        moved = space.scaled(space.rotate(facing.rotation, (x, y, z)), facing.scale)
        if hands.style == "mouse":
            hands.target = space.add(start, moved)
        else:
            held["aim"] = aim._replace(position=space.add(aim.position, moved)).carrying(
                next(hands.tremor)
            )
        hands.frame()


def let_go(hands: Hands) -> None:
    hands.release()
    hands.held[hands.side].pop("aim", None)


def pull(hands: Hands, limb: str, *line: Vector) -> None:
    pinch(hands, limb)
    draw_out(hands, list(line))
    let_go(hands)


def guide_job(hands: Hands) -> None:
    """Raise the left arm, kick with the right leg and step forward, and keep the clip."""
    hands.settle()
    hands.use("guide")
    hands.click("guide:author")
    hands.wait(2.0)
    pulls = (
        ("left arm", (0.0, -0.45, 0.7)),
        ("right leg", (0.0, -0.7, 0.7)),
        ("left leg", (0.0, -0.55, 0.0)),
    )
    for limb, way in pulls:
        pull(hands, limb, way)
        hands.wait(2.0)
    hands.click("keep")

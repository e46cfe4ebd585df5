"""Scripted hands for the gait."""

from tools.scripted import Hands
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.instruments.gait.tools.gait import GaitTools


def gait_of(hands: Hands) -> GaitTools:
    return hands.editor.toolbox.of(GaitTools)


def rein(hands: Hands, side: str, moves: list[tuple[Vector, float]]) -> None:
    """Grip, make each move in so many seconds, and let go."""
    place: Vector = (0.2 if side == "right" else -0.2, 0.2, 1.1)
    for move, seconds in (((0.0, 0.0, 0.0), 0.1), *moves):
        start, count = place, round(seconds * 30)
        for step in hands.paced(range(1, count + 1)):
            place = space.add(start, move, step / count)
            grip = Placement(place).carrying(next(hands.tremor))
            hands.held[side] = {"grip": grip, "squeeze": 1.0}
            hands.frame()
    hands.held[side] = {}
    hands.frame()


def gait_job(hands: Hands) -> None:
    """Steer a horse from a walk to a gallop round a curve, and keep the take."""
    hands.settle()
    hands.use("gait")
    hands.settle()
    hands.slide("/gait/speed", 0.25)
    hands.click("/gait/by-speed")
    hands.click("reins")
    hands.wait(1.0)
    hands.click("record")
    hands.target = None
    moves = [
        ((0, 0, 0), 2.0),
        ((-0.07, 0.1, 0), 2.0),
        ((0, 0, 0), 1.0),
        ((-0.07, 0.17, 0), 1.5),
        ((0, 0, 0), 2.5),
    ]
    rein(hands, "right", [*moves])
    hands.click("record")

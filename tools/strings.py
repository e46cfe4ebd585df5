"""Scripted hands that work a marionette, through two controllers."""

import math

from tools import puppetry
from tools.scripted import Hands
from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.parameters import LEVERAGE
from vrcanvas.instruments.marionette.source import Marionettes
from vrcanvas.instruments.marionette.tools.marionette import MarionetteTools

STRIDE = 1.6  # seconds for two steps


def played(hands: Hands) -> Marionette:
    live = hands.editor.toolbox.of(MarionetteTools).live
    assert live
    return live.marionette


def on_string(hands: Hands, name: str, share: float = 0.5) -> Vector:
    """In the room, a share of the way down it."""
    marionette, world = played(hands), hands.engine.source(Marionettes).world
    assert world
    row = [tie.name for tie in world.ties[marionette.key]].index(name)
    rope = world.ropes[world.strung[marionette.key].strings][row]
    return hands.around.floor.outward(tuple(rope[round(share * (len(rope) - 1))].tolist()))


def walking(hands: Hands, seconds: float, speed: float = 0.45) -> puppetry.Gesture:
    """The right hand carries the bar the way that the puppet faces; the left rocks the leg bar."""
    ahead = space.rotate(
        hands.around.floor.carrying(played(hands).frames()["bar"]).rotation, (0, -1, 0)
    )
    leverage = hands.workspace.value(LEVERAGE)

    def gesture(time: float, side: str) -> tuple[Vector, Vector]:
        time = min(time, seconds)
        if side == "right":
            return (0.0, 0.0, 0.0), space.scaled(ahead, speed * time / leverage)
        size = space.eased(time / 0.3) * space.eased((seconds - time) / 0.3)
        return space.scaled(ahead, 36 * size * math.sin(math.tau * time / STRIDE)), (0.0, 0.0, 0.0)

    return gesture


def tap(hands: Hands, point: Vector) -> None:
    hands.point_at(point)
    hands.press()
    hands.release()


def marionette_job(hands: Hands, seconds: float = 6.4) -> None:
    """Walk across the stage, detach a hand's string, tie it in the air, and keep the take."""
    hands.settle()
    puppetry.add_track(hands, "marionette")
    puppetry.play(hands, puppetry.still, 0.1)
    puppetry.press_record(hands)
    puppetry.play(hands, puppetry.still, 2.2)
    puppetry.play(hands, walking(hands, seconds), seconds)
    puppetry.let_go(hands)
    hands.wait(1.2)
    start = on_string(hands, "right hand", 0.55)
    tap(hands, start)
    way = space.rotate(hands.around.floor.carrying(played(hands).mark).rotation, (-0.35, -0.5, 0.4))
    for step in range(1, 31):
        hands.target = space.add(start, way, space.eased(step / 30))
        hands.frame()
    hands.press()
    hands.release()
    hands.wait(1.2)
    hands.click("record")
    hands.click("keep")

"""The three working days of docs/days.md, as scripted hands at a desk or in a headset."""

import math
from collections.abc import Callable

import numpy as np

from tools import cueing, puppetry, sketching, strings
from tools.puppetry import Gesture
from tools.scripted import Hands, on_sheet, wavy
from vrcanvas.controls import space
from vrcanvas.controls.signals import Tracker
from vrcanvas.editor.gear.routines import MARKS
from vrcanvas.engine.records import CLIPS
from vrcanvas.instruments.canvas.tools.retiming import Nudging

Look = Callable[[str], object]  # is told each step's name, as it ends


def _splice(hands: Hands, first: str, second: str) -> None:
    one = hands.draw(first, wavy(on_sheet(0.08, 0.2), on_sheet(0.5, 0.25), 20))
    two = hands.draw(second, wavy(hands.on_curve(one, 1.0), on_sheet(0.92, 0.35), 20))
    hands.drag(hands.along(one, 0.1, 1.0) + hands.along(two, 0.0, 0.9))


def _newest(hands: Hands) -> str:
    clips = hands.document[CLIPS]
    return clips[max(clips)].clip.name


def animator(hands: Hands, character: str, walk: str, jump: str, look: Look) -> int:
    """It ends with the Export page open. Returns the frame that the moved beat was at."""
    hands.choose(character)
    hands.click("wear")
    look("open")
    _splice(hands, walk, jump)
    look("splice")

    hands.use("sketch")
    hands.click("on-top")
    hands.wait(1.0)
    skeleton, ahead = (
        hands.engine.stage.shown[hands.seat.performer or 0].act.clip.skeleton,
        np.array([0, -1.0, 0]),
    )
    assert skeleton.anatomy
    upper, lower = (skeleton.names[joint] for joint in skeleton.anatomy.arms[1][:2])
    sketching.arrow(hands, sketching.arc(hands, upper, ahead, 0, -110), ahead)
    hands.wait(1.5)
    sketching.arrow(hands, sketching.arc(hands, lower, ahead, 35, -35), ahead, double=True)
    hands.wait(2.5)
    look("sketch")
    hands.click("keep")
    hands.click("clear-sketch")

    curve = hands.draw(_newest(hands), wavy(on_sheet(0.08, 0.7), on_sheet(0.92, 0.7), 20))
    hands.tap(hands.on_curve(curve, 0.62))
    hands.tab("clips")
    hands.click("nudge")
    nudging, frames = (
        hands.canvas.sheet.tapping,
        hands.canvas.easel.motions.plain(curve).clip.frames,
    )
    assert isinstance(nudging, Nudging)
    hands.tap(hands.on_curve(curve, nudging.beats[2] / frames))
    for _ in range(6):
        hands.click("earlier")
    look("beat")
    hands.click("tap-done")
    hands.click("export")
    hands.click("glb")
    look("deliver")
    return nudging.beats[2]


def _perform(hands: Hands, gesture: Gesture, seconds: float) -> None:
    """At a desk, the mouse circles on the stage instead."""
    if hands.style != "mouse":
        puppetry.play(hands, gesture, seconds)
        return
    centre, began = hands.around.floor.outward((0.0, 0.0, 1.0)), hands.time
    hands.point_at(centre)
    hands.press()
    while (time := hands.time - began) < seconds:
        reach = 0.35 * space.eased(time / 0.5)
        hands.target = space.add(centre, (math.sin(5 * time), 0.0, math.cos(5 * time)), reach)
        hands.frame()
    hands.release()


def _record(hands: Hands, gesture: Gesture, seconds: float) -> None:
    def press() -> None:
        hands.key("r") if hands.style == "mouse" else puppetry.press_record(hands)

    _perform(hands, puppetry.still, 0.1)
    press()
    while hands.engine.tracks.recorder.counting:
        hands.frame()
    _perform(hands, gesture, seconds)
    if hands.studio.recording:
        press()
    puppetry.let_go(hands)
    hands.wait(0.4)
    hands.settle()


def puppeteer(hands: Hands, music: str, hear: Callable[[Tracker], object], look: Look) -> None:
    """`hear` passes on what a tracker says. `music` is a file in the studio's folder."""

    def stand(x: float, y: float, seconds: float) -> None:
        until = hands.time + seconds
        while hands.time < until:
            hear(Tracker("vrchat/1", (2.0 - y, x - 1.0, 0.1), (0.0, 0.0, 0.0, 1.0)))
            hands.frame()

    stand(0.4, 0.4, 0.2)
    for button in ("gear", "gear:calibrate"):
        hands.click(button)
        stand(0.4, 0.4, 0.1)
    hands.click("marks")
    stand(0.4, 0.4, 0.2)
    for x, y, _ in MARKS.values():
        stand(x, y, 1.6)
    look("calibrate")
    hands.click("done")

    puppetry.add_track(hands, "Legs")
    _record(hands, puppetry.walking(3.6), 3.6)
    look("legs")
    hands.click("sound")
    hands.click(f"entry:{music}")
    puppetry.add_track(hands, "Arms")
    _record(hands, puppetry.swinging(3.6), 3.6)
    look("arms")
    for button in ("loop", "punch"):
        hands.click(button)
    puppetry.mark(hands, 1.2, 2.4)
    _record(hands, lambda time, _: ((0, 0, 0), (0, 0.1, 0.4 * space.eased(time / 0.4))), 1.6)
    look("punch")
    for button in ("unmark", "punch", "loop", "keep"):
        hands.click(button)
    walked = _newest(hands)

    hands.choose("idle")
    hands.click("add-performer")
    puppetry.add_track(hands, "marionette")
    hands.wait(0.5)
    _record(hands, strings.walking(hands, 2.5), 2.5)
    hands.click("keep")
    hands.click("arm:Marionette")
    hands.wait(0.5)
    look("marionette")
    hands.click("arm:Marionette")
    _splice(hands, walked, _newest(hands))
    hands.click("keep")
    look("splice")

    hands.use("guide")
    hands.click("clips:whole body")
    if not hands.reach(chip := f"use:{_newest(hands)}").on:
        hands.click(chip)
    hands.slide("tolerance", 0.5)
    look("graph")
    hands.click("done")


def stage_manager(hands: Hands, look: Look) -> None:
    """It ends locked, with cue 1 standing by: a live puppet, a herd, and a gallop."""
    puppetry.add_track(hands, "Arms")
    _record(hands, puppetry.swinging(2.4), 2.4)
    hands.click("arm:Arms")
    hands.tab("show")
    hands.click("capture")
    look("puppet")

    hands.click("add-performer")
    hands.use("gait")
    hands.click("add-herd")
    hands.tab("show")
    hands.click("/stage/backdrop:dusk")
    hands.slide("/camera/distance", 0.75)
    hands.click("capture")
    hands.wait(1.0)
    look("herd")
    cueing.add_cue(hands, "name", "=gallop", "add:value", "pick:/gait/gait", "=20", "fade", "=3")

    for button in ("screens", "add-screen", "monitor:1"):
        hands.click(button)
    hands.slide("area:2", 0.5)
    for button in ("add-screen", "monitor:1"):
        hands.click(button)
    hands.slide("area:0", 0.5)
    for button in ("share-out", "tool:blend"):
        hands.click(button)
    look("screens")
    for button in ("done", "lock"):
        hands.click(button)

"""Scripted hands that set the scene for each of the docs' pictures."""

import math
from pathlib import Path

import numpy as np
import soundfile

from tools import cueing, drilling, guiding, puppetry, sketching
from tools.pointing import OnPanel, Spot
from tools.scripted import Hands, canvas_job, on_sheet, wavy
from vrcanvas.cli import demo
from vrcanvas.controls import fingers, space
from vrcanvas.controls.signals import BodyPose, Fingers, Tracker
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES
from vrcanvas.document.document import Document
from vrcanvas.editor.messages import Event, Opened
from vrcanvas.motion.builtin import avatar

MUSIC = "march.flac"
WALK, VEER, TURN = "16_21_walk", "16_25_walk_veer_right", "16_17_walk_90_degree_left_turn"
STOP, JUMP = "16_33_slow_walk_stop", "16_05_forward_jump"
DANCE = "05_11_dance_sideways_steps_pirouette"


def write_music(folder: Path, seconds: float = 7.2, rate: int = 22050) -> None:
    """A drum on each of the puppet's steps, and a lighter one between them."""
    times, step = np.arange(int(seconds * rate)) / rate, puppetry.STRIDE / 2
    loudness = 0.7 * np.exp(-7 * (times % step)) + 0.3 * np.exp(-12 * ((times + step / 2) % step))
    soundfile.write(folder / MUSIC, loudness * np.sin(math.tau * 110 * times), rate)


def point_away(hands: Hands) -> None:
    """Nothing is then lit, previewed or explained in a tooltip."""
    hands.target = None
    hands.wait(0.1)


def _place(hands: Hands, x: float, y: float, heading: float) -> None:
    """Whoever or whatever is chosen, in metres and degrees."""
    for name, value in (("x", x), ("y", y), ("heading", heading)):
        hands.enter(f"mark:{name}", str(value))


def _search(hands: Hands, words: str) -> None:
    hands.enter("library-search", words)


def _wear(hands: Hands, character: str) -> None:
    """The chosen performer keeps the body of that character's first clip."""
    _search(hands, character)
    hands.click(hands.shown("card")[0].name)
    hands.click("wear")
    hands.click("library-clear")


def _scrub(hands: Hands, share: float) -> None:
    """Paused, a share of the way along the Timeline's ruler."""
    if hands.engine.transport.playing:
        hands.click("play")
    hands.tap(hands.spot_on("scrub", share))


def _widen_stage(hands: Hands, points: float) -> None:
    """By the edge between it and the open tab's panel."""
    part = hands.around.desk.stage_part
    assert part
    hands.drag([OnPanel(part.x - 1.5 - points * i / 4, part.centre[1]) for i in range(5)])
    hands.wait(0.6)


def _zoom(hands: Hands, notches: int) -> None:
    part = hands.around.desk.stage_part
    assert part
    hands.point(OnPanel(part.right - 20, part.y + 80))
    hands.scroll(notches)


def _join_walks(hands: Hands, depth: float) -> None:
    """A walk that forks, with one way selected. `depth` is how much of the sheet it takes."""

    def spot(across: float, down: float) -> Spot:
        return on_sheet(across, down * depth)

    walk = hands.draw(WALK, wavy(spot(0.06, 0.34), spot(0.42, 0.32), 22))
    fork = hands.on_curve(walk, 1.0)
    hands.draw(TURN, wavy(fork, spot(0.94, 0.1), 14))
    veer = hands.draw(VEER, wavy(fork, spot(0.88, 0.66), -20))
    stop = hands.draw(STOP, wavy(hands.on_curve(veer, 1.0), spot(0.1, 0.86), -30))
    hands.drag(hands.along(walk, 0.15, 1) + hands.along(veer, 0, 1) + hands.along(stop, 0, 0.6))


def studio(hands: Hands) -> None:
    _wear(hands, "Godette")
    _search(hands, "walk")
    for clip, mark in (("Walk_Loop", (-1.2, 1.9, 40)), ("Walk", (0.3, 2.2, 8))):
        hands.click("add-performer")
        hands.choose(clip)
        _place(hands, *mark)
    hands.click("performer:1")
    _join_walks(hands, 1.7)
    _scrub(hands, 0.085)
    hands.click("frame")
    hands.wait(1.0)
    _zoom(hands, -4)
    hands.click("play")
    point_away(hands)


def headset(hands: Hands) -> None:
    """From a step back, so that one picture has what a turn of the head would show."""
    _wear(hands, "Godette")
    _join_walks(hands, 1.0)
    _search(hands, "walk")
    hands.click("panel:inspector")
    hands.click("rewind")
    hands.head = Placement((0.0, -0.85, 1.62), space.looking((-0.04, 1.0, -0.25)))
    spot = hands.to_room(on_sheet(0.45, 0.92))
    for side, place, target in (
        ("left", (-0.36, -0.06, 1.17), (-0.4, 1.0, 0.4)),
        ("right", (0.2, -0.03, 1.27), spot),
    ):
        aim = Placement(place, space.looking(space.subtract(target, place)))
        hands.held[side] = {"aim": aim, "grip": aim}
    hands.wait(0.3)


def library(hands: Hands) -> None:
    """A clip is being carried to the floor."""
    hands.click("panel:board")
    hands.choose("Dance")
    _search(hands, "run")
    hands.wait(1.0)
    _zoom(hands, -3)
    hands.point(hands.spot_on("clip:Run", 0.3))
    hands.wait(0.5)
    hands.press()
    hands.glide([hands.spot_on("clip:Run", 0.9)] * 2)
    hands.point_at(hands.around.floor.outward((-1.8, 0.3, 0.0)))


def canvas(hands: Hands) -> None:
    _widen_stage(hands, -60)
    canvas_job(hands)
    middle = hands.canvas.easel.viewport.to_canvas(on_sheet(0.73, 0.74))
    hands.click("fit")
    hands.wait(1.0)
    hands.point(hands.canvas.easel.viewport.to_sheet(middle))


def characters(hands: Hands) -> None:
    hands.click("panel:board")
    for prop, mark in (("steps", (-0.2, 3.0, 90)), ("slope", (2.9, 2.6, -50))):
        hands.click(f"add:{prop}")
        _place(hands, *mark)
    hands.click("performer:1")
    for number, (character, x) in enumerate((("Robot", -1.7), ("Hero", 1.7), ("Godette", 0.0))):
        if number:
            hands.click("add-performer")
        _wear(hands, character)
        hands.choose(DANCE)
        _place(hands, x, 0.0, 0.0)
    hands.click("fold:performer")
    _scrub(hands, 0.25)
    hands.wait(1.0)
    point_away(hands)


def outfits(hands: Hands) -> None:
    hands.click("panel:board")
    hands.choose("Idle")
    hands.click("performer:1")
    changes = (
        ("1H_Sword_Offhand", "2H_Sword", "Badge_Shield", "Rectangle_Shield", "Spike_Shield"),
        ("1H_Sword", "2H_Sword", "Round_Shield"),
        ("2H_Sword", "Knight_Helmet"),
    )
    for number, (x, meshes) in enumerate(zip((-2.1, 1.7, -0.1), changes, strict=True), start=1):
        if number > 1:
            hands.click("add-performer")
            hands.click(f"performer:{number}")
        _place(hands, x, 0.0, 20.0)
        for mesh in meshes:
            hands.click(f"mesh:{mesh}")
    hands.enter("size:height", "1.5 m")
    hands.click("add:staff")
    hands.click("fix-to:3")
    hands.enter("fix:size", "1.6")
    hands.click("performer:3")
    hands.reach("mesh:Knight_Helmet")
    hands.wait(1.0)
    point_away(hands)


def stage(hands: Hands) -> None:
    curve = hands.draw("walk", wavy(on_sheet(0.08, 0.4), on_sheet(0.92, 0.4)))
    hands.tap(hands.on_curve(curve, 0.62))
    hands.tab("stage")
    for button in ("/stage/onion-skins", "panel:board", "room:trail", "trail:right hand"):
        hands.click(button)
    hands.click("trail:bend")
    _scrub(hands, 0.5)
    hands.wait(3.0)
    start = hands.wire_point(0, 118)
    hands.carry([space.add(start, space.UP, 0.05 * step) for step in range(9)])


def gait(hands: Hands) -> None:
    hands.use("gait")
    hands.enter("/gait/gait:value", "20")
    hands.click("panel:library")
    hands.wait(2.0)
    hands.click("from:side")
    hands.click("frame")
    hands.wait(1.0)
    _zoom(hands, -1)
    point_away(hands)
    hands.wait(0.1)


def guide(hands: Hands) -> None:
    hands.use("guide")
    hands.click("guide:author")
    hands.click("panel:library")
    hands.wait(2.0)
    for action in ("left arm front", "step forward", "step back"):
        hands.click(f"action:{action}")
        hands.wait(2.2)
    guiding.pinch(hands, "right leg")
    guiding.draw_out(hands, [(0.0, -0.7, 0.7)])
    hands.wait(0.6)


def sketch(hands: Hands) -> None:
    hands.use("sketch")
    hands.click("panel:library")
    hands.wait(1.0)
    lines = []
    for bone, sign in (("LeftArm", -1), ("RightArm", 1)):
        axis = sign * sketching.view_axes(hands)[2]
        lines.append(sketching.arc(hands, bone, axis, 0, 90))
        sketching.arrow(hands, lines[-1], axis)
    for line, ticks in zip(lines, (2, 1), strict=True):
        centre = line.mean(axis=0)
        outline = sketching.ring(hands, centre, 0.2, 0.25)
        sketching.draw(hands, outline)
        for spot in outline[5 : 5 + 2 * ticks : 2]:
            sketching.draw(hands, centre + np.outer(np.linspace(0.75, 1.25, 6), spot - centre))
    hands.wait(4.0)


def puppet(hands: Hands) -> None:
    """Controllers play it. For the picture, the mouse holds the arms at the desk."""
    seconds, hands.style = 7.2, "ray"
    hands.wait(0.2)
    for name, gesture in (("Legs", puppetry.walking), ("Spine", puppetry.swaying)):
        puppetry.add_track(hands, name)
        puppetry.record(hands, gesture(seconds), seconds)
    hands.click("sound")
    hands.click(f"entry:{MUSIC}")
    puppetry.add_track(hands, "Arms")
    hands.style = "mouse"
    hands.wait(1.0)
    hands.key("r")
    while hands.engine.tracks.recorder.counting:
        hands.frame()
    centre = hands.around.floor.outward((0.0, 0.0, 1.0))
    hands.point_at(centre)
    hands.press()
    for step in range(155):
        hands.target = space.add(centre, space.UP, 0.5 * space.eased(step / 120))
        hands.frame()


def drills(hands: Hands) -> None:
    """Half-way through the walk, and a little behind the ghost."""
    drilling.choose(hands, "puppet/walk")
    hands.wait(1.0)
    hands.click("drill-start")
    drilling.by_mouse(hands, lag=0.3, until=9.05)


def marionette(hands: Hands) -> None:
    for toy in ("toy:ostrich", "toy:horse"):
        puppetry.add_track(hands, toy)
    hands.click("performer:1")
    puppetry.add_track(hands, "marionette")
    point_away(hands)
    hands.wait(2.0)


def gear(hands: Hands) -> None:
    """Two gloves are the hands, and a body waves."""
    names = avatar.skeleton().names
    turns = np.tile(np.array([0, 0, 0, 1], np.float32), (len(names), 1))
    for joint, degrees in (("LeftUpperArm", -55), ("LeftLowerArm", -30), ("RightUpperArm", -70)):
        turns[names.index(joint)] = space.about(space.FORWARD, math.radians(degrees))
    signals: list[Event] = [BodyPose("vmc 1", (0.0, 0.0, 0.96), turns, ("body",))]
    for side, across in (("left", -1), ("right", 1)):
        name, turn = f"qtm/{side} glove", space.about(space.RIGHT, 0.5)
        signals.append(Tracker(name, (0.14 * across, 0.2, 1.12), turn))
        signals.append(Fingers(name, side, fingers.OPEN[side]))
    hands.draw("walk", wavy(on_sheet(0.1, 0.3), on_sheet(0.9, 0.3)))
    hands.frame(*signals)
    hands.click("gear")
    hands.click("gear:hands")
    for side in SIDES:
        hands.frame(*signals)
        hands.click(f"tracker:{side}")
        hands.click(f"pick:qtm/{side} glove")
    hands.click("done")
    hands.key("tab")
    hands.target = None
    for _ in range(60):
        hands.frame(*signals)
    hands.workspace.log.clear()  # the gear was silent, and so lost, while the mouse chose it


def cues(hands: Hands) -> None:
    """The demo, some way in."""
    document = Document()
    for change in demo.contents():
        document.apply(change)
    hands.frame(Opened("demo", document))
    hands.settle()
    hands.tab("show")
    for _ in range(3):
        cueing.go(hands, 4.0)
    hands.click("frame")
    hands.wait(1.0)
    _zoom(hands, -4)
    point_away(hands)

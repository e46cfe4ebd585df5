"""Hands that do anything at all: python -m tools.random_use [MINUTES] [SEED]

The seed also chooses a mouse, a ray or a nib. Every other tenth of the time is spent in a shot.
It fails on any exception. After each tenth of the time it undoes everything, which must give back
the empty project, and prints the process's memory: a cast that only grew would hide a leak.
What glibc's allocator holds but does not use is told apart, as free.
"""

import contextlib
import ctypes
import gc
import itertools
import random
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from tools import shooting
from tools.pointing import OnPanel, Spot, seeded_tremor
from tools.scripted import Hands, canvas_job, on_sheet, wavy
from vrcanvas import settings
from vrcanvas.app.overlay import OverlayMaker
from vrcanvas.app.player import Player
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.studio import Studio
from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.controls.state import Key, Modifiers, Text
from vrcanvas.devices.recording import Header
from vrcanvas.document import database
from vrcanvas.editor.arrangement import INSPECTOR
from vrcanvas.editor.messages import Open
from vrcanvas.editor.shot.tab import ShotTab
from vrcanvas.editor.toolbox import SHOT_TAB
from vrcanvas.engine.shots.records import CHANNELS, LANES, SHOTS, STRIPS
from vrcanvas.instruments.canvas.records import CURVES, FIGURES
from vrcanvas.instruments.canvas.tools.canvas import CanvasTools
from vrcanvas.render.cameras import DeskView
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.scene import RoomView

STYLES = ("mouse", "ray", "touch")
_MORE_KEYS = ("escape", "ctrl+z", "ctrl+y", "1", "2", "3")


def key_names(hands: Hands) -> list[str]:
    """Those that do something just now."""
    keys = (key for action in hands.editor.actions.offered().values() for key in action.keys)
    return [*(key for key in dict.fromkeys(keys) if key != "ctrl+o"), *_MORE_KEYS]


DRAWN = 2000  # frames for each one that is drawn
LEAVING = ("open", "up", "home", "path", "recent:", "command:open")  # it stays in its own folder
_ON_LANES = ("strip", "key", "tangent", "marker", "foot bar")  # kinds of widget
_TYPED = ("", "0", "0.4", "-3", "12 cm", "walk", "a##b %s", "歩く")


def somewhere(hands: Hands, generator: random.Random) -> Spot:
    """Mostly on something."""
    easel, spots = (
        hands.canvas.easel,
        [on_sheet(generator.uniform(-0.1, 1.1), generator.uniform(0, 1))],
    )
    for curve in generator.sample(list(easel.graph.curves), min(3, len(easel.graph.curves))):
        spots.append(hands.on_curve(curve, generator.choice([0.0, 1.0, *[generator.random()] * 3])))
    figures = [
        at for figure in hands.document[FIGURES].values() if (at := easel.figure_point(figure))
    ]
    spots += map(easel.viewport.to_sheet, figures[:2])
    near = easel.viewport.sheet.inset(-80, -80)
    return generator.choice([spot for spot in spots if near.holds(spot)] or [on_sheet(0, 0)])


def press_something(hands: Hands, generator: random.Random) -> None:
    """Mostly in the Inspector; and now and then, a menu is asked of it or it is scrolled."""
    widgets = [
        widget
        for widget in hands.widgets
        if widget.name and widget.is_in_view and not widget.name.startswith(LEAVING)
    ]
    panels = [widget.rect for widget in hands.shown("panel") if widget.detail == INSPECTOR]
    inspected = [widget for widget in widgets if panels and panels[0].holds(widget.rect.centre)]
    if not widgets:  # every panel has been closed
        hands.editor.actions.common["reset-layout"].do()
        return
    spot, roll = OnPanel(*generator.choice(widgets + 5 * inspected).rect.centre), generator.random()
    if roll < 0.05:
        hands.open_menu_of(spot)
    elif roll < 0.1:
        hands.point(spot)
        hands.scroll(generator.choice([-3, 3]))
    else:
        hands.tap(spot)
    if hands.editor.interface.surface.is_typing and generator.random() < 0.5:
        hands.frame(Text(generator.choice(_TYPED)), Key("enter"))


def do_something(hands: Hands, generator: random.Random) -> None:
    studio, roll = hands.studio, generator.random()
    if studio.host.toolbox.page and roll < 0.5:
        hands.frame(Key("escape"))
    elif roll < 0.25:
        start, (x, y) = somewhere(hands, generator), somewhere(hands, generator)
        hands.glide([start] * 5)
        hands.press()
        hands.glide(wavy(start, (x + 1e-3, y), 0, 3))
        generator.choice([hands.release] * 3 + [hands.frame])()
    elif roll < 0.35:
        hands.glide([somewhere(hands, generator)] * 4)
    elif roll < 0.6:
        hands.release()
        press_something(hands, generator)
    elif roll < 0.7:
        wires = studio.host.toolbox.of(CanvasTools).room_tools.wires
        target = hands.performer(generator.choice(list(studio.engine.stage.shown)))
        if wires:
            target = hands.wire_point(0, generator.randrange(len(wires[0].points)))
        hands.target = target
        hands.wait(0.16)
        hands.press()
        dx, dy, dz = (generator.uniform(-0.4, 0.4) for _ in target)
        hands.target = space.add(target, (dx, dy, dz))
        hands.wait(0.16)
    elif roll < 0.87:
        hands.frame(Key(generator.choice(key_names(hands))))
    elif roll < 0.9:
        buttons: list[dict[str, Any]] = [
            {"tracked": False},
            {"squeeze": 1.0},
            {"secondary": True},
            {"stick": (0.0, 1.0)},
        ]
        hands.held[generator.choice(["left", "right"])] = generator.choice(buttons + [{}] * 12)
    else:
        hands.release()


def lay_out_a_shot(hands: Hands) -> None:
    """A little of everything, for the dice to work on."""
    hands.tab("stage")
    hands.click("staff")
    hands.key("n")
    for clip in ("idle", "walk"):
        hands.tab("shot")
        hands.key("p")
        shooting.add(hands, "add-clip", clip)
    shooting.add(hands, "add-walk", "run")
    shooting.draw_on_floor(hands, shooting.bend((0.0, 0.0), (1.5, -1.0), 0.4))
    shooting.add(hands, "add:look", "spot")
    for name in ("set-key", "add-marker", "add-camera", "cut-to"):
        hands.click(name)


def _on_the_timeline(hands: Hands, generator: random.Random) -> list[Spot]:
    """A drag that mostly begins on a strip, a key or a marker, and often at one end of it."""
    in_view = [widget for widget in hands.widgets if widget.is_in_view]
    rows = [widget for widget in in_view if widget.kind == "area"]
    things = [widget for widget in in_view if widget.kind in _ON_LANES]
    if not rows:
        return []
    x, y, width, height = generator.choice(rows + 3 * things).rect
    across = generator.choice([1.0, width - 1, *[generator.uniform(0, width)] * 2])
    start = OnPanel(x + across, y + height / 2)
    dx, dy = generator.choice([0, 1, 1]) * generator.gauss(0, 120), generator.gauss(0, 15)
    return [OnPanel(start.x + dx * step / 3, start.y + dy * step / 3) for step in range(4)]


def _in_the_room(hands: Hands, generator: random.Random) -> list[Vector]:
    """A drag from a joint, a gizmo, a path or a camera; or else along the floor."""
    start = hands.around.floor.outward((generator.gauss(0, 1), generator.gauss(0, 1), 0.0))
    wires = [wire for wire in hands.editor.toolbox.of(ShotTab).wires if len(wire.points)]
    if wires and generator.random() < 0.8:
        wire = generator.choice(wires)
        x, y, z = generator.choice(wire.points.tolist())
        start = wire.frame.outward((x, y, z))
    dx, dy, dz = (generator.uniform(-0.6, 0.6) for _ in start)
    return [space.add(start, (dx, dy, dz), step / 5) for step in range(6)]


def do_something_in_a_shot(hands: Hands, generator: random.Random) -> None:
    """Mostly on the Shot tab, where a drag may be left half done for the next move to meet."""
    roll = generator.random()
    if hands.editor.toolbox.page or roll < 0.15:
        hands.release()
        (press_something if generator.random() < 0.7 else do_something)(hands, generator)
    elif hands.seat.tab != SHOT_TAB:
        hands.frame(Key("4")) if roll < 0.5 else do_something(hands, generator)
    elif roll < 0.4:
        offered = hands.editor.actions.offered().items()
        own = [name for name, _ in offered if name not in hands.editor.actions.common]
        hands.editor.actions.perform(generator.choice(own))
        hands.frame()
    elif roll < 0.5:
        hands.frame(Key(generator.choice(key_names(hands))))
    elif roll < 0.55:
        hands.frame(Modifiers(generator.choice([["shift"], ["ctrl"], ["alt"], *[[]] * 6])))
    elif roll < 0.9:
        path = (_on_the_timeline if roll < 0.75 else _in_the_room)(hands, generator)
        hands.release()
        for step, hands.target in enumerate([*path[:1] * 3, *path]):
            hands.press() if step == 3 else hands.frame()
        generator.choice([hands.release] * 4 + [hands.frame])()
    else:
        do_something(hands, generator)


def undo_all(studio: Studio) -> None:
    project = studio.workspace.project
    while project.undo_label:
        before = project.revisions.total()
        studio.host.actions.common["undo"].do()
        studio.host.actions.common["undo"].do()  # the first may only drop a gesture
        assert project.revisions.total() > before, f"cannot undo: {project.undo_label}"


class Evening:
    """One project, used at random with its scene kept up to date."""

    def __init__(self, folder: Path, seed: int, graphics: Graphics, in_shot: bool = False) -> None:
        self.in_shot = in_shot
        self._folder, self._dice, self.edits = folder, random.Random(seed), set[str | None]()
        self._player, scene = Player(Header({}, str(folder))), RoomView(graphics)
        studio, style = self._player.studio, STYLES[seed % 3]
        eye = DeskView(graphics.colour_buffer("eye", (64, 36))[0], scene)
        frames, overlays = itertools.count(1), OverlayMaker()

        def drive(*frame: Any) -> None:
            self._player.step(*frame)
            overlay = overlays.make(studio.host, studio.frame)
            scene.update(studio.frame, studio.wardrobe, overlay)
            graphics.tidy()
            if next(frames) % DRAWN == 0:  # until then Panda3D keeps all that waits for the GPU
                eye.update(overlay.viewpoint)
                graphics.render()

        self.hands = Hands(
            studio, drive, style, tremor=None if style == "mouse" else seeded_tremor(1)
        )
        self.hands.frame(Open([]))
        self.hands.settle()
        self._empty = self._tables()
        (lay_out_a_shot if in_shot else canvas_job)(self.hands)

    def _tables(self) -> dict[str, Any]:
        tables = self.hands.document.tables.items()
        return {n: dict(t) for n, t in tables if t and n not in ("state", "parameters", "graphs")}

    def move(self) -> None:
        studio = self.hands.studio
        (do_something_in_a_shot if self.in_shot else do_something)(self.hands, self._dice)
        if studio.show.locked and self._dice.random() < 0.1:
            studio.host.booth.pages.lock(False)
        self.edits.add(studio.workspace.project.undo_label)
        assert np.isfinite(studio.engine.stage.cast.bones).all()
        assert not [problem for problem in self._player.problems if " failed (" in problem]

    def end(self) -> None:
        """It can be stored, and undo takes it all back."""
        studio, path = self.hands.studio, self._folder / "kept.vrcanvas"
        project = studio.workspace.project
        studio.host.booth.pages.lock(False)
        studio.show.runner.reset()
        studio.stop_recording()
        studio.reset()
        self._player.settle()
        path.unlink(missing_ok=True)
        database.create(path, project.contents(), SCHEMA)
        kept = database.read(path, SCHEMA)
        assert kept[CURVES].keys() == project.document[CURVES].keys()
        for table in (SHOTS, LANES, STRIPS, CHANNELS):
            assert kept.tables[table.name] == project.owned(table.name), table.name
        undo_all(studio)
        assert self._tables() == self._empty


def _megabytes_of(root: object) -> float:
    """Of the arrays and bytes that can be reached from it, short of modules and classes."""
    seen, waiting, total = set(), [root], 0
    while waiting:
        item = waiting.pop()
        if id(item) not in seen and not callable(item):
            seen.add(id(item))
            total += sys.getsizeof(item)
            waiting += [item.base] if isinstance(item, np.ndarray) else gc.get_referents(item)
    return total / 1e6


def _resident() -> float:
    """Megabytes."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def main(minutes: int = 120, seed: int = 0) -> None:
    graphics = Graphics(settings.read(), windowed=False)
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(graphics):
        evening = Evening(Path(folder), seed, graphics)
        for tenth in range(1, 11):
            while evening.hands.time < 6 * minutes * tenth:
                evening.move()
            evening.end()
            evening.in_shot = not evening.in_shot
            gc.collect()
            resident = _resident()
            ctypes.CDLL(None).malloc_trim(0)
            kept = _megabytes_of(evening.hands.studio.workspace.project)
            rest = f"{_resident() - kept:.0f} MB besides, and {resident - _resident():.0f} MB free"
            print(
                f"{evening.hands.time / 60:.0f} min: {kept:.0f} MB of project and history, {rest}",
                flush=True,
            )
        print(f"{len(evening.edits)} kinds of edit were made, and all were undone")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Make the docs' pictures of the studio again: python -m tools.make_pictures DATA [NAME…]

DATA is the tests' folder of real data, with its `cmu` and `gltf`.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from tools import cueing, days, puppetry, shooting
from tools import picture_scenes as scenes
from tools.scripted import Hands
from vrcanvas import settings
from vrcanvas.app import pictures
from vrcanvas.app.player import Player
from vrcanvas.devices.recording import Header
from vrcanvas.editor.messages import Open

ROOT = Path(__file__).resolve().parent.parent
LARGE, SMALL = (1600, 900), (1280, 720)
TILE, GUTTER = (960, 540), 8  # pixels, of a day's sheet
GOLD = (240, 194, 123)
# The library calls a character after its file, so each is copied under a short name.
CHARACTERS = {
    "Godette.vrm": "Godette.vrm",
    "Robot.glb": "RobotExpressive.glb",
    "Fox.glb": "Fox.glb",
    "Knight.glb": "KayKit_Knight.glb",
    "Hero.gltf": "Quaternius_Mannequin/AnimationLibrary_Godot_Standard.gltf",
}
HEROS_BUFFER = "Quaternius_Mannequin/AnimationLibrary_Godot_Standard.bin"
WALKS = (scenes.WALK, scenes.VEER, scenes.TURN, scenes.STOP)


class Picture(NamedTuple):
    """How one is set up. It opens characters and CMU clips, or else the built-in clips."""

    script: Callable[[Hands], None]
    opens: Sequence[str] = ()
    size: tuple[int, int] = SMALL
    style: str = "mouse"
    zoom: float = 1.0  # it is cut from the middle of one so much larger


class Day(NamedTuple):
    """A sheet of a working day: the steps that it shows, with their numbers in docs/days.md."""

    script: Callable[[Hands, days.Look], object]
    steps: Mapping[str, str]
    opens: Sequence[str] = ()


def _animator(hands: Hands, look: days.Look) -> None:
    days.animator(hands, "Idle_Loop", scenes.STOP, scenes.JUMP, look)


def _puppeteer(hands: Hands, look: days.Look) -> None:
    days.puppeteer(hands, scenes.MUSIC, hands.frame, look)


def _stage_manager(hands: Hands, look: days.Look) -> None:
    days.stage_manager(hands, look)
    for seconds in (1.0, 3.0):
        cueing.go(hands, seconds)
    look("run")


def _shot(hands: Hands) -> None:
    hands.choose("Idle")
    hands.click("add-performer")
    hands.choose("Walk")
    shooting.shot_job(hands, ("Walking_A", "Idle", "Running_A"), "Walk")
    shooting.choose(hands, min(hands.engine.stage.performers))
    hands.tap(shooting.on_lane(hands, "Motion", 2.0))
    shooting.go_to(hands, 4.4)
    hands.wait(1.0)
    scenes.point_away(hands)


def _posing(hands: Hands) -> None:
    shooting.add(hands, "add-clip", "Idle_Loop")
    shooting.set_end(hands, 5.0)
    shooting.wave(hands, 1.0, 2.3)
    hands.click("pose")
    shooting.go_to(hands, 1.6)
    hands.wait(1.0)
    hands.carry([shooting.joint(hands, "right hand")])
    hands.click("curves")
    hands.click("point:right upper arm turn y:48")
    scenes.point_away(hands)


def _life(hands: Hands) -> None:
    hands.click("change-into-pip")
    puppetry.add_track(hands, "Glove puppet")
    (pip,) = hands.seen.performers
    for mood in ("happy", "surprised", "sad"):
        for name in ("add-reaction", "reaction-of-expression", f"pick:expression/{mood}", "done"):
            hands.click(name)
    for name in (f"/performer/{pip}/life/eyes", f"/performer/{pip}/life/eyes:camera"):
        hands.click(name)
    hands.slide(f"/performer/{pip}/life/head", 0.6)
    hands.click("reaction:happy")
    hands.reach("add-reaction")
    hands.wait(1.0)
    scenes.point_away(hands)


PICTURES = {
    "studio": Picture(
        scenes.studio, ("Robot.glb", "Fox.glb", "Hero.gltf", *WALKS, "Godette.vrm"), LARGE
    ),
    "headset": Picture(
        scenes.headset,
        ("Robot.glb", "Fox.glb", "Hero.gltf", *WALKS, "Godette.vrm"),
        LARGE,
        "ray",
        1.6,
    ),
    "library": Picture(scenes.library, ("Robot.glb", "Fox.glb", "Knight.glb")),
    "canvas": Picture(scenes.canvas, size=LARGE),
    "characters": Picture(
        scenes.characters, (scenes.DANCE, "Godette.vrm", "Robot.glb", "Hero.gltf")
    ),
    "outfits": Picture(scenes.outfits, ("Knight.glb",), LARGE),
    "shot": Picture(_shot, ("Fox.glb", "Knight.glb"), LARGE),
    "posing": Picture(_posing, ("Hero.gltf",), LARGE),
    "stage": Picture(scenes.stage),
    "gait": Picture(scenes.gait),
    "guide": Picture(scenes.guide),
    "sketch": Picture(scenes.sketch),
    "puppet": Picture(scenes.puppet, size=LARGE),
    "marionette": Picture(scenes.marionette, size=LARGE),
    "drills": Picture(scenes.drills, ("Godette.vrm",)),
    "life": Picture(_life, size=LARGE),
    "gear": Picture(scenes.gear, size=LARGE),
    "cues": Picture(scenes.cues, size=LARGE),
}
DAYS = {
    "day-animator": Day(
        _animator,
        {"open": "1", "splice": "2", "sketch": "3", "beat": "4"},
        ("Hero.gltf", scenes.STOP, scenes.JUMP),
    ),
    "day-puppeteer": Day(
        _puppeteer,
        {
            "calibrate": "1",
            "arms": "2, 3",
            "punch": "4",
            "marionette": "5",
            "splice": "6",
            "graph": "7",
        },
    ),
    "day-stage-manager": Day(
        _stage_manager, {"puppet": "1", "herd": "2", "screens": "4", "run": "5"}
    ),
}


def gather(data: Path, folder: Path) -> None:
    """Put the characters and the music in the folder that the studios work in."""
    for name, source in CHARACTERS.items():
        shutil.copyfile(data / "gltf" / source, folder / name)
    shutil.copy(data / "gltf" / HEROS_BUFFER, folder)
    scenes.write_music(folder)


def started(
    data: Path, folder: Path, opens: Sequence[str], size: tuple[int, int], style: str = "mouse"
) -> Hands:
    player = Player(Header({}, str(folder)))
    hands = Hands(player.studio, player.step, style)
    paths = [folder / name if name in CHARACTERS else data / f"cmu/{name}.bvh" for name in opens]
    hands.frame(Open([str(path) for path in paths]))
    hands.editor.resize(*size)
    hands.settle()
    return hands


def taken(hands: Hands, size: tuple[int, int]) -> Image.Image:
    """With no notices over it."""
    hands.workspace.notices = []
    return Image.fromarray(pictures.of_studio(hands.studio, settings.read(), size))


def sheet_of(day: Day, hands: Hands) -> Image.Image:
    """Two steps to a row."""
    across, down = TILE[0] + GUTTER, TILE[1] + GUTTER
    sheet = Image.new("RGB", (2 * across - GUTTER, len(day.steps) // 2 * down - GUTTER), "white")

    def look(step: str) -> None:
        if step in day.steps:
            scenes.point_away(hands)
            row, column = divmod(list(day.steps).index(step), 2)
            tile = taken(hands, SMALL).resize(TILE, Image.Resampling.LANCZOS)
            _number(tile, day.steps[step])
            sheet.paste(tile, (column * across, row * down))

    day.script(hands, look)
    return sheet


def _number(tile: Image.Image, number: str) -> None:
    """In the bottom right corner, where it hides only the project's name."""
    font = ImageFont.truetype(ROOT / "assets" / "fonts" / "Inter-Medium.ttf", 30)
    pen, (right, bottom) = ImageDraw.Draw(tile), tile.size
    left = right - font.getlength(number) - 56
    pen.rounded_rectangle((left, bottom - 42, right + 10, bottom + 10), 10, GOLD)
    pen.text(((left + right) / 2, bottom - 21), number, "black", font, "mm")


def make(name: str, data: Path, folder: Path, docs: Path) -> Path:
    if day := DAYS.get(name):
        path = docs / f"{name}.jpg"
        sheet_of(day, started(data, folder, day.opens, SMALL)).save(path, quality=80, optimize=True)
        return path
    picture, path = PICTURES[name], docs / f"{name}.png"
    hands = started(data, folder, picture.opens, picture.size, picture.style)
    picture.script(hands)
    width, height = picture.size
    whole = taken(hands, (round(width * picture.zoom), round(height * picture.zoom)))
    left, top = (whole.width - width) // 2, (whole.height - height) // 2
    whole.crop((left, top, left + width, top + height)).save(path, optimize=True)
    return path


def main() -> None:
    known = [*PICTURES, *DAYS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", help=f"all, or some of {', '.join(known)}")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"there is no picture called {unknown[0]}; there are {', '.join(known)}")
    with tempfile.TemporaryDirectory() as folder:
        gather(options.data, Path(folder))
        for name in options.names or known:
            print(make(name, options.data.resolve(), Path(folder), ROOT / "docs"), flush=True)


if __name__ == "__main__":
    main()

"""`render`: a picture, a contact sheet or a video, of a clip or of a project."""

import contextlib
import math
import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from vrcanvas.app.baking import Baking, StageState
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.pictures import frames_of, of_studio, picked, reframed, wardrobe_of
from vrcanvas.app.player import Player
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.studio import Studio
from vrcanvas.cli import footage, sources
from vrcanvas.console import say, warn
from vrcanvas.controls.space import Vector
from vrcanvas.controls.state import Controls
from vrcanvas.devices.recording import Header
from vrcanvas.document import database
from vrcanvas.editor.messages import Opened
from vrcanvas.engine import delivery, filming
from vrcanvas.engine.act import prepare
from vrcanvas.engine.quilt import QUILTS, Quilt
from vrcanvas.engine.records import CLIPS, PERFORMERS
from vrcanvas.errors import UserError
from vrcanvas.files import is_project
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance
from vrcanvas.render import pictures

LARGEST = 8192


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,5}) ?[x×X] ?([0-9]{1,5})", text.strip())
    if not match or not all(16 <= int(side) <= LARGEST for side in match.groups()):
        raise UserError(
            f"--size cannot be '{text}'; write it as 1920x1080, from 16 to {LARGEST} a side"
        )
    return int(match[1]), int(match[2])


def _camera(text: str) -> tuple[Vector, Vector]:
    try:
        numbers = [float(word) for word in text.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) not in (3, 6) or not all(abs(number) < 100 for number in numbers):
        raise UserError(
            f"--camera cannot be '{text}'; write its place as 3,-5,1.5, in metres with Z up"
        )
    if len(numbers) == 3:
        numbers += [0, 0, 0.9]  # with no target given, look at about the height of the hips
    x, y, z, i, j, k = numbers
    return (x, y, z), (i, j, k)


def _quilt(options: Namespace) -> Quilt | None:
    if options.quilt is None:
        return None
    if (quilt := QUILTS.get(options.quilt.strip().lower())) is None:
        raise UserError(f"--quilt cannot be '{options.quilt}'; use {', '.join(QUILTS)}")
    if options.size or options.sheet:
        raise UserError("a quilt has its own size and views; leave out --size and --sheet")
    if not (output := options.output).stem.endswith(quilt.suffix):
        say(f"for a Looking Glass, name it {output.with_stem(output.stem + quilt.suffix).name}")
    return quilt


def _studio(path: Path) -> Studio:
    player = Player(Header({}))
    player.step(Controls(0.0), [Opened(path.stem, database.read(path, SCHEMA, warn))])
    player.settle()
    return player.studio


def _clip_tableau(options: Namespace) -> filming.Tableau:
    clip = sources.load(options.file, options, life_size=True)[0]
    onto = sources.rigged(sources.character(options, life_size=True), clip)
    clip = delivery.finished(clip, delivery.Options(), onto)
    return filming.Tableau([(prepare(clip), Stance(heading=pictures.THREE_QUARTERS))])


def _stage_state(path: Path) -> StageState:
    document = database.read(path, SCHEMA, warn)
    if not document[PERFORMERS] or not document[CLIPS]:
        raise UserError(f"{path}: nobody is on its stage; open some motion in it first")
    return StageState(document.contents(), PARAMETERS.defaults({}))


def _rate(own: float, asked: float | None, moving: bool) -> float:
    return delivery.exact_rate(asked or min(own, 30)) if moving else own


def _check(options: Namespace, size: tuple[int, int], moving: bool) -> None:
    output = options.output
    if output.suffix.lower() == ".mp4":
        footage.require_video(output, size)
        if options.alpha:
            raise UserError(f"{output}: MP4 has no alpha; write a sequence such as a_####.png")
    elif output.suffix.lower() != ".png":
        raise UserError(
            f"{output}: pictures are written as PNG; end the name with .png, or .mp4 for a video"
        )
    if (moving and options.sheet is not None) or (
        options.frame is not None and (moving or options.sheet is not None)
    ):
        raise UserError(f"{output}: a frame, a sheet and a video exclude each other; ask for one")
    if options.sheet is not None and not 1 <= options.sheet <= 100:
        raise UserError(f"--sheet cannot be {options.sheet}; use a number from 1 to 100")
    if is_project(options.file):
        for flag in ("frame", "clip", "onto"):
            if getattr(options, flag) is not None:
                raise UserError(
                    f"{options.file}: --{flag} is for clips; leave it out for a project"
                )


def _counted(shots: Iterable[Array], total: int) -> Iterator[Array]:
    for number, picture in enumerate(shots, start=1):
        if sys.stderr.isatty():
            print(
                f"Frame {number} of {total}", end="\r" if number < total else "\n", file=sys.stderr
            )
        yield picture


def render(options: Namespace) -> None:
    path, output, size = options.file, options.output, _size(options.size or "1600x900")
    quilt = _quilt(options)
    size = quilt.size if quilt else size
    is_video, is_sequence = output.suffix.lower() == ".mp4", footage.NUMBER.search(output.name)
    moving, chosen = bool(is_video or is_sequence), PARAMETERS.user_settings()
    _check(options, size, moving)
    fps, camera = (
        sources.number(options.fps, "--fps", 1, 240),
        options.camera and _camera(options.camera),
    )
    if is_project(path) and not (moving or options.sheet or options.alpha or camera or quilt):
        pictures.save(of_studio(_studio(path), chosen, size), output)
        return
    state, music = _stage_state(path) if is_project(path) else None, None
    if state:
        baking = Baking(state)
        tableau, music = (
            baking.tableau(_rate(baking.fps, fps, moving)),
            baking.engine.tracks.mixer.sound,
        )
        for problem in baking.problems:
            warn(f"{path}: {problem}")
    else:
        tableau = _clip_tableau(options)
    clip = tableau.performers[0][0].clip
    frame = clip.frames // 2 + 1 if options.frame is None else options.frame
    if not 1 <= frame <= clip.frames:
        raise UserError(f"{path}: it has no frame {frame}; choose one from 1 to {clip.frames}")
    frames = filming.key_frames(clip, options.sheet) if options.sheet else [frame - 1]
    cell = footage.sheet_grid(len(frames), size)[1] if options.sheet else size
    aspect = quilt.aspect if quilt else cell[0] / cell[1]
    if quilt:
        cell = (math.ceil(size[0] / quilt.columns), math.ceil(size[1] / quilt.rows))
    acts = tableau.placed(_rate(clip.fps, fps, moving))
    frames = moments = list(range(acts[0].clip.frames)) if moving else frames
    if not (moving or options.sheet):  # framed for that moment alone
        acts, moments = [replace(act, clip=act.clip[frame - 1 : frame]) for act in acts], [0]
    shot = filming.following(acts[: len(tableau.performers)], aspect, () if moving else moments)
    shot = filming.fixed(shot, *camera) if camera else shot
    if state:
        baking = Baking(state)
        seen, wardrobe = picked(baking.frames(clip.fps), frames), baking.engine.wardrobe
        seen = reframed(seen, shot, moments) if camera or tableau.camera is None else seen
    else:
        seen, wardrobe = frames_of(acts, shot, moments), wardrobe_of(acts)
    with contextlib.closing(
        pictures.filmed(seen, wardrobe, chosen, cell, options.alpha, quilt)
    ) as shots:
        if is_video:
            footage.video(_counted(shots, len(frames)), size, shot.fps, output, music)
        elif is_sequence:
            footage.sequence(_counted(shots, len(frames)), output)
        elif options.sheet:
            labels = [f"{frame + 1} · {frame / clip.fps:.2f} s" for frame in frames]
            pictures.save(footage.sheet(list(shots), labels, size), output)
        else:
            pictures.save(next(shots), output)

"""`render`: a picture, a contact sheet or a video, of a clip or of a project."""

import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from functools import partial

from vrcanvas.app import footage
from vrcanvas.app.films import ClipFilm, Film, FilmOptions, StageFilm
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.pictures import of_project
from vrcanvas.app.schema import SCHEMA
from vrcanvas.cli import outfit, shot, sources
from vrcanvas.console import say, warn, warn_about
from vrcanvas.controls.space import Vector
from vrcanvas.document import database
from vrcanvas.engine import delivery
from vrcanvas.engine.quilt import QUILTS, Quilt
from vrcanvas.errors import UserError
from vrcanvas.files import is_project
from vrcanvas.formats import sequences
from vrcanvas.kernels import Array
from vrcanvas.motion import skin_check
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
    x, y, z, target_x, target_y, target_z = numbers
    return (x, y, z), (target_x, target_y, target_z)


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


def _check(options: Namespace, size: tuple[int, int], moving: bool) -> None:
    output = options.output
    if footage.is_video(output):
        footage.require_moving(output, size, options.alpha)
    elif output.suffix.lower() != ".png":
        raise UserError(
            f"{output}: pictures are written as PNG; end the name with .png, or .mp4 for a video"
        )
    if [moving, options.sheet is not None, options.frame is not None].count(True) > 1:
        raise UserError(f"{output}: a frame, a sheet and a video exclude each other; ask for one")
    if options.sheet is not None and not 1 <= options.sheet <= 100:
        raise UserError(f"--sheet cannot be {options.sheet}; use a number from 1 to 100")
    frame = ["frame"] if options.shot is None else []
    shot.check_flags(options, (*frame, "clip", "onto", "hide"))


def _film_options(options: Namespace) -> FilmOptions:
    size, quilt = _size(options.size or "1600x900"), _quilt(options)
    size = quilt.size if quilt else size
    is_moving = footage.is_video(options.output) or sequences.is_pattern(options.output)
    _check(options, size, is_moving)
    return FilmOptions(
        settings=PARAMETERS.user_settings(),
        size=size,
        is_moving=is_moving,
        fps=sources.number(options.fps, "--fps", 1, 240),
        camera=_camera(options.camera) if options.camera else None,
        alpha=options.alpha,
        quilt=quilt,
    )


def _clip_film(options: Namespace, wanted: FilmOptions) -> Film:
    clip = sources.load(options.file, options, life_size=True)[0]
    onto = sources.rigged(sources.character(options, life_size=True), clip)
    finished = delivery.finished(clip, delivery.Options(), onto)
    if onto:
        warn_about(options.onto, skin_check.warnings(finished))
    return ClipFilm(finished, wanted, outfit.hidden_meshes(options, finished))


def _stage_film(options: Namespace, wanted: FilmOptions) -> Film:
    state, alone = shot.chosen(options)
    film = StageFilm(state, wanted, alone)
    for problem in film.problems:
        warn(f"{options.file}: {problem}")
    return film


def _frame_number(options: Namespace, count: int) -> int:
    """From 0, where `--frame` counts from 1."""
    if options.frame is None:
        return count // 2
    if not 1 <= options.frame <= count:
        problem = f"it has no frame {options.frame}"
        raise UserError(f"{options.file}: {problem}; choose one from 1 to {count}")
    return int(options.frame) - 1


def _counted(shots: Iterable[Array], total: int) -> Iterator[Array]:
    for number, picture in enumerate(shots, start=1):
        if sys.stderr.isatty():
            print(
                f"Frame {number} of {total}", end="\r" if number < total else "\n", file=sys.stderr
            )
        yield picture


def render(options: Namespace) -> None:
    path, output, wanted = options.file, options.output, _film_options(options)
    asks_for_the_stage = any(
        (wanted.is_moving, options.sheet, wanted.alpha, wanted.camera, wanted.quilt)
    )
    asks_for_a_shot = options.shot is not None or options.performer is not None
    if is_project(path) and not (asks_for_the_stage or asks_for_a_shot):
        document = database.read(path, SCHEMA, warn)
        pictures.save(of_project(path.stem, document, wanted.settings, wanted.size), output)
        return
    film = _stage_film(options, wanted) if is_project(path) else _clip_film(options, wanted)
    if wanted.is_moving:
        film.write(output, partial(_counted, total=film.frame_count))
    elif options.sheet:
        pictures.save(film.sheet(options.sheet), output)
    else:
        pictures.save(film.still(_frame_number(options, film.frame_count)), output)

"""The gait's slow work, which runs in the worker process."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from vrcanvas import files, writing
from vrcanvas.engine import delivery
from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.body import probe
from vrcanvas.errors import UserError
from vrcanvas.formats import clips
from vrcanvas.formats.conventions import Overrides
from vrcanvas.instruments.gait import design, fitting, herd, library, side_view, strides
from vrcanvas.instruments.gait.animals.body import fleshed
from vrcanvas.instruments.gait.build import Build, build_of
from vrcanvas.instruments.gait.design import Design
from vrcanvas.instruments.gait.parameters import CYCLE_RATE
from vrcanvas.instruments.gait.sample import Sample
from vrcanvas.instruments.gait.shape import Shape
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip, posed

LIFE_SIZE = Overrides(life_size=True)
MARKED = 20  # of a trait's 50: enough to name a cycle by
_TRAIT_WORDS = {
    "weight": ("light", "heavy"),
    "age": ("young", "old"),
    "danger": ("wary", "prowling"),
}


class Animal(NamedTuple):
    """A standing body, with the measurements that the gait needs to move it."""

    act: Act  # standing, with the mark as its origin
    build: Build


def _standing(pose: Clip, floor: float) -> Animal:
    act = replace(prepare(pose), centre=(0.0, 0.0, 0.0), heading=0.0, grounded=True)
    return Animal(act, build_of(pose.skeleton, floor))


def animal(shape: Shape) -> Animal:
    return _standing(fleshed(shape), 0.0)


def imported(act: Act) -> Animal:
    skeleton = act.clip.skeleton
    flesh = probe(act.body, skeleton.rest_points[None], skeleton.rest_turns[None])
    try:
        return _standing(posed(act.clip.title, skeleton, skeleton.rest), float(flesh[..., 2].min()))
    except UserError as error:
        raise UserError(f"{act.clip.title}: {error}") from None


def _cycles(
    creature: Animal, table: Array, made: Design, count: int, fps: float, in_place: bool
) -> Clip:
    clip = herd.cycles(creature.build, table, made.settings(fps), count, fps, in_place)
    owner = made.shape.name if made.shape else clip.skeleton.space.file
    return replace(clip, name=f"{owner} {clip.name}".strip())


def cycle(creature: Animal, table: Array, made: Design) -> Act:
    """Named for its animal and its gait, after its strongest trait if that is marked."""
    clip = _cycles(creature, table, made, 1, float(made.values["fps"]), False)
    strongest = max(_TRAIT_WORDS, key=lambda trait: abs(made.values[trait]))
    if abs(value := made.values[strongest]) >= MARKED:
        clip = replace(clip, name=f"{_TRAIT_WORDS[strongest][value > 0]} {clip.name}")
    return prepare(clip, floor=0.0)


def export(
    creature: Animal, table: Array, made: Design, count: int, path: Path, options: delivery.Options
) -> tuple[int, list[str]]:
    """With its settings beside it. Returns the frames of a cycle, and the export's warnings."""
    writing.require_replaceable(design.beside(path))
    fps = delivery.exact_rate(options.fps or float(made.values["fps"]))
    clip = _cycles(creature, table, made, count, fps, options.in_place)
    as_made = replace(options, fps=None, in_place=False, lock_feet=False)
    warnings = delivery.save([clip], path, as_made)
    rate = f"{fps:g}" if f"{fps:g}" in CYCLE_RATE.choices else made.values["fps"]
    frames = min(round(made.values["frames"] * float(rate) / fps), 240)
    written = made._replace(values={**made.values, "frames": frames, "fps": rate})
    files.write_table(design.to_table(written), design.beside(path))
    return (clip.frames - 1) // count, warnings


def of_clip(clip: Clip) -> list[Sample]:
    return [fitting.sample_of(strides.of_clip(clip)._replace(name=clip.title), library.usual)]


def of_file(path: Path, fps: float) -> list[Sample]:
    """One for each of its animations that has a cycle."""
    if not clips.is_motion(path):
        return [fitting.sample_of(side_view.read(path, fps), library.usual)]
    found, problems = [], []
    for clip in clips.load_all(path, LIFE_SIZE):
        try:
            found += of_clip(clip)
        except UserError as error:
            problems.append(error)
    if not found:
        raise problems[0]
    return found


def read_design(path: Path) -> dict[str, Any]:
    """A cycle's own file stands for the settings beside it."""
    return design.read(path if path.suffix == design.EXTENSION else design.beside(path))

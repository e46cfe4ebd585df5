"""A user's gait samples and shapes, and which samples stand for the twelve extremes."""

import functools
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vrcanvas import fields, files
from vrcanvas.instruments.gait.sample import (
    EXTREMES,
    GAITS,
    JOINTS,
    TERMS,
    Sample,
    extremes,
    merged,
)
from vrcanvas.instruments.gait.shape import POINTS, Shape
from vrcanvas.kernels import Array

EXTENSION, FORMAT, VERSION = ".gaits", "vrcanvas-gaits", 1
FITTED = files.DATA / "assets" / f"dog{EXTENSION}"
_SAMPLE_FIELDS = {
    **dict.fromkeys(("name", "origin"), str),
    **dict.fromkeys(("period", "stride"), float),
    **{name: [float] for name in ("duty", "footfalls")},
    **{half: {str: [float]} for half in ("hind", "fore")},
}
_SHAPE_FIELDS = {"name": str, "coat": str, "points": {str: [float]}}
_FIELDS = {"samples": [_SAMPLE_FIELDS], "shapes": [_SHAPE_FIELDS], "picks": {str: [str]}}


class Library(NamedTuple):
    """A user's gait samples and animal shapes, and the samples picked for each extreme."""

    samples: tuple[Sample, ...] = ()
    shapes: tuple[Shape, ...] = ()
    picks: tuple[tuple[str, tuple[str, ...]], ...] = ()  # the samples merged for each extreme

    @property
    def every(self) -> dict[str, Sample]:
        return {sample.name: sample for sample in (*self.samples, *built_in())}

    def picked(self, extreme: str) -> list[str]:
        every = self.every
        return [name for name in dict(self.picks).get(extreme, ()) if name in every] or [extreme]

    def twelve(self) -> list[Sample]:
        every = self.every
        return [merged([every[name] for name in self.picked(extreme)]) for extreme in EXTREMES]

    def joined(self, other: "Library") -> "Library":
        """Nothing is lost: what is new but has a name that is taken gets a number."""
        samples, shapes, renamed = list(self.samples), list(self.shapes), {}
        for sample in other.samples:
            known = {sample.name: sample for sample in (*samples, *built_in())}
            if sample.name not in known or _sample_table(known[sample.name]) != _sample_table(
                sample
            ):
                renamed[sample.name] = files.unused(sample.name, {*known})
                samples.append(replace(sample, name=renamed[sample.name]))
        for shape in other.shapes:
            if shape_table(shape) not in map(shape_table, shapes):
                shapes.append(
                    replace(shape, name=files.unused(shape.name, {other.name for other in shapes}))
                )
        picks = {extreme: tuple(renamed.get(n, n) for n in names) for extreme, names in other.picks}
        return Library(tuple(samples), tuple(shapes), tuple((dict(self.picks) | picks).items()))


@functools.cache
def built_in() -> tuple[Sample, ...]:
    """The three that were fitted to a dog, and the twelve that are modelled from those."""
    fitted = from_table(read(FITTED)).samples
    return *fitted, *extremes(fitted)


def usual(kind: str) -> Array:
    return built_in()[GAITS.index(kind)].series


def _sample_table(sample: Sample) -> dict[str, Any]:
    series = {
        half: dict(zip(joints, rows.round(5).tolist(), strict=True))
        for half, joints, rows in zip(("hind", "fore"), JOINTS, sample.series, strict=True)
    }
    timing = {
        name: np.round(getattr(sample, name), 5).tolist()
        for name in ("period", "stride", "duty", "footfalls")
    }
    return {"name": sample.name, "origin": sample.origin, **timing, **series}


def shape_table(shape: Shape) -> dict[str, Any]:
    points = dict(zip(POINTS, shape.points.round(5).tolist(), strict=True))
    return {"name": shape.name, "coat": shape.coat, "points": points}


def _numbers(table: Any, name: str, count: int) -> list[float]:
    if len(table[name]) != count:
        raise ValueError(f'"{name}" must have {count} numbers, not {len(table[name])}')
    return table[name]


def shape_from(table: Any) -> Shape:
    table = fields.checked(table, _SHAPE_FIELDS, '"shape"')
    points = np.array([_numbers(table["points"], name, 3) for name in POINTS])
    shape = Shape(table["name"], table["coat"], points)
    shape.check()
    return shape


def _sample_from(table: Any) -> Sample:
    halves = zip(("hind", "fore"), JOINTS, strict=True)
    series = np.array(
        [[_numbers(table[half], joint, TERMS) for joint in joints] for half, joints in halves]
    )
    (hind, fore), falls = _numbers(table, "duty", 2), tuple(_numbers(table, "footfalls", 4))
    sample = Sample(
        table["name"],
        table["period"],
        table["stride"],
        (hind, fore),
        falls,
        series,
        table["origin"],
    )
    if not sample.is_sound:
        raise ValueError(f"a number of {table['name']} is out of range")
    return sample


def to_table(library: Library) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "samples": list(map(_sample_table, library.samples)),
        "shapes": list(map(shape_table, library.shapes)),
        "picks": {extreme: list(names) for extreme, names in library.picks},
    }


def from_table(table: Any) -> Library:
    table = fields.checked(table, _FIELDS)
    return Library(
        tuple(map(_sample_from, table["samples"])),
        tuple(map(shape_from, table["shapes"])),
        tuple((extreme, tuple(names)) for extreme, names in table["picks"].items()),
    )


def own_file() -> Path:
    return files.data_folder() / f"library{EXTENSION}"


def read(path: Path) -> dict[str, Any]:
    """As a table, once it has been checked."""
    return files.read_table(path, FORMAT, VERSION, "a gait library", from_table)


def read_own() -> dict[str, Any]:
    return read(own_file()) if own_file().exists() else to_table(Library())


def write(library: Library, path: Path | None = None) -> None:
    """With no path, as the user's own."""
    if path is None:
        files.data_folder().mkdir(parents=True, exist_ok=True)
    files.write_table(to_table(library), path or own_file())

"""Write a clip as BVH, in the units, axes and channels of the file that it came from."""

import math
import unicodedata
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vrcanvas import writing
from vrcanvas.formats.bvh.header import BAKED
from vrcanvas.formats.conventions import AXES
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip, concatenate
from vrcanvas.motion.skeleton import Skeleton

POSITIONS = ("Xposition", "Yposition", "Zposition")
ROTATIONS = ("Zrotation", "Xrotation", "Yrotation")
ROWS_AT_ONCE = 4096  # which bounds memory
_BRACES = str.maketrans("{}", "()")
_BREAKS = ("Cc", "Cs", "Zl", "Zp")  # Unicode's control codes, half characters and line breaks


def _written_names(skeleton: Skeleton) -> list[str]:
    """Each on one line, with no brace, and unlike the others: readers tell joints by name."""

    def plain(name: str) -> str:
        letters = ("_" if unicodedata.category(letter) in _BREAKS else letter for letter in name)
        return "".join(letters).translate(_BRACES).strip()

    sound = {name for name in skeleton.names if name == plain(name)}
    written: list[str] = []
    for joint, name in enumerate(skeleton.names):
        taken = {*written, *sound - {name}}
        stem = candidate = plain(name) or f"joint{joint}"
        number = 1
        while candidate in taken:
            number += 1
            candidate = f"{stem}_{number}"
        written.append(candidate)
    return written


def renamed(skeleton: Skeleton) -> str | None:
    """A warning, if BVH cannot hold some joints' names as they are."""
    pairs = zip(skeleton.names, _written_names(skeleton), strict=True)
    changes = [f"{old!r} is written as {new!r}" for old, new in pairs if old != new]
    if not changes:
        return None
    more = f", and {len(changes) - 3} more are changed" if len(changes) > 3 else ""
    return f"BVH cannot hold every joint's name, so {', '.join(changes[:3])}{more}"


def write(clip: Clip, path: Path) -> None:
    skeleton, space = clip.skeleton, clip.skeleton.space
    if clip.leads_with_rest:
        clip = concatenate([clip.with_frames(*(part[None] for part in skeleton.rest)), clip])
    axes = np.array(AXES[space.up], float)
    to_file = axes / space.metres_per_unit
    places = 6 + max(0, round(math.log10(space.metres_per_unit / max(skeleton.size, 1e-3))) + 1)

    channels: list[list[str]] = []
    columns: list[Array] = []
    for joint in range(len(skeleton.names)):
        usual = POSITIONS + ROTATIONS if joint == 0 else ROTATIONS
        position = clip.offsets[:, joint] if joint else clip.root - (0, 0, space.lift)
        turns = clip.rotations[:, joint].astype(float)
        turns[:, :3] = turns[:, :3] @ axes
        values = _joint_channels(
            space.channels[joint] if space.channels else usual,
            np.broadcast_to(position @ to_file, (clip.frames, 3)),
            np.abs(position - skeleton.offsets[joint]).max(axis=0) @ np.abs(axes) > 2e-6,
            turns,
        )
        channels.append(list(values))
        columns += values.values()

    with (
        writing.replacing(path) as scratch,
        scratch.open("w", encoding="utf-8", newline="\n") as out,
    ):
        out.writelines(f"{line}\n" for line in _hierarchy(clip, channels, to_file, places))
        out.write(f"MOTION\nFrames: {clip.frames}\nFrame Time: {1 / clip.fps:.10f}\n")
        for first in range(0, clip.frames, ROWS_AT_ONCE):
            table = np.column_stack([column[first : first + ROWS_AT_ONCE] for column in columns])
            np.savetxt(out, table.round(places) + 0.0, fmt=f"%.{places}f")  # + 0.0 turns -0 into 0


def _joint_channels(
    names: tuple[str, ...], position: Array, slides: Array, turns: Array
) -> dict[str, Array]:
    """The file's own channels, and any more that the motion has come to need."""
    from scipy.spatial.transform import Rotation  # on demand: it takes a third of a second

    names = tuple(dict.fromkeys(names))
    order = [name for name in names if name in ROTATIONS]
    given = len(order)
    order += [name for name in ROTATIONS if name not in order]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # in gimbal lock the angles are still right
        angles = Rotation.from_quat(turns).as_euler("".join(name[0] for name in order))
    angles = np.degrees(_with_two(turns, order, angles) if given == 2 else _continuous(angles))
    values = dict(zip(POSITIONS, position.T, strict=True)) | dict(zip(order, angles.T, strict=True))

    if any(name not in names for name, moves in zip(POSITIONS, slides, strict=True) if moves):
        names = POSITIONS + tuple(name for name in names if name not in POSITIONS)
    if any(name not in names and np.abs(values[name]).max() > 1e-4 for name in order):
        names = (*(name for name in names if name not in order), *order)
    return {name: values[name] for name in names}


def _with_two(turns: Array, order: list[str], angles: Array) -> Array:
    """The angles with the third at zero, if two are enough. They have no gimbal lock."""
    i, j, k = ("XYZ".index(name[0]) for name in order)
    hand = 1 if (j - i) % 3 == 1 else -1
    a, b, c, w = turns[:, i], turns[:, j], hand * turns[:, k], turns[:, 3]
    if np.abs(a * b - c * w).max() > 1e-6:
        return _continuous(angles)
    total, difference = np.arctan2(a + b, w - c), np.arctan2(a - b, w + c)
    two = np.column_stack([total + difference, total - difference, np.zeros(len(turns))])
    return np.unwrap((two + np.pi) % (2 * np.pi) - np.pi, axis=0)


def _continuous(angles: Array) -> Array:
    """Of the two Euler triples of each turn, the one that carries on from the frame before."""
    other = angles * (1, -1, 1) + np.pi

    def apart(a: Array, b: Array) -> Array:
        return np.abs((a - b + np.pi) % (2 * np.pi) - np.pi).sum(axis=-1)

    first = apart(other[:1], np.zeros(3)) < apart(angles[:1], np.zeros(3))
    swaps = apart(other[1:], angles[:-1]) < apart(angles[1:], angles[:-1])
    swapped = np.cumsum(np.concatenate([first, swaps])) % 2 == 1
    chosen = np.where(swapped[:, None], other, angles)
    return np.unwrap((chosen + np.pi) % (2 * np.pi) - np.pi, axis=0)


def _hierarchy(clip: Clip, channels: list[list[str]], to_file: Array, places: int) -> Iterator[str]:
    skeleton, names = clip.skeleton, _written_names(clip.skeleton)

    def offset(vector: Array) -> str:
        values = (vector @ to_file).round(places) + 0.0
        return "OFFSET " + " ".join(f"{value:.{places}f}" for value in values)

    def block(joint: int, indent: str) -> Iterator[str]:
        mark = BAKED if skeleton.names[joint] in clip.baked else ""
        yield f"{indent}{'JOINT' if joint else 'ROOT'} {names[joint]}{mark}"
        yield indent + "{"
        inner = indent + "\t"
        yield inner + offset(skeleton.offsets[joint])
        yield inner + " ".join(["CHANNELS", str(len(channels[joint])), *channels[joint]])
        for child in np.flatnonzero(skeleton.parents == joint):
            yield from block(int(child), inner)
        for tip in skeleton.tip_offsets[skeleton.tip_parents == joint]:
            yield from (inner + line for line in ("End Site", "{", "\t" + offset(tip), "}"))
        yield indent + "}"

    yield "HIERARCHY"
    yield from block(0, "")

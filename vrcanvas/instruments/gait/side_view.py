"""An animal's joints from points that were tracked in a video of its side."""

import re
from pathlib import Path

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.formats import point_tracks
from vrcanvas.instruments.gait.strides import BODY, Footage
from vrcanvas.kernels import Array

LONGEST_GAP = 0.15  # seconds that are bridged
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SIDES = {"left": 0, "l": 0, "near": 0, "right": 1, "r": 1, "off": 1, "far": 1}
_HALVES = {"hind": 0, "back": 0, "rear": 0, "front": 1, "fore": 1}
_BOTH = {"lh": "left hind", "rh": "right hind", "lf": "left fore", "rf": "right fore"}
# Each is a point's place in its leg, and which legs have one of that name.
_LEGS = {
    "hip": (0, 0),
    "shoulder": (0, 1),
    "hock": (2, 0),
    "ankle": (2, 0),
    "wrist": (2, 1),
    "carpus": (2, 1),
}
_EITHER = {"fetlock": 3, "toe": 4, "paw": 4, "foot": 4, "hoof": 4}
_BODY = {
    "back": 0,
    "spine": 0,
    "withers": 1,
    "wither": 1,
    "neck": 1,
    "head": 2,
    "poll": 2,
    "ear": 2,
}
_BODY |= {"nose": 3, "snout": 3, "tailbase": 4, "tail": 4, "tailtip": 5, "tailend": 5}


def _words(name: str) -> list[str]:
    """Those that are run together, as in Nearhindfoot, are parted."""
    known = "|".join(word for word in (*_SIDES, *_HALVES, *_LEGS, *_EITHER) if len(word) > 1)
    found: list[str] = []
    for word in map(str.lower, _WORD.findall(name)):
        is_compound = re.fullmatch(f"(?:{known})+", word)
        found += re.findall(known, word) if is_compound else _BOTH.get(word, word).split()
    return found


def _bridged(
    name: str, track: Array, lines: list[int], fps: float, path: Path, needed: bool
) -> Array:
    known, frames = np.flatnonzero(np.isfinite(track[:, 0])), np.arange(len(track))
    edges = np.concatenate([[-1], known, [len(track)]])
    widest = int(np.diff(edges).argmax())
    first, last = edges[widest] + 1, edges[widest + 1] - 1
    if last - first + 1 <= max(LONGEST_GAP * fps, 1) and len(known):
        return np.column_stack(
            [np.interp(frames, known, coordinate[known]) for coordinate in track.T]
        )
    if needed:
        raise UserError(
            f"{path}: {name} has a gap from line {lines[first]} to line {lines[last]}; "
            "track it there, or cut those lines off"
        )
    return track * np.nan


def read(path: Path, usual_fps: float) -> Footage:
    """`usual_fps` is for a table with no times."""
    points, lines, fps = point_tracks.read(path)
    # The animal may come into the picture late, or leave it early.
    seen = np.mean([np.isfinite(positions[:, 0]) for positions in points.values()], axis=0)
    whole = np.flatnonzero(seen == seen.max())
    kept = slice(whole[0], whole[-1] + 1)
    points, lines = {name: positions[kept] for name, positions in points.items()}, lines[kept]
    fps, flat = fps or usual_fps, np.full((len(lines), 20 + len(BODY), 2), np.nan)
    for name, track in points.items():
        words = _words(name)
        side = next((_SIDES[word] for word in words if word in _SIDES), None)
        half = next((_HALVES[word] for word in words if word in _HALVES), None)
        place, half = next((_LEGS[word] for word in words if word in _LEGS), (None, half))
        if {"thigh", "thai"} & {*words}:  # as DeepLabCut's quadruped model spells it
            place = 0
        place = (
            next((_EITHER[word] for word in words if word in _EITHER), None)
            if place is None
            else place
        )
        if place is not None and half is not None:
            bridged = _bridged(
                name, track, lines, fps, path, place == 0 or (place == 4 and not side)
            )
            for leg in (0, 1) if side is None and place == 0 else (side or 0,):
                flat[:, 5 * (2 * half + leg) + place] = bridged
        elif (part := _BODY.get("".join(word for word in words if word not in _SIDES))) is not None:
            flat[:, 20 + part] = _bridged(name, track, lines, fps, path, False)
    legs = flat[:, :20].reshape(-1, 2, 2, 5, 2)
    legs[:, :, :, 0] = np.where(np.isnan(legs[:, :, :, 0]), legs[:, :, ::-1, 0], legs[:, :, :, 0])
    tops, toes = np.isfinite(legs[0, :, :, [0, 4], 0]).any(axis=2)
    if not (tops.all() and toes.all()):
        wanted = ("hip", "shoulder", "hind toe", "fore toe")
        lacking = ", ".join(
            name for name, has in zip(wanted, (*tops, *toes), strict=True) if not has
        )
        raise UserError(
            f"{path}: it has no track of a {lacking}, only of {', '.join(list(points)[:12])}; "
            "name columns as in hip_x, hind_toe_y"
        )
    hip, shoulder, toe = legs[:, 0, 0, 0], legs[:, 1, 0, 0], np.nanmean(legs[:, 0, :, 4], axis=1)
    behind, up = (
        np.sign(np.median(hip[:, 0] - shoulder[:, 0])),
        np.sign(np.median(hip[:, 1] - toe[:, 1])),
    )
    flat[:, :20] = legs.reshape(len(lines), 20, 2)
    flat[..., 0] -= hip[:, :1].copy()
    # The ground may slope across the picture, or the camera tilt.
    frames = np.arange(len(lines))
    if len(lines) > 2 * fps:
        flat[..., 1] -= np.polyval(np.polyfit(frames, toe[:, 1], 1), frames)[:, None]
    seen = np.concatenate([0 * flat[..., :1], flat * (behind, up)], axis=-1)
    return Footage(
        path.stem, fps, seen[:, :20].reshape(-1, 4, 5, 3), seen[:, 20:], 0.0 * frames, None
    )

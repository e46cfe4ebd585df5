"""The recogniser on real drawings, beside Vatavu, Anthony and Wobbrock's $P; and frames."""

import collections
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import frames
from benchmarks.measure import Result, best_times, within
from tools import drawings, sketching
from tools.scripted import Hands
from vrcanvas import recognize
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import CLIPS, PERFORMERS
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import builtin
from vrcanvas.motion.path import evenly, lengths_along
from vrcanvas.motion.stance import Stance

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
POINTS, TEMPLATES = 32, 5  # in a cloud; for each label


def _cloud(strokes: list[Array]) -> Array:
    lengths = np.array([lengths_along(stroke)[-1] for stroke in strokes])
    counts = np.diff(np.round(np.cumsum([0, *lengths]) / lengths.sum() * POINTS)).astype(int)
    points = np.concatenate(
        [evenly(stroke, n) for stroke, n in zip(strokes, counts, strict=True) if n]
    )
    return (points - points.mean(axis=0)) / np.ptp(points, axis=0).max()


@kernel
def _greedy(a: Array, b: Array, start: int) -> float:
    free, total = np.ones(POINTS, np.bool_), 0.0
    for step in range(POINTS):
        i, best, least = (start + step) % POINTS, 0, np.inf
        for j in range(POINTS):
            gap = (a[i, 0] - b[j, 0]) ** 2 + (a[i, 1] - b[j, 1]) ** 2
            if free[j] and gap < least:
                best, least = j, gap
        free[best] = False
        total += (1 - step / POINTS) * least**0.5
    return total


def _dollar_p(strokes: list[Array], templates: list[tuple[str, Array]]) -> str:
    cloud, starts = _cloud(strokes), range(0, POINTS, 5)

    def apart(template: tuple[str, Array]) -> float:
        return min(
            min(_greedy(cloud, template[1], s), _greedy(template[1], cloud, s)) for s in starts
        )

    return min(templates, key=apart)[0]


def _accuracy(rows: list[dict[str, Any]]) -> Iterator[Result]:
    """On the held-out drawings, upright and turned. $P is not asked which way an arrow points."""
    labels, dice = collections.defaultdict(list), np.random.default_rng(0)
    for row in rows:
        labels[row["label"]].append((row["kind"], _cloud(row["strokes"])))
    templates = [example for group in labels.values() for example in group[:TEMPLATES]]
    held = [row for row in rows if row["held"] and row["kind"] != "other"]
    for name, most in (("upright", 0.0), ("turned", 2 * np.pi)):
        ours = theirs = 0
        for row in held:
            turn = np.exp(1j * dice.uniform(0, most))
            strokes = [
                ((stroke @ (1, 1j)) * turn).view(float).reshape(-1, 2) for stroke in row["strokes"]
            ]
            ours += drawings.verdict(row, recognize(strokes), turn) == row["kind"]
            theirs += _dollar_p(strokes, templates) == row["kind"]
        detail = f"{ours / len(held):.1%} against $P's {theirs / len(held):.1%}"
        yield Result(f"recognise_{name}", ours / len(held), 0.97, detail)
    table = collections.Counter(
        (r["kind"], drawings.verdict(r, recognize(r["strokes"]))) for r in rows
    )
    print("drawn, read as, count:", *sorted(table.items()), sep="\n  ", file=sys.stderr)
    slowest = max(best_times(partial(recognize, row["strokes"]), rounds=3)[0] for row in rows)
    yield within("recognise_slowest", 1e3 * slowest, 3, "ms")


def _sketch(hands: Hands) -> None:
    for _ in range(3):
        sketching.swing_legs(hands)
        sketching.path(hands, np.linspace((0, 0), (1, -2), 30))
        hands.click("clear-sketch")


def run() -> Iterator[Result]:
    if DATA.is_dir():
        yield from _accuracy(drawings.read(DATA))
    contents = [CLIPS.change(1, prepare(builtin.clips()[0])), PERFORMERS.change(2, Stance())]
    yield from frames.measure("sketch", contents, _sketch, before=lambda hands: hands.use("sketch"))

import collections

import numpy as np
import pytest

from tests.support import strokes
from tests.support.studios import real_tremor
from tools import drawings
from tools.drawings import KINDS, verdict
from vrcanvas import recognize
from vrcanvas.motion.path import evenly

SHAFT = np.linspace((0, 0), (10, 0), 20)
LEFT, RIGHT = np.array([[8, 1.2], [10, 0]]), np.array([[8, -1.2], [10, 0]])
HEAD = np.vstack([LEFT, RIGHT[:1]])
BACK = (10, 0) - HEAD


@pytest.fixture(scope="module")
def real(data):
    return drawings.read(data)


def check(rows, verdicts, least):
    table = collections.Counter(
        (row["kind"], verdict) for row, verdict in zip(rows, verdicts, strict=True)
    )
    kinds = collections.Counter(row["kind"] for row in rows)
    assert sum(table[kind, kind] for kind in KINDS) >= least * (len(rows) - kinds["other"]), table
    assert table["other", "arrow"] + table["other", "double_arrow"] <= 0.03 * kinds["other"], table
    assert verdicts.count("scribble") <= 0.002 * len(rows)


@pytest.mark.parametrize("held_out", [False, True])
def test_real_drawings(real, held_out):
    rows = [row for row in real if row["held"] or not held_out]
    check(rows, [verdict(row, recognize(row["strokes"])) for row in rows], 0.97)


def test_real_drawings_with_a_real_controllers_jitter(real, data):
    tremor = real_tremor(data / "controllers" / "laserhands.json")
    check(
        real,
        [verdict(row, recognize(strokes.shaken(row["strokes"], tremor))) for row in real],
        0.95,
    )


def test_place_size_turn_mirror_and_sampling_do_not_matter(real):
    dice, changed = np.random.default_rng(0), 0
    for row in real[::3]:
        angle, scale, shift = dice.uniform(0, 7), 10 ** dice.uniform(-4, 5), dice.normal(0, 50, 2)
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        turn = turn * [[dice.choice((-1, 1))], [1]] * scale
        plain, moved = (
            recognize(row["strokes"]),
            recognize([(stroke + shift) @ turn for stroke in row["strokes"]]),
        )
        assert plain.kind == moved.kind
        assert plain.tip is None or moved.tip == pytest.approx((plain.tip + shift) @ turn, rel=1e-3)
        changed += (
            recognize([evenly(stroke, 4 * len(stroke)) for stroke in row["strokes"]]).kind
            != plain.kind
        )
    assert changed <= 0.01 * len(real[::3])


@pytest.mark.parametrize(
    ("parts", "kind"),
    [
        ([np.vstack([SHAFT, HEAD])], "arrow"),
        ([np.vstack([HEAD, SHAFT[::-1]])], "arrow"),
        ([HEAD, SHAFT[::-1]], "arrow"),
        ([LEFT, SHAFT, RIGHT[::-1]], "arrow"),
        ([SHAFT[:16], LEFT, RIGHT, np.array([LEFT[0], RIGHT[0]])], "arrow"),
        ([SHAFT[:8], SHAFT[7:16], LEFT, RIGHT, np.array([LEFT[0], RIGHT[0]])], "arrow"),
        ([SHAFT[:8], SHAFT[8:], HEAD], "arrow"),
        ([SHAFT, LEFT, RIGHT, BACK[:2], BACK[1:]], "double_arrow"),
        ([HEAD, BACK, SHAFT], "double_arrow"),
    ],
)
def test_arrows_in_one_to_five_strokes_in_any_order(parts, kind):
    drawing = recognize(parts)
    assert drawing.kind == kind
    assert [*drawing.tail, *drawing.tip] == pytest.approx([0, 0, 10, 0], abs=0.4)


def test_scribbles_are_known():
    dice = np.random.default_rng(1)
    assert (
        np.mean([recognize([strokes.scribble(dice)]).kind == "scribble" for _ in range(200)]) > 0.95
    )
    turns = np.linspace(0, 9 * np.pi, 200)
    assert (
        recognize([np.column_stack([np.cos(turns) + turns / 30, np.sin(turns)])]).kind == "scribble"
    )


def test_odd_input_does_not_break_it():
    for odd in (
        [],
        [[]],
        [np.zeros((1, 2))],
        [np.ones((50, 2))],
        [np.full((3, 2), np.nan)],
        [[[0, 0]], [[1, 1]]],
    ):
        assert recognize(odd).kind == "unknown"
    assert recognize([evenly(SHAFT, 100_000), HEAD.repeat(500, axis=0), [[5, 2]]]).kind == "arrow"
    assert recognize([SHAFT * 1e300, HEAD.astype(int) * 1e300]).kind == "arrow"
    noise = np.random.default_rng(2).random((100_000, 2))
    assert (
        recognize([noise]).kind == "scribble"
        and recognize(noise.reshape(-1, 10, 2)).kind == "unknown"
    )
    with pytest.raises(ValueError, match="stroke 0 is not"):
        recognize(SHAFT)

"""Paths and joint tracks, as people lay them out."""

import numpy as np
import pytest

from vrcanvas import files
from vrcanvas.errors import UserError
from vrcanvas.formats import paths, point_tracks


@pytest.fixture
def table(tmp_path):
    def table(text):
        (tmp_path / "table.csv").write_text(text, "utf-8")
        return tmp_path / "table.csv"

    return table


PATHS = {
    "a title": "Walk path, scene 2\n,\nx,z\n0.0,0.0\n0.25,1.5\n",
    "titles with numbers": "Scene,2\n2024,3\nx,z\n0,0\n0.25,1.5\n",
    "more titles than rows": "Walk\nby Ann, for Bo\nscene two\nx;z\n0;0\n0,25;1,5\n",
    "a title and no heading": "Walk path\n0,0\n0.25,1.5\n",
    "two headings": "Position,Position\nx,z\n0,0\n0.25,1.5\n",
    "a merged heading": ",Position,\nstep,z,x\n1,0,0\n2,1.5,0.25\n",
    "a second heading below": "x,z\nacross,along\n0,0\n0.25,1.5\n",
    "units": "x,z\nm,m\n0,0\n0.25,1.5\n",
    "dashes for units": "x,z\n-,-\n0,0\n0.25,1.5\n",
    "thousands": 'x (mm),z (mm)\n0.0,0.0\n250.0,"1,500"\n',
    "German thousands": "x (mm);z (mm)\n0;0\n250;1.500,00\n",
    "French thousands": "x (mm);z (mm)\n0;0\n250,0;1\u202f500\n",
    "three decimal places": "x;z\n0,000;0,000\n0,250;1,500\n",
    "full-width digits": "x,z\n０,０\n０．２５,１．５\n",
    "other units": "x,z\n[cm],(mm)\n0,0\n25,1500\n",
    "units under other names": "east,north\ncm,cm\n0,0\n25,150\n",
    "units in the names": "X (cm),z_mm\n0,0\n25,1500\n",
    "longer names": "pos_z,posX\n0,0\n1.5,0.25\n",
    "a repeated heading": "x,z\n0,0\nx,z\n0.25,1.5\n",
    "a footer": "x,z\n0,0\n0.25,1.5\nTotal,1.5\nMade with a spreadsheet\n",
}


@pytest.mark.parametrize("layout", PATHS)
def test_a_path_is_the_same_in_any_layout(table, layout):
    assert paths.read(table(PATHS[layout]))[0] == pytest.approx(np.array([[0, 0], [0.25, -1.5]]))


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("x,z\npx,px\n0,0\n1,1", "column 1 is in 'px'"),
        ("x,z\n0,0\n0,25,1,5", "line 3: it has more cells"),
        ("Title\nx,z\noops,0\n0,0\n1,1", "line 3: 'oops'"),
        pytest.param("0,0\n" * 1_000_001, "over 1,000,000 lines", id="long"),
        pytest.param("a," * 20_000, "line 1: it has over 16,384 cells", id="wide"),
        ("oops,0\n0,0\n1,1", "line 1: 'oops'"),
    ],
)
def test_no_row_of_a_path_is_misread_or_passed_over(table, text, why):
    with pytest.raises(UserError, match=why):
        paths.read(table(text))


HEADINGS = {
    "plain": "time,hip_x,hip_y,paw_x,paw_y",
    "a title": "Time trial, dog 2\n\ntime,hip_x,hip_y,paw_x,paw_y",
    "a title with a number": "fps,99\ntime,hip_x,hip_y,paw_x,paw_y",
    "units": "time,hip_x,hip_y,paw_x,paw_y\ns,px,px,px,px",
    "units in the names": "time_s,hip_x_px,hip_y_px,paw x (px),paw y (px)",
    "two rows": ",hip,hip,paw,paw\ntime,x,y,x,y",
    "two rows, merged": "Time,hip,,paw,\n,X,Y,X,Y",
    "groups": ",body,,leg,\ntime,hip_x,hip_y,paw_x,paw_y",
    "all of them": "Trot\nTime,hip,,paw,\n,x,y,x,y\n(s),(px),(px),(px),(px)",
}


def tracks(times, heading=HEADINGS["plain"], frames=None):
    frames = range(len(times)) if frames is None else frames
    rows = (f"{time},{frame},1,2,3" for time, frame in zip(times, frames, strict=True))
    return "\n".join([heading, *rows])


@pytest.mark.parametrize("layout", HEADINGS)
def test_tracks_are_the_same_under_any_headings(table, layout):
    points, _, fps = point_tracks.read(table(tracks([0, 0.04, 0.08], HEADINGS[layout])))
    assert fps == pytest.approx(25) and list(points) == ["hip", "paw"]
    assert points["hip"].tolist() == [[0, 1], [1, 1], [2, 1]]


@pytest.mark.parametrize(
    ("unit", "times", "fps"),
    [
        ("ms", [0, 40, 80], 25),
        ("ms", [0, 1, 2], 1000),
        ("", [0, 40, 80], 25),
        ("", ["0:59.96", "1:00.00", "0:01:00.04"], 25),
        ("frames", [0, 2, 4], None),
        ("", [1, 2, 3], None),
        ("", ["", "", ""], None),
    ],
)
def test_the_unit_of_time(table, unit, times, fps):
    text = tracks(times, f"{HEADINGS['plain']}\n{unit},,,,")
    assert point_tracks.read(table(text)).fps == pytest.approx(fps)


@pytest.mark.parametrize("seed", range(40))
def test_blank_times_and_skipped_rows_keep_the_rate_and_every_frames_place(table, seed):
    dice = np.random.default_rng(seed)
    rate = dice.choice([24, 25, 29.97, 30, 60, 90, 120, 240])
    frames = np.delete(np.arange(120), dice.choice(np.arange(10, 110, 10), seed % 4, replace=False))
    times = [f"{7 + frame / rate:.3f}" for frame in frames]
    for row in dice.choice([0, 1, 5, -2, -1], seed % 3 + 1):
        times[row] = dice.choice(["", "NaN"])
    points, lines, fps = point_tracks.read(table(tracks(times, frames=frames)))
    assert fps == pytest.approx(rate, rel=0.003) and len(lines) == 120
    assert np.flatnonzero(np.isfinite(points["hip"][:, 0])).tolist() == frames.tolist()
    assert points["hip"][frames, 0].tolist() == frames.tolist()


@pytest.mark.parametrize("rate", [30, 60, 75, 90, 120, 240])
def test_coarsely_rounded_times_are_not_taken_for_skipped_frames(table, rate):
    _, lines, fps = point_tracks.read(table(tracks([f"{i / rate:.2f}" for i in range(241)])))
    assert len(lines) == 241 and fps == pytest.approx(rate, rel=0.003)


@pytest.mark.parametrize(
    ("times", "why"),
    [
        ([0, 0.1, 0.05, 0.3], "line 4: time runs backwards"),
        ([0, 0.1, 0.2, 1e9], "line 5: time leaps ahead"),
        ([0, "soon", 0.2], "line 3: 'soon' is not a time"),
    ],
)
def test_a_bad_time_is_named(table, times, why):
    with pytest.raises(UserError, match=why):
        point_tracks.read(table(tracks(times)))


@pytest.mark.parametrize("read", [paths.read, point_tracks.read])
def test_a_table_may_have_20_mb(tmp_path, read):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(20_000_001)
    assert files.LARGEST_TABLE == 20_000_000
    with pytest.raises(UserError, match="over 20 MB, the limit"):
        read(tmp_path / "large.csv")


def test_the_reported_tables(data):
    whole, blank = (
        point_tracks.read(data / "reported" / name)
        for name in ("joints.csv", "joints_empty_time.csv")
    )
    assert (whole.fps, blank.fps) == pytest.approx((30, 30), abs=0.02)
    assert paths.read(data / "reported" / "path_title.csv")[1] == [4, 5, 6]


def test_a_comma_that_may_part_thousands_or_decimals_is_named(tmp_path):
    (path := tmp_path / "a.csv").write_text('x (cm),z (cm)\n0,0\n0,"1,200"\n')
    with pytest.raises(UserError, match=r"line 3: 1,200 could be 1200 or 1\.200"):
        paths.read(path, "y")

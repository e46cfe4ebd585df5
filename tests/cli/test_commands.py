import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

import vrcanvas
from tests.support import needs
from tests.support.bvh import TEXT
from vrcanvas import settings
from vrcanvas.app.schema import SCHEMA
from vrcanvas.cli.main import main
from vrcanvas.document import database
from vrcanvas.engine.records import CLIPS

COMMAND = [sys.executable, "-m", "vrcanvas"]
PROJECT = str(needs.ROOT / "tests" / "fixtures" / "version-1.vrcanvas")


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch, clips):
    monkeypatch.chdir(tmp_path)
    for name in ("walk", "run"):
        vrcanvas.save(clips[name], f"{name}.bvh")
    (tmp_path / "stick.bvh").write_text(TEXT.replace("Frames: 3", "Frames: 4"))
    (tmp_path / "bad.bvh").write_text(TEXT.replace("10.5", "nan"))
    (tmp_path / "bad.vrcanvas").write_text(TEXT)


def test_info(capsys):
    assert main(["info", "stick.bvh", "--json", "--source-units", "in"]) == 0
    report = json.loads(capsys.readouterr().out)
    (clip,) = report["clips"]
    assert (clip["frames"], clip["fps"], clip["units"], clip["up"]) == (3, 30, "in", "y")
    assert clip["skeleton"]["parents"] == [-1, 0, 1] and "says 4 frames" in report["warnings"][0]
    assert main(["info", "walk.bvh"]) == main(["info", PROJECT]) == 0
    text = capsys.readouterr().out
    assert (
        "humanoid, 22 joints" in text and "199 frames at 60 fps" in text and "walk + run:" in text
    )


def test_convert_warns_and_keeps_the_motion(capsys):
    assert main(["convert", "stick.bvh", "out.bvh"]) == 0
    assert "warning: stick.bvh: line 22" in capsys.readouterr().err
    assert np.allclose(
        vrcanvas.load("out.bvh").points(), vrcanvas.load("stick.bvh").points(), atol=1e-6
    )


def test_splice_takes_any_number_of_clips_and_a_blend():
    assert main(["splice", "walk.bvh", "run.bvh", "-o", "a.bvh", "walk.bvh"]) == 0
    assert main(["splice", "walk.bvh", "run.bvh", "walk.bvh", "-o", "b.bvh", "--blend", "0,8"]) == 0
    assert 5 < vrcanvas.load("b.bvh").duration < vrcanvas.load("a.bvh").duration < 8.2


def test_render_shows_the_frame_asked_for():
    for frame in ("1", "20"):
        assert (
            main(["render", "run.bvh", "-o", f"{frame}.png", "--frame", frame, "--size", "300x400"])
            == 0
        )
    first, second = (np.asarray(Image.open(f"{frame}.png")).astype(int) for frame in (1, 20))
    wood = (first[..., 0] > 170) & (first[..., 0] > first[..., 2] + 60)
    assert first.shape == (400, 300, 3) and 0.03 < wood.mean() < 0.3
    assert not wood[[0, -1]].any() and not wood[:, [0, -1]].any(), "the whole figure is in view"
    assert np.abs(first - second).mean() > 2
    assert main(["render", PROJECT, "-o", "room.png", "--size", "640x360"]) == 0
    assert (np.asarray(Image.open("room.png")) > 230).all(axis=2).mean() > 0.1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("info bad.bvh", "bad.bvh: line 25: 'nan'"),
        ("info gone.bvh", "no such file"),
        ("info .", "this is a folder"),
        ("info bad.vrcanvas", "cannot read it as a project"),
        ("info walk.bvh --source-up w", "not an up axis"),
        ("convert bad.bvh out.bvh", "line 25"),
        ("convert walk.bvh out.dae", "use .bvh"),
        ("convert walk.bvh no/out.bvh", "does not exist"),
        ("splice walk.bvh -o out.bvh", "two clips or more"),
        ("splice walk.bvh run.bvh -o out.bvh --blend nan", "--blend cannot be 'nan'"),
        ("render walk.bvh -o out.jpg", "written as PNG"),
        ("render walk.bvh -o out.png --frame 0", "from 1 to 199"),
        ("render walk.bvh -o out.png --size big", "1920x1080"),
        ("replay walk.bvh", "not an input recording"),
        ("rendr", "commands: info"),
        ("bad.vrcanvas --headless", "cannot read it as a project"),
        ("a.vrcanvas b.vrcanvas", "one project at a time"),
        ("--record walk.bvh", "must end with .input"),
    ],
)
def test_errors_are_one_line_and_write_nothing(tmp_path, capsys, words, message):
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*") if path.is_file()}
    assert main(words.split()) == 1
    (error,) = capsys.readouterr().err.splitlines()
    assert message in error and ";" in error
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*") if path.is_file()} == before


def run(*words, **environment):
    clean = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    return subprocess.run(
        [*COMMAND, *words], env=clean | environment, capture_output=True, text=True, timeout=120
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
@pytest.mark.parametrize("environment", [{}, {"DISPLAY": "/nonexistent:0"}], ids=["unset", "dead"])
def test_with_no_display_the_studio_points_to_render(environment):
    result = run("walk.bvh", **environment)
    (error,) = result.stderr.splitlines()
    assert result.returncode == 1 and "no display" in error and "vrcanvas render" in error


def test_with_no_runtime_doctor_and_the_studio_say_so(tmp_path):
    nothing = {"XR_RUNTIME_JSON": str(tmp_path / "none.json")}
    result = run("doctor", "--json", **nothing)
    report = json.loads(result.stdout)
    assert (result.returncode, result.stderr, report["vr"]["frames"]) == (0, "", 0)
    assert report["gl"]["renderer"] and "OpenVR: " in report["vr"]["advice"]
    assert run("doctor", "--vr", "openxr", **nothing).returncode == 1
    (error,) = run("--vr", "openxr", "--headless", **nothing).stderr.splitlines()
    assert "OpenXR: " in error


def test_a_bad_setting_is_named(capsys):
    settings.user_file().parent.mkdir(parents=True)
    settings.user_file().write_text("vrcanvas-splice-blend soon\n")
    assert main(["--headless"]) == 1
    assert "settings.prc: line 1: vrcanvas-splice-blend cannot be 'soon'" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_headless_studio_fills_its_project_and_stops_when_told(tmp_path):
    words = [
        "new.vrcanvas",
        "walk.bvh",
        "bad.bvh",
        "--headless",
        "--vr",
        "off",
        "--record",
        "a.input",
    ]
    with subprocess.Popen([*COMMAND, *words], stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "bad.bvh: line 25" in process.stderr.readline()
            assert "Not opened: bad.bvh" in process.stderr.readline()
            time.sleep(0.2)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0 and process.stderr.read() == ""
        finally:  # or a failure would wait for it for ever
            process.kill()
    assert [
        act.clip.name for act in database.read(tmp_path / "new.vrcanvas", SCHEMA)[CLIPS].values()
    ] == ["walk"]
    assert "1 clip" in run("replay", "a.input").stdout


def test_help_loads_nothing_heavy():
    script = (
        "import sys, vrcanvas.cli.main; print({'numba', 'numpy', 'panda3d'} & set(sys.modules))"
    )
    assert needs.passes([sys.executable, "-c", script]).strip() == "set()"
    assert "splice" in run("--help").stdout

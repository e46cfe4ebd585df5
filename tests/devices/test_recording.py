import json

import numpy as np
import pytest

import vrcanvas
from tests.support import needs, studios
from tests.support.studios import line
from tools import make_examples
from tools.scripted import Hands, main_job
from vrcanvas.app.player import Player
from vrcanvas.app.schema import SCHEMA
from vrcanvas.cli.main import main
from vrcanvas.controls.state import Key
from vrcanvas.devices import recording
from vrcanvas.editor.messages import Open
from vrcanvas.instruments.canvas.records import CURVES

EXAMPLE = needs.ROOT / "examples" / "splice.input"
FIXTURE = needs.ROOT / "tests" / "fixtures" / "version-1.input"


@pytest.mark.parametrize("name", make_examples.JOBS)
def test_an_example_is_small_holds_only_input_and_is_what_its_script_writes(tmp_path, name):
    example = EXAMPLE.with_stem(name)
    make_examples.write(tmp_path / "again.input", make_examples.JOBS[name])
    again, kept = (
        list(recording.read(path, SCHEMA)[1]) for path in (tmp_path / "again.input", example)
    )
    for (new, new_events), (old, old_events) in zip(again, kept, strict=True):
        assert new.right.aim.rotation == pytest.approx(old.right.aim.rotation, abs=2e-4)
        assert new_events == old_events
    assert example.stat().st_size < {
        "splice": 20_000,
        "canvas": 40_000,
        "puppet": 120_000,
        "marionette": 60_000,
    }.get(name, 40_000)
    assert {type(event).__name__ for _, events in kept for event in events} <= {
        "Open",
        "Text",
        "Scroll",
        "Modifiers",
    }


def test_the_canvas_example_ends_with_a_performance_in_its_region(tmp_path, capsys):
    assert main(["replay", str(EXAMPLE.with_stem("canvas")), "-o", str(tmp_path / "a.bvh")]) == 0
    assert capsys.readouterr().out.endswith(
        "4 curves, 24 clips; the last made is 'jump + wave blend'\n"
    )
    clip = vrcanvas.load(tmp_path / "a.bvh")
    assert clip.fps == 60 and clip.duration == pytest.approx(2.6, abs=0.1)
    assert np.ptp(clip.world_positions()[:, 0, 2]) > 0.25


def test_the_example_replays_the_main_job_and_writes_only_what_is_asked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["replay", str(EXAMPLE), "-o", "out.bvh", "--screenshot", "end.png"]) == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["end.png", "out.bvh"]
    hips = vrcanvas.load("out.bvh").world_positions()[:, 0]
    speeds = np.linalg.norm(hips[30:] - hips[:-30], axis=1) * 2
    assert (speeds[0], speeds[-1]) == pytest.approx((1.2, 3.0), abs=0.1)


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_a_live_session_replays_to_the_same_clip(tmp_path, monkeypatch, style):
    monkeypatch.chdir(tmp_path)
    project = tmp_path / "a.vrcanvas"
    with studios.live(project=project) as hands:
        hands.drag(line(0.85))
    with studios.live(style, project=project, record=tmp_path / "job.input") as hands:
        main_job(hands, "turn", "jump", "live")
        hands.click("record")
        hands.glide(hands.along(min(hands.document[CURVES]), 0.1, 0.9))
        hands.click("record")
        vrcanvas.save(hands.workspace.last_made, "take.bvh")
    project.unlink()
    assert main(["replay", "job.input", "-o", "again.bvh"]) == 0
    assert (tmp_path / "again.bvh").read_bytes() == (tmp_path / "take.bvh").read_bytes()


def test_format_version_1_is_read():
    header, frames = recording.read(FIXTURE, SCHEMA)
    frames = list(frames)
    assert header.settings == {"vrcanvas-splice-blend": "0.4"} and len(frames) == 4
    controls, events = frames[2]
    assert controls.in_vr and controls.head.position == (0, 0, 1.6)
    assert controls.left[3:8] == (0.75, 0, True, False, (0, -1)) and not controls.right.tracked
    assert events == [("ctrl+z",), ("é",), (-1,)]


@pytest.mark.parametrize("saved", ["utf-16", "crlf", "killed"])
def test_it_reads_however_it_was_saved(tmp_path, saved):
    text = FIXTURE.read_text("utf-8")
    forms = {"utf-16": text.encode("utf-16"), "crlf": text.replace("\n", "\r\n\r\n").encode()}
    (tmp_path / "a.input").write_bytes(forms.get(saved, text.encode() + b'{"t":9,"he'))
    assert list(recording.read(tmp_path / "a.input", SCHEMA)[1]) == list(
        recording.read(FIXTURE, SCHEMA)[1]
    )


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        ("nonsense", "line 2: not a frame"),
        ('{"t": NaN}', "NaN is not a usable number"),
        ('{"t": -1}', "time runs backwards"),
        ('{"head": [1, 2]}', "line 2"),
        ('{"head": ["nan", 0, 0, 0, 0, 0, 1]}', "line 2"),
        ('{"foot": 1}', "no control 'foot'"),
        ('{"events": [["key", 5]]}', "wrong values"),
        ('{"events": [["open", [5], null, null]]}', "not text"),
        ('{"events": [["chosen", [5]]]}', "not text"),
        ('{"events": [["modifiers", [5]]]}', "not a key's name"),
        ('{"events": [["window", 0, 900]]}', "a window is not"),
        ('{"events": [["layout", "[]"]]}', "line 2"),
        ('{"events": [["offer", [1]]]}', "not a path and a summary"),
        ('{"events": [["scroll", 99999999]]}', "line 2"),
        ('{"events": [["opened", null, "gone.vrcanvas"]]}', "no such project"),
        ("[" * 100_000, "line 2"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_frame_is_one_line(tmp_path, capsys, frame, message):
    (tmp_path / "a.input").write_text(
        json.dumps({"format": "vrcanvas-input", "version": 1}) + f"\n{frame}\n"
    )
    assert main(["replay", str(tmp_path / "a.input")]) == 1
    (error,) = capsys.readouterr().err.splitlines()
    assert message in error


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "not an input recording"), ('{"format": "vrcanvas-input", "version": 5}', "is newer")],
)
def test_other_files_are_refused(tmp_path, text, message):
    (tmp_path / "a.input").write_text(text)
    with pytest.raises(ValueError, match=f"line 1: .*{message}"):
        recording.read(tmp_path / "a.input", SCHEMA)


def test_it_names_only_the_files_and_folders_that_were_used(tmp_path, monkeypatch, capsys, clips):
    monkeypatch.chdir(tmp_path)
    with studios.live() as hands:
        hands.drag(line())
    for name in ("secret plans", "mocap"):
        (tmp_path / name).mkdir()
    for name in ("a secret", "chosen", "more secrets"):
        vrcanvas.save(clips["walk"], tmp_path / "mocap" / f"{name}.bvh")
    with studios.live(record=tmp_path / "job.input") as hands:
        for widget in ("not-now", "open", "entry:mocap", "entry:chosen.bvh"):
            hands.click(widget)
        hands.draw("chosen", line())
        hands.click("export")
    text = (tmp_path / "job.input").read_text()
    assert "secret" not in text and "untitled" not in text
    assert main(["replay", "job.input", "--screenshot", "end.png"]) == 0
    said = capsys.readouterr()
    assert "1 curves, 24 clips" in said.out and not said.err


def test_format_version_2_is_read():
    _, frames = recording.read(FIXTURE.with_stem("version-2"), SCHEMA)
    assert [events for _, events in frames] == [[(True,), ("walk.bvh",)]]


def test_format_version_3_is_read():
    _, frames = recording.read(FIXTURE.with_stem("version-3"), SCHEMA)
    assert [event for _, events in frames for event in events] == [Open([]), Key("u")]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_older_recording_still_replays_to_its_end(capsys, version):
    assert main(["replay", str(FIXTURE.with_stem(f"version-{version}"))]) == 0
    assert capsys.readouterr().out.startswith("Replayed")


def test_format_version_4_is_the_present_one_and_its_events_take_effect():
    header, frames = recording.read(FIXTURE.with_stem("version-4"), SCHEMA)
    assert header.version == recording.VERSION
    player = Player(header)
    for controls, events in frames:
        player.step(controls, events)
    hands = Hands(player.studio, player.step)
    assert hands.seat.modifiers == {"middle", "shift"}
    assert hands.around.desk.pixels == (1280, 720)
    hands.time = 1.0
    hands.wait(0.2)
    assert {panel.detail for panel in hands.shown("panel")} == {"board", "scene"}
    assert hands.reach("recent:1").text == "project 2"
    assert [problem.split(":")[0] for problem in player.problems] == ["walk.bvh", "run.bvh"]

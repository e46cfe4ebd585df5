import shutil
import subprocess
import sys

import numpy as np
import pytest

from tests.support import needs, studios
from tests.support.canvases import is_on_a_page, viewport
from tests.support.deliveries import chosen_motion
from tests.support.studios import BUILT_IN, line, names, until
from tools.scripted import main_job
from vrcanvas.app.schema import SCHEMA
from vrcanvas.document import database, untitled, versions
from vrcanvas.engine.records import CHOICES, CHUNKS, CLIPS, COSTUMES, PERFORMERS, PROPS, act_of
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, JOINS, NOTES
from vrcanvas.instruments.gait.records import PICTURES

FIXTURE = needs.ROOT / "tests" / "fixtures" / "version-1.vrcanvas"
CANVAS = FIXTURE.with_stem("version-1-canvas")


def killed_at_work(*arguments):
    """Returns (curves, seconds recorded) as they were reported, up to the kill."""
    command = [sys.executable, "-m", "tests.document.worker_to_kill", *arguments]
    with subprocess.Popen(
        command, cwd=needs.ROOT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        reports = [tuple(map(float, process.stdout.readline().split())) for _ in range(9)]
        process.kill()
    return reports


def check_recovered(hands, reports):
    seconds = reports[-1][1]
    workspace = hands.workspace
    assert len(workspace.document[CURVES]) >= max(
        count for count, at in reports if at <= seconds - 1
    )
    assert names(hands)[-1] == "Mannequin take" and workspace.last_made.duration >= seconds - 1
    assert not workspace.document[CHUNKS]


def test_a_project_holds_everything_even_when_its_sources_are_gone(tmp_path, data, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sources = [
        shutil.copy(data / "cmu" / f"{name}.bvh", tmp_path) for name in ("02_01_walk", "09_01_run")
    ]
    with studios.live(paths=sources, project=tmp_path / "a.vrcanvas") as hands:
        hands.click("add-performer")
        main_job(hands, "02_01_walk", "09_01_run", "out")
        hands.click("zoom-out")
        hands.click("loop")
        before, selection = hands.document, chosen_motion(hands)
    for path in tmp_path.glob("*.bvh"):
        path.unlink()
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == ["a.vrcanvas"]

    with studios.live(project=tmp_path / "a.vrcanvas") as hands:
        after = hands.document
        for table in ("performers", "choices", "parameters", "state"):
            assert after.tables[table] == before.tables[table]
        for key, act in before[CLIPS].items():
            clip = after[CLIPS][key].clip
            assert np.array_equal(clip.points(), act.clip.points())
            assert (clip.name, clip.skeleton.space) == (act.clip.name, act.clip.skeleton.space)
        assert all(
            np.array_equal(after[CURVES][k].points, c.points) for k, c in before[CURVES].items()
        )
        assert np.array_equal(chosen_motion(hands).points(), selection.points())
        assert viewport(hands).zoom == 0.8


def test_after_a_kill_it_opens_whole_and_at_most_a_second_behind(tmp_path):
    reports = killed_at_work(str(tmp_path / "a.vrcanvas"))
    with studios.live(project=tmp_path / "a.vrcanvas") as hands:
        check_recovered(hands, reports)


def test_untitled_work_survives_a_kill_and_is_offered(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reports = killed_at_work()
    with studios.live() as hands:
        hands.click("not-now")
    with studios.live("ray") as hands:
        hands.click("resume:0")
        until(hands, lambda: "Mannequin take" in names(hands))
        check_recovered(hands, reports)
        hands.click("save-as")
        hands.click("accept")
        until(hands, lambda: hands.workspace.name == "untitled")
    assert database.read(tmp_path / "untitled.vrcanvas", SCHEMA)[CURVES]
    assert not list(untitled.folder().iterdir())


def test_untitled_work_is_discarded_only_on_a_second_press_and_never_while_open():
    with studios.live() as hands:
        hands.drag(line())
        assert untitled.leftovers(SCHEMA) == []
    with studios.live() as hands:
        hands.click("discard:0")
        assert f"{BUILT_IN} clips, 1 curve" in untitled.leftovers(SCHEMA)[0].summary
        hands.click("discard:0")
        assert untitled.leftovers(SCHEMA) == [] and not is_on_a_page(hands)


def test_browsing_clips_is_undone_but_is_not_work_to_offer_or_to_keep_a_version_of():
    with studios.live() as hands:
        hands.choose("run")
        hands.choose("jump")
        hands.click("undo")
        assert chosen_motion(hands).name != "jump"
        hands.click("redo")
        assert chosen_motion(hands).name == "jump"
    assert untitled.leftovers(SCHEMA) == [] and not versions.every()


def test_browsing_an_edited_project_is_saved_and_makes_no_version(tmp_path):
    with studios.live(project=tmp_path / "a.vrcanvas") as hands:
        hands.drag(line())
    kept = versions.every()
    with studios.live(project=tmp_path / "a.vrcanvas") as hands:
        hands.choose("jump")
    assert kept and versions.every() == kept
    with studios.live(project=tmp_path / "a.vrcanvas") as hands:
        assert chosen_motion(hands).name == "jump"


def test_format_version_1_opens_whole(tmp_path):
    with studios.live(project=shutil.copy(FIXTURE, tmp_path / "old.vrcanvas")) as hands:
        document = hands.document
        assert names(hands) == ["walk", "run", "walk + run", "take"]
        assert (len(document[CURVES]), len(document[PERFORMERS])) == (2, 2)
        assert document.parameters == {"/splice/blend": 0.35}
        assert len(document[CHOICES][hands.seat.performer].spans) == 2
        assert chosen_motion(hands).name == "walk + run"
        walk = document[CLIPS][min(document[CLIPS])].clip
        assert (walk.frames, walk.fps) == (34, 10)
        assert walk.world_positions()[-1, 0] == pytest.approx((0, -3.96, 0.92), abs=0.02)


def test_a_version_1_canvas_opens_whole():
    document = database.read(CANVAS, SCHEMA)
    tables = ("motions", "curves", "joins", "figures", "regions", "inks", "notes", "windows")
    assert [len(document.tables[table]) for table in tables] == [1, 4, 1, 3, 1, 1, 1, 1]
    curves, figures = list(document[CURVES].values()), list(document[FIGURES].values())
    assert [curve.chance for curve in curves] == pytest.approx([1, 0.4, 1.6, 1])
    assert curves[3].layer.part == "upper body" and act_of(document, curves[1].clip).clip.loops
    assert [(len(f.at), f.pin and f.pin.falloff) for f in figures] == [
        (0, 0.5),
        (2, None),
        (3, None),
    ]
    assert [note.text for note in document[NOTES].values()] == ["=1+1, répété"]
    assert [join.seconds for join in document[JOINS].values()] == [1.0]


def test_a_stored_character_opens_with_its_model_and_scenery():
    document = database.read(FIXTURE.with_stem("version-1-models"), SCHEMA)
    ((key, act),), (prop,) = document[CLIPS].items(), document[PROPS].values()
    assert list(document[COSTUMES].values()) == [key] and act.clip.morphs[30, 0] == 1
    assert len(act.body.parts[0].triangles) == 1 and prop.act.terrain.heights.max() > 0.47
    assert document.parameters == {"/performer/2/shape/tall": 0.8}


def test_format_version_2_opens_whole_with_a_record_in_pieces():
    document = database.read(FIXTURE.with_stem("version-2"), SCHEMA)
    (picture,) = document[PICTURES].values()
    assert np.array_equal(picture.pixels.ravel(), np.arange(600 * 600 * 3) % 251)
    assert len(document[CLIPS]) == len(document[PROPS]) == 1

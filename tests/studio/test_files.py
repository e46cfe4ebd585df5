"""Opening, exporting and saving from inside the studio."""

import os
import sys

import numpy as np
import pytest
import soundfile

import vrcanvas
from tests.support import studios
from tests.support.bvh import TEXT
from tests.support.canvases import is_on_a_page, motion
from tests.support.studios import BUILT_IN, line, names, notices, until
from vrcanvas import settings
from vrcanvas.editor.messages import Dropped, OpenProject, Perform
from vrcanvas.engine.records import SOUNDS
from vrcanvas.instruments.canvas.records import CURVES


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "motion library"
    (folder / "more").mkdir(parents=True)
    for number in range(1, 21):
        (folder / f"take{number}.bvh").write_text(TEXT)
    (folder / "more" / "Été.BVH").write_text(TEXT)
    (folder / "take5.bvh").write_text(TEXT.replace("10.5", "oops"))
    (folder / "._take1.bvh").write_bytes(b"\0\5\x16\7")
    (folder / "notes.txt").write_text("not motion")
    return folder


def test_a_folder_opens_from_inside_and_one_bad_file_does_not_stop_it(library, hands):
    hands.click("open")
    hands.click("entry:motion library")
    hands.click("accept")
    assert names(hands)[BUILT_IN:] == [f"take{n}" for n in range(1, 21) if n != 5] + ["Été"]
    assert "take5.bvh: line 25: 'oops'" in notices(hands) and "Opened 20 of 21" in notices(hands)
    hands.choose("Été")
    hands.click("undo")
    assert len(names(hands)) == BUILT_IN + 20 and motion(hands).name == "take1"
    hands.click("undo")
    assert len(names(hands)) == BUILT_IN, "the whole folder is one step"
    assert motion(hands).name == "idle" and hands.project.undo_label is None


def test_one_file_is_found_by_scrolling_or_by_typing_its_path(library, hands):
    hands.click("open")
    hands.click("entry:motion library")
    hands.click("entry:take20.bvh")
    hands.click("open")
    hands.click("field")
    hands.type("take3.bvh")
    hands.click("accept")
    assert names(hands)[BUILT_IN:] == ["take20", "take3"] and not is_on_a_page(hands)


def test_a_folder_is_reached_by_typing_over_its_path_and_left_by_up(library, hands):
    hands.click("open")
    hands.enter("path", "motion library/more")
    assert hands.showing("path").text == str(library / "more")
    assert [row.text for row in hands.shown("file")] == ["Été.BVH"]
    hands.click("up")
    assert [row.text for row in hands.shown("folder")] == ["more"]
    assert [row.text for row in hands.shown("file")][:2] == ["take1.bvh", "take2.bvh"]


def test_a_double_click_on_a_folder_does_not_open_what_comes_under_it(library, mouse):
    (library / "more" / "sub").mkdir()
    mouse.click("open")
    mouse.double_click("entry:motion library")
    assert mouse.showing("path").text == str(library)


def test_a_double_click_on_export_does_not_replace_a_file(tmp_path, mouse):
    (tmp_path / "old.bvh").write_text("precious")
    mouse.click("export")
    mouse.type("old")
    mouse.double_click("accept")
    assert mouse.showing("accept").text == "Replace" and "Exported" not in notices(mouse)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' names are always Unicode")
def test_a_file_whose_name_is_not_unicode_is_listed_and_opens(tmp_path, mouse):
    (tmp_path / os.fsdecode(b"caf\xe9 ##1.bvh")).write_text(TEXT)
    mouse.click("open")
    (row,) = mouse.shown("file")
    mouse.click(row.name)
    assert len(names(mouse)) == BUILT_IN + 1 and names(mouse)[-1].endswith("##1")


def test_what_is_dropped_on_the_window_opens(library, mouse):
    mouse.frame(Dropped([str(library / "take2.bvh"), str(library / "more")]))
    mouse.settle()
    assert names(mouse)[BUILT_IN:] == ["take2", "Été"]
    soundfile.write(library / "beat.wav", np.zeros(800), 8000)
    mouse.frame(Dropped([str(library / "beat.wav")]))
    mouse.settle()
    assert len(mouse.document[SOUNDS]) == 1
    project = library / "a.vrcanvas"
    mouse.frame(Dropped([str(project), str(library / "take1.bvh")]))
    assert "Choose a project by itself" in notices(mouse)
    assert OpenProject(project) not in mouse.effects
    mouse.frame(Dropped([str(project)]))
    assert OpenProject(project) in mouse.effects


def test_nothing_that_is_dropped_opens_in_a_locked_show(library, mouse):
    mouse.frame(Perform("", False))
    mouse.frame(Dropped([str(library / "take2.bvh")]))
    mouse.settle()
    assert len(names(mouse)) == BUILT_IN and "the show is locked" in notices(mouse)


def test_a_folder_that_is_not_there_leaves_the_chooser_open(mouse):
    mouse.click("open")
    mouse.type("nowhere")
    mouse.key("enter")
    assert "nowhere: cannot open it" in notices(mouse) and is_on_a_page(mouse)


def test_with_nothing_usable_there_are_still_the_built_in_clips(tmp_path):
    (tmp_path / "empty.bvh").touch()
    hands = studios.started("mouse", tmp_path, [tmp_path / "empty.bvh"])
    assert len(names(hands)) == BUILT_IN and "the file is empty" in notices(hands)
    assert hands.project.undo_label is None


def test_units_can_be_set_for_what_is_opened_next(library, mouse):
    for name in (
        "settings",
        "/source/units:in",
        "done",
        "open",
        "entry:motion library",
        "entry:take1.bvh",
    ):
        mouse.click(name)
    assert motion(mouse).skeleton.space.metres_per_unit == 0.0254


def test_export_asks_before_it_replaces_and_all_by_controller(library, tmp_path):
    (tmp_path / "idle.bvh").write_text("precious")
    with studios.live("ray") as hands:
        hands.click("export")
        assert hands.showing("field").text == "idle 2"
        hands.click("entry:idle.bvh")
        hands.click("accept")
        assert (tmp_path / "idle.bvh").read_text() == "precious"
        hands.click("accept")
        assert vrcanvas.load(tmp_path / "idle.bvh").frames == 361

        hands.click("export")
        hands.click("entry:motion library")
        hands.wait(0.1)
        for key in ("shift", "A", "more", "é", "ü", "backspace"):
            hands.click(f"key:{key}")
        hands.click("accept")
        assert (library / "Aé.bvh").exists() and "Exported idle, 361 frames" in notices(hands)


@pytest.mark.parametrize(
    ("name", "problem"), [("a?b", "cannot hold"), (" ", "Type a name"), ("no/x", "does not exist")]
)
def test_a_bad_name_is_a_notice(library, name, problem):
    with studios.live() as hands:
        hands.click("export")
        hands.type(name)
        hands.key("enter")
        assert problem in notices(hands)


def test_save_as_then_open_another_project_and_come_back(library, tmp_path):
    with studios.live("ray", project=tmp_path / "first.vrcanvas") as hands:
        workspace = hands.workspace
        hands.drag(line())
        hands.click("save-as")
        hands.type("b")
        hands.click("accept")
        until(hands, lambda: workspace.name == "b")
        hands.drag(line(0.7))
        for name, count in (("first", 1), ("b", 2)):
            hands.click("open")
            hands.click(f"entry:{name}.vrcanvas")
            until(hands, lambda name=name: workspace.name == name)
            assert len(workspace.document[CURVES]) == count
            until(hands, lambda: not hands.session._left)


def test_personal_settings_are_remembered_beside_the_users_own(library):
    settings.user_file().parent.mkdir(parents=True)
    settings.user_file().write_bytes("# mine\r\nVRCANVAS-splice-blend\t0,5\r\n".encode("utf-16"))
    with studios.live("ray") as hands:
        hands.click("settings")
        hands.click("/hands/left-handed")
    chosen = settings.read(settings.user_file())
    assert (chosen["vrcanvas-hands-left-handed"], chosen["vrcanvas-splice-blend"]) == (
        "true",
        "0,5",
    )
    assert "# mine" in settings.user_file().read_text()

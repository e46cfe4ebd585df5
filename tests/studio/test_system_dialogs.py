"""What the studio asks of the system's file dialogs. tests/devices/in_window.py opens real ones."""

import pytest

from tests.support import studios
from tests.support.bvh import TEXT
from tests.support.canvases import is_on_a_page
from tests.support.studios import BUILT_IN, names, notices
from vrcanvas.cli.main import main
from vrcanvas.editor.messages import FileDialogs, FilesChosen, SaveAs


@pytest.fixture
def desk(mouse):
    mouse.frame(FileDialogs())
    return mouse


def request(hands):
    return hands.studio.file_request


def answer(hands, *paths):
    assert request(hands)
    hands.frame(FilesChosen([str(path) for path in paths]))
    hands.settle()
    hands.wait(0.1)


def motion_files(folder, *stems):
    folder.mkdir(exist_ok=True)
    for stem in stems:
        (folder / f"{stem}.bvh").write_text(TEXT)
    return [folder / f"{stem}.bvh" for stem in stems]


def test_several_files_or_a_folder_open_and_the_next_dialog_starts_there(desk, tmp_path):
    desk.click("open")
    assert (request(desk).kind, request(desk).start) == ("files", tmp_path)
    answer(desk, *motion_files(tmp_path / "mocap", "a", "b"))
    assert names(desk)[BUILT_IN:] == ["a", "b"] and not is_on_a_page(desk)
    desk.click("open-folder")
    assert (request(desk).kind, request(desk).start) == ("folder", tmp_path / "mocap")
    answer(desk, motion_files(tmp_path / "more", "c")[0].parent)
    assert names(desk)[BUILT_IN:] == ["a", "b", "c"]


@pytest.mark.parametrize("command", ["open", "save-as"])
@pytest.mark.parametrize("leave", [answer, lambda hands: hands.key("escape")], ids=["it", "ours"])
def test_cancelling_either_window_closes_both(desk, command, leave):
    desk.click(command)
    leave(desk)
    assert request(desk) is None and not is_on_a_page(desk) and len(names(desk)) == BUILT_IN


def test_our_own_browser_is_a_click_away(desk, tmp_path):
    motion_files(tmp_path, "a")
    desk.click("open")
    desk.click("browse")
    assert request(desk) is None
    desk.click("entry:a.bvh")
    assert names(desk)[BUILT_IN:] == ["a"]


@pytest.mark.parametrize(("style", "setting"), [("ray", "true"), ("mouse", "false")])
def test_a_headset_or_the_setting_keeps_to_our_own(tmp_path, style, setting):
    hands = studios.started(style, tmp_path, files_system_dialogs=setting)
    hands.frame(FileDialogs())
    hands.click("open")
    assert request(hands) is None and hands.showing("path")


@pytest.mark.parametrize("name", ["old.vrcanvas", "new"])
def test_a_name_that_needs_no_question_of_ours_is_saved_under_at_once(desk, tmp_path, name):
    (tmp_path / "old.vrcanvas").touch()  # the system has asked about this one
    desk.click("save-as")
    assert request(desk).start == tmp_path / "untitled.vrcanvas"
    answer(desk, tmp_path / name)
    assert SaveAs((tmp_path / name).with_suffix(".vrcanvas")) in desk.effects
    assert not is_on_a_page(desk)


def test_we_ask_when_the_suffix_that_we_add_names_a_file_that_is_there(desk, tmp_path):
    (old,) = motion_files(tmp_path / "elsewhere", "old")
    desk.click("export")
    desk.click("accept")
    answer(desk, old.with_suffix(""))
    assert request(desk) is None and "Exported" not in notices(desk)
    assert "old.bvh exists" in desk.shown("warning")[0].text
    desk.click("accept")
    assert notices(desk).endswith(str(old))


def test_export_has_its_options_first_and_comes_back_to_them(desk, tmp_path):
    desk.click("export")
    assert request(desk) is None
    desk.click("/export/what:stage")
    desk.click("accept")
    assert request(desk)[2:] == (tmp_path / "stage.glb", (".glb",))
    answer(desk)
    assert desk.showing("/export/what:stage").on
    desk.click("accept")
    answer(desk, tmp_path / "shot.fbx")
    assert notices(desk) == f"Exported the stage to {tmp_path / 'shot.fbx'}"


def test_a_replay_is_given_the_answers_and_writes_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with studios.live(record=tmp_path / "job.input") as hands:
        hands.frame(FileDialogs())
        hands.click("open")
        answer(hands, *motion_files(tmp_path, "a", "b"))
        hands.click("export")
        hands.click("accept")
        answer(hands, tmp_path / "out.bvh")
    (tmp_path / "out.bvh").unlink()
    assert main(["replay", "job.input"]) == 0
    assert f"{BUILT_IN + 2} clips; the last made is 'a'" in capsys.readouterr().out
    assert not (tmp_path / "out.bvh").exists()

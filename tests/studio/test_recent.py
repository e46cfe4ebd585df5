"""Recent projects, in the File menu and in the file browser."""

import shutil

import pytest

from tests.support import needs, studios
from tests.support.studios import ever_said, line, notices, until
from vrcanvas.cli.main import main
from vrcanvas.editor import recent
from vrcanvas.instruments.canvas.records import CURVES

FIXTURE = needs.ROOT / "tests" / "fixtures" / "version-1-recent.json"


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recent.user_file().parent.mkdir(parents=True)


def listed(hands):
    hands.reach("recent:0")
    return [widget.text for widget in hands.widgets if widget.name.startswith("recent:")]


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_projects_that_were_saved_or_opened_are_listed_and_open_again(tmp_path, style):
    with studios.live() as hands:
        hands.drag(line())
        hands.click("save-as")
        hands.type("first")
        hands.click("accept")
        until(hands, lambda: hands.workspace.name == "first")
    with studios.live(style, project=tmp_path / "second.vrcanvas") as hands:
        assert listed(hands) == ["first"], "the one that is open is not offered"
        hands.click("recent:0")
        until(hands, lambda: hands.workspace.name == "first")
        assert len(hands.document[CURVES]) == 1
    assert recent.read() == [str(tmp_path / f"{name}.vrcanvas") for name in ("first", "second")]
    with studios.live(style) as hands:
        hands.click("open")
        assert listed(hands) == ["first", "second"]
        hands.click("recent:1")
        until(hands, lambda: hands.workspace.name == "second")


def test_version_1_is_read_and_a_project_that_has_gone_is_named():
    shutil.copy(FIXTURE, recent.user_file())
    with studios.live() as hands:
        assert listed(hands) == ["舞台", "tour (new)", "tour (old)"]
        hands.click("recent:2")
        assert "tour.vrcanvas is not there" in notices(hands) and hands.workspace.name is None
    assert recent.user_file().read_bytes() == FIXTURE.read_bytes()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("{", "not JSON"),
        ('{"format": "vrcanvas-recent", "version": 1, "projects": [1]}', "not a list of paths"),
        ('{"format": "vrcanvas-recent", "version": 2}', "newer than this vrcanvas"),
    ],
)
def test_a_list_that_cannot_be_read_stops_nothing_and_is_left_alone(tmp_path, text, problem):
    recent.user_file().write_text(text)
    with studios.live(project=tmp_path / "a.vrcanvas") as hands:
        until(hands, lambda: problem in ever_said(hands))
    assert recent.user_file().read_text() == text


def test_a_recording_names_only_the_one_that_was_opened_and_replays_its_clicks(tmp_path, capsys):
    with studios.live(project=tmp_path / "used.vrcanvas") as hands:
        hands.drag(line())
    recent.write([str(tmp_path / f"a secret {'plan ' * 12}.vrcanvas"), *recent.read()])
    with studios.live(record=tmp_path / "job.input") as hands:
        hands.click("recent:1")
        until(hands, lambda: hands.workspace.name == "used")
        hands.tap(hands.spot_on("save-as", 0.97))  # the menu is as wide in the replay
        hands.wait(0.6)
        hands.click("cancel")
        hands.drag(line(0.7))
    assert "secret" not in (tmp_path / "job.input").read_text()
    assert main(["replay", "job.input"]) == 0
    said = capsys.readouterr()
    assert "2 curves" in said.out and not said.err

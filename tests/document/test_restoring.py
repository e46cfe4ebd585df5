"""The Versions panel lists a project's earlier versions, and restoring one loses nothing."""

import pytest

from tests.support import needs, projects, studios
from tests.support.projects import comparable, note, records_in, soon, store_of
from tests.support.studios import ever_said, line, until
from vrcanvas.app import opening
from vrcanvas.app.player import Player
from vrcanvas.app.schema import SCHEMA
from vrcanvas.devices import recording
from vrcanvas.document import database, untitled, versions
from vrcanvas.document.stored import StoredRecord
from vrcanvas.editor.messages import RestoreVersion, VersionsChanged
from vrcanvas.errors import UserError
from vrcanvas.instruments.canvas.records import CURVES, NOTES
from vrcanvas.jobs import Job

FIXTURES = needs.ROOT / "tests" / "fixtures"


@pytest.fixture
def project(tmp_path):
    return projects.up_to_date(FIXTURES / "version-1.vrcanvas", tmp_path / "play.vrcanvas")


def rows(hands):
    return [widget for widget in hands.widgets if widget.name.startswith("version:")]


def restore(hands, summary):
    """The latest version whose summary ends so."""

    def found():
        return [row.name for row in rows(hands) if row.detail.endswith(summary)]

    until(hands, found, 120)
    name = found()[0]
    hands.click(name)
    hands.click("restore")
    until(hands, lambda: f"Restored {name.replace(':', ' ')}, of" in ever_said(hands), 120)


@pytest.mark.parametrize(("style", "is_named"), [("mouse", True), ("ray", False)])
def test_a_version_is_restored_and_so_is_what_it_replaced(tmp_path, style, is_named):
    path, record = tmp_path / "a.vrcanvas" if is_named else None, tmp_path / "day.input"
    with studios.live(style, project=path, record=record) as hands:
        first = hands.draw("walk", line())
        hands.click("undo")
        later = {hands.draw("run", line(0.6)), hands.draw("run", line(0.8))}
        hands.click("panel:versions")
        assert not hands.showing("restore") or not hands.showing("restore").enabled

        restore(hands, "then 1 curve deleted")
        assert hands.document[CURVES].keys() == {first}
        assert hands.workspace.name == ("a" if is_named else None)
        restore(hands, "2 curves, 1 performer; then replaced by an earlier version")
        assert hands.document[CURVES].keys() == later
        restore(hands, "then 1 curve deleted")
    saved = path or tmp_path / untitled.leftovers(SCHEMA)[0].path
    assert database.read(saved, SCHEMA)[CURVES].keys() == {first}

    kept = versions.every()
    header, frames = recording.read(record, SCHEMA)
    player = Player(header)
    for controls, events in frames:
        player.step(controls, events)
    workspace = player.studio.workspace
    assert workspace.document[CURVES].keys() == {first} and not player.problems
    assert versions.every() == kept


def test_versions_are_read_only_while_the_panel_is_open_and_once(tmp_path):
    def reads():
        return sum(isinstance(effect, Job) and effect.on_project for effect in hands.effects)

    hands = studios.started("mouse", tmp_path)
    hands.frame(VersionsChanged())
    assert reads() == 0
    hands.click("panel:versions")
    hands.wait(1)
    assert reads() == 1 and any("No earlier versions" in w.text for w in hands.shown("note"))
    hands.frame(VersionsChanged())
    hands.click("panel:versions")
    hands.frame(VersionsChanged())
    hands.wait(0.2)
    assert reads() == 2


def test_a_restore_that_cannot_be_done_says_why_and_changes_nothing(project):
    with studios.live(project=project) as hands:
        document = hands.document
        hands.workspace.effects.append(RestoreVersion(999))
        until(hands, lambda: "Version 999 is no longer kept" in ever_said(hands), 120)

        hands.click("record")
        hands.workspace.effects.append(RestoreVersion(1))
        until(hands, lambda: "restored while a take is being recorded" in ever_said(hands))
        hands.click("record")

        project.unlink()
        until(hands, lambda: not hands.workspace.saved)
        hands.workspace.effects.append(RestoreVersion(1))
        until(hands, lambda: "restored while your latest changes are not saved" in ever_said(hands))
        assert hands.document is document


def test_versions_that_cannot_be_read_are_said_to_be_and_can_be_tried_again(project):
    versions.store_path().parent.mkdir(parents=True, exist_ok=True)
    versions.store_path().write_text("no database" * 100)
    with studios.live(project=project) as hands:
        hands.click("panel:versions")
        until(hands, lambda: hands.showing("reread"), 120)
        assert "versions.sqlite: cannot use it" in ever_said(hands)
        versions.store_path().unlink()
        hands.click("reread")
        assert any("No earlier versions" in widget.text for widget in hands.shown("note"))


def with_a_version(project):
    """Gives it a note, and returns the version from before that."""
    with store_of(project) as store:
        store.write(note(100))
    return opening.read_version(project, versions.of_project(project)[0].number, SCHEMA, None)[1]


def test_a_restored_project_has_every_record_of_its_version_known_or_not(project):
    with projects.editing(project) as records:
        records["holograms", 77] = StoredRecord({"glow": 3})
        del records["takes", 10], records["chunks", 11]  # no version has an unfinished take
        records["state", "edited"] = StoredRecord(True)
    before, version = comparable(records_in(project)), with_a_version(project)
    with projects.editing(project) as records:
        del records["holograms", 77]
    with store_of(project) as store:
        store.restore(version)
    assert comparable(records_in(project)) == before


def test_the_file_is_left_alone_until_what_it_holds_has_been_kept(project, monkeypatch):
    def full(*_):
        raise UserError("the disk is full")

    version = with_a_version(project)
    with store_of(project) as store:
        with monkeypatch.context() as patch:
            patch.setattr(versions, "add", full)
            store.write(note(101))
            store.restore(version)
            soon(lambda: store.failing)
            assert database.read(project, SCHEMA)[NOTES].keys() == {100, 101}
        soon(lambda: not store.failing)
    assert not database.read(project, SCHEMA)[NOTES]
    (replaced,) = (kept for kept in versions.every() if kept.deleted == versions.LATER_WORK)
    assert "2 notes" in replaced.holdings

"""Whatever happens to an open project's file, the work is somewhere afterwards."""

import os
import random
import shutil
import sqlite3
import stat
import subprocess
import sys

import numpy as np
import pytest

from tests.support import needs, projects, studios
from tests.support.canvases import is_on_a_page
from tests.support.projects import note, soon, store_of
from tests.support.studios import document, ever_said, line, until
from tools.pointing import OnPanel
from vrcanvas import files
from vrcanvas.app.schema import SCHEMA
from vrcanvas.document import database, rows, untitled
from vrcanvas.document.project_file import ProjectFile
from vrcanvas.editor.messages import OpenProject
from vrcanvas.engine.records import CHUNKS, CLIPS, Chunk
from vrcanvas.errors import UserError
from vrcanvas.instruments.canvas.elements import Note
from vrcanvas.instruments.canvas.records import CURVES, NOTES

FIXTURES = needs.ROOT / "tests" / "fixtures"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="moves and limits open files")


@pytest.fixture
def project(tmp_path):
    """With two curves."""
    (tmp_path / "work").mkdir()
    return projects.up_to_date(FIXTURES / "version-1.vrcanvas", tmp_path / "work" / "play.vrcanvas")


def save_as(hands, path):
    hands.key("ctrl+s")
    hands.type(str(path))
    hands.key("enter")
    if is_on_a_page(hands):
        hands.click("accept")  # Replace
    until(hands, lambda: f"Saved as {path.stem}" in ever_said(hands))


def test_work_in_a_folder_that_is_renamed_is_rescued_and_offered(project, tmp_path):
    with studios.live(project=project) as hands:
        moved = project.parent.rename(tmp_path / "moved") / project.name
        hands.draw("run", line(0.8))
        until(hands, lambda: "they go to a rescue file" in ever_said(hands))
        (warning,) = (widget for widget in hands.widgets if widget.text == "Not saved")
        hands.point(OnPanel(*warning.rect.centre))
        assert "rescue file" in hands.seat.hint
        hands.click("quit")
        assert hands.session.quitting
    assert len(database.read(moved, SCHEMA)[CURVES]) == 2
    with studios.live(project=moved) as hands:
        assert any("Rescued from play" in widget.text for widget in hands.widgets)
        hands.click("resume:0")
        until(hands, lambda: len(document(hands)[CURVES]) == 3)
        save_as(hands, moved)
    assert len(database.read(moved, SCHEMA)[CURVES]) == 3 and not untitled.leftovers(SCHEMA)


def test_work_is_rescued_though_another_project_is_opened_at_once(project, tmp_path):
    other = shutil.copy(project, tmp_path / "other.vrcanvas")
    with studios.live(project=project) as hands:
        project.parent.rename(tmp_path / "moved")
        hands.draw("run", line(0.8))
        hands.workspace.effects.append(OpenProject(other))
        until(hands, lambda: "offered at the next start" in ever_said(hands))
        assert hands.workspace.name == "other"
    (leftover,) = untitled.leftovers(SCHEMA)
    assert "3 curves" in leftover.summary


def test_a_file_that_comes_back_gets_everything_and_the_rescue_file_goes(project, tmp_path):
    with store_of(project) as store:
        project.parent.rename(tmp_path / "away")
        store.write(note(100))
        soon(lambda: list((files.data_folder() / "rescued").glob("*.vrcanvas")))
        (tmp_path / "away").rename(project.parent)
        store.write(note(101))
        soon(lambda: not store.failing)
    assert database.read(project, SCHEMA)[NOTES].keys() == {100, 101} and not untitled.leftovers(
        SCHEMA
    )


def test_with_no_data_folder_either_work_is_rescued_among_temporary_files(project, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(project.parent))
    files.data_folder().mkdir(parents=True)
    (files.data_folder() / "rescued").write_text("in the way")
    with store_of(project) as store:
        project.unlink()
        store.write(note(100))
    (leftover,) = untitled.leftovers(SCHEMA)
    assert 100 in database.read(project.parent / leftover.path, SCHEMA)[NOTES]


def test_work_that_is_nowhere_stops_open_and_makes_quit_ask_again(project, tmp_path, monkeypatch):
    other = shutil.copy(project, tmp_path / "other.vrcanvas")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "none"))
    with studios.live(project=project) as hands:
        files.data_folder().mkdir(parents=True, exist_ok=True)
        (files.data_folder() / "rescued").write_text("in the way")
        project.unlink()
        hands.draw("run", line(0.8))
        until(hands, lambda: not hands.workspace.saving)
        hands.workspace.effects.append(OpenProject(other))
        until(hands, lambda: "before you open another" in ever_said(hands))
        hands.click("quit")
        assert not hands.session.quitting and "Quit again" in studios.notices(hands)
        save_as(hands, project)
    assert len(database.read(project, SCHEMA)[CURVES]) == 3


@pytest.mark.parametrize("alias", ["same", "symlink", "hard link"])
def test_another_account_is_turned_away_by_any_path(project, tmp_path, alias):
    other = project if alias == "same" else tmp_path / "alias.vrcanvas"
    if alias != "same":
        (other.symlink_to if alias == "symlink" else other.hardlink_to)(project)
    script = "import sys, pathlib, vrcanvas.document.claim as c; c.Claim(pathlib.Path(sys.argv[1]))"
    elsewhere = os.environ | dict.fromkeys(("HOME", "XDG_DATA_HOME", "TMPDIR"), str(tmp_path))

    def refusal():
        command = [sys.executable, "-c", script, other]
        return subprocess.run(command, env=elsewhere, capture_output=True, text=True).stderr

    with store_of(project) as store:
        store.write(note(100))
        soon(
            lambda: database.read(project, SCHEMA)[NOTES]
        )  # commits and readers leave the claim standing
        assert "open in another vrcanvas" in refusal()
        with pytest.raises(UserError, match="open in another vrcanvas"):
            ProjectFile(other)
    assert not refusal() and os.listdir(project.parent) == [project.name]  # noqa: PTH208


@pytest.mark.parametrize("how", ["renamed over", "written into", "half written"])
@pytest.mark.parametrize("edits_after", [True, False])
def test_when_an_older_copy_replaces_it_both_are_kept(project, tmp_path, how, edits_after):
    with store_of(project) as store:
        store.write(note(100))
        soon(lambda: database.read(project, SCHEMA)[NOTES])
        older = project.read_bytes()
        store.write(note(101))
        soon(lambda: 101 in database.read(project, SCHEMA)[NOTES])
        older = older[: len(older) // 2] if how == "half written" else older
        if how == "renamed over":
            (tmp_path / "download").write_bytes(older)
            (tmp_path / "download").replace(project)
        else:
            project.write_bytes(older)
        store.write(note(102) if edits_after else [])
    (copy,) = project.parent.glob("play (conflict *).vrcanvas")
    assert project.read_bytes() == older
    assert database.read(copy, SCHEMA)[NOTES].keys() == {100, 101} | (
        {102} if edits_after else set()
    )
    assert any("Both are kept" in str(news) for news in store.news())


def test_a_touch_or_an_exact_copy_is_no_conflict(project, tmp_path):
    with store_of(project) as store:
        store.write(note(100))
        soon(lambda: database.read(project, SCHEMA)[NOTES])
        project.touch()
        store.write(note(101))
        soon(lambda: 101 in database.read(project, SCHEMA)[NOTES])
        shutil.copy(project, tmp_path / "download").replace(project)
        store.write(note(102))
        soon(lambda: 102 in database.read(project, SCHEMA)[NOTES])
        with pytest.raises(UserError, match="open in another"):
            ProjectFile(project)
    assert list(project.parent.iterdir()) == [project] and not store.news()


KILLED_IN_A_COMMIT = """
import os, sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
connection.execute("PRAGMA cache_size = 1")
connection.execute("UPDATE records SET data = zeroblob(200000)")
os._exit(0)
"""


def test_save_as_over_a_link_takes_the_targets_journal_and_keeps_its_permissions(project, tmp_path):
    target = shutil.copyfile(FIXTURES / "version-1-canvas.vrcanvas", tmp_path / "old.vrcanvas")
    target.chmod(0o640)
    subprocess.run([sys.executable, "-c", KILLED_IN_A_COMMIT, target], check=True)
    (link := tmp_path / "link.vrcanvas").symlink_to(target)
    assert (journal := tmp_path / "old.vrcanvas-journal").exists()
    with store_of(project) as store:
        store.move(link)
    assert (
        not journal.exists()
        and link.is_symlink()
        and len(database.read(target, SCHEMA)[CURVES]) == 2
    )
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_a_private_project_stays_private_under_a_new_name(project, tmp_path):
    project.chmod(0o600)
    with store_of(project) as store:
        store.move(tmp_path / "new.vrcanvas")
    assert stat.S_IMODE((tmp_path / "new.vrcanvas").stat().st_mode) == 0o600


KILLED_IN_A_SAVE = """
import os, pathlib, sys
from vrcanvas.document import rows
def fill(connection):
    rows.put(connection, rows.StoredRow("chunks", 1, "", [bytes(9_000_000)]))
    os.kill(os.getpid(), 9)
rows.create(pathlib.Path(sys.argv[1]), fill, confirmed=True)
"""


def test_a_killed_save_leaves_the_old_file_and_nothing_else(project):
    before = project.read_bytes()
    assert subprocess.run([sys.executable, "-c", KILLED_IN_A_SAVE, project]).returncode == -9
    assert list(project.parent.iterdir()) == [project] and project.read_bytes() == before


def test_where_files_need_names_a_save_works_and_clears_old_litter(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE")
    (old := tmp_path / ".vrcanvas-1.part").touch()
    (busy := tmp_path / ".vrcanvas-2.part").touch()
    os.utime(old, (0, 0))
    database.create(path := tmp_path / "a.vrcanvas", note(1), SCHEMA)
    assert set(tmp_path.iterdir()) == {path, busy} and database.read(path, SCHEMA)[NOTES]


def test_a_model_leaves_with_its_last_user_and_comes_back_with_undo(tmp_path):
    path = projects.up_to_date(FIXTURES / "version-1-models.vrcanvas", tmp_path / "a.vrcanvas")
    ((key, act),) = database.read(path, SCHEMA)[CLIPS].items()
    mesh = act.clip.skeleton.model.glb[-300:]
    with store_of(path) as store:
        store.write([CLIPS.change(99, act), CLIPS.change(key, None)])
    assert database.count_records(path)["models"] == 2
    size = path.stat().st_size
    with store_of(path) as store:
        store.write([CLIPS.change(99, None)])
    assert database.count_records(path)["models"] == 1
    assert mesh not in path.read_bytes() and path.stat().st_size < size
    with store_of(path) as store:
        store.write([CLIPS.change(99, act)])
    assert (
        database.read(path, SCHEMA)[CLIPS][99].clip.skeleton.model.glb
        == act.clip.skeleton.model.glb
    )


def test_a_record_may_be_longer_than_sqlite_allows_a_row_to_be(project, monkeypatch):
    connect = sqlite3.connect

    def limited(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2 * rows.PIECE)
        return connection

    monkeypatch.setattr(sqlite3, "connect", limited)
    large = np.random.default_rng(0).random((1300, 1000), np.float32)
    with store_of(project) as store:
        store.write([CHUNKS.change(100, Chunk(0, large)), *note(101)])
    assert (
        np.array_equal(database.read(project, SCHEMA)[CHUNKS][100].rows, large) and not store.news()
    )
    with store_of(project) as store:
        store.write([CHUNKS.change(100, Chunk(0, large[:2]))])
    assert project.stat().st_size < rows.PIECE


def test_pieces_are_the_same_bytes_however_they_arrive(monkeypatch):
    monkeypatch.setattr(rows, "PIECE", 8)
    dice = random.Random(0)
    for _ in range(300):
        parts = [
            dice.randbytes(dice.choice([0, 1, 7, 8, 16, 21])) for _ in range(dice.randrange(5))
        ]
        *full, last = rows.pieces(parts)
        assert b"".join([*full, last]) == b"".join(parts)
        assert all(len(piece) == 8 for piece in full) and len(last) <= 8


def test_a_record_that_cannot_be_stored_is_named_and_stops_no_other(project):
    with store_of(project) as store:
        store.write([NOTES.change(100, Note(0, 0, {"a set"})), *note(101)])
    assert database.read(project, SCHEMA)[NOTES].keys() == {101}
    assert "record 100 of notes cannot be stored" in store.news()[0]


@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("*.vrcanvas")), ids=lambda path: path.stem)
def test_a_stored_project_is_unchanged_by_reading_and_whole_after_an_edit(tmp_path, fixture):
    def stored(path):
        contents = database.by_address(database.read(path, SCHEMA).contents())
        return {address: projects.encoded(address, value) for address, value in contents.items()}

    path = shutil.copyfile(fixture, tmp_path / "a.vrcanvas")
    with store_of(path):
        pass
    assert path.read_bytes() == fixture.read_bytes()
    with store_of(path) as store:
        store.write(note(9999))
    after = stored(path)
    assert ("notes", 9999) in after and stored(fixture).items() <= after.items()

import contextlib
import json
import random
import shutil
from pathlib import Path

import pytest

from tests.support import needs, studios
from tests.support.studios import document, line
from vrcanvas.app.schema import SCHEMA
from vrcanvas.cli.main import main
from vrcanvas.document import database, rows, untitled, versions
from vrcanvas.document.rows import StoredRow
from vrcanvas.document.versions import DAY, HOUR, Version
from vrcanvas.engine.records import CLIPS, PROPS
from vrcanvas.instruments.canvas.records import CURVES, NOTES

FIXTURES = needs.ROOT / "tests" / "fixtures"
NOW = 2_000_000_000


def listed(capsys, *words):
    capsys.readouterr()
    assert main(["versions", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def draw_and_slip(hands):
    studios.select(hands, hands.draw("run", line(0.8)))
    count = len(document(hands)[CURVES])
    hands.key("backspace")
    assert len(document(hands)[CURVES]) == count - 1


@pytest.mark.parametrize("fate", ["stays", "moves", "is deleted", "is ruined"])
def test_a_slip_and_a_quit_can_be_taken_back(tmp_path, capsys, fate):
    path = shutil.copyfile(FIXTURES / "version-1.vrcanvas", tmp_path / "a.vrcanvas")
    with studios.live(project=path) as hands:
        draw_and_slip(hands)
    if fate == "moves":
        path = path.rename(tmp_path / "b.vrcanvas")
    elif fate == "is deleted":
        path.unlink()
    elif fate == "is ruined":
        path.write_bytes(b"nothing")
    kept = listed(capsys, path)
    assert "2 curves" in kept[0]["holds"] and "2 curves" in kept[-1]["holds"]
    (number,) = [entry["version"] for entry in kept if entry["deleted_next"] == "1 curve"]
    assert main(["versions", str(path), "--restore", str(number)]) == 0
    restored = database.read(path.with_stem(f"{path.stem} (version {number})"), SCHEMA)
    assert (len(restored[CURVES]), len(restored[CLIPS])) == (3, 4)
    if fate == "is deleted":
        assert path.with_stem(f"a (version {number})").stat().st_mode & 0o077 == 0
        with studios.live(project=path) as hands:
            assert "has the old one" in studios.ever_said(hands)
    if fate == "stays":
        before = path.read_bytes()
        assert main(["versions", str(path), "--restore", str(number), "-o", str(path)]) == 1
        assert main(["versions", str(path), "--restore", "99"]) == 1
        assert path.read_bytes() == before


def test_untitled_work_has_versions_until_it_is_discarded(capsys):
    with studios.live():
        pass
    assert not listed(capsys)
    with studios.live() as hands:
        draw_and_slip(hands)
    (leftover,) = untitled.leftovers(SCHEMA)
    assert {entry["project"] for entry in listed(capsys)} == {leftover.path}
    untitled.discard(Path(leftover.path))
    assert not listed(capsys) and versions.store_path().stat().st_size < 60_000


def test_a_project_that_save_as_replaces_is_kept(tmp_path, capsys):
    path = shutil.copyfile(FIXTURES / "version-1-models.vrcanvas", tmp_path / "a.vrcanvas")
    with studios.live() as hands:
        hands.key("ctrl+s")
        hands.type(str(path))
        hands.key("enter")
        hands.click("accept")
    assert not database.read(path, SCHEMA)[PROPS]
    number = listed(capsys, path)[0]["version"]
    output = tmp_path / "b.vrcanvas"
    assert main(["versions", str(path), "--restore", str(number), "-o", str(output)]) == 0
    assert len(database.read(output, SCHEMA)[PROPS]) == 1


def contents_of(version, path):
    path.unlink(missing_ok=True)
    versions.restore(version, path)
    with rows.reading(path) as connection:
        found = [rows.get(connection, *entry) for entry in rows.addresses(connection)[0].items()]
    return {(row.kind, row.key): b"".join(row.data) for row in found}


@pytest.mark.parametrize("seed", range(3))
def test_every_version_that_is_kept_restores_exactly(tmp_path, monkeypatch, seed):
    """Two projects that share records are edited at random over months, and thinned as they go."""
    monkeypatch.setattr(versions, "RECENT", 4)
    monkeypatch.setattr(versions, "BEFORE_DELETIONS", 2)
    dice, time, truth = random.Random(seed), NOW, {}
    projects = {tmp_path / f"{name}.vrcanvas": ({}, None) for name in "ab"}
    for _ in range(60):
        time += dice.choice([1, 60, HOUR, 9 * DAY])
        path = dice.choice(list(projects))
        old, after = projects[path]
        new = {at: data for at, data in old.items() if dice.random() < 0.8}
        new |= {("notes", dice.randrange(8)): bytes([dice.randrange(6)]) for _ in range(2)}
        version = Version(0, path, "", time, "", "x" if old.keys() - new.keys() else "")
        every = [StoredRow(*at, "{}", [data]) for at, data in new.items()]
        changed = [row for row in every if old.get(row[:2]) != row.data[0]]
        number = None
        if after and dice.random() < 0.7:
            with contextlib.suppress(versions.Outdated):
                number = versions.add(version, changed, old.keys() - new.keys(), after)
        number = number or versions.add(version, every, (), None)
        projects[path], truth[number] = (new, number), new
        assert versions.of_project(path)[-1].number == number
    kept = versions.every()
    assert 4 <= len(kept) < len(truth)
    for version in kept:
        assert contents_of(version, tmp_path / "out.vrcanvas") == truth[version.number]


def test_versions_cost_one_copy_and_what_changed(tmp_path, monkeypatch):
    monkeypatch.setattr(versions, "LARGEST_PAST", 500_000)
    dice, path = random.Random(0), tmp_path / "a.vrcanvas"
    large = StoredRow("clips", 1, "{}", [dice.randbytes(3_000_000)])
    for step in range(40):
        small = StoredRow("curves", 2, str(step), [b""])
        versions.add(Version(0, path, "", NOW + step, "", ""), [large, small], (), None)
    assert versions.store_path().stat().st_size < 3_150_000
    for step in range(40, 60):
        take = StoredRow("reels", 3, "{}", [dice.randbytes(200_000)])
        versions.add(Version(0, path, "", NOW + step, "", ""), [large, take], (), None)
    assert versions.store_path().stat().st_size < 3_150_000 + 200_000 + 500_000


def test_older_versions_are_further_apart_but_those_before_a_deletion_stay():
    times = range(NOW - 90 * DAY, NOW, 600)
    history = [Version(n, Path(), "", time, "", "") for n, time in enumerate(times)]
    slip = history[-1000] = history[-1000]._replace(deleted="1 clip")
    kept = versions.worth_keeping(history, NOW)
    assert {slip.number, *(version.number for version in history[-20:])} <= kept
    assert 100 < len(kept) < 135 and history[min(kept)].time > NOW - 60 * DAY


@pytest.mark.parametrize("store_format", range(1, versions.FORMAT + 1))
def test_each_format_of_the_store_restores(tmp_path, store_format):
    versions.store_path().parent.mkdir(parents=True)
    shutil.copyfile(FIXTURES / f"version-{store_format}-versions.sqlite", versions.store_path())
    first, second, *_ = versions.every()
    versions.restore(first, tmp_path / "a.vrcanvas")
    versions.restore(second, tmp_path / "b.vrcanvas")
    assert [
        note.text for note in database.read(tmp_path / "a.vrcanvas", SCHEMA)[NOTES].values()
    ] == ["Enter"]
    assert first.deleted == "1 note" and not database.read(tmp_path / "b.vrcanvas", SCHEMA)[NOTES]

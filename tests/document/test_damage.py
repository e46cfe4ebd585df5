"""One bad record costs that record, and what cannot do without it."""

import contextlib
import random
import shutil
import sqlite3

import numpy as np
import pytest

from tests.support import needs, studios
from tests.support.studios import document, ever_said, names, until
from vrcanvas.app.schema import SCHEMA
from vrcanvas.cli.main import main
from vrcanvas.document import database, rows
from vrcanvas.engine.records import CHUNKS, CLIPS, Chunk
from vrcanvas.errors import UserError
from vrcanvas.instruments.canvas.records import CURVES

FIXTURES = needs.ROOT / "tests" / "fixtures"


def changed(tmp_path, fixture, script):
    path = tmp_path / "a.vrcanvas"
    shutil.copy(FIXTURES / f"version-1{fixture}.vrcanvas", path)
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path


def addresses(path):
    return set(database.by_address(database.load(path, SCHEMA).document.contents()))


@pytest.mark.parametrize(
    ("fixture", "kind", "field", "value", "lost"),
    [
        ("-canvas", "curves", "layer", '{"over": 999, "share": 0, "part": "head"}', ["curves"]),
        ("-canvas", "curves", "layer", '{"over": 1, "share": 0, "part": "tail"}', ["curves"]),
        ("-canvas", "curves", "chance", "-1", ["curves"]),
        ("-canvas", "figures", "pin", '{"curve": 999, "share": 0, "falloff": 1}', ["figures"]),
        ("-canvas", "figures", "at", "[1]", ["figures"]),
        ("-canvas", "joins", "shape", "[0, 7]", ["joins"]),
        ("-canvas", "regions", "method", '"magic"', ["regions"]),
        ("-canvas", "notes", "x", '"nan"', ["notes"]),
        ("-canvas", "windows", "width", "0", ["windows"]),
        ("-tracks", "tracks", "weight", "7", ["lanes", "strips"]),
        ("-tracks", "tracks", "take", "999", []),
        ("-tracks", "tracks", "performer", "999", ["lanes", "strips"]),
        ("-tracks", "reels", "joints", "[900]", ["reels", "strips"]),
        ("-tracks", "reels", "camera", "true", ["reels", "strips"]),
        ("-tracks", "sounds", "seconds", "-1", ["sounds"]),
        ("-models", "props", "mark", "null", ["props"]),
    ],
)
def test_a_damaged_record_is_named_and_costs_only_itself(
    tmp_path, fixture, kind, field, value, lost
):
    script = f"""
        UPDATE records SET json = json_set(json, '$.value.{field}', json('{value}'))
        WHERE kind = '{kind}' AND key = (SELECT max(key) FROM records WHERE kind = '{kind}')
    """
    path = changed(tmp_path, fixture, script)
    gone = addresses(FIXTURES / f"version-1{fixture}.vrcanvas") - addresses(path)
    assert sorted(table for table, _ in gone) == lost
    assert any(
        "damaged" in text or "missing" in text for text in database.load(path, SCHEMA).damage
    )


def test_a_motion_outlives_its_damaged_model(tmp_path):
    path = changed(tmp_path, "-models", "UPDATE records SET data = x'00' WHERE kind = 'models'")
    (act,) = database.load(path, SCHEMA).document[CLIPS].values()
    (whole,) = database.read(FIXTURES / "version-1-models.vrcanvas", SCHEMA)[CLIPS].values()
    assert act.clip.skeleton.model is None
    assert np.array_equal(act.clip.rotations, whole.clip.rotations)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE records SET data = substr(data, 1, 99)",
        "UPDATE records SET json = replace(json, '[22]', '[21]')",
        "UPDATE records SET json = '{'",
        "UPDATE records SET json = CAST(x'ff' AS TEXT)",
        "UPDATE records SET data = 7",
        "DELETE FROM records",
    ],
)
def test_the_studio_opens_the_rest_and_keeps_the_damaged_file(tmp_path, damage):
    first = "(SELECT min(key) FROM records WHERE kind = 'clips')"
    path = changed(tmp_path, "", f"{damage} WHERE kind = 'clips' AND key = {first}")
    before = path.read_bytes()
    with studios.live(project=path) as hands:
        assert names(hands) == ["run", "walk + run", "take"] and len(document(hands)[CURVES]) == 1
        assert "the clip of curve" in ever_said(hands)
        until(hands, lambda: "is kept beside it" in ever_said(hands))
        hands.draw("run", studios.line(0.8))
    (kept,) = tmp_path.glob("a (damaged *).vrcanvas")
    assert kept.read_bytes() == before and len(database.read(path, SCHEMA)[CURVES]) == 2


def test_info_names_the_damage_and_changes_nothing(tmp_path, capsys):
    path = changed(tmp_path, "", "UPDATE records SET json = '{' WHERE kind = 'curves'")
    before = path.read_bytes()
    assert main(["info", str(path)]) == 0
    said = capsys.readouterr().out
    assert "of curves is damaged" in said and "walk + run" in said and path.read_bytes() == before


def test_a_bad_page_or_a_lost_end_costs_only_the_records_that_were_there(tmp_path):
    generator, path = np.random.default_rng(0), tmp_path / "a.vrcanvas"
    written = {key: generator.random((40, 200), np.float32) for key in range(1, 41)}
    database.create(
        path, [CHUNKS.change(key, Chunk(0, data)) for key, data in written.items()], SCHEMA
    )
    whole, dice, costs = path.read_bytes(), random.Random(1), []
    for start in [dice.randrange(9, len(whole) // 4096) * 4096 for _ in range(20)]:
        path.write_bytes(whole[:start] + b"\xff" * 4096 + whole[start + 4096 :])
        loaded = database.load(path, SCHEMA)
        assert all(np.array_equal(c.rows, written[k]) for k, c in loaded.document[CHUNKS].items())
        costs.append(40 - len(loaded.document[CHUNKS]))
        assert bool(loaded.damage) == bool(costs[-1])
    assert 1 <= max(costs) <= 5  # a page of the table itself holds the beginnings of a few
    path.write_bytes(whole[: -5 * 4096])
    assert 35 <= len(database.load(path, SCHEMA).document[CHUNKS]) < 40


ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT"


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("PRAGMA user_version = 99", "format 99 is newer"),
        ("PRAGMA application_id = 0", "not a vrcanvas project"),
        ("DROP TABLE records", "cannot read it as a project"),
        (
            f"DROP TABLE records; CREATE VIEW records(kind, key, json, data) AS {ENDLESS}"
            " 'notes', i, '', x'' FROM n",
            "no plain table 'records'",
        ),
    ],
)
def test_what_is_no_project_of_ours_is_refused_and_left_alone(tmp_path, script, message):
    before = (path := changed(tmp_path, "", script)).read_bytes()
    with pytest.raises(UserError, match=message):
        studios.live(project=path).__enter__()
    assert path.read_bytes() == before


def test_an_endless_trigger_does_not_stop_the_saving(tmp_path):
    trigger = f"CREATE TRIGGER t AFTER INSERT ON records BEGIN {ENDLESS} count(*) FROM n; END"
    with studios.live(project=(path := changed(tmp_path, "", trigger))) as hands:
        hands.draw("run", studios.line(0.8))
    assert len(database.read(path, SCHEMA)[CURVES]) == 3


def test_a_locked_file_is_called_locked(tmp_path, monkeypatch):
    path = changed(tmp_path, "", "")
    monkeypatch.setattr(rows.connect, "__defaults__", (0.05,))
    with contextlib.closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(UserError, match="another program has it locked") as refusal:
            database.load(path, SCHEMA)
    assert "damaged" not in str(refusal.value) and not database.load(path, SCHEMA).damage

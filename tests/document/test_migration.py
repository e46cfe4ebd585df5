"""Older projects open whole, and are kept as they were before anything is written to them."""

import shutil

import numpy as np
import pytest

from tests.support import needs, projects, studios
from tests.support.deliveries import chosen_motion, plays_takes
from tests.support.projects import comparable, note, records_in, store_of, version_of
from vrcanvas.app.baking import Baking, StageState
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.migrations import MIGRATIONS
from vrcanvas.app.schema import DECLARATIONS, SCHEMA
from vrcanvas.cli.main import main
from vrcanvas.document import database, rows, untitled, versions
from vrcanvas.document.codec import Codec
from vrcanvas.document.schema import Schema
from vrcanvas.document.stored import StoredRecord, parse
from vrcanvas.document.versions import Version
from vrcanvas.engine.choice import SourceChoice, Span
from vrcanvas.engine.records import CHOICES, CLIPS, TAKES
from vrcanvas.engine.shots.records import LANES, SHOTS, STRIPS
from vrcanvas.instruments.canvas.records import CURVES, NOTES
from vrcanvas.instruments.marionette.records import STRINGINGS
from vrcanvas.instruments.puppet.records import WIRINGS
from vrcanvas.show.records import CUES

FIXTURES = needs.ROOT / "tests" / "fixtures"


@pytest.fixture
def old(tmp_path):
    return shutil.copyfile(FIXTURES / "version-1-tracks.vrcanvas", tmp_path / "a.vrcanvas")


def is_within(stored, again):
    """Whether all of some stored JSON is in the other, which may have more fields."""
    if isinstance(stored, dict):
        return all(name in again and is_within(stored[name], again[name]) for name in stored)
    if isinstance(stored, list):
        return len(stored) == len(again) and all(map(is_within, stored, again))
    return stored == again


def check_opens_whole(path):
    """A new codec keeps nothing unknown, so what it writes back was really understood."""
    loaded, stored = database.load(path, SCHEMA), records_in(path)
    assert not loaded.damage and not loaded.unknown
    SCHEMA.migrate(stored, version_of(path))
    codec, contents = Codec(SCHEMA), loaded.contents()
    contents |= codec.models_in(contents)
    assert contents.keys() == stored.keys()
    again = comparable({at: parse(codec.row_of(at, value)) for at, value in contents.items()})
    for address, (value, *data) in comparable(stored).items():
        assert is_within(value, again[address][0]), address
        assert tuple(data) == again[address][1:], address
    return loaded.document


@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("*.vrcanvas")), ids=lambda path: path.stem)
def test_every_field_of_every_fixture_is_understood(fixture):
    """Renaming a record's field changes the format. If this fails, write a migration."""
    assert check_opens_whole(fixture).contents()


def test_the_present_formats_fixture_has_every_table():
    fixture = FIXTURES / f"version-{rows.VERSION}.vrcanvas"
    assert version_of(fixture) == rows.VERSION
    assert SCHEMA.tables.keys() <= database.count_records(fixture).keys()


def test_the_fixtures_shot_has_its_range_its_path_and_its_camera():
    document = database.read(FIXTURES / "version-4.vrcanvas", SCHEMA)
    first, second = (shot for _, shot in sorted(document[SHOTS].items()))
    assert (first.fps, second.fps, len(second.markers)) == (None, 24, 2) and first.sound
    ((performer, _),) = second.marks
    frames = list(Baking(StageState(document, PARAMETERS.defaults({}))).frames(24))
    assert len(frames) == 4 * 24 + 1
    assert frames[3 * 24].place_of(performer)[:2] == pytest.approx((2, -2.5), abs=0.3)
    assert frames[24].camera.placement.position == pytest.approx((0, -6, 1.5))


@pytest.mark.parametrize("offset", [-0.4, 0.0, 0.7])
def test_a_tracks_offset_becomes_its_strips_start(old, offset):
    with projects.editing(old) as records:
        for (kind, _), record in records.items():
            if kind == "tracks":
                record.value["offset"] = offset
    document = database.read(old, SCHEMA)
    assert document[STRIPS].keys() == document[LANES].keys()
    for strip in document[STRIPS].values():
        span = np.add(document[TAKES][strip.key].span, offset)
        assert (strip.start, strip.end) == pytest.approx(span, abs=1e-6)
        assert strip.start - strip.slip == pytest.approx(offset) and strip.holds


@pytest.mark.parametrize(("name", "cues"), [("scene_11cues", 11), ("knight_mug", 0)])
def test_reported_projects_open_whole_and_stay_so_when_saved(data, tmp_path, name, cues):
    path = shutil.copyfile(data / "reported" / f"{name}.vrcanvas", tmp_path / "a.vrcanvas")
    before = check_opens_whole(path)
    assert len(before[CUES]) == cues and any(a.clip.skeleton.morphs for a in before[CLIPS].values())
    with store_of(path) as store:
        store.write(note(9999))
    after = check_opens_whole(path)
    assert version_of(path) == rows.VERSION
    assert (after[CUES], after[LANES]) == (before[CUES], before[LANES])


@pytest.mark.parametrize(
    ("part", "source"),
    [
        ([1, []], "clip"),
        ([1, [[6, 0.25, 1.0]]], "selection"),
        ([1, [[6, 0.25, 1.0]], True], "roam"),
        ([1, [], False, ""], "clip"),
        *(([1, [], False, name], name) for name in ("gait", "guide", "sketch")),
    ],
)
def test_what_a_performer_played_becomes_their_choice(tmp_path, part, source):
    path = shutil.copyfile(FIXTURES / "version-1.vrcanvas", tmp_path / "a.vrcanvas")
    with projects.editing(path) as records:
        records["state", "parts"].value = {"3": "damaged", "4": part}
    document = database.read(path, SCHEMA)
    assert document[CHOICES] == {4: SourceChoice(source, 1, tuple(Span(*span) for span in part[1]))}
    assert "parts" not in document.state


def test_whoever_was_sketched_over_keeps_their_clip(tmp_path):
    path = shutil.copyfile(FIXTURES / "version-1.vrcanvas", tmp_path / "a.vrcanvas")
    with projects.editing(path) as records:
        records["state", "parts"].value = {"4": [2, [], False, "sketch"]}
        records["overlays", 4] = StoredRecord(True)
    assert database.read(path, SCHEMA)[CHOICES] == {4: SourceChoice("clip", 2)}


def joints_at_a_second(path):
    """Of each performer, in a film of the stage."""
    state = StageState(database.read(path, SCHEMA), PARAMETERS.defaults({}))
    *_, frame = Baking(state).frames(10, seconds=1)
    return {key: frame.joints_of(key) for key in frame.performers}


def test_unmuted_tracks_with_takes_win_and_others_leave_a_performer_their_clip(old, tmp_path):
    def changed(name, **fields):
        path = shutil.copyfile(old, tmp_path / f"{name}.vrcanvas")
        with projects.editing(path) as records:
            for address in [address for address in records if address[0] in ("tracks", "reels")]:
                if not fields:
                    del records[address]
                elif address[0] == "tracks":
                    records[address].value |= fields
        return joints_at_a_second(path)[7]

    their_clip = changed("no tracks")
    assert np.abs(joints_at_a_second(old)[7] - their_clip).max() > 0.2
    assert np.allclose(changed("muted", mute=True), their_clip, atol=1e-5)
    assert np.allclose(changed("no takes", take=None), their_clip, atol=1e-5)


def test_a_reported_scene_keeps_its_tracks_setups_and_plays_what_was_heard(data, tmp_path):
    path = shutil.copyfile(data / "reported" / "scene_11cues.vrcanvas", tmp_path / "a.vrcanvas")
    stored, document = records_in(path), database.read(path, SCHEMA)
    assert (list(document[WIRINGS]), list(document[STRINGINGS])) == ([97, 171], [100])
    for key, wiring in document[WIRINGS].items():
        links = stored["tracks", key].value["wiring"]["link"]
        assert [list(link.target) for link in wiring.links] == [link["target"] for link in links]
    strings = [(each["name"], each["length"]) for each in stored["tracks", 100].value["strings"]]
    assert strings and [(each.name, each.length) for each in document[STRINGINGS][100]] == strings
    with studios.live(project=path) as hands:
        assert hands.seen.performers == (94, 95) and len(hands.document[CUES]) == 11
        assert [key for key in (94, 95) if plays_takes(hands, key)] == [94], "95's track is muted"
        assert chosen_motion(hands) is hands.document[CLIPS][54].clip
        assert "damaged" not in studios.ever_said(hands)


def test_a_studio_keeps_the_original_and_says_so_once(old):
    before, tracks = old.read_bytes(), database.read(old, SCHEMA)[LANES]
    for expected in (1, 0):
        with studios.live(project=old) as hands:
            hands.click("loop")
            studios.until(hands, lambda: version_of(old) == rows.VERSION)
            hands.click("loop")
            hands.wait(0.1)
            assert studios.ever_said(hands).count("The original, in format 1, is kept") == expected
    (copy,) = old.parent.glob("a (*")
    assert copy.read_bytes() == before and database.read(old, SCHEMA)[LANES] == tracks


def test_a_file_that_was_made_as_version_1_gives_back_what_is_deleted(tmp_path):
    path = shutil.copyfile(FIXTURES / "version-1.vrcanvas", tmp_path / "a.vrcanvas")
    size, document = path.stat().st_size, database.read(path, SCHEMA)
    with store_of(path) as store:
        store.write(
            [table.change(key, None) for table in (CURVES, CLIPS) for key in document[table]]
        )
    assert path.stat().st_size < size


def test_reading_writes_nothing(old):
    before = old.read_bytes()
    assert main(["info", str(old)]) == 0
    with store_of(old):
        pass
    assert old.read_bytes() == before and not list(old.parent.glob("a (*"))


@pytest.mark.parametrize("name", ["a", "b"])
def test_save_as_keeps_the_original_only_if_it_writes_over_it(old, name):
    before = old.read_bytes()
    with store_of(old) as store:
        store.move(old.with_stem(name))
    (original,) = set(old.parent.glob("*.vrcanvas")) - {old.with_stem(name)}
    assert original.read_bytes() == before and version_of(old.with_stem(name)) == rows.VERSION


def test_if_the_original_cannot_be_kept_it_is_not_written_to(old, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    before = old.read_bytes()
    monkeypatch.setattr(shutil, "copyfile", full)
    with store_of(old) as store:
        store.write(note(9999))
    (leftover,) = untitled.leftovers(SCHEMA)
    assert (
        old.read_bytes() == before
        and 9999 in database.read(old.parent / leftover.path, SCHEMA)[NOTES]
    )


def test_an_untitled_original_is_not_offered_and_goes_when_the_work_is_discarded(old):
    untitled.folder().mkdir(parents=True)
    before, path = old.read_bytes(), old.rename(untitled.folder() / old.name)
    with store_of(path) as store:
        store.write(note(9999))
    assert untitled.original_of(path).read_bytes() == before
    assert [leftover.path for leftover in untitled.leftovers(SCHEMA)] == [str(path)]
    untitled.discard(path)
    assert not untitled.original_of(path).exists()


def test_a_version_that_was_kept_in_an_older_format_is_migrated(old, tmp_path):
    with rows.reading(old) as connection:
        kept = [rows.get(connection, *entry) for entry in rows.addresses(connection)[0].items()]
    versions.add(Version(0, old, "", 2e9, "", "", format=2), kept, (), None)
    versions.restore(*versions.every(), restored := tmp_path / "b.vrcanvas")
    tracks = database.read(restored, SCHEMA)[LANES]
    assert tracks == database.read(old, SCHEMA)[LANES]
    assert any(wiring.links for wiring in database.read(restored, SCHEMA)[WIRINGS].values())


def curves_become_ropes(records):
    for kind, key in list(records):
        if kind == "curves":
            records["ropes", key] = records.pop((kind, key))


def test_what_a_migration_moves_is_moved_in_the_file(tmp_path):
    path = shutil.copyfile(FIXTURES / "version-1.vrcanvas", tmp_path / "a.vrcanvas")
    schema = Schema(DECLARATIONS, PARAMETERS.at, MIGRATIONS | {1: curves_become_ropes})
    with store_of(path, schema) as store:
        store.write(note(9999))
    assert database.count_records(path)["ropes"] == 2 and not database.read(path, SCHEMA)[CURVES]


def test_a_damaged_record_does_not_stop_a_migration(old):
    with projects.editing(old) as records:
        key = max(key for kind, key in records if kind == "tracks")
        records["tracks", key].value = 7
    loaded = database.load(old, SCHEMA)
    assert f"record {key} of lanes is damaged" in loaded.damage[0] and loaded.document[LANES]

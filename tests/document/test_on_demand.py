"""A studio decodes and prepares a clip when it is first used."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from tests.support import projects, studios
from tests.support.projects import comparable, note, records_in, store_of
from vrcanvas.app.schema import SCHEMA
from vrcanvas.document import database
from vrcanvas.engine import deferred_act
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import CLIPS, PERFORMERS
from vrcanvas.engine.stored_clips import PackedClip
from vrcanvas.errors import UserError
from vrcanvas.motion.builtin import locomotion
from vrcanvas.motion.stance import Stance
from vrcanvas.show.cue import Cue, PlayClip
from vrcanvas.show.records import CUES

COUNT, CUED, LAST = 40, 30, 40


@pytest.fixture(scope="module")
def walk():
    return prepare(locomotion.walk()[:20])


@pytest.fixture
def library(tmp_path, walk):
    changes = [
        CLIPS.change(key, replace(walk, clip=replace(walk.clip, name=f"walk {key}")))
        for key in range(1, COUNT + 1)
    ]
    changes += [
        PERFORMERS.change(50, Stance()),
        CUES.change(51, Cue("1", "", (PlayClip((50,), CUED),))),
    ]
    database.create(path := tmp_path / "a.vrcanvas", changes, SCHEMA)
    return path


@pytest.fixture
def decoded(monkeypatch):
    """The names of the clips that have been."""
    names, unpack = [], PackedClip.unpack

    def noting(packed):
        names.append(packed.stored.name)
        return unpack(packed)

    monkeypatch.setattr(PackedClip, "unpack", noting)
    return names


def test_opening_editing_and_saving_decode_only_what_is_shown_or_cued(library, decoded):
    with studios.live(project=library) as hands:
        hands.draw("walk 2", studios.line())
        hands.click("add-performer")
        hands.key("ctrl+s")
        hands.type(str(library.with_stem("b")))
        hands.key("enter")
        studios.until(hands, lambda: "Saved as b" in studios.ever_said(hands))
    assert sorted(decoded) == sorted(f"walk {key}" for key in (CUED, 1, 2))
    assert database.count_records(library.with_stem("b"))["clips"] == COUNT


@pytest.mark.parametrize("what", ["stage", "clips"])
def test_an_export_decodes_no_clip_in_the_studio(library, decoded, what):
    with studios.live(project=library) as hands:
        before = list(decoded)
        studios.export(hands, str(library.with_suffix(".glb")), f"/export/what:{what}")
        subject = "the stage" if what == "stage" else f"{COUNT} clips"
        assert f"Exported {subject} to" in studios.ever_said(hands)
    assert decoded == before


@pytest.mark.parametrize("fate", ["deleted", "overwritten"])
def test_a_clip_needs_its_file_no_longer_and_can_go_to_another_process(
    library, walk, decoded, fate
):
    loaded = database.load(library, SCHEMA, on_demand=True)
    if fate == "deleted":
        library.unlink()
    else:
        library.write_bytes(bytes(library.stat().st_size))
    act = pickle.loads(pickle.dumps(loaded)).document[CLIPS][LAST]
    assert act.name == f"walk {LAST}" and act.name not in decoded
    assert act.clip is act.clip and np.array_equal(act.clip.points(), walk.clip.points())
    assert (act.body, act.centre, act.heading) == (walk.body, walk.centre, walk.heading)
    renamed = replace(act, clip=replace(act.clip, name="stroll"))
    assert renamed.name == "stroll" and renamed.centre == walk.centre


def spoil(path, key):
    with projects.editing(path) as records:
        arrays = records["clips", key].arrays
        arrays["root"] = np.full_like(arrays["root"], np.nan)


def test_damage_that_shows_at_first_use_is_named_and_the_record_is_left_alone(library):
    spoil(library, 8)
    before = comparable(records_in(library))["clips", 8]
    with pytest.raises(UserError, match=r"'walk 8', record 8 of clips, is damaged \(an array"):
        database.read(library, SCHEMA)
    with studios.live(project=library) as hands:
        assert "damaged" not in studios.ever_said(hands)
        hands.choose("walk 8")
        hands.wait(0.2)
        assert "'walk 8', record 8 of clips, is damaged (an array" in studios.ever_said(hands)
        curve = hands.draw("walk 8", studios.line())
        assert studios.played(hands, curve).name == "walk 8 (damaged)"
        hands.wait(0.2)
        hands.key("ctrl+s")
        hands.type(str(library.with_stem("b")))
        hands.key("enter")
        studios.until(hands, lambda: "Saved as b" in studios.ever_said(hands))
        assert not any(" failed (" in text for text in hands.said)
    kept = comparable(records_in(library.with_stem("b")))["clips", 8]
    assert kept == before


def test_a_clip_that_cannot_be_prepared_is_named_and_still_saved(library, monkeypatch):
    def failing(clip):
        if clip.name == f"walk {LAST}":
            raise ValueError("it has no floor")
        return prepare(clip)

    monkeypatch.setattr(deferred_act, "prepare", failing)
    before = comparable(records_in(library))["clips", LAST]
    document = database.load(library, SCHEMA, on_demand=True).document
    act = document[CLIPS][LAST]
    assert act.body and act.clip.frames == 1 and "it has no floor" in document.late_damage[0]
    with store_of(library) as store:
        store.write([CLIPS.change(LAST, act), *note(99)])
    assert comparable(records_in(library))["clips", LAST] == before
    with pytest.raises(UserError, match="it has no floor"):
        _ = database.read(library, SCHEMA)[CLIPS][LAST].body

"""What a later release or an absent instrument has stored is no damage, and is never lost."""

import pickle
import shutil
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest

from tests.support import needs, projects, studios
from tests.support.projects import comparable, note, records_in, store_of
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.migrations import MIGRATIONS
from vrcanvas.app.schema import DECLARATIONS, SCHEMA
from vrcanvas.document import database, rows, untitled, versions
from vrcanvas.document.history import Project
from vrcanvas.document.schema import Schema
from vrcanvas.document.stored import StoredRecord
from vrcanvas.document.tables import Change, Table, View
from vrcanvas.engine.records import CLIPS, MOTIONS, PROPS
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.instruments.puppet.records import WIRINGS
from vrcanvas.kernels import Array
from vrcanvas.show.cue import PlayClip, PlaySound, SetValues
from vrcanvas.show.records import CUES

FIXTURE = needs.ROOT / "tests" / "fixtures" / f"version-{rows.VERSION}.vrcanvas"
CUE, SMOKE = 5000, 6000
FOG = {"kind": "fog", "density": 0.5}


def first(records, kind, condition=bool):
    return next(r for (table, _), r in records.items() if table == kind and condition(r.value))


@pytest.fixture
def grown(tmp_path):
    """With something unknown in every place that can have it."""
    path = shutil.copyfile(FIXTURE, tmp_path / "a.vrcanvas")
    with projects.editing(path) as records:
        for (kind, _), record in records.items():
            if isinstance(record.value, dict) and kind != "state":
                record.value["colour"] = [1, {"of": kind}]
            if kind != "models":
                record.arrays["heat"] = np.array([np.nan, 2], "<f2")
            record.beside["author"] = "Ann"
        first(records, "clips").value["space"]["handed"] = "left"
        first(records, "curves", lambda curve: curve["layer"]).value["layer"]["mask"] = [1, 2]
        first(records, "wirings").value["links"][0]["lag"] = 3
        first(records, "designs").value["settings"]["limp"] = 0.5
        actions = [
            {"kind": "play", "performers": [1], "clip": 1, "loop": True, "speed": 2},
            FOG,
            {"kind": "play", "performers": [2], "clip": 1, "loop": True, "speed": 3},
            {"kind": "values", "values": [["/smoke/level", 7], ["/light/level", 1.0]]},
        ]
        records["cues", CUE] = StoredRecord(first(records, "cues").value | {"deeds": actions})
        model = next(prop.value["model"] for (kind, _), prop in records.items() if kind == "props")
        records["smoke", SMOKE] = StoredRecord({"machine": model}, {"puffs": np.arange(4)})
        records["parameters", "/smoke/level"] = StoredRecord("thick")
        records["state", "smoke"] = StoredRecord({"open": True})
    return path


def test_it_opens_with_no_damage_and_new_ids_pass_the_unknown_ones(grown):
    loaded = database.load(grown, SCHEMA)
    assert not loaded.damage
    assert loaded.document[CUES][CUE].actions == (
        PlayClip((1,), 1),
        PlayClip((2,), 1),
        SetValues((("/light/level", 1.0),)),
    )
    assert "/smoke/level" not in loaded.document.parameters
    assert Project(loaded.document).new_id() > SMOKE


@pytest.mark.parametrize("route", ["saving", "save as", "rescue", "version", "replaced"])
def test_it_is_untouched_by_every_way_of_saving(grown, tmp_path, route):
    before, result = comparable(records_in(grown)), tmp_path / "b.vrcanvas"
    every_record_again = database.read(grown, SCHEMA).contents()
    if route == "replaced":
        with store_of(shutil.copyfile(FIXTURE, tmp_path / "other.vrcanvas")) as store:
            store.move(grown)
    else:
        with store_of(grown) as store:
            if route == "rescue":
                grown.unlink()
            store.write([*every_record_again, *note(7000)])
            if route == "save as":
                store.move(result)
    if route == "saving":
        result = grown
    elif route == "rescue":
        (leftover,) = untitled.leftovers(SCHEMA)
        result = tmp_path / leftover.path
    elif route in ("version", "replaced"):
        versions.restore(versions.of_project(grown)[-1], result)
        before = {at: record for at, record in before.items() if not SCHEMA.is_unfinished(at[0])}
    after = comparable(records_in(result))
    assert {address: after.get(address) for address in before} == before


def test_unknown_fields_survive_edits_of_their_own_record_and_an_undone_deletion(grown):
    document = database.read(grown, SCHEMA)
    clip_key, act = min(document[CLIPS].items())
    curve_key, curve = next(item for item in document[CURVES].items() if item[1].layer)
    track_key, wiring = min(document[WIRINGS].items())
    link, *others = wiring.links
    wiring = wiring._replace(links=(*others, link._replace(gain=2.0)))
    with store_of(grown) as store:
        store.write([CURVES.change(curve_key, None), CLIPS.change(clip_key, None)])
        projects.soon(lambda: ("curves", curve_key) not in records_in(grown))
        store.write(
            [
                MOTIONS.change(clip_key, replace(act, clip=replace(act.clip, name="new"))),
                CURVES.change(curve_key, replace(curve, layer=curve.layer._replace(share=0.125))),
                WIRINGS.change(track_key, wiring),
            ]
        )
    records = records_in(grown)
    clip, layer = records["motions", clip_key], records["curves", curve_key].value["layer"]
    assert (clip.value["name"], clip.value["space"]["handed"]) == ("new", "left")
    assert clip.arrays["heat"][1] == 2 and clip.beside == {"author": "Ann"}
    assert (layer["share"], layer["mask"]) == (0.125, [1, 2])
    *unmoved, moved = records["wirings", track_key].value["links"]
    assert (moved["gain"], moved["lag"]) == (2, 3)
    assert unmoved and not any("lag" in link for link in unmoved)


def test_editing_a_cue_keeps_its_unknown_actions_and_each_actions_own_fields(grown):
    actions = (PlaySound(1), PlayClip((2,), 1, False), SetValues((("/light/level", 0.5),)))
    cue = database.read(grown, SCHEMA)[CUES][CUE]
    with store_of(grown) as store:
        store.write([CUES.change(CUE, cue._replace(actions=actions))])
    assert records_in(grown)["cues", CUE].value["deeds"] == [
        {"kind": "sound", "sound": 1, "how": "once"},
        FOG,
        {"kind": "play", "performers": [2], "clip": 1, "loop": False, "speed": 3},
        {"kind": "values", "values": [["/smoke/level", 7], ["/light/level", 0.5]]},
    ]


def test_a_model_that_only_an_unknown_record_uses_stays(grown, tmp_path):
    model = ("models", records_in(grown)["smoke", SMOKE].value["machine"])
    with store_of(grown) as store:
        store.write([PROPS.change(key, None) for key in database.read(grown, SCHEMA)[PROPS]])
        store.move(tmp_path / "b.vrcanvas")
    assert model in records_in(grown) and model in records_in(tmp_path / "b.vrcanvas")


def test_a_studio_works_on_it_and_says_nothing_of_damage(grown):
    with studios.live(project=grown) as hands:
        hands.click("shot:1")
        hands.click("mute:Legs")
        assert "damaged" not in studios.ever_said(hands)
    assert ("smoke", SMOKE) in records_in(grown) and list(grown.parent.glob("a (*")) == []


class Swing(NamedTuple):
    seconds: float
    rope: Array
    riders: dict[int, PlaySound]


SWINGS = Table("swings", int, Swing, noun="swing")


def test_an_outside_table_takes_one_line_and_outlives_its_instrument(tmp_path):
    schema = Schema([*DECLARATIONS, SWINGS, View("swing", int)], PARAMETERS.at, MIGRATIONS)
    schema, path = pickle.loads(pickle.dumps(schema)), tmp_path / "a.vrcanvas"
    swing = Swing(np.float64(2), np.arange(6).reshape(2, 3), {4: PlaySound(1)})
    database.create(path, [SWINGS.change(1, swing), Change("state", "swing", "high")], schema)
    with store_of(path, SCHEMA) as store:
        store.write(note(2))
        store.move(tmp_path / "b.vrcanvas")
    document = database.read(tmp_path / "b.vrcanvas", schema)
    again = document[SWINGS][1]
    assert (again.seconds, again.riders) == (2.0, swing.riders) and (again.rope == swing.rope).all()
    assert "swing" not in document.state  # it does not fit its view
    assert schema.holdings(database.count_records(path)) == "1 note, 1 swing"


def test_two_tables_cannot_share_a_name():
    with pytest.raises(ValueError, match="'clips' is taken"):
        Schema([*DECLARATIONS, Table("clips", int, Swing)], PARAMETERS.at, MIGRATIONS)

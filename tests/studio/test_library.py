"""The Library panel: finding clips, putting them in order, and carrying them to the stage."""

import contextlib
import math
import time
from dataclasses import replace

import numpy as np
import pytest

import vrcanvas
from tests.support import studios
from tests.support.canvases import clip_shown
from tests.support.engines import add_to_palette, pictured_clips, thumbnails_of
from tests.support.studios import BUILT_IN, names, notices, one_step, shown
from tools.scripted import Hands
from vrcanvas.app.player import Player
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.thumbnail_maker import ThumbnailMaker
from vrcanvas.controls.state import Scroll
from vrcanvas.devices.recording import Header
from vrcanvas.document import database
from vrcanvas.engine.act import prepare
from vrcanvas.engine.portrait import portrait
from vrcanvas.engine.records import CLIPS, PERFORMERS
from vrcanvas.engine.stored_clips import PackedClip
from vrcanvas.jobs import Job
from vrcanvas.motion import titles
from vrcanvas.motion.stance import Stance

STORED = 120  # clips


@pytest.fixture(params=["mouse", "ray"])
def pointing(request, tmp_path):
    return studios.started(request.param, tmp_path)


@pytest.fixture
def animals(data, tmp_path):
    paths = [data / "gltf" / name for name in ("Fox.glb", "Quaternius_Horse.glb")]
    return studios.started("mouse", tmp_path, [*paths, data / "cmu" / "02_01_walk.bvh"])


@pytest.fixture
def stored(tmp_path, clips):
    walk = prepare(clips["walk"][:20])
    changes = [
        CLIPS.change(key, replace(walk, clip=replace(walk.clip, name=f"walk {key}")))
        for key in range(1, STORED + 1)
    ]
    database.create(
        path := tmp_path / "a.vrcanvas", [*changes, PERFORMERS.change(200, Stance())], SCHEMA
    )
    return path


@pytest.fixture
def decoded(monkeypatch):
    """The names of the clips that this process has decoded."""
    found, unpack = [], PackedClip.unpack
    monkeypatch.setattr(PackedClip, "unpack", lambda it: found.append(it.stored.name) or unpack(it))
    return found


def cards(hands):
    return [card.text for card in hands.shown("card") if card.is_in_view]


def groups(hands):
    return [(group.text, int(group.detail)) for group in hands.shown("group")]


def take_up(hands, clip):
    hands.point(hands.spot_on(f"clip:{clip}", 0.3))
    hands.wait(0.5)
    hands.press()
    hands.glide([hands.spot_on(f"clip:{clip}", 0.9)] * 2)


def put_down(hands):
    hands.release()
    hands.settle()


def test_it_searches_as_you_type(hands):
    everything = cards(hands)
    hands.click("library-search")
    hands.type("wa")
    hands.wait(0.1)
    assert {"walk", "wave"} <= set(cards(hands)) and all("wa" in card for card in cards(hands))
    hands.type("v")
    hands.wait(0.1)
    assert cards(hands) == ["wave"]
    hands.type("q")
    hands.wait(0.1)
    assert not cards(hands) and "No clip matches “wavq”." in [w.text for w in hands.shown("note")]
    hands.click("library-clear")
    assert cards(hands) == everything


def test_clips_are_grouped_by_character_or_file_and_lose_their_armatures(animals):
    animals.click("fold-all")
    assert groups(animals) == [("Fox", 3), ("Quaternius Horse", 13), ("Mannequin", 1)]
    assert not cards(animals)
    animals.enter("library-search", "HORSE wálk")
    (card,) = animals.shown("card")
    assert (card.text, card.name) == ("Walk", "clip:AnimalArmature|Walk")
    animals.click("library-clear")
    animals.click("group:Fox")
    assert cards(animals) == ["Survey", "Walk", "Run"]
    animals.click("group:file")
    animals.click("fold-all")
    assert [title for title, _ in groups(animals)] == ["Fox", "Quaternius_Horse", "02_01_walk"]
    animals.click("group:none")
    assert not groups(animals) and animals.shown("card")[0].detail == "3.4 s · Fox"


def test_it_sorts_by_name_length_and_age(mouse):
    lengths = {act.name: act.clip.duration for act in mouse.document[CLIPS].values()}
    orders = {
        "name": sorted(lengths),
        "length": sorted(lengths, key=lengths.get),
        "newest": names(mouse)[::-1],
        "own": names(mouse),
    }
    for sort, expected in orders.items():
        mouse.click(f"sort:{sort}")
        assert cards(mouse)[:8] == expected[:8], sort


def test_a_drag_reorders_it_in_one_step_and_chooses_nothing(pointing):
    first, second, third, *_ = cards(pointing)
    with one_step(pointing):
        take_up(pointing, third)
        pointing.point(pointing.spot_on(f"clip:{second}", 0.5, 0.25))
        put_down(pointing)
    assert cards(pointing)[:3] == [first, third, second]
    assert clip_shown(pointing, pointing.seat.performer).name == first
    pointing.click("undo")
    assert cards(pointing)[:3] == [first, second, third]


def test_its_order_and_its_sorting_are_saved(stored):
    with studios.live(project=stored) as hands:
        hands.click("sort:name")
        assert cards(hands)[:10] == [f"walk {number}" for number in range(1, 11)]
        hands.click("sort:newest")
        take_up(hands, "walk 120")
        hands.point(hands.spot_on("clip:walk 118", 0.5, 0.8))
        put_down(hands)
        hands.click("group:none")
        hands.choose("walk 119")
    with studios.live(project=stored) as hands:
        hands.wait(0.2)
        assert cards(hands)[:4] == ["walk 119", "walk 118", "walk 120", "walk 117"]
        assert not groups(hands)


def test_page_down_and_page_up_move_through_it(mouse):
    top = cards(mouse)
    mouse.key("page_down")
    mouse.wait(0.1)
    assert top[0] not in cards(mouse) and names(mouse)[len(top)] in cards(mouse)
    mouse.key("page_up")
    mouse.wait(0.1)
    assert cards(mouse) == top


def test_a_clip_that_is_dropped_on_a_performer_is_played_by_them_alone(pointing):
    first = pointing.seat.performer
    pointing.click("add-performer")
    pointing.wait(1)
    second = pointing.seat.performer
    with one_step(pointing):
        take_up(pointing, "run")
        pointing.point_at(pointing.performer(first))
        pointing.wait(1)
        assert pointing.seat.hint == "Let go to have Mannequin play run."
        (ring,) = pointing.overlay.wires
        assert math.dist(ring.points.mean(axis=0)[:2], pointing.seen.marks[first][:2]) < 0.05
        put_down(pointing)
    assert [clip_shown(pointing, key).name for key in (first, second)] == ["run", "idle"]
    assert not pointing.overlay.wires
    assert [card.text for card in pointing.shown("card") if card.on] == ["run"]


def test_a_clip_that_is_dropped_on_the_floor_is_a_new_performer_there(pointing):
    first = pointing.seat.performer
    with one_step(pointing):
        take_up(pointing, "walk")
        pointing.point_at(pointing.around.floor.outward((0.6, -0.2, 0.0)))
        assert "add a performer here" in pointing.seat.hint and pointing.overlay.ghosts
        put_down(pointing)
    _, new = pointing.seen.performers
    assert pointing.seen.marks[new][:2] == pytest.approx((0.6, -0.2), abs=0.1)
    assert [clip_shown(pointing, key).name for key in (first, new)] == ["idle", "walk"]


def test_a_clip_that_is_dropped_on_another_panel_changes_nothing(pointing):
    take_up(pointing, "walk")
    pointing.point(pointing.widget("play"))
    put_down(pointing)
    assert pointing.project.undo_label is None and len(pointing.seen.performers) == 1


def test_escape_gives_up_a_drag_to_the_stage(mouse):
    take_up(mouse, "walk")
    mouse.point_at(mouse.around.floor.outward((0.6, -0.2, 0.0)))
    mouse.key("escape")
    put_down(mouse)
    assert mouse.project.undo_label is None and len(mouse.seen.performers) == 1


def test_its_menu_adds_a_performer_and_deletes_and_says_what_went(hands):
    hands.open_menu_of(hands.widget("clip:run"))
    assert hands.project.undo_label is None, "asking for the menu chooses nothing"
    hands.click("clip-add")
    hands.point(hands.widget("fit"))
    assert [clip_shown(hands, key).name for key in hands.seen.performers] == ["idle", "run"]
    with one_step(hands):
        hands.open_menu_of(hands.widget("clip:walk"))
        hands.click("clip-delete")
        assert "Deleted the clip walk. Undo brings it back." in notices(hands)
    assert "walk" not in cards(hands) and len(names(hands)) == BUILT_IN - 1


def test_a_double_click_renames(hands):
    hands.double_click("clip:walk")
    hands.type("amble")
    hands.key("enter") if hands.style == "mouse" else hands.click("key:enter")
    hands.wait(0.2)
    assert "amble" in cards(hands) and "walk" not in names(hands)
    hands.click("undo")
    assert "walk" in cards(hands)


@pytest.mark.parametrize("keys", [["escape"], ["ctrl+a", "backspace", "enter"]])
def test_a_renaming_that_is_given_up_or_left_empty_changes_nothing(mouse, keys):
    mouse.open_menu_of(mouse.widget("clip:walk"))
    mouse.click("clip-rename")
    mouse.type("amble")
    for key in keys:
        mouse.key(key)
        mouse.wait(0.1)
    assert "walk" in cards(mouse) and mouse.project.undo_label is None


def test_a_new_clip_is_shown_whatever_is_folded(mouse, clips):
    mouse.click("fold-all")
    add_to_palette(mouse, prepare(clips["run"]))
    mouse.wait(0.3)
    assert "run 2" in cards(mouse) and "run 2 is in the library." in notices(mouse)


def test_an_empty_library_says_what_to_do(tmp_path):
    player = Player(Header({}, str(tmp_path)))
    hands = Hands(player.studio, player.step)
    hands.wait(0.2)
    assert any(note.text.startswith("No clips yet. Open") for note in hands.shown("note"))
    hands.click("library-open")
    assert hands.showing("cancel")


def test_browsing_decodes_nothing_and_a_preview_waits_for_a_job(stored, decoded):
    with studios.live(project=stored) as hands:
        hands.point(hands.widget("clip:walk 3"))
        before = list(decoded)
        while not hands.showing(f"clip:walk {STORED}"):
            hands.frame(Scroll(-2))
        hands.click("sort:length")
        hands.enter("library-search", "77")
        hands.point(hands.widget("clip:walk 77"))
        hands.settle()
        hands.wait(0.1)
        assert shown(hands).act.name == "walk 77" and decoded == before == ["walk 1"]


def test_only_rows_in_view_are_pictured_and_never_by_the_studios_jobs(mouse):
    mouse.effects.clear()
    mouse.wait(1)
    assert not mouse.overlay.panels.thumbnails, "nobody is drawing"
    assert not [effect for effect in mouse.effects if isinstance(effect, Job)]
    laid_out = [card.text for card in mouse.shown("card")]
    assert [mouse.document[CLIPS][key].name for key in pictured_clips(mouse)] == laid_out
    pictures = mouse.overlay.panels.thumbnails.values()
    assert len(pictures) == len(laid_out) < BUILT_IN
    assert len({picture.tobytes() for picture in list(pictures)[:6]}) == 6
    assert pictured_clips(mouse) == []


def test_pictures_are_made_in_another_process(stored, decoded):
    with studios.live(project=stored) as hands, contextlib.closing(ThumbnailMaker()) as maker:
        deadline = time.monotonic() + 120
        while len(hands.overlay.panels.thumbnails) < len(hands.shown("card")):
            assert time.monotonic() < deadline and not hands.workspace.busy
            maker.update(thumbnails_of(hands))
            hands.frame()
            time.sleep(0.05)
        assert len(hands.shown("card")) > 8 and decoded == ["walk 1"]


def test_a_picture_has_its_characters_own_texture_and_a_telling_pose(data, clips):
    def body_of(picture):
        """Its pixels that are warmer than the backdrop."""
        return picture[..., 0].astype(int) - picture[..., 2] > 20

    fox = portrait(vrcanvas.load(data / "gltf" / "Fox.glb"))
    assert (fox.shape, fox.dtype) == ((96, 96, 4), np.uint8)
    red, green, blue, _ = np.median(fox[body_of(fox)], axis=0)
    assert red > 180 and 0.4 * red < green < 0.75 * red and blue < 0.4 * red, "orange fur"
    assert np.ptp(body_of(fox).nonzero()[1]) > 70, "from the side, across the whole picture"
    widths = {name: np.ptp(body_of(portrait(clips[name])).nonzero()[1]) for name in ("idle", "run")}
    assert widths["run"] > 1.3 * widths["idle"]


@pytest.mark.parametrize(
    ("parts", "name"),
    [
        (["walk"], "walk"),
        (["Rig|Walk", "Rig|Gallop"], "Walk + Gallop"),
        (["walk", "run", "jump", "wave", "walk"], "walk to wave"),
        (["guided 2"] * 10, "guided 2 sequence"),
        (["idle to bow", "walk + run", "walk", "turn to kick"], "idle to kick"),
    ],
)
def test_joined_motions_get_short_names(parts, name):
    assert titles.joined(parts) == name


def test_shortcuts_work_from_the_search_and_what_it_hides_is_told_of(mouse, data):
    mouse.click("library-search")
    mouse.type("wave")
    mouse.key("ctrl+o")
    mouse.wait(0.2)
    mouse.type(str(data / "cmu" / "09_01_run.bvh"))
    mouse.key("enter")
    mouse.wait(0.3)
    assert "09_01_run is in the library. Clear the search to see it." in notices(mouse)

"""Joins, cycles, and editing curves without breaking them."""

import numpy as np
import pytest

import vrcanvas
from tests.support import studios
from tests.support.canvases import (
    beats,
    curve_at,
    good_places,
    motion,
    playheads,
    points_seen,
    selection,
    signs,
)
from tests.support.studios import (
    BUILT_IN,
    graph,
    joined,
    line,
    names,
    notices,
    one_step,
    played,
    select,
    shown,
)
from tools.scripted import loop, on_sheet, pull_pose, wavy
from vrcanvas.engine.records import MOTIONS
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, JOINS, NOTES
from vrcanvas.instruments.canvas.tools.joins import badge_share


def wiring(hands):
    return {key: (curve.start, curve.end) for key, curve in hands.document[CURVES].items()}


def assert_ends_meet(hands):
    places = {}
    for curve in hands.document[CURVES].values():
        for node, at in curve.ends:
            assert places.setdefault(node, at) == pytest.approx(at, abs=1e-6)


def test_curves_snap_at_either_end_into_forks_merges_and_cycles(hands):
    first, back, branch = graph(hands)
    merging = hands.draw("jump", wavy(on_sheet(0.7, 0.8), hands.on_curve(branch, 1)))
    sibling = hands.draw("wave", wavy(hands.on_curve(merging, 0), on_sheet(0.3, 0.9), 10))
    nodes = wiring(hands)
    assert nodes[back] == nodes[first][::-1] and nodes[branch][0] == nodes[first][1]
    assert nodes[merging][1] == nodes[branch][1] and nodes[sibling][0] == nodes[merging][0]
    assert_ends_meet(hands)


def test_a_drag_round_a_cycle_plays_as_a_seamless_loop(hands):
    first, back, _ = graph(hands)
    hands.drag(hands.along(first, 0.5, 1) + hands.along(back, 0, 1) + hands.along(first, 0, 0.6))
    assert selection(hands) == ((first, 0, 1), (back, 0, 1))
    clip, path, visited = shown(hands).act.clip, [], set()
    for _ in range(int(2.2 * clip.duration * 30)):
        hands.frame()
        path.append(points_seen(hands))
        visited.add(playheads(hands)[-1].curve)
    usual = np.linalg.norm(
        np.diff(played(hands, first).at_rate(30).points(), 2, axis=0), axis=2
    ).max()
    assert np.linalg.norm(np.diff(path, 2, axis=0), axis=2).max() < 1.3 * usual
    assert visited == {first, back} and clip.name == "walk + turn loop"


def test_a_curve_that_comes_back_to_its_start_is_a_cycle(hands):
    curve = hands.draw("turn", loop(on_sheet(0.5, 0.5), 150, 110))
    select(hands, curve)
    assert len(set(wiring(hands)[curve])) == 1 and shown(hands).act.clip.loops


def test_joins_are_graded_and_their_blend_can_be_sketched(hands):
    first, back, branch = graph(hands, branch="idle")
    assert signs(hands)[back].badges == ((first, "good"),)
    assert signs(hands)[branch].badges == ((first, "poor"),)
    hands.tap(hands.on_curve(branch, badge_share(hands.document[CURVES][branch], 0)))
    assert any(w.text.startswith("Poor join") for w in hands.widgets)
    hands.click("join-play")
    usual = motion(hands)
    with one_step(hands):
        hands.slide("join-length", 0.5)
    longer = motion(hands)
    with one_step(hands):
        shares = wavy((0.05, 0.9), (0.25, 0.12), 0) + wavy((0.25, 0.12), (0.95, 0.09), 0)
        hands.drag([hands.spot_on("blend-pad", *share) for share in shares])
    (join,) = hands.document[JOINS].values()
    assert join.seconds == pytest.approx(1, abs=0.06) and join.shape[12] > 0.85
    assert longer.frames < usual.frames - 10
    assert not np.array_equal(motion(hands).rotations, longer.rotations)
    hands.click("join-reset")
    assert np.array_equal(motion(hands).rotations, usual.rotations)


def test_good_places_light_up_and_a_stroke_joins_there(hands):
    walk = hands.draw("walk", wavy(on_sheet(0.08, 0.3), on_sheet(0.92, 0.3), 10))
    hands.choose("turn")
    hands.point(hands.on_curve(walk, 0.5))
    hands.settle()
    leaving, grade, _ = good_places(hands)[1]
    x, y = hands.on_curve(*leaving)
    with one_step(hands):
        hands.point((x, y))
        hands.press()
        hands.glide(wavy((x, y), (x + 60, y + 200), 0))
        hands.settle()
        hands.frame()
        arriving = good_places(hands)[-1][0]
        hands.glide(wavy((x + 60, y + 200), hands.on_curve(*arriving), 0))
        hands.release()
        hands.settle()
    _, middle, last, drawn = sorted(wiring(hands))
    assert grade == "good" and wiring(hands)[drawn] == wiring(hands)[middle]
    assert signs(hands)[drawn].badges == ((walk, "good"),)
    assert [grade for _, grade in signs(hands)[last].badges] == ["good"] * 2
    assert_ends_meet(hands)


def test_moving_and_reshaping_keep_every_join(hands):
    first, back, branch = graph(hands)
    nodes, before = wiring(hands), hands.on_curve(back, 0.5)
    hands.click("move")
    with one_step(hands):
        hands.drag(wavy(before, (before[0] + 40, before[1] + 90), 0))
    assert hands.on_curve(back, 0.5) == pytest.approx((before[0] + 40, before[1] + 90), abs=8)
    with one_step(hands):
        hands.drag(wavy(hands.on_curve(first, 1), on_sheet(0.6, 0.1), 0))
    assert hands.on_curve(branch, 0) == pytest.approx(on_sheet(0.6, 0.1), abs=8)
    hands.click("shape")
    x, y = hands.on_curve(branch, 0.5)
    with one_step(hands):
        hands.drag(wavy((x, y), (x, y + 150), 0))
    assert curve_at(hands, (x, y + 150)) == branch
    assert wiring(hands) == nodes
    assert_ends_meet(hands)


def test_escape_takes_a_move_back(mouse):
    curve = mouse.draw("walk", line())
    before = mouse.document[CURVES][curve]
    mouse.key("m")
    mouse.point(mouse.on_curve(curve, 0.5))
    mouse.press()
    mouse.glide([on_sheet(0.8, 0.8)])
    mouse.key("escape")
    mouse.release()
    assert mouse.document[CURVES][curve] is before
    assert mouse.project.undo_label == "draw a curve"


def test_an_end_dropped_on_another_joins_and_only_detach_parts_them(hands):
    one, two = hands.draw("walk", line(0.3)), hands.draw("run", line(0.7))
    hands.click("move")
    with one_step(hands):
        hands.drag(wavy(hands.on_curve(two, 0), hands.on_curve(one, 1), 0))
    assert wiring(hands)[two][0] == wiring(hands)[one][1]
    assert_ends_meet(hands)
    select(hands, two)
    with one_step(hands):
        hands.click("detach")
    assert not set(wiring(hands)[one]) & set(wiring(hands)[two])


def test_the_halves_of_a_cut_play_as_the_whole_did(hands, clips):
    one, two = joined(hands, "jump", "idle")
    hands.click("cut")
    with one_step(hands):
        hands.tap(hands.on_curve(one, 0.45))
    tail = max(wiring(hands))
    assert wiring(hands)[tail] == (wiring(hands)[one][1], wiring(hands)[two][0])
    hands.click("draw")
    hands.drag(hands.along(one, 0, 1) + hands.along(tail, 0, 1))
    assert np.allclose(
        motion(hands).points(),
        clips["jump"].points(),
        atol=1e-4,
    )
    assert_ends_meet(hands)


def test_duplicates_are_joined_to_each_other_and_keep_their_keys(mouse):
    one, two = joined(mouse)
    mouse.click("pose")
    pull_pose(mouse, two, 0.6, mouse.on_curve(one, 0.5))
    mouse.click("draw")
    mouse.drag(mouse.along(one, 0.3, 1) + mouse.along(two, 0, 0.6))
    with one_step(mouse):
        mouse.click("duplicate")
    a, b = sorted(wiring(mouse))[2:]
    assert wiring(mouse)[a][1] == wiring(mouse)[b][0] != wiring(mouse)[one][1]
    assert np.array_equal(played(mouse, a).rotations, played(mouse, one).rotations)
    mouse.click("erase")
    mouse.tap(mouse.on_curve(a, 0.15))
    assert [bool(figure.pin) for figure in mouse.document[FIGURES].values()] == [True, False]


def test_library_clips_are_renamed_and_deleted_but_their_curves_play_on(hands, clips):
    curve = hands.draw("walk", line())
    hands.choose("walk")
    hands.tab("clips")
    with one_step(hands):
        hands.enter("rename", "run")
    assert names(hands)[1] == played(hands, curve).name == "run 2"
    with one_step(hands):
        hands.click("delete")
    assert len(names(hands)) == BUILT_IN - 1 and np.array_equal(
        played(hands, curve).root, clips["walk"].root
    )
    hands.click("erase")
    hands.tap(hands.on_curve(curve, 0.5))
    assert not hands.document[MOTIONS], "nothing is kept that nothing uses"
    for _ in range(BUILT_IN - 1):
        hands.click("delete")
    assert len(names(hands)) == 1 and "last clip" in notices(hands)


def test_mirror_reverse_and_loop(hands, clips):
    curve, turn = hands.draw("turn", line()), clips["turn"]
    select(hands, curve)
    with one_step(hands):
        hands.click("mirrored")
    assert played(hands, curve).stance(-1).heading == pytest.approx(
        turn.stance(0).heading - np.pi / 2, abs=0.02
    )
    hands.click("mirrored")
    with one_step(hands):
        hands.click("reversed")
    assert played(hands, curve).name == "turn reversed" and len(hands.document[MOTIONS]) == 1
    assert np.allclose(
        motion(hands).points(),
        turn.points()[::-1],
        atol=1e-4,
    )
    hands.click("looped")
    assert motion(hands).loops
    hands.choose("wave")
    hands.tab("clips")
    hands.click("mirrored")
    assert names(hands)[-1] == "wave mirrored"


def test_tapped_beats_land_within_a_frame(hands, clips):
    curve, taps = hands.draw("walk", line()), []
    select(hands, curve)
    hands.click("tap")
    frames = beats(hands)
    hands.point(on_sheet(0.7, 0.8))
    with one_step(hands):
        for wait in (0.5, 0.3, 1.1, 0.25, 0.7, 0.4):
            hands.wait(wait)
            if wait == 1.1:
                assert shown(hands).time * 60 == pytest.approx(frames[2]), "it waits for the tap"
            hands.press()
            taps.append(hands.time)
            hands.release()
        hands.settle()
    roots = played(hands, curve).root
    landed = np.array(
        [np.linalg.norm(roots - clips["walk"].root[at], axis=1).argmin() for at in frames]
    )
    assert np.abs((landed - landed[0]) / 60 - (np.array(taps) - taps[0])).max() < 1 / 60


def test_space_taps_and_done_keeps_the_beats_so_far(mouse):
    curve = mouse.draw("walk", line())
    select(mouse, curve)
    mouse.click("tap")
    mouse.key("space")
    mouse.wait(1.5)
    mouse.key("space")
    mouse.click("tap-done")
    assert played(mouse, curve).duration == pytest.approx(3.3 - 0.55 + 1.57, abs=0.04)


def test_a_stroke_gives_its_speed_to_the_motion(hands):
    curve = hands.draw("walk", wavy(on_sheet(0.08, 0.4), on_sheet(0.92, 0.4), 20))
    select(hands, curve)
    hands.click("pace")
    with one_step(hands), hands.keeping_time():
        hands.drag(hands.along(curve, 0, 0.5, 15) + hands.along(curve, 0.5, 1, 90)[1:])
    clip = played(hands, curve)
    halfway = np.abs(clip.root[:, 1] - clip.root[-1, 1] / 2).argmin() / 60
    assert (halfway, clip.duration) == pytest.approx((0.5, 3.5), abs=0.15)


def test_one_frame_clips_and_other_rates_go_through_everything(tmp_path, clips):
    vrcanvas.save(clips["wave"][[90]], tmp_path / "still.bvh")
    vrcanvas.save(clips["walk"].at_rate(24), tmp_path / "film.bvh")
    vrcanvas.save(clips["run"].at_rate(120), tmp_path / "fast.bvh")
    hands = studios.started("mouse", tmp_path, [tmp_path])
    first, back, branch = graph(hands, "film", "still", "fast")
    hands.drag(hands.along(first, 0.5, 1) + hands.along(back, 0, 1) + hands.along(first, 0, 0.6))
    assert motion(hands).fps == 24
    select(hands, back)
    for button in ("mirrored", "reversed", "looped", "tap", "tap-done", "cut"):
        hands.click(button)
        if button == "tap":
            hands.wait(0.1)
    hands.tap(hands.on_curve(back, 0.5))
    assert "no frame to cut at" in notices(hands)
    hands.click("pose")
    pull_pose(hands, branch, 0.6, hands.on_curve(back, 0.5))
    hands.tab("stage")
    hands.click("roam")
    for _ in range(400):
        hands.frame()
        assert np.isfinite(hands.seen.poses.bones).all()
    assert not [problem for problem in hands.player.problems if "failed" in problem]


def test_a_recorded_roam_is_named_after_its_performer(mouse):
    graph(mouse)
    mouse.click("roam-here")
    mouse.click("record")
    mouse.wait(0.5)
    mouse.click("record")
    assert names(mouse)[-1] == "Mannequin roam"


def test_a_note_is_reworded_in_the_inspector_and_says_when_it_goes(hands):
    hands.click("note")
    hands.tap(on_sheet(0.3, 0.3))
    hands.type("one")
    hands.click("accept")
    hands.click("move")
    hands.tap(on_sheet(0.32, 0.3))
    with one_step(hands):
        hands.enter("note-text", "two")
    hands.click("delete")
    assert not hands.document[NOTES] and "Deleted the note 'two'." in notices(hands)

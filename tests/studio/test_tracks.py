import random

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.support import puppets, studios
from tests.support.puppets import (
    armed_names,
    frame_at,
    joint,
    mixed,
    readout,
    strip,
    take,
    tone,
    track,
)
from tests.support.studios import document, line, names, notices, one_step
from tools import puppetry
from tools.pointing import OnPanel
from tools.puppetry import add_track, mark, play, press_record, record, seek, still
from tools.random_use import undo_all
from vrcanvas.app.schema import SCHEMA
from vrcanvas.controls.state import Buzz, Key
from vrcanvas.document import database
from vrcanvas.editor import messages
from vrcanvas.editor.shot.ruler import WAVE
from vrcanvas.engine.records import CHUNKS, CLIPS, RIGS, SOUNDS, TAKE_DRAFTS, TAKES
from vrcanvas.engine.shots.records import LANES, STRIPS, USUAL_FPS
from vrcanvas.engine.tracks import takes
from vrcanvas.errors import UserError

NONE = (0.0, 0.0, 0.0)
FRAME = 1 / USUAL_FPS


def lifting(degrees):
    return lambda time, side: ((degrees * min(time * 5, 1), 0.0, 0.0), NONE)


def arm_angle(hands, time):
    """How far forward the left upper arm is in the mix, in degrees."""
    rig = puppets.rig(hands)
    index = rig.act.clip.skeleton.names.index("LeftArm")
    now, ease = puppets.mixed_slots(hands, time)[index, :4], rig.doll.pose[index, :4]
    return -(Rotation.from_quat(now) * Rotation.from_quat(ease).inv()).as_rotvec(degrees=True)[0]


def test_a_take_plays_back_exactly_as_performed_even_across_a_slow_frame(ray):
    add_track(ray, "Legs")
    play(ray, still, 0.1)
    press_record(ray)
    play(ray, still, 2.0)
    seen, walk = [], puppetry.walking(9)
    zero = ray.time - ray.seen.time
    for frame in range(60):
        ray.time += 0.7 * (frame == 30)
        play(ray, lambda _, side: walk(ray.time - zero, side), 1e-3)
        seen.append((ray.time - zero, joint(ray, "LeftToe")))
    press_record(ray)
    ray.settle()
    toe = puppets.rig(ray).act.clip.skeleton.names.index("LeftToe")
    for time, place in seen:
        assert mixed(ray, time)[toe, 4:] == pytest.approx(place, abs=1e-5)
    assert not (document(ray)[TAKE_DRAFTS] or document(ray)[CHUNKS] or armed_names(ray))


def test_an_overdub_is_recorded_while_the_others_play_in_sync(ray):
    add_track(ray, "Legs")
    record(ray, puppetry.walking(2), 2)
    add_track(ray, "Arms")
    play(ray, still, 0.1)
    press_record(ray)
    play(ray, still, 1.9)
    assert readout(ray).startswith("Recording in") and abs(joint(ray, "Hips")[1]) < 0.01
    play(ray, lifting(60), 1.5)
    time = ray.seen.time
    assert joint(ray, "Hips") == pytest.approx(mixed(ray, time)[0, 4:], abs=1e-5) and time > 1.3


def test_mute_solo_weight_offset_additive_and_order(hands):
    style, hands.style = hands.style, "ray"
    hands.wait(0.2)
    for degrees in (60, 20):
        add_track(hands, "Arms")
        record(hands, lifting(degrees), 1)
    hands.style = style
    hands.wait(0.2)
    assert arm_angle(hands, 0.9) == pytest.approx(20, abs=1)
    for lane, button, degrees in (
        ("Arms 2", "mute:Arms 2", 60),
        ("Arms", "solo:Arms", 60),
        ("Arms 2", "additive", 80),
    ):
        hands.click(f"track:{lane}")  # in the room, only the chosen lane has all its switches
        with one_step(hands):
            hands.click(button)
        assert arm_angle(hands, 0.9) == pytest.approx(degrees, abs=1.5)
        hands.click("undo")
    with one_step(hands):
        hands.slide("weight", 0.25)
    assert arm_angle(hands, 0.9) == pytest.approx(50, abs=2.5)
    hands.click("track:Arms")
    hands.click("lower")
    assert arm_angle(hands, 0.9) == pytest.approx(60, abs=1)
    before, start = arm_angle(hands, 0.12), strip(hands, "Arms").start
    with one_step(hands):
        hands.drag(
            [hands.spot_on("lane:Arms", seconds / 8) for seconds in np.linspace(0.5, 1.5, 7)]
        )
    dragged = strip(hands, "Arms").start
    hands.click("later")
    assert strip(hands, "Arms").start - dragged == pytest.approx(FRAME)
    offset = strip(hands, "Arms").start - start
    assert offset == pytest.approx(1 + FRAME, abs=0.06)
    assert arm_angle(hands, 0.12 + offset) == pytest.approx(before, abs=1e-3)
    with one_step(hands):
        hands.click("delete-lane")
    assert len(document(hands)[TAKES]) == 1
    assert "Deleted Arms and its take. Undo" in notices(hands)


def test_every_round_of_a_loop_is_a_take_that_can_be_chosen(ray):
    key = add_track(ray, "Arms")
    first, last = mark(ray, 1, 2)
    record(ray, lambda time, _: ((20 + 20 * int(time), 0, 0), NONE), 2.7)
    keys, rounds = zip(*sorted(document(ray)[TAKES].items()), strict=True)
    assert [each.track for each in rounds] == [key] * 3
    assert rounds[1].span == pytest.approx((first, last), abs=0.04)
    assert arm_angle(ray, 1.5) == pytest.approx(40, abs=1), "the last whole round"
    for name in (f"take:{keys[2]}", "keep"):
        ray.click(name)
    assert arm_angle(ray, 1.5) == pytest.approx(60, abs=1)
    assert ray.workspace.last_made.duration == pytest.approx(last - first, abs=0.02)


@pytest.fixture(params=["mouse", "ray"])
def two_takes(request, tmp_path):
    hands = studios.started("ray", tmp_path)
    add_track(hands, "Arms")
    record(hands, lifting(60), 0.5)
    record(hands, lifting(20), 0.5)
    hands.style = request.param
    hands.wait(0.3)
    return hands


def test_deleting_a_take_or_a_track_says_what_went(two_takes):
    hands = two_takes
    with one_step(hands):
        hands.double_click("delete-take")
        assert "Deleted take 2 of Arms. Undo brings it back." in notices(hands)
    assert len(document(hands)[TAKES]) == 1 and arm_angle(hands, 0.4) == pytest.approx(60, abs=1)
    hands.click("undo")
    hands.open_menu_of(hands.widget("track:Arms"))
    assert hands.showing("delete-lane").kind == "menu item"
    hands.click("delete-lane")
    assert "Deleted Arms and its 2 takes." in notices(hands)
    assert not (document(hands)[LANES] or document(hands)[TAKES])


def test_an_offset_is_typed_and_the_ruler_zooms(two_takes):
    hands = two_takes
    with one_step(hands):
        hands.enter("strip-start", "250ms")
    assert strip(hands, "Arms").start == 0.25
    seek(hands, 0.5)
    hands.scroll(1)
    hands.tap(hands.spot_on("ruler", 0.75))
    unzoomed = 0.75 * 8  # the time under the pointer stays where it is
    assert hands.seen.time == pytest.approx(0.5 + (unzoomed - 0.5) / 1.5, abs=0.1)


def test_a_take_from_the_top_can_be_made_earlier(two_takes):
    hands, before = two_takes, arm_angle(two_takes, 0.15)
    start = strip(hands, "Arms").start
    hands.enter("strip-start", "-100ms")
    assert arm_angle(hands, 0.15 - 0.1 - start) == pytest.approx(before, abs=1e-3)
    with one_step(hands):
        hands.click("earlier")
    assert strip(hands, "Arms").start == pytest.approx(-0.1 - FRAME)


def test_the_first_track_says_which_clip_it_has_stopped_and_offers_to_keep_it(hands):
    hands.choose("walk")
    add_track(hands, "Arms")
    assert "walk has stopped, as the shot plays in its place" in notices(hands)
    assert hands.showing("keep-motion")
    with one_step(hands):
        hands.click("keep-motion")
    assert not hands.showing("keep-motion") and armed_names(hands) == ["Arms"]
    strides = [np.copy(puppets.mixed_slots(hands, time)) for time in (0, 0.3)]
    assert document(hands)[CLIPS][strip(hands, "Motion").key].name == "walk"
    assert abs(strides[0] - strides[1]).max() > 0.1


def test_a_mix_is_named_after_its_performer_and_its_layers(ray):
    ray.frame(messages.Command("/record/count-in", 0, 0))
    for layer, name in (
        ("Legs", "Mannequin legs"),
        ("Arms", "Mannequin legs and arms"),
        ("Spine", "Mannequin legs, arms and spine"),
        ("Head", "Mannequin performance"),
        ("toy:horse", "Horse performance"),
    ):
        add_track(ray, layer)
        record(ray, still, 0.2)
        ray.click("keep")
        assert names(ray)[-1] == name


def test_lanes_scroll_and_a_new_one_comes_into_view(hands):
    for _ in range(9):
        add_track(hands, "Arms")
    assert hands.showing("arm:Arms 9").is_in_view and not hands.showing("arm:Arms")
    hands.click("track:Arms")
    hands.click("mute:Arms")
    assert track(hands, "Arms").mute


def test_a_retake_needs_only_the_lower_button_and_undo_in_it_loses_nothing(ray):
    add_track(ray, "Arms")
    record(ray, lifting(60), 1)
    room = dict(ray.around.room.places)
    play(ray, lifting(10), 0.3)
    press_record(ray)
    play(ray, lifting(20), 2.6)
    ray.frame(Key("ctrl+z"))
    ray.settle()
    assert len(document(ray)[TAKES]) == 2 and ray.around.room.places == room
    ray.key("ctrl+z")
    assert len(document(ray)[TAKES]) == 1 and arm_angle(ray, 0.9) == pytest.approx(60, abs=1)


def test_a_mix_that_was_performed_among_scenery_is_flattened_in_its_place(ray, tmp_path):
    ray.tab("stage")
    ray.click("steps")
    add_track(ray, "Legs")
    record(ray, puppetry.walking(2), 2)
    ray.click("keep")
    database.create(tmp_path / "kept.vrcanvas", document(ray).contents(), SCHEMA)
    act = database.read(tmp_path / "kept.vrcanvas", SCHEMA)[CLIPS][max(document(ray)[CLIPS])]
    assert act.grounded and act.stance(2)[:2] == pytest.approx(mixed(ray, 2)[0, 4:6], abs=1e-3)


def test_count_in_metronome_and_half_speed(ray):
    add_track(ray, "Arms")

    def beats(gesture, seconds):
        """How hard the left controller taps out each, during a take."""
        play(ray, still, 0.1)
        ray.effects.clear()
        record(ray, gesture, seconds)
        buzzes = [effect for effect in ray.effects if isinstance(effect, Buzz)]
        return [buzz.strength for buzz in buzzes if buzz.side == "left"]

    assert beats(still, 1.2) == [0.7, 0.3, 0.3, 0.3]
    ray.click("half-speed")
    ray.click("metronome")
    ray.click("play")
    ray.click("arm:Arms")
    began = ray.time
    taps = beats(lambda time, _: ((20 * time, 0, 0), NONE), 3.6)
    assert len(taps) == pytest.approx(4 + 4, abs=1) and ray.time - began > 7.6
    assert take(ray, "Arms").span[1] == pytest.approx(1.8, abs=0.05)
    assert arm_angle(ray, 1.5) - arm_angle(ray, 0.5) == pytest.approx(40, abs=0.5)


@pytest.mark.parametrize("marked", [True, False])
def test_a_punch_blends_in_and_out_and_keeps_the_rest(ray, marked):
    add_track(ray, "Arms")
    record(ray, lifting(20), 4)
    old = take(ray, "Arms")
    ray.click("loop")
    ray.click("punch")
    last = mark(ray, 1.5, 2.5)[1] if marked else 2.75
    seek(ray, 1.5)
    ray.click("arm:Arms")
    play(ray, still, 0.1)
    press_record(ray)
    play(ray, lifting(90), 3.5 if marked else 2.95)
    if not marked:
        press_record(ray)
        ray.wait(0.4)
    ray.settle()
    new, angles = take(ray, "Arms"), [arm_angle(ray, time) for time in np.arange(0.5, 4, 1 / 30)]
    assert new is not old and old in document(ray)[TAKES].values() and new.span == old.span
    assert np.array_equal(new.rows[new.times < 1.4], old.rows[old.times < 1.4])
    assert np.array_equal(new.rows[new.times > last + 0.1], old.rows[old.times > last + 0.1])
    assert arm_angle(ray, 2) == pytest.approx(90, abs=1) and np.abs(np.diff(angles)).max() < 15


def test_after_a_punch_in_the_legs_the_walk_goes_on_from_where_they_stand(ray):
    add_track(ray, "Legs")
    record(ray, puppetry.walking(4), 4)
    far = mixed(ray, 4)[0, 5]
    ray.click("loop")
    ray.click("punch")
    mark(ray, 1.233, 2.4)
    ray.click("arm:Legs")
    play(ray, still, 0.1)
    press_record(ray)
    play(ray, still, 3.6)
    ray.settle()
    hips = np.array([mixed(ray, time)[0, 4:] for time in np.arange(0, 4, 1 / 30)])
    assert np.linalg.norm(np.diff(hips, axis=0), axis=1).max() < 0.1
    assert 0.8 < hips[-1, 1] - far < 1.8


def test_the_arms_of_a_captured_walk_are_replaced_and_the_mix_is_flattened(tmp_path, data):
    hands = studios.started("ray", tmp_path, [data / "cmu" / "02_01_walk.bvh"])
    walk = next(iter(document(hands)[CLIPS].values())).clip
    add_track(hands, "Arms")
    record(hands, lifting(90), 1)
    for name in ("add-clip", f"pick:{walk.name}", "keep"):
        hands.click(name)
    flat, index = hands.workspace.last_made, walk.skeleton.names.index
    assert names(hands)[-1] == "Mannequin 02_01_walk with arms"
    assert flat.duration == pytest.approx(walk.duration, abs=0.02)
    theirs, legs = walk.at_rate(60), [index("LeftUpLeg"), index("RightFoot")]
    assert np.abs(flat.rotations[:, legs] - theirs.rotations[:, legs]).max() < 2e-3
    assert np.ptp(flat.root, axis=0).max() > 0.9 * np.ptp(theirs.root[:, :2], axis=0).max()
    elbow, shoulder = flat.world_positions()[100, [index("LeftForeArm"), index("LeftArm")]]
    assert abs(elbow[2] - shoulder[2]) < 0.08
    hands.click("part:head")
    assert mixed(hands, 2)[0, 4:] == pytest.approx(mixed(hands, 0)[0, 4:])


def test_a_stage_track_records_another_instrument_under_a_puppet(ray):
    curve = ray.draw("jump", line())
    add_track(ray, "stage")
    ray.tab("clips")
    ray.click("record")
    ray.wait(2)
    seen = []
    for spot in ray.along(curve, 0.9, 0.1, 40):
        ray.glide([spot])
        seen.append((ray.seen.time, joint(ray, "Hips")))
    ray.click("record")
    assert all(mixed(ray, time)[0, 4:] == pytest.approx(at, abs=1e-4) for time, at in seen)
    assert max(at[2] for _, at in seen) > 1.25 and "take" not in names(ray)


def test_each_performer_has_tracks_of_their_own(ray):
    ray.click("add-performer")
    for degrees in (30, 70):
        add_track(ray, "Arms")
        record(ray, lifting(degrees), 0.6)
        ray.click("next-performer")
    assert arm_angle(ray, 0.5) == pytest.approx(30, abs=1)
    ray.click("next-performer")
    assert arm_angle(ray, 0.5) == pytest.approx(70, abs=1)


def test_takes_play_on_every_tab_until_something_else_is_chosen_and_undo_brings_them_back(ray):
    def plays_the_take():
        frame_at(ray, 0.5)
        hand = puppets.joint_names(ray).index("LeftHand")
        return np.allclose(joint(ray, "LeftHand"), mixed(ray, 0.5)[hand, 4:], atol=1e-4)

    puppets.add_still_track(ray, "Arms")
    record(ray, lifting(70), 0.6)
    for tab in ("clips", "guide", "gait", "stage", "shot"):
        ray.tab(tab)
        assert plays_the_take(), tab
    ray.choose("walk")
    ray.tab("shot")
    assert not plays_the_take()
    with one_step(ray):
        ray.click("use")
    assert plays_the_take()
    ray.click("undo")
    assert not plays_the_take()
    ray.click("undo")
    assert plays_the_take()


def test_an_armed_track_has_the_hands_only_on_its_tab_and_a_choice_disarms_it(ray):
    puppets.add_still_track(ray, "Arms")
    ray.tab("stage")
    before = joint(ray, "LeftHand")
    play(ray, lifting(70), 0.6)
    assert joint(ray, "LeftHand") == pytest.approx(before, abs=1e-3)
    puppetry.let_go(ray)
    ray.click("recentre")
    ray.tab("shot")
    play(ray, lifting(70), 0.6)
    assert before[1] - joint(ray, "LeftHand")[1] > 0.3
    puppetry.let_go(ray)
    ray.wait(0.2)  # for the panels to come back
    assert armed_names(ray) == ["Arms"]
    ray.choose("walk")
    ray.tab("shot")
    assert not armed_names(ray)


def test_osc_and_a_mapped_pedal_arm_start_and_stop(mouse):
    add_track(mouse, "Arms")
    add_track(mouse, "Spine")
    mouse.tab("clips")
    for address, argument in (("count-in", 0), ("arm", "Arms"), ("start", None), ("start", None)):
        mouse.frame(messages.Command(f"/record/{address}", argument, 0))
    mouse.wait(1)
    mouse.frame(messages.Command("/record/stop", None, 0))
    mouse.settle()
    assert take(mouse, "Arms").span == pytest.approx((0, 1.03), abs=0.04)
    assert not puppets.strips_of(document(mouse), "Spine")
    puppets.press_pedal(mouse, "/button/record")
    assert readout(mouse).startswith("Recording Arms")


def choose_sound(hands, name):
    hands.use("shot")
    hands.click("sound")
    hands.click(f"entry:{name}")


@pytest.mark.parametrize("kind", ["wav", "flac", "ogg", "MP3"])
def test_a_sound_shows_its_waveform_at_the_right_time(mouse, tmp_path, kind):
    choose_sound(mouse, tone(tmp_path / f"Lied ü.{kind}").name)
    lane, vertices = mouse.showing("lane:sound"), mouse.overlay.panels.mesh.vertices
    x, y = vertices.view(np.float32)[vertices.view(np.uint32)[:, 4] == WAVE, :2].T
    loud = (x[abs(y - np.median(y)) > 0.25 * np.ptp(y)] - lane.rect.x) * 8 / lane.rect.width
    assert "Lied ü" in mouse.showing("track:sound").text
    assert (min(loud), max(loud)) == pytest.approx((1, 1.08), abs=0.04)
    assert readout(mouse).endswith("/ 0:03.0")
    mouse.click("sound")
    mouse.click("no-sound")
    assert not document(mouse)[SOUNDS]


@pytest.mark.parametrize("content", [b"", b"not a sound at all", b"RIFF\x04\0\0\0WAVE"])
def test_a_file_that_is_no_sound_is_named_and_the_old_one_stays(mouse, tmp_path, content):
    choose_sound(mouse, tone(tmp_path / "good.wav").name)
    (tmp_path / "bad.wav").write_bytes(content)
    choose_sound(mouse, "bad.wav")
    assert "bad.wav: cannot read it as sound" in notices(mouse)
    assert [sound.name for sound in document(mouse)[SOUNDS].values()] == ["good"]


def test_times_stay_exact_for_an_hour():
    layout, sample = takes.Layout(), takes.LiveSample(np.zeros((0, 7)), np.zeros(0))
    rows = np.array([takes.row_of(layout, 3600 + frame / 90, sample) for frame in range(9)])
    assert np.diff(takes.Take(0, layout, rows).times) == pytest.approx(1 / 90, abs=1e-6)


def test_a_take_whose_job_fails_waits_in_the_project_and_does_not_block_undo(ray, monkeypatch):
    def failing(*_):
        raise UserError("the helper process stopped")

    add_track(ray, "Arms")
    monkeypatch.setattr(takes, "finished", failing)
    record(ray, lifting(40), 1.0)
    assert document(ray)[TAKE_DRAFTS] and document(ray)[CHUNKS]
    assert "when this project is next opened" in notices(ray)
    undo_all(ray.studio)


@pytest.mark.parametrize("seed", range(5))
def test_random_use_breaks_nothing_and_is_stored_and_undone(tmp_path, seed):
    hands, dice = (
        studios.started(["mouse", "ray", "touch"][seed % 3], tmp_path),
        random.Random(seed),
    )
    leaving = (
        "open",
        "up",
        "home",
        "save-as",
        "export",
        "settings",
        "sound",
        "tab:clips",
    )
    hands.frame(messages.Command("/record/count-in", 0, 0))
    add_track(hands, "Legs" if seed < 3 else "marionette")
    keys = [key for key in puppets.shortcuts(hands) if "ctrl+" not in key]
    for _ in range(350):
        roll, widgets = dice.random(), [widget for widget in hands.widgets if widget.name]
        if roll < 0.55 and widgets:  # a page whose track was undone is blank for a frame
            in_view = [each for each in widgets if each.is_in_view and each.name not in leaving]
            hands.tap(OnPanel(*dice.choice(in_view).rect.centre))
        elif roll < 0.85:
            hands.frame(Key(dice.choice([*keys, *["r", "4", "escape", "ctrl+z", "ctrl+y"] * 3])))
        elif roll < 0.92 and hands.seen.performers:
            hips = hands.performer(dice.choice(hands.seen.performers))
            spots = [tuple(np.add(hips, (dice.gauss(0, 0.1), 0, dice.random()))) for _ in range(2)]
            hands.drag(spots[: dice.choice((1, 2))])  # in view or not: a page may be over them
        elif hands.style != "mouse":
            play(hands, puppetry.walking(1), 0.2)
            puppetry.let_go(hands)
        assert np.isfinite(hands.seen.poses.bones).all()
    puppets.unlock(hands)  # the dice may have locked the show, and undo with it
    hands.studio.stop_recording()
    hands.player.settle()
    assert not [problem for problem in hands.player.problems if "failed" in problem]
    database.create(tmp_path / "kept.vrcanvas", document(hands).contents(), SCHEMA)
    kept = database.read(tmp_path / "kept.vrcanvas", SCHEMA)
    assert (kept[LANES], kept[STRIPS]) == (document(hands)[LANES], document(hands)[STRIPS])
    undo_all(hands.studio)
    assert not (document(hands)[LANES] or document(hands)[TAKES] or document(hands)[RIGS])

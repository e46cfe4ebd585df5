"""Working a marionette through the real interface."""

import math

import numpy as np
import pytest

import vrcanvas
from tests.support import needs, puppets, studios
from tests.support.marionettes import (
    has_lost_a_hand,
    on_piece,
    spring_anchor,
    unloaded_clips,
    world_of,
)
from tests.support.puppets import joint, readout, take
from tests.support.studios import BUILT_IN, document, notices, one_step, setup_of
from tools import puppetry, strings
from tools.puppetry import add_track, play
from tools.strings import on_string, played, tap
from vrcanvas.app.schema import SCHEMA
from vrcanvas.cli.main import main
from vrcanvas.controls import space
from vrcanvas.controls.signals import Reading
from vrcanvas.controls.space import Placement
from vrcanvas.document import database
from vrcanvas.editor import messages
from vrcanvas.engine.records import CLIPS, PROPS, TAKES
from vrcanvas.engine.shots.records import LANES
from vrcanvas.instruments.marionette.parameters import ASSISTANCE, GRAVITY

NONE = (0.0, 0.0, 0.0)


@pytest.fixture(params=["mouse", "ray"])
def strung(request, tmp_path):
    return hang(studios.started(request.param, tmp_path))


def hang(hands):
    add_track(hands, "marionette")
    hands.wait(1.5)
    return hands


def string(hands, name):
    return next((string for string in setup_of(hands, "Marionette") if string.name == name), None)


def room(hands, point):
    """From the performer's mark."""
    return hands.around.floor.carrying(played(hands).mark).outward(tuple(point))


def move(hands, start, way, frames=25):
    """`way` is as the performer faces."""
    way = space.subtract(room(hands, way), room(hands, NONE))
    for frame in range(1, frames + 1):
        hands.target = space.add(start, way, frame / frames)
        hands.frame()


def press(hands, name, *others):
    hands.click("strings")
    for button in (name, *others, "done"):
        hands.click(button)


def test_the_bar_follows_a_hand_in_six_ways_and_hangs_where_it_is_let_go(ray):
    hang(ray)
    marionette, floor = played(ray), ray.around.floor
    before = floor.carrying(marionette.frames()["bar"])
    play(
        ray,
        lambda time, side: (
            space.scaled((20, -15, 40), min(time, 1)),
            space.scaled((0.1, 0.2, 0.15), min(time, 1)),
        ),
        1.3,
    )
    puppetry.let_go(ray)
    ray.wait(1)
    now = floor.carrying(marionette.frames()["bar"])
    assert space.subtract(now.position, before.position) == pytest.approx(
        (0.25, 0.5, 0.375), abs=0.02
    )
    turned = space.to_vector(space.multiply(now.rotation, space.inverse(before.rotation)))
    assert np.degrees(turned) == pytest.approx((20, -15, 40), abs=1)
    assert marionette.leg_bar.place == marionette.leg_bar.home and joint(ray, "Hips")[2] > 1.2
    ray.click("rest")
    ray.wait(3.5)
    assert joint(ray, "Hips")[2] == pytest.approx(0.96, abs=0.02) and joint(ray, "Head")[2] > 1.55


def test_a_pinch_takes_the_bar_and_a_lost_or_broken_hand_leaves_it_be(ray):
    hang(ray).workspace.set_value(ASSISTANCE, 0.0)
    for frame in range(-9, 30):
        puppetry.hold(
            ray, "right", NONE, (0, 0, frame / 300), squeeze=0.0, trigger=float(frame >= 0)
        )
        ray.frame()
    height = played(ray).bar.place.position[2]
    assert height - played(ray).bar.home.position[2] == pytest.approx(0.24, abs=0.02)
    for broken in ({"tracked": False}, {"grip": Placement((math.nan, 0, 0))}):
        ray.held["right"] |= {"tracked": True} | broken
        ray.wait(0.3)
        assert played(ray).bar.place.position[2] == height and has_lost_a_hand(ray)


def test_mouse_and_keys_move_raise_tilt_turn_and_step(mouse):
    marionette, camera = played(hang(mouse)), mouse.around.desk.camera

    def drag(x, **buttons):
        for index in range(20):
            mouse.target = puppets.over_the_stage(mouse, 0.3 + x * max(index - 1, 0) / 18, 0)
            mouse.held["right"] = buttons if index else {}
            mouse.frame()
        mouse.held["right"] = {}
        mouse.wait(0.2)

    drag(-0.1, trigger=1.0)
    assert math.dist(marionette.bar.place.position, marionette.bar.home.position) == pytest.approx(
        0.7, abs=0.01
    )
    assert (
        camera.inward(mouse.performer(mouse.seat.performer))[0]
        < camera.inward(room(mouse, NONE))[0]
    )
    mouse.wait(1.5)
    for key, foot in (("q", "LeftFoot"), ("e", "RightFoot")):
        mouse.key(key)
        mouse.wait(0.4)
        assert joint(mouse, foot)[2] > 0.16
        mouse.wait(0.8)
    mouse.scroll(4)
    mouse.key(",")
    mouse.wait(0.4)
    assert marionette.bar.place.position[2] - marionette.bar.home.position[2] == pytest.approx(0.2)
    assert math.degrees(space.yaw_of(marionette.bar.place.forward)) == pytest.approx(15)
    drag(-0.08, squeeze=1.0)
    assert space.rotate(marionette.bar.place.rotation, space.UP)[2] == pytest.approx(
        math.cos(0.4), abs=0.01
    )


def test_a_string_is_pulled_and_plucked(strung):
    before, start = joint(strung, "LeftHand"), on_string(strung, "left hand")
    strung.point_at(start)
    assert "left hand" in strung.seat.hint
    strung.press()
    move(strung, start, (0.7, 0, 0))
    strung.wait(0.5)
    assert joint(strung, "LeftHand")[2] > before[2] + 0.12
    strung.release()
    strung.wait(2.5)
    assert np.linalg.norm(joint(strung, "LeftHand") - before) < 0.06


def test_a_string_is_reeled_slowly_or_at_once(strung):
    length, height = string(strung, "left hand").length, joint(strung, "LeftHand")[2]
    strung.point_at(on_string(strung, "left hand"))
    strung.scroll(10)
    strung.click("undo")
    assert string(strung, "left hand").length == length
    strung.wait(1)
    strung.point_at(on_string(strung, "left hand"))
    strung.scroll(3)
    reeled = length - string(strung, "left hand").length
    assert 0.02 < reeled < 0.07
    strung.click("strings")
    strung.click("shorter")
    strung.wait(0.5)
    assert joint(strung, "LeftHand")[2] - height == pytest.approx(reeled + 0.263, abs=0.05)


@pytest.mark.parametrize("top", ["air", "bar", "prop"])
def test_a_tap_detaches_a_string_and_another_ties_it(strung, top):
    if top == "prop":
        strung.tab("stage")
        strung.click("staff")
        strung.use("shot")
        strung.wait(1)
    start = on_string(strung, "left hand")
    tap(strung, start)
    move(strung, start, (0.55, 0, 0.45))
    strung.wait(0.8)
    assert joint(strung, "LeftHand")[2] > 1.25, "it goes with the hand that carries its end"
    spots = {"bar": played(strung).frames()["bar"].outward((0, 0.35, 0))}
    for prop in document(strung)[PROPS]:
        spots["prop"] = world_of(strung).prop(prop).outward((0, 0, 1.4))
    tap(strung, strung.around.floor.outward(spots[top]) if top in spots else strung.target)
    strung.settle()
    strung.wait(1.5)
    tied = string(strung, "left hand")
    assert tied.top == top and not played(strung).carried
    assert bool(world_of(strung).ties[played(strung).key][2].prop) == (top == "prop")
    if top == "air":
        assert math.dist(joint(strung, "LeftHand"), tied.point) == pytest.approx(
            tied.length, abs=0.02
        )


def test_a_string_is_pinned_cut_and_added_and_each_can_be_undone(strung):
    press(strung, "strings:pin")
    start, height = on_string(strung, "left hand"), joint(strung, "LeftHand")[2]
    with one_step(strung):
        strung.point_at(start)
        strung.press()
        move(strung, start, (0.6, 0, 0))
        strung.release()
    strung.wait(1.5)
    assert string(strung, "left hand").pin and joint(strung, "LeftHand")[2] > height + 0.1
    press(strung, "strings:cut")
    with one_step(strung):
        tap(strung, on_string(strung, "left hand"))
        strung.settle()
    assert "Cut the left hand string. Undo" in notices(strung)
    strung.wait(2)
    assert string(strung, "left hand") is None and joint(strung, "LeftHand")[2] < height
    press(strung, "strings:add")
    tap(strung, room(strung, np.add(joint(strung, "LeftToe"), (0, 0.04, 0.02))))
    strung.settle()
    press(strung, "shorter")
    strung.wait(1)
    assert string(strung, "left foot").top == "bar" and joint(strung, "LeftToe")[2] > 0.15


def test_the_nearest_part_lights_up_and_is_held_by_a_spring_and_thrown(strung):
    before = joint(strung, "LeftHand")
    start = on_piece(strung, "LeftHand")
    strung.point_at(start)
    assert [wire.tint for wire in strung.overlay.wires] == ["lit"]
    strung.press()
    move(strung, start, (0.3, 0, 0.45))
    strung.wait(0.6)
    assert math.dist(on_piece(strung, "LeftHand"), spring_anchor(strung)) < 0.06
    assert joint(strung, "LeftHand")[2] > before[2] + 0.25
    move(strung, strung.target, (0, 0, 0.5), 4)
    strung.release()
    height = joint(strung, "LeftHand")[2]
    strung.wait(0.06)
    assert joint(strung, "LeftHand")[2] > height, "it flies on"


def test_keys_work_beside_the_page_and_a_carried_end_waits_off_the_panels(mouse):
    hang(mouse).click("strings")
    mouse.slide("/marionette/gravity", 1.0)
    mouse.click("usual-feel")
    mouse.key("q")
    mouse.wait(0.4)
    assert joint(mouse, "LeftFoot")[2] > 0.16 and mouse.value(GRAVITY) == 9.8
    mouse.click("done")
    mouse.wait(2)
    tap(mouse, on_string(mouse, "left hand"))
    mouse.point(mouse.widget("undo"))
    mouse.wait(1)
    assert played(mouse).carried and np.linalg.norm(joint(mouse, "Hips")[:2]) < 0.1
    mouse.click("undo")
    assert not played(mouse).carried and string(mouse, "left hand").top == "bar"
    mouse.point(puppets.over_the_stage(mouse, 0.3, 0))
    mouse.scroll(-70)
    assert played(mouse).bar.asked.position[2] == pytest.approx(0.15)


def test_a_punch_takes_over_where_the_take_stands_and_hands_back_there(ray):
    puppetry.record(hang(ray), strings.walking(ray, 5), 5)
    for name in ("play", "punch"):
        ray.click(name)
    ray.frame(messages.Command("/playback/position", 0.55, 0))
    ray.click("record")
    ray.wait(3.2)
    ray.click("record")
    ray.wait(0.5)
    hips = take(ray, "Marionette").rows[:, 7:10]
    assert (
        len(document(ray)[TAKES]) == 2
        and np.linalg.norm(np.diff(hips, axis=0), axis=1).max() < 0.06
    )


def test_it_keeps_to_a_cartwheel(tmp_path, data):
    hands = hang(studios.started("mouse", tmp_path, [data / "cmu" / "49_06_cartwheel.bvh"]))
    for name in ("add-clip", "pick:49_06_cartwheel", "play", "rewind"):
        hands.click(name)
    hands.frame(messages.Command("/marionette/follow", 1, 0))
    hands.wait(2)
    hands.key("space")
    names, misses = puppets.rig(hands).act.clip.skeleton.names, []
    while (time := hands.seen.time) < puppets.strip(hands, "Motion").end - 0.1:
        clip = puppets.mixed(hands, time)
        misses.append(
            [
                math.dist(joint(hands, n), clip[names.index(n), 4:])
                for n in ("Head", "LeftHand", "LeftFoot")
            ]
        )
        hands.frame()
    assert np.median(misses) < 0.06 and np.max(misses) < 0.4


def test_a_finger_carries_a_string(mouse):
    press(hang(mouse), "string:left hand", "finger:left/ring")
    height = joint(mouse, "LeftHand")[2]
    mouse.frame(Reading("left/ring", 0.5))
    mouse.wait(1)
    assert joint(mouse, "LeftHand")[2] - height == pytest.approx(0.263, abs=0.05)


def test_the_morph_goes_from_limp_to_following_a_clip_that_strings_can_still_tug(mouse):
    hang(mouse)
    for name in ("add-clip", "pick:walk"):
        mouse.click(name)

    def misses(morph):
        mouse.frame(messages.Command("/marionette/follow", morph, 0))
        mouse.wait(1.5)
        mouse.key("home")
        mouse.wait(1.2)
        found, names = [], puppets.rig(mouse).act.clip.skeleton.names
        for _ in range(20):
            mouse.frame()
            clip = puppets.mixed(mouse, mouse.seen.time)
            found.append(
                [
                    math.dist(joint(mouse, n), clip[names.index(n), 4:])
                    for n in ("LeftFoot", "LeftHand")
                ]
            )
        return np.mean(found, axis=0)

    limp, half, led = (misses(morph) for morph in (0, 0.3, 1))
    assert limp[0] > half[0] > led[0] and led.max() < 0.07
    mouse.click("track:Marionette")
    press(mouse, "string:left hand", "shorter", "shorter", "shorter")
    assert misses(1)[1] > 0.3


def test_toys_join_the_stage_and_all_are_recorded_with_the_props_they_move(ray, tmp_path):
    ray.tab("stage")
    ray.click("staff")
    for name in ("toy:ostrich", "toy:horse", "toy:horse"):
        add_track(ray, name)
    ray.click("next-performer")
    add_track(ray, "marionette")
    assert readout(ray).startswith("Rehearsing Marionette + Ostrich, Horse, Horse 2")
    assert len(document(ray)[CLIPS]) == BUILT_IN + 2
    way = space.subtract(room(ray, (-0.2, -0.22, 0)), room(ray, NONE))
    puppetry.record(ray, lambda time, _: (NONE, space.scaled(way, min(time, 1))), 2.5)
    assert len(document(ray)[TAKES]) == 4 and puppets.frame_at(ray, 2.4).carried
    ray.click("record")
    ray.wait(2.2)
    ray.click("record")
    assert len(document(ray)[TAKES]) == 8, "a retake has them all again"
    database.create(tmp_path / "kept.vrcanvas", document(ray).contents(), SCHEMA)
    assert database.read(tmp_path / "kept.vrcanvas", SCHEMA)[LANES] == document(ray)[LANES]


def test_a_toy_is_found_in_a_reopened_library_without_loading_the_other_clips(ray, tmp_path):
    add_track(ray, "toy:horse")
    database.create(tmp_path / "kept.vrcanvas", document(ray).contents(), SCHEMA)
    with studios.live(project=tmp_path / "kept.vrcanvas") as hands:
        hands.tab("shot")
        unloaded = unloaded_clips(hands)
        add_track(hands, "toy:ostrich")
        add_track(hands, "toy:horse")
        assert len(document(hands)[CLIPS]) == BUILT_IN + 2 and len(hands.seen.performers) == 4
        assert unloaded and unloaded_clips(hands) == unloaded


def test_a_stringing_is_saved_and_used_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with studios.live() as hands:
        hang(hands)
        for name in ("strings", "string:back", "cut", "save-strings", "accept"):
            hands.click(name)
        saved = setup_of(hands, "Marionette")
        text = (tmp_path / "Marionette.strings").read_text()
        (tmp_path / "windows.strings").write_text(text, "utf-16", newline="\r\n")
        (tmp_path / "bad.strings").write_text(text.replace('"bar"', '"sky"'))
        for name in ("restring", "load-strings", "entry:bad.strings"):
            hands.click(name)
        assert 'bad.strings: string 1: top cannot be "sky"' in notices(hands)
        assert len(setup_of(hands, "Marionette")) == 9
        for name in ("load-strings", "entry:windows.strings", "done"):
            hands.click(name)
        assert setup_of(hands, "Marionette") == saved and len(saved) == 8
        add_track(hands, "toy:ostrich")
        for name in ("strings", "load-strings", "entry:windows.strings"):
            hands.click(name)
        assert "Left out" in notices(hands) and "left knee" in notices(hands)


def test_the_example_walks_ties_a_hand_in_the_air_and_gives_the_same_take_twice(tmp_path):
    example, paths = (
        needs.ROOT / "examples" / "marionette.input",
        [tmp_path / f"{n}.bvh" for n in "ab"],
    )
    assert [main(["replay", str(example), "-o", str(path)]) for path in paths] == [0, 0]
    assert paths[0].read_bytes() == paths[1].read_bytes()
    clip = vrcanvas.load(paths[0])
    places, index = clip.world_positions(), clip.skeleton.names.index
    assert places[-1, 0, 1] < -2.5 and places[-1, index("RightHand"), 2] > 1.3
    for toe in ("LeftToe", "RightToe"):
        assert (np.diff((places[:, index(toe), 2] > 0.08).astype(int)) == 1).sum() >= 3


def test_the_examples_script_succeeds_with_real_jitter(tmp_path, data):
    tremor = studios.real_tremor(data / "controllers" / "tracked-recording.json")
    hands = studios.started("ray", tmp_path, tremor=tremor)
    strings.marionette_job(hands)
    assert string(hands, "right hand").top == "air" and take(hands, "Marionette").rows[-1, 8] < -2.5

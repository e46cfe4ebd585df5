"""Playing a puppet through the real interface. The character faces −Y, with its left at +X."""

import math

import numpy as np
import pytest

from tests.support import puppets, studios
from tests.support.props import vertices
from tests.support.puppets import bone, joint, take
from tests.support.studios import document, notices, one_step, setup_of
from tools import puppetry
from tools.puppetry import add_track, play, record, still
from vrcanvas import save
from vrcanvas.controls import fingers, space
from vrcanvas.controls.signals import Fingers, Reading, Tracker
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Key
from vrcanvas.engine.records import PERFORMERS, PROPS
from vrcanvas.motion.builtin import avatar
from vrcanvas.motion.clip import posed

NONE = (0.0, 0.0, 0.0)


def pose(hands, seconds=0.6, **moves):
    """Each side is given as a spin in degrees and a shift in metres."""
    play(hands, lambda _, side: moves.get(side, (NONE, NONE)), seconds)


def armed(hands, name):
    key = puppets.add_still_track(hands, name)
    pose(hands, 0.1)
    return key


def forward_of_down(way):
    return math.degrees(math.atan2(-way[1], -way[2]))


def turned(hands, name):
    """A joint's own turn from at ease, as a rotation vector in degrees."""
    rig = puppets.rig(hands)
    index = rig.act.clip.skeleton.names.index(name)
    now, ease = (
        hands.seen.pose_of(hands.seat.performer)[0].rotations[index],
        rig.doll.pose[index, :4],
    )
    return np.degrees(space.to_vector(space.multiply(now.tolist(), space.inverse(ease.tolist()))))


def test_a_hand_is_a_thigh_its_height_the_shin_and_its_depth_the_ankle(ray):
    add_track(ray, "Legs")
    ray.slide("/puppet/balance", 0.0)  # which would move the hips over the standing foot
    pose(ray, 0.1)
    pose(ray, left=((50, 0, 0), (0, 0.1, 0.1)))
    assert forward_of_down(bone(ray, "LeftUpLeg", "LeftLeg")) == pytest.approx(50, abs=1)
    assert forward_of_down(bone(ray, "LeftLeg", "LeftFoot")) == pytest.approx(-36, abs=1)
    assert turned(ray, "LeftFoot")[0] == pytest.approx(0.6 * 36 - 36, abs=1)
    assert forward_of_down(bone(ray, "RightUpLeg", "RightFoot")) == pytest.approx(0, abs=1)
    pose(ray, right=((0, -30, 0), NONE))  # the tube's foot goes out to the user's right
    assert bone(ray, "RightUpLeg", "RightLeg")[0] == pytest.approx(-0.5, abs=0.02)


def test_the_three_layers_have_the_papers_27_freedoms_and_the_root_its_own(ray):
    ray.tremor, freedoms = iter(Placement, None), {}
    for name in ("Legs", "Spine", "Arms"):
        armed(ray, name)
        rows = []
        for index in range(13):
            both = 0.02 + 0.02 * np.eye(13, 12)[index].reshape(2, 2, 3)
            moves = [(tuple(spin * 300), tuple(shift * 3)) for spin, shift in both]
            pose(ray, 0.7, left=moves[0], right=moves[1])
            rows.append(puppets.before_walking(ray)[:, :4].ravel())
        freedoms[name] = np.linalg.matrix_rank(np.array(rows[:-1]) - rows[-1], 1e-3)
    assert freedoms == {"Legs": 10, "Spine": 7, "Arms": 10}


def test_arms_and_spine_go_the_way_the_hands_do(ray):
    armed(ray, "Arms")
    pose(ray, right=((90, 0, 0), (0, 0, 0.154)))
    assert bone(ray, "RightArm", "RightForeArm")[1] < -0.95
    assert bone(ray, "RightForeArm", "RightHand")[2] > 0.95
    armed(ray, "Spine")
    pose(ray, left=((-30, 0, 0), NONE), right=((0, 0, 40), (0, 0.1, 0)))
    assert joint(ray, "Neck")[1] < -0.1
    assert turned(ray, "Neck")[2] == pytest.approx(40, abs=1)
    assert turned(ray, "Head")[0] == pytest.approx(18, abs=1)


def test_a_hand_shows_in_the_frame_in_which_it_moves(ray):
    armed(ray, "Arms")
    before = joint(ray, "LeftHand")
    pose(ray, 1e-3, left=((60, 0, 0), NONE))
    assert before[1] - joint(ray, "LeftHand")[1] > 0.25


def test_the_clutch_rests_and_grips_again_with_no_jump_and_the_tubes_show_it(ray):
    def tints():
        return [wire.tint for wire in ray.overlay.wires]

    armed(ray, "Arms")
    room = dict(ray.around.room.places)
    pose(ray, left=((60, 0, 0), (0, 0, 0.1)))
    held = joint(ray, "LeftHand")
    assert tints() == ["left", "right"]
    for squeeze in (0.0, 0.0, 1.0, 1.0):
        puppetry.hold(ray, "left", (-40, 20, 0), (0.2, 0, -0.3), squeeze=squeeze)
        ray.wait(0.1)
        assert np.linalg.norm(joint(ray, "LeftHand") - held) < 0.015
        assert tints()[0] == ("left" if squeeze else "left faint")
    assert ray.around.room.places == room, "the grips no longer carry the room"
    puppetry.let_go(ray)
    ray.click("rest")
    ray.wait(0.6)
    assert forward_of_down(bone(ray, "LeftArm", "LeftForeArm")) == pytest.approx(0, abs=0.5)


def test_gain_limits_mirror_and_viscosity_are_changed_live_undone_and_saved(ray):
    armed(ray, "Arms")
    pose(ray, left=((30, 20, 0), NONE))
    puppetry.let_go(ray)
    ray.click("mapping")

    def now():
        ray.wait(0.4)
        return turned(ray, "LeftArm")[:2]

    assert now() == pytest.approx((-30, -20), abs=1)
    ray.slide("gain", 0.75)
    gain = setup_of(ray, "Arms").links[0].gain
    assert gain > 1.8 and now() == pytest.approx((-30 * gain, -20 * gain), abs=2)
    ray.click("mirror")
    ray.enter("low:value", "-45")
    assert now() == pytest.approx((-45, 20 * gain), abs=2)
    ray.slide("viscosity", 1.0)
    ray.click("swap")
    assert -40 < now()[0] < -20, "it is half-way to what the other hand holds"
    assert turned(ray, "RightArm")[0] == pytest.approx(-30, abs=1)
    ray.click("save-mapping")
    ray.key("enter")
    assert "Saved the mapping" in notices(ray)
    ray.click("done")
    with one_step(ray):
        ray.click("mapping")
        ray.click("remove-link")
        assert "Removed the link Right hand → left upper arm. Undo" in notices(ray)
        ray.click("done")


def test_a_saved_mapping_is_offered_in_the_next_project(tmp_path):
    with studios.live() as hands:
        puppets.add_still_track(hands, "Tail")
        assert "none of the parts" in notices(hands)
        for name in ("mapping", "target", "pick:back", "save-mapping"):
            hands.click(name)
        hands.type("Wag/2")
        hands.key("enter")
    with studios.live("ray", project=tmp_path / "next.vrcanvas") as hands:
        armed(hands, "Wag/2")
        pose(hands, 1.5, right=((-30, 0, 0), NONE))
        assert turned(hands, "Spine1")[0] == pytest.approx(15, abs=1)


def test_any_chain_of_any_rig_can_be_linked(tmp_path, data):
    hands = studios.started("ray", tmp_path, [data / "gltf" / "Fox.glb"])
    armed(hands, "Tail")
    before = joint(hands, "b_Tail03_014")
    pose(hands, right=((0, 0, 40), NONE))
    assert before[0] - joint(hands, "b_Tail03_014")[0] > 0.05
    puppetry.let_go(hands)
    for name in ("mapping", "add-link", "pick:turn"):
        hands.click(name)
    hands.click("pick:b_LeftLeg01_015")
    hands.click("chain")
    hands.wait(0.3)
    shares = [
        np.linalg.norm(turned(hands, name)) for name in ("b_LeftLeg01_015", "b_LeftFoot01_017")
    ]
    assert shares == pytest.approx([10, 10], abs=0.5)


def test_hands_and_feet_follow_by_ik(ray):
    armed(ray, "Hands")
    before = joint(ray, "RightHand")
    pose(ray, right=(NONE, (0.08, 0.05, 0.1)))
    assert joint(ray, "RightHand") - before == pytest.approx(
        np.multiply((-0.08, -0.05, 0.1), 1.3), abs=0.01
    )
    armed(ray, "Feet")
    feet, hips = joint(ray, "LeftFoot"), joint(ray, "Hips")
    pose(ray, 1, left=(NONE, (0, 0, 0.15)), right=(NONE, (0, 0, 0.15)))
    assert hips[2] - joint(ray, "Hips")[2] == pytest.approx(0.25, abs=0.02)
    assert joint(ray, "LeftFoot") == pytest.approx(feet, abs=0.02)


def test_the_head_follows_the_headset_while_the_hands_play_the_arms(ray):
    armed(ray, "Head")
    armed(ray, "Arms")
    assert puppets.armed_names(ray) == ["Head", "Arms"]
    ray.head = ray.head._replace(rotation=space.about(space.UP, math.radians(50)))
    record(ray, still, 0.5)
    assert take(ray, "Head") and take(ray, "Arms")
    assert turned(ray, "Neck")[2] + turned(ray, "Head")[2] == pytest.approx(50, abs=1)


def curled(amounts):
    """A right hand's points, with each finger bent at its three joints."""
    points = fingers.OPEN["right"].copy()
    for knuckle, amount in zip(fingers.KNUCKLES[1:], amounts, strict=False):
        for pivot in range(knuckle, knuckle + 3):
            turn = space.about(space.RIGHT, -amount * 4 / 3)
            for point in range(pivot + 1, knuckle + 4):
                points[point] = points[pivot] + space.rotate(turn, points[point] - points[pivot])
    return points


def glove(hands, amounts):
    hands.frame(
        Tracker("headset/right", (0.2, 0.3, 1.1), (0, 0, 0, 1)),
        Fingers("headset/right", "right", curled(amounts)),
    )


def test_two_fingers_walk_the_legs(ray):
    armed(ray, "Finger walk")
    for frame in range(150):
        swing = math.sin(frame / 5)
        glove(ray, (0.5 + 0.5 * swing, 0.5 - 0.5 * swing))
    assert joint(ray, "Hips")[1] < -2


def morph(hands, name):
    names = [morph.name for morph in puppets.rig(hands).act.clip.skeleton.morphs]
    return hands.seen.pose_of(hands.seat.performer)[1][names.index(name)]


def test_a_glove_puppet_talks_and_a_face_plays_morph_targets(tmp_path, data):
    hands = studios.started("ray", tmp_path, [data / "gltf" / "RobotExpressive.glb"])
    armed(hands, "Glove puppet")
    puppetry.hold(hands, "right", NONE, NONE, trigger=1.0)
    hands.wait(0.7)
    assert morph(hands, "Surprised") > 0.99 and np.linalg.norm(turned(hands, "Head")) > 15
    puppetry.let_go(hands)
    add_track(hands, "Face")
    record(hands, lambda time, side: (NONE, (0, 0, -min(time, 0.2))), 0.8)
    hands.click("keep")
    made = hands.workspace.last_made
    sad = [morph.name == "Sad" for morph in made.skeleton.morphs]
    assert made.morphs[0, sad].max() < 0.05 and made.morphs[-1, sad] == pytest.approx(0.8, abs=0.03)


def test_eyes_and_a_jaw_are_found_by_name(tmp_path):
    save(posed("avatar", avatar.skeleton(), avatar.skeleton().rest), tmp_path / "avatar.bvh")
    hands = studios.started("ray", tmp_path, [tmp_path / "avatar.bvh"])
    armed(hands, "Face")
    pose(hands, right=((0, 0, 30), NONE))
    assert [turned(hands, n)[2] for n in ("LeftEye", "RightEye", "Head")] == pytest.approx(
        [18, 18, 0], abs=1
    )
    armed(hands, "Glove puppet")
    puppetry.hold(hands, "right", NONE, NONE, trigger=1.0)
    hands.wait(0.7)
    assert turned(hands, "Jaw")[0] == pytest.approx(31.5, abs=1)


def test_a_prop_is_picked_up_handed_over_and_dropped_and_stays_in_the_hand_under_an_overdub(ray):
    ray.tab("stage")
    ray.click("staff")
    (prop,) = document(ray)[PROPS]
    mark = space.standing(*document(ray)[PERFORMERS][ray.seat.performer])
    puppets.add_still_track(ray, "Props")
    pose(ray, 0.1)
    puppetry.press_record(ray)
    pose(ray, 2.1)

    def do(seconds, left=NONE, right=NONE, pulls=()):
        for side, shift in (("left", left), ("right", right)):
            puppetry.hold(ray, side, NONE, shift, trigger=float(side in pulls))
        ray.wait(seconds)
        carried = ray.seen.carried
        return np.array(mark.inward(carried[prop].position)) if prop in carried else None

    assert do(0.3, pulls=["left"]) is None, "it is out of that hand's reach"
    do(0.3, pulls=["right"])
    wrist = ray.seen.joints_of(ray.seat.performer)[puppets.joint_names(ray).index("RightHand")]
    assert np.linalg.norm(ray.seen.carried[prop].outward((0, 0, 0.63)) - wrist) < 0.1, "its grip"
    inward, up = (-0.2, 0, 0.1), (0.2, 0, 0.1)
    do(0.5, up, inward, ["right"])
    lifted, at = do(0.3, up, inward, ["left", "right"]), ray.seen.time
    assert np.linalg.norm(do(0.4, up, NONE, ["left"]) - lifted) < 0.03
    assert do(0.5, (0.2, 0, 0.25), NONE, ["left"])[2] > lifted[2] + 0.05
    do(1.2, (0.2, 0, 0.25))
    assert vertices("staff", ray.seen.carried[prop])[:, 2].min() == pytest.approx(0, abs=1e-3)
    puppetry.press_record(ray)
    puppetry.let_go(ray)
    ray.settle()

    def in_hand():
        hand = puppets.mixed(ray, at)[puppets.rig(ray).act.clip.skeleton.names.index("LeftHand")]
        held = puppets.frame_at(ray, at).carried[prop]
        return mark.carrying(space.of_slot(hand.tolist())).inward(held.position), held.position

    grasp, place = in_hand()
    add_track(ray, "Spine")
    record(ray, lambda _, side: ((0, 0, 45), NONE), 2)
    assert in_hand()[0] == pytest.approx(grasp, abs=1e-4) and math.dist(in_hand()[1], place) > 0.1


def test_the_camera_is_a_layer_that_the_monitor_shows(ray):
    add_track(ray, "Camera")
    record(ray, lambda time, _: (NONE, (0.1 * time, 0.1 * time, 0)), 2)
    ray.wait(1.9)
    camera = ray.seen.camera.placement
    assert camera.position[0] > 0.7 and camera.position[1] > -4.5
    x, ahead, z = camera.inward(ray.seen.place_of(ray.seen.lead))
    assert math.hypot(x, z) < 0.02 * ahead


def test_springs_and_loose_parts_follow_through(ray):
    def overshoot():
        pose(ray, 1)
        knees = []
        for _ in range(15):
            pose(ray, 1e-3, left=(NONE, (0, 0, 0.15)))
            knees.append(turned(ray, "LeftLeg")[0])
        puppetry.let_go(ray)
        ray.click("rest")
        return max(knees) - 54

    armed(ray, "Legs")
    assert overshoot() < 1
    ray.click("/puppet/springs")
    assert overshoot() > 3
    record(ray, puppetry.walking(2), 2)
    add_track(ray, "Follow-through")
    ray.click("record")
    ray.wait(5)
    assert take(ray, "Follow-through").span[1] == pytest.approx(2.55, abs=0.1), "it ends by itself"
    hand = puppets.joint_names(ray).index("LeftHand")
    swing = [abs(puppets.mixed_slots(ray, time)[hand, :3]).max() for time in np.arange(0, 4, 0.05)]
    assert max(swing[:40]) > 0.02 and swing[-1] < 0.3 * max(swing)


def drag(mouse, path, **buttons):
    """Over the stage, by shares of the window's width."""
    for index, (x, y) in enumerate(path):
        mouse.target = puppets.over_the_stage(mouse, x, y)
        mouse.held["right"] = (buttons or {"trigger": 1.0}) if index else {}
        mouse.frame()
    mouse.wait(0.3)
    mouse.held["right"] = {}
    mouse.frame()


def test_circling_the_mouse_walks_and_it_can_play_one_hand(mouse):
    add_track(mouse, "Legs")
    angles = np.linspace(0, 8 * np.pi, 140)
    circle = np.column_stack([0.09 * np.sin(angles), 0.07 * np.cos(angles)])
    drag(mouse, [(0, 0), (0, 0), *circle.tolist()])
    assert joint(mouse, "Hips")[1] < -2 and len(document(mouse)[PERFORMERS]) == 1
    puppets.add_still_track(mouse, "Arms")
    mouse.key("m")
    drag(mouse, [(0, 0), (0, 0), (0.1, 0)], squeeze=1.0)
    assert turned(mouse, "LeftArm")[2] == pytest.approx(-turned(mouse, "RightArm")[2]) != 0
    mouse.key("h")
    mouse.key("m")
    drag(mouse, [(0, 0), (0, 0), (0.15, 0)])
    mouse.wait(0.4)
    assert turned(mouse, "LeftArm")[0] < -30 and abs(turned(mouse, "RightArm")).max() < 0.5


def test_a_gamepad_plays_both_hands_steers_and_records(mouse):
    add_track(mouse, "Legs")
    mouse.frame(Reading("gamepad/a", 1.0), Reading("gamepad/a", 0.0))
    mouse.wait(2)
    for frame in range(120):
        events = []
        for side, phase in (("left", frame / 5), ("right", frame / 5 + math.pi)):
            swing, lift = 0.6 * math.sin(phase), 0.5 * max(math.cos(phase), 0)
            events += [
                Reading(f"gamepad/{side}-y", swing),
                Reading(f"gamepad/{side}-trigger", lift),
            ]
        mouse.frame(*events)
    assert joint(mouse, "Hips")[1] < -2
    mouse.frame(Reading("gamepad/left", 1.0))
    mouse.wait(0.5)
    mouse.frame(Reading("gamepad/a", 1.0))
    mouse.settle()
    end = take(mouse, "Legs").rows[-1, 3:7]
    assert math.degrees(2 * math.atan2(end[2], end[3])) == pytest.approx(48, abs=6)


def test_a_lost_hand_holds_eases_back_and_is_marked(ray):
    add_track(ray, "Arms")
    pose(ray, 0.1)
    ray.frame(Key("r"))
    pose(ray, 2.5, left=((40, 0, 0), NONE))
    ray.held["left"], swings = {"tracked": False}, []
    ray.wait(1)
    assert turned(ray, "LeftArm")[0] == pytest.approx(-40, abs=1)
    for _ in range(25):
        pose(ray, 1e-3, left=((-40, 0, 0), NONE))
        swings.append(turned(ray, "LeftArm")[0])
    assert np.diff([-40, *swings]).max() < 12 and swings[-1] == pytest.approx(40, abs=1)
    ray.key("r")
    assert np.ravel(take(ray, "Arms").losses) == pytest.approx([0.55, 1.55], abs=0.07)
    lane = next(widget for widget in ray.widgets if widget.name == "lane:Arms")
    (loss,), second = ray.shown("loss"), lane.rect.width / 8
    assert "lost" in ray.shown("strip")[0].text
    assert (loss.rect.x - lane.rect.x, loss.rect.width) == pytest.approx(
        (0.55 * second, second), abs=0.1 * second
    )


@pytest.mark.parametrize("name", puppets.MAPPINGS)
def test_real_controllers_play_every_mapping(tmp_path, data, name):
    bodies = [puppets.body_file(body) for body in puppets.BODIES]
    others = {"Legs": bodies[:1], "Feet": bodies[1:2], "Arms": bodies[1:2], "Face": bodies[2:]}
    paths = (others | {"Tail": [data / "gltf" / "Fox.glb"]}).get(name, [])
    hands = studios.started("ray", tmp_path, paths)
    if name == "Follow-through":
        add_track(hands, "Legs")
        record(hands, puppetry.walking(7), 7)
    recordings = sorted((data / "controllers").glob("*.json"))
    frames = puppets.real_controls(recordings[puppets.MAPPINGS.index(name) % 2 * 2])[:600]
    add_track(hands, name)
    puppets.perform(hands, frames)
    kept, rig = take(hands, name), puppets.rig(hands)
    played = np.diff(kept.times)[2:-2]
    assert np.isfinite(kept.rows).all() and np.ptp(kept.rows[:, 3:], axis=0).max() > 0.02
    assert (
        np.isin(np.diff([frame.time for frame in frames])[5:-5].round(4), played.round(4)).mean()
        > 0.95
    )
    if setup_of(hands, name).walks:
        poses = [puppets.mixed_slots(hands, time) for time in kept.times[::10]]
        assert min(puppets.contacts(rig, pose)[:, 2].min() for pose in poses) > -3e-4

"""VMC and Vicon as their own senders and the reference receiver, EVMC4U, have them."""

import struct

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.support import gltf, osc
from tests.support.osc import UNTURNED, Peer, about, body, bundle, heard, listening, message
from tests.support.puppets import joint
from tests.support.studios import shown, until

VRM_0, VRM_1 = "gltf/Godette.vrm", "reported/vrm1.vrm"
# From the protocol's own table.
RENAMED = {"Joy": "happy", "Sorrow": "sad", "Fun": "relaxed", "A": "aa", "I": "ih", "U": "ou"}
RENAMED |= {"E": "ee", "O": "oh", "Blink_L": "blinkLeft", "Blink_R": "blinkRight"}


@pytest.fixture
def receiver():
    peer = Peer()
    yield peer
    peer.socket.close()


def perform(hands, *packets):
    hands.gear = lambda: packets
    hands.wait(0.1)
    hands.settle()
    hands.frame()


def face(**weights):
    values = (message("/VMC/Ext/Blend/Val", name, float(value)) for name, value in weights.items())
    return bundle(*values, message("/VMC/Ext/Blend/Apply"))


def morphs(hands):
    """The morph targets that are seen not to be at rest."""
    pairs = zip(shown(hands).act.clip.skeleton.morphs, hands.seen.poses.morphs(0), strict=True)
    return {morph.name: weight for morph, weight in pairs if weight and morph.kind == "shape"}


def turn_from_rest(hands, name):
    """In the world, as a rotation vector in degrees."""
    skeleton = shown(hands).act.clip.skeleton
    now, rest = Rotation.identity(), Rotation.identity()
    for index in skeleton.line_to(skeleton.names.index(name)):
        now *= Rotation.from_quat(hands.seen.pose_of(hands.seen.lead)[0].rotations[index])
        rest *= Rotation.from_quat(skeleton.rest.rotations[index])
    return (now * rest.inv()).as_rotvec(degrees=True)


def sent(hands, receiver, kind):
    messages = heard(hands, receiver)
    return {name: rest for address, name, *rest in filter(lambda m: len(m) > 2, messages)
            if address == f"/VMC/Ext/{kind}"}  # fmt: skip


def with_a_jaw(data, folder, declared):
    """Its right eye becomes a jaw. Either the VRM's table says what they are, or their names do."""
    model = gltf.as_text(data / VRM_1)
    bones = model["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]
    bones["jaw"] = bones.pop("rightEye")
    names = ("左目", "顎") if declared else ("eye.L", "jaw")
    for bone, name in zip(("leftEye", "jaw"), names, strict=True):
        model["nodes"][bones[bone]["node"]]["name"] = name
    if not declared:
        del model["extensions"]["VRMC_vrm"]
    return gltf.write(folder / "jaw.gltf", model), *names


@pytest.mark.parametrize("declared", [True, False], ids=["by the VRM's table", "by name"])
def test_eyes_and_jaw_turn_as_sent_and_are_sent_on(data, tmp_path, receiver, declared):
    path, eye, jaw = with_a_jaw(data, tmp_path, declared)
    turns = {"LeftEye": about("y", 20), "Jaw": about("x", 15)}
    with listening(paths=[path], vmc_to=receiver.address) as hands:
        perform(hands, body(**turns))
        # Unity's +Y turns the gaze to the avatar's right, and its +X drops the chin.
        assert turn_from_rest(hands, eye) == pytest.approx((0, 0, -20), abs=0.01)
        assert turn_from_rest(hands, jaw) == pytest.approx((15, 0, 0), abs=0.01)
        perform(hands, body(Head=about("y", 30), **turns))
        assert turn_from_rest(hands, eye) == pytest.approx((0, 0, -50), abs=0.01)
        bones = sent(hands, receiver, "Bone/Pos")
    assert "RightEye" not in bones
    for name, turn in turns.items():
        assert abs(np.dot(bones[name][3:], turn)) == pytest.approx(1, abs=1e-6)


def test_a_vrm_1_takes_either_versions_names_and_sends_vrm_0s(data, receiver):
    with listening(paths=[data / VRM_1], vmc_to=receiver.address) as hands:
        perform(hands, body(), face(happy=0.5, blinkLeft=1, jawOpen=0.25))
        assert morphs(hands) == {"t0": 0.5, "t1": 1, "jawOpen": 0.25}
        assert sent(hands, receiver, "Blend/Val") == {
            "Joy": [0.5],
            "Blink_L": [1],
            "jawOpen": [0.25],
        }
        perform(hands, body(), face(Joy=0.75, happy=0.75, Blink_L=0.5, jawOpen=0))
        assert morphs(hands) == {"t0": 0.75, "t1": 0.5}, "two names for one are not added up"


def test_a_vrm_0_takes_either_versions_names_and_sends_its_presets(data, receiver):
    document = gltf.json_of(data / VRM_0)
    groups = document["extensions"]["VRM"]["blendShapeMaster"]["blendShapeGroups"]
    with listening(paths=[data / VRM_0], vmc_to=receiver.address) as hands:
        targets = {morph.which: morph.name for morph in shown(hands).act.clip.skeleton.morphs}
        for group in (group for group in groups if group["binds"]):
            preset = group["name"]
            wanted = {targets[bind["index"]]: bind["weight"] / 100 for bind in group["binds"]}
            for name in {preset, RENAMED.get(preset, preset)}:
                perform(hands, body(), face(**{name: 1}))
                assert morphs(hands) == pytest.approx(wanted), name
                weights = sent(hands, receiver, "Blend/Val")
                moving = {key: weight for key, (weight,) in weights.items() if abs(weight) > 1e-6}
                assert moving == pytest.approx({preset: 1}), name
                perform(hands, body(), face(**{name: 0}))
        perform(hands, body(), face(angled_eyebrows=0.5))
        assert sent(hands, receiver, "Blend/Val")["angled_eyebrows"] == [0.5]


def test_a_plain_characters_morphs_match_presets_by_name(data, receiver):
    with listening(paths=[data / "gltf/RobotExpressive.glb"], vmc_to=receiver.address) as hands:
        perform(hands, body(), face(Sorrow=0.5, surprised=0.25))
        assert morphs(hands) == {"Sad": 0.5, "Surprised": 0.25}
        weights = sent(hands, receiver, "Blend/Val")
    assert weights == {"Angry": [0], "Sorrow": [0.5], "Surprised": [0.25]}


def unity_rest_positions(path):
    """Each humanoid bone's local position once UniVRM has loaded it: VRM 0 flips Z, and 1 X."""
    document = gltf.json_of(path)
    if "VRM" in document["extensions"]:
        table = document["extensions"]["VRM"]["humanoid"]["humanBones"]
        nodes, flip = {bone["bone"]: bone["node"] for bone in table}, (1, 1, -1)
    else:
        table = document["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]
        nodes, flip = {name: bone["node"] for name, bone in table.items()}, (-1, 1, 1)
    return {
        name[0].upper() + name[1:]: np.multiply(
            document["nodes"][node].get("translation", (0, 0, 0)), flip
        )
        for name, node in nodes.items()
    }


@pytest.mark.parametrize("source", [VRM_0, VRM_1])
def test_the_same_vrm_at_the_receiver_keeps_its_shape(data, receiver, source):
    rest = unity_rest_positions(data / source)
    turns = {"LeftUpperArm": about("z", -90), "LeftMiddleProximal": about("z", 40)}
    with listening(paths=[data / source], vmc_to=receiver.address) as hands:
        at_rest = sent(hands, receiver, "Bone/Pos")
        perform(hands, body(**turns))
        posed = sent(hands, receiver, "Bone/Pos")
    assert posed.keys() == rest.keys()
    assert at_rest["Hips"][1] == pytest.approx(rest["Hips"][1], abs=1e-3)
    for name in rest.keys() - {"Hips"}:
        assert posed[name][:3] == pytest.approx(rest[name], abs=1e-4), name
        assert abs(at_rest[name][6]) == pytest.approx(1, abs=1e-6), name
    # Godette's fingers have names that say nothing, so only the VRM's table finds them.
    bent = Rotation.from_quat(posed["LeftMiddleProximal"][3:]).magnitude()
    assert np.degrees(bent) == pytest.approx(40, abs=0.1)


def test_the_roots_scale_and_offset_are_undone_unless_the_calibration_is_normal():
    root, hips, turn = np.array([1, 0.25, 2]), np.array([0.25, 0.75, 0.5]), about("y", 90)
    scale, offset = np.array([0.5, 0.8, 2]), np.array([0.5, 0.25, -1])

    def on_stage(scale, offset):
        """EVMC4U scales the model by 1 / scale, and puts it at (root − offset) / scale."""
        x, y, z = (root - offset) / scale + Rotation.from_quat(turn).apply(hips / scale)
        return pytest.approx((-x, -z, y), abs=1e-4)

    with listening() as hands:

        def hips_after(extension, *others):
            perform(hands, body(hips, root=(*root, *turn, *extension)), *others)
            return joint(hands, "Hips")

        assert hips_after((*scale, *offset)) == on_stage(scale, offset)
        for useless in ((), (0,) * 6, (np.nan,) * 6, scale):
            assert hips_after(useless) == on_stage(1, 0)
        for mode, wanted in ((0, on_stage(1, 0)), (1, on_stage(scale, offset))):
            assert hips_after((*scale, *offset), message("/VMC/Ext/OK", 1, 3, mode)) == wanted
        # A half-size avatar, one of its legs' lengths from the room's centre, still stands.
        legs = [
            message("/VMC/Ext/Bone/Pos", name, 0.0, -0.2075, 0.0, *UNTURNED)
            for name in ("LeftLowerLeg", "LeftFoot")
        ]
        extended = (1.415, 0.1, 0, *UNTURNED, 0.5, 0.5, 0.5, 1, 0.1, 0)
        perform(hands, bundle(body((0, 0.48, 0), root=extended), *legs))
        assert joint(hands, "Hips") == pytest.approx((-0.83, 0, 0.96), abs=1e-4)


def button(name, state):
    return message("/VMC/Ext/Con", state, name, 1, 0, 0, 0.0, 0.0, 0.0)


def axis(name, x, y=0.0):
    return message("/VMC/Ext/Con", 2, name, 1, 0, 1, x, y, 0.0)


def test_virtual_motion_captures_controller_works_a_hand():
    grip = message("/VMC/Ext/Con/Pos", "LHR-1", 0.0, 1.0, 0.0, *UNTURNED)
    with listening() as hands:
        perform(hands, grip)
        for name in ("gear", "gear:hands", "tracker:left", "pick:vmc/LHR-1"):
            hands.click(name)

        def hand_after(*packets):
            hands.gear = lambda: [grip, *packets]
            hands.frame()
            hands.frame()
            return osc.gear_hand(hands, "left")

        for control, names in {
            "primary": ("ClickAbutton", "ClickXbutton"),
            "secondary": ("ClickBbutton", "ClickYbutton", "ClickMenu"),
            "trigger": ("ClickTrigger", "Trigger"),
            "squeeze": ("ClickGrip", "Grip"),
        }.items():
            for name in names:
                assert getattr(hand_after(button(name, 1)), control) == 1, name
                assert getattr(hand_after(button(name, 0)), control) == 0, name
        for name in ("PositionThumbStick", "PositionTrackpad"):
            assert hand_after(axis(name, 0.5, -0.25)).stick == (0.5, -0.25)
            assert osc.reading(hands, f"vmc/left/{name}-x") == 0.5, (
                "it can still be mapped by itself"
            )
            hand_after()  # it sends nothing for an axis that is back at zero
            until(hands, lambda: osc.gear_hand(hands, "left").stick == (0, 0), 5)
        hand = hand_after(axis("PullTrigger", 0.25), axis("PullGrip", 0.5))
        assert (hand.trigger, hand.squeeze) == (0.25, 0.5)
        assert hand_after(button("ClickTrigger", 1), axis("PullTrigger", 0.75)).trigger == 1
        hand_after(axis("PositionStick", 1.0))
        hand_after()
        until(hands, lambda: osc.gear_hand(hands, "left").squeeze == 0, 5)
        assert hand_after().trigger == 1 and hand_after().stick == (1, 0), "these are sent once"


def test_vicon_needs_no_subject_name():
    pose, port = (1000.0, 2000.0, 3000.0), osc.free_port()
    with listening(vicon_port=port) as hands:
        for address, name in (("/vicon/seg/wand", "vicon/wand"), ("/vicon/seg", "vicon/1")):
            perform(hands, message(address, *pose, *np.eye(3).ravel()))
            assert [osc.reading(hands, f"{name}/{part}") for part in "xyz"] == pytest.approx(
                (1, 2, 3)
            )
        hands.gear, stream = list, hands.new_peer(port)
        for _ in range(30):
            stream.send(struct.pack("<IBBH24s6d", 1, 1, 0, 72, b"", 500, 0, 0, 0, 0, 0))
            hands.frame()
        assert osc.reading(hands, "vicon/1/x") == pytest.approx(0.5, abs=0.01)

"""VMC bodies on the stage, and performers streamed out."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import vrcanvas
from tests.support import gltf, osc
from tests.support.osc import Peer, about, body, bundle, heard, listening, message
from tests.support.studios import ever_said, names, notices, shown, until
from vrcanvas import settings
from vrcanvas.bridges import network
from vrcanvas.cli.main import main
from vrcanvas.motion.builtin import figure

RAISED = about("z", -90)


@pytest.fixture
def receiver():
    peer = Peer()
    yield peer
    peer.socket.close()


def joint(hands, name, performer=0):
    key = hands.seen.performers[performer]
    skeleton, (pose, _) = osc.skeleton_of(hands.studio, key), hands.seen.pose_of(key)
    return skeleton.points(*(part[None] for part in pose))[0, skeleton.names.index(name)]


def test_a_body_drives_the_first_performer_is_recorded_and_replays(tmp_path, monkeypatch, checker):
    monkeypatch.chdir(tmp_path)
    with listening(record=tmp_path / "a.input") as hands:
        hands.gear = lambda: [body()]
        hands.wait(0.1)
        hands.settle()
        hands.gear = lambda: [body(), body(LeftUpperArm=RAISED)]
        hands.frame()
        assert joint(hands, "LeftHand")[2] > 1.9, "the newest pose is on stage in the next frame"
        hands.click("record")
        began = hands.time
        hands.gear = lambda: [body((0, 0.96, hands.time - began), LeftUpperArm=RAISED)]
        hands.wait(1)
        hands.click("record")
        assert names(hands)[-1] == "Mannequin take" and "vmc 1 drives performer 1" in ever_said(
            hands
        )
        vrcanvas.save(hands.workspace.last_made, "take.bvh")
    take = checker.read("take.bvh")
    at = dict(zip(take.names, take.positions[-1] - take.positions[0, 0], strict=True))
    assert len(take.names) >= 55 and at["Hips"][2] > 1 and abs(at["Hips"][0]) < 1e-4
    assert (
        at["LeftHand"][1] > 0.9
        and at["RightHand"][0] < -0.6
        and at["LeftToe"][2] > at["LeftFoot"][2]
    )
    assert main(["replay", "a.input", "-o", "again.bvh"]) == 0
    assert (tmp_path / "again.bvh").read_bytes() == (tmp_path / "take.bvh").read_bytes()


def test_a_lost_body_holds_says_so_and_eases_back():
    with listening() as hands:
        hands.gear = lambda: [body(LeftUpperArm=RAISED)]
        hands.wait(0.1)
        hands.settle()
        hands.gear = list
        hands.wait(2)
        assert "vmc 1 is lost" in notices(hands) and joint(hands, "LeftHand")[2] > 1.9
        hands.gear = lambda: [body()]
        heights = [(hands.frame(), joint(hands, "LeftHand")[2])[1] for _ in range(12)]
        assert heights[0] > 1.9 and heights[-1] < 1.43 and np.abs(np.diff(heights)).max() < 0.13
        assert "is lost" not in notices(hands)
        hands.gear = list
        hands.wait(1)
        hands.choose("wave")
        hands.point((500, 300))
        assert shown(hands).act.clip.name == "wave"


@pytest.mark.parametrize("performers", [1, 2])
def test_a_sender_that_restarts_at_once_gets_its_performer_back(performers):
    with listening() as hands:
        for _ in range(performers - 1):
            hands.click("add-performer")
        hands.gear = lambda: [body()]
        hands.wait(0.3)
        hands.settle()
        hands.peer, hands.gear = hands.new_peer(), lambda: [body(LeftUpperArm=RAISED)]
        hands.wait(1.2)
        assert joint(hands, "LeftHand")[2] > 1.9 and len(osc.driven(hands)) == 1
        assert "lost" not in notices(hands)
        hands.ask("/vrcanvas/performer/1/choose", "go")
        assert hands.seat.performer in osc.driven(hands)


@pytest.mark.parametrize("flag", ["vmc-to", "joints-to"])
def test_the_studio_will_not_stream_to_itself(flag):
    with pytest.raises(ValueError, match="itself listens"):
        network.parse(settings.read(), {"osc-port": "41000", flag: "127.0.0.1:41000"})


def test_each_sender_has_a_performer_and_gloves_lend_their_fingers():
    with listening() as hands:
        hands.click("add-performer")
        second, glove = hands.new_peer(), hands.new_peer()
        hands.gear = lambda: [body(bones=osc.BONES[:16])]
        hands.frame()
        for _ in range(3):
            glove.send(body(bones=["RightIndexProximal"], RightIndexProximal=about("z", -90)))
            second.send(body(LeftUpperArm=RAISED))
            hands.settle()
        assert joint(hands, "LeftHand", 1)[2] > 1.9 > joint(hands, "LeftHand")[2]
        assert (joint(hands, "RightIndexDistal") - joint(hands, "RightHand"))[2] < -0.06


@pytest.mark.parametrize("version", [0, 1])
def test_a_body_wears_a_vrm_character_with_its_expressions(data, tmp_path, version, receiver):
    model = gltf.as_text(data / "gltf" / "RobotExpressive.glb")
    node = next(
        i for i, node in enumerate(model["nodes"]) if "mesh" in node and node["name"] == "Head"
    )
    old = {
        "presetName": "joy",
        "name": "x",
        "binds": [{"mesh": model["nodes"][node]["mesh"], "index": 1, "weight": 50}],
    }
    new = {"happy": {"morphTargetBinds": [{"node": node, "index": 1, "weight": 0.5}]}}
    model["extensions"] = (
        {"VRMC_vrm": {"expressions": {"preset": new}}}
        if version
        else {"VRM": {"blendShapeMaster": {"blendShapeGroups": [old]}}}
    )
    with listening(paths=[gltf.write(tmp_path / "a.vrm", model)], vmc_to=receiver.address) as hands:
        faces = [message("/VMC/Ext/Blend/Val", *pair) for pair in (("Joy", 1.0), ("angry", 0.25))]
        hands.gear = lambda: [
            bundle(body(LeftUpperArm=RAISED), *faces, message("/VMC/Ext/Blend/Apply"))
        ]
        hands.wait(0.1)
        hands.settle()
        arm = joint(hands, "LowerArm.L") - joint(hands, "UpperArm.L")
        assert arm[2] / np.linalg.norm(arm) > 0.999
        sent = {
            message[1]: message[2]
            for message in heard(hands, receiver)
            if message[0].endswith("Blend/Val")
        }
        assert sent == {"Joy": 1, "Angry": 0.25, "Surprised": 0, "Sorrow": 0}


def in_unity(messages):
    """Each bone's place, by Unity's own rule: a bone is relative to its parent."""
    bones = {message[1]: message[2:] for message in messages if message[0] == "/VMC/Ext/Bone/Pos"}
    chains = [
        [
            "Hips",
            "Spine",
            "Chest",
            "UpperChest",
            *(side + part for part in ("Shoulder", "UpperArm", "LowerArm", "Hand")),
        ]
        for side in ("Left", "Right")
    ]
    chains += [
        ["Hips", *(side + part for part in ("UpperLeg", "LowerLeg", "Foot", "Toes"))]
        for side in ("Left", "Right")
    ]
    places = {}
    for chain in chains:
        place, turn = np.zeros(3), Rotation.identity()
        for name in filter(bones.__contains__, chain):  # a character sends only those it has
            places[name] = place = place + turn.apply(bones[name][:3])
            turn = turn * Rotation.from_quat(bones[name][3:])
    return places


@pytest.mark.parametrize(
    "source", ["built in", "cmu/05_11_dance_sideways_steps_pirouette.bvh", "gltf/CesiumMan.glb"]
)
def test_any_humanoid_streams_as_vmc(data, receiver, source):
    with listening(paths=[data / source] * ("/" in source), vmc_to=receiver.address) as hands:
        hands.ask("/vrcanvas/playback/pause")
        hands.ask("/vrcanvas/playback/position", 0.05)
        messages = heard(hands, receiver)
        skeleton, (pose, _) = (
            shown(hands).act.clip.skeleton,
            hands.seen.pose_of(hands.seat.performer),
        )
    assert [message[0][9:] for message in messages[:3]] == ["OK", "T", "Root/Pos"]
    theirs, ours = in_unity(messages), skeleton.points(*(part[None] for part in pose))[0]
    assert theirs["LeftUpperLeg"][0] < theirs["RightUpperLeg"][0] - 0.1, "facing +Z, its left is −X"
    assert min(theirs["LeftToes"][1], theirs["RightToes"][1]) == pytest.approx(0.02, abs=0.08)
    for limbs, bones in (
        (skeleton.anatomy.arms, ("UpperArm", "LowerArm", "Hand")),
        (skeleton.anatomy.legs, ("UpperLeg", "LowerLeg", "Foot")),
    ):
        for side, limb in zip(("Left", "Right"), limbs, strict=True):
            sent = np.diff([theirs[side + bone] for bone in bones], axis=0)
            for (x, y, z), bone in zip(np.diff(ours[list(limb[:3])], axis=0), sent, strict=True):
                if skeleton.model:
                    assert bone == pytest.approx((-x, z, -y), abs=1e-3), "its own proportions"
                assert (
                    np.dot((-x, z, -y), bone) / np.linalg.norm(bone) / np.linalg.norm((x, y, z))
                    > 0.999
                )


def test_joint_positions_stream_and_an_animal_is_not_sent_as_vmc(data, receiver):
    with listening(joints_to=receiver.address) as hands:
        sent = {message[0]: message[1:] for message in heard(hands, receiver)}
        x, y, z = hands.seen.place_of(hands.seat.performer)
    assert len(sent) == len(figure.skeleton().names)
    assert sent["/vrcanvas/joints/1/Hips"] == pytest.approx((x, z, -y), abs=1e-3)
    with listening(paths=[data / "gltf" / "Fox.glb"], vmc_to=receiver.address) as hands:
        receiver.received()
        until(hands, lambda: "Performer 1 is not a humanoid" in notices(hands))
        assert not receiver.received()

"""Each dialect's facing, and its left and right."""

import struct

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.support import osc
from tests.support.osc import about, body, bundle, decoded, message
from vrcanvas.bridges.osc import profiles
from vrcanvas.bridges.osc.decoder import Decoder
from vrcanvas.controls import fingers, space
from vrcanvas.motion.builtin import avatar

# A thing 1 m to the right, 2 ahead and 3 up, turned 90° to the left and then tipped 30° upwards.
Z_UP = Rotation.from_euler("ZX", (90, 30), degrees=True)
Y_UP = Rotation.from_euler("YX", (90, 30), degrees=True)  # right-handed, looking along −Z
UNITY = Rotation.from_euler("YX", (-90, -30), degrees=True)
MM = (1000.0, 2000.0, 3000.0)
PACKETS = {
    "vrchat/4": [
        message("/tracking/trackers/4/position", 1.0, 3.0, 2.0),
        message("/tracking/trackers/4/rotation", -30.0, -90.0, 0.0),
    ],
    "vmc/LHR-1": [message("/VMC/Ext/Tra/Pos", "LHR-1", 1.0, 3.0, 2.0, *UNITY.as_quat())],
    "vmc/human://WAIST raw": [
        message("/VMC/Ext/Con/Pos/Local", "human://WAIST", 1, 3, 2, *UNITY.as_quat(), "more")
    ],
    "qtm/wand": [
        bundle(
            message("/qtm/data", *range(7)),
            message("/qtm/6d/wand", *MM, *Z_UP.as_matrix().T.ravel()),
        )
    ],
    "qtm/euler": [
        message(
            "/qtm/6d_euler/euler",
            *MM,
            *Rotation.from_quat(Z_UP.as_quat() + 1e-7).as_euler("XYZ", degrees=True),
        )
    ],
    "qtm/y up": [
        message(
            "/qtm/xml",
            "<QTM_Parameters><The_3D><AxisUpwards>+Y</AxisUpwards></The_3D></QTM_Parameters>",
        ),
        message("/qtm/6d/y up", 1000.0, 3000.0, -2000.0, *Y_UP.as_matrix().T.ravel()),
    ],
    "optitrack/7": [
        message("/rigidbody", 7, "position", 1.0, 3.0, -2.0),
        message("/rigidbody", 7, "quat", *Y_UP.as_quat()),
        message("/rigidbody", 7, "tracked", 1),
    ],
    "optitrack/8": [
        message("/rigidbody/8/position", 1.0, 3.0, -2.0),
        message("/rigidbody/8/quat", *Y_UP.as_quat()),
    ],
    "optitrack/9": [
        message("/frame/start", 1),
        message("/rigidbody/9/transformation", 1.0, 3.0, -2.0, *Y_UP.as_quat()),
    ],
    "vicon/wand": [message("/vicon/seg/wand/root", *MM, *Z_UP.as_matrix().ravel())],
    "zigsim/phone": [message("/ZIGSIM/phone/quaternion", *Z_UP.as_quat())],
    "zigsim/manual": [message("/manual/quaternion", *Z_UP.as_quat())],
    "zigsim/pro ar": [
        message("/ZIGSIM/pro/arkitposition", 1.0, 3.0, -2.0),
        message("/ZIGSIM/pro/arkitrotation", np.pi / 6, np.pi / 2, 0.0),
    ],
    "stretchsense/1 left": [
        message("/v1/orientation/all", 0, 1, 1, "a", "b", 0.0, 0.0, 0.0, *Y_UP.as_quat())
    ],
}


def check(tracker):
    assert tracker.position is None or np.allclose(tracker.position, (1, 2, 3), atol=1e-5)
    assert np.allclose(
        space.rotate(tracker.rotation, space.FORWARD), (-(0.75**0.5), 0, 0.5), atol=1e-4
    )
    assert np.allclose(space.rotate(tracker.rotation, space.RIGHT), (0, 1, 0), atol=1e-4)


@pytest.mark.parametrize("name", PACKETS)
def test_a_tracker_is_where_its_sender_means_and_faces_that_way(name):
    signals, rejected = decoded(*PACKETS[name])
    assert list(signals) == [("Tracker", name)] and not rejected
    assert (signals["Tracker", name].position is None) == (
        name in ("zigsim/phone", "zigsim/manual", "stretchsense/1 left")
    )
    check(signals["Tracker", name])


def test_vicons_object_stream():
    decoder, angles = (
        Decoder(profiles.load()),
        Rotation.from_quat(Z_UP.as_quat() + 1e-7).as_euler("XYZ"),
    )
    items = [
        struct.pack("<BH24s6d", 0, 72, name, *pose)
        for name, pose in ((b"wand", (*MM, *angles)), (b"hidden", (0,) * 6))
    ]
    packet = struct.pack("<IB", 9, 2) + b"".join(items)
    for data in (packet.ljust(256, b"\0"), packet[:-1], b""):
        decoder.feed_vicon(data, (osc.HOME, 1), 0.0)
    wand, hidden = decoder.take()
    check(wand)
    assert hidden == ("vicon/hidden", None, None) and decoder.meter.rejected.total() == 2


def test_loss_is_said_by_those_who_say_it():
    signals, rejected = decoded(
        message("/rigidbody/1/tracked", 0), message("/qtm/3d/a", *[np.nan] * 3)
    )
    assert [signal[1:] for signal in signals.values()] == [(None, None)] * 2 and not rejected
    for lost in (
        [body(), message("/VMC/Ext/OK", 1, 3, 0, 0)],
        [body(root=(0, -999, 0, *osc.UNTURNED))],
    ):
        assert list(decoded(*lost)[0]) == [("Tracker", "vmc 1")]


def points_of(*packets):
    signals, rejected = decoded(*packets)
    pose, skeleton = signals["BodyPose", "vmc 1"], avatar.skeleton()
    assert not rejected
    places = skeleton.points(np.array([pose.hips]), pose.rotations[None], skeleton.offsets[None])[0]
    return dict(zip(skeleton.names, places, strict=False))


@pytest.mark.parametrize("repeats", [1, 2], ids=["message by message", "by a known layout"])
def test_a_body_faces_the_audience_with_its_own_left_raised(repeats):
    # In Unity the left arm lies along −X, and a negative turn about Z lifts it.
    at = points_of(
        *[body()] * (repeats - 1),
        body((0.5, 0.96, 2), LeftUpperArm=about("z", -90), RightUpperLeg=about("x", -90)),
    )
    assert np.allclose(at["Hips"], (-0.5, -2, 0.96))
    assert np.allclose(at["LeftHand"] - at["LeftUpperArm"], (0, 0, 0.54), atol=1e-5)
    assert np.allclose(at["RightHand"] - at["RightUpperArm"], (-0.54, 0, 0), atol=1e-5)
    assert np.allclose(at["RightFoot"] - at["RightUpperLeg"], (0, -0.83, 0), atol=1e-5)


def test_the_root_carries_the_body_and_a_small_avatar_is_scaled_to_stand():
    at = points_of(body((0, 0.96, 1), root=(1, 0, 0, *about("y", 90))))
    assert (
        np.allclose(at["Hips"], (-2, 0, 0.96), atol=1e-5)
        and at["LeftToe"][0] < at["LeftFoot"][0] - 0.1
    )
    legs = [
        message("/VMC/Ext/Bone/Pos", name, 0.0, -0.2075, 0.0, *osc.UNTURNED)
        for name in ("LeftLowerLeg", "LeftFoot")
    ]
    assert points_of(body((0, 0.48, 0)), *legs)["LeftFoot"][2] == pytest.approx(0.08, abs=1e-4)


def test_vrm_1_thumbs_mean_the_same():
    turn, others = about("y", 40), [name for name in osc.BONES if "ThumbIntermediate" not in name]
    old = points_of(body(LeftThumbProximal=turn))
    new = points_of(body(bones=[*others, "LeftThumbMetacarpal"], LeftThumbMetacarpal=turn))
    assert np.allclose(old["LeftThumbDistal"], new["LeftThumbDistal"])


def test_streams_are_bodies_of_their_own_and_one_off_messages_are_one():
    decoder, hips = (
        Decoder(profiles.load()),
        message("/VMC/Ext/Bone/Pos", "Hips", 0.0, 1.0, 0.0, *osc.UNTURNED),
    )
    for port in range(5):
        decoder.feed(hips, (osc.HOME, port), 0.0)
    assert len(decoder.take()) == 1
    for port in [10, 11, 12] * 3:
        decoder.feed(hips, (osc.HOME, port), 0.1)
    assert [signal.name for signal in decoder.take()] == ["vmc 1", "vmc 2", "vmc 3"]
    decoder.feed(body(), (osc.HOME, 13), 5.0)
    assert [signal.name for signal in decoder.take()] == ["vmc 1"], (
        "a sender that restarts keeps its place"
    )


def test_expressions_and_buttons():
    blend, apply = (lambda *a: message("/VMC/Ext/Blend/Val", *a)), message("/VMC/Ext/Blend/Apply")
    signals, _ = decoded(
        blend("Joy", 0.5), blend("LeftValue_Grip", 0.75), apply, blend("Joy", 1.0),
        message("/VMC/Ext/Con", 1, "ClickTrigger", 0, 0, 0, 0.0, 0.0, 0.0),
        message("/VMC/Ext/Con", 2, "PositionStick", 1, 0, 1, 0.5, -1.0, 0.0),
        message("/v1/controller_input/all", 0, 1, 2, "a", "b",
                0, 1, 0.5, 1, 0, 0, 0.25, 0, 0.0, 0.0, 0, 0.0),
        message("/xy", 0.25, 0.5), message("/VMC/Ext/T", 5.0),
    )  # fmt: skip
    assert {signal.name: signal.value for signal in signals.values() if signal.value} == {
        "vmc 1/Joy": 0.5,
        "vmc/left/squeeze": 0.75,
        "vmc/right/trigger": 1,
        "vmc/left/stick-x": 0.5,
        "vmc/left/stick-y": -1,
        "stretchsense/1 right/squeeze": 0.5,
        "stretchsense/1 right/primary": 1,
        "stretchsense/1 right/trigger": 0.25,
        "/xy 1": 0.25,
        "/xy 2": 0.5,
    }


@pytest.mark.parametrize(("hand", "side", "thumb"), [(1, "left", 1), (2, "right", -1)])
def test_gloves_have_their_thumbs_on_the_right_sides_and_curl_into_the_palm(hand, side, thumb):
    (glove,) = decoded(osc.stretchsense(hand, (0, 0, 70, 0, 0)))[0].values()
    assert glove.side == side and glove.points[4, 0] * thumb > 0.05 and glove.points[14, 2] < -0.03
    assert fingers.curls(glove.points) == pytest.approx([0, 0, 0.9, 0, 0], abs=0.07)

    turn = about("z", 90)
    signals, _ = decoded(osc.glove_markers(side[0].upper(), (1, 2, 1), 0.02, turn))
    wrist, glove = (signals[kind, f"qtm/{side} glove"] for kind in ("Tracker", "Fingers"))
    assert (
        np.allclose(wrist.position, (1, 2, 1), atol=1e-4)
        and abs(np.dot(wrist.rotation, turn)) > 0.9999
    )
    assert glove.side == side and glove.points[6, 0] * thumb > 0.02
    assert np.linalg.norm(glove.points[4] - glove.points[9]) == pytest.approx(0.02, abs=1e-3)


OWN = """format = "vrcanvas-profile"
version = 1
axes = ["x", "-z", "y"]
units = "cm"
[[messages]]
address = "/wand/{name}"
arguments = "x y z qw qx qy qz trigger"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_users_own_profile(encoding):
    profiles.user_folder().mkdir(parents=True)
    (profiles.user_folder() / "My rig.toml").write_text(OWN, encoding, newline="\r\n")
    signals, _ = decoded(message("/wand/a", 100, 300, -200, *np.roll(Y_UP.as_quat(), 1), 0.5))
    check(signals["Tracker", "my-rig/a"])
    assert signals["Reading", "my-rig/a/trigger"].value == 0.5


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('"-z"', '"x"', "axes must name"),
        ("cm", "cubits", "'cubits' is not a unit"),
        ("qw ", "", "all of qx qy qz qw"),
        ("units", "unit", "no option 'unit', only 'units'"),
        ("{name}", "{id}", "message 1: an address can hold .* but not {id}"),
        ("[[messages]]", "[[message]]", "only 'messages'"),
        ("[[messages]]", "[messages]", "in double brackets"),
        ('"x y z qw qx qy qz trigger"', '["x"]', "message 1: arguments must be one piece of text"),
        ("units", "sides = [1]\nunits", "sides must be written as"),
        ("version = 1", "version = 2", "version = 1"),
        ("]]", "]", "line 5"),
    ],
)
def test_a_bad_profile_is_named_with_its_fault(old, new, problem):
    profiles.user_folder().mkdir(parents=True)
    (profiles.user_folder() / "mine.toml").write_text(OWN.replace(old, new))
    with pytest.raises(ValueError, match=f"mine.toml: .*{problem}"):
        profiles.load()
    problems = []
    assert profiles.load(problems) and len(problems) == 1, "the studio starts without it"

"""Phones' packets, the port that hears them, and their faces on other people's characters."""

import socket

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import vrcanvas
from tests.support import gltf, osc, rigs, vrm
from tests.support.phones import NAMES, ifacialmocap, live_link, with_a_phone
from vrcanvas import settings
from vrcanvas.bridges import network
from vrcanvas.bridges.osc import ports
from vrcanvas.bridges.osc.traffic import Meter
from vrcanvas.bridges.phones import face_packets
from vrcanvas.bridges.phones.receiver import PhoneReceiver
from vrcanvas.controls import arkit
from vrcanvas.engine.act import prepare
from vrcanvas.engine.face_fit import FaceFit, FaceSample
from vrcanvas.motion.clip import posed

AHEAD, UP = (0, 1, 0), (0, 0, 1)


def shapes_in(packet):
    pairs = zip(arkit.SHAPES, face_packets.read(packet).shapes, strict=True)
    return {name: round(value, 4) for name, value in pairs if value}


def head_in(packet):
    return Rotation.from_quat(face_packets.read(packet).head)


def test_live_link_has_unreals_order_and_the_actors_own_sides():
    for name in NAMES:
        assert shapes_in(live_link(**{name: 0.5})) == {name: 0.5}
    assert len(NAMES) == 52 and face_packets.read(live_link(sees_a_face=False)) is None
    assert head_in(live_link((0.5, 0, 0))).apply(AHEAD)[0] == pytest.approx(-np.sin(0.5)), "left"
    assert head_in(live_link((0, 0.5, 0))).apply(AHEAD)[2] == pytest.approx(np.sin(0.5)), "up"
    assert head_in(live_link((0, 0, 0.5))).apply(UP)[0] == pytest.approx(np.sin(0.5)), "right"


@pytest.mark.parametrize("between", "-&")
def test_ifacialmocap_sends_per_cents_of_a_mirrored_face(between):
    percents = {"eyeBlink_L": 70, "jawOpen": 12, "mouthLeft": 150, "cheekPuff": -5, "FM_SAD": 9}
    found = shapes_in(ifacialmocap(between=between, **percents))
    assert found == {"eyeBlinkRight": 0.7, "jawOpen": 0.12, "mouthRight": 1}


def test_ifacialmocaps_head_is_unitys_euler_angles():
    swap = [0, 2, 1]  # Unity has X right, Y up and Z ahead
    for x, y, z in np.random.default_rng(1).uniform(-60, 60, (20, 3)):
        unity = Rotation.from_euler("YXZ", (y, x, z), degrees=True).as_matrix()
        assert head_in(ifacialmocap((x, y, z))).as_matrix() == pytest.approx(unity[swap][:, swap])


@pytest.mark.parametrize(
    "eye", [(6.0297494, 2.4403017, 0.25649446), (12.759762, 5.527712, 1.2244859)]
)
def test_the_documented_eyes_have_no_roll_in_that_order_of_angles(eye):
    """From the makers' sample packets. An eye only pitches and yaws, so its up stays in the middle
    plane of the head."""
    for order in ("XYZ", "XZY", "YZX", "ZXY", "ZYX"):
        other = Rotation.from_euler(order, [eye["XYZ".index(axis)] for axis in order], degrees=True)
        assert abs(other.apply((0, 1, 0))[0]) > 1e-5
    assert abs(head_in(ifacialmocap(eye)).apply(UP)[0]) < 1e-6


def test_damaged_packets_are_counted_and_never_raised():
    random, meter = np.random.default_rng(2), Meter()
    phones, good = PhoneReceiver(meter), [live_link(jawOpen=0.5), ifacialmocap(jawOpen=50)]
    bad = [b"", b"\x06", good[0][:-1], good[0] + b"\0", b"\x06\xff\xff\xff\xff", b"|" * 5000]
    bad += [live_link(jawOpen=np.nan), live_link((np.inf, 0, 0)), ifacialmocap(("nan", 0, 0))]
    bad += [ifacialmocap(jawOpen="x"), b"=head#1,2|", osc.message("/vrcanvas/go")]
    for packet in bad:
        phones.feed(packet, (osc.HOME, 1), 0.0)
    assert meter.rejected.total() == len(bad) and not phones.take()
    names = set()
    for number in range(3000):
        damaged = np.frombuffer(good[number % 2], np.uint8).copy()
        damaged[random.integers(len(damaged), size=3)] = random.integers(256, size=3)
        phones.feed(damaged.tobytes(), (osc.HOME, 1), 0.0)
        for name, *values in phones.take():
            names.add(name.partition("/")[0])
            is_shape = len(values) == 1
            assert 0 <= values[0] <= 1 if is_shape else np.isclose(np.linalg.norm(values[1]), 1)
    assert len(names) == arkit.MOST_FACES and meter.rejected["too many faces"]
    phones.feed(live_link(device=b"later"), (osc.HOME, 1), 60.0)
    assert phones.take(), "a silent phone's number goes to a new one"


def test_nothing_listens_or_is_asked_unless_that_is_set():
    usual = network.parse(settings.read(), {})
    assert not usual.phones and {port for port, _, _ in ports.wanted(usual)} == {7770}
    for flags, problem in (
        ({"ifacialmocap": osc.HOME}, "needs a port"),
        ({"face-port": "7770"}, "other gear"),
    ):
        with pytest.raises(ValueError, match=problem):
            network.parse(settings.read(), flags)


def test_a_phone_is_asked_until_it_sends_and_gives_controls_but_no_commands():
    with socket.socket(type=socket.SOCK_DGRAM) as phone:
        phone.bind((osc.HOME, 0))
        phone.setblocking(False)
        address = f"{osc.HOME}:{phone.getsockname()[1]}"
        with with_a_phone(ifacialmocap=address, allow=osc.HOME) as hands:
            hands.wait(2.2)
            for _ in range(2):
                assert phone.recv(99) == b"iFacialMocap_sahuasouryya9218sauhuiayeta91555dy3719"
            hands.peer.send(osc.message("/vrcanvas/ping"))
            hands.new_peer(hands.face_port, host="127.0.0.2").send(live_link(jawOpen=1))
            hands.gear = lambda: [ifacialmocap((0, -20, 0), jawOpen=40)]
            hands.wait(2.2)
            with pytest.raises(BlockingIOError):
                phone.recv(99)
            assert osc.rejected(hands) == {"not a phone's face": 1, "not allowed": 1}
            assert osc.reading(hands, "face 1/jawOpen") == 0.4 and not hands.peer.received()
            assert osc.reading(hands, "face 1/head/yaw") == pytest.approx(20)


def laid(clip, head=(0, 0, 0, 1), **shapes):
    """A pose with a face on it, and its morphs by name."""
    pose, morphs = clip.pose(0), clip.morphs[0].copy()
    face = FaceSample(np.array([shapes.get(name, 0.0) for name in NAMES]), tuple(head), 1.0)
    FaceFit(prepare(clip)).lay(face, pose.rotations, pose.offsets, morphs)
    named = zip(clip.skeleton.morphs, morphs.tolist(), strict=True)
    moved = {morph.name: round(value, 3) for morph, value in named if value}
    return posed("", clip.skeleton, pose), moved


def at_rest(path):
    skeleton = vrcanvas.load(path).skeleton
    return posed("", skeleton, skeleton.rest)


def turn_of(clip, joint):
    """In the world, from its rest."""
    skeleton, turn, rest = clip.skeleton, Rotation.identity(), Rotation.identity()
    for above in skeleton.line_to(skeleton.names.index(joint) if isinstance(joint, str) else joint):
        turn *= Rotation.from_quat(clip.rotations[0, above])
        rest *= Rotation.from_quat(skeleton.rest.rotations[above])
    return turn * rest.inv()


@pytest.mark.parametrize(
    "body", ["plain", "flat", "controls", "one bone", "KayKit_Knight.glb", "Godette.vrm", "Fox.glb"]
)
def test_any_head_turns_to_its_own_left_and_the_body_is_left_alone(data, tmp_path, body):
    rest = at_rest(data / "gltf" / body if "." in body else rigs.write(tmp_path / "a.gltf", body))
    anatomy, points = rest.skeleton.anatomy, rest.points()[0]
    left = points[anatomy.legs[0].upper] - points[anatomy.legs[1].upper]
    left /= np.linalg.norm(left)
    ahead = np.cross(left, UP)
    for angles, before, towards in (
        ((0.5, 0, 0), ahead, left),
        ((0, 0.5, 0), ahead, UP),
        ((0, 0, 0.5), UP, -left),
    ):
        shown, _ = laid(rest, head_in(live_link(angles)).as_quat())
        reached = turn_of(shown, anatomy.head).apply(before) @ towards
        assert reached == pytest.approx(np.sin(0.5), abs=0.01)
        others = [*anatomy.trunk, *(limb.end for limb in anatomy.legs + anatomy.arms)]
        assert shown.points()[0, others] == pytest.approx(points[others], abs=1e-5)


def test_a_bare_jaw_opens_and_eye_bones_look(tmp_path):
    parts = {"jaw": (0, -0.02, 1.6), "eye.L": (0.03, -0.08, 1.7)}
    bones = rigs.BODY | {name: rigs.Bone("head", place) for name, place in parts.items()}
    rest = at_rest(rigs.write(tmp_path / "a.gltf", bones))
    shown, _ = laid(rest, jawOpen=1, eyeLookOutLeft=0.5, eyeLookUpRight=0.5)
    ways = {name: turn_of(shown, name).apply((0, -1, 0)) for name in ("jaw", "eye.L", "eye.R")}
    assert ways["jaw"][2] == pytest.approx(-np.sin(np.radians(25)), abs=1e-4)
    assert ways["eye.L"] == pytest.approx((np.sin(0.3), -np.cos(0.3), 0), abs=1e-4)
    assert ways["eye.R"] == pytest.approx((0, -np.cos(0.3), np.sin(0.3)), abs=1e-4)


@pytest.mark.parametrize("version", [0, 1])
def test_an_avatar_with_only_presets_talks_blinks_and_looks(tmp_path, version):
    rest = at_rest(gltf.write(tmp_path / "a.vrm", vrm.avatar(version)))
    assert laid(rest, mouthSmileLeft=0.2, mouthSmileRight=0.2, eyeBlinkLeft=0.1)[1] == {}
    looking = {"eyeLookOutLeft": 0.5, "eyeLookInRight": 0.5}
    _, moved = laid(rest, jawOpen=0.7, eyeBlinkLeft=0.9, eyeBlinkRight=0.9, **looking)
    assert moved == {"aa": 1, "blink": 1, "left": 0.3}
    assert laid(rest, mouthSmileLeft=1, mouthSmileRight=1)[1] == {"happy": 1}


def test_arkit_shapes_are_found_however_they_are_spelt_and_come_before_presets(tmp_path):
    model = vrm.avatar(1)
    spelt = ["blendShape1.jawOpen", "EyeBlink_L", "Mouth_Smile_Left", "cheekSquint.R"]
    model["meshes"][0]["extras"] = {"targetNames": [*spelt, *map(str, range(8))]}
    rest = at_rest(gltf.write(tmp_path / "a.vrm", model))
    _, moved = laid(rest, jawOpen=0.7, eyeBlinkLeft=0.9, mouthSmileLeft=1, cheekSquintRight=0.2)
    assert moved == dict(zip(spelt, (0.7, 0.9, 1, 0.2), strict=True))

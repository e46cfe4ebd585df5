import json

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation

import vrcanvas
from tests.support import gltf, vrm
from vrcanvas.cli.main import main
from vrcanvas.engine import delivery
from vrcanvas.errors import UserError
from vrcanvas.formats.gltf import faces, humanoid, rig
from vrcanvas.formats.gltf.asset import Asset
from vrcanvas.motion.conform import conform
from vrcanvas.motion.retarget import Retargeting
from vrcanvas.motion.splice import splice

TIMES = np.float32(
    np.arange(31) / 30
).tolist()  # exactly on the keys, as a trace of a weight blocks
KINDS = [(version, gaze) for version in (0, 1) for gaze in ("bone", "expression")]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vrm")
    found = {
        kind: gltf.write(folder / f"{kind[0]}{kind[1]}.vrm", vrm.avatar(*kind)) for kind in KINDS
    }
    return found | {"motion": gltf.write(folder / "sway.vrma", vrm.animation())}


@pytest.fixture(scope="module")
def by_three_vrm(files):
    found = vrm.played(*((files[kind], files["motion"], TIMES) for kind in KINDS))
    return dict(zip(KINDS, found, strict=True))


def each(moments, key):
    return np.array([moment[key] for moment in moments])


def column(clip, name):
    return clip.morphs[:, [morph.name for morph in clip.skeleton.morphs].index(name)]


def shapes(clip):
    return clip.morphs[:, [morph.kind == "shape" for morph in clip.skeleton.morphs]]


def turns(clip):
    """Of each humanoid bone, from its rest, in glTF's axes."""
    rest = rig.to_matrices(clip.with_frames(*(part[None] for part in clip.skeleton.rest)))
    moved = rig.to_matrices(clip)[..., :3, :3] @ rest[..., :3, :3].swapaxes(-1, -2)
    bones = humanoid.bones(clip.skeleton).items()
    return {name[0].lower() + name[1:]: Rotation.from_matrix(moved[joint]) for name, joint in bones}


def their_turns(moments):
    names = moments[0]["turns"]
    return {
        name: Rotation.from_quat([moment["turns"][name] for moment in moments]) for name in names
    }


def degrees(ours, theirs):
    return np.degrees((ours.inv() * theirs).magnitude().max())


@pytest.mark.parametrize("kind", KINDS)
def test_an_export_has_the_face_and_the_body_that_three_vrm_plays(
    files, by_three_vrm, tmp_path, kind
):
    assert not main(
        ["convert", str(files["motion"]), str(tmp_path / "a.glb"), "--onto", str(files[kind])]
    )
    clip, theirs = vrcanvas.load(tmp_path / "a.glb"), by_three_vrm[kind]
    assert each(theirs, "shapes").max(axis=0)[:7].min() > 0.2
    assert np.allclose(shapes(clip), each(theirs, "shapes"), atol=1e-4)
    # three-vrm leaves VRM 0 facing backwards, as it was modelled.
    about = Rotation.from_euler("y", 180 * (1 - kind[0]), degrees=True)
    ours, wanted = turns(clip), their_turns(theirs)
    for bone in vrm.BONES:
        assert degrees(ours[bone], about * wanted[bone]) < (1 if "Leg" in bone else 0.05), bone
    assert (degrees(wanted["leftEye"], wanted["head"]) > 10) == (kind[1] == "bone")


@pytest.mark.parametrize("version", [0, 1])
def test_material_binds_come_to_three_vrms_colours_and_offsets(files, by_three_vrm, version):
    avatar, theirs = vrcanvas.load(files[version, "bone"]), by_three_vrm[version, "bone"]
    shown = faces.rig_of(avatar.skeleton).shown(conform(vrcanvas.load(files["motion"]), avatar))
    binds = faces.material_binds(avatar.skeleton.model)
    assert [bind.property for bind in binds] == ["color"] * version + ["uv"]
    for bind in binds:
        key, base = (
            ("uv", (1, 1, 0, 0)) if bind.property == "uv" else ("colour", (0.8, 0.7, 0.6, 1))
        )
        ours = base + np.outer(shown.morphs[:, bind.column], np.subtract(bind.target, base))
        assert np.allclose(ours, each(theirs, key), atol=1e-5)


def test_range_maps_and_curves_are_as_the_specifications_have_them(files, tmp_path):
    """three-vrm ignores VRM 0's curves, and gives eye bones the upward map when they look down."""
    document = vrm.avatar(0)
    maps = document["extensions"]["VRM"]["firstPerson"]
    maps["lookAtVerticalDown"]["yRange"] = 20
    maps["lookAtVerticalUp"]["curve"] = [0, 0, 0, 0, 0.6, 0.3, 1.2, 1.5, 1, 1, 2, 0]
    avatar = vrcanvas.load(gltf.write(tmp_path / "a.vrm", document))[np.zeros(4, int)]
    avatar.morphs[:, -1] = np.radians([-80, -10, 12, 40])
    eye = turns(faces.rig_of(avatar.skeleton).shown(avatar))["rightEye"]
    curved = 11 * CubicHermiteSpline([0, 0.6], [0, 0.3], [0, 1.2])(12 / 40)
    assert np.allclose(
        np.degrees(np.arcsin(eye.apply((0, 0, -1))[:, 1])), [-20, -5, curved, 11], atol=0.01
    )


def test_what_is_written_plays_in_three_vrm_as_what_was_read(files, by_three_vrm, clips, tmp_path):
    """Straight out, and by way of each kind of avatar."""
    motion, avatar = vrcanvas.load(files["motion"]), files[1, "bone"]
    paths = [tmp_path / f"{number}.vrma" for number in range(5)]
    assert delivery.save([motion], paths[0]) == []
    for kind, path in zip(KINDS, paths[1:], strict=True):
        assert delivery.save([motion], path, onto=vrcanvas.load(files[kind])) == []
    assert gltf.errors(*paths) == [[]] * 5
    wanted = by_three_vrm[1, "bone"]
    for moments in vrm.played(*((avatar, path, TIMES) for path in paths)):
        assert np.allclose(each(moments, "shapes"), each(wanted, "shapes"), atol=1e-5)
        assert np.allclose(each(moments, "gaze"), each(wanted, "gaze"), atol=1e-2)
        assert np.allclose(each(moments, "hips"), each(wanted, "hips"), atol=5e-3)
        for bone, turn in their_turns(moments).items():
            assert degrees(turn, their_turns(wanted)[bone]) < 1, bone
    written = gltf.json_of(paths[2])
    fields = written["extensions"]["VRMC_vrm_animation"]
    assert "leftEye" not in fields["humanoid"]["humanBones"] and "meshes" not in written
    assert sorted(fields["expressions"]["preset"]) == sorted(vrm.PLAYED[:-1])
    bones = {bone["node"] for bone in fields["humanoid"]["humanBones"].values()}
    targets = [channel["target"] for channel in written["animations"][0]["channels"]]
    others = [t for t in targets if t["node"] in bones and t["path"] != "rotation"]
    assert others == [
        {"node": fields["humanoid"]["humanBones"]["hips"]["node"], "path": "translation"}
    ]


@pytest.mark.parametrize("gaze", ["bone", "expression"])
def test_a_face_that_is_only_morph_targets_and_eye_bones_is_read_back(files, tmp_path, gaze):
    avatar = vrcanvas.load(files[1, gaze])[np.zeros(3, int)]
    column(avatar, "aa")[:] = (0, 0.5, 1)
    avatar.morphs[:, -2:] = np.radians([(0, 0), (20, -10), (-30, 25)])
    delivery.save([avatar], tmp_path / "a.glb")
    baked = vrcanvas.load(tmp_path / "a.glb")
    assert not column(baked, "aa").any()
    delivery.save([baked], tmp_path / "a.vrma")
    again = vrcanvas.load(tmp_path / "a.vrma")
    assert np.allclose(column(again, "aa"), (0, 0.5, 1), atol=1e-5)
    assert np.allclose(again.morphs[:, -2:], avatar.morphs[:, -2:], atol=1e-3)


@pytest.mark.parametrize(
    "name",
    ["cmu/16_17_walk_90_degree_left_turn.bvh", "gltf/KayKit_Knight.glb", "reported/unreal.glb"],
)
def test_any_humanoids_feet_hands_and_head_keep_their_places_in_a_vrma(data, tmp_path, name):
    clip = vrcanvas.load(data / name)
    delivery.save([clip], tmp_path / "a.vrma")
    again = vrcanvas.load(tmp_path / "a.vrma")
    assert again.frames == clip.frames and not again.skeleton.rest.rotations[:, :3].any()
    for role in ("left foot", "right foot", "left hand", "right hand", "head"):
        ours, theirs = (c.points()[:, c.skeleton.anatomy.roles()[role]] for c in (again, clip))
        limit = 0.01 if "foot" in role else 0.04
        assert np.linalg.norm(ours - theirs, axis=1).max() < limit * clip.skeleton.size, role
    rest = dict(zip(again.skeleton.names, again.skeleton.rest_points, strict=False))
    arm = rest["leftHand"] - rest["leftUpperArm"]
    assert (
        arm[0] > 0.999 * np.linalg.norm(arm) and 0 < rest["leftFoot"][2] < 0.15 * clip.skeleton.size
    )


def test_the_published_animations_open_and_move_real_avatars(data, tmp_path, capsys):
    source = data / "gltf/three_vrm_test.vrma"
    assert not main(["info", str(source), "--json"])
    (described,) = json.loads(capsys.readouterr().out)["clips"]
    assert described["gaze"] and described["skeleton"]["expressions"] == ["happy"]
    assert (
        described["skeleton"]["kind"] == "humanoid" and len(described["skeleton"]["joints"]) == 51
    )
    avatars = [data / "gltf/Godette.vrm", data / "reported/vrm1.vrm"]
    motions, times = [source, data / "reported/raise.vrma"], [0, 0.5, 1]
    pairs = [(avatar, motion) for avatar in avatars for motion in motions]
    for (avatar, motion), moments in zip(
        pairs, vrm.played(*((*p, times) for p in pairs)), strict=True
    ):
        delivery.save([vrcanvas.load(motion)], tmp_path / "a.glb", onto=vrcanvas.load(avatar))
        clip = vrcanvas.load(tmp_path / "a.glb")
        clip = clip[np.round(np.multiply(times, clip.fps)).astype(int)]
        theirs = each(moments, "shapes")
        assert np.allclose(shapes(clip)[:, : theirs.shape[1]], theirs, atol=1e-4)
        about = Rotation.from_euler("y", 180 * (avatar == avatars[0]), degrees=True)
        # Before the fitting that then keeps a hand out of a wide body, as three-vrm does not.
        played = vrcanvas.load(motion)
        moved = Retargeting(played.skeleton, clip.skeleton).of(
            played.sampled(np.multiply(times, played.fps))
        )
        ours, wanted = turns(moved), their_turns(moments)
        for bone in wanted.keys() & ours.keys():
            assert degrees(ours[bone], about * wanted[bone]) < 0.1, (avatar.name, bone)


def test_a_face_alone_goes_onto_an_avatar_and_through_a_splice(files, data, tmp_path):
    face = vrcanvas.load(gltf.write(tmp_path / "a.vrma", vrm.animation(has_body=False)))
    worn = conform(face, vrcanvas.load(files[0, "bone"]))
    assert column(face, "happy").any() and np.array_equal(
        column(worn, "happy"), column(face, "happy")
    )
    joined = splice([vrcanvas.load(data / "reported/raise.vrma"), face], 0.0).clip
    assert delivery.save([joined], tmp_path / "b.vrma") == [
        "left out, as they could not be carried over: the expression Smirk"
    ]
    assert np.allclose(
        column(vrcanvas.load(tmp_path / "b.vrma"), "sad"), column(joined, "sad"), atol=1e-5
    )
    assert column(joined, "sad").max() > 0.5


def test_expressions_and_morph_targets_of_one_meaning_stand_for_each_other(files, data, tmp_path):
    robot = vrcanvas.load(data / "gltf/RobotExpressive.glb")
    motion = vrcanvas.load(files["motion"]).at_rate(robot.fps)
    worn = conform(motion, robot)
    assert np.array_equal(column(worn, "Angry"), column(motion, "angry"))
    assert {"the expression happy", "the gaze"} <= set(worn.lost)
    delivery.save([worn], tmp_path / "a.vrma")
    assert np.allclose(
        column(vrcanvas.load(tmp_path / "a.vrma"), "sad"), column(motion, "sad"), atol=1e-6
    )


def test_other_formats_get_a_mannequin_and_say_what_they_lack(files, tmp_path):
    for name in ("a.glb", "a.bvh"):
        (warning,) = delivery.save([vrcanvas.load(files["motion"])], tmp_path / name)
        assert "the expression happy" in warning and "3 more of the expressions" in warning
        assert "the gaze" in warning and "VRMC" not in warning
    assert gltf.json_of(tmp_path / "a.glb")["skins"] and gltf.errors(tmp_path / "a.glb") == [[]]


def test_refusals_name_their_cause(data, tmp_path):
    with pytest.raises(UserError, match=r"only humanoids, and Fox .* is a quadruped; write \.glb"):
        vrcanvas.save(vrcanvas.load(data / "gltf/Fox.glb"), tmp_path / "a.vrma")
    assert not list(tmp_path.iterdir())
    many = {"custom": {str(number): {"node": 0} for number in range(1001)}}
    for change, message in (
        ({"specVersion": "2.0"}, "it is VRM Animation 2.0, and vrcanvas reads 1.0"),
        ({"lookAt": {"node": 99}}, r"nodes\[99\], which is not there"),
        ({"expressions": many}, "expressions, and the limit is 1,000"),
    ):
        document = vrm.animation(2)
        document["extensions"]["VRMC_vrm_animation"] |= change
        with pytest.raises(UserError, match=message):
            vrcanvas.load(gltf.write(tmp_path / "a.vrma", document))


def test_a_glb_keys_the_materials_that_expressions_change(files, by_three_vrm, tmp_path):
    path = tmp_path / "a.glb"
    assert (
        delivery.save([vrcanvas.load(files["motion"])], path, onto=vrcanvas.load(files[1, "bone"]))
        == []
    )
    assert gltf.errors(path) == [[]]
    asset, theirs = Asset(path.read_bytes()), by_three_vrm[1, "bone"]
    (animation,) = asset.all("animations")
    keys = {
        pointer["pointer"].split("/")[-1]: asset.numbers(
            animation["samplers"][channel["sampler"]]["output"]
        )
        for channel in animation["channels"]
        for pointer in channel["target"].get("extensions", {}).values()
    }
    assert np.allclose(keys["baseColorFactor"], each(theirs, "colour"), atol=1e-5)
    assert np.allclose(np.hstack([keys["scale"], keys["offset"]]), each(theirs, "uv"), atol=1e-5)

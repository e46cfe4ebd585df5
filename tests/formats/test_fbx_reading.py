"""FBX nodes, meshes and takes, against their programs' snapshots and Autodesk's formulas."""

from functools import reduce

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation

from tests.support import gltf
from tests.support.fbx import apart, drawn, joint, model
from tools import fbx_scenes
from tools.fbx_scenes import FbxScene, entry, properties
from vrcanvas.engine import delivery
from vrcanvas.formats import clips as formats
from vrcanvas.formats.conventions import Overrides
from vrcanvas.formats.fbx import splines
from vrcanvas.formats.fbx import writer as fbx

CORNERS = np.vstack([np.zeros(3), np.eye(3)])
FACES = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]


def moved(offset):
    return np.block([[np.eye(3), np.reshape(offset, (3, 1))], [np.zeros(3), 1]])


def turned(degrees, order="xyz"):
    matrix, angles = np.eye(4), [degrees["xyz".index(letter)] for letter in order]
    matrix[:3, :3] = Rotation.from_euler(order, angles, degrees=True).as_matrix()
    return matrix


def scaled(factors):
    return np.diag([*factors, 1.0])


def applied(matrix, points=CORNERS):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


@pytest.fixture
def read(tmp_path):
    return lambda scene, **given: formats.load(scene.write(tmp_path / "a.fbx"), Overrides(**given))


@pytest.mark.parametrize(
    "name, take, snapshot, frame, metres",
    [
        ("blender_279_sausage_7400_binary", "Wiggle", "blender_279_sausage_wiggle_20", 19, 1),
        ("max_transformed_skin_7500_binary", None, "max_transformed_skin_15", 15, 0.01),
        ("maya_blend_inbetween_7500_ascii", None, "maya_blend_inbetween_60", 59, 0.01),
        ("maya_child_pivots_7700_ascii", None, "maya_child_pivots_12", 12, 0.01),
    ],
)
def test_a_mesh_is_where_its_program_had_it(data, tmp_path, name, take, snapshot, frame, metres):
    """`frame` counts from the take's start, which is frame 0 or frame 1 of its program."""
    clip = formats.load(data / "fbx" / f"{name}.fbx", name=take)
    lines = (data / "fbx" / f"{snapshot}.obj").read_text().splitlines()
    theirs = (
        np.array([line.split()[1:4] for line in lines if line.startswith("v ")], float) * metres
    )
    theirs = theirs[:, [0, 2, 1]] * (1, 1, -1) if name.startswith("max") else theirs  # from Z up
    assert apart(drawn(clip, tmp_path)(frame / clip.fps), theirs) < 1e-4 * np.ptp(theirs)


@pytest.mark.parametrize("as_text, version", [(True, 7500), (False, 7400), (False, 7700)])
def test_skin_and_blend_shape_in_each_form(tmp_path, as_text, version):
    scene = fbx_scenes.flag()
    scene.version = version
    clip = formats.load(scene.write(tmp_path / "flag.FBX", as_text))
    assert (clip.name, clip.frames, clip.fps, clip.warnings) == ("wave", 31, 30, ())
    assert clip.skeleton.names == ["pole", "top"]
    assert [morph.name for morph in clip.skeleton.morphs] == ["billow"]
    bent = [(0, 0, 0), (1, 0, 0.5), (0, 1, 0), (1, 1, 0), (0, 1, 1), (1, 1, 1)]
    assert apart(drawn(clip, tmp_path)(1), bent) < 1e-6


def test_blender_masks_a_shape_where_others_state_its_stop(tmp_path, read):
    scene = fbx_scenes.flag()
    (channel,) = [item for item in scene.elements[2].children if "BlendShapeChannel" in item.values]
    channel.children.append(entry("FullWeights", np.array([50.0])))
    assert drawn(read(scene), tmp_path)(1)[:, 2].round(4).tolist().count(1) == 3
    scene.elements[0].children.append(entry("Creator", "Blender (stable FBX IO)"))
    assert 0.25 in drawn(read(scene), tmp_path)(1)[:, 2].round(4)


@pytest.mark.parametrize("order", range(6))
def test_pivots_rotations_and_geometric_transforms_follow_the_formula(tmp_path, read, order):
    dice, scene, parent, world = np.random.default_rng(order), FbxScene(), 0, np.eye(4)
    take, expected = scene.take("move", 0, 0.1), []
    for depth in range(3):
        place, *pivots, place_of_mesh = dice.normal(size=(6, 3))
        turn, before, after, turn_of_mesh = dice.uniform(-180, 180, (4, 3))
        scale, scale_of_mesh = dice.uniform(0.5, 1.5, (2, 3)) * dice.choice([1, 1, -1], (2, 3))
        names = ("RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot")
        parent = scene.node(
            f"part {depth}", parent, "Mesh", **dict(zip(names, pivots, strict=True)),
            PreRotation=before, PostRotation=after, RotationOrder=order, S=scale,
            GeometricTranslation=place_of_mesh, GeometricRotation=turn_of_mesh,
            GeometricScaling=scale_of_mesh,
        )  # fmt: skip
        scene.mesh(parent, CORNERS, FACES)
        scene.keys(take, parent, "Lcl Translation", [0, 0.1], [(0, 0, 0), place])
        scene.keys(take, parent, "Lcl Rotation", [0, 0.1], [(0, 0, 0), turn])
        offset, pivot, scaling_offset, scaling_pivot = pivots
        letters = ("xyz", "xzy", "yzx", "yxz", "zxy", "zyx")[order]
        world = reduce(np.matmul, [
            world, moved(place + offset + pivot), turned(before), turned(turn, letters),
            turned(after).T, moved(scaling_offset + scaling_pivot - pivot), scaled(scale),
            moved(-scaling_pivot),
        ])  # fmt: skip
        expected.append(
            applied(world @ moved(place_of_mesh) @ turned(turn_of_mesh) @ scaled(scale_of_mesh))
        )
    assert apart(drawn(read(scene), tmp_path)(0.1), np.vstack(expected)) < 1e-4


def test_a_part_is_jointed_at_its_rotation_pivot(read):
    scene = FbxScene()
    door = scene.node("door", subtype="Mesh", RotationPivot=(3, 0, 0))
    scene.mesh(door, CORNERS, FACES)
    scene.keys(scene.take("open", 0, 1), door, "Lcl Rotation", [0, 1], [(0, 0, 0), (0, 90, 0)])
    assert np.abs(joint(read(scene), "door") - (3, 0, 0)).max() < 1e-6


@pytest.mark.parametrize("above", [(2, 2, 2), (2, 0.5, 3)])
@pytest.mark.parametrize("inherit_type", [0, 1, 2])
def test_each_inherit_mode(tmp_path, read, inherit_type, above):
    scene, turn, own = FbxScene(), (20, 30, 40), (1, 1.5, 1)
    arm = scene.node("arm", S=above)
    hand = scene.node("hand", arm, T=(1, 1, 0), R=turn, S=own, InheritType=inherit_type)
    scene.mesh(scene.node("glove", hand, "Mesh"), CORNERS, FACES)
    linear = [turned(turn) @ scaled(above), scaled(above) @ turned(turn), turned(turn)]
    expected = applied(moved(np.multiply(above, (1, 1, 0))) @ linear[inherit_type] @ scaled(own))
    clip = read(scene)
    assert apart(drawn(clip, tmp_path)(0), expected) < 1e-5
    assert len(clip.skeleton.names) == (3 if inherit_type != 1 and len(set(above)) > 1 else 2)


@pytest.mark.parametrize(
    "settings, given, expected",
    [
        ({"UnitScaleFactor": 2.54}, {}, (0.0254, 0.0508, 0.0762)),
        ({"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}, {}, (1, 3, -2)),
        ({"UpAxis": 2}, {}, (1, 3, -2)),
        ({"CoordAxisSign": -1}, {}, (-1, 2, 3)),
        ({"UnitScaleFactor": 1}, {"metres_per_unit": 2, "up": "z"}, (2, 6, -4)),
    ],
)
def test_units_and_axes(read, settings, given, expected):
    scene = FbxScene(**settings)
    scene.node("tip", scene.node("root"), T=(1, 2, 3))
    assert joint(read(scene, **given), "tip")[0] == pytest.approx(expected, abs=1e-6)


def test_a_concave_polygon_is_covered_exactly(read):
    comb = [(0, 0), (5, 0), (5, 3), (4, 3), (4, 1), (3, 1), (3, 3), (2, 3), (2, 1), (0, 1)]
    dart = [(10, 0), (12, 1), (14, 0), (12, 3)]
    scene, points = FbxScene(), [(x, y, 0) for x, y in comb + dart]
    scene.mesh(scene.node("shapes", subtype="Mesh"), points, [range(10), range(10, 14)])
    asset = model(read(scene))
    (primitive,) = asset.item("meshes", 0)["primitives"]
    corners = asset.numbers(primitive["attributes"]["POSITION"])[asset.raw(primitive["indices"])]
    a, b, c = corners.reshape(-1, 3, 3).swapaxes(0, 1)
    areas = np.cross(b - a, c - a)[:, 2] / 2
    assert areas.min() >= 0 and areas.sum() == pytest.approx(9 + 4)


def test_a_posed_character_rests_as_it_was_bound_and_shows_its_pose(read):
    scene = FbxScene()
    hips = scene.node("hips", T=(0, 0.5, 2))
    foot = scene.node("foot", scene.node("leg", hips, R=(90, 0, 0)), T=(0, -1, 0))
    mesh = scene.mesh(scene.node("body", subtype="Mesh"), CORNERS, FACES)
    standing = moved((0, 1, 0))
    weights = {
        hips: ({0: 1, 1: 1}, standing),
        hips + 1: ({}, standing),
        foot: ({2: 1, 3: 1}, np.eye(4)),
    }
    scene.skin(mesh, weights)
    clip = read(scene)
    assert clip.skeleton.rest_points[:3] == pytest.approx(np.outer([1, 1, 0], (0, 0, 1)), abs=1e-6)
    assert joint(clip, "foot")[0] == pytest.approx((0, 0.5, 1), abs=1e-6)


def test_a_rest_pose_under_the_floor_is_brought_to_where_its_takes_stand(read):
    scene = FbxScene()
    hips = scene.node("hips", T=(0, -4, 0))
    scene.mesh(scene.node("boot", scene.node("foot", hips, T=(0, -1, 0)), "Mesh"), CORNERS, FACES)
    scene.keys(scene.take("walk", 0, 1), hips, "Lcl Translation", [0, 1], [(0, 1, 0), (0, 1, 1)])
    assert read(scene).skeleton.rest_points[:2, 2] == pytest.approx((1, 0))


def captured(clip, stated_frame):
    """As MotionBuilder writes a capture: no mesh, and the pose that was on the screen."""
    scene, skeleton, nodes = FbxScene(UpAxis=2), clip.skeleton, [0]
    scene.take("Take 001", 0, 5)
    take, seconds = scene.take("mixamo.com", 0, clip.duration), np.arange(clip.frames) / clip.fps
    for number, name in enumerate(skeleton.names):
        turns = Rotation.from_quat(clip.rotations[:, number]).as_euler("xyz", degrees=True)
        place = skeleton.offsets[number] if number else clip.root[stated_frame]
        nodes.append(
            scene.node(name, nodes[skeleton.parents[number] + 1], T=place, R=turns[stated_frame])
        )
        scene.keys(take, nodes[-1], "Lcl Rotation", seconds, turns)
    scene.keys(take, nodes[1], "Lcl Translation", seconds, clip.root)
    marker = scene.node("marker", subtype="OpticalMarker")
    scene.keys(take, marker, "Lcl Translation", seconds, clip.root)
    return scene


def test_a_capture_has_one_clip_named_after_its_file_and_a_standing_rest(tmp_path, clips):
    run = clips["run"]
    (clip,) = formats.load_all(captured(run, 7).write(tmp_path / "Fast Run.fbx"))
    assert (clip.name, clip.skeleton.names) == ("Fast Run", run.skeleton.names)
    assert (clip.fps, clip.frames) == (run.fps, run.frames)
    assert np.abs(clip.world_positions() - run.world_positions()).max() < 1e-5
    hands = clip.skeleton.rest_points[[arm.end for arm in clip.skeleton.anatomy.arms]]
    assert hands[0] * (-1, 1, 1) == pytest.approx(hands[1], abs=1e-4) and abs(hands[0, 0]) > 0.5


def slider(seconds, values, span, **keyed):
    scene = FbxScene()
    bone = scene.node("bone")
    layer = scene.take("slide", *span)
    scene.keys(layer, bone, "Lcl Translation", seconds, np.outer(values, (1, 0, 0)), **keyed)
    return scene, bone, layer


@pytest.mark.parametrize(
    "flags, slopes",
    [
        (splines.CUBIC | splines.USER, (2, 2, 2)),
        (splines.CUBIC | splines.IGNORES_TIME, (2, 1.5, 1.25)),
        (splines.CUBIC | splines.IGNORES_TIME | splines.NO_OVERSHOOT, (0, 1.5, 0)),
    ],
)
def test_cubic_keys_and_a_take_that_starts_late(read, flags, slopes):
    seconds, values = np.array([1, 2, 4]), (0, 2, 4.5)
    clip = read(slider(seconds, values, (1.5, 4), flags=flags, slope=2)[0])
    expected = CubicHermiteSpline(seconds, values, slopes)(1.5 + np.arange(76) / 30)
    assert joint(clip, "bone")[:, 0] == pytest.approx(expected, abs=1e-5)


def test_steps_and_cycles_that_add_up(read):
    scene, *_ = slider([0, 0.1, 0.2], (0, 1, 3), (0, 0.5), flags=splines.CONSTANT)
    for curve in scene.elements[2].children[-3:]:
        curve.children.append(entry("Post-Extrapolation", entry("Type", ord("A"))))
    assert joint(read(scene), "bone")[::3, 0] == pytest.approx((0, 1, 3, 4, 6, 7))


@pytest.mark.parametrize("mode, expected", [(0, 4 + 2 / 4), (1, 2), (2, 4 * 3 / 4 + 2 / 4)])
def test_a_layer_adds_overrides_or_mixes(read, mode, expected):
    scene, bone, base = slider([0, 1], (0, 4), (0, 1))
    settings = properties({"BlendMode": mode, "Weight": 25})
    layer = scene.add("AnimationLayer", "", "", settings, to=base - 1)
    scene.keys(layer, bone, "Lcl Translation", [0], [(2, 0, 0)])
    scene.node("tip", bone, T=(1, 0, 0))
    scene.keys(base, bone, "Lcl Rotation", [0], [(0, 0, 40)])
    scene.keys(layer, bone, "Lcl Rotation", [0], [(0, 0, 20)])
    clip = read(scene)
    x, y, _ = joint(clip, "tip")[-1] - (expected, 0, 0)
    assert np.hypot(x, y) == pytest.approx(1, abs=1e-5)
    assert np.degrees(np.arctan2(y, x)) == pytest.approx(10 * expected, abs=1e-3)


def test_keys_that_were_baked_faster_than_the_scene_keep_their_rate(read):
    clip = read(slider(np.arange(25) / 120, np.arange(25) % 2, (0, 0.2))[0])
    assert clip.fps == 120 and joint(clip, "bone")[:, 0] == pytest.approx(np.arange(25) % 2)


def test_hidden_meshes_hulls_and_far_levels_are_left_out_and_named(read):
    scene = FbxScene()
    for name in ("body_LOD0", "body_LOD1", "UCX_body", "proxy"):
        scene.mesh(
            scene.node(name, subtype="Mesh", Visibility=int(name != "proxy")), CORNERS, FACES
        )
    clip = read(scene)
    assert [mesh["name"] for mesh in model(clip).all("meshes")] == ["body_LOD0"]
    assert "('body_LOD1', 'UCX_body')" in clip.warnings[0] and "('proxy')" in clip.warnings[1]


VERSION_6 = """; FBX 6.1.0 project file
Objects:  {
    Model: "Model::box", "Mesh" {
        Properties60:  {
            Property: "Lcl Translation", "Lcl Translation", "A+",0,100,0
        }
        Vertices: 0,0,0,100,0,0
            ,0,0,100 ; a comment
        PolygonVertexIndex: 0,1,-3
    }
}
Connections:  {
    Connect: "OO", "Model::box", "Model::Scene"
}
Takes:  {
    Take: "slide" {
        LocalTime: 0,92372316000
        Model: "Model::box" {
            Channel: "Transform" {
                Channel: "T" {
                    Channel: "X" {
                        Key:
                            0,0,U,s,0,0,n,46186158000,100,L,
                            92372316000,300,C,s
                    }
                    Channel: "Y" {
                        Default: 100
                    }
                    Channel: "Z" {
                    }
                }
            }
        }
    }
}
"""


def test_version_6(tmp_path):
    (tmp_path / "old.fbx").write_text(VERSION_6)
    clip = formats.load(tmp_path / "old.fbx")
    assert joint(clip, "box")[[10, 45], 0] == pytest.approx((7 / 27, 2))
    assert apart(drawn(clip, tmp_path)(2), [(3, 1, 0), (4, 1, 0), (3, 1, 1)]) < 1e-6


def test_our_own_export_reads_back_to_the_same_points(data, tmp_path, monkeypatch):
    monkeypatch.setenv(fbx.VARIABLE, gltf.blender())
    ours = formats.load_all(data / "gltf" / "RobotExpressive.glb")[:2]
    delivery.save(ours, tmp_path / "robot.fbx")
    for clip, back in zip(ours, formats.load_all(tmp_path / "robot.fbx"), strict=True):
        assert (back.name, back.fps, back.frames) == (clip.name, clip.fps, clip.frames)
        order = back.skeleton.names.index
        same = back.world_positions()[:, list(map(order, clip.skeleton.names))]
        assert np.abs(same - clip.world_positions()).max() < 1e-4
    assert apart(drawn(back, tmp_path)(0.5), drawn(clip, tmp_path)(0.5)) < 1e-4
    assert abs(back.skeleton.rest_points[:, 2].min()) < 0.1
    assert gltf.errors(tmp_path / "drawn.glb") == [[]]

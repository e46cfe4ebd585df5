"""A pull moves as little of a body as it must, smoothly, and within its pins and its limits."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import vrcanvas
from tests.support import rigs
from vrcanvas.motion import full_body, resting
from vrcanvas.motion.full_body import BodyPull, pull_points, pulled
from vrcanvas.motion.joint_limits import within_limits
from vrcanvas.motion.kinematics import world_transforms
from vrcanvas.motion.stance import Stance

JOINTED = [kind for kind in rigs.KINDS if kind != "one bone"]
CHARACTERS = [
    "gltf/KayKit_Knight.glb",
    "gltf/RobotExpressive.glb",
    "gltf/Fox.glb",
    "gltf/Quaternius_Horse.glb",
    "reported/rigify_default.glb",
    "reported/unreal.glb",
]
FEET = ("left foot", "right foot")
HELD = 1e-3  # metres


@pytest.fixture(scope="module")
def bodies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rigs")
    return {kind: vrcanvas.load(rigs.write(folder / f"{kind}.gltf", kind)) for kind in rigs.KINDS}


@pytest.fixture(scope="module")
def body(bodies):
    return resting.at_ease(bodies["plain"])


def turns(pose):
    found = world_transforms(pose.skeleton.parents, pose.offsets, pose.root, pose.rotations)
    return Rotation.from_quat(found[1][0])


def place(pose, name):
    return pose.points()[0, pull_points(pose.skeleton)[name]]


def drag(pose, name, by, pins=FEET, **options):
    points = pull_points(pose.skeleton)
    pull = BodyPull(points[name], place(pose, name) + by)
    return pulled(pose, pull, [points[pin] for pin in pins], **options)


def miss(result, pose, name, by=0):
    return np.linalg.norm(place(result, name) - place(pose, name) - by)


def degrees_turned(result, pose):
    """Against their parents, of the joints that have."""
    after, before = (Rotation.from_quat(clip.rotations[0]) for clip in (result, pose))
    angles = np.degrees((after * before.inv()).magnitude())
    return {name: a for name, a in zip(pose.skeleton.names, angles, strict=True) if a > 0.01}


def turned(pose, name, degrees):
    """As by a gizmo, with a rotation vector in the world."""
    joint, world, rotations = pose.skeleton.names.index(name), turns(pose), pose.rotations.copy()
    wanted = Rotation.from_rotvec(degrees, degrees=True) * world[joint]
    rotations[0, joint] = (world[int(pose.skeleton.parents[joint])].inv() * wanted).as_quat()
    return pose.with_frames(pose.root, rotations, pose.offsets)


def bend(pose, limb, hinge):
    """In degrees, about an axis that is given in the world at rest."""
    top, middle, end = pose.points()[0, list(limb[:3])]
    rest = Rotation.from_quat(pose.skeleton.rest_turns[limb.upper])
    axis = (turns(pose)[limb.upper] * rest.inv()).apply(hinge)
    sine = np.cross(middle - top, end - middle) @ axis
    return np.degrees(np.arctan2(sine, (middle - top) @ (end - middle)))


def test_the_points_are_named_for_people_and_animals(body, data):
    sided = {f"{s} {p}" for s in ("left", "right") for p in ("hand", "elbow", "foot", "knee")}
    points = pull_points(body.skeleton)
    assert set(points) == {"hips", "chest", "head"} | sided
    assert body.skeleton.names[points["hips"]] == "hips"
    fox = vrcanvas.load(data / "gltf/Fox.glb")
    assert set(pull_points(fox.skeleton)) == {*points, "tail"}


@pytest.mark.parametrize("pins", [(), FEET])
def test_a_pull_starts_from_the_pose_with_no_snap(clips, body, pins):
    contorted = turned(turned(body, "spine", (-70, 0, 60)), "shin.L", (-30, 0, 0))
    for pose in (clips["walk"][40:41], body, contorted):
        for name in pull_points(pose.skeleton):
            assert drag(pose, name, 0, pins) is pose
            nudged = drag(pose, name, np.full(3, 3e-6), pins)
            assert np.abs(nudged.points() - pose.points()).max() < 1e-3, name


def test_within_its_reach_only_the_arm_moves(body):
    by = (0.05, -0.3, 0.3)
    result = drag(body, "left hand", by)
    assert miss(result, body, "left hand", by) < 1e-5
    assert set(degrees_turned(result, body)) == {"upper_arm.L", "forearm.L"}
    assert np.array_equal(result.root, body.root)


def test_a_little_farther_the_spine_leans_before_the_hips_go(body):
    by = (0, -0.5, 0.4)
    result = drag(body, "left hand", by)
    assert miss(result, body, "left hand", by) < HELD
    assert miss(result, body, "head") > 0.04 and miss(result, body, "hips") < 0.015


@pytest.mark.parametrize("kind", JOINTED)
@pytest.mark.parametrize("goal", [(0.25, -0.4, 0.1), (0.2, -1.0, 1.1)], ids=["floor", "ahead"])
def test_a_hand_goes_far_while_the_feet_stay_flat(bodies, kind, goal):
    pose = bodies[kind]
    by = goal - place(pose, "left hand")
    result = drag(pose, "left hand", by)
    assert miss(result, pose, "left hand", by) < 2e-3
    assert place(result, "hips")[2] < place(pose, "hips")[2] - 0.02
    toes = [pose.skeleton.names.index(name) for name in ("foot.L", "toe.L", "foot.R", "toe.R")]
    assert np.abs(result.points() - pose.points())[0, toes].max() < HELD
    assert rigs.widest_seam(result) < 2e-4
    assert "bun" not in degrees_turned(result, pose)


@pytest.mark.parametrize("name", ["left hand", "right foot", "head", "hips", "left elbow"])
def test_with_no_pins_the_body_is_dragged_along(body, name):
    by = (0.5, -3, 0.4)
    result = drag(body, name, by, ())
    assert miss(result, body, name, by) < HELD and miss(result, body, "hips") > 2


def test_the_hips_squat_under_a_pinned_hand_and_cannot_leave_the_pins(body):
    pose, pins = drag(body, "right hand", (0, -0.3, 0.3)), (*FEET, "right hand")
    hand = pull_points(pose.skeleton)["right hand"]
    squat = drag(pose, "hips", (0, 0, -0.3), pins)
    assert miss(squat, pose, "hips", (0, 0, -0.3)) < HELD
    assert place(squat, "left knee")[1] < -0.25
    for result in (squat, drag(pose, "hips", (0, 0, 2), pins), drag(pose, "hips", (3, 1, 0), pins)):
        assert max(miss(result, pose, pin) for pin in pins) < HELD
        assert (turns(result)[hand] * turns(pose)[hand].inv()).magnitude() < 1e-4
    assert drag(pose, "right hand", (0, 0, 0.2), pins) is pose


def test_a_knee_swivels_over_its_pinned_foot_as_far_as_it_can(body):
    squat = drag(body, "hips", (0, 0, -0.2))
    near, far = (drag(squat, "left knee", by) for by in ((0.08, 0, 0), (2, 0.4, 0)))
    assert place(near, "left knee")[0] - place(squat, "left knee")[0] > 0.07
    for result in (near, far):
        assert set(degrees_turned(result, squat)) == {"thigh.L", "foot.L"}
        assert miss(result, squat, "left foot") < 1e-5
    free = drag(squat, "left knee", (2, 0.4, 0), limited=False)
    assert degrees_turned(far, squat)["thigh.L"] < 70 < degrees_turned(free, squat)["thigh.L"]


@pytest.mark.parametrize("pins", [("left elbow",), ("head",), ("left knee",)])
def test_other_points_can_be_pinned(body, pins):
    for name, by in (("left hand", (0, -0.2, 0.2)), ("hips", (0.1, 0.1, -0.1))):
        result = drag(body, name, by, pins)
        assert max(miss(result, body, pin) for pin in pins) < HELD
        assert miss(result, body, name, by) < np.linalg.norm(by) - 0.01


def test_a_leg_that_is_pinned_at_its_knee_and_its_foot_holds_still(body):
    pins, by = ("left knee", "left foot"), (0, -0.6, 0.3)
    for pose in (body, drag(body, "hips", (0, 0, -0.2))):
        result = drag(pose, "left hand", by, pins)
        assert miss(result, pose, "left hand", by) < HELD
        assert max(miss(result, pose, pin) for pin in pins) < HELD


def test_the_head_bends_the_spine_evenly(clips):
    pose, by = clips["idle"][:1], (0, -0.25, -0.08)
    result = drag(pose, "head", by)
    angles = [degrees_turned(result, pose)[name] for name in ("Spine", "Spine1", "Spine2")]
    assert miss(result, pose, "head", by) < HELD and min(angles) > 3 and np.ptp(angles) < 0.1


@pytest.mark.parametrize("name", ["left hand", "left foot", "head", "chest", "hips"])
def test_a_joint_takes_the_turn_that_is_wanted(body, name):
    pose, points = drag(body, "hips", (0, 0, -0.1)), pull_points(body.skeleton)
    wanted = Rotation.from_rotvec((0.15, 0.1, 0.2)) * turns(pose)[points[name]]
    pull = BodyPull(points[name], place(pose, name), wanted.as_quat())
    result = pulled(pose, pull, [points["right foot"]])
    assert (turns(result)[points[name]] * wanted.inv()).magnitude() < 0.01
    assert max(miss(result, pose, name), miss(result, pose, "right foot")) < HELD


def test_knees_and_elbows_stay_hinges_wherever_a_body_is_pulled(bodies):
    pose, random = bodies["plain"], np.random.default_rng(0)
    anatomy = pose.skeleton.anatomy
    hinges = zip(
        anatomy.legs + anatomy.arms, [(1, 0, 0)] * 2 + [(0, 0, -1), (0, 0, 1)], strict=True
    )
    hinges, names = list(hinges), list(pull_points(pose.skeleton))
    for _ in range(200):
        name = random.choice(names)
        pins = [pin for pin in FEET if pin != name]
        result = drag(pose, name, random.normal(0, 0.6, 3), pins)
        assert all(-0.1 < bend(result, limb, hinge) < 152 for limb, hinge in hinges)
        assert max(miss(result, pose, pin) for pin in pins) < HELD
        assert degrees_turned(result, pose).get("spine", 0) < 45


@pytest.mark.parametrize("name", ["left hand", "hips", "head", "chest", "left foot"])
def test_a_drag_round_a_circle_has_no_jumps(clips, name):
    pose, angles = clips["walk"][40:41].standing_at(Stance()), np.linspace(0, 2 * np.pi, 400)
    path = 0.5 * np.stack([0.3 * np.sin(angles), np.cos(angles) - 1, np.sin(angles)], axis=1)
    pins = [pin for pin in FEET if pin != name]
    points = np.array([drag(pose, name, by, pins).points()[0] for by in path])
    assert np.linalg.norm(np.diff(points, axis=0), axis=2).max() < 0.05  # steps are 8 mm


def test_the_result_is_the_same_wherever_the_body_stands(body):
    moved, by = body.carried(Stance(40, -7, np.pi / 2)), np.array([0.1, -0.7, -0.3])
    there = drag(moved, "left hand", Rotation.from_euler("z", np.pi / 2).apply(by))
    here = drag(body, "left hand", by).carried(Stance(40, -7, np.pi / 2))
    assert np.abs(there.points() - here.points()).max() < 1e-3


@pytest.mark.parametrize("file", CHARACTERS)
def test_other_characters_keep_their_pins(data, file):
    pose, random = vrcanvas.load(data / file)[:1], np.random.default_rng(1)
    anatomy, start = pose.skeleton.anatomy, pose.points()[0]
    for name, point in pull_points(pose.skeleton).items():
        pins = [limb.end for limb in anatomy.feet if limb.end != point]
        for by in random.normal(0, 0.25 * anatomy.stature, (6, 3)):
            points = pulled(pose, BodyPull(point, start[point] + by), pins).points()[0]
            assert np.abs(points - start)[pins].max() < HELD * anatomy.stature / 1.7, name
    by = (0, 0, -0.15 * anatomy.leg_length)
    assert miss(drag(pose, "hips", by), pose, "hips", by) < HELD * anatomy.stature / 1.7


def test_limbs_of_one_bone_point_at_a_pull(bodies):
    pose, by = bodies["one bone"], (-0.3, -0.7, 0)
    result = drag(pose, "left hand", by)
    assert miss(result, pose, "left hand", by) < 2e-3
    assert max(miss(result, pose, foot) for foot in FEET) < HELD


def test_a_skeleton_with_no_anatomy_bends_and_keeps_its_pins(tmp_path):
    bones = {
        f"link{n}": rigs.Bone(f"link{n - 1}" if n else None, (0, 0, 0.3 * n), (0, 0, 0.3 * n + 0.3))
        for n in range(5)
    }
    pose = vrcanvas.load(rigs.write(tmp_path / "a.gltf", bones))
    assert pose.skeleton.anatomy is None
    result = drag(pose, "link4", (0.2, 0, -0.05), ["root"])
    assert miss(result, pose, "link4", (0.2, 0, -0.05)) < 0.01 and miss(result, pose, "root") < HELD
    full_body.warm_up(replace(pose, name="any clip will do"))


@pytest.mark.parametrize(("asked", "given"), [(60, 65.6), (-40, 0), (170, 150)])
def test_a_gizmo_bends_a_knee_only_as_a_knee_bends(body, asked, given):
    leg = body.skeleton.anatomy.legs[0]
    result = within_limits(turned(body, "shin.L", (asked, 0, 0)), leg.middle, body)
    assert bend(result, leg, (1, 0, 0)) == pytest.approx(given, abs=0.2)
    sideways = within_limits(turned(body, "shin.L", (0, 40, 0)), leg.middle, body)
    assert abs(place(sideways, "left foot")[0] - place(body, "left foot")[0]) < 0.03


def test_a_gizmo_is_limited_by_cones_and_leaves_other_joints_free(body):
    def allowed(name, degrees, before=body):
        joint = body.skeleton.names.index(name)
        result = within_limits(turned(before, name, degrees), joint, before)
        return degrees_turned(result, before).get(name, 0)

    assert allowed("thigh.L", (-110, 0, 0)) == pytest.approx(110, abs=0.01)
    assert 15 < allowed("thigh.L", (80, 0, 0)) < 45
    assert allowed("head", (0, 0, 120)) == pytest.approx(40, abs=0.5)
    assert allowed("bun", (0, 170, 0)) == pytest.approx(170, abs=0.01)
    beyond = turned(body, "head", (0, 0, 90))
    assert allowed("head", (0, 0, 20), beyond) < 0.1
    assert allowed("head", (0, 0, -20), beyond) == pytest.approx(20, abs=0.01)

"""Motions fitted to a mesh, measured on exports that an independent player skins."""

import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import vrcanvas
from tests.support import gestures, rigs, stout
from tests.support.gltf_player import Player
from vrcanvas.cli.main import main
from vrcanvas.engine import delivery
from vrcanvas.errors import UserError
from vrcanvas.formats import clips as formats
from vrcanvas.formats import limbs
from vrcanvas.motion import footlock, kinematics, soles
from vrcanvas.motion.bearing import Bearing
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.conform import conform
from vrcanvas.motion.fitting import volumes
from vrcanvas.motion.mounts import JointMount, Mounts

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def hero():
    return stout.character()


def exported(clip, onto, folder):
    delivery.save([clip], folder / "out.glb", onto=onto)
    return Player(folder / "out.glb")


def measured(clip, checker):
    """Its slide, and the pop of its body's own joints."""
    anatomy = clip.skeleton.anatomy
    points = [*anatomy.trunk, *(p for limb in anatomy.legs + anatomy.arms for p in limb[:3])]
    balls = [foot.ball for foot in anatomy.feet]
    names = [""] * len(points) + ["toe"] * len(balls)
    motion = checker.Motion(names, clip.points()[:, points + balls][..., [0, 2, 1]], clip.fps)
    return checker.slide(motion), checker.pop(motion)


def planted(clip):
    """(frames, feet), by the source's joints alone: the ball is near its lowest, and still."""
    balls = clip.points()[:, [foot.ball for foot in clip.skeleton.anatomy.feet]]
    speeds = np.linalg.norm(np.gradient(balls, axis=0), axis=2) * clip.fps
    return (balls[..., 2] < np.percentile(balls[..., 2], 2, axis=0) + 0.02) & (speeds < 0.25)


def sole_heights(player, onto, clip, frames):
    """(frames, feet) as shares of its height. A foot is the vertices that rest nearest to it."""
    rest, feet = stout.rest_vertices(player), onto.skeleton.anatomy.feet
    balls = onto.skeleton.rest_points[[foot.ball for foot in feet]]
    nearest = np.linalg.norm(rest[:, None, [0, 2]] * (1, -1) - balls[:, :2], axis=2).argmin(axis=1)
    height = np.ptp(rest[:, 1])
    low = rest[:, 1] < rest[:, 1].min() + 0.08 * height
    posed = (player.vertices(0, frame / clip.fps)[:, 1] for frame in frames)
    return (
        np.array([[y[low & (nearest == k)].min() for k in range(len(feet))] for y in posed])
        / height
    )


def assert_on_the_floor(clip, onto, folder, count=24):
    frames = np.random.default_rng(1).choice(clip.frames, count, replace=False)
    heights = sole_heights(exported(clip, onto, folder), onto, clip, frames)
    down = planted(clip)[frames]
    assert heights.min() > -0.001
    assert down.any() and heights[down].max() < 0.01
    assert heights.max() > 0.01, "its feet still leave the floor"


@pytest.mark.parametrize("name", ["walk", "run", "jump", "turn"])
def test_long_boots_stay_on_the_floor(hero, clips, name, tmp_path):
    assert soles.heights(conform(clips[name], hero, lock_feet=False)).min() < -0.02
    assert_on_the_floor(clips[name], hero, tmp_path)


@pytest.mark.parametrize(
    ("character", "motion"),
    [
        ("KayKit_Knight.glb", "cmu/02_01_walk.bvh"),
        ("KayKit_Knight.glb", "cmu/16_35_run_jog.bvh"),
        ("Godette.vrm", "cmu/16_05_forward_jump.bvh"),
        ("RobotExpressive.glb", "cmu/07_04_slow_walk.bvh"),
        ("Quaternius_Husky.glb", "dog/dog_quad_walkrun_001.bvh"),
    ],
)
def test_real_soles_stay_on_the_floor_with_no_new_pop(data, checker, character, motion, tmp_path):
    onto, clip = vrcanvas.load(data / "gltf" / character), vrcanvas.load(data / motion)
    clip = clip[820:1200] if "dog" in motion else clip
    assert_on_the_floor(clip, onto, tmp_path, count=16)
    onto = replace(onto, fps=clip.fps)
    bare = conform(clip, onto, lock_feet=False)
    slide, pop = measured(conform(clip, onto), checker)
    whole = checker.Motion([], clip.points(), clip.fps)
    as_captured = checker.pop(whole) * onto.skeleton.size / clip.skeleton.size
    assert pop < 1.3 * max(measured(footlock.locked(bare), checker)[1], as_captured)
    if not clip.skeleton.anatomy.on_all_fours:
        assert slide / onto.skeleton.size < 1.2 * measured(clip, checker)[0] / clip.skeleton.size


def test_a_platform_is_not_taken_for_the_floor(hero, clips):
    walk = clips["walk"]
    risen = replace(walk, root=np.add(walk.root, (0, 0, 0.6)))
    assert soles.heights(conform(risen, hero)).min() == pytest.approx(0.6, abs=0.03)


@pytest.mark.parametrize("frames", [1, 2, 3, 5])
def test_a_few_frames_are_fitted_too(hero, clips, frames):
    lowest = soles.heights(conform(clips["walk"][40 : 40 + frames], hero)).min(axis=1)
    assert lowest == pytest.approx(np.zeros(frames), abs=0.01)


def test_a_cycle_on_the_spot_stays_one(data, hero):
    run = formats.load(data / "gltf" / "KayKit_Knight.glb", name="Running_A")
    fitted = conform(run, replace(hero, fps=run.fps))
    assert np.abs(fitted.points()[0] - fitted.points()[-1]).max() < 0.003
    lowest = soles.heights(fitted).min(axis=0)
    assert lowest == pytest.approx((0, 0), abs=0.015) and lowest.min() > -1e-4


def test_a_boot_through_the_floor_does_not_lower_the_floor(data):
    """The knight's own swinging boots go 5 cm under it, and 20 as he falls."""
    knight = {clip.name: clip for clip in formats.load_all(data / "gltf" / "KayKit_Knight.glb")}
    person = replace(stout.character(bulk=1.0), fps=30.0)
    walk, fall = (conform(knight[name], person) for name in ("Walking_A", "Death_B"))
    assert np.median(soles.heights(walk).min(axis=1)) < 0.005
    assert walk.root[:, 2].min() > 0.65, "it does not kneel to reach for the floor"
    assert soles.heights(fall)[0] == pytest.approx((0, 0), abs=0.015)
    assert fall.root[-1, 2] > 0.05, "it lies on the floor, not in it"


def gaps(player, time):
    """Of the left hand: from the right one, and from the trunk and the head."""
    parts = stout.parts(player, time)
    return {
        name: gestures.gap(parts["left hand"], parts[name]) for name in parts if name != "left hand"
    }


@pytest.mark.parametrize(
    ("name", "touched"),
    [
        ("clap", "right hand"),
        ("hips", "trunk"),
        ("belly", "trunk"),
        ("face", "head"),
        ("overhead", ""),
    ],
)
def test_hands_keep_out_and_keep_their_touch(hero, checker, name, touched, tmp_path):
    source = gestures.gesture(name)
    player = exported(source, hero, tmp_path)
    for frame in range(0, gestures.HELD + 1, 12):
        found = gaps(player, frame / source.fps)
        assert min(found["trunk"], found["head"]) > -0.02, frame
    assert not touched or abs(found[touched]) < 0.02
    assert measured(conform(source, hero), checker)[1] < 40, "less than a walk's"


def test_without_fitting_those_hands_would_be_inside_or_apart(hero, tmp_path):
    for name, part, sign in (
        ("hips", "trunk", -1),
        ("face", "head", -1),
        ("clap", "right hand", 1),
    ):
        bare = conform(gestures.gesture(name), hero, lock_feet=False)
        assert sign * gaps(exported(bare, None, tmp_path), 1.0)[part] > 0.03, name


def test_a_clap_between_two_frames_is_kept(hero):
    clap = gestures.gesture("clap")
    for phase in range(3):
        closing = np.abs(np.arange(-30 - phase, 31)) * 1.2
        quick = clap.sampled(np.interp(closing, (0, 3, 36), (42, 33, 0)))
        fitted, slow = conform(quick, hero), conform(clap, hero)
        wrists = [arm.end for arm in hero.skeleton.anatomy.arms]
        apart = [np.ptp(c.points()[:, wrists, 0], axis=1).min() for c in (fitted, slow)]
        assert apart[0] == pytest.approx(apart[1], abs=0.015)


def test_a_sword_and_a_cape_are_not_the_body(hero):
    bare, armed = (volumes.bulk_at_rest(c.skeleton) for c in (hero, stout.character(armed=True)))
    assert armed.radii == pytest.approx(bare.radii, abs=1e-3)
    assert armed.hulls.halves == pytest.approx(bare.hulls.halves, abs=0.01)


def test_one_rig_with_another_mesh_is_fitted_but_with_the_same_mesh_is_copied(hero, clips):
    slim = conform(clips["walk"], stout.character(bulk=1.0))
    assert soles.heights(conform(slim, hero)).min() > -1e-4
    own = conform(clips["walk"], hero)
    assert np.array_equal(conform(own, stout.character(armed=True)).rotations, own.rotations)


def test_mounts_go_as_whole_poses_do(clips):
    clip = clips["turn"][:77]
    skeleton = clip.skeleton
    points = np.random.default_rng(1).permutation(len(skeleton.rest_points))[:9].tolist()
    places, turns = Mounts.on(skeleton, [JointMount(point) for point in points]).paths(clip)
    assert places == pytest.approx(clip.points()[:, points], abs=1e-5)
    whole = kinematics.world_transforms(skeleton.parents, clip.offsets, clip.root, clip.rotations)[
        1
    ]
    joints = [
        point if point < len(skeleton.names) else skeleton.point_parents[point] for point in points
    ]
    assert turns == pytest.approx(whole[:, joints], abs=1e-5)


def angles(clip):
    """Degrees by which the arms and the legs lean out, and the trunk forwards."""
    anatomy, points = clip.skeleton.anatomy, clip.points()[0]
    arm, leg = (
        points[limb.end] - points[limb.upper] for limb in (anatomy.arms[0], anatomy.legs[0])
    )
    back = points[anatomy.trunk[-1] + 1] - points[anatomy.trunk[-1]]
    return np.degrees(
        [math.atan2(a, b) for a, b in ((arm[0], -arm[2]), (leg[0], -leg[2]), (-back[1], back[2]))]
    )


def test_the_command_line_takes_offsets_from_the_map(tmp_path, clips):
    vrcanvas.save(stout.character(bulk=1.0), tmp_path / "hero.glb")
    vrcanvas.save(gestures.gesture("clap")[:4], tmp_path / "still.bvh")

    def converted(name):
        paths = [str(tmp_path / file) for file in ("still.bvh", name, "hero.glb")]
        assert main(["convert", *paths[:2], "--onto", paths[2]]) == 0
        return vrcanvas.load(paths[1])

    plain = converted("plain.glb")
    (tmp_path / "hero.limbs").write_bytes((FIXTURES / "version-2.limbs").read_bytes())
    offset = converted("offset.glb")
    assert angles(offset) - angles(plain) == pytest.approx((12, -3.5, 8), abs=1)
    assert soles.heights(offset) == pytest.approx(np.zeros((4, 2)), abs=0.005)


def test_a_map_keeps_offsets_and_an_older_one_has_none(tmp_path):
    skeleton = replace(figure.skeleton(), bearing=Bearing(0.25, -0.1, 0.5))
    limbs.write(skeleton, tmp_path / "a.limbs")
    read = limbs.beside(tmp_path / "a.glb", figure.skeleton())
    assert read.bearing == pytest.approx(skeleton.bearing, abs=1e-4)
    assert not any(limbs.beside(FIXTURES / "version-1.glb", figure.skeleton()).bearing)


@pytest.mark.parametrize(
    ("offsets", "words"),
    [
        ({"stance": 46}, "its stance must be from -45 to 45 degrees"),
        ({"stance": "wide"}, "must be a number"),
        ({"slouch": 3}, "there is no offset"),
        ([1, 2], "must be a table"),
    ],
)
def test_a_wrong_offset_is_named(tmp_path, offsets, words):
    table = {"format": limbs.FORMAT, "version": 2, "offsets": offsets}
    (tmp_path / "a.limbs").write_text(json.dumps(table))
    with pytest.raises(UserError, match=words):
        limbs.beside(tmp_path / "a.glb", figure.skeleton())


def test_a_long_arm_with_no_elbow_swings_out_over_the_floor(clips, tmp_path):
    bones = rigs.KINDS["one bone"] | {
        "arm.L": rigs.Bone("torso", (0.3, 0, 1.1), (1.5, 0, 1.1), 0.04)
    }
    rigs.write(tmp_path / "ape.glb", bones)
    ape = replace(formats.load(tmp_path / "ape.glb"), fps=60.0)
    assert rigs.skin_of(conform(clips["walk"], ape, lock_feet=False))[..., 2].min() < -0.05
    assert rigs.skin_of(conform(clips["walk"], ape))[..., 2].min() > -0.017

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import vrcanvas
from vrcanvas.formats import clips as formats
from vrcanvas.motion import footlock, naming, travel
from vrcanvas.motion import quaternions as q
from vrcanvas.motion.conform import conform
from vrcanvas.motion.retarget import Retargeting
from vrcanvas.motion.skeleton import Pose

STYLES = {
    "mixamo": ("mixamorig:{Side}{part}", "Shoulder Arm ForeArm Hand UpLeg Leg Foot"),
    "unreal": ("{part}_{s}", "clavicle upperarm lowerarm hand thigh calf foot"),
    "rigify": ("DEF-{part}.{S}", "shoulder upper_arm forearm hand thigh shin foot"),
    "vrm": ("J_Bip_{S}_{part}", "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot"),
    "biped": ("Bip01 {S} {part}", "Clavicle UpperArm Forearm Hand Thigh Calf Foot"),
    "asf": ("{s}_{part}", "clavicle humerus radius wrist femur tibia foot"),
}
OURS = ("Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot")


@pytest.mark.parametrize("style", STYLES)
def test_limbs_are_found_by_name(clips, style):
    skeleton, renamed = clips["walk"].skeleton, {}
    for side in ("Left", "Right"):
        for our_name, part in zip(OURS, STYLES[style][1].split(), strict=True):
            renamed[side + our_name] = STYLES[style][0].format(
                part=part, Side=side, S=side[0], s=side[0].lower()
            )
    names = [renamed.get(name, name) for name in skeleton.names]
    assert naming.roles(names, skeleton.parents.tolist()) == skeleton.anatomy.roles()


def retargeted(clip, skeleton):
    return Retargeting(clip.skeleton, skeleton).of(clip)


def worst_angle(source, result):
    """Between each limb bone of one and the same of the other, in degrees."""

    def bones(clip):
        anatomy, points = clip.skeleton.anatomy, clip.points()
        runs = anatomy.long_bones.values()
        return q.unit(np.hstack([np.diff(points[:, list(run)], axis=1) for run in runs]))

    return np.degrees(np.arccos(np.clip((bones(source) * bones(result)).sum(axis=2), -1, 1))).max()


def rerigged(clip, seed):
    """The same body with random bone rolls and axes, resting in an A-pose."""
    old, axes = (
        clip.skeleton,
        Rotation.random(len(clip.skeleton.names), random_state=seed).as_quat(),
    )
    above = np.concatenate([q.IDENTITY[None], axes[old.parents[1:]]])
    root, rotations, offsets = old.rest
    rotations = rotations.copy()
    for name, sign in (("LeftArm", 1), ("RightArm", -1)):
        rotations[old.names.index(name)] = q.about(q.Y, sign * 0.8)
    rotations = q.multiply(q.inverse(above), rotations, axes).astype("f4", order="C")
    offsets = q.rotate(q.inverse(above), offsets).astype("f4", order="C")
    tips = q.rotate(q.inverse(axes[old.tip_parents]), old.tip_offsets).astype("f4", order="C")
    names = [f"j{index}" for index in range(len(old.names))]
    return replace(
        old, names=names, offsets=offsets, tip_offsets=tips, rest=Pose(root, rotations, offsets)
    )


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", ["wave", "turn", "jump"])
def test_rolls_and_an_a_pose_make_no_difference(clips, name, seed):
    result = retargeted(clips[name], rerigged(clips[name], seed))
    assert np.abs(result.points() - clips[name].points()).max() < 1e-3


@pytest.fixture(scope="module")
def bodies(data):
    paths = [*(data / "gltf").rglob("*.gl*"), *(data / "bvh-dialects").glob("*.bvh")]
    paths += [
        data / "cmu" / "05_11_dance_sideways_steps_pirouette.bvh",
        data / "dog" / "dog_quad_walkrun_001.bvh",
    ]
    found = {path.stem: formats.load_all(path)[-1].spread(400) for path in sorted(paths)}
    return {name: clip for name, clip in found.items() if clip.skeleton.anatomy}


def test_every_humanoid_plays_on_every_other_within_five_degrees(bodies):
    people = {name: clip for name, clip in bodies.items() if not clip.skeleton.anatomy.on_all_fours}
    assert len(people) == 18
    for a, source in people.items():
        for b, target in people.items():
            result = retargeted(source.spread(30), target.skeleton)
            assert worst_angle(source.spread(30), result) < 5, (a, b)


def test_a_walk_stays_on_the_floor_and_strides_scale_with_the_legs(bodies, data):
    walk = vrcanvas.load(data / "cmu" / "02_01_walk.bvh")
    for name, target in bodies.items():
        anatomy = target.skeleton.anatomy
        if not anatomy.on_all_fours:
            points, size = conform(walk, target).points(), target.skeleton.size
            toes = points[:, [leg.ball for leg in anatomy.legs], 2].min(axis=1)
            assert abs(np.median(toes)) < 0.08 * size, name
            strides = (
                np.linalg.norm(np.ptp(points[:, anatomy.pelvis, :2], axis=0)) / anatomy.leg_length
            )
            assert strides == pytest.approx(
                np.linalg.norm(np.ptp(walk.root[:, :2], axis=0)) / walk.skeleton.anatomy.leg_length,
                rel=0.06,
            ), name


def test_every_quadruped_plays_on_every_other_with_its_hooves_on_its_legs(bodies):
    animals = {name: clip for name, clip in bodies.items() if clip.skeleton.anatomy.on_all_fours}
    assert len(animals) == 4
    thighs = [
        s.names[s.anatomy.long_bones[s.anatomy.legs[0]][0]]
        for s in (c.skeleton for c in animals.values())
    ]
    assert thighs == ["b_LeftLegUpper", "b_LeftLeg01_015", "BackLeg.L", "BackLeg.L"]
    for source in animals.values():
        for name, target in animals.items():
            assert worst_angle(source, retargeted(source, target.skeleton)) < 5
            skeleton, points = target.skeleton, conform(source, target).points()
            paws = [run[-1] for run in skeleton.anatomy.long_bones.values()]
            lowest = (points[:, paws, 2] - skeleton.rest_points[paws, 2]).min(axis=1)
            assert abs(np.median(lowest)) < 0.04 * skeleton.size, (source.name, name)
            for limb, (hoof,) in skeleton.anatomy.followers.items() if source is not target else ():
                gap, usual = (
                    np.linalg.norm(p[..., hoof, :] - p[..., limb.end, :], axis=-1)
                    for p in (points, skeleton.rest_points)
                )
                assert np.abs(gap - usual).max() < 0.03 * skeleton.size, (source.name, name)
    with pytest.raises(ValueError, match=r"is a quadruped and .* a humanoid"):
        conform(bodies["CesiumMan"], animals["Fox"])


def test_locking_halves_the_slide_of_cmu_walks_without_pops(data, checker):
    slides = []
    for path in sorted((data / "cmu").glob("*walk*.bvh")):
        clip = vrcanvas.load(path)
        before, after = (
            checker.Motion(c.skeleton.names, c.world_positions()[1:, :, [0, 2, 1]], c.fps)
            for c in (clip, footlock.locked(clip))
        )
        slides.append((checker.slide(before), checker.slide(after)))
        assert (
            np.linalg.norm(after.positions - before.positions, axis=2)[:, before.feet()].max()
            < 0.08
        )
        assert checker.pop(after) <= 1.25 * checker.pop(before), path.name
    before, after = np.median(slides, axis=0)
    assert after < before / 2


def test_planted_feet_carry_a_walk_made_on_the_spot(clips):
    walk = clips["walk"]
    carried = travel.carried_by_feet(
        walk.with_frames(walk.root * (0, 0, 1), walk.rotations, walk.offsets)
    )
    assert carried.root[-1, :2] == pytest.approx(walk.root[-1, :2], abs=0.35)

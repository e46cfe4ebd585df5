"""Kernels and quaternions against scipy."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from vrcanvas.controls import space
from vrcanvas.motion import blending, kinematics, quaternions

seeds = pytest.mark.parametrize("seed", range(8))


def turns(generator, *shape):
    return quaternions.unit(generator.normal(size=(*shape, 4))).astype(np.float32)


def oracle(parents, offsets, root, rotations):
    places, worlds = [root], [Rotation.from_quat(rotations[:, 0])]
    for joint, parent in enumerate(parents[1:], start=1):
        offset = np.broadcast_to(offsets[:, joint], root.shape).astype(float)
        places.append(places[parent] + worlds[parent].apply(offset))
        worlds.append(worlds[parent] * Rotation.from_quat(rotations[:, joint]))
    return np.stack(places, axis=1), worlds


def rig(generator, poses, sliding=False):
    joints = generator.integers(1, 40)
    parents = np.array([-1, *(generator.integers(j) for j in range(1, joints))], np.int32)
    offsets = generator.normal(0, 0.2, (poses if sliding else 1, joints, 3)).astype(np.float32)
    return parents, offsets, generator.normal(size=(poses, 3)), turns(generator, poses, joints)


@seeds
def test_kinematics(seed):
    generator = np.random.default_rng(seed)
    arguments = rig(generator, [1, 31, 32, 77][seed // 2], sliding=seed % 2)
    expected, worlds = oracle(*arguments)
    positions, rotations = kinematics.world_transforms(*arguments)
    quick = np.empty(positions.shape, np.float32)
    kinematics.fill_positions(*arguments, quick)
    assert np.allclose(positions, expected, atol=1e-5) and np.allclose(quick, expected, atol=1e-5)
    assert (worlds[-1].inv() * Rotation.from_quat(rotations[:, -1])).magnitude().max() < 1e-5


@seeds
def test_characters_of_different_skeletons_are_skinned_in_one_batch(seed):
    generator = np.random.default_rng(seed)
    rigs = [rig(generator, 1) for _ in range(4)]
    starts = np.cumsum([0] + [len(parents) for parents, *_ in rigs])
    binds = np.column_stack([turns(generator, starts[-1]), generator.normal(size=(starts[-1], 3))])
    parents = np.concatenate([r[0] for r in rigs])
    offsets, rotations = (np.concatenate([r[i][0] for r in rigs]) for i in (1, 3))
    roots, bones = np.concatenate([r[2] for r in rigs]), np.empty((starts[-1], 3, 4), np.float32)
    matrices = np.dstack([Rotation.from_quat(binds[:, :4]).as_matrix(), binds[:, 4:]]).astype("f4")
    carriers = np.arange(starts[-1], dtype=np.int32)
    kinematics.pose_characters(
        starts,
        parents,
        offsets,
        roots,
        rotations,
        carriers,
        matrices,
        bones,
        np.empty_like(offsets),
    )
    vertex = generator.normal(size=3)
    for one, end in zip(rigs, starts[1:], strict=True):
        places, worlds = oracle(*one)
        local = Rotation.from_quat(binds[end - 1, :4]).apply(vertex) + binds[end - 1, 4:]
        assert np.allclose(
            bones[end - 1] @ (*vertex, 1), places[0, -1] + worlds[-1].apply(local), atol=1e-4
        )


@seeds
def test_blending_is_slerp_by_the_shorter_way(seed):
    generator = np.random.default_rng(seed)
    a, shares = turns(generator, 30, 1), generator.uniform(size=30)
    apart = Rotation.from_rotvec(
        generator.normal(size=(30, 3)) * 10.0 ** -generator.integers(0, 5, (30, 1))
    )
    b = (Rotation.from_quat(a[:, 0]) * apart).as_quat() * generator.choice([-1, 1], (30, 1))
    out = np.empty_like(a)
    blending.blend_rotations(a, b[:, None].astype(np.float32), shares, out)
    for start, end, share, result in zip(a[:, 0], b, shares, out[:, 0], strict=True):
        expected = Slerp([0, 1], Rotation.from_quat([start, end]))(share)
        assert (expected.inv() * Rotation.from_quat(result)).magnitude() < 1e-5


def test_sampling_interpolates_and_holds_at_the_ends(clips):
    walk = clips["walk"]
    sampled = walk.sampled(np.array([-5.0, 10.0, 10.5, 1e6]))
    assert np.allclose(sampled.points()[[0, 1, 3]], walk.points()[[0, 10, -1]], atol=1e-6)
    assert np.allclose(sampled.points()[2], walk.points()[10:12].mean(axis=0), atol=1e-3)
    assert np.allclose(walk.at_rate(30).points(), walk.points()[::2], atol=1e-6)


@seeds
def test_both_kinds_of_quaternion(seed):
    generator = np.random.default_rng(seed)
    (a, b), vector = turns(generator, 2).astype(float), generator.normal(size=3)
    product = Rotation.from_quat(a) * Rotation.from_quat(b)
    for module in (quaternions, space):
        assert np.allclose(
            module.rotate(module.multiply(a, b), vector), product.apply(vector), atol=1e-5
        )
    matrix = product.as_matrix()
    for turn in (quaternions.from_axes(*matrix.T), space.from_matrix(matrix.tolist())):
        assert np.allclose(Rotation.from_quat(turn).as_matrix(), matrix)
    outer, inner = (
        space.Placement(tuple(vector), tuple(a), 2.0),
        space.Placement((1, 2, 3), tuple(b), 0.3),
    )
    assert np.allclose(
        outer.carrying(inner).outward(vector), outer.outward(inner.outward(vector)), atol=1e-5
    )
    assert np.allclose(
        outer.relative(outer.carrying(inner)).outward(vector), inner.outward(vector), atol=1e-5
    )
    assert np.allclose(space.rotate(space.looking(vector), space.FORWARD), quaternions.unit(vector))

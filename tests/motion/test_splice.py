import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import vrcanvas
from tests.support.bvh import TEXT
from vrcanvas.motion import quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import conform
from vrcanvas.motion.skeleton import Pose
from vrcanvas.motion.splice import splice


def steps(clip):
    return np.linalg.norm(np.diff(clip.world_positions(), axis=0), axis=2).max()


@pytest.mark.parametrize("seed", range(5))
def test_the_second_clip_may_be_anywhere_facing_any_way(clips, seed):
    generator = np.random.default_rng(seed)
    elsewhere = clips["run"].moved(generator.uniform(-4, 4), generator.normal(0, 30, 3) * (1, 1, 0))
    expected = splice([clips["walk"], clips["run"]]).clip
    result = splice([clips["walk"], elsewhere]).clip
    assert np.allclose(result.points(), expected.points(), atol=1e-4)
    assert np.array_equal(result.rotations[:100], clips["walk"].rotations[:100])
    assert steps(result) < 1.1 * steps(clips["run"])


def test_overlapping_pieces_of_one_clip_join_back_into_it(clips):
    jump = clips["jump"]
    joined = splice([jump[:90], jump[60:].moved(2.0, np.array([5.0, 1.0, 0.0]))])
    assert np.allclose(joined.clip.points(), jump.points(), atol=1e-4)
    assert joined.entries[1].at - joined.entries[1].in_part == pytest.approx(1.0)


@pytest.mark.parametrize("blend", [0.3, 0.6])
def test_the_blend_has_the_cosine_weight(clips, blend):
    first = clips["idle"][np.zeros(120, int)]
    head = first.skeleton.names.index("Head")
    rotations = first.rotations.copy()
    rotations[:, head] = quaternions.multiply(
        rotations[:, head], quaternions.about(quaternions.Z, 1.0)
    )
    result = splice([first, first.with_frames(first.root, rotations, first.offsets)], blend).clip
    turns = Rotation.from_quat(result.rotations[:, head])
    turned = (turns[0].inv() * turns).magnitude()
    during = turned[(turned > 1e-4) & (turned < 1 - 1e-4)]
    t = np.arange(1, len(during) + 1) / (len(during) + 1)
    assert len(during) == round(blend * 60)
    assert np.allclose(1 - during, (1 + np.cos(np.pi * t)) / 2, atol=1e-3)


@pytest.mark.parametrize("blend", [0, 0.3, 2])
@pytest.mark.parametrize("lengths", [(1, 1), (1, 50), (50, 1), (2, 3), (40, 1, 40), (9, 9, 9, 9)])
def test_short_parts_give_a_sound_result(clips, lengths, blend):
    parts = [clips[name][:count] for name, count in zip(itertools.cycle(["walk", "run"]), lengths)]
    result = splice(parts, blend)
    assert np.isfinite(result.clip.points()).all()
    assert max(lengths) * 0.6 <= result.clip.frames <= sum(lengths)
    assert [entry.at for entry in result.entries] == sorted(entry.at for entry in result.entries)


def rebuilt(clip, scale=1.0, order=None, axes=quaternions.IDENTITY):
    """The same motion on a rig of another size, joint order, or set of bone axes."""
    old = clip.skeleton
    order = list(range(len(old.names))) if order is None else order
    place = np.argsort(order)

    def pose(root, rotations, offsets):
        rotations = quaternions.multiply(rotations[..., order, :], quaternions.inverse(axes))
        rotations[..., 1:, :] = quaternions.multiply(axes, rotations[..., 1:, :])
        offsets = quaternions.rotate(axes, offsets[..., order, :]) * scale
        return Pose(
            root * scale, rotations.astype("f4", order="C"), offsets.astype("f4", order="C")
        )

    skeleton = replace(
        old,
        names=[old.names[joint] for joint in order],
        parents=np.array([-1, *place[old.parents[order[1:]]]], np.int32),
        offsets=pose(*old.rest).offsets,
        tip_parents=place[old.tip_parents].astype(np.int32),
        tip_offsets=(quaternions.rotate(axes, old.tip_offsets) * scale).astype("f4"),
        rest=pose(*old.rest),
    )
    return Clip(clip.name, skeleton, clip.fps, *pose(clip.root, clip.rotations, clip.offsets))


@pytest.mark.parametrize(
    "difference",
    [
        {"scale": 0.6},
        {"order": [0, *range(14, 22), *range(1, 14)]},
        {"axes": quaternions.about(quaternions.X, np.pi / 2)},
    ],
    ids=["size", "order", "axes"],
)
def test_same_names_and_hierarchy_are_one_skeleton(clips, difference):
    carried = conform(rebuilt(clips["turn"], **difference), clips["walk"])
    assert carried.skeleton is clips["walk"].skeleton
    assert np.allclose(carried.points(), clips["turn"].points(), atol=1e-3)


def test_the_first_clip_sets_the_rate(clips):
    result = splice([clips["walk"].at_rate(24), clips["run"]]).clip
    assert result.fps == 24 and 4 < result.duration < 5.2


def test_other_skeletons_are_refused_by_name(clips, tmp_path):
    (tmp_path / "stick.bvh").write_text(TEXT)
    with pytest.raises(
        ValueError, match="cannot mix walk and stick: in stick these were not found"
    ):
        splice([clips["walk"], vrcanvas.load(tmp_path / "stick.bvh")])


def test_every_pair_of_cmu_walks_stays_within_the_limits(data, checker):
    walks = [vrcanvas.load(path) for path in sorted((data / "cmu").glob("*walk*.bvh"))]
    walks = [clip[1:] if clip.name.startswith("07_12") else clip for clip in walks]  # a bad frame

    def measured(clip):
        motion = checker.Motion(
            clip.skeleton.names, clip.world_positions()[..., [0, 2, 1]], clip.fps
        )
        return np.array([checker.pop(motion), checker.slide(motion)])

    sources = {clip: measured(clip) for clip in walks}
    assert len(walks) > 20
    for a, b in itertools.product(walks, repeat=2):
        pop, slide = measured(splice([a, b]).clip) / np.maximum(sources[a], sources[b])
        assert pop <= 1.25, (a.name, b.name, pop)
        if "to_run" in a.name + b.name or "backward" in a.name:
            # Not two walks: one runs, or is stepping sideways as it meets a forward stride.
            assert slide * max(sources[a][1], sources[b][1]) < 0.25, (a.name, b.name, slide)
        else:
            assert slide <= 1.5, (a.name, b.name, slide)

"""Guessing units, up axis, floor and rest pose."""

from dataclasses import replace

import numpy as np
import pytest

import vrcanvas
from vrcanvas.motion import quaternions
from vrcanvas.motion.skeleton import FileSpace


@pytest.fixture
def through(tmp_path):
    def through(clip, space=None, **options):
        skeleton = replace(clip.skeleton, space=space or FileSpace())
        vrcanvas.save(replace(clip, skeleton=skeleton), tmp_path / "clip.bvh")
        return vrcanvas.load(tmp_path / "clip.bvh", **options)

    return through


@pytest.mark.parametrize("up", ["y", "z", "x", "-y", "-z"])
@pytest.mark.parametrize("unit", [1.0, 0.1, 0.01, 0.001, 0.0254, 0.3048, 0.056444])
def test_units_and_up_axis_are_found(through, clips, unit, up):
    clip = through(clips["run"], FileSpace(unit, up))
    assert (clip.skeleton.space.metres_per_unit, clip.skeleton.space.up) == (unit, up)
    assert np.allclose(clip.world_positions(), clips["run"].world_positions(), atol=2e-5)


def test_odd_units_become_life_size_and_overrides_win(through, clips):
    assert through(clips["walk"], FileSpace(0.0036)).skeleton.size == pytest.approx(1.7, abs=0.01)
    assert through(clips["walk"], units="mm").skeleton.size == pytest.approx(0.172, abs=0.005)
    assert through(clips["walk"], up="Z").skeleton.space.up == "z"
    with pytest.raises(ValueError, match="'furlong' is not a unit; use m, dm"):
        through(clips["walk"], units="furlong")


def test_a_body_under_the_floor_is_lifted_with_a_word(through, clips):
    clip = through(clips["jump"], FileSpace(lift=0.95))
    assert np.allclose(clip.world_positions(), clips["jump"].world_positions(), atol=0.02)
    (warning,) = clip.warnings
    assert warning.startswith("it is mostly under the floor, so it was lifted by 0.9")


def test_someone_lying_down_is_not_stood_up(through, clips):
    idle = clips["idle"]
    rotations = idle.rotations.copy()
    rotations[:, 0] = quaternions.about(quaternions.X, -np.pi / 2)
    lying = idle.with_frames(np.tile((0, 0, 0.14), (idle.frames, 1)), rotations, idle.offsets)
    assert through(lying).skeleton.space.up == "y"


def test_a_leading_t_pose_is_the_rest_pose_and_is_written_back(through, clips, tmp_path):
    clip = through(replace(clips["walk"], leads_with_rest=True))
    assert clip.leads_with_rest is True and clip.frames == clips["walk"].frames
    assert np.allclose(clip.skeleton.rest_points, clips["walk"].skeleton.rest_points, atol=1e-5)
    vrcanvas.save(clip, tmp_path / "again.bvh")
    assert f"Frames: {clip.frames + 1}\n" in (tmp_path / "again.bvh").read_text()


@pytest.mark.parametrize("frames", [1, 30])
def test_a_t_pose_that_is_alone_or_held_is_played(through, clips, frames):
    rest = [np.repeat(part[None], frames, axis=0) for part in clips["walk"].skeleton.rest]
    clip = through(clips["walk"].with_frames(*rest))
    assert (clip.frames, clip.leads_with_rest) == (frames, False)


def test_a_cut_after_an_ordinary_first_frame_is_not_a_rest_pose(through, clips):
    assert not through(clips["run"][np.array([0, *range(20, 60)])]).leads_with_rest

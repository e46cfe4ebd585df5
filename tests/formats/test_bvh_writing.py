from dataclasses import replace

import numpy as np
import pytest

import vrcanvas
from tests.support.bvh import TEXT, in_file_space, random_file


@pytest.mark.parametrize("seed", range(12))
def test_round_trips_keep_positions_and_channels(tmp_path, seed):
    text, expected = random_file(np.random.default_rng(seed))
    (tmp_path / "in.bvh").write_text(text)
    up = "xyz"[seed % 3]
    first = vrcanvas.load(tmp_path / "in.bvh", units="in", up=up)
    vrcanvas.save(first, tmp_path / "out.bvh")
    second = vrcanvas.load(tmp_path / "out.bvh", units="m", up="z")
    assert np.allclose(in_file_space(second), expected, atol=3e-3)
    assert second.skeleton.space.channels == first.skeleton.space.channels


def test_a_root_gets_the_channels_that_its_motion_comes_to_need(tmp_path):
    still = TEXT.replace("6 Xposition Yposition Zposition Zrotation Xrotation Yrotation", "0")
    (tmp_path / "in.bvh").write_text(still[: still.index("1.5 90")] + "10 20 30 0 0 0\n" * 3)
    moved = vrcanvas.load(tmp_path / "in.bvh").moved(1.0, np.array([1.0, 2.0, 0.0]))
    vrcanvas.save(moved, tmp_path / "out.bvh")
    assert np.allclose(vrcanvas.load(tmp_path / "out.bvh").points(), moved.points(), atol=1e-6)


def test_a_turning_body_has_no_euler_flips(tmp_path, clips):
    walk = clips["walk"]
    spun = [walk[[frame]].moved(0.1 * frame, np.zeros(3)) for frame in range(walk.frames)]
    clip = walk.with_frames(walk.root, np.concatenate([c.rotations for c in spun]), walk.offsets)
    vrcanvas.save(clip, tmp_path / "out.bvh")
    table = np.loadtxt((tmp_path / "out.bvh").read_text().split("Time:")[1].splitlines()[1:])
    assert np.abs(np.diff(table, axis=0)).max() < 15


def test_generated_characters_export_in_centimetres_y_up_facing_z(tmp_path, clips, checker):
    vrcanvas.save(clips["walk"], tmp_path / "walk.bvh")
    motion = checker.read(tmp_path / "walk.bvh")
    hips = motion.positions[:, 0]
    assert 90 < hips[:, 1].mean() < 100 and hips[-1, 2] - hips[0, 2] > 300
    assert [motion.names[foot] for foot in motion.feet()] == ["LeftToe", "RightToe"]
    assert (motion.positions[:, motion.names.index("LeftHand"), 0] > 0).all()


def test_a_failed_write_leaves_the_old_file(tmp_path, clips):
    target = tmp_path / "out" / "walk.bvh"
    with pytest.raises(ValueError, match="does not exist; make it first"):
        vrcanvas.save(clips["walk"], target)
    target.parent.mkdir()
    target.write_text("precious")
    with pytest.raises(ZeroDivisionError):
        vrcanvas.save(replace(clips["walk"], fps=0), target)
    assert [(path.name, path.read_text()) for path in target.parent.iterdir()] == [
        ("walk.bvh", "precious")
    ]

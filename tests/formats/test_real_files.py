import numpy as np
import pytest

import vrcanvas
from tests.support.bvh import in_file_space
from vrcanvas.engine.act import prepare
from vrcanvas.motion import contacts

NOT_BODIES = {"fairmotion_no_end_site", "godot_vr_mocap", "pybvh_rotation_first"}


@pytest.fixture(scope="module")
def loaded(data):
    paths = [path for folder in ("bvh-dialects", "cmu") for path in (data / folder).glob("*.bvh")]
    assert len(paths) > 60
    return {path: vrcanvas.load(path) for path in paths}


def test_positions_agree_with_an_independent_reader(loaded, checker):
    for path, clip in loaded.items():
        if path.stem != "makehuman_tpose":  # whose channels add, which the other does not model
            expected = checker.read(path, skip=int(clip.leads_with_rest)).positions
            error = (
                np.abs(in_file_space(clip) - expected).max() * clip.skeleton.space.metres_per_unit
            )
            assert error < 1e-5, path.name


def test_humanoids_stand_upright_at_life_size_on_the_floor(loaded):
    for path, clip in loaded.items():
        anatomy = clip.skeleton.anatomy
        assert (anatomy is None) == (path.stem in NOT_BODIES), path.name
        if anatomy and path.stem != "meta_fair_dab":  # which is 1.15 m in the nearest real unit
            assert 1.3 < np.percentile(np.ptp(clip.points()[..., 2], axis=1), 90) < 2.1, path.name
            shoulders = anatomy.middle(clip.points(), anatomy.arms, "upper")
            assert np.percentile(shoulders[:, 2], 90) > 1.1, path.name
            # One capture dips 6.5 cm below its own floor for a few frames as it lands.
            rarely, usually = np.percentile(contacts.lowest_heights(clip), (3, 20))
            assert rarely < 0.06 and usually > -0.05, path.name


def test_cmu_files_are_read_as_their_makers_say(loaded):
    for clip in (clip for path, clip in loaded.items() if path.parent.name == "cmu"):
        space = clip.skeleton.space
        facts = (space.metres_per_unit, space.up, space.lift, clip.fps, clip.leads_with_rest)
        assert facts == (0.056444, "y", 0, 120, True), clip.name


def test_round_trips_keep_a_ten_thousandth_of_the_height(loaded, checker, tmp_path):
    for path, clip in loaded.items():
        vrcanvas.save(clip, tmp_path / "out.bvh")
        motion = checker.read(tmp_path / "out.bvh", skip=int(clip.leads_with_rest))
        error = np.abs(motion.positions - in_file_space(clip)).max()
        assert error * clip.skeleton.space.metres_per_unit < 1e-4 * clip.skeleton.size, path.name
        assert motion.names == clip.skeleton.names


def test_every_skeleton_gets_a_body(loaded, data):
    dog = vrcanvas.load(data / "dog" / "dog_quad_walkrun_001.bvh")
    assert dog.skeleton.anatomy.on_all_fours and dog.skeleton.space.lift == 0
    for clip in (*loaded.values(), dog):
        act = prepare(clip)
        ((vertices, *_),) = act.body.parts
        assert np.isfinite(vertices).all() and np.isfinite(act.centre).all()
        reach = np.ptp(vertices[:, :3], axis=0).max()
        assert 0.75 < reach / np.ptp(clip.skeleton.rest_points, axis=0).max() < 1.3, clip.name

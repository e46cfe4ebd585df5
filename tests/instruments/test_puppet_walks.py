"""Sure feet and balance, in imperfect hands and on other people's characters."""

import math

import numpy as np
import pytest

from tests.support import puppets
from tests.support.walks import FRAME, check_ground, contacts, flat, walk
from tools import puppetry
from vrcanvas.controls import space
from vrcanvas.engine import body
from vrcanvas.engine.act import prepare
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.instruments.puppet.channels import Playing
from vrcanvas.instruments.puppet.grip import Held
from vrcanvas.instruments.puppet.puppeteer import Puppeteer
from vrcanvas.instruments.puppet.walking import Assistance, Walker
from vrcanvas.motion import slots

UNAIDED = Assistance(sure_feet=False, balance=0.0)


@pytest.fixture(scope="module", params=["mannequin", *puppets.BODIES])
def rig(request, clips):
    is_built_in = request.param == "mannequin"
    return rig_for(prepare(clips["idle"])) if is_built_in else puppets.rig_of(request.param)


def leg_of(rig):
    return rig.act.clip.skeleton.anatomy.leg_length


def in_world(rig, poses):
    return np.array([slots.in_world(rig.act.clip.skeleton.parents, pose) for pose in poses])


def measured(checker, rig, poses):
    """The slide of the balls of the feet, and the pop of the joints that have skin."""
    balls = contacts(rig, poses)[:, [1, 3]][..., [0, 2, 1]]
    skinned = in_world(rig, poses)[:, np.unique(rig.act.body.probes[:, 0]).astype(int), 4:]
    return (
        checker.slide(checker.Motion(["toe", "toe"], balls, 1 / FRAME)),
        checker.pop(checker.Motion([], skinned.astype(float), 1 / FRAME)),
    )


@pytest.mark.parametrize(("seed", "lift"), [(1, 0.13), (2, 0.13), (3, 0.09)])
def test_a_walk_does_not_slide_or_pop_though_the_knees_are_hardly_raised(checker, rig, seed, lift):
    poses, supports = walk(rig, puppetry.walking(3.6, lift=lift), 3.6, leaps=True, seed=seed)
    check_ground(rig, poses, supports)
    slide, pop = measured(checker, rig, poses)
    assert slide < 0.05 and pop < 150, "captured walks give 0.05 to 0.21, and 40 to 150"
    assert None not in supports and poses[0, 0, 5] - poses[-1, 0, 5] > 3.5 * leg_of(rig)


def test_with_sure_feet_off_a_foot_can_be_scuffed(checker, rig):
    poses, supports = walk(rig, puppetry.walking(3), 3, seed=1, assistance=UNAIDED)
    check_ground(rig, poses, supports)
    assert measured(checker, rig, poses)[0] > 0.2


def test_wobbling_hands_that_mean_to_stand_leave_the_feet_where_they_are(rig):
    poses, _ = walk(rig, puppetry.still, 2, leaps=True, seed=4)
    soles = contacts(rig, poses)[:, :4]
    assert np.ptp(soles[..., :2], axis=0).max() < 0.025, "a drifting twist turns it a little"


@pytest.mark.parametrize(("seed", "swing", "rise"), [(0, 16, 0.18), (1, 21, 0.21), (6, 21, 0.21)])
def test_the_same_walk_goes_up_and_down_stairs_with_no_jump(rig, seed, swing, rise):
    leg = leg_of(rig)

    def stairs(x, y, below):
        """Three up, a landing, and three down, in leg lengths."""
        tread = math.floor((-y / leg - 1.2 + 0.045 * seed) / 0.42) + 1
        return rise * leg * max(0, min(tread, 3, 9 - tread))

    poses, supports = walk(rig, puppetry.walking(7, swing), 7, stairs, leaps=True, seed=seed)
    points = contacts(rig, poses)
    assert None not in supports
    assert points[..., 2].min(axis=1).max() == pytest.approx(3 * rise * leg, abs=0.01)
    assert points[-1, :4, 1].max() < -4.6 * leg and points[-1, :, 2].min() < 1e-3
    assert min(z - stairs(x, y, 0) for x, y, z in points.reshape(-1, 3)) > -1e-3
    assert np.abs(np.diff(points[:, :4, 2], axis=0)).max() < rise * leg / 2
    assert np.abs(np.diff(poses[:, 0, 6])).max() < 0.035


@pytest.mark.parametrize(("seed", "rise", "count"), [(2, 0.16, 3), (7, 0.3, 1), (1, 0.45, 1)])
def test_steps_up_and_down_are_nearly_as_smooth_as_the_level_and_a_foot_is_always_down(
    checker, rig, seed, rise, count
):
    def climbed(y):
        return min(max(math.floor((-y - 0.9 * leg_of(rig) - 0.053 * seed) / 0.32) + 1, 0), count)

    def up(x, y, below):
        return rise * climbed(y)

    def down(x, y, below):
        return rise * (count - climbed(y))

    gesture = puppetry.walking(6, 21 if seed == 1 else 18, 0.1 if seed == 1 else 0.13)
    level, _ = walk(rig, gesture, 4, leaps=True, seed=seed)
    for height in (up, down):
        poses, supports = walk(rig, gesture, 4, height, leaps=True, seed=seed)
        points = contacts(rig, poses)[:, :4]
        assert None not in supports and climbed(points[-1, :, 1].max()) == count
        assert measured(checker, rig, poses)[1] < 2 * measured(checker, rig, level)[1]
        soles = [index for index, contact in enumerate(rig.doll.contacts) if not contact.radius]
        for sole in contacts(rig, poses)[:, soles]:
            assert min(z - height(x, y, 0) for x, y, z in sole) == pytest.approx(0, abs=1e-3)


def test_a_puppet_whose_ground_is_taken_away_falls_to_the_floor(clips):
    rig = rig_for(prepare(clips["idle"]))
    walker = Walker(rig.doll)
    for height in [lambda *_: 0.3] * 5 + [flat] * 60:
        pose = walker.step(rig.doll.pose, FRAME, 0.0, height, True)
    assert contacts(rig, pose[None])[0, :, 2].min() == pytest.approx(0, abs=1e-3)


def on_one_leg(time, side):
    raised = space.eased(time / 0.6) * (side == "left")
    return (45 * raised, 0.0, 0.0), (0.0, 0.0, 0.12 * raised)


def test_balance_brings_the_flesh_over_the_standing_foot_as_far_as_it_is_turned_up(rig):
    def overhang(amount):
        """Of the middle of the skin, sideways from the right foot."""
        poses, supports = walk(rig, on_one_leg, 1.6, seed=5, assistance=Assistance(True, amount))
        check_ground(rig, poses, supports)
        world = in_world(rig, poses[-1:])
        flesh = body.probe(rig.act.body, world[..., 4:], world[..., :4])[0]
        return flesh[:, 0].mean() - contacts(rig, poses)[-1, 2:4, 0].mean()

    unaided, half, whole = map(overhang, (0.0, 0.5, 1.0))
    # The knight's feet are farther apart than his legs are long, so he cannot go all the way.
    assert unaided > 0.05 and abs(whole) < max(0.4 * unaided, unaided - 0.25 * leg_of(rig))
    assert half == pytest.approx((unaided + whole) / 2, abs=0.1 * unaided)


def test_the_hips_go_back_under_a_deep_bow_and_the_feet_stay(clips):
    rig = rig_for(prepare(clips["idle"]))
    bowing = Playing({"left": Held(space.about(space.RIGHT, -1.4))})
    bow, _ = Puppeteer(rig.doll, puppets.wiring("Spine")).play(bowing, rig.doll.pose, FRAME)
    walker = Walker(rig.doll)
    poses = np.array([walker.step(bow, FRAME, 0.0, flat, True) for _ in range(120)])
    assert poses[-1, 0, 5] - poses[0, 0, 5] > 0.01
    assert np.ptp(contacts(rig, poses)[:, :4], axis=0).max() < 0.002

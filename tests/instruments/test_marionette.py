import math
from itertools import pairwise

import numpy as np
import pytest

from tests.support import needs, puppets
from tests.support.marionettes import FRAME, NONE, Bench, rig
from vrcanvas.controls import space
from vrcanvas.engine import scenery
from vrcanvas.engine.act import prepare
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.formats import clips as formats
from vrcanvas.formats import stringings
from vrcanvas.formats.conventions import Overrides
from vrcanvas.instruments.marionette import ropes, stringing, usual
from vrcanvas.instruments.marionette.armature import Armature, Hinge, Piece
from vrcanvas.instruments.marionette.model import STEP
from vrcanvas.instruments.marionette.source import armature_for
from vrcanvas.instruments.marionette.stringing import String
from vrcanvas.instruments.marionette.world import MOST_STEPS, Feel
from vrcanvas.motion import slots
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.clip import posed
from vrcanvas.motion.stance import Stance

KINDS = ["human", "ostrich", "horse"]


def hung(name="human", **options):
    return Bench(armature_for(rig(name)), **options)


def sound(bench):
    """Finite, never reset, and with no piece flung: the tops of the strings go at 6 m/s at most."""
    data, pieces = bench.world.data, bench.world.strung[0].pieces
    whole = np.isfinite(data.qpos).all() and not data.warning.number.any()
    return whole and bench.fastest < 60 and data.xipos[pieces, 2].min() > 0


def test_the_built_in_stringings():
    assert [len(usual.strings_of(armature_for(rig(name)))) for name in KINDS] == [9, 4, 9]


def test_a_version_1_stringing_is_read():
    ear, hand = stringing.from_list(
        stringings.read(needs.ROOT / "tests/fixtures/version-1.strings")
    )
    assert ear == String("ear", "Head", (0.06, 0, 0.1), "bar", (0.12, 0, 0), 0.95)
    assert (hand.top, hand.pin, hand.finger) == ("air", (0.4, 0, 1.8), "left/index")


def steps(points, feet):
    """Each time that a foot rises 3 cm and comes down farther on: when, and which."""
    found = []
    for side, foot in enumerate(feet):
        up = points[:, foot, 2] > points[0, foot, 2] + 0.03 + 0.02
        edges = np.flatnonzero(np.diff(up, prepend=False, append=False)).reshape(-1, 2)
        found += [(a, side) for a, b in edges if points[a, foot, 1] - points[b - 1, foot, 1] > 0.2]
    return [side for _, side in sorted(found)]


@pytest.mark.parametrize("name", KINDS)
def test_the_bars_alone_walk_it_and_it_settles_in_two_seconds(name):
    def walking(time):
        size = space.eased(time / 0.3) * space.eased((6.4 - time) / 0.3)
        return (0, -0.45 * min(time, 6.4), 0), NONE, 0.63 * size * math.sin(math.tau * time / 1.6)

    bench, skeleton = hung(name), rig(name).act.clip.skeleton
    bench.run(1)
    points = bench.run(10, walking)
    feet = [
        i
        for i, joint_name in enumerate(skeleton.names)
        if joint_name.endswith("Foot") and "Back" not in joint_name
    ]
    taken = steps(points, feet)
    assert len(taken) >= 6 and np.diff(taken).all() and points[-1, 0, 1] < -2.7
    assert np.linalg.norm(points[round(8.4 / FRAME) :] - points[-1], axis=2).max() < 0.03


@pytest.mark.parametrize("length", [0.5, 2.0])
def test_a_weight_on_one_string_has_the_pendulums_period(length):
    skeleton = figure.built([("Bob", "", NONE)], {"Bob": (0, 0, 0.01)})
    clip = posed("bob", skeleton, skeleton.rest)
    bob = Piece(0, -1, (0, 0, 0.96), Hinge(), ((0, 0, 0.959), (0, 0, 0.961)), 0.02, 1.0)
    bench = Bench(Armature(clip, (bob,), (0,), 0.1))
    bench.marionette.strings = (String("one", "Bob", NONE, "air", (0, 0, 0.96 + length), length),)
    bench.rig(Feel(damping=0))
    bench.world.data.qvel[0] = 0.15
    across = bench.run(12)[:, 0, 0]
    rising = np.flatnonzero((across[:-1] < 0) & (across[1:] >= 0))
    assert np.diff(rising).mean() * FRAME == pytest.approx(
        math.tau * (length / 9.81) ** 0.5, rel=0.02
    )
    assert across[-300:].max() > 0.8 * across.max()


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("way", [(1, 0, 0), (0, 0, 1), (0, -0.8, 0.6)])
def test_strings_stretch_under_two_per_cent_at_five_metres_a_second(name, way):
    bench = hung(name)
    bench.run(1)
    fastest = worst = 0.0
    for time in np.arange(0, 2.5, FRAME):
        before = bench.world.tops[0, :3].copy()
        bench.frame(space.scaled(way, 1.05 * (1 - math.cos(5 * time))))
        world = bench.world
        spans = np.linalg.norm(world.tops[:, :3] - world.ends, axis=1)
        worst = max(worst, (spans / world.goals[:, 3]).max() - 1)
        fastest = max(fastest, np.linalg.norm(world.tops[0, :3] - before) / FRAME)
    assert fastest > 5 and worst < 0.02


def restring(bench, dice):
    marionette = bench.marionette
    strings, index = list(marionette.strings), dice.integers(len(marionette.strings))
    spot = tuple(dice.uniform((-2, -2, 0), (2, 2, 4)).tolist())
    strings[index] = [
        strings[index]._replace(length=dice.uniform(0.1, 3)),
        strings[index]._replace(top="air", point=spot),
        strings[index]._replace(pin=spot),
        strings[index]._replace(
            name=str(dice.random()), joint=dice.choice(marionette.armature.clip.skeleton.names)
        ),
    ][change := dice.integers(4)]
    marionette.strings = tuple(strings[dice.random() < 0.2 and len(strings) > 1 :])
    if change == 3:
        bench.rig()


def abuse(seed):
    dice, bench, deepest, held = np.random.default_rng(seed), hung(KINDS[seed % 3]), 0.0, None
    rates, phases, jump = dice.uniform(3, 40, 7), dice.uniform(0, 7, 7), np.zeros(3)
    for time in np.arange(0, 2.5, FRAME):
        waves, roll = np.sin(rates * time + phases), dice.random()
        jump = dice.uniform(-1.5, 1.5, 3) if roll < 0.02 else jump
        if 0.02 < roll < 0.05:
            restring(bench, dice)
        if 0.05 < roll < 0.07:
            spot = tuple(dice.uniform(-2, 2, 3).tolist())
            held = (
                None
                if held
                else (0, int(dice.integers(len(bench.marionette.armature.pieces))), spot)
            )
        shift = (math.nan, 0, 0) if roll > 0.97 else tuple((waves[:3] * 0.5 + jump).tolist())
        seconds = 0.3 if 0.96 < roll < 0.97 else FRAME
        bench.frame(shift, tuple((waves[3:6] * 2).tolist()), waves[6], seconds, held=held)
        deepest = max(deepest, bench.deepest())
        assert sound(bench), f"seed {seed}"
    return bench.marionette.pose(bench.world), deepest


def test_a_hundred_runs_of_shaking_jumps_nan_and_restringing_break_nothing():
    assert max(abuse(seed)[1] for seed in range(100)) < 0.04


def test_the_same_input_gives_the_same_take():
    assert np.array_equal(abuse(7)[0], abuse(7)[0])


def test_real_controllers_on_the_bars_break_nothing(data):
    for path, name in zip(
        sorted((data / "controllers").glob("*.json")), [*KINDS, "human"], strict=True
    ):
        frames, bench = puppets.real_controls(path), hung(name)
        first = frames[0].right.grip
        for before, now in pairwise(frames):
            turned = space.multiply(now.right.grip.rotation, space.inverse(first.rotation))
            shift = space.scaled(space.subtract(now.right.grip.position, first.position), 2.5)
            bench.frame(
                shift,
                space.to_vector(turned),
                3 * now.left.grip.rotation[1],
                now.time - before.time,
            )
            assert sound(bench) and bench.deepest() < 0.03


def test_steps_follow_from_the_timestamps_and_are_capped():
    bench = hung()
    assert sum(bench.frame(seconds=1 / 144) for _ in range(144)) == round(1 / STEP)
    assert [bench.frame(seconds=seconds) for seconds in (3.0, FRAME)] == [MOST_STEPS, 6]


def test_a_jump_of_the_bar_is_followed_over_half_a_second():
    bench, places = hung(), []
    for _ in range(50):
        bench.frame((1.0, 0, 0))
        places.append(
            bench.marionette.bar.place.position[0] - bench.marionette.bar.home.position[0]
        )
    assert places[21] == pytest.approx(0.5, abs=0.03) and places[45] == pytest.approx(1)


def test_a_rope_is_straight_when_taut_and_hangs_its_length_when_slack():
    bench = hung()
    names = [string.name for string in bench.marionette.strings]
    bench.marionette.strings = tuple(
        s._replace(length=s.length + 0.8 * (s.name == "left knee"))
        for s in bench.marionette.strings
    )
    bench.run(3)
    taut, slack = (bench.world.ropes[names.index(name)] for name in ("left hand", "left knee"))
    assert ropes.PARTICLES >= 20 and taut == pytest.approx(
        np.linspace(taut[0], taut[-1], len(taut)), abs=2e-3
    )
    length = np.linalg.norm(np.diff(slack, axis=0), axis=1).sum()
    assert length == pytest.approx(
        bench.marionette.strings[names.index("left knee")].length, rel=0.05
    )
    assert slack[:, 2].min() < slack[-1, 2] - 0.25


def test_strings_only_pull_joints_keep_their_limits_and_it_collapses_on_the_floor():
    bench = hung()
    points = bench.run(4, lambda time: ((0, -0.3 * min(time, 1), -min(time, 2.4)),))
    assert points[-1, :, 2].max() < 0.9 and bench.deepest() < 0.003
    model, data = bench.world.model, bench.world.data
    hinges = np.flatnonzero(model.jnt_type == 3)
    angles, (low, high) = data.qpos[model.jnt_qposadr[hinges]], model.jnt_range[hinges].T
    assert (angles > low - 0.03).all() and (angles < high + 0.03).all()


def test_two_marionettes_touch_a_prop_falls_and_steps_are_stood_on():
    armature = armature_for(rig("human"))
    bench = Bench(armature, armature, apart=0.9)
    before = bench.world.centres(1)[0].copy()
    bench.run(2, lambda time: ((min(time, 0.85), 0, 0.05),))
    assert np.linalg.norm(bench.world.centres(1)[0] - before) > 0.08
    staff, stairs = (scenery.built_in(name) for name in ("staff", "steps"))
    bench = hung(props={7: scenery.Prop(staff, Stance(0.5)), 8: scenery.Prop(stairs, Stance(2.5))})
    bench.run(0.5)
    assert bench.world.prop(7).outward(space.UP)[2] > 0.999
    points = bench.run(
        6,
        lambda t: (
            (
                min(t, 2.5),
                0.4 * min(t, 1),
                space.clamp(2.6 - abs(t - 2.4), 0, 0.7) if t < 4.6 else 0.3,
            ),
        ),
    )
    assert bench.world.prop(7).outward(space.UP)[2] < 0.6
    assert points[-1, :, 2].min() == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(("change", "feel"), [("weight", 4), ("damping", 0.25), ("gravity", 2)])
def test_weight_damping_and_gravity_change_the_swing(change, feel):
    def trailing(feel):
        bench = hung()
        bench.world.feel(feel)
        return bench.run(2.5, lambda time: ((1.5 * time, 0, min(time, 0.5)),))[-1, 0, 0] - 1.5 * 2.5

    ratio = trailing(Feel(**{change: feel})) / trailing(Feel())
    assert ratio > 1.3 if change == "gravity" else ratio < 0.6


def test_stiff_joints_hold_a_pose_that_limp_ones_do_not():
    def drooping(stiffness):
        bench = hung()
        bench.world.feel(Feel(stiffness=stiffness))
        return np.ptp(
            bench.run(3, lambda time: ((0, 0, min(time, 1.0)), NONE, min(time, 1.2)))[-1, :, 1]
        )

    assert abs(drooping(10) - drooping(0)) > 0.1


@pytest.mark.parametrize(
    "name", ["Fox.glb", "RobotExpressive.glb", "CesiumMan.glb", "RiggedSimple.glb"]
)
def test_any_character_hangs_as_it_stood_and_goes_with_its_bar(data, name):
    rig = rig_for(prepare(formats.load_all(data / "gltf" / name, Overrides(life_size=True))[0]))
    bench, ease = Bench(armature_for(rig)), rig.act.clip.points()[0]
    assert slots.unpack(rig.act.clip, bench.marionette.pose(bench.world)[None]).points()[
        0
    ] == pytest.approx(ease, abs=1e-4)
    moved = np.linalg.norm(bench.run(2)[-1] - ease, axis=1)[
        [p.joint for p in armature_for(rig).pieces]
    ]
    assert np.median(moved) < 0.06 * armature_for(rig).size
    lifted = bench.run(3, lambda time: ((0, 0, min(time, 1.0)),))[-1]
    assert sound(bench) and np.median(lifted[:, 2] - ease[:, 2]) > 0.85

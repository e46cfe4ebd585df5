import math
import tomllib

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

from tests.support import puppets
from tests.support.walks import FRAME, check_ground, walk
from tools import puppetry
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine import body, scenery
from vrcanvas.engine.act import prepare
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.formats import clips as formats
from vrcanvas.formats.conventions import Overrides
from vrcanvas.instruments.puppet import channels, library, links
from vrcanvas.instruments.puppet.channels import Smoothing
from vrcanvas.instruments.puppet.grip import Clutch
from vrcanvas.instruments.puppet.walking import GRAVITY
from vrcanvas.motion import slots
from vrcanvas.motion.stance import Stance


@pytest.fixture(scope="module")
def rig(clips):
    return rig_for(prepare(clips["idle"]))


def test_swinging_the_legs_walks_on_all_four_points_and_the_flesh_stays_above_the_floor(rig):
    poses, supports = walk(rig, puppetry.walking(4), 4)
    check_ground(rig, poses, supports)
    assert poses[-1, 0, 5] < -3 and abs(poses[-1, 0, 4]) < 0.1 and {0, 1, 2, 3} <= set(supports)
    world = np.array([slots.in_world(rig.act.clip.skeleton.parents, pose) for pose in poses])
    lowest = body.probe(rig.act.body, world[..., 4:], world[..., :4])[..., 2].min(axis=1)
    assert lowest.min() > -0.003 and lowest.max() < 0.02


@pytest.mark.parametrize("name", ["CesiumMan.glb", "RobotExpressive.glb"])
def test_other_humanoids_walk_too(data, name):
    rig = rig_for(prepare(formats.load_all(data / "gltf" / name, Overrides(life_size=True))[0]))
    poses, supports = walk(rig, puppetry.walking(3), 3, seed=1)
    check_ground(rig, poses, supports)
    assert poses[0, 0, 5] - poses[-1, 0, 5] > 2 * rig.act.clip.skeleton.anatomy.leg_length


def backwards(time, side):
    return puppetry.walking(4)(4 - time, side)


def sideways(time, side):
    """The left foot steps out, and the right follows it."""
    phase = math.tau * time
    lift = max(math.sin(phase) * (1 if side == "left" else -1), 0.0)
    apart = 9 * (1 - math.cos(phase)) * (1 if side == "left" else -1)
    return (25 * lift, apart, 0.0), (0.0, 0.0, 0.07 * lift)


@pytest.mark.parametrize(("gesture", "way"), [(backwards, (0, 1)), (sideways, (1, 0))])
def test_it_walks_in_any_direction(rig, gesture, way):
    poses, supports = walk(rig, gesture, 4, seed=2)
    check_ground(rig, poses, supports)
    travel = poses[-1, 0, 4:6] - poses[0, 0, 4:6]
    assert travel @ way > 1 and travel @ way > 0.8 * np.linalg.norm(travel)


def test_it_turns_on_the_planted_foot_by_a_twist_or_by_steering(rig):
    def twisting(time, side):
        return ((0, 0, -40 * time), (0, 0, 0)) if side == "left" else ((40, 0, 0), (0, 0, 0.1))

    for gesture, steer, degrees in ((twisting, 0, 40), (puppetry.still, math.pi / 2, 90)):
        poses, supports = walk(rig, gesture, 1, steer=steer)
        check_ground(rig, poses, supports)
        heading = rig.act.clip.skeleton.heading(poses[-1, :, :4])
        assert math.degrees(heading) == pytest.approx(degrees, abs=3)


@pytest.mark.parametrize(("name", "ahead"), [("steps", 1.6), ("slope", 2.0)])
@pytest.mark.parametrize("lift", [0.1, 0.13, 0.22])
def test_it_climbs_without_a_jolt_whether_or_not_the_foot_clears_the_edge(rig, name, ahead, lift):
    height = scenery.Ground(
        [scenery.Prop(scenery.built_in(name), Stance(0, -ahead, math.pi))]
    ).height
    poses, supports = walk(rig, puppetry.walking(9, 16, lift), 9, height, leaps=True)
    top = int(np.argmax(poses[:, 0, 5] < -ahead - (0.5 if name == "steps" else 1.2)))
    assert None not in supports[:top]
    check_ground(rig, poses[:top], supports[:top], height)
    assert poses[top - 30 : top, 0, 6].max() > 0.96 + 0.42
    assert np.abs(np.diff(poses[:top, 0, 6])).max() < 0.045


def jumping(time, side):
    crouch = space.eased(time / 0.6) * (1 - space.clamp((time - 0.8) / 0.18, 0, 1))
    return (65 * crouch, 0, 0), (0, 0, 0.11 * crouch)


def test_a_push_off_leaves_the_ground_on_a_parabola_and_lands(rig):
    poses, supports = walk(rig, jumping, 2.2, leaps=True)
    check_ground(rig, poses, supports)
    flying = np.flatnonzero([support is None for support in supports])
    arcs = np.polyfit(flying * FRAME, poses[flying, 0, 4:].astype(float), 2)[0]
    assert len(flying) > 20 and supports[-1] is not None and poses[:, 0, 6].max() > 1.03
    assert 2 * arcs == pytest.approx((0, 0, -GRAVITY), abs=0.01)
    assert None not in walk(rig, jumping, 2.2)[1] + walk(rig, puppetry.walking(4), 4, leaps=True)[1]


@pytest.mark.parametrize("seed", range(4))
def test_whatever_the_hands_do_the_planted_point_stays_and_nothing_sinks(rig, seed):
    waves = np.random.default_rng(seed).uniform(0, 7, (2, 2, 6))

    def flailing(time, side):
        rate, phase = waves[int(side == "left")]
        swing = np.sin(rate * time + phase)
        return swing[:3] * 70, tuple((swing[3:] * 0.3).tolist())

    check_ground(rig, *walk(rig, flailing, 3, leaps=True))


@pytest.mark.parametrize("rate", [30, 90, 144])
def test_viscosity_is_a_half_life_at_any_rate_and_leaves_no_offset_when_it_changes(rate):
    smoothing = Smoothing((0, 0, 0))
    values = [smoothing.step((1, 0, 0), 0.5, 0, 1 / rate)[0] for _ in range(rate)]
    assert values[rate // 2 - 1] == pytest.approx(0.5) and values[-1] == pytest.approx(0.75)
    values = [smoothing.step((1, 0, 0), 0.02, 0, 1 / rate)[0] for _ in range(rate)]
    assert values[-1] == pytest.approx(1)


def test_a_spring_is_a_damped_oscillator():
    natural, smoothing = math.tau * channels.SPRING_HERTZ[1], Smoothing((0, 0, 0))
    ours = [smoothing.step((1, 0, 0), 0, 1, 1 / 30)[0] for _ in range(30)]

    def slope(_, state):
        return state[1], natural**2 * (1 - state[0]) - 2 * channels.DAMPING * natural * state[1]

    theirs = solve_ivp(slope, (0, 1), (0, 0), t_eval=np.arange(1, 31) / 30, rtol=1e-9, atol=1e-9)
    assert ours == pytest.approx(theirs.y[0], abs=1e-6) and max(ours) > 1.3


@pytest.mark.parametrize("seed", range(5))
def test_the_clutch_adds_up_only_what_is_done_while_it_holds(seed):
    generator, clutch = np.random.default_rng(seed), Clutch()
    turned, shifted = Rotation.identity(), np.zeros(3)
    for _ in range(6):
        facing = generator.uniform(-3, 3)
        back, (start, move) = Rotation.from_euler("z", -facing), generator.normal(size=(2, 3))
        first, spin = (
            Rotation.random(rng=generator),
            Rotation.from_rotvec(generator.normal(size=3) / 3),
        )
        before = clutch.held
        taken = clutch.update(
            Placement(tuple(start), tuple(first.as_quat())), {}, True, facing, 0.5
        )
        assert taken.turn == pytest.approx(before.turn) and taken.shift == pytest.approx(
            before.shift
        )
        end = Placement(tuple(start + move), tuple(-(spin * first).as_quat()))
        clutch.update(end, {}, True, 0.0, 0.5)
        held = clutch.update(Placement(), {}, False, 0.0, 0.5)
        turned, shifted = back * spin * back.inv() * turned, shifted + back.apply(move)
        assert (Rotation.from_quat(held.turn) * turned.inv()).magnitude() < 1e-9
        assert held.shift == pytest.approx(shifted)


@pytest.mark.parametrize("name", puppets.MAPPINGS)
def test_a_mapping_is_written_as_it_is_read_and_swapping_twice_changes_nothing(name):
    wiring = puppets.wiring(name)._replace(about='Zoë said "\\ \U0001f600"\n\x7f')
    assert links.from_table(tomllib.loads(links.to_text(wiring))) == wiring
    assert wiring.swapped().swapped() == wiring


OWN = 'name = "Öhrchen"\n[[link]]\nkind = "turn"\ntarget = "head"\ncontrol = "left"\n'


def write_own(text, encoding="utf-8"):
    library.user_folder().mkdir(parents=True, exist_ok=True)
    (library.user_folder() / "own.toml").write_bytes(text.encode(encoding))
    return library.read()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_users_mapping_reads_however_it_was_saved(encoding):
    found = write_own(
        OWN.replace("\n", "\r").replace("turn", "Turn").replace("left", "LEFT"), encoding
    )
    assert found["mappings"][-1]["name"] == "Öhrchen" and not found["problems"]


def test_saving_goes_over_the_file_that_has_that_mapping():
    wiring = links.from_table(write_own(OWN)["mappings"][-1]).swapped()
    assert library.write(wiring, library.user_folder() / "Öhrchen.toml").name == "own.toml"
    assert links.from_table(library.read()["mappings"][-1]) == wiring


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (OWN + "gain = nan", "link 1: gain cannot be nan; use a number from -4 to 4"),
        (OWN + "gian = 1", "link 1: there is no key 'gian'"),
        (OWN + "low = 9\nhigh = 0", "low is above high"),
        (OWN + 'mirror = "yes"', "use true or false"),
        (OWN + "axis = [1]", "one of pitch, roll, yaw"),
        (OWN.replace('"left"', '"left/z"'), "the control of a turn is one of left, right, head"),
        (OWN.replace("[[link]]", "[link]"), "each begun with [[link]]"),
        ("version = 2\n" + OWN, "update it"),
        ("", "it has no links"),
        (OWN.replace("turn", "bend").replace("left", "left/hieght"), "left has no number 'hieght'"),
        (OWN + "gain 2", "line 6"),
    ],
)
def test_a_mistake_is_named_and_costs_only_its_own_file(text, said):
    found = write_own(text)
    assert said in found["problems"][0] and "own.toml" in found["problems"][0]
    assert len(found["mappings"]) == len(puppets.MAPPINGS)

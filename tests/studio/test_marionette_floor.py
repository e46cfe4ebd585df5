"""Floor assistance, leverage and footfalls, in imperfect hands and on other people's characters."""

import math

import numpy as np
import pytest

from tests.support import studios
from tests.support.marionettes import BODIES, NONE, clearances, imperfect_walk, ticks_of, world_of
from tools import puppetry
from tools.strings import played
from vrcanvas.controls import space
from vrcanvas.engine import scenery
from vrcanvas.engine.records import PROPS
from vrcanvas.instruments.marionette import steadying
from vrcanvas.instruments.marionette.parameters import ASSISTANCE, LEVERAGE
from vrcanvas.motion.stance import Stance

ROUGHEST = "tracked-recording.json"  # up to 2 cm and 22 degrees


def hung(folder, data, body=None, recording=ROUGHEST):
    hands = studios.started("ray", folder, [data / BODIES[body]] if body else [])
    puppetry.add_track(hands, "marionette")
    hands.tremor = studios.real_tremor(data / "controllers" / recording)
    return hands


def off_the_floor(hands):
    return clearances(world_of(hands), played(hands).key).min()


def move_bar(hands, shift, seconds):
    """With the main hand, which then keeps still for a moment."""

    def gesture(time, side):
        return NONE, space.scaled(shift, space.eased(time / seconds)) if side == "right" else NONE

    puppetry.play(hands, gesture, seconds + 0.6)


@pytest.mark.parametrize(
    ("body", "error", "recording"),
    [
        (None, 0.05, ROUGHEST),
        ("knight", 0.05, ROUGHEST),
        ("robot", -0.05, "physics-twoHandedTwist.json"),
        ("vrm", -0.05, ROUGHEST),
    ],
)
def test_imperfect_hands_walk_it_on_the_floor_and_feel_its_steps(
    tmp_path, data, body, error, recording
):
    walk = imperfect_walk(hung(tmp_path, data, body, recording), error)
    assert walk.down >= 0.9 and walk.highest < 0.07, "it is neither lifted nor tossed"
    assert walk.lowest_hips > -0.06, "nor does it sag"
    assert walk.metres > 1.3 and 5 <= walk.steps <= 7, "the leg bar was rocked six times"
    assert 5 <= walk.ticks <= 6, "the last step may not have landed"


def test_with_assistance_turned_down_the_same_hands_carry_it_in_the_air(tmp_path, data):
    hands = hung(tmp_path, data)
    hands.workspace.set_value(ASSISTANCE, 0.0)
    walk = imperfect_walk(hands, 0.05, 2.4)
    assert walk.down < 0.25 and walk.highest > 0.12


def test_a_lift_flies_stays_when_gripped_again_and_lands_with_a_tick(tmp_path, data):
    hands = hung(tmp_path, data, recording="laserhands.json")
    move_bar(hands, (0, 0, 0.04), 0.4)
    assert off_the_floor(hands) < 0.005 and ticks_of(hands) == 0
    puppetry.let_go(hands)
    move_bar(hands, (0, 0, 0.11), 0.4)  # from the floor: a fresh grip forgets the last one's error
    hovering = off_the_floor(hands)
    assert 0.15 < hovering < 0.25
    puppetry.let_go(hands)
    move_bar(hands, NONE, 0.1)
    assert off_the_floor(hands) == pytest.approx(hovering, abs=0.03)
    puppetry.let_go(hands)
    move_bar(hands, (0, 0, 0.09), 0.4)
    assert off_the_floor(hands) == pytest.approx(0.2 * 2.5, abs=0.05) and ticks_of(hands) == 0
    puppetry.let_go(hands)
    move_bar(hands, (0, 0, -0.2), 0.6)
    assert off_the_floor(hands) < 0.005 and 1 <= ticks_of(hands) <= 2


def test_the_floor_is_whatever_it_is_set_down_on(tmp_path, data):
    hands = hung(tmp_path, data, recording="laserhands.json")
    marionette, project = played(hands), hands.project
    move_bar(hands, (0, 0, 0.4), 0.5)
    puppetry.let_go(hands)
    (x, y, _), steps = marionette.frames()["bar"].position, scenery.built_in("steps")
    project.command("add", [PROPS.change(project.new_id(), scenery.Prop(steps, Stance(x, y)))])
    hands.wait(0.6)
    top = scenery.Ground(hands.document[PROPS].values()).height(x, y)
    assert 0.2 < top < 0.8
    move_bar(hands, (0, 0, (top - 1.0) / 2.5 + 0.04), 0.8)
    bar = marionette.bar
    assert bar.place.position[2] - bar.home.position[2] == pytest.approx(top, abs=0.01)


def test_leverage_is_set_on_the_page(tmp_path, data):
    hands = studios.started("ray", tmp_path)
    puppetry.add_track(hands, "marionette")
    usual = hands.workspace.value(LEVERAGE)
    for name in ("strings", LEVERAGE.address, "done"):
        hands.click(name)
    leverage, bar = hands.workspace.value(LEVERAGE), played(hands).bar
    move_bar(hands, (0.2, 0, 0), 0.3)
    assert abs(leverage - usual) > 0.3
    assert math.dist(bar.place.position, bar.home.position) == pytest.approx(
        0.2 * leverage, abs=0.02
    )


def test_steadying_shows_a_move_at_once_and_loses_none_of_it_at_any_frame_rate():
    for rate in (30, 90, 144):
        hand, turn = steadying.SteadiedHand(), space.from_vector((0.3, -0.2, 0.5))
        moves = [hand.steadied((1.0, 0.0, 0.0), turn, 1.0, 1 / rate)]
        moves += [hand.steadied(NONE, (0, 0, 0, 1), 1.0, 1 / rate) for _ in range(rate - 1)]
        gone = np.cumsum([shift[0] for shift, _ in moves])
        times = np.arange(1, rate + 1) / rate
        assert gone == pytest.approx(1 - np.exp(-times / steadying.STEADYING))
        spun = np.sum([space.to_vector(part) for _, part in moves], axis=0)
        assert spun == pytest.approx((0.3, -0.2, 0.5), abs=1e-4)

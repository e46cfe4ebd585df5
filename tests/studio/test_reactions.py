"""Expressions and poses on keys, buttons and pedals."""

import numpy as np
import pytest

from tests.studio.test_life import nod, with_an_avatar
from tests.support import deliveries, puppets, shots
from tests.support.studios import live, notices, one_step, until
from tools import puppetry
from vrcanvas.app.baking import Baking
from vrcanvas.controls.signals import Reading
from vrcanvas.controls.state import Key, KeyUp
from vrcanvas.editor import tasks
from vrcanvas.editor.messages import NO_TICKET, Command
from vrcanvas.engine import operations
from vrcanvas.engine.life.records import REACTIONS
from vrcanvas.engine.shots.lanes import REACTION
from vrcanvas.engine.shots.records import STRIPS
from vrcanvas.show.cue import Cue, SetValues
from vrcanvas.show.records import CUES


def add(hands, kind, pick=None, *then):
    hands.click("add-reaction")
    hands.click(f"reaction-of-{kind}")
    for name in (*([f"pick:{pick}"] if pick else []), *then):
        hands.click(name)


def weight_in(frame, hands, name="sad", who=0):
    skeleton = hands.scene.stage.act_of(hands.cast[who]).clip.skeleton
    (column,) = (n for n, morph in enumerate(skeleton.morphs) if morph[:2] == (name, "expression"))
    return float(frame.pose_of(hands.cast[who])[1][column])


def weights(hands, seconds, *events, name="sad"):
    """In each frame, from that of the events."""
    began, found = hands.time, []
    while hands.time - began < seconds:
        hands.frame(*(() if found else events))
        found.append(weight_in(hands.seen, hands, name))
    return np.array(found)


def strips_of(hands):
    return sorted(each[2:4] for each in hands.document[STRIPS].values() if each.kind == REACTION)


def test_an_expression_eases_in_while_its_key_is_held_and_then_out(tmp_path):
    hands = with_an_avatar(tmp_path)
    with one_step(hands):
        add(hands, "expression", "expression/sad", "done")
    rising = weights(hands, 0.5, Key("f5"))
    assert 0 < rising[0] < 0.1 and (np.diff(rising) >= 0).all()
    assert np.argmax(rising == 1) + 1 == pytest.approx(0.2 / 0.5 * len(rising), abs=1)
    falling = weights(hands, 0.8, KeyUp("f5"))
    assert falling[0] > 0.9 and np.mean(falling > 0) == pytest.approx(0.4 / 0.8, abs=0.05)


def test_one_that_latches_takes_the_place_of_another_and_has_its_key_to_itself(tmp_path):
    hands = with_an_avatar(tmp_path)
    add(hands, "expression", "expression/sad", "latches", "done")
    add(hands, "expression", "expression/happy", "latches", "learn")
    hands.key("space")
    assert "Space is kept" in notices(hands)
    hands.key("1")  # which would open another tab
    hands.click("done")
    assert weights(hands, 0.6, Key("f5"), KeyUp("f5"))[-1] == 1
    assert weights(hands, 0.6, Key("1"), KeyUp("1"))[-1] == 0
    assert weight_in(hands.seen, hands, "happy") == 1 and puppets.open_tab(hands) == "shot"
    assert weights(hands, 0.6, Key("1"), KeyUp("1"), name="happy")[-1] == 0


def test_a_controllers_button_and_a_pedal_are_learnt_and_do_nothing_else(tmp_path):
    hands = with_an_avatar(tmp_path, "ray")
    add(hands, "expression", "expression/sad", "learn")
    hands.pulse("right", secondary=True)  # which would undo
    hands.click("done")
    add(hands, "expression", "expression/happy", "learn")
    hands.frame(Reading("/pedal/1", 1.0), Reading("/pedal/1", 0.0))
    hands.click("done")
    assert [each.control for each in hands.document[REACTIONS].values()] == [
        "right/secondary",
        "/pedal/1",
    ]
    hands.held["right"] = {"secondary": True}
    assert weights(hands, 0.4)[-1] == 1 and len(hands.document[REACTIONS]) == 2
    hands.held["right"] = {"tracked": False}
    assert weights(hands, 0.2).min() == 1
    hands.held["right"] = {}
    assert weights(hands, 0.6)[-1] == 0
    assert weights(hands, 0.4, Reading("/pedal/1", 1.0), name="happy")[-1] == 1
    assert weights(hands, 0.4, Reading("/pedal/1", 0.5), name="happy").min() == 1


@pytest.mark.parametrize("body", ["knight", "vrm"])
def test_a_gesture_plays_on_the_upper_body_of_a_walking_puppet(tmp_path, body):
    hands = puppets.imperfect(tmp_path, body)
    hands.cast = list(hands.seen.performers)
    puppetry.add_track(hands, "Legs")
    puppetry.record(hands, puppets.unsteady(puppetry.walking(2.0), 3), 2.0)
    operations.add_clip(
        hands.workspace, next(a for a in tasks.load_builtin()[0] if a.name == "wave"), "open"
    )
    add(hands, "clip", shots.clip_key(hands, "wave"))
    times = shots.times_of(0, 2)
    before = shots.joints(hands, times)
    shots.show(hands, 0.2)
    hands.click("react-in-shot")
    moved = np.linalg.norm(shots.joints(hands, times) - before, axis=2)
    anatomy = shots.rig_of(hands).act.clip.skeleton.anatomy
    assert (
        moved[:6, anatomy.arms[1].end].max()
        == moved[:, [leg.end for leg in anatomy.legs]].max()
        == 0
    )
    assert moved[:, anatomy.arms[1].end].max() > 0.5 * anatomy.leg_length


def perform(hands, presses, seconds=2.0):
    """Returns the weight that showed at each time of the take."""
    puppetry.play(hands, puppetry.still, 0.1)
    puppetry.press_record(hands)
    shown, presses = {}, dict(presses)
    while (time := hands.scene.transport.time) < seconds:
        due = [presses.pop(at) for at in list(presses) if at <= time]
        puppetry.hold(hands, "right", *nod(time, "right"))
        hands.frame(*due)
        shown[hands.seen.time] = weight_in(hands.seen, hands)
    puppetry.press_record(hands)
    puppetry.let_go(hands)
    hands.settle()
    return {time: weight for time, weight in shown.items() if time >= 0}


def test_a_take_keeps_reactions_as_strips_and_the_next_that_has_any_replaces_them(tmp_path):
    hands = with_an_avatar(tmp_path, "ray")
    puppetry.add_track(hands, "Glove puppet")
    add(hands, "expression", "expression/sad", "done")
    down, up = Key("f5"), KeyUp("f5")
    live_ones = perform(hands, {-0.1: down, 0.3: up, 0.9: down, 0.95: up, 1.1: down, 1.5: up})
    played = [weight_in(frame, hands) for frame in deliveries.frames_at(hands, live_ones)]
    assert np.abs(np.subtract(played, list(live_ones.values())))[10:].max() < 0.01
    assert len(first := strips_of(hands)) == 3
    baked = list(Baking(deliveries.stage_state(hands)).frames(10, 1.4))
    assert weight_in(baked[-1], hands) == 1 and weight_in(baked[8], hands) == 0
    perform(hands, {}, 0.5)
    assert strips_of(hands) == first
    perform(hands, {0.5: down}, 1.0)
    ((start, seconds),) = strips_of(hands)
    assert (start, seconds) == pytest.approx((0.5, 0.9), abs=0.05)


def test_a_cue_and_osc_play_one_under_its_new_name_after_reopening(tmp_path):
    project = tmp_path / "play.vrcanvas"
    path = with_an_avatar(tmp_path) and tmp_path / "avatar.vrm"
    with live(paths=[path], project=project) as hands:
        (key,) = hands.cast = list(hands.seen.performers)
        hands.slide(f"/performer/{key}/expression/sad", 0.5)
        add(hands, "sliders")
        cue = Cue("1", "", (SetValues(((f"/performer/{key}/reaction/sad", True),)),))
        hands.project.command("add a cue", [CUES.change(hands.project.new_id(), cue)])
        hands.enter("reaction-name", "a bit blue")
        hands.click("done")
        assert weight_in(hands.seen, hands) == 0
    with live(project=project) as hands:
        hands.cast = [key]
        hands.frame(Command("/performer/1/reaction/a_bit_blue", 1, NO_TICKET))
        until(hands, lambda: weight_in(hands.seen, hands) == 0.5)
        hands.frame(Command("/performer/1/reaction/a_bit_blue", 0, NO_TICKET))
        until(hands, lambda: weight_in(hands.seen, hands) == 0)
        hands.frame(Command("/go", None, NO_TICKET))
        until(hands, lambda: weight_in(hands.seen, hands) == 0.5)

import random

import numpy as np
import pytest

from tests.support import osc, puppets, shows
from tests.support.puppets import tone
from tests.support.shows import armed_tracks, cued_tracks, cues_of, on_stage, sounding, tell
from tests.support.studios import BUILT_IN, line, live, notices, one_step, started, until
from tests.support.worn import gear_page, hold, wear
from tools import guiding, puppetry
from tools.cueing import add_cue, answer, go
from tools.pointing import OnPanel
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.schema import SCHEMA
from vrcanvas.controls.parameters import BACKDROP, FILL, LEVEL
from vrcanvas.controls.state import Key
from vrcanvas.document import database
from vrcanvas.editor.messages import Opened
from vrcanvas.engine.records import CLIPS, PERFORMERS, PROPS, TAKES
from vrcanvas.jobs import Job
from vrcanvas.show.cue import Outgoing, SetScenery
from vrcanvas.show.records import CUES


def clip_key(hands, name):
    return next(key for key, act in hands.document[CLIPS].items() if act.name == name)


def stage_of(hands):
    """All that the cues decide."""
    frame = hands.seen
    bodies = dict(zip(frame.performers, frame.poses.bodies, strict=False))
    return (
        [hands.value(parameter) for parameter in PARAMETERS.public],
        (dict(frame.marks), frame.props, frame.offstage, frame.look, frame.lead),
        {key: bodies[key] for key in on_stage(hands)},
        (shows.roles(hands), set(sounding(hands)), shows.readout(hands)[0]),
        (hands.seat.performer, armed_tracks(hands), cued_tracks(hands)),
    )


def clip_names(hands):
    return {performer: clip.name for performer, clip in on_stage(hands).items()}


def master(hands):
    return hands.seen.output.master


def test_jumping_to_any_cue_gives_what_playing_up_to_it_does(tmp_path):
    hands, played = shows.in_demo(tmp_path), {}
    hands.fps, saved, first = 5, hands.project.contents(), len(hands.effects)
    assert master(hands) == 0
    for cue in cues_of(hands):
        if cue.number != "7.5":
            hands.frame(Key("space"))
        until(hands, lambda cue=cue: tell(hands, "/cue/current") == cue.number)
        hands.wait(7.4)
        played[cue.number] = stage_of(hands)
    assert len(played) >= 6 and not hands.player.problems
    assert not [effect.function for effect in hands.effects[first:] if isinstance(effect, Job)]
    for number in random.Random(0).sample(list(played), len(played)):
        tell(hands, f"/cue/{number}/start")
        hands.wait(7.4)
        assert stage_of(hands) == played[number]
    now = hands.project.contents()
    assert [change for change in now if change.table != "state"] == [
        change for change in saved if change.table != "state"
    ]


def test_a_go_shows_in_its_own_frame_and_a_second_is_ignored(tmp_path):
    hands = shows.in_demo(tmp_path)
    tell(hands, "/cue/5/start")
    hands.wait(0.4)
    hands.frame(Key("space"))
    assert [clip.skeleton.anatomy.on_all_fours for clip in on_stage(hands).values()] == [True] * 5
    hands.frame(Key("space"))
    assert tell(hands, "/cue/current") == "6" and "too soon" in notices(hands)
    tell(hands, "/cue/66/start")
    assert "no cue 66" in notices(hands) and tell(hands, "/cue/standby") == "7"


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_cues_are_captured_edited_and_played(style, tmp_path):
    hands = started(style, tmp_path)
    value = hands.value
    hands.choose("wave")
    hands.tab("show")
    with one_step(hands):
        hands.click("capture")
    hands.choose("jump")
    hands.click("add-performer")
    hands.tab("show")
    hands.click("/stage/backdrop:dusk")
    hands.slide("/light/level", 0.25)
    hands.click("capture")
    hands.click("edit:2")
    for button, text in (("number", "1"), ("number", "1.5"), ("name", "two"), ("wait", "1")):
        hands.enter(button, text)
    assert "a cue 1 already" in " ".join(hands.player.problems)
    hands.click("done")
    go(hands, 2.5)
    first, second = hands.seen.performers
    assert (clip_names(hands), hands.seen.offstage) == ({first: "wave"}, {second})
    assert (value(LEVEL), value(BACKDROP)) == (1, "curtain")
    go(hands, 0.7)
    assert value(LEVEL) == 1 and shows.readout(hands)[0] == "Cue 1.5 two"
    hands.wait(1.2)
    assert 0.7 < value(LEVEL) < 0.8 and not hands.seen.offstage
    hands.wait(1.1)
    assert (value(LEVEL), clip_names(hands)[first]) == (0.5, "jump")
    hands.click("reset-show")
    assert not hands.workspace.overrides and not shows.roles(hands)
    assert clip_names(hands) == {first: "jump", second: "jump"}


def test_a_selection_on_the_canvas_is_captured_as_a_clip(mouse):
    curve = mouse.draw("walk", line())
    mouse.drag(mouse.along(curve, 0.2, 0.7))
    made = on_stage(mouse)[mouse.seat.performer]
    mouse.tab("show")
    for _ in range(2):
        mouse.click("capture")
    one, two = (cue.actions[0].clip for cue in mouse.document[CUES].values())
    assert one == two and mouse.document[CLIPS][one].clip.frames == made.frames


def test_stop_panic_blackout_and_freeze(mouse, tmp_path):
    tone(tmp_path / "tone.flac")
    steps = ("add:value", "pick:/light/level", "=0", "add:sound", "pick:0", "entry:tone.flac")
    add_cue(mouse, *steps, "pick:loop", "fade", "=4 s", "add:send", "=localhost:9 /lamp 1")
    add_cue(mouse, "wait", "=5")
    add_cue(mouse)
    value = mouse.value
    go(mouse, 1.7)
    assert [e for e in mouse.effects if isinstance(e, Outgoing)] == [("localhost:9", "/lamp", (1,))]
    go(mouse)
    mouse.key("s")
    held = value(LEVEL)
    mouse.wait(6)
    assert 0.3 < held == value(LEVEL) < 0.7
    assert not sounding(mouse) and tell(mouse, "/playback/playing") == 0
    assert tell(mouse, "/cue/standby") == "3"
    mouse.key("arrow_up")
    go(mouse, 5.5)
    assert value(LEVEL) == 0 and sounding(mouse) and tell(mouse, "/playback/playing") == 1
    mouse.key("escape")
    mouse.wait(0.9)
    assert [master(mouse), *sounding(mouse).values()] == pytest.approx([0.5, 0.5], abs=0.05)
    mouse.key("escape")
    assert (master(mouse), sounding(mouse)) == (0, {})
    mouse.key("b")
    go(mouse, 1)
    assert master(mouse) == 0
    mouse.key("b")
    assert master(mouse) == 1
    tell(mouse, "/cue/3/start")
    assert len([e for e in mouse.effects if isinstance(e, Outgoing)]) == 1, "a jump sends nothing"


def test_a_cue_whose_clip_is_gone_is_reported_and_the_rest_goes_on(mouse):
    wave = clip_key(mouse, "wave")
    add_cue(mouse, "add:play", f"pick:{wave}", "pick:loop", "add:value", "pick:/light/fill", "=2")
    mouse.project.command("delete a clip", [CLIPS.change(wave, None)])
    go(mouse)
    assert "Cue 1: a clip of performer 1 is gone" in notices(mouse) and mouse.value(FILL) == 2


def test_a_take_that_the_lock_ends_is_saved_like_any_other(mouse):
    project, before = mouse.project, {*mouse.document[CLIPS]}
    mouse.click("record")
    mouse.wait(1.0)
    mouse.tab("show")
    assert tell(mouse, "/record/active") == 1
    mouse.click("lock")
    (take,) = mouse.document[CLIPS].keys() - before
    assert project.locked and take in project.owned("clips")
    for name in ("lock", "lock", "capture", "go", "reset-show"):
        mouse.click(name)
    assert tell(mouse, "/cue/current") == "" and take in mouse.document[CLIPS]


def places(hands, seconds, gesture=None):
    found = []
    for _ in range(round(seconds * 30)):
        puppetry.play(hands, gesture, 0.01) if gesture else hands.frame()
        found.append(hands.seen.poses.places)
    return np.array(found)


def raise_arms(hands):
    puppetry.play(hands, puppetry.still, 0.3)
    puppetry.play(hands, lambda time, _: ((0, 0, 0), (0, 0.1 * time, 0.4 * time)), 1.0)
    hands.wait(1)


@pytest.mark.parametrize("loss", ["hand", "head", "runtime"])
def test_an_understudy_blends_in_while_the_puppeteer_is_lost(ray, loss):
    track = puppetry.add_track(ray, "Arms")
    puppetry.record(ray, puppetry.swinging(2), 2)
    puppetry.let_go(ray)
    add_cue(ray, "add:hand", f"pick:{track}", "pick:0")
    ray.click("lock")
    go(ray)
    ray.target = None
    raise_arms(ray)
    wrist = osc.skeleton_of(ray.studio, ray.seen.lead).names.index("LeftHand")
    high, head = places(ray, 0.2)[-1], ray.head
    ray.held["left"]["tracked"] = loss != "hand"
    ray.head, ray.style = None if loss == "head" else head, "mouse" if loss == "runtime" else "ray"
    after = np.concatenate([high[None], places(ray, 1.8)])
    assert "understudy is on" in notices(ray) and not armed_tracks(ray)
    assert (
        after[:, wrist, 2].min() < high[wrist, 2] - 0.2
        and np.ptp(after[-20:, wrist], axis=0).max() > 0.05
    )
    assert np.linalg.norm(np.diff(after, axis=0), axis=2).max() < 0.12
    ray.held["left"]["tracked"], ray.head, ray.style = True, head, "ray"
    ray.wait(1.5)
    assert "live again" in notices(ray) and track in armed_tracks(ray)


def test_a_lost_body_has_its_understudy():
    with osc.listening() as hands:
        wave, lead = clip_key(hands, "wave"), hands.seen.lead
        add_cue(hands, "add:hand", "pick:body", f"pick:{wave}")
        hands.gear = lambda: [osc.body()]
        until(hands, lambda: osc.driven(hands))
        go(hands, 1)
        assert clip_names(hands)[lead] != "wave"
        hands.gear = list
        hands.wait(2.5)
        assert clip_names(hands)[lead] == "wave"


def test_an_overdub_is_recorded_before_the_audience_loops_and_is_kept(tmp_path):
    with live("ray", project=tmp_path / "a.vrcanvas") as hands:
        spine = puppetry.add_track(hands, "Spine")
        puppetry.record(hands, puppetry.swaying(2), 2)
        arms = puppetry.add_track(hands, "Arms")
        add_cue(hands, "add:play", "pick:0")
        add_cue(hands, "add:overdub", f"pick:{arms}", "=3")
        hands.click("lock")
        go(hands, 0.5)
        assert (cued_tracks(hands), armed_tracks(hands)) == ({spine}, set())
        go(hands)
        hands.target = None
        raise_arms(hands)
        assert shows.readout(hands)[1] == "overdubbing"
        high = places(hands, 0.1)[-1]
        until(
            hands, lambda: puppets.strips_of(hands.document, "Arms") and not hands.studio.recording
        )
        puppetry.let_go(hands)
        wrist = osc.skeleton_of(hands.studio, hands.seen.lead).names.index("RightHand")
        looped = places(hands, 6.5)[:, wrist, 2]
        assert not armed_tracks(hands) and np.ptp(looped[-90:]) > 0.2
        assert looped[-90:].max() == pytest.approx(high[wrist, 2], abs=0.06)
    kept = database.read(tmp_path / "a.vrcanvas", SCHEMA)
    (strip,) = puppets.strips_of(kept, "Arms")
    assert kept[TAKES][strip.key].span[1] == pytest.approx(3, abs=0.1)


def test_a_guided_performer_answers_pulls_under_the_lock(ray):
    add_cue(ray, "add:hand", "pick:guide")
    ray.click("lock")
    until(ray, lambda: not ray.workspace.busy)
    go(ray, 0.3)
    guiding.pull(ray, "right leg", (0.0, -0.7, 0.7))
    ray.wait(0.4)
    assert guiding.guide_of(ray).readout()[0] == "right kick front"


def test_taps_on_a_dome_choose_a_limb_and_repeat():
    def finger(around, up, radius=0.25):
        around, up = np.radians((around, up))
        x, y, z = radius * np.array(
            [np.sin(around) * np.cos(up), -np.cos(around) * np.cos(up), np.sin(up)]
        )
        return osc.glove_markers("R", (x + 0.026, y - 0.18, z + 0.3))

    def tap(*where):
        for radius in (0.32, 0.252, 0.265, 0.25, 0.32):
            hold(hands, finger(*where, radius), 0.6)

    with osc.listening() as hands:
        wear(hands, "glove")
        gear_page(hands, "calibrate")
        hands.click("dome")
        for where in ((0, 90), (0, 0), (-90, 0), (90, 0)):
            hold(hands, finger(*where), 2.5)
        hold(hands, finger(90, 0, 0.4), 0.5)
        hands.click("done")
        hands.use("guide")
        guide, hands.target = guiding.guide_of(hands), None
        until(hands, lambda: guide.guided, 90)
        tap(-25, 10)
        assert guide.pulling.chosen == 3 and not guide.guided.ensemble.repeating
        assert any(wire.tint == "held" for wire in guide.wires)
        tap(0, 70)
        assert guide.guided.ensemble.repeating
        tap(150, 30)
        assert not guide.guided.ensemble.repeating


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_screens_are_aligned_by_dragging_and_kept_by_venue(style, tmp_path):
    hands = started(style, tmp_path)
    show = hands.studio.show
    hands.tab("show")
    for name in ("screens", "add-screen", "monitor:2", "tool:corners"):
        hands.click(name)
    (x, y), (right, bottom) = hands.widget("corners:0:0"), hands.widget("corners:0:2")
    shares = (0, 0.05, 0.1)
    hands.drag([OnPanel(x + share * (right - x), y + 2 * share * (bottom - y)) for share in shares])
    (home,) = show.screens.values()
    assert home.corners[0] == pytest.approx((0.1, 0.2), abs=0.015) and home.monitor == 2
    hands.click("add-venue")
    answer(hands, "globe")
    hands.click("clear")
    hands.click("tool:blend")
    x, y = hands.widget("blend:0:2")
    width = right - hands.widget("blend:0:0").x
    hands.drag([OnPanel(x - across, y) for across in (0, 50, 0.25 * width)])
    (away,) = show.screens.values()
    assert away.corners[0] == (0, 0) and away.blend[2] == pytest.approx(0.25, abs=0.015)
    hands.click("venue:Home")
    assert [*show.screens.values()] == [home]


def test_the_cast_and_the_volume(mouse):
    mouse.tab("stage")
    mouse.click("steps")
    mouse.tab("show")
    (prop,) = mouse.document[PROPS]
    mouse.click(f"on:{prop}")
    add_cue(mouse, "add:scenery")
    assert cues_of(mouse)[0].actions == (SetScenery(()),)
    assert not mouse.seen.props and prop in mouse.project.owned("props")
    mouse.click("move-volume")
    mouse.wait(1)
    mouse.carry([mouse.around.floor.outward((x, -1.0, 0.0)) for x in (0.5, 1.0, 1.5)])
    assert mouse.seen.volume.placement.position == pytest.approx((1, 0, 0), abs=0.03)


def test_blocking_is_the_same_however_a_cue_is_reached(mouse):
    for clip in ("wave", "walk"):
        mouse.choose(clip)
        mouse.tab("show")
        mouse.click("capture")
    lead, found = mouse.seen.lead, []
    for _ in range(3):
        tell(mouse, "/cue/1/start")
        found.append(mouse.seen.place_of(lead)[:2])
        tell(mouse, "/cue/2/start")
        mouse.wait(2.5)
    mark = mouse.document[PERFORMERS][lead]
    assert np.abs(np.subtract(found, mark[:2])).max() < 0.1


def test_a_copy_of_a_cue_can_be_disarmed(mouse):
    add_cue(
        mouse,
        "add:value",
        "pick:/light/fill",
        "=2",
        "duplicate",
        "remove:0",
        "add:value",
        "pick:/light/fill",
        "=3",
        "armed",
    )
    go(mouse, 0.4)
    go(mouse)
    assert (tell(mouse, "/cue/current"), mouse.value(FILL)) == ("2", 2)


def test_a_capture_reads_no_clip_that_is_not_playing(tmp_path):
    path, hands = tmp_path / "a.vrcanvas", started("mouse", tmp_path)
    hands.drag(hands.along(hands.draw("walk", line()), 0.2, 0.7))
    hands.tab("shot")  # it opens there, and so shows no clip's card
    database.create(path, hands.project.contents(), SCHEMA)
    hands.frame(Opened("a", database.load(path, SCHEMA, on_demand=True).document))
    hands.settle()
    hands.tab("show")
    unread = [act for act in hands.document[CLIPS].values() if act.packed]
    hands.click("capture")
    assert len(hands.document[CLIPS]) == BUILT_IN + 1
    assert unread and all(act.packed for act in unread)


def test_only_a_choice_takes_a_performer_from_the_cues_and_only_until_the_next_go(mouse):
    add_cue(mouse, "add:play", f"pick:{clip_key(mouse, 'wave')}", "pick:loop")
    add_cue(mouse)
    go(mouse, 0.5)
    lead = mouse.seen.lead
    for tab in ("gait", "shot", "clips"):
        mouse.tab(tab)
        assert clip_names(mouse) == {lead: "wave"}
    wave = mouse.document[CLIPS][clip_key(mouse, "wave")]
    assert mouse.scene.casting.motion(lead) is wave, "Export copies it"
    mouse.choose("jump")
    mouse.tab("show")
    assert clip_names(mouse) == {lead: "jump"}
    go(mouse, 0.5)
    assert clip_names(mouse) == {lead: "wave"}

"""Props in puppets' and marionettes' hands, through takes and cues, with recorded wobble."""

import itertools
import math

import pytest

from tests.support import props, puppets, shows, studios
from tests.support.props import TABLE
from tests.support.seats import TwoSeats
from tools import puppetry
from vrcanvas.app.baking import Baking, StageState
from vrcanvas.app.schema import SCHEMA
from vrcanvas.controls import space
from vrcanvas.document import database
from vrcanvas.editor.messages import Open, Opened
from vrcanvas.engine import operations
from vrcanvas.engine.records import PERFORMERS, PROPS
from vrcanvas.motion.stance import Stance
from vrcanvas.show.cue import Cue, HandOver, PlayClip, PlayTracks, SetCast
from vrcanvas.show.records import CUES

NONE = (0.0, 0.0, 0.0)
LOW, RAISED = (0.0, 0.0, -0.12), (0.0, 0.1, 0.15)


def hand(hands, performer, side="right"):
    return props.hand(hands, performer, f"{side} hand")


def place(hands, prop):
    return hands.seen.carried.get(prop) or space.standing(*hands.document[PROPS][prop].mark)


def grasp(hands, prop, performer, side="right"):
    return hand(hands, performer, side).inward(place(hands, prop).position)


def assert_grips(held, hands, staff, performer, part="right hand"):
    """The wrist is a hand's length from the point that a Hold strip grips, 45% of the way up."""
    wrist = props.hand(hands, performer, part)
    assert wrist.inward(place(hands, staff).position) == pytest.approx(held, abs=1e-4)
    is_knight = "handslot.r" in puppets.joint_names(hands)
    gripped = place(hands, staff).outward((0, 0, 0.45 * 1.4))
    assert math.dist(gripped, wrist.position) < (0.22 if is_knight else 0.1)


def longest_step(frames, prop):
    """Metres that it goes from one frame to the next."""
    path = (frame.carried[prop].position for frame in frames)
    return max(itertools.starmap(math.dist, itertools.pairwise(path)))


def move(hands, seconds, start=NONE, end=None, pulls=(), seen=None):
    """Both hands go from one shift to another. `seen` gathers each frame."""
    began = hands.time
    while (time := hands.time - began) < seconds:
        shift = space.add(start, space.subtract(end or start, start), time / seconds)
        for side in ("left", "right"):
            puppetry.hold(hands, side, NONE, shift, trigger=float(side in pulls))
        hands.frame()
        if seen is not None:
            seen.append(hands.seen)


def start_take(hands):
    move(hands, 0.1)
    puppetry.press_record(hands)
    while hands.seen.time < 0.1:
        move(hands, 0.05)


def end_take(hands):
    puppetry.press_record(hands)
    puppetry.let_go(hands)
    hands.settle()


def pick_up(hands, seen=None):
    move(hands, 0.4, NONE, LOW, (), seen)
    move(hands, 0.1, LOW, None, ["right"], seen)
    move(hands, 0.4, LOW, RAISED, ["right"], seen)


def at_a_table(folder, body=None):
    """A puppet with Props armed, and a mug on the table under its right hand."""
    hands = puppets.imperfect(folder, body)
    hands.project.command("turn", [PERFORMERS.change(hands.seat.performer, Stance())])
    track = puppetry.add_track(hands, "Props")
    move(hands, 0.3)
    x, y, _ = hand(hands, hands.seat.performer).position
    props.add(hands, "table", Stance(x, y - 0.2))
    return hands, track, props.add(hands, "mug", Stance(x, y - 0.03))


def assert_plays_back(hands, frames, keys, folder):
    """When scrubbed backwards, and in the engine that exports and films the reopened project."""
    database.create(folder / "kept.vrcanvas", hands.document.contents(), SCHEMA)
    reopened = database.read(folder / "kept.vrcanvas", SCHEMA)
    baking = Baking(StageState(reopened, hands.workspace.defaults))
    engine = baking.engine
    engine.transport.playing = False
    for frame in frames[::-9]:
        engine.playback.seek(frame.time)
        for again in (puppets.frame_at(hands, frame.time), engine.step(0.0)):
            for key in keys:
                assert (key in again.carried) == (key in frame.carried)
                was, now = (each.carried.get(key, space.Placement()) for each in (frame, again))
                assert now.outward(space.UP) == pytest.approx(was.outward(space.UP), abs=2e-3)


def test_a_mug_is_dragged_onto_a_table_and_is_there_after_reopening(mouse, tmp_path):
    mouse.tab("stage")
    props.add(mouse, "table", Stance(1.5, 0))
    mug = props.add(mouse, "mug", Stance(1.5, -1.2))
    assert mug not in mouse.seen.carried
    on_floor = mouse.around.floor.outward
    mouse.carry([on_floor((1.5, y, 0.03)) for y in (-1.2, -0.6, 0)])
    assert place(mouse, mug).position == pytest.approx((1.5, 0, TABLE), abs=0.15)
    database.create(tmp_path / "kept.vrcanvas", mouse.document.contents(), SCHEMA)
    mouse.frame(Opened("kept", database.read(tmp_path / "kept.vrcanvas", SCHEMA)))
    mouse.settle()
    assert place(mouse, mug).position[2] == pytest.approx(TABLE, abs=1e-4)
    assert props.drawn_heights(mouse, mug) == pytest.approx((TABLE, TABLE + props.MUG), abs=1e-3)
    mouse.tab("stage")
    x, y, _ = place(mouse, mug).position
    on_floor = mouse.around.floor.outward
    mouse.carry([on_floor((x + way, y, TABLE + 0.05)) for way in (0, 0.6, 1.3)])
    assert mug not in mouse.seen.carried, "it is dragged off again, and not the table with it"


def test_a_mug_is_put_down_then_thrown_at_a_bottle_and_the_take_has_it_all(tmp_path):
    hands, _, mug = at_a_table(tmp_path)
    x, y, _ = place(hands, mug).position
    bottle, frames = props.add(hands, "bottle", Stance(x, y - 0.45)), []
    start_take(hands)
    pick_up(hands, frames)
    assert place(hands, mug).position[2] > TABLE + 0.05
    assert props.drawn_heights(hands, mug)[0] > TABLE + 0.03
    too_low = (0, 0, -0.15)  # as no hand feels the table
    move(hands, 0.4, RAISED, too_low, ["right"], frames)
    move(hands, 0.3, too_low, None, ["right"], frames)
    move(hands, 0.6, too_low, None, (), frames)
    assert place(hands, mug).position == pytest.approx((x, y, TABLE), abs=0.12)
    assert place(hands, mug).position[2] == pytest.approx(TABLE, abs=1e-3)
    assert place(hands, mug).outward(space.UP)[2] == pytest.approx(TABLE + 1, abs=1e-3)
    stood = place(hands, bottle)
    move(hands, 0.1, too_low, None, ["right"], frames)
    move(hands, 0.4, too_low, (0, -0.12, -0.05), ["right"], frames)
    move(hands, 0.13, (0, -0.12, -0.05), (0, 0.12, -0.05), ["right"], frames)
    move(hands, 1.5, (0, 0.12, -0.05), None, (), frames)
    assert place(hands, bottle) != stood
    end_take(hands)
    assert_plays_back(hands, frames, [mug, bottle], tmp_path)


def test_a_prop_stays_in_the_hand_through_other_mappings_until_it_is_put_back(tmp_path):
    hands, _, mug = at_a_table(tmp_path)
    performer, rest = hands.seat.performer, place(hands, mug)
    pick_up(hands)
    held = grasp(hands, mug, performer)
    puppetry.add_track(hands, "Arms")
    puppetry.play(hands, lambda *_: ((60, 0, 0), NONE), 0.3)
    assert grasp(hands, mug, performer) == pytest.approx(held, abs=1e-4)
    puppetry.let_go(hands)
    hands.click("arm:Props")
    move(hands, 0.3)
    assert grasp(hands, mug, performer) == pytest.approx(held, abs=1e-4)
    move(hands, 0.1, pulls=["right"])
    move(hands, 0.1)
    move(hands, 0.4, NONE, RAISED)
    assert math.dist(grasp(hands, mug, performer), held) > 0.1, "a pull and a release drop it"
    puppetry.let_go(hands)
    hands.click("panel:scene")
    hands.click("props-back")
    assert place(hands, mug) == rest


def facing(hands, giver, track):
    """Another performer, whose right hand hangs beside the giver's."""
    x, y, _ = hand(hands, giver).position
    puppetry.let_go(hands)
    hands.click("add-performer")
    taker = hands.seat.performer
    operations.move_mark(hands.workspace, taker, Stance(0, 0, math.pi))
    puppetry.add_track(hands, track)
    move(hands, 0.4)
    at = hand(hands, taker).position
    operations.move_mark(hands.workspace, taker, Stance(x - at[0], y - at[1] - 0.1, math.pi))
    move(hands, 0.3)
    return taker


@pytest.mark.parametrize(
    ("body", "track"), [(None, "marionette"), ("knight", "Props"), ("vrm", "marionette")]
)
def test_a_staff_is_taken_from_one_who_plays_a_take_and_is_dropped(tmp_path, body, track):
    hands = puppets.imperfect(tmp_path, body)
    giver = hands.seat.performer
    operations.move_mark(hands.workspace, giver, Stance())
    puppetry.add_track(hands, "Props")
    move(hands, 0.3)
    x, y, _ = hand(hands, giver).position
    staff = props.add(hands, "staff", Stance(x, y - 0.05))
    start_take(hands)
    move(hands, 0.1, pulls=["right"])
    move(hands, 0.3, NONE, (0, 0, 0.03), ["right"])
    move(hands, 0.3, (0, 0, 0.03), None, ["right"])
    end_take(hands)
    taker, frames = facing(hands, giver, track), []
    start_take(hands)
    move(hands, 0.9, seen=frames)
    move(hands, 0.3, pulls=["right"], seen=frames)
    assert longest_step(frames, staff) < 0.15, "of the half metre that its foot goes"
    held, before = grasp(hands, staff, taker), place(hands, staff).position
    pulls = ["right"] * (track == "Props")  # a marionette's hand stays shut
    move(hands, 0.8, NONE, (0, 0, 0.2), pulls, frames)
    assert_grips(held, hands, staff, taker)
    assert math.dist(place(hands, staff).position, before) > 0.1
    move(hands, 0.1, (0, 0, 0.2), None, ["right"], frames)
    move(hands, 1.6, (0, 0, 0.2), None, (), frames)
    assert props.vertices("staff", place(hands, staff))[:, 2].min() == pytest.approx(0, abs=0.01)
    end_take(hands)
    assert_plays_back(hands, frames, [staff], tmp_path)


@pytest.mark.parametrize(("track", "part"), [("marionette", "left hand"), ("toy:horse", "head")])
def test_at_a_desk_a_marionette_takes_a_staff_by_a_key_and_a_puppet_takes_it(mouse, track, part):
    first = mouse.seat.performer
    if track == "marionette":
        mouse.click("add-performer")
    puppetry.add_track(mouse, track)
    mouse.wait(0.4)
    holder = mouse.seat.performer
    x, y, _ = props.hand(mouse, holder, part).position
    staff = props.add(mouse, "staff", Stance(x, y))
    mouse.wait(0.4)
    assert staff not in mouse.seen.carried, "it begins inside, and stays put"
    mouse.key("shift+q")
    mouse.wait(0.25)
    held = props.hand(mouse, holder, part).inward(place(mouse, staff).position)
    mouse.key(",")
    mouse.wait(0.6)
    assert math.dist(place(mouse, staff).position, (x, y, 0)) > 0.03
    now = props.hand(mouse, holder, part).inward(place(mouse, staff).position)
    assert now == pytest.approx(held, abs=1e-4)
    while mouse.seat.performer != first:
        mouse.click("next-performer")
    puppetry.add_track(mouse, "Props")
    mouse.wait(0.6)
    mark, at = mouse.document[PERFORMERS][first], hand(mouse, first).position
    x, y, _ = place(mouse, staff).outward((0, 0, 0.9))
    moved = mark._replace(x=mark.x + x - at[0], y=mark.y + y - at[1])
    operations.move_mark(mouse.workspace, first, moved)
    mouse.wait(0.1)
    mouse.key("e")
    mouse.wait(0.4)
    held = grasp(mouse, staff, first)
    operations.move_mark(mouse.workspace, first, mark)
    mouse.wait(0.1)
    assert grasp(mouse, staff, first) == pytest.approx(held, abs=1e-4)


def test_two_live_puppets_pass_a_staff_there_and_back_in_one_recording(tmp_path):
    seats = TwoSeats(tmp_path, (puppets.wobble(), puppets.wobble()))
    host, guest = seats.both
    giver = guest.seat.performer
    puppetry.add_track(guest, "Props")
    move(guest, 0.3)
    operations.move_mark(host.workspace, giver, Stance())
    host.frame()
    x, y, _ = hand(host, giver).position
    staff = props.add(host, "staff", Stance(x, y - 0.05))
    taker, frames = facing(host, giver, "Props"), []
    start_take(host)
    for hands, holder, other in ((guest, giver, host), (host, taker, guest), (guest, giver, host)):
        move(hands, 0.3, pulls=["right"], seen=frames)
        held = grasp(host, staff, holder)
        move(other, 0.1, seen=frames)
        move(hands, 0.3, NONE, (0, 0, 0.04), ["right"], frames)
        move(hands, 0.3, (0, 0, 0.04), NONE, ["right"], frames)
        assert_grips(held, host, staff, holder)
    end_take(host)
    seats.let_go()
    assert_plays_back(host, frames, [staff], tmp_path)


def test_a_punch_begins_with_the_mug_in_the_hand_that_had_it(tmp_path):
    hands, _, mug = at_a_table(tmp_path)
    start_take(hands)
    pick_up(hands)
    move(hands, 1.0, RAISED, None, ["right"])
    held = grasp(hands, mug, hands.seat.performer)
    end_take(hands)
    hands.click("punch")
    puppetry.seek(hands, 1.2)
    hands.click("arm:Props")
    move(hands, 0.1)
    puppetry.press_record(hands)
    move(hands, 2.5)
    assert 1.5 < hands.seen.time < 2.0
    assert grasp(hands, mug, hands.seat.performer) == pytest.approx(held, abs=1e-4)


def test_a_marionette_kicks_a_box_along_and_a_new_take_begins_with_it_on_its_mark(tmp_path):
    hands = puppets.imperfect(tmp_path)
    operations.move_mark(hands.workspace, hands.seat.performer, Stance())
    box, frames = props.add(hands, "box", Stance(0.05, -0.45)), []
    puppetry.add_track(hands, "marionette")
    way = space.rotate(hands.around.floor.rotation, (0, -0.4, 0))
    move(hands, 1.0, NONE, way)
    move(hands, 0.6, way)
    assert place(hands, box).position[1] < -0.55
    puppetry.let_go(hands)
    start_take(hands)
    assert box not in hands.seen.carried
    move(hands, 0.8, NONE, space.scaled(way, -1), seen=frames)
    move(hands, 1.4, space.scaled(way, -1), space.scaled(way, 0.2), seen=frames)
    assert box in hands.seen.carried
    end_take(hands)
    assert_plays_back(hands, frames, [box], tmp_path)


def fire(hands, number):
    shows.tell(hands, f"/cue/{number}/start")


def test_the_reported_mug_stays_in_the_hand_from_cue_7_to_9_and_a_jump_puts_it_back(data, tmp_path):
    path = tmp_path / "copy.vrcanvas"
    path.write_bytes((data / "reported" / "scene_11cues.vrcanvas").read_bytes())
    hands = puppets.imperfect(tmp_path)
    hands.frame(Opened("scene", database.read(path, SCHEMA)))
    hands.settle()
    performer, mug = 94, 3
    operations.move_mark(hands.workspace, mug, hands.document[PROPS][2].mark)
    hands.frame()
    assert place(hands, mug).position[2] == pytest.approx(0.79, abs=1e-3), "it is on the table"
    hands.tab("show")
    fire(hands, 7)
    hands.settle()
    on_its_mark = place(hands, mug)
    move(hands, 0.2)
    move(hands, 0.5, NONE, (0, 0, -0.2))
    move(hands, 0.1, (0, 0, -0.2), None, ["right"])
    move(hands, 0.5, (0, 0, -0.2), RAISED, ["right"])
    held = grasp(hands, mug, performer)
    assert place(hands, mug).position[2] > 0.2
    middle = place(hands, mug).outward((0, 0, 0.27))  # it is 55 cm tall and 40 cm across
    assert math.dist(middle, hand(hands, performer).position) < 0.24, "its side is in the palm"
    for number in (8, 9, 10, 11):
        fire(hands, number)
        for _ in range(5):
            move(hands, 0.1, RAISED, None, ["right"] * (number == 8))
            assert grasp(hands, mug, performer) == pytest.approx(held, abs=1e-4)
    shows.tell(hands, "/panic")
    move(hands, 0.2)
    assert grasp(hands, mug, performer) == pytest.approx(held, abs=1e-4)
    fire(hands, 7)
    move(hands, 0.1)
    assert place(hands, mug) == on_its_mark


def test_a_prop_goes_into_the_same_hand_of_another_body(data, tmp_path):
    hands, _, mug = at_a_table(tmp_path)
    pick_up(hands)
    apart = math.hypot(*grasp(hands, mug, hands.seat.performer))
    puppetry.let_go(hands)
    hands.frame(Open([str(puppets.body_file("robot"))]))
    hands.settle()
    hands.choose("Wave")
    hands.wait(0.5)
    assert "LeftHand" not in puppets.joint_names(hands)
    assert math.hypot(*grasp(hands, mug, hands.seat.performer)) == pytest.approx(apart, abs=1e-4)


def test_what_a_cued_take_holds_goes_on_into_a_clip_and_off_stage_with_its_holder(tmp_path):
    hands, track, mug = at_a_table(tmp_path)
    performer, rest = hands.seat.performer, place(hands, mug)
    start_take(hands)
    pick_up(hands)
    held = grasp(hands, mug, performer)
    end_take(hands)
    actions = [
        PlayTracks(performer, (track,)),
        PlayClip((performer,), hands.seat.choice.clip, True),
        SetCast((), 0),
        HandOver((performer,), "track", track, 0),
    ]
    cues = (Cue(str(number), actions=(action,)) for number, action in enumerate(actions, 1))
    hands.project.note(*(CUES.change(hands.project.new_id(), cue) for cue in cues))
    hands.tab("show")
    fire(hands, 1)
    assert place(hands, mug) == rest
    hands.wait(0.8)
    fire(hands, 2)
    for _ in range(8):
        assert grasp(hands, mug, performer) == pytest.approx(held, abs=1e-3)
        hands.wait(0.1)
    fire(hands, 3)
    assert mug in hands.seen.offstage
    hands.click("reset-show")
    hands.frame()
    assert mug not in hands.seen.offstage and "physics" not in studios.notices(hands)


def test_a_mug_comes_upright_into_the_fist_and_a_quick_tap_does_not_throw_it(tmp_path):
    hands, _, mug = at_a_table(tmp_path)
    performer, frames = hands.seat.performer, []
    x, y, _ = place(hands, mug).position
    operations.move_mark(hands.workspace, mug, Stance(x, y - 0.17))
    move(hands, 0.4, NONE, LOW, (), frames)

    def gap():
        middle = place(hands, mug).outward((0, 0, props.MUG / 2))
        return math.dist(middle, hand(hands, performer).position)

    assert gap() > 0.17
    move(hands, 0.3, LOW, None, ["right"], frames)
    assert gap() < 0.11
    assert longest_step(frames, mug) < 0.05
    assert space.rotate(place(hands, mug).rotation, space.UP)[2] > 0.99
    shows.tell(hands, "/props/put-back")
    move(hands, 0.1, LOW)
    move(hands, 0.12, LOW, None, ["right"])
    move(hands, 0.03, LOW)
    let_go = place(hands, mug).position[:2]
    assert math.dist(let_go, (x, y - 0.17)) > 0.03, "it was on its way"
    move(hands, 0.3, LOW)
    assert math.dist(place(hands, mug).position[:2], let_go) < 0.02


def test_after_a_mark_is_moved_a_mug_travels_to_the_hand_and_from_it(tmp_path):
    hands, _, mug = at_a_table(tmp_path)
    performer, (x, y, _) = hands.seat.performer, place(hands, mug).position
    start_take(hands)
    pick_up(hands)
    held, held_at = grasp(hands, mug, performer), hands.seen.time
    move(hands, 0.1, RAISED, None, ["right"])
    move(hands, 0.5, RAISED)
    end_take(hands)
    operations.move_mark(hands.workspace, mug, Stance(x + 0.5, y - 0.3))
    operations.move_mark(hands.workspace, performer, Stance(-0.4, 0))
    frames = [puppets.frame_at(hands, index / 30) for index in range(45)]
    assert frames[0].carried[mug].position == pytest.approx((x + 0.5, y - 0.3, TABLE), abs=1e-3)
    assert longest_step(frames, mug) < 0.16, "of the metre that it has to go"
    puppets.frame_at(hands, held_at)
    assert grasp(hands, mug, performer) == pytest.approx(held, abs=2e-3)
    assert_plays_back(hands, frames[:20], [mug], tmp_path)


def test_cues_for_the_giver_leave_the_taker_playing_and_holding_through_a_loop(tmp_path):
    hands, track, mug = at_a_table(tmp_path)
    giver, rest = hands.seat.performer, place(hands, mug)
    start_take(hands)
    pick_up(hands)
    end_take(hands)
    puppets.frame_at(hands, 0.0)
    taker = facing(hands, giver, "Props")
    start_take(hands)
    move(hands, 0.9, NONE, RAISED)
    move(hands, 0.6, RAISED, None, ["right"])
    held = grasp(hands, mug, taker)
    end_take(hands)
    actions = [
        PlayTracks(giver, (track,)),
        PlayClip((giver,), hands.seat.choice.clip, True),
        HandOver((giver,), "track", track, 0),
    ]
    cues = (Cue(str(number), actions=(action,)) for number, action in enumerate(actions, 1))
    hands.project.note(*(CUES.change(hands.project.new_id(), cue) for cue in cues))
    hands.tab("show")
    fire(hands, 1)
    hands.wait(1.8)
    assert place(hands, mug) == rest, "while both takes play, the whole scene repeats"
    hands.wait(0.9)
    fire(hands, 2)
    hands.wait(0.3)
    time = hands.seen.time
    fire(hands, 3)
    assert hands.seen.time > time > 1
    for _ in range(7):
        move(hands, 0.1)
        assert grasp(hands, mug, taker) == pytest.approx(held, abs=2e-3)
    assert hands.seen.time < 1, "it has looped"
    for _ in range(10):
        move(hands, 0.1)
        assert math.dist(grasp(hands, mug, taker), held) < 0.2, "it is not fetched from the table"


@pytest.mark.parametrize("instrument", ["Props", "marionette"])
def test_a_live_track_begins_where_they_stand_and_their_takes_on_the_mark(tmp_path, instrument):
    hands = puppets.imperfect(tmp_path)
    performer, mark = hands.seat.performer, Stance(1, 1, 0.5)
    operations.move_mark(hands.workspace, performer, mark)
    hands.choose("walk")
    track = puppetry.add_track(hands, instrument)
    actions = [
        PlayClip((performer,), hands.seat.choice.clip, True),
        HandOver((performer,), "track", track, 0),
        PlayTracks(performer, (track,)),
    ]
    cues = (Cue(str(number), actions=(action,)) for number, action in enumerate(actions, 1))
    hands.project.note(*(CUES.change(hands.project.new_id(), cue) for cue in cues))
    hands.tab("show")
    fire(hands, 1)
    hands.wait(1.0)
    stood = hands.seen.joints_of(performer)[0, :2].tolist()
    assert math.dist(stood, mark[:2]) > 0.7
    fire(hands, 2)
    for _ in range(6):
        assert math.dist(hands.seen.joints_of(performer)[0, :2], stood) < 0.15
        move(hands, 0.1)
    assert hands.project.owned(PERFORMERS.name)[performer] == mark
    fire(hands, 3)
    assert hands.document[PERFORMERS][performer] == mark

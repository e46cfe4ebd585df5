"""Two people play one stage at once, each from a seat of their own."""

import itertools
import math

import numpy as np
import pytest

from tests.support import puppets, studios
from tests.support.marionettes import on_piece
from tests.support.puppets import frame_at, joint, readout
from tests.support.seats import TwoSeats
from tools import puppetry, strings
from tools.puppetry import add_track, press_record, still
from vrcanvas.app.schema import SCHEMA
from vrcanvas.controls import space
from vrcanvas.document import database
from vrcanvas.engine.records import PROPS, TAKES
from vrcanvas.engine.shots.records import LANES

NONE = (0.0, 0.0, 0.0)
COUNT_IN = 2.0  # seconds


@pytest.fixture(params=["usual hands", "the roughest wobble"])
def sit_down(request, tmp_path):
    """Makes a studio with two seats. In each that it makes, their hands shake in the same way."""

    def two_seats():
        if request.param == "usual hands":
            return TwoSeats(tmp_path)
        path = request.getfixturevalue("data") / "controllers" / "tracked-recording.json"
        tremors = [itertools.islice(studios.real_tremor(path), start, None) for start in (0, 97)]
        return TwoSeats(tmp_path, tremors)

    return two_seats


def armed_for_their_performer(hands):
    """The timeline has everyone's lanes, and shows both seats what either has armed."""
    lit, lanes = puppets.armed_names(hands), hands.document[LANES].values()
    own = {lane.name for lane in lanes if lane.owner == hands.seat.performer}
    return [name for name in lit if name in own]


def armed_names(hands):
    """Panels keep out of a performer's way, so these hands first let go, and wait for them."""
    puppetry.let_go(hands)
    hands.wait(0.2)
    return armed_for_their_performer(hands)


def on_two_performers(seats, hosts, guests):
    """Each adds a track, and has it armed."""
    host, guest = seats.both
    host.click("add-performer")
    add_track(guest, guests)
    host.tab("shot")
    host.click("next-performer")
    add_track(host, hosts)
    seats.play(still, still, 1.5)
    return seats


def on_one_performer(seats, hosts, guests):
    add_track(seats.host, hosts)
    add_track(seats.guest, guests)
    seats.play(still, still, 0.2)
    return seats


def waving(time, _):
    return (70 * space.eased(time / 0.5) + 15 * math.sin(6 * time), 0.0, 0.0), NONE


def raising(metres):
    """The main hand, which has a marionette's bar."""
    return lambda time, side: (NONE, (0, 0, metres * space.eased(time) if side == "right" else 0))


def motion(frames, hands):
    """Every joint (frames, joints, 3) of the performer whom these hands have chosen."""
    return np.array([frame.joints_of(hands.seat.performer) for frame in frames])


def farthest(one, other):
    return np.linalg.norm(one - other, axis=-1).max()


def record(seats, hosts, guests, seconds, by):
    """One of them presses Record, and again to stop. Returns the frames in between."""
    seats.play(still, still, 0.1)
    press_record(by)
    seats.play(still, still, COUNT_IN)
    frames = seats.play(hosts, guests, seconds)
    press_record(by)
    seats.let_go()
    return frames


def take_counts(hands):
    takes = [take.track for take in hands.document[TAKES].values()]
    return [takes.count(key) for key in sorted(hands.document[LANES])]


def assert_plays_back_after_reopening(document, frames, path):
    database.create(path, document.contents(), SCHEMA)
    with studios.live(project=path) as hands:
        for performed in frames:
            played = frame_at(hands, performed.time)
            assert played.performers == performed.performers
            assert farthest(played.poses.places, performed.poses.places) < 1e-4


@pytest.mark.parametrize(
    ("instrument", "gesture", "slack"),
    # Marionettes share one solver, whose rounding passes from one to the other.
    [("Arms", waving, 0.0), ("marionette", raising(0.3), 0.002)],
    ids=["puppet", "marionette"],
)
def test_it_and_a_marionette_each_follow_only_their_own_seat(sit_down, instrument, gesture, slack):
    def performed(hosts, guests):
        seats = on_two_performers(sit_down(), instrument, "marionette")
        frames = seats.play(hosts, guests, 1.5)
        return motion(frames, seats.host), motion(frames, seats.guest)

    hosts, guests = performed(gesture, raising(0.2))
    hosts_alone, guests_idle = performed(gesture, still)
    hosts_idle, guests_alone = performed(still, raising(0.2))
    assert farthest(hosts, hosts_alone) <= slack and farthest(guests, guests_alone) <= slack
    assert farthest(hosts, hosts_idle) > 0.4 and farthest(guests, guests_idle) > 0.4
    rise = guests[-1, 0, 2] - guests_idle[-1, 0, 2]
    assert rise == pytest.approx(0.5, abs=0.06), "the hips rise"


def test_each_seat_has_its_own_tab_and_performer_and_arms_only_its_own_track(sit_down):
    seats = on_two_performers(sit_down(), "Arms", "marionette")
    host, guest = seats.both
    assert (host.seat.performer, guest.seat.performer) == host.seen.performers
    assert (armed_names(host), armed_names(guest)) == (["Arms"], ["Marionette"])
    seats.let_go()
    add_track(host, "Legs")
    assert (armed_names(host), armed_names(guest)) == (["Legs"], ["Marionette"])
    guest.click("arm:Marionette")
    assert (armed_names(host), armed_names(guest)) == (["Legs"], []) and not host.seen.strings
    guest.click("arm:Marionette")

    host.tab("clips")
    assert [puppets.open_tab(hands) for hands in seats.both] == ["clips", "shot"]
    seats.play(still, still, 1)
    frames = seats.play(waving, raising(0.2), 1.5)
    hosts, guests = motion(frames, host), motion(frames, guest)
    assert farthest(hosts, hosts[0]) < 0.01, "on Canvas, the host's hands are not on the puppet"
    assert guests[-1, 0, 2] - guests[0, 0, 2] > 0.4

    seats.let_go()
    guest.click("next-performer")
    guest.click("next-performer")
    assert host.seen.lead == host.seat.performer != guest.seat.performer


@pytest.mark.parametrize(
    ("instrument", "gesture"),
    [("Arms", waving), ("marionette", raising(0.3))],
    ids=["puppet", "marionette"],
)
def test_one_record_keeps_both_takes_and_they_reopen_as_performed(
    sit_down, tmp_path, instrument, gesture
):
    seats = on_two_performers(sit_down(), instrument, "marionette")
    frames = record(seats, gesture, raising(0.2), 1.5, by=seats.guest)
    assert take_counts(seats.host) == [1, 1]
    for hands in seats.both:
        performed = motion(frames, hands)
        assert farthest(performed, performed[0]) > 0.4 and not armed_names(hands)
    assert_plays_back_after_reopening(hands.document, frames, tmp_path / "duet.vrcanvas")


def test_two_seats_play_two_tracks_of_one_performer(sit_down, tmp_path):
    def performed(hosts, guests):
        seats = on_one_performer(sit_down(), "Legs", "Arms")
        host, guest = seats.both
        assert armed_names(host) == armed_names(guest) == ["Legs", "Arms"]
        frames = record(seats, hosts, guests, 2.4, by=seats.host)
        names, performer = puppets.joint_names(host), host.seat.performer
        turns = np.array([frame.pose_of(performer)[0].rotations for frame in frames])
        return seats, frames, turns[:, names.index("LeftUpLeg")], turns[:, names.index("LeftArm")]

    seats, frames, legs, arms = performed(puppetry.walking(2.4), waving)
    _, _, legs_alone, arms_idle = performed(puppetry.walking(2.4), still)
    _, _, legs_idle, arms_alone = performed(still, waving)
    assert farthest(legs, legs_alone) < 1e-6 and farthest(arms, arms_alone) < 1e-6
    assert farthest(legs, legs_idle) > 0.15 and farthest(arms, arms_idle) > 0.5
    host, _ = seats.both
    assert take_counts(host) == [1, 1]
    assert_plays_back_after_reopening(host.document, frames, tmp_path / "shared.vrcanvas")


def test_one_seat_picks_up_a_prop_that_the_other_then_walks_off_with_and_it_drops_there(sit_down):
    seats = sit_down()
    host, guest = seats.both
    host.tab("stage")
    host.click("staff")
    (staff,) = host.document[PROPS]
    on_one_performer(seats, "Legs", "Props")
    puppetry.hold(guest, "right", NONE, NONE, trigger=1.0)
    guest.wait(0.3)
    taken_at = host.seen.carried[staff].position
    puppetry.play(host, puppetry.walking(3), 3.5)
    carried_to = host.seen.carried[staff].position
    assert math.dist(carried_to, taken_at) > 1
    guest.held["right"]["trigger"] = 0.0
    guest.wait(1)
    # It slants in the fist, so its foot slides as it lands.
    assert math.dist(host.seen.carried[staff].position[:2], carried_to[:2]) < 0.3


@pytest.mark.parametrize("guest_is_recorded", [True, False])
def test_a_take_goes_on_while_the_other_seat_changes_what_it_has_armed(sit_down, guest_is_recorded):
    seats = on_two_performers(sit_down(), "Arms", "marionette")
    host, guest = seats.both
    puppetry.let_go(guest)
    add_track(guest, "Spine")
    if not guest_is_recorded:
        guest.click("arm:Spine")
    press_record(host)
    puppetry.play(host, waving, COUNT_IN + 0.5)
    if guest_is_recorded:  # a headset's panels are away until the take ends, and a desk's are not
        guest.style = "mouse"
        guest.wait(0.3)
    guest.click("arm:Marionette")
    assert readout(host).startswith("Recording Arms")
    puppetry.play(host, waving, 1)
    press_record(host)
    host.settle()
    assert puppets.take(host, "Arms").span[1] > 1.5
    assert (armed_names(host), armed_names(guest)) == ([], ["Marionette"])
    assert take_counts(host) == [0, 1, 1 if guest_is_recorded else 0]


def test_a_retake_gives_each_track_back_to_its_own_seat(sit_down):
    seats = on_two_performers(sit_down(), "Arms", "marionette")
    host, guest = seats.both
    record(seats, waving, raising(0.2), 0.5, by=host)
    host.click("record")
    assert [armed_for_their_performer(hands) for hands in seats.both] == [["Arms"], ["Marionette"]]
    seats.play(still, still, COUNT_IN)
    frames = seats.play(still, raising(0.2), 1.5)
    hosts, guests = motion(frames, host), motion(frames, guest)
    assert farthest(hosts, hosts[0]) < 0.05 and guests[-1, 0, 2] - guests[0, 0, 2] > 0.4
    press_record(guest)
    seats.let_go()
    assert take_counts(host) == [2, 2]


def test_the_spring_stays_with_the_first_seat_to_hold_a_part(sit_down):
    seats = on_two_performers(sit_down(), "marionette", "marionette")
    host, guest = seats.both
    seats.let_go()

    def take_hold(hands):
        """A shaking ray may catch a string instead. Then they let go, and try again."""
        for _ in range(10):
            hands.point_at(start := on_piece(hands, "LeftHand"))
            hands.press()
            if {wire.tint for wire in hands.overlay.wires} == {"lit"}:
                return start
            hands.key("escape")
            hands.release()
        raise AssertionError("the hand could not be taken hold of")

    def lift_a_hand(hands):
        start = take_hold(hands)
        for step in range(1, 21):
            hands.target = space.add(start, space.UP, 0.5 * step / 20)
            hands.frame()
        hands.wait(0.6)

    def rises():
        return [joint(hands, "LeftHand")[2] - hanging for hands in seats.both]

    hanging = joint(host, "LeftHand")[2]
    lift_a_hand(host)
    strings.tap(guest, strings.on_string(guest, "left knee"))
    guest.key("escape")
    lift_a_hand(guest)
    assert rises()[0] > 0.25 and abs(rises()[1]) < 0.08 and "Someone else" in guest.seat.hint
    host.release()
    host.wait(1.5)
    assert rises()[1] > 0.25 and rises()[0] < 0.15

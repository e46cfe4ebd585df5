"""A show does only what it is told. It is worked, and watched, through its OSC addresses."""

import random

import pytest

from tests.support import projects, shows, studios
from vrcanvas.app.player import Player
from vrcanvas.controls.state import Controls
from vrcanvas.devices.recording import Header
from vrcanvas.document import database
from vrcanvas.document.document import Document
from vrcanvas.document.tables import Change
from vrcanvas.editor.messages import Command, Opened, Perform, Reply
from vrcanvas.show.cue import Cue, Outgoing, Send, SetValues
from vrcanvas.show.records import CUES

LEVELS = ("/light/level", "/light/fill", "/light/saturation")


class Desk:
    """An operator's desk on a show. A crash keeps only what the studio had handed to its file."""

    def __init__(self, contents):
        self.stored, self.time, self.heard = database.by_address(contents), 0.0, []
        self.start(resume=False)

    def start(self, resume=True):
        document = Document()
        for address, value in self.stored.items():
            if value is not None and address[0] == "state":  # which must read back as it is
                value = projects.stored_and_read(address, value)
                assert value is not None
            document.apply(Change(*address, value))
        self.player = Player(Header({}))
        self.studio = self.player.studio
        self.workspace = self.studio.workspace
        self.step(Opened("show", document), Perform("", resume))
        while self.workspace.busy:
            self.step()

    def step(self, *events):
        effects = self.player.step(Controls(self.time), events)
        self.heard += [(self.time, e.address[1:]) for e in effects if isinstance(e, Outgoing)]
        state = self.workspace.document.state
        self.stored |= {("state", key): state.get(key) for key in ("cue", "show")}
        return effects

    def send(self, address, value=None):
        effects = self.step(Command(address, value, 0))
        return next((effect.value for effect in effects if isinstance(effect, Reply)), None)

    def wait(self, seconds, step=0.5):
        for _ in range(round(seconds / step)):
            self.time += step
            self.step()

    def go(self, then=0.5):
        self.send("/go")
        self.wait(then)

    @property
    def seen(self):
        return self.studio.frame

    @property
    def master(self):
        return self.seen.output.master

    @property
    def look(self):
        return self.seen.look


@pytest.fixture
def demo():
    return Desk(shows.demo_contents())


def listed(*cues):
    """Each cue also sends its number."""
    sending = [
        cue._replace(actions=(*cue.actions, Send("desk:1", f"/{cue.number}"))) for cue in cues
    ]
    return Desk([CUES.change(key, cue) for key, cue in enumerate(sending, start=1)])


def test_a_go_calls_off_a_follow_on(demo):
    demo.send("/cue/7/start")
    demo.wait(3)
    demo.go(3)
    assert "7.5 Night falls was called off" in studios.notices(demo)
    demo.go(20)
    assert (demo.send("/cue/current"), demo.send("/light/level")) == ("9", 0)
    assert demo.send("/stage/backdrop") == "curtain"


@pytest.mark.parametrize("command", ["/stop", "/panic"])
def test_a_stop_or_a_panic_leaves_the_standby_and_outlives_a_crash(demo, command):
    demo.send("/cue/7/start")
    demo.wait(3)
    demo.send(command)
    demo.send("/freeze", 1)
    demo.send("/light/pool", 1.25)
    demo.wait(2.5)
    addresses = ("/cue/current", "/cue/standby", "/freeze", "/light/pool", "/playback/playing")
    stopped = [demo.send(address) for address in (*addresses, *LEVELS)]
    assert stopped[:5] == ["7", "8", 1, 1.25, 0] and 1.4 < stopped[5] < 1.6
    demo.start()
    demo.wait(20)
    assert [demo.send(address) for address in (*addresses, *LEVELS)] == stopped
    assert demo.master == (command == "/stop") and not shows.sounding(demo)
    demo.go(1)
    assert [demo.send(a) for a in ("/cue/current", "/playback/playing")] == ["8", 1]


def test_stop_holds_the_backdrop_and_the_first_fade_up(demo):
    demo.send("/cue/7/start")
    demo.wait(3)
    demo.send("/stop")
    held = (demo.look, demo.master)
    demo.wait(10)
    assert (demo.look, demo.master) == held and 0.2 < demo.master < 0.8
    demo.start()
    assert demo.look == held[0]


def test_a_follow_on_that_was_not_stopped_keeps_its_time_through_a_crash():
    desk = listed(Cue("1", follow="start", after=10), Cue("2"))
    desk.go(6)
    desk.start()
    desk.wait(10)
    assert desk.heard == [(0, "1"), (10, "2")]


def test_a_show_that_was_started_afresh_by_mistake_can_still_be_resumed():
    desk = listed(Cue("1"), Cue("2"))
    desk.go()
    desk.start(resume=False)
    desk.wait(1)
    desk.start()
    assert (desk.send("/cue/current"), desk.send("/cue/standby")) == ("1", "2")


def test_a_cue_that_waits_keeps_its_time_but_undoes_nothing_that_came_after_it():
    first = shows.sets("1", light_level=2, light_fill=2)._replace(wait=5)
    desk = listed(first, shows.sets("2", light_level=0))
    desk.go(1)
    desk.go(9)
    assert desk.heard == [(1, "2"), (5, "1")] and desk.send("/cue/current") == "2"
    assert [desk.send(address) for address in LEVELS[:2]] == [0, 2]


@pytest.mark.parametrize("stopped", [False, True])
def test_the_hand_wins_over_a_fade(stopped):
    desk = listed(shows.sets("1", light_level=2, light_fill=2)._replace(fade=10), Cue("2"))
    desk.go(3)
    if stopped:
        desk.send("/stop")
    desk.send("/light/level", 0.5)
    desk.go(10)
    assert [desk.send(address) for address in LEVELS[:2]] == [0.5, 2]


def test_a_panic_puts_out_a_test_pattern_and_spares_a_cue_that_is_fired_after_it():
    desk = listed(Cue("1"), Cue("2", wait=4))
    desk.go(1)
    desk.send("/screens/pattern", "white")
    desk.send("/panic")
    assert (desk.send("/screens/pattern"), desk.master) == ("off", 0)
    desk.send("/cue/1/start")
    desk.wait(1)
    desk.send("/panic")
    desk.go(3)
    assert desk.master == 0
    desk.wait(2)
    assert desk.heard[-1] == (6, "2") and desk.master == 1


def test_a_disarmed_cue_does_not_bring_a_dark_stage_back():
    desk = listed(Cue("1"), Cue("2", armed=False))
    desk.go(1)
    desk.send("/panic")
    desk.wait(3)
    desk.go(2)
    assert (desk.send("/cue/current"), desk.master, desk.send("/playback/playing")) == ("2", 0, 0)


def test_a_cue_that_is_deleted_while_it_waits_does_nothing():
    desk = listed(Cue("1", wait=2))
    desk.go()
    desk.workspace.project.note(CUES.change(1, None))
    desk.wait(3)
    assert not desk.heard


class Book:
    """What should happen, worked out a second way: each GO writes its whole sequence's times."""

    def __init__(self, cues):
        self.cues, self.standby, self.furthest, self.end = cues, 0, -1, -1
        self.planned = []  # time, cue's index, and whether an operator fired it
        self.begun = []

    def fire(self, index, time):
        waiting = [entry for entry in self.planned if entry[2]]
        furthest = max([self.furthest, *(entry[1] for entry in waiting)])
        if not furthest < index <= max(furthest, self.end) + 1:  # a jump
            waiting, self.furthest = [], index - 1
        self.planned, by_hand = waiting, True
        while True:
            cue = self.cues[index]
            time += cue.wait
            self.planned.append((time, index, by_hand))
            if not cue.follow or index + 1 == len(self.cues):
                break
            time += cue.after + (cue.fade if cue.follow == "end" else 0)
            index, by_hand = index + 1, False
        self.end, self.standby = index, index + 1

    def run(self, time):
        for due, index, _ in [entry for entry in self.planned if entry[0] <= time]:
            self.furthest = max(self.furthest, index)
            self.begun += [(due, self.cues[index].number)] if self.cues[index].armed else []
        self.planned = [entry for entry in self.planned if entry[0] > time]


@pytest.mark.parametrize("seed", range(12))
def test_under_random_commands_and_crashes_only_what_was_fired_happens(seed):
    dice = random.Random(seed)
    cues = [
        Cue(
            str(number),
            actions=(SetValues(((dice.choice(LEVELS), number / 16),)),),
            wait=dice.choice([0, 0, 2, 5]),
            fade=dice.choice([0, 3]),
            follow=dice.choice(["", "", "start", "end"]),
            after=dice.choice([0, 1, 4]),
            armed=dice.random() < 0.85,
        )
        for number in range(1, 11)
    ]
    cues[-1] = cues[-1]._replace(armed=True)
    desk, book, switches = listed(*cues), Book(cues), {"/blackout": 0, "/freeze": 0}
    usual = {address: desk.send(address) for address in LEVELS}
    for _ in range(120):
        command = dice.choice(
            ["go"] * 5 + ["wait"] * 4 + ["start", "standby", "end", "latch", "crash"]
        )
        index = dice.randrange(len(cues))
        if command == "go" and book.standby < len(cues):
            desk.send("/go")
            book.fire(book.standby, desk.time)
        elif command == "start":
            desk.send(f"/cue/{index + 1}/start")
            book.fire(index, desk.time)
        elif command == "standby":
            desk.send("/cue/standby", str(index + 1))
            book.standby = index
        elif command == "end":
            desk.send(dice.choice(["/stop", "/panic"]))
            book.planned = []
        elif command == "latch":
            switches[address := dice.choice(list(switches))] ^= 1
            desk.send(address, switches[address])
        elif command == "crash":
            desk.start()
        desk.wait(1, step=1)
        book.run(desk.time)
        assert sorted(desk.heard) == sorted(book.begun)
        assert desk.send("/cue/standby") == (str(book.standby + 1) if book.standby < 10 else "")
        assert {address: desk.send(address) for address in switches} == switches
    # However it got there, the end of the show is the sum of all its cues.
    for _ in cues:
        desk.go(1)
    desk.wait(80, step=1)
    if book.standby < len(cues):
        ending = usual | {
            a: value for cue in cues if cue.armed for a, value in cue.actions[0].values
        }
        assert {address: desk.send(address) for address in LEVELS} == ending


@pytest.mark.parametrize("locked", [False, True])
def test_in_a_locked_show_a_nib_needs_the_trigger(tmp_path, locked):
    hands = studios.started("touch", tmp_path)
    hands.tab("show")
    hands.click("capture")
    if locked:
        hands.click("lock")
    hands.click("go")
    assert shows.tell(hands, "/cue/current") == ("" if locked else "1")
    hands.point(hands.widget("go"))
    hands.pulse("right", trigger=1.0)
    assert shows.tell(hands, "/cue/current") == "1"

"""Studios for tests to put scripted hands to."""

import contextlib
import time

from tests.support.flaws import real_tremor as real_tremor
from tests.support.imperfect import ImperfectHands
from tools.scripted import on_sheet, wavy
from vrcanvas import settings
from vrcanvas.app.player import Player
from vrcanvas.app.session import Session
from vrcanvas.devices.recording import Header
from vrcanvas.editor.messages import Open
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.shots.records import LANES
from vrcanvas.instruments.marionette.records import STRINGINGS
from vrcanvas.instruments.puppet.records import WIRINGS

BUILT_IN = 23  # clips


def started(style, folder, paths=(), tremor=None, side="right", **chosen):
    """In memory, with jobs done at once. `hands.effects` gathers what the studio asked for."""
    options = {f"vrcanvas-{name.replace('_', '-')}": value for name, value in chosen.items()}
    player, effects = Player(Header(options, str(folder))), []
    hands = ImperfectHands(
        player.studio, lambda *frame: effects.extend(player.step(*frame)), style, side, tremor
    )
    hands.player, hands.effects, hands.is_hasty = player, effects, True
    hands.frame(Open([str(path) for path in paths]))
    hands.settle()
    return hands


@contextlib.contextmanager
def live(style="mouse", paths=(), project=None, record=None, network=None):
    """With the real worker process and project file."""
    session = Session(settings.read(settings.user_file()), project, record, network)

    said = set()

    def drive(controls, events):
        session.step(controls, events)
        said.update(notice.text for notice, _ in session.studio.workspace.notices)
        time.sleep(0.01 if session.studio.workspace.busy else 0)

    with contextlib.closing(session):
        hands = ImperfectHands(session.studio, drive, style, seed=2)
        hands.session, hands.said = session, said
        hands.frame(Open([str(path) for path in paths]))
        hands.settle()
        yield hands


def until(hands, condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        hands.frame()
        time.sleep(0.01)


def line(down=0.3):
    return wavy(on_sheet(0.08, down), on_sheet(0.45, down), 20)


def names(hands):
    return [act.clip.name for _, act in sorted(hands.document[CLIPS].items())]


def notices(hands):
    return " | ".join(notice.text for notice, _ in hands.workspace.notices)


def ever_said(hands):
    """Every notice of a live studio, even those that went while a slow job was awaited."""
    return " | ".join(hands.said)


def shown(hands):
    stage = hands.engine.stage
    return stage.shown[stage.lead]


def document(hands):
    return hands.document


def played(hands, curve):
    return hands.canvas.easel.motions.played(curve).clip


def joined(hands, first="walk", second="run"):
    one = hands.draw(first, line())
    return one, hands.draw(second, wavy(hands.on_curve(one, 1.0), on_sheet(0.9, 0.5), 20))


def graph(hands, home="walk", back="turn", branch="run"):
    """A cycle of two curves, and a branch from the fork between them."""
    first = hands.draw(home, wavy(on_sheet(0.1, 0.25), on_sheet(0.55, 0.2), 15))
    start, fork = hands.on_curve(first, 0), hands.on_curve(first, 1)
    below = [on_sheet(0.56, 0.4), on_sheet(0.45, 0.6), on_sheet(0.2, 0.6), on_sheet(0.1, 0.45)]
    second = hands.draw(back, [fork, *below, start])
    return first, second, hands.draw(branch, wavy(fork, on_sheet(0.93, 0.15), 15))


def select(hands, curve, tab="clips"):
    hands.click("draw")
    hands.tap(hands.on_curve(curve, 0.62))
    hands.tab(tab)


@contextlib.contextmanager
def one_step(hands):
    """What is done inside is undone by one Undo, and redone by one Redo."""

    def edits():
        tables = document(hands).tables.items()
        return {name: dict(table) for name, table in tables if table and name != "state"}

    before = edits()
    yield
    after = edits()
    assert after != before
    hands.click("undo")
    assert edits() == before
    hands.click("redo")
    assert edits() == after


def export(hands, name, *buttons):
    """The `buttons` are pressed first: a format, or any of the options."""
    hands.click("export")
    for button in buttons:
        hands.click(button)
    if buttons and buttons[-1] not in (
        "bvh",
        "glb",
        "fbx",
        "mp4",
        "png",
    ):  # a format gives it the keyboard
        hands.click("field")
    hands.type(name)
    hands.click("accept")


def heard_lanes(hands):
    """The lanes that are in the chosen performer's mix, from the lowest."""
    return list(hands.engine.tracks.mixer.heard_of(hands.seat.performer).values())


def setup_of(hands, name):
    """The mapping or the strings of the track that has this name."""
    key = max(key for key, track in hands.document[LANES].items() if track.name == name)
    return hands.document[WIRINGS].get(key) or hands.document[STRINGINGS][key]


def company(hands):
    return hands.studio.company

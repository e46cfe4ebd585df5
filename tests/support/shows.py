"""Shows for tests: the demo, small ones, and a whole program that runs one."""

import contextlib
import functools
import subprocess
import sys
import time

from tests.support import osc, studios
from tools.running_show import soon
from vrcanvas import settings
from vrcanvas.app.loop import App
from vrcanvas.app.schema import SCHEMA
from vrcanvas.bridges import network
from vrcanvas.cli import demo
from vrcanvas.document import database
from vrcanvas.document.document import Document
from vrcanvas.editor.messages import NO_TICKET, Command, Opened, Perform, Reply
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import CLIPS, PERFORMERS
from vrcanvas.motion import builtin
from vrcanvas.motion.stance import Stance
from vrcanvas.show.cue import Cue, PlayClip, SetValues
from vrcanvas.show.records import CUES, SCREENS

demo_contents = functools.cache(demo.contents)


def in_demo(folder, style="mouse"):
    hands, document = studios.started(style, folder), Document()
    for change in demo_contents():
        document.apply(change)
    hands.frame(Opened("demo", document), Perform("", False))
    for _ in range(3):
        hands.settle()
    return hands


def with_cues(folder, cues, style="mouse"):
    """On the Show tab."""
    hands = studios.started(style, folder)
    hands.project.note(*(CUES.change(hands.project.new_id(), cue) for cue in cues))
    hands.tab("show")
    return hands


def saved(hands):
    """All that the project's file holds, but for where the show and the views are."""
    return [change for change in hands.project.contents() if change.table != "state"]


def tell(hands, address, value=None):
    """As OSC does, in one frame. It needs hands from `studios.started`; returns any reply."""
    first = len(hands.effects)
    hands.frame(Command(address, value, NO_TICKET))
    return next((sent.value for sent in hands.effects[first:] if isinstance(sent, Reply)), None)


def cues_of(hands):
    return sorted(hands.document[CUES].values(), key=lambda cue: cue.order)


def on_stage(hands):
    """The clip that each performer whom the audience sees is showing."""
    shown, offstage = hands.engine.stage.shown, hands.seen.offstage
    return {key: showing.act.clip for key, showing in shown.items() if key not in offstage}


def roles(hands):
    return dict(hands.studio.show.runner.staging.roles)


def sounding(hands):
    """The gain that the speaker is given for each of the cues' sounds."""
    levels = hands.studio.show.runner.levels
    return {sound: levels.gain(voice) for sound, voice in levels.voices.items()}


def sound_out(hands, speaker):
    """Give a speaker the tracks' sound, as the workstation does each frame. Returns its notices."""
    return speaker.update(hands.engine.tracks, hands.engine.transport, hands.time)


def armed_tracks(hands):
    return set(hands.engine.tracks.armed)


def disarm_all(hands):
    hands.engine.tracks.disarm_all()


def cued_tracks(hands):
    return set(hands.engine.tracks.cued)


def readout(hands):
    """The Show tab's two lines: the current cue, and what the show is doing."""
    return hands.editor.booth.readout()


def toggle_panel(hands, name):
    """As the Window menu and the hand's menu do."""
    hands.editor.actions.perform(f"panel:{name}")


def expected_bodies(hands):
    """Those that are sent to the GPU ahead of their cues."""
    return hands.studio.wardrobe.expected


def has_a_page_open(hands):
    return hands.editor.toolbox.page is not None


def coat_of(studio):
    """Of the animal that the gait has made of the chosen performer, once it has."""
    group = studio.host.toolbox.all["gait"].group
    return group and group.shape.coat


def sets(number, name="", **values):
    pairs = tuple((f"/{key.replace('_', '/')}", value) for key, value in values.items())
    return Cue(number, name, (SetValues(pairs),))


def small(path, cues=(), screens=(), more=()):
    """One performer, who stands idle in cue 1."""
    changes = [CLIPS.change(i, prepare(clip)) for i, clip in enumerate(builtin.clips()[:2], 1)]
    changes.append(PERFORMERS.change(3, Stance()))
    cues = [Cue("1", "Lights up", (PlayClip((3,), 1),)), *cues]
    changes += [CUES.change(10 + i, cue) for i, cue in enumerate(cues)]
    changes += [SCREENS.change(50 + i, screen) for i, screen in enumerate(screens)]
    database.create(path, [*changes, *more], SCHEMA)
    return path


@contextlib.contextmanager
def running(path, windowed=False, **flags):
    """In this process, at ten frames to its own second. `app.wait` runs it."""
    chosen = settings.read() | {"multisamples": "0", "win-size": "160 100", "win-origin": "0 600"}
    given = {"osc-port": "off"} | {name.replace("_", "-"): str(v) for name, v in flags.items()}
    clock = [0.0]
    app = App(
        chosen,
        Perform("", False),
        project=path,
        network=network.parse(chosen, given),
        windowed=windowed,
        clock=lambda: clock[0],
    )

    def wait(seconds=0.1, until=lambda: True):
        end, deadline = clock[0] + seconds - 1e-6, time.monotonic() + 30
        while clock[0] < end or not until():
            assert time.monotonic() < deadline, "it never happened"
            clock[0] += 0.1
            app.frame()
            assert not app.faults
            time.sleep(0.005)

    app.wait = wait
    with contextlib.closing(app):
        wait(until=lambda: not app.studio.workspace.busy)
        yield app


def until_drawn(app, since):
    """Until each screen that can open has drawn a frame that was made after a `perf_counter`."""
    reports = app.outputs.screens.reports
    soon(lambda: all(each.problem or each.vitals.drawn > since for each in reports()))


@contextlib.contextmanager
def program(path, *flags):
    """`vrcanvas show`, once it is ready. `.ask` sends OSC, and `.read` waits for a reply."""
    port = osc.free_port()
    words = ["show", path, "--headless", "--vr", "off", "--osc-port", port, *flags]
    command, peer = [sys.executable, "-m", "vrcanvas", *map(str, words)], osc.Peer(port)

    def read(address):
        peer.send(osc.message(address))
        deadline = time.monotonic() + 20
        while not (replies := peer.received()):
            assert time.monotonic() < deadline, "no reply came"
            time.sleep(0.01)
        return replies[0][1]

    # In a group of its own, which a test can signal as a terminal does.
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, process_group=0)
    with process, peer.socket:
        try:
            process.said = ""
            while "Ready" not in process.said:
                line = process.stdout.readline()
                assert line, "it ended"
                process.said += line
            process.read, process.ask = read, lambda *words: peer.send(osc.message(*words))
            yield process
        finally:
            process.terminate()

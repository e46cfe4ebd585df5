"""Inner values that tests of projects, exports and pictures need, each by one name."""

import pickle

from tests.support import studios
from vrcanvas.app.baking import StageState
from vrcanvas.app.worker import perform
from vrcanvas.instruments.canvas.records import FIGURES
from vrcanvas.instruments.canvas.tools.canvas import CanvasTools
from vrcanvas.jobs import Job


def chosen_motion(hands):
    """The clip that the chosen performer's source has made; None until it has."""
    act = hands.engine.casting.motion(hands.seat.performer)
    return act and act.clip


def plays_takes(hands, performer):
    return hands.engine.tracks.plays_takes(performer)


def keys_on(hands, curve):
    """The pins of the key poses on a curve."""
    return [
        figure.pin
        for figure in hands.document[FIGURES].values()
        if figure.pin and figure.pin.curve == curve
    ]


def wardrobe_of(hands):
    """The bodies that their frames name."""
    return hands.studio.wardrobe


def windows_in(overlay):
    return overlay.canvas.windows


def canvas_sheet(studio):
    return studio.host.toolbox.of(CanvasTools).sheet


def paused_at(hands, seconds):
    """The frame that the studio shows with its transport stopped there."""
    hands.scene.transport.playing = False
    hands.engine.playback.seek(seconds)
    hands.wait(1)
    return hands.seen


def played_from_the_start(hands, count):
    """The frames that the studio shows, once everyone has begun afresh."""
    scene = hands.scene
    scene.transport.playing = False
    hands.engine.playback.seek(0.0)
    for performer in hands.seen.performers:
        scene.casting.source_of(performer).restart(performer)
    hands.settle()
    frames, scene.transport.playing = [hands.seen], True
    while len(frames) < count:
        hands.frame()
        frames.append(hands.seen)
    return frames


def export(hands, name, *buttons):
    """From a studio in memory, which leaves files unwritten. Returns the warnings."""
    hands.effects.clear()
    studios.export(hands, name, *buttons)
    (job,) = [effect for effect in hands.effects if isinstance(effect, Job) and effect.writes]
    finished = perform(pickle.loads(pickle.dumps(job)))
    assert finished.error is None, finished.error
    return finished.result[1]


def stage_state(hands):
    """What an export of the stage is sent."""
    return StageState.of(hands.engine, hands.studio.show)


def mixer_of(hands):
    """What the operations on a shot are given."""
    return hands.engine.tracks.mixer


def frames_at(hands, times):
    """What the studio shows when it is paused at each, as it is in scrubbing."""
    hands.scene.transport.playing = False
    hands.settle()
    frames = []
    for time in times:
        hands.engine.playback.seek(float(time))
        frames.append(hands.engine.step(0.0))
    return frames


def stop_at_share(hands, share, performer):
    hands.engine.playback.seek_share(share, performer)
    hands.frame()


def length_of(hands, performer):
    """Seconds, of the clip that they play."""
    return hands.engine.stage.act_of(performer).clip.duration

"""Probes of a whole studio, for what no frame or panel shows."""

from vrcanvas.app import thumbnail_maker
from vrcanvas.engine.stopwatch import Stopwatch


def driven(hands):
    """The performers whom an instrument is moving."""
    return set(hands.engine.stage.driven)


def is_playing(hands):
    return hands.scene.transport.playing


def is_recording(hands):
    return hands.studio.recording


def has_armed_tracks(hands):
    return bool(hands.engine.tracks.armed)


def contain_faults(hands):
    """As a real studio does. Returns the list that they are noted in."""
    hands.studio.faults.contained = True
    return hands.studio.faults.seen


def source_named(hands, name):
    return hands.scene.casting.sources[name]


def time_with(hands, clock):
    hands.engine.stopwatch = Stopwatch(clock)
    return hands.engine.stopwatch


def add_to_palette(hands, act):
    return hands.editor.palette.add(act, "open")


def spliced(hands):
    """How many curves the canvas's selection runs along."""
    return len(hands.canvas.easel.spans)


def unlock(hands):
    hands.editor.booth.pages.lock(False)


def pictured_clips(hands):
    """Make the pictures that the library waits for, as a window would. Returns their keys."""
    thumbnails = hands.editor.palette.thumbnails
    wanted = list(thumbnails.wanted)
    thumbnail_maker.make_now(thumbnails)
    hands.wait(0.1)
    return wanted


def thumbnails_of(hands):
    return hands.editor.palette.thumbnails

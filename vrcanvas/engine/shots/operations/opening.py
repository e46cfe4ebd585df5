"""Opening a strip's source in its instrument, and coming back to the shot."""

from vrcanvas.engine.records import CHOICES
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.records import LANES, ONLY, OPEN_STRIP, STRIPS


def open_source(mixer: Mixer, key: int) -> None:
    """Its performer is given to its instrument, while the rest of the shot plays on."""
    close_source(mixer)
    document, strip = mixer.project.document, mixer.strips[key]
    if (maker := mixer.supply.maker(strip)) is None or maker.lacks(strip):
        return
    performer = document[LANES][strip.lane].owner
    (edited, changes), choice = maker.opened(strip, mixer.casting.saved(performer))
    opening = [
        STRIPS.change(key, edited),
        OPEN_STRIP.change(ONLY, key),
        CHOICES.change(performer, choice),
    ]
    mixer.project.command("open a strip", [*changes, *opening])
    mixer.casting.release(performer)
    mixer.casting.sync()


def close_source(mixer: Mixer) -> None:
    """The strip keeps whatever its instrument now has, and its performer plays their lanes."""
    mixer.casting.sync()
    document = mixer.project.document
    if (key := document[OPEN_STRIP].get(ONLY)) is None:
        return
    changes = [OPEN_STRIP.change(ONLY, None)]
    if (strip := mixer.strips.get(key)) and (maker := mixer.supply.maker(strip)):
        performer = document[LANES][strip.lane].owner
        edited, more = maker.closed(strip, mixer.casting.saved(performer))
        changes += [*more, STRIPS.change(key, edited), *mixer.casting.with_takes(performer)]
    mixer.project.command("go back to the shot", changes)
    mixer.casting.sync()

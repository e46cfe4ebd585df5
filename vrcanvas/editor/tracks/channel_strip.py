"""The chosen track's own controls."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from vrcanvas.editor.buttons import buttons
from vrcanvas.editor.dialog import RIGHT_EDGE
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.records import RIGS, TAKES
from vrcanvas.instruments.marionette.tools.page import StringsPage
from vrcanvas.instruments.puppet.tools.links_page import LinksPage

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio


def _choose_take(studio: Studio, key: int) -> None:
    mixer, reels = studio.tracks.mixer, studio.workspace.document[TAKES]
    labels = {
        str(take): f"Take {number} · {reels[take].span[1] - reels[take].span[0]:.1f} s"
        for number, take in enumerate(mixer.takes[key], start=1)
    }

    def chosen(take: str) -> None:
        mixer.edit(key, "choose a take", take=int(take))

    studio.show(Picker("Which take?", labels, str(mixer.shown[key].take), chosen))


def _choose_part(studio: Studio, key: int) -> None:
    mixer, track = studio.tracks.mixer, studio.tracks.mixer.shown[key]
    parts = {
        part: part.capitalize() for part in studio.workspace.document[RIGS][track.performer].parts
    }

    def chosen(part: str) -> None:
        mixer.edit(key, "limit a track", part=part)

    studio.show(Picker("Which part?", parts, track.part, chosen))


def draw_levels(studio: Studio, ui: Ui, row: Row, key: int) -> None:
    mixer = studio.tracks.mixer
    track, takes, edit = mixer.shown[key], mixer.takes.get(key, []), partial(mixer.edit, key)
    text = (
        f"Take {takes.index(track.take) + 1} of {len(takes)}" if track.take in takes else "No take"
    )
    if ui.button("take", row.take(140), text, "Choose among its takes", enabled=len(takes) > 1):
        _choose_take(studio, key)
    share = ui.slider("weight", row.take(190), f"Weight {track.weight:.0%}", track.weight)
    if share is not None:
        edit("weight a track", ui.press, weight=round(share * 20) / 20)
    earlier = ui.button("earlier", row.take(), "−", "One frame earlier", repeats=True)
    if ui.button(
        "offset", row.take(118), f"{track.offset:+.2f} s", "Its offset; press to clear it"
    ):
        edit("shift a track", offset=0.0)
    later = ui.button("later", row.take(), "+", "One frame later", repeats=True)
    if later != earlier:
        frames = 1 if later else -1
        edit("shift a track", ui.press, offset=(round(track.offset * FPS) + frames) / FPS)
    hint = "Add its movement to the tracks before it, instead of replacing theirs"
    if ui.button("additive", row.until(RIGHT_EDGE), "Additive", hint, on=track.additive):
        edit("change how a track mixes", additive=not track.additive)


def draw_rest(studio: Studio, ui: Ui, row: Row, key: int) -> None:
    mixer, track = studio.tracks.mixer, studio.tracks.mixer.shown[key]
    if track.wiring:
        if ui.button("mapping", row.take(118), "Mapping…", "Change what each hand plays, and how"):
            studio.show(LinksPage(studio, key))
    elif track.source == "marionette":
        if ui.button("strings", row.take(118), "Strings…", "Change its strings, and how it moves"):
            studio.show(StringsPage(studio, key))
    elif ui.button("part", row.take(118), track.part.capitalize(), "The part of the body it plays"):
        _choose_part(studio, key)
    hint = "Move it down the list, so that it has the say over the next track"
    if ui.button("lower", row.take(), "↓", hint, enabled=key != next(reversed(mixer.shown))):
        mixer.move(key, 1)
    buttons(studio, ui, row, {"delete": 78, "latch": 70, "rest": 62})

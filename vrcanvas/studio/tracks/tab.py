"""The Tracks tab, which takes the whole board: the timeline, the chosen track, and a monitor."""

from __future__ import annotations

import functools
import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from vrcanvas.controls.parameters import MOUSE_PLAYS
from vrcanvas.controls.space import clamp
from vrcanvas.formats.sound import PEAKS_A_SECOND, Sound
from vrcanvas.stage.take import FPS
from vrcanvas.stage.tracks.track import Track
from vrcanvas.studio.buttons import buttons
from vrcanvas.studio.dialog import LAST_ROW, RIGHT_EDGE
from vrcanvas.studio.picker import Picker
from vrcanvas.studio.tracks.links_page import LinksPage
from vrcanvas.studio.widgets import BUTTON, GAP, MARGIN, Rect, Row, Ui, Widget

if TYPE_CHECKING:
    from vrcanvas.studio.studio import Studio

PITCH, LANES, BARS = BUTTON + GAP, 4, 234
RULER = Rect(MARGIN + 334, MARGIN + BUTTON + 10, RIGHT_EDGE - MARGIN - 334, BUTTON)
FIRST_ROW = LAST_ROW - 3 * PITCH
MONITOR = Rect(MARGIN, FIRST_ROW, 324, 3 * PITCH - GAP)
SLACK = 14.0  # millimetres that a press on a lane may wander before it is a drag


@functools.lru_cache(maxsize=4)
def _waveform(sound: Sound | None, start: float, length: float) -> tuple[float, ...]:
    if sound is None:
        return ()
    edges = ((start + np.arange(BARS + 1) * length / BARS) * PEAKS_A_SECOND).astype(int)
    peaks, edges = sound.peaks[: edges[-1] + 1], edges[:-1]
    edges = edges[edges < len(peaks)]
    return tuple(np.maximum.reduceat(peaks, edges).tolist()) if len(edges) else ()


def clock(seconds: float, places: int = 0) -> str:
    minutes, rest = divmod(round(seconds, places), 60)
    return f"{minutes:.0f}:{rest:0{2 + places + bool(places)}.{places}f}"


class Tab:
    def __init__(self, studio: Studio) -> None:
        self._studio, self._tracks = studio, studio.tracks
        self._page, self._followed = 0, self._tracks.mixer.chosen
        self._window = (0.0, 1.0)
        self._dragged: tuple[float, float, bool] | None = (
            None  # where from, the offset, and if it has
        )

    def _share(self, time: float) -> float:
        return clamp((time - self._window[0]) / self._window[1], 0.0, 1.0)

    def _over(self, kind: str, first: float, last: float, y: float, height: float) -> Widget:
        left, right = (round(2 * RULER.width * self._share(time)) / 2 for time in (first, last))
        return Widget(kind, Rect(RULER.x + left, y, right - left, height))

    def draw(self, ui: Ui, scroll: float) -> None:
        studio, tracks, mixer = self._studio, self._tracks, self._tracks.mixer
        timeline, keys, spot = tracks.timeline, list(mixer.shown), ui.pointer.spot
        if ui.held is None:
            self._window, self._dragged = timeline.window(mixer.seconds), None
        if scroll and RULER.holds(spot):
            timeline.magnify(1.5**scroll)
        elif spot and ui.pointer.on_panel and spot[1] < FIRST_ROW:
            self._page -= round(scroll)
        if mixer.chosen != self._followed and mixer.chosen:
            self._page, self._followed = keys.index(mixer.chosen) // LANES, mixer.chosen
        pages = max(-(-len(keys) // LANES), 1)
        self._page = int(clamp(self._page, 0, pages - 1))

        self._ruler(ui)
        for index, key in enumerate(keys[self._page * LANES :][:LANES], start=1):
            self._lane(ui, Row(MARGIN, RULER.y + index * PITCH), key, mixer.shown[key])
        if not keys:
            prompt = "Press + Track. Legs come first, as they carry the body; then spine and arms."
            ui.show(
                "caption", Rect(MARGIN, RULER.y + 2 * PITCH, RIGHT_EDGE - MARGIN, BUTTON), prompt
            )
        height = PITCH * (min(len(keys) - self._page * LANES, LANES) + 1) - GAP
        start, length = self._window
        beats = timeline.beat * 4 ** max(math.ceil(math.log(length / timeline.beat / 40, 4)), 0)
        lines, values = (
            RULER._replace(y=RULER.y + 28, height=height - 28),
            (-start % beats / length, beats / length),
        )
        ui.panel.widgets.append(Widget("beats", lines, values=values))
        if span := timeline.span:
            ui.panel.overlay.append(self._over("span", *span, RULER.y, height))
        ui.panel.overlay.append(
            self._over("playhead", timeline.time, timeline.time, RULER.y, height)
        )

        ui.panel.monitor = MONITOR
        ui.show("aside", Rect(MARGIN, FIRST_ROW - 30, 324, 28), "The audience's view")
        self._chosen(ui)
        marks = {"mark-in": 60, "mark-out": 60, "unmark": 60, "punch": 78, "metronome": 72}
        widths = marks | {"half-speed": 118, "options": 110, "sound": 102}
        buttons(studio, ui, Row(RULER.x, FIRST_ROW + 2 * PITCH), widths)
        row = Row(MARGIN, LAST_ROW)
        buttons(studio, ui, row, {"add-track": 118, "keep": 110})
        if ui.button(
            "tracks-next",
            row.take(84),
            f"{self._page + 1} / {pages}",
            "Next page of tracks",
            enabled=pages > 1,
        ):
            self._page = (self._page + 1) % pages
        self._transport(ui, row)

    def draw_strip(self, ui: Ui) -> None:
        """Under the stage, at a desk."""
        mixer, top = self._tracks.mixer, Row(MARGIN, MARGIN)
        self._window = self._tracks.timeline.window(mixer.seconds)
        buttons(self._studio, ui, top, {"rest": 124, "latch": 94, "punch": 94})
        self._ruler(ui, RULER._replace(y=MARGIN))
        time = self._tracks.timeline.time
        ui.panel.overlay.append(self._over("playhead", time, time, MARGIN, BUTTON))
        if (key := mixer.chosen) is not None:
            self._lane(ui, Row(MARGIN, MARGIN + PITCH), key, mixer.shown[key])
        row = Row(MARGIN, MARGIN + 2 * PITCH)
        buttons(self._studio, ui, row, {"add-track": 118})
        self._mouse(ui, row, 200)
        self._transport(ui, row)

    def _ruler(self, ui: Ui, rect: Rect = RULER) -> None:
        tracks, (start, length) = self._tracks, self._window
        sound, places = tracks.mixer.sound, int(length < 8)
        text = clock(start, places) + (f"  {sound.name}" if sound else "")
        widget = Widget(
            "wave",
            rect,
            text,
            "ruler",
            detail=clock(start + length, places),
            values=_waveform(sound, start, length),
        )
        ui.control(widget, "Drag to move the playhead; scroll to zoom.")
        if ui.held == "ruler" and ui.pointer.spot:
            tracks.seek(start + length * clamp((ui.pointer.spot[0] - rect.x) / rect.width, 0, 1))

    def _lane(self, ui: Ui, row: Row, key: int, track: Track) -> None:
        tracks, mixer, name = self._tracks, self._tracks.mixer, track.name
        if ui.button(
            f"track:{name}",
            row.take(126),
            name,
            f"{name}: choose this track",
            on=key == mixer.chosen,
        ):
            mixer.choose(key)
        armed, plays = key in tracks.armed, track.source != "clip"
        if ui.button(
            f"arm:{name}",
            row.take(),
            "Arm",
            "Play this track live, ready to record",
            on=armed,
            enabled=plays,
            kind="record",
        ):
            tracks.arm(key, not armed)
        for field, hint in (
            ("mute", "Leave this track out"),
            ("solo", "Play only the tracks that are soloed"),
        ):
            if ui.button(
                f"{field}:{name}", row.take(), field.title(), hint, on=(on := getattr(track, field))
            ):
                mixer.edit(key, f"{field} a track", **{field: not on})

        reel, takes = (
            self._studio.workspace.document.reels.get(track.take or 0),
            mixer.takes.get(key, []),
        )
        times = (*reel.span, *(time for loss in reel.losses[:200] for time in loss)) if reel else ()
        text = (
            f"Take {takes.index(track.take or 0) + 1}"
            if reel and plays
            else name
            if reel
            else "No take yet"
        )
        text += " · a hand was lost" * bool(reel and reel.losses)
        shares = tuple(self._share(time + track.offset) for time in times)
        lane = Widget(
            "lane",
            RULER._replace(y=row.y),
            text,
            f"lane:{name}",
            on=key in mixer.heard,
            values=shares,
        )
        if ui.control(lane, "Drag the take to make it earlier or later.") and ui.pointer.spot:
            mixer.choose(key)
            self._dragged = (ui.pointer.spot[0], track.offset, False)
        if ui.held == lane.name and self._dragged and ui.pointer.spot and reel:
            x, offset, moved = self._dragged
            if moved or abs(ui.pointer.spot[0] - x) > SLACK:
                self._dragged = (x, offset, True)
                offset += clamp((ui.pointer.spot[0] - x) / RULER.width, -1, 1) * self._window[1]
                mixer.edit(key, "shift a track", ui.press, offset=round(offset * FPS) / FPS)
        if key in tracks.recorder.passes and not tracks.recorder.counting:
            taken = self._over("taken", tracks.recorder.begin, tracks.timeline.time, row.y + 38, 16)
            ui.panel.overlay.append(taken)

    def _chosen(self, ui: Ui) -> None:
        studio, mixer = self._studio, self._tracks.mixer
        first, second = Row(RULER.x, FIRST_ROW), Row(RULER.x, FIRST_ROW + PITCH)
        if (key := mixer.chosen) is not None:
            track = mixer.shown[key]
            ui.show("aside", Rect(RULER.x, FIRST_ROW - 30, RULER.width, 28), track.name)
            self._levels(ui, first, key, track)
            if track.wiring and ui.button(
                "mapping", second.take(118), "Mapping…", "Change what each hand plays, and how"
            ):
                studio.show(LinksPage(studio, key))
            elif not track.wiring and ui.button(
                "part",
                second.take(118),
                track.part.capitalize(),
                "Choose which part of the body it plays",
            ):
                parts = {
                    part: part.capitalize()
                    for part in studio.workspace.document.rigs[track.performer].parts
                }
                studio.show(
                    Picker(
                        "Which part?",
                        parts,
                        track.part,
                        lambda part: mixer.edit(key, "limit a track", part=part),
                    )
                )
            later = key != next(reversed(mixer.shown))
            if ui.button(
                "lower",
                second.take(),
                "↓",
                "Move it down, so that it lies over the next track",
                enabled=later,
            ):
                mixer.move(key, 1)
            buttons(studio, ui, second, {"delete": 78, "latch": 70, "rest": 62})
        second.x = RIGHT_EDGE - 284
        self._mouse(ui, second, 166)
        number = (
            list(studio.stage.performers).index(studio.stage.active) + 1
            if studio.stage.active
            else 0
        )
        buttons(
            studio,
            ui,
            second,
            {"next-performer": 112},
            label=f"Cast {number} / {len(studio.stage.performers)}",
        )

    def _mouse(self, ui: Ui, row: Row, width: float) -> None:
        workspace = self._studio.workspace
        if workspace.in_vr:
            row.take(width)
        else:
            buttons(
                self._studio,
                ui,
                row,
                {"mouse": width},
                label=f"Mouse: {workspace.value(MOUSE_PLAYS)}",
            )

    def _levels(self, ui: Ui, row: Row, key: int, track: Track) -> None:
        mixer = self._tracks.mixer
        takes, edit = mixer.takes.get(key, []), partial(mixer.edit, key)
        text = (
            f"Take {takes.index(track.take) + 1} of {len(takes)}"
            if track.take in takes
            else "No take"
        )
        if ui.button(
            "take", row.take(140), text, "Choose among this track's takes", enabled=len(takes) > 1
        ):
            reels = self._studio.workspace.document.reels
            labels = {
                str(own): f"Take {n} · {np.ptp(reels[own].span):.1f} s"
                for n, own in enumerate(takes, start=1)
            }
            self._studio.show(
                Picker(
                    "Which take?",
                    labels,
                    str(track.take),
                    lambda own: edit("choose a take", take=int(own)),
                )
            )
        if (
            share := ui.slider("weight", row.take(190), f"Weight {track.weight:.0%}", track.weight)
        ) is not None:
            edit("weight a track", ui.press, weight=round(share * 20) / 20)
        earlier = ui.button("earlier", row.take(), "−", "One frame earlier", repeats=True)
        if ui.button(
            "offset", row.take(118), f"{track.offset:+.2f} s", "Its time offset; press to clear it"
        ):
            edit("shift a track", offset=0.0)
        if frames := ui.button("later", row.take(), "+", "One frame later", repeats=True) - earlier:
            edit("shift a track", ui.press, offset=(round(track.offset * FPS) + frames) / FPS)
        hint = "Add its movement to the tracks before it, instead of replacing theirs"
        if ui.button("additive", row.until(RIGHT_EDGE), "Additive", hint, on=track.additive):
            edit("change how a track mixes", additive=not track.additive)

    def _transport(self, ui: Ui, row: Row) -> None:
        widths = {"rewind": 60, "play": 88, "loop": 72, "record": 92}
        buttons(self._studio, ui, row, widths, space=4)
        ui.show("readout", row.until(RIGHT_EDGE), *self.readout())

    def readout(self) -> tuple[str, str]:
        tracks, timeline = self._tracks, self._tracks.timeline
        names = ", ".join(self._studio.workspace.document.tracks[key].name for key in tracks.armed)
        if tracks.recorder.counting:
            beats = math.ceil((tracks.recorder.begin - timeline.time) / timeline.beat - 1e-6)
            return f"Recording in {beats}", names
        title = (
            f"Recording {names}"
            if tracks.recording
            else f"Rehearsing {names}"
            if names
            else "The mix"
        )
        return title, f"{clock(max(timeline.time, 0), 2)} / {clock(tracks.mixer.seconds, 2)}"

    def hint(self) -> str:
        workspace, puppets = self._studio.workspace, self._tracks.puppets
        if not puppets:
            return "Add or arm a track, and press Record. Flatten puts the mix on the palette."
        about = next(iter(puppets.values())).puppeteer.wiring.about
        if workspace.in_air:
            return f"{about}. Grip to hold. The lower button records; the stick steers."
        return f"{about}. Drag the stage to tilt and raise, right-drag to twist, scroll to push."

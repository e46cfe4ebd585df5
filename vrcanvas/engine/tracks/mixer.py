"""The project's tracks: which are heard, and every edit to them."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from vrcanvas import files
from vrcanvas.document.tables import Change
from vrcanvas.engine.act import Act
from vrcanvas.engine.records import PERFORMERS, RIGS, SOUNDS, TAKES, TRACKS
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.tracks import bounce
from vrcanvas.engine.tracks.mix import Mix, TakeLayer
from vrcanvas.engine.tracks.takes import Take
from vrcanvas.engine.tracks.track import Rig, Track, rig_for
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats import sound
from vrcanvas.instruments.marionette import usual
from vrcanvas.instruments.puppet.links import Wiring
from vrcanvas.jobs import Lane
from vrcanvas.motion.conform import obstacle


class Mixer:
    """Edits the project's tracks, and works out which of them play in the mix."""

    def __init__(self, workspace: Workspace, stage: Stage) -> None:
        self._workspace, self._stage = workspace, stage
        self._chosen: int | None = None
        self._seen: object = None
        self.tracks: dict[int, dict[int, Track]] = {}  # by performer, from the lowest
        self.heard: dict[int, TakeLayer] = {}  # by track
        self.takes: dict[int, list[int]] = {}  # by track
        self.seconds = 0.0  # until the last take or the sound ends

    def sync(self) -> None:
        document, revisions = self._workspace.document, self._workspace.project.revisions
        seen = [revisions[table] for table in ("tracks", "reels", "performers", "sounds")]
        if seen == self._seen:
            return
        self._seen, self.tracks, self.heard, self.takes = seen, {}, {}, {}
        for key, track in sorted(document[TRACKS].items(), key=lambda item: item[1].order):
            if track.performer in document[PERFORMERS]:
                self.tracks.setdefault(track.performer, {})[key] = track
        for key, reel in sorted(document[TAKES].items()):
            self.takes.setdefault(reel.track, []).append(key)
        for tracks in self.tracks.values():
            solo = any(track.solo for track in tracks.values())
            for key, track in tracks.items():
                if track.take in document[TAKES] and (track.solo if solo else not track.mute):
                    self.heard[key] = TakeLayer(
                        document[RIGS][track.performer], track, document[TAKES][track.take]
                    )
        sounds = (audio.seconds for audio in document[SOUNDS].values())
        self.seconds = max((self.end_of(self.heard), *sounds))

    @property
    def shown(self) -> dict[int, Track]:
        """The active performer's."""
        return self.tracks.get(self._stage.active or 0, {})

    @property
    def chosen(self) -> int | None:
        return self._chosen if self._chosen in self.shown else next(reversed(self.shown), None)

    @property
    def sound(self) -> sound.Sound | None:
        return next(iter(self._workspace.document[SOUNDS].values()), None)

    def choose(self, key: int) -> None:
        self._chosen = key

    def end_of(self, tracks: Iterable[int]) -> float:
        layers = (self.heard[key] for key in tracks if key in self.heard)
        return max((0.0, *(layer.track.offset + layer.reel.span[1] for layer in layers)))

    def playing(self, only: set[int] | None) -> dict[int, TakeLayer]:
        return self.heard if only is None else {k: v for k, v in self.heard.items() if k in only}

    def mix(self, live: dict[int, TakeLayer] | None = None, only: set[int] | None = None) -> Mix:
        """`live` layers stand in for their tracks' takes. Of the rest, `only` some may play."""
        document, heard = self._workspace.document, self.playing(only) | (live or {})
        every = {
            performer: [heard[key] for key in tracks if key in heard]
            for performer, tracks in self.tracks.items()
            if performer in self._stage.performers
        }
        layers = {performer: stack for performer, stack in every.items() if stack}
        return Mix({key: document[RIGS][key] for key in layers}, layers, dict(document[PERFORMERS]))

    def edit(self, key: int, label: str, group: object = None, **fields: Any) -> None:
        track = self._workspace.document[TRACKS][key]
        if (changed := track._replace(**fields)) != track:
            self._workspace.project.command(label, [TRACKS.change(key, changed)], group)
            self.sync()

    def _with_rig(self, then: Callable[[int, Rig], None]) -> None:
        """A performer's tracks keep the body that they had when the first was added."""
        workspace, performer, lead = self._workspace, self._stage.active, self._stage.lead
        if performer is None or lead is None:
            return
        if self.shown:
            then(performer, workspace.document[RIGS][performer])
        else:
            act = self._stage.driven.get(performer, lead).act
            workspace.start(rig_for, act, then=partial(then, performer), lane=Lane.QUICK)

    def _add(self, key: int, track: Track, rig: Rig, *more: Change) -> None:
        document = self._workspace.document
        others = [
            other for other in document[TRACKS].values() if other.performer == track.performer
        ]
        name = files.unused(track.name, {other.name for other in others})
        orders = [other.order for other in others] or [0.0]
        # A whole body's clip would hide whatever lay under it.
        track = track._replace(name=name, order=min(orders) - 1 if more else max(orders) + 1)
        rigged = [] if others else [RIGS.change(track.performer, rig)]
        self._workspace.project.command("add a track", [*rigged, *more, TRACKS.change(key, track)])
        self._chosen = key
        self.sync()

    def add(self, source: Wiring | str, then: Callable[[int], object], name: str = "") -> None:
        """A puppet by its mapping, or "marionette", or "stage"."""

        def rigged(performer: int, rig: Rig) -> None:
            key = self._workspace.project.new_id()
            if isinstance(source, Wiring):
                track = Track(performer, source.name, "puppet", 0, source, additive=source.additive)
            else:
                strings = usual.strings_of(rig.armature) if source == "marionette" else ()
                track = Track(performer, name or source.title(), source, 0, strings=strings)
            self._add(key, track, rig)
            then(key)

        self._with_rig(rigged)

    def add_clip(self, act: Act) -> None:
        workspace = self._workspace

        def rigged(performer: int, rig: Rig) -> None:
            def conformed(reel: Take) -> None:
                take = workspace.project.new_id()
                track = Track(performer, act.clip.name, "clip", 0, take=take)
                self._add(reel.track, track, rig, TAKES.change(take, reel))

            if problem := obstacle(rig.act.clip, act.clip):
                workspace.tell(f"{act.clip.title} cannot be a track here: {problem}.", True)
            else:
                workspace.start(
                    bounce.as_take,
                    workspace.project.new_id(),
                    rig,
                    act,
                    then=conformed,
                    lane=Lane.QUICK,
                )

        self._with_rig(rigged)

    def move(self, key: int, places: int) -> None:
        keys = list(self.shown)
        if 0 <= (index := keys.index(key) + places) < len(keys):
            pairs = ((key, keys[index]), (keys[index], key))
            changes = [
                TRACKS.change(a, self.shown[a]._replace(order=self.shown[b].order))
                for a, b in pairs
            ]
            self._workspace.project.command("move a track", changes)
            self.sync()

    def delete(self, key: int) -> None:
        performer = self._workspace.document[TRACKS][key].performer
        changes = [TAKES.change(take, None) for take in self.takes.get(key, ())]
        if len(self.tracks[performer]) == 1:
            changes.append(RIGS.change(performer, None))
        self._workspace.project.command("delete a track", [TRACKS.change(key, None), *changes])
        self.sync()

    def open_sound(self, path: Path | None) -> None:
        """It replaces any other; None only removes that."""
        workspace = self._workspace

        def read(new: sound.Sound | None) -> None:
            changes = [SOUNDS.change(key, None) for key in workspace.document[SOUNDS]]
            changes += [SOUNDS.change(workspace.project.new_id(), new)] if new else []
            workspace.project.command("change the sound", changes)

        if path:
            workspace.start(sound.read, path, then=read)
        elif self.sound:
            read(None)

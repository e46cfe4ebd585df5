"""The project's tracks, and which of them are heard."""

from collections.abc import Iterable

from vrcanvas.engine.casting import Casting
from vrcanvas.engine.records import PERFORMERS, RIGS, SOUNDS, TAKES, TRACKS
from vrcanvas.engine.tracks.mix import MixedTake
from vrcanvas.engine.tracks.track import Track
from vrcanvas.engine.tracks.track_source import TrackSource
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats.sound import Sound


class Mixer:
    """Sorts the project's tracks and takes, and works out which are neither muted nor left out."""

    def __init__(self, workspace: Workspace, casting: Casting) -> None:
        self._workspace, self.casting = workspace, casting
        self._seen: object = None
        self.sources: dict[str, TrackSource] = {}  # that tracks can be played with, by name
        self.tracks: dict[int, dict[int, Track]] = {}  # by performer, from the lowest
        self.heard: dict[int, MixedTake] = {}  # by track
        self.takes: dict[int, list[int]] = {}  # by track
        self.seconds = 0.0  # until the last take or the sound ends

    def sync(self) -> None:
        document, revisions = self._workspace.document, self._workspace.project.revisions
        every = self.casting.sources.items()
        self.sources = {name: source for name, source in every if isinstance(source, TrackSource)}
        seen = [revisions[table.name] for table in (TRACKS, TAKES, PERFORMERS, SOUNDS)]
        if seen == self._seen:
            return
        self._seen, self.tracks, self.heard, self.takes = seen, {}, {}, {}
        for key, track in sorted(document[TRACKS].items(), key=lambda item: item[1].order):
            if track.performer in document[PERFORMERS]:
                self.tracks.setdefault(track.performer, {})[key] = track
        for key, take in sorted(document[TAKES].items()):
            self.takes.setdefault(take.track, []).append(key)
        for performer, tracks in self.tracks.items():
            for key, track in tracks.items():
                if track.take in document[TAKES] and not self.is_silenced(key):
                    take = document[TAKES][track.take]
                    self.heard[key] = MixedTake(document[RIGS][performer], track, take)
        self.seconds = max(self.end_of(self.heard), self.sound.seconds if self.sound else 0.0)

    def is_silenced(self, key: int) -> bool:
        """Whether a track is muted, or left out by another's solo."""
        track = self._workspace.document[TRACKS][key]
        if any(other.solo for other in self.of(track.performer).values()):
            return not track.solo
        return track.mute

    def of(self, performer: int | None) -> dict[int, Track]:
        return self.tracks.get(performer or 0, {})

    def heard_of(self, performer: int | None) -> dict[int, MixedTake]:
        return {key: self.heard[key] for key in self.of(performer) if key in self.heard}

    @property
    def sound(self) -> Sound | None:
        return next(iter(self._workspace.document[SOUNDS].values()), None)

    def end_of(self, tracks: Iterable[int]) -> float:
        return max((0.0, *(self.heard[key].end for key in tracks if key in self.heard)))

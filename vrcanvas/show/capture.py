"""Cue actions that would put the stage back as it stands."""

from collections.abc import Iterable
from typing import NamedTuple

from vrcanvas.controls import parameters
from vrcanvas.controls.parameters import Parameter
from vrcanvas.document.tables import Change
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import CLIP
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.records import CLIPS, PERFORMERS, PROPS
from vrcanvas.show import cue
from vrcanvas.show.cue import CueAction
from vrcanvas.show.cue_state import BODY, TRACK, Role
from vrcanvas.show.staging import Staging

CAPTURED_KINDS = (cue.SetCast, cue.SetScenery, cue.PlayClip, cue.PlayTracks, cue.HandOver)


class Captured(NamedTuple):
    """The whole stage as cue actions, and the clips that they need put in the library."""

    actions: tuple[CueAction, ...]
    new_clips: list[Change]


def _is_same_motion(known: Act, act: Act) -> bool:
    """A clip that has yet to be prepared is not playing, and so is left unread."""
    return known.is_prepared and known.body is act.body and known.clip.root is act.clip.root


class StageCapture:
    """Reads the stage, and says in cue actions how it stands."""

    def __init__(self, engine: Engine, staging: Staging) -> None:
        self._workspace, self._stage, self._casting, _ = engine.scene
        self._tracks, self._bodies, self._staging = engine.tracks, engine.bodies, staging

    def values(self, chosen: Iterable[Parameter]) -> cue.SetValues:
        pairs = ((parameter, self._workspace.value(parameter)) for parameter in chosen)
        return cue.SetValues(
            tuple((item.address, float(value) if item.range else value) for item, value in pairs)
        )

    def cast(self) -> cue.SetCast:
        marks = sorted(self._workspace.document[PERFORMERS].items())
        on_stage = tuple((key, mark) for key, mark in marks if key not in self._stage.offstage)
        return cue.SetCast(on_stage, self._stage.lead or 0)

    def scenery(self) -> cue.SetScenery:
        props = sorted(self._workspace.document[PROPS].items())
        return cue.SetScenery(tuple((key, prop.mark) for key, prop in props))

    def _role(self, performer: int, clips: list[Change]) -> Role:
        tracks, roles, choice = self._tracks, self._staging.roles, self._casting.choices[performer]
        armed = tracks.played_live(performer)
        if performer in roles and (not armed or {*roles[performer].live_tracks} == {*armed}):
            return roles[performer]
        heard = tuple(key for key in tracks.mixer.heard_of(performer) if key not in armed)
        if armed or (heard and tracks.plays_takes(performer)):
            first, *also = armed or [0]
            return Role(TRACK, first, layers=heard, also=tuple(also))
        if self._bodies.state_of(self._stage.number(performer)) == "live":
            return Role(BODY, understudy=choice.clip)
        if (source := self._casting.source_of(performer)).label:
            return Role(source.name, source.cue_key(choice) or 0)
        is_in_library = choice.source == CLIP and choice.clip in self._workspace.document[CLIPS]
        clip = choice.clip if is_in_library else self._kept_clip(performer, clips)
        return Role(CLIP, clip, self._workspace.value(parameters.LOOP))

    def _kept_clip(self, performer: int, clips: list[Change]) -> int:
        """A selection is kept as a clip, so that later edits do not change the show."""
        act = self._stage.performers[performer].act
        for key, known in self._workspace.document[CLIPS].items():
            if _is_same_motion(known, act):
                return key
        clips += self._workspace.new_clips([act])
        return int(clips[-1].key)

    def everything(self) -> Captured:
        on_stage, clips = self.cast(), list[Change]()
        alike: dict[Role, list[int]] = {}
        for performer, _ in on_stage.marks:
            alike.setdefault(self._role(performer, clips), []).append(performer)
        found: list[CueAction] = []
        for role, performers in alike.items():
            if role.source == CLIP:
                found.append(cue.PlayClip(tuple(performers), role.key, role.loop))
                continue
            if role.layers:
                found.append(cue.PlayTracks(performers[0], role.layers))
            if role.source != TRACK or role.key:
                given = (role.source, role.key, role.understudy, role.also)
                found.append(cue.HandOver(tuple(performers), *given))
        in_use = {role.source for role in alike}
        for name, source in self._casting.sources.items():
            if name in in_use and source.cued_parameters:
                found.append(self.values(source.cued_parameters))
        return Captured((*found, on_stage, self.scenery(), self.values(parameters.LOOK)), clips)

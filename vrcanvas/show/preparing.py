"""Has everything made that a cue will need, so that no GO waits for a job."""

from collections import defaultdict
from typing import Any

from vrcanvas.document.tables import Table
from vrcanvas.engine.act import Act
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.records import CLIPS, COSTUMES, PERFORMERS
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.shots.records import LANES
from vrcanvas.motion.stance import Stance
from vrcanvas.show import blocking
from vrcanvas.show.cue import Cue, CueAction, HandOver, Overdub, PlayClip
from vrcanvas.show.cue_state import TRACK, CueState
from vrcanvas.show.cued_clips import CuedClips
from vrcanvas.show.records import CUES

DRESSED_AT_ONCE = 3  # clips whose jobs start in one frame, unless the show is locked
LiveSetting = tuple[dict[int, Stance], dict[int, Prop]]  # live tracks' marks, and the props


def _makes_a_track_live(action: CueAction) -> bool:
    return isinstance(action, Overdub) or (isinstance(action, HandOver) and action.to == TRACK)


class Preparation:
    """Tells the sources whom cues will hand them, and the stage which bodies will come on."""

    def __init__(self, engine: Engine, clips: CuedClips) -> None:
        self._workspace, self._stage, self._casting, _ = engine.scene
        self._mixer, self._clips = engine.tracks.mixer, clips
        self._prepared_from: object = None
        self._looked_at: object = None

    def update(self, cues: list[Cue]) -> None:
        """It does nothing unless an edit or a job bears on the cues."""
        workspace, sources = self._workspace, self._casting.sources.values()
        if (anything := (workspace.project.revisions.total(), workspace.busy)) == self._looked_at:
            return
        self._looked_at = anything
        tables: list[Table[Any, Any]] = [CUES, CLIPS, COSTUMES, LANES]
        tables += [table for source in sources for table in source.tables]
        edits = [workspace.project.revisions[table.name] for table in tables]
        if (seen := (edits, len(self._stage.performers), workspace.busy)) == self._prepared_from:
            return
        self._prepared_from = seen
        self._expect_performers(cues)
        for name, track_source in self._mixer.sources.items():
            track_source.expect(self._live_settings(cues, name))
        acts = self._cued_acts(cues) + [act for source in sources for act in source.prepared]
        self._stage.expected = {act.body: act.clip.skeleton for act in acts}

    def _expect_performers(self, cues: list[Cue]) -> None:
        handed = defaultdict[str, set[int]](set)  # by source
        for action in (action for cue in cues for action in cue.actions):
            if isinstance(action, HandOver):
                handed[action.to].update(action.performers)
        for name, source in self._casting.sources.items():
            source.expected = sorted(handed[name] & self._stage.performers.keys())

    def _cued_acts(self, cues: list[Cue]) -> list[Act]:
        """Each clip that a cue names, for each performer who will play it."""
        pairs: set[tuple[int, int]] = set()
        for action in (action for cue in cues for action in cue.actions):
            if isinstance(action, PlayClip | HandOver):
                clip = action.clip if isinstance(action, PlayClip) else action.understudy
                pairs |= {(key, clip) for key in action.performers if key in self._stage.performers}
        acts, most = [], len(self._clips.dressings) + DRESSED_AT_ONCE
        for pair in sorted(pairs):
            if len(self._clips.dressings) == most and not self._workspace.project.locked:
                self._looked_at = self._prepared_from = None  # the next frame carries on
                break
            if act := self._clips.in_costume(*pair):
                acts.append(act)
        return acts

    def _live_settings(self, cues: list[Cue], source: str) -> list[LiveSetting]:
        """Each way that a source's tracks will be live together."""
        project, tracks = self._workspace.project, self._workspace.document[LANES]
        if not any(_makes_a_track_live(action) for cue in cues for action in cue.actions):
            return []  # which spares a walk through the whole show
        state, settings, tried = CueState(), [], []
        for cue in cues:
            state = state.after([cue])
            live = state.live_tracks
            live |= {action.track for action in cue.actions if isinstance(action, Overdub)}
            if not live or (staged := (live, state.cast, state.scenery)) in tried:
                continue
            tried.append(staged)
            marks = project.owned(PERFORMERS.name) if state.cast is None else state.cast
            live_marks = {
                key: marks[tracks[key].owner]
                for key in sorted(live & tracks.keys())
                if tracks[key].source == source and tracks[key].owner in marks
            }
            setting = (live_marks, blocking.props_in(state, project))
            if live_marks and setting not in settings:
                settings.append(setting)
        return settings

"""Who plays what: a palette clip, a selection of curves spliced by a job, or the whole graph."""

import functools
import weakref
from itertools import pairwise
from typing import NamedTuple

from vrcanvas.controls.parameters import CARRY_ON
from vrcanvas.editor import tasks
from vrcanvas.engine.act import Act
from vrcanvas.engine.derived import Memo
from vrcanvas.engine.performer import Playhead
from vrcanvas.engine.records import CLIPS, COSTUMES, MOTIONS, PERFORMERS, act_of
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.canvas import composing, selection
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.instruments.canvas.motions import Motions
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, JOINS
from vrcanvas.instruments.canvas.selection import Span
from vrcanvas.jobs import Lane
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import obstacle
from vrcanvas.motion.splice import Blend, Entry


class Part(NamedTuple):
    """The spans are played if there are any, and otherwise the clip."""

    clip: int
    spans: tuple[Span, ...] = ()
    roams: bool = False  # the graph, from the first span's curve on
    instrument: str = ""  # that has taken the performer over


class _Recipe(NamedTuple):
    """Everything that decides what a part looks like."""

    part: Part
    scores: tuple[composing.Arrangement, ...] = ()
    blends: tuple[Blend, ...] = ()
    carries_on: bool = False
    rest: Clip | None = None
    costume: Act | None = None


class Casting:
    """Tracks what each performer is to play, and puts that motion on the stage."""

    def __init__(self, workspace: Workspace, stage: Stage, motions: Motions) -> None:
        self._workspace, self._stage, self._motions = workspace, stage, motions
        state = workspace.document.state
        self._wanted = {
            int(key): Part(clip, tuple(Span(*span) for span in spans), *rest)
            for key, (clip, spans, *rest) in state.get("parts", {}).items()
        }
        stage.active = state.get("active")
        self.parts: dict[int, Part] = {}  # as wanted, less what is no longer in the document
        self.lent: dict[int, Part] = {}  # by cues, in place of their own; these are not saved
        self._staged: dict[int, _Recipe] = {}
        self._made: dict[int, Act] = {}
        self._sources: weakref.WeakKeyDictionary[Act, tuple[_Recipe, tuple[Entry, ...]]]
        self._sources = weakref.WeakKeyDictionary()
        self._jobs: dict[int, int] = {}
        self._start_at: dict[int, float] = {}
        self._worn = Memo(workspace, tasks.worn, 100, lane=Lane.QUICK)
        self._seen: object = None

    @property
    def part(self) -> Part | None:
        return self.parts.get(self._stage.active or 0)

    @property
    def spans(self) -> tuple[Span, ...]:
        """The selection on the canvas, which is the active performer's."""
        return self.part.spans if self.part and not self.part.roams else ()

    @property
    def ready(self) -> Act | None:
        """What the active performer plays, unless it is still being made."""
        return self._made.get(self._stage.active or 0)

    def costume(self, performer: int | None) -> Act | None:
        document = self._workspace.document
        return document[CLIPS].get(document[COSTUMES].get(performer or 0, 0))

    def dressed(self, act: Act, performer: int | None) -> Act | None:
        """An act in a performer's costume if it fits; None until a job has made it."""
        costume = self.costume(performer)
        if costume is None or act.body is costume.body or obstacle(costume.clip, act.clip):
            return act
        made = self._worn.get(act, costume)
        self._worn.work()
        return made

    def assign(self, part: Part, performer: int | None = None, start_at: float = 0.0) -> None:
        key = performer or self._stage.active
        if key is not None:
            self._wanted[key], self._start_at[key] = part, start_at
            self._staged.pop(key, None)
            self.lent.pop(key, None)
            self.activate(key)

    def lend(self, parts: dict[int, Part], restarted: set[int]) -> None:
        self.lent, self._seen = parts, None
        for key in restarted:
            self._staged.pop(key, None)
            self._start_at[key] = 0.0
        self.sync()

    def select(self, spans: tuple[Span, ...], start_at: float = 0.0, roams: bool = False) -> None:
        clip = self._workspace.document[CURVES][spans[0].curve].clip
        self.assign(Part(clip, spans, roams), start_at=start_at)

    def deselect(self) -> None:
        if self.part and self.part.spans and not self._workspace.value(CARRY_ON):
            self.assign(Part(self.part.clip))

    def activate(self, performer: int) -> None:
        self._stage.active, self._seen = performer, None
        self.sync()

    def sync(self) -> None:
        """Bring the stage into line with the document, if that has changed."""
        workspace, stage = self._workspace, self._stage
        revisions, document = workspace.project.revisions, workspace.document
        self._motions.sync()
        rest = document[FIGURES].get(document.state.get("rest", 0))
        seen = (
            revisions[JOINS.name],
            revisions[PERFORMERS.name],
            revisions["parameters"],
            revisions[COSTUMES.name],
            rest,
        )
        if (seen, self._motions.revision) == self._seen:
            return
        self._seen = (seen, self._motions.revision)
        keys = sorted(document[PERFORMERS]) if document[CLIPS] else []
        for key in self.parts.keys() - keys:
            self._unstage(key)
        assigned = {key: self._possible(self._wanted.get(key, Part(0))) for key in keys}
        self.lent = {key: part for key, part in self.lent.items() if key in assigned}
        self.parts = assigned | {key: self._possible(part) for key, part in self.lent.items()}
        stage.performers = {key: self._performer(key, self.parts[key]) for key in keys}
        if stage.active not in stage.performers:
            stage.active = keys[-1] if keys else None
        parts = {
            str(key): [part.clip, list(map(list, part.spans)), part.roams, part.instrument]
            for key, part in assigned.items()
        }
        workspace.project.set_state("parts", parts)
        workspace.project.set_state("active", stage.active)

    def _possible(self, part: Part) -> Part:
        """Undoing a deletion brings the selection back."""
        document = self._workspace.document
        curves = [document[CURVES].get(span.curve) for span in part.spans]
        if not all(curves) or any(a and b and a.end != b.start for a, b in pairwise(curves)):
            part = Part(part.clip)
        if part.clip not in document[CLIPS] and part.clip not in document[MOTIONS]:
            part = part._replace(clip=min(document[CLIPS]))
        return part

    def _unstage(self, key: int) -> None:
        self._staged.pop(key, None)
        self._made.pop(key, None)
        self._workspace.forget(self._jobs.pop(key, None))

    def _recipe(self, part: Part, costume: Act | None) -> _Recipe:
        document, motions = self._workspace.document, self._motions
        if part.roams or part.instrument:
            return _Recipe(part, costume=costume)
        curves = [span.curve for span in part.spans]
        acts = list(map(motions.played, curves)) or [act_of(document, part.clip)]
        scores = tuple(
            motions.scores.get(curve) or composing.Arrangement(composing.Keyed(act))
            for curve, act in zip(curves or [0], acts, strict=True)
        )
        if curves and selection.is_cycle(document[CURVES], part.spans):
            curves.append(curves[0])
        blends = tuple(motions.blend(a, b) for a, b in pairwise(curves))
        if costume and (costume.body is acts[0].body or obstacle(costume.clip, acts[0].clip)):
            costume = None
        if not self._workspace.value(CARRY_ON):
            return _Recipe(part, scores, blends, costume=costume)
        rest = document[FIGURES].get(document.state.get("rest", 0))
        return _Recipe(part, scores, blends, True, rest.act.clip if rest else None, costume)

    def _performer(self, key: int, part: Part) -> Playhead:
        workspace, current = self._workspace, self._stage.performers.get(key)
        recipe, plain = (
            self._recipe(part, self.costume(key)),
            Playhead(act_of(workspace.document, part.clip)),
        )
        if any(self._motions.pending(span.curve) for span in part.spans) and not part.roams:
            self._unstage(key)
            return current or plain
        if current and self._staged.get(key) == recipe:
            return current
        self._unstage(key)
        self._staged[key] = recipe
        if (worn := self.costume(key)) and (problem := obstacle(worn.clip, plain.act.clip)):
            workspace.tell(f"It plays in its own body, because {problem}.")
        # An edit to what is playing does not start it again.
        start_at = self._start_at.pop(key, current.time if current else 0.0)
        if part.roams:
            return Playhead(self._motions.played(part.spans[0].curve), waits=True)
        if part.instrument:
            return Playhead(recipe.costume or plain.act, waits=True)
        if not (part.spans or recipe.carries_on or recipe.costume):
            self._made[key] = plain.act
            return plain
        work: tuple[object, ...] = (_cut(recipe),)
        if recipe.carries_on:
            work += ((recipe.costume or (current or plain).act).clip[:1], recipe.rest)
        self._jobs[key] = workspace.start(
            composing.join_from_rest if recipe.carries_on else composing.join,
            *work,
            then=functools.partial(self._spliced, key, start_at),
            lane=Lane.QUICK,
        )
        return current or plain

    def _spliced(self, key: int, start_at: float, joined: composing.Joined) -> None:
        stage, recipe, staged = self._stage, self._staged[key], joined.staged
        del self._jobs[key]
        self._made[key], self._sources[staged] = joined.act, (recipe, joined.entries)
        if recipe.part.spans or recipe.costume:
            self._workspace.last_made = joined.act.clip
        performer = stage.performers[key]
        if not recipe.carries_on:
            stage.performers[key] = Playhead(staged, min(start_at, staged.clip.duration))
            return
        if performer.act not in self._sources or not performer.waits:
            performer.queue.clear()
            performer.carry_on(staged)
        else:
            performer.queue.append(staged)
        performer.waits = stage.playing = True

    def playhead(self) -> Spot | None:
        lead = self._stage.lead
        if lead is None or lead.act not in self._sources:
            return None
        (part, scores, *_), entries = self._sources[lead.act]
        if not part.spans:
            return None
        spot = selection.spot_at(
            part.spans, [score.base.act.clip for score in scores], entries, lead.time
        )
        return spot if spot.curve in self._workspace.document[CURVES] else None


def _cut(recipe: _Recipe) -> composing.Cut:
    spans, clips = recipe.part.spans, [score.base.act.clip for score in recipe.scores]
    ends = (spans[0].first, spans[-1].last) if spans else (0.0, 1.0)
    names = [clip.name for clip in clips]
    name = f"{names[0]} + {len(names) - 1} more" if len(names) > 3 else " + ".join(names)
    if len(spans) == 1 and (frames := spans[0].frames(clips[0])) != slice(0, clips[0].frames):
        name += f" {frames.start + 1}-{frames.stop}"
    name += " loop" if len(recipe.blends) == len(clips) else ""
    return composing.Cut(recipe.scores, ends, recipe.blends, name, recipe.costume)

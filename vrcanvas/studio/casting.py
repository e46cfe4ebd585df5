"""Who plays what: a palette clip, or a selection of curves spliced by a job."""

import functools
from typing import NamedTuple

from vrcanvas.controls.parameters import BLEND
from vrcanvas.instruments.canvas import selection
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.instruments.canvas.selection import Span
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.splice import Entry
from vrcanvas.stage.act import Act
from vrcanvas.stage.stage import Performer, Stage
from vrcanvas.studio import tasks
from vrcanvas.studio.workspace import Workspace


class Part(NamedTuple):
    """The spans are played if there are any, and otherwise the clip."""

    clip: int
    spans: tuple[Span, ...] = ()


class Casting:
    def __init__(self, workspace: Workspace, stage: Stage) -> None:
        self._workspace, self._stage = workspace, stage
        state = workspace.document.state
        self._wanted = {
            int(key): Part(clip, tuple(Span(*span) for span in spans))
            for key, (clip, spans) in state.get("parts", {}).items()
        }
        stage.active = state.get("active")
        self._staged: dict[int, tuple[Part, float]] = {}  # with the blend that it was spliced with
        self._entries: dict[int, tuple[Entry, ...]] = {}
        self._jobs: dict[int, int] = {}
        self._start_at = 0.0
        self._seen: object = None

    @property
    def part(self) -> Part | None:
        """The active performer's. Its spans are the selection on the canvas."""
        staged = self._staged.get(self._stage.active or 0)
        return staged[0] if staged else None

    @property
    def spans(self) -> tuple[Span, ...]:
        return self.part.spans if self.part else ()

    @property
    def ready(self) -> Act | None:
        """What the active performer plays, unless it is still being spliced."""
        lead = self._stage.lead
        return lead.act if lead and self._stage.active not in self._jobs else None

    def assign(self, part: Part, performer: int | None = None, start_at: float = 0.0) -> None:
        key = performer or self._stage.active
        if key is not None:
            self._wanted[key], self._start_at = part, start_at
            self._staged.pop(key, None)
            self.activate(key)

    def deselect(self) -> None:
        if self.part and self.part.spans:
            self.assign(Part(self.part.clip))

    def activate(self, performer: int) -> None:
        self._stage.active, self._seen = performer, None
        self.sync()

    def sync(self) -> None:
        """Bring the stage into line with the document, if that has changed."""
        workspace, stage = self._workspace, self._stage
        revisions, document = workspace.project.revisions, workspace.document
        seen = [revisions[table] for table in ("clips", "curves", "performers", "parameters")]
        if seen == self._seen:
            return
        self._seen = seen
        keys = sorted(document.performers) if document.clips else []
        for key in self._staged.keys() - keys:
            del self._staged[key]
            workspace.forget(self._jobs.pop(key, None))
        stage.performers = {key: self._performer(key) for key in keys}
        if stage.active not in stage.performers:
            stage.active = keys[-1] if keys else None
        parts = {
            str(key): [part.clip, list(map(list, part.spans))]
            for key, (part, _) in self._staged.items()
        }
        workspace.project.set_state("parts", parts)
        workspace.project.set_state("active", stage.active)

    def _performer(self, key: int) -> Performer:
        workspace, document = self._workspace, self._workspace.document
        part = self._wanted.get(key, Part(0))
        if part.clip not in document.clips:
            part = part._replace(clip=min(document.clips))
        if any(span.curve not in document.curves for span in part.spans):
            part = part._replace(spans=())  # undoing the deletion brings the selection back
        blend = float(workspace.value(BLEND)) if len(part.spans) > 1 else 0.0
        current = self._stage.performers.get(key)
        if current and self._staged.get(key) == (part, blend):
            return current

        self._staged[key] = (part, blend)
        self._entries.pop(key, None)
        workspace.forget(self._jobs.pop(key, None))
        if not part.spans:
            return Performer(document.clips[part.clip])
        clips = self._clips(part.spans)
        self._jobs[key] = workspace.start(
            tasks.join,
            [clip[span.frames(clip)] for span, clip in zip(part.spans, clips, strict=True)],
            blend,
            _name(part.spans, clips),
            then=functools.partial(self._spliced, key, self._start_at),
            otherwise=lambda: self.assign(Part(part.clip), key),
        )
        self._start_at = 0.0
        return current or Performer(document.clips[part.clip])

    def _clips(self, spans: tuple[Span, ...]) -> list[Clip]:
        document = self._workspace.document
        return [document.clips[document.curves[span.curve].clip].clip for span in spans]

    def _spliced(self, key: int, start_at: float, result: tuple[Act, tuple[Entry, ...]]) -> None:
        act, self._entries[key] = result
        del self._jobs[key]
        self._stage.performers[key] = Performer(act, min(start_at, act.clip.duration))
        self._workspace.last_made = act.clip

    def playhead(self) -> Spot | None:
        lead, entries = self._stage.lead, self._entries.get(self._stage.active or 0)
        if not lead or not entries:
            return None
        return selection.spot_at(self.spans, self._clips(self.spans), entries, lead.time)


def _name(spans: tuple[Span, ...], clips: list[Clip]) -> str:
    names = [clip.name for clip in clips]
    if len(names) > 3:
        return f"{names[0]} + {len(names) - 1} more"
    frames = spans[0].frames(clips[0])
    if len(names) == 1 and frames.stop - frames.start < clips[0].frames:
        return f"{names[0]} {frames.start + 1}-{frames.stop}"
    return " + ".join(names)

"""Export…: what is written for a clip, for all the clips of a body, or for the stage."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from vrcanvas.controls.parameters import EXPORT_WHAT
from vrcanvas.editor import export_page
from vrcanvas.editor.chooser import FORBIDDEN
from vrcanvas.editor.seat import Seat
from vrcanvas.engine import delivery
from vrcanvas.engine.act import Act
from vrcanvas.engine.clip_sources import MadeClipSource
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.tracks import bounce
from vrcanvas.engine.tracks.mix import MixedTake
from vrcanvas.engine.tracks.tracks import Tracks
from vrcanvas.jobs import Lane
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton

LONGEST_NAME = 100  # letters


class StageWriter(Protocol):
    """Makes a job's function, which plays the stage as it is now from its start into a file."""

    def __call__(self, alone: int | None) -> Callable[[Path, delivery.Options], list[str]]:
        """It writes one performer `alone`, or else everyone."""


class Exporter:
    """Works out what a seat's Export writes, and has it written."""

    def __init__(self, seat: Seat, scene: Scene, tracks: Tracks, stage_writer: StageWriter) -> None:
        self._seat, self._tracks, self._stage_writer = seat, tracks, stage_writer
        self._workspace, self._stage, self._casting, self._transport = scene

    def _heard(self) -> list[MixedTake]:
        performer = self._seat.performer
        heard = self._tracks.mixer.heard_of(performer).values()
        return list(heard) if self._tracks.plays_takes(performer) else []

    @property
    def is_ready(self) -> bool:
        """Unless a job is still making the motion."""
        if (performer := self._seat.performer) is None:
            return False
        is_a_clip = isinstance(self._casting.source_of(performer), MadeClipSource)
        return not is_a_clip or bool(self._casting.motion(performer) or self._heard())

    def prepare(self, then: Callable[[str, Callable[[Path], None]], None]) -> None:
        """Give `then` a file name to suggest, and what writes a file; at once, or after a job."""
        performer = self._seat.performer
        if performer is None or performer not in self._stage.shown:
            return
        if heard := self._heard():
            given = (heard, self._transport.span, bool(self._stage.props))
            self._workspace.start(
                bounce.flattened, *given, then=partial(self._offer, then, performer)
            )
        elif performer in self._casting.lent or not (act := self._casting.motion(performer)):
            self._offer(then, performer, None)
        else:
            self._offer(then, performer, act)

    def _offer(
        self, then: Callable[[str, Callable[[Path], None]], None], performer: int, act: Act | None
    ) -> None:
        """With no act, the performer's source has no clip to give, and is played into the file."""
        if (showing := self._stage.shown.get(performer)) is None:
            return
        clip = act.clip if act else None
        if act and showing.morphs is not None and showing.act.body is act.body:
            clip = replace(act.clip, morphs=act.clip.morphs + showing.morphs)
        name = clip.name if clip else self._casting.choices[performer].source
        skeleton = (clip or showing.act.clip).skeleton
        is_bare = skeleton.model is None and self._workspace.value(EXPORT_WHAT) == "clip"
        file_name = FORBIDDEN.sub("_", name)[:LONGEST_NAME] + (".bvh" if is_bare else ".glb")
        then(file_name, partial(self._write, performer, clip, skeleton))

    def _write(self, performer: int, clip: Clip | None, skeleton: Skeleton, path: Path) -> None:
        workspace = self._workspace
        what, options = workspace.value(EXPORT_WHAT), export_page.options(workspace, path)
        chosen = [clip] if clip else []
        if what == "clips":
            palette = (act.clip for _, act in sorted(workspace.document[CLIPS].items()))
            chosen = [
                c for c in palette if c.skeleton.fingerprint == skeleton.fingerprint
            ] or chosen
        save: Callable[..., list[str]]
        if what == "stage":
            save, held = self._stage_writer(None), "the stage"
        elif not chosen:
            save, held = self._stage_writer(performer), f"performer {self._stage.number(performer)}"
        else:
            save, held = partial(delivery.save, chosen), _described(chosen, options)

        def written(warnings: list[str] | None) -> None:
            workspace.last_made = clip or workspace.last_made
            workspace.tell(f"Exported {held} to {path}")
            for warning in warnings or ():  # a replay writes nothing
                workspace.tell(f"{path.name}: {warning}.")

        workspace.start(save, path, options, then=written, writes=True, lane=Lane.EXPORT)


def _described(clips: list[Clip], options: delivery.Options) -> str:
    if len(clips) > 1:
        return f"{len(clips)} clips"
    return clips[0].name if options.fps else f"{clips[0].name}, {clips[0].frames} frames,"

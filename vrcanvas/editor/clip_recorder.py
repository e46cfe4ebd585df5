"""Recording the chosen performer, and keeping the take as a clip."""

from dataclasses import replace

import numpy as np

from vrcanvas.editor import tasks
from vrcanvas.editor.palette import Palette
from vrcanvas.editor.seat import Seat
from vrcanvas.engine import labels, operations
from vrcanvas.engine.act import Act
from vrcanvas.engine.chunks import NOT_KEPT, ChunkWriter, of_take
from vrcanvas.engine.clip_recording import ClipRecording
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.records import CLIP_DRAFTS
from vrcanvas.engine.scene import Scene
from vrcanvas.jobs import Lane
from vrcanvas.kernels import Array
from vrcanvas.motion.conform import size_ratio
from vrcanvas.motion.skeleton import Pose, Skeleton

LONGEST = 3600.0  # seconds


class ClipRecorder:
    """Records what the chosen performer does, and puts it in the library as a clip."""

    def __init__(self, seat: Seat, scene: Scene, palette: Palette) -> None:
        self._seat, self._scene, self._palette = seat, scene, palette
        self._workspace, self._stage = scene.workspace, scene.stage
        self.take: ClipRecording | None = None
        self._key = self._performer = 0
        self._chunks: ChunkWriter | None = None
        self._matched: tuple[Skeleton, list[int] | None] | None = None

    def recover(self) -> None:
        """Keep whatever a studio that died while recording has left."""
        for key in list(self._workspace.document[CLIP_DRAFTS]):
            self._keep(key)

    def toggle(self) -> None:
        project, stage, performer = self._workspace.project, self._stage, self._seat.performer
        if self.take:
            self.stop()
        elif performer is not None and self._workspace.can_record():
            playing = stage.stacked if performer in stage.driven else stage.performers
            what = self._scene.casting.source_of(performer).take_name
            name = f"{labels.performer_name(self._scene, performer)} {what}"
            like = replace(playing[performer].act.clip.spread(1), name=name)
            like = replace(like, placed=bool(stage.props))  # its heights will include the scenery
            self.take, self._matched = ClipRecording(like, self._workspace.time), None
            self._key = operations.begin_clip_draft(self._workspace, like)
            self._performer = performer
            self._chunks = ChunkWriter(project, self._key)

    def stop(self) -> None:
        if take := self.take:
            self.take = None
            self._save(take.flush())
            self._keep(self._key)

    def record(self, frame: Frame, is_interrupted: bool) -> None:
        """Append the performer's pose in a frame, or else stop."""
        take, stage = self.take, self._stage
        if take is None:
            return
        if is_interrupted or self._performer not in stage.shown or take.seconds >= LONGEST:
            self.stop()
            return
        recorded, shown = take.like.skeleton, stage.shown[self._performer].act.clip.skeleton
        if self._matched is None or self._matched[0] is not shown:
            self._matched = (shown, recorded.joint_order(shown))
        order = self._matched[1]
        if order is None:
            self._workspace.tell("The take ended, because the performer changed skeleton.", True)
            self.stop()
            return
        pose, morphs = frame.pose_of(self._performer, sprung=False)
        if shown is not recorded:
            ratio = size_ratio(recorded, shown)
            offsets = recorded.offsets + (pose.offsets - shown.offsets)[order] * ratio
            pose = Pose(pose.root * (1, 1, ratio), pose.rotations[order], offsets)
            morphs = morphs if recorded.morphs == shown.morphs else np.zeros(len(recorded.morphs))
        self._save(take.add(self._workspace.time, pose, morphs))

    def _save(self, rows: Array | None) -> None:
        if self._chunks and rows is not None:
            self._chunks.save(rows)

    def _keep(self, key: int) -> None:
        document = self._workspace.document
        chunks = of_take(document, key)

        def kept(act: Act) -> None:
            self._palette.add(act, "record a take")
            operations.discard_clip_draft(self._workspace, key)

        if chunks:
            self._workspace.start(
                tasks.keep_take,
                document[CLIP_DRAFTS][key],
                list(chunks.values()),
                then=kept,
                otherwise=lambda: self._workspace.tell(NOT_KEPT, True),
                lane=Lane.QUICK,
            )
        else:
            operations.discard_clip_draft(self._workspace, key)

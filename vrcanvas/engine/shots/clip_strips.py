"""Strips that refer to clips of the library."""

from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.motion_order import MotionOrder
from vrcanvas.engine.records import CLIPS, MOTIONS, act_of
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.shots.lanes import Strip
from vrcanvas.engine.shots.strip_maker import StripEdit, StripMaker
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.motion import titles


class ClipStrips(StripMaker):
    """A clip cannot be edited as it is, so opening one draws it on the canvas."""

    label, icon, tab = "Clip", "film", "clips"

    def __init__(self, scene: Scene) -> None:
        self._workspace, self._casting = scene.workspace, scene.casting

    def edition(self) -> object:
        return [self._workspace.project.revisions[table.name] for table in (CLIPS, MOTIONS)]

    def lacks(self, strip: Strip) -> str:
        document = self._workspace.document
        return "" if strip.key in document[CLIPS] or strip.key in document[MOTIONS] else "its clip"

    def order(self, strip: Strip, rig: Rig, is_open: bool) -> MotionOrder | None:
        if self.lacks(strip):
            return None
        return MotionOrder(None, None, act_of(self._workspace.document, strip.key))

    def name(self, strip: Strip) -> str:
        if self.lacks(strip):
            return self.label
        return titles.short(act_of(self._workspace.document, strip.key).name)

    def of_performer(self, performer: int, choice: SourceChoice) -> StripEdit:
        return StripEdit(Strip(0, CLIP, 0.0, 0.0, choice.clip))

    def opened(self, strip: Strip, choice: SourceChoice) -> tuple[StripEdit, SourceChoice]:
        drawn, changes = self._casting.drawn.drawing_of(strip.key)
        edit = StripEdit(strip._replace(kind=drawn.source, key=0, spans=drawn.spans), changes)
        return edit, drawn._replace(takes=True)

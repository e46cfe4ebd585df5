"""What the Library and Scene panels do on the stage, whichever tab is open."""

import math
from collections.abc import Iterable, Mapping
from functools import partial

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.editor import markers
from vrcanvas.editor.actions import Action
from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.palette import DraggedClip
from vrcanvas.editor.reaching import floor_spot
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import ToolInput, Tools
from vrcanvas.engine import RADIUS, labels, marks
from vrcanvas.engine.cast import Showing
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.layers import ClipLayer
from vrcanvas.engine.outfits import NEWCOMER
from vrcanvas.engine.outfitter import enlargement
from vrcanvas.engine.overlay import Double
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.wires import Wire
from vrcanvas.motion import titles

RING = 0.5  # metres of radius, at least, round where a clip would land
_ANGLES = np.linspace(0, math.tau, 49)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), np.zeros(len(_ANGLES))])


class SceneTools(Tools):
    """Takes clips that are dropped on the stage, and hides and marks what the scene list says."""

    works_on_every_tab = True

    def __init__(self, context: ToolContext) -> None:
        super().__init__()
        self._seat, self._palette, self._placing = context.seat, context.palette, context.placing
        self._engine, self._scene = context.engine, context.engine.scene
        self._workspace, self._stage, self._casting, _ = self._scene
        self._is_given_up = False  # the drag that is under way

    def cancel(self) -> None:
        self._is_given_up = True

    def begin_frame(self) -> None:
        """Under a show's lock the operator sees everyone."""
        super().begin_frame()
        if not self._workspace.project.locked:
            hidden = frozenset(labels.hidden(self._workspace.document))
            self.hidden = set(self._stage.outfitter.with_their_props(hidden))

    def actions(self, common: Mapping[str, Action]) -> Mapping[str, Action]:
        turn = self._palette.turn_pages
        return {
            "library-back": Action("", "", partial(turn, -1), ("page_up",)),
            "library-on": Action("", "", partial(turn, 1), ("page_down",)),
            "props-back": Action(
                "Put props back",
                "Put every prop that has been picked up or knocked back on its mark",
                self._put_props_back,
                ("shift+h",),
                lambda: self._stage.keeper.kept and not self._engine.tracks.recording,
                icon="rotate-left",
            ),
        }

    def _put_props_back(self) -> None:
        if not self._engine.tracks.recording:
            self._stage.keeper.put_back()

    def endpoints(self) -> Iterable[Endpoint]:
        return [Endpoint.action("/props/put-back", "Put props back", self._put_props_back)]

    def handle_input(self, given: ToolInput) -> bool:
        pointer, clip = given.pointer, given.carried or given.dropped
        if not isinstance(clip, DraggedClip) or clip.key not in self._workspace.document[CLIPS]:
            self._is_given_up = False
            return False
        if self._is_given_up or pointer.on_panel or not pointer.hand.tracked:
            return False
        aim = given.floor.relative(pointer.hand.aim)
        spot = floor_spot(aim.position, aim.forward)
        if found := self._placing.performer_along(aim):
            distance, performer = found
            pointer.reach = distance * given.floor.scale
            self._over_performer(given, clip.key, performer)
        elif spot and math.hypot(*spot) <= RADIUS - 1:
            pointer.reach = math.dist(aim.position, (*spot, 0.0)) * given.floor.scale
            self._over_floor(given, clip.key, spot)
        else:
            self._seat.hint = "Carry it to a performer, or to the floor for a new one."
        return False

    def _over_performer(self, given: ToolInput, clip: int, performer: int) -> None:
        """They try it out."""
        if given.dropped:
            if not self._palette.add_to_shot(clip, performer):
                self._casting.assign(performer, SourceChoice(CLIP, clip))
            self._seat.choose(performer)
            self._palette.take_up(clip)
            return
        name = labels.performer_name(self._scene, performer)
        self._seat.hint = f"Let go to have {name} play {self._title(clip)}."
        radius = marks.footing(
            self._stage.shown[performer].act, self._stage.outfitter.scale(performer)
        )
        self._ring(given.floor, self._stage.marks[performer][:2], radius)
        if (act := self._palette.ready(clip)) and not self._engine.tracks.recording:
            act = self._casting.dressed(act, performer) or act
            time = self._workspace.time % (act.clip.duration or 1.0)
            # On the spot, so that they do not walk out from under the hand.
            here = act.stance(time)._replace(heading=0.0)
            self._stage.previews[performer] = ClipLayer(act, time, here.inverse())

    def _over_floor(self, given: ToolInput, clip: int, spot: tuple[float, float]) -> None:
        """A ghost stands where the new performer would."""
        mark = marks.FIRST_MARK._replace(x=spot[0], y=spot[1])
        if given.dropped:
            self._placing.add(clip, roaming=False, mark=mark)
            self._palette.take_up(clip)
            return
        self._seat.hint = f"Let go to add a performer here, who plays {self._title(clip)}."
        act = self._palette.ready(clip)
        scale = self._stage.outfitter.scale_in(NEWCOMER, act) if act else 1.0
        self._ring(given.floor, spot, marks.footing(act, scale) if act else 0.0)
        if act:
            start = act.stance(0.0)._replace(heading=0.0).inverse()
            ghost = Showing(self._stage.outfitter.dressed(NEWCOMER, act), 0.0, mark.then(start))
            self.doubles.append(
                Double(ghost, given.floor.carrying(enlargement(mark, scale)), "future")
            )

    def _title(self, clip: int) -> str:
        return titles.short(self._workspace.document[CLIPS][clip].name)

    def _ring(self, floor: Placement, spot: tuple[float, float], radius: float) -> None:
        points = _CIRCLE * max(radius, RING) + (*spot, 0.0)
        self.wires.append(Wire(floor, points, 0.025, "best", True))

    def posed(self, floor: Placement) -> None:
        document, subject, frame = self._workspace.document, self._seat.subject, self._engine.frame
        for key, marker in ((labels.LIGHT, markers.of_light), (labels.CAMERA, markers.of_camera)):
            if not labels.label_of(document, key).hidden:
                tint = "chosen" if subject and subject.kind == key else "cord"
                self.wires += marker(frame, floor, tint)

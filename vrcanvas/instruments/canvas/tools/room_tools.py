"""Hands the pointer to whichever tool is chosen for the room."""

from vrcanvas.controls.space import Placement
from vrcanvas.editor.placing import Placing
from vrcanvas.editor.pointer import Pointer
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.canvas.tools import hanging
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.instruments.canvas.tools.posing import Posing
from vrcanvas.instruments.canvas.tools.trails import Trails

MODES = {
    "place": "Choose, place and turn performers, and say how they play",
    "body": "Pose the character by its joints",
    "trail": "Show and change the path of a hand, foot, head or root",
    "space": "Hang poses in the room and perform among them",
}


class RoomTools:
    """Holds the tools that work in the room, and runs the chosen one."""

    def __init__(self, easel: Easel, placing: Placing) -> None:
        self._easel = easel
        self.mode = "place"
        self.placing = placing
        self.posing = Posing(easel)
        self.trails = Trails(easel)
        self.hanging = hanging.Hanging(easel)
        self._others: dict[str, Posing | Trails | hanging.Hanging]
        self._others = {"body": self.posing, "trail": self.trails, "space": self.hanging}

    @property
    def busy(self) -> bool:
        return self.mode in self._others and self._others[self.mode].busy

    @property
    def preview(self) -> Playhead | None:
        return self._others[self.mode].preview if self.mode in self._others else None

    @property
    def wires(self) -> list[Wire]:
        return self._others[self.mode].wires if self.mode in self._others else []

    def choose(self, mode: str) -> None:
        self.cancel()
        self.mode = mode
        if mode == "body":
            self._easel.transport.playing = False

    def cancel(self) -> None:
        self._others.get(self.mode, self.placing).cancel()

    def hang(self) -> None:
        """The pose being made, or the chosen one, or else the frame that is showing."""
        pose = self.posing.pose()
        if pose and (at := hanging.free_place(self._easel, pose)):
            self.posing.put(at)

    def update(
        self, pointer: Pointer, floor: Placement, space: Placement, notches: float, free: bool
    ) -> None:
        if tool := self._others.get(self.mode):
            floor = floor.carrying(self._easel.stage.enlargement(self._easel.seat.performer))
            tool.update(pointer, space if self.mode == "space" else floor, notches, free)

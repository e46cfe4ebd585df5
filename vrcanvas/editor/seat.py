"""A seat is one person: their hands, what they have chosen, and the tool that they have open."""

from typing import NamedTuple

from vrcanvas.controls.parameters import HAPTICS
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES, Buzz
from vrcanvas.editor.pointer import Pointer
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.labels import SceneKey
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.tracks.roles import HOST

FIRST_TAB = "clips"


class Subject(NamedTuple):
    """Something in the scene that a seat has chosen, to see it in the Inspector."""

    kind: str  # "performer", "prop", "light" or "camera"
    key: int | None = None  # of a prop


class Seat:
    """All that is one person's own. The first seat is the host's."""

    def __init__(self, number: int, scene: Scene) -> None:
        self.number = number
        self._workspace, self._stage, self._casting, _ = scene
        self.pointers = {side: Pointer(side) for side in SIDES}
        self.pointer = self.pointers["right"]  # the one that last pressed
        self.head = Placement()
        self.in_vr = False
        self.in_air = False  # the pointer is a controller or a tracker: it shakes, and has no keys
        self.tab = FIRST_TAB
        self.modifiers: set[str] = set()  # the keys of that kind that are down
        self.subject: Subject | None = None
        self.pointed: SceneKey | None = None  # whose line in the scene list is under the pointer
        self.track: int | None = None  # that was last chosen
        self.hint = ""  # what the hands can do now; tools set it afresh in each frame
        self.buzzes: list[Buzz] = []  # of this frame
        self._performer: int | None = None

    @property
    def is_host(self) -> bool:
        return self.number == HOST

    @property
    def performer(self) -> int | None:
        """Whom their tools work on. The host's is the lead, whom cameras follow."""
        return self._performer if self._performer in self._stage.performers else self._stage.lead

    @property
    def playhead(self) -> Playhead | None:
        """Of that performer."""
        return self._stage.performers.get(self.performer or 0)

    @property
    def choice(self) -> SourceChoice | None:
        """What that performer plays."""
        return self._casting.choices.get(self.performer or 0)

    def choose(self, performer: int) -> None:
        self.subject = None
        if self.is_host:
            self._casting.give_lead(performer)
        else:
            self._performer = performer

    def choose_next(self) -> None:
        if everyone := list(self._stage.performers):
            self.choose(everyone[self._stage.number(self.performer) % len(everyone)])

    def give(self, choice: SourceChoice, group: object = None, start_at: float = 0.0) -> None:
        """Have their performer play something."""
        if self.performer is not None:
            self._casting.assign(self.performer, choice, group, start_at)

    def buzz(self, side: str, strength: float = 0.25) -> None:
        if self.in_vr and self._workspace.value(HAPTICS):
            self.buzzes.append(Buzz(side, strength, 0.012 + 0.03 * strength))

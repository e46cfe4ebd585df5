"""Drills in the studio: while their page is open, they have one seat's stage and hands."""

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.editor.actions import Action
from vrcanvas.editor.drills import wording
from vrcanvas.editor.drills.attempt import Attempt
from vrcanvas.editor.drills.drill import Teacher
from vrcanvas.editor.drills.lesson import Lesson
from vrcanvas.editor.drills.page import DrillsPage
from vrcanvas.editor.drills.staging import DrillStaging
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import ToolFraming, ToolInput, Tools
from vrcanvas.engine.cast import Showing
from vrcanvas.engine.overlay import Double
from vrcanvas.engine.tracks import mix
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance

DRILLS = "drills"
_BUTTONS = ("record", "play")  # the actions of a controller's lower buttons, and a gamepad's


class DrillTools(Tools):
    """Shows a drill to its own seat alone. The audience's stage carries on as it was."""

    def __init__(self, context: ToolContext) -> None:
        super().__init__()
        self._context, self._seat, self._toolbox = context, context.seat, context.toolbox
        self._engine = context.engine
        self._page: DrillsPage | None = None
        self._staging: DrillStaging | None = None
        self._has_paused = False  # the transport

    def opener(self) -> Action:
        return Action(
            "Practise with drills…",
            "Learn the puppet and the marionette: short exercises, with a ghost and a score",
            self._open,
            enabled=self._is_possible,
            icon=DrillsPage.icon,
        )

    def _is_possible(self) -> bool:
        is_busy = self._engine.workspace.project.locked or self._context.recording.is_on
        return not is_busy and any(isinstance(each, Teacher) for each in self._toolbox.all.values())

    def _open(self) -> None:
        self._end()
        self._page, transport = DrillsPage(Lesson(self._context)), self._engine.transport
        self._toolbox.hand_over(DRILLS, self._page)
        self._engine.tracks.stand_down(self._seat.number)
        self._context.surroundings.desk.through = None
        self._context.actions.diverted = dict.fromkeys(_BUTTONS, self._page.lesson.go)
        # The shot's own sound and metronome would fight the drill's beat.
        is_own = self._seat.is_host and not self._engine.stage.in_show
        self._has_paused = is_own and transport.playing
        if self._has_paused:
            transport.playing = False

    def _end(self) -> None:
        if self._page:
            self._page.close()
            self._page.lesson.end()
            self._page, self._staging, self._context.actions.diverted = None, None, {}
            if self._has_paused:
                self._engine.transport.playing = True

    def begin_frame(self) -> None:
        """Whatever closes the page, takes its place, records or locks the show ends the drill."""
        super().begin_frame()
        if self._page and not (self._toolbox.sole is self and self._is_possible()):
            self._end()

    @property
    def has_hands(self) -> bool:
        return True

    @property
    def busy(self) -> bool:
        return bool(self._staging and self._staging.attempt.is_under_way)

    @property
    def floor_rule(self) -> str:
        return "home"

    @property
    def framing(self) -> ToolFraming | None:
        return ToolFraming(DRILLS, self._staging.box) if self._staging else None

    def bindings(self, main: bool) -> dict[str, str]:
        return {"Grip": "hold the puppet", "Lower button": "stop" if self.busy else "start"}

    def handle_input(self, given: ToolInput) -> bool:
        if self._page is None:
            return False
        lesson = self._page.lesson
        lesson.keep_up()
        self._seat.hint = self._seat.hint or wording.hint(lesson.attempt, lesson.device)
        if (attempt := lesson.attempt) is None:
            self._staging = self._staging if lesson.drill and not lesson.problem else None
            return False
        if self._staging is None or self._staging.attempt is not attempt:
            head = given.stage.relative(given.head)
            gaze = space.scaled(head.position, -1) if self._seat.in_vr else head.forward
            self._staging = DrillStaging(attempt, space.yaw_of(gaze))
        attempt.step(given, self._staging.places(given.stage)[0])
        return True

    def posed(self, floor: Placement) -> None:
        if self._page is None or self._staging is None:
            return
        staging, stage, frame = self._staging, self._context.surroundings.stage, self._engine.frame
        attempt, (own, ghost) = staging.attempt, staging.places(stage)
        self.hidden = {*frame.performers, *frame.props}
        self.wires, self.captions = staging.wires(stage), staging.captions(stage)
        self.doubles = [
            self._double(attempt, attempt.own.pose, own),
            self._double(attempt, attempt.ghost.pose, ghost)._replace(tint="ghost"),
        ]

    def _double(self, attempt: Attempt, pose: Array, place: Placement) -> Double:
        assert self._page
        rig, outfitter = attempt.rig, self._engine.stage.outfitter
        act = mix.as_act(rig, pose[None], rig.act.clip.morphs[:1])
        showing = Showing(outfitter.dressed(self._page.lesson.performer or 0, act), 0.0, Stance())
        return Double(showing, place.carrying(Placement(scale=attempt.shown.scale)))

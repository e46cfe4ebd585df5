"""Which drill a seat has chosen, how it is to be played, and their best scores."""

from functools import partial

from vrcanvas.editor.drills import bests
from vrcanvas.editor.drills.attempt import Attempt
from vrcanvas.editor.drills.drill import (
    CONTROLLERS,
    GAMEPAD,
    MOUSE,
    Demonstration,
    Drill,
    DrillCourse,
    Teacher,
)
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.engine.shots.operations.lanes import with_rig
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.jobs import Lane

SLOWER = 0.7  # of full speed
NO_PERFORMER = "There is nobody on the stage to practise with. Open a character first."
NO_GHOST = "The ghost could not be made for this body."


class Lesson:
    """Lasts while the Drills page is open. It reads the project, and never edits it."""

    def __init__(self, context: ToolContext) -> None:
        self._context, self._seat = context, context.seat
        self._workspace = workspace = context.engine.workspace
        every = context.toolbox.all.values()
        self.courses: list[DrillCourse] = [
            each.course for each in every if isinstance(each, Teacher)
        ]
        self.drills = [drill for course in self.courses for drill in course.drills]
        self.performer = context.seat.performer
        self.rig: Rig | None = None
        self.drill: Drill | None = None  # None while they choose
        self.attempt: Attempt | None = None  # once its ghost has been made
        self.problem = ""
        self.is_slow, self.prefers_gamepad = False, True
        self.bests: dict[str, int] = {}
        self.best_before: int | None = None  # the latest verdict
        self._job: int | None = None
        self._made_for = ""  # the input
        self._noted: object = None  # the latest verdict
        workspace.start(bests.read, then=self._add_bests, observes=True, lane=Lane.QUICK)
        if self.performer is not None:
            with_rig(context.engine.tracks.mixer, self.performer, self._take_rig)

    def _add_bests(self, found: dict[str, int]) -> None:
        self.bests |= {name: max(best, self.bests.get(name, 0)) for name, best in found.items()}

    def _take_rig(self, rig: Rig) -> None:
        self.rig = rig
        self._prepare()

    @property
    def has_a_gamepad(self) -> bool:
        """Whether there is one, and it could play the drill."""
        is_there = "gamepad/left-y" in self._context.gear.readings and not self._seat.in_air
        return is_there and self.drill is not None and GAMEPAD in self.drill.instructions

    @property
    def device(self) -> str:
        if self._seat.in_air:
            return CONTROLLERS
        return GAMEPAD if self.has_a_gamepad and self.prefers_gamepad else MOUSE

    def score_name(self, drill: Drill) -> str:
        return f"{drill.name}, slower" if self.is_slow else drill.name

    @property
    def following(self) -> Drill | None:
        """The next that this body can do."""
        later = self.drills[self.drills.index(self.drill) + 1 :] if self.drill else []
        return next((each for each in later if not (self.rig and each.problem(self.rig))), None)

    def choose(self, drill: Drill | None) -> None:
        self.drill, self.is_slow = drill, False
        self._prepare()

    def change_speed(self) -> None:
        """After a score it starts at once, as Again does."""
        self.is_slow = not self.is_slow
        self._prepare(starts=bool(self.attempt and self.attempt.verdict))

    def _prepare(self, starts: bool = False) -> None:
        self.end()
        drill, rig, tempo = self.drill, self.rig, SLOWER if self.is_slow else 1.0
        self._made_for, self.problem = self.device, NO_PERFORMER if self.performer is None else ""
        if drill is None or rig is None:
            return
        self.problem = drill.problem(rig) or ""
        if self.problem:
            return

        def made(shown: Demonstration) -> None:
            self.problem = shown.problem
            if self.problem:
                return
            self.attempt = Attempt(self._context, drill, rig, shown)
            if starts:
                self.attempt.start()

        failed, asked = partial(setattr, self, "problem", NO_GHOST), (rig, self.device, tempo)
        self._job = self._workspace.start(
            drill.demonstrate, *asked, then=made, otherwise=failed, lane=Lane.QUICK
        )

    def end(self) -> None:
        self._workspace.forget(self._job)
        self.attempt = None

    def keep_up(self) -> None:
        """With a new score, and with whichever input they have picked up."""
        attempt = self.attempt
        if attempt and attempt.verdict and attempt.verdict is not self._noted:
            self._noted, name = attempt.verdict, self.score_name(attempt.drill)
            score, self.best_before = attempt.verdict.score, self.bests.get(name)
            if score > (self.best_before or 0):
                self.bests[name] = score
                self._workspace.start(bests.keep, name, score, writes=True, lane=Lane.QUICK)
        if self.device != self._made_for and not (attempt and attempt.is_under_way):
            self._prepare()

    def go(self) -> None:
        """Whatever one button should do now: choose the first drill, start, or stop."""
        if self.drill is None:
            untried = (drill for drill in self.drills if drill.name not in self.bests)
            self.choose(next(untried, self.drills[0]))
        elif self.attempt and self.attempt.is_under_way:
            self.attempt.watch()
        elif self.attempt:
            self.attempt.start()

"""What every tool shares: the project, the parameters, jobs, and ways to speak to the user."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from vrcanvas import files, settings
from vrcanvas.controls.parameters import HAPTICS, REGISTRY, SHOWING, Parameter, Scope, Value
from vrcanvas.controls.state import Buzz
from vrcanvas.document.document import Document
from vrcanvas.document.history import Project
from vrcanvas.document.tables import Change
from vrcanvas.editor.messages import Effect
from vrcanvas.engine.act import Act
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.records import CLIPS
from vrcanvas.jobs import Finished, Job
from vrcanvas.motion.clip import Clip

NOTICE_SECONDS = {False: 4.0, True: 10.0}  # by whether it is an error
MOST_NOTICES = 3
# Others may change in every frame of a fade without the stage being cast again.
_STRUCTURAL = {parameter.address for parameter in REGISTRY if parameter not in SHOWING}


class Workspace:
    """Gives every tool the project, parameter values, background jobs and notices."""

    def __init__(self, defaults: Mapping[str, Value]) -> None:
        self.project = Project()
        self.document = self.project.document
        self.name: str | None = None
        self.time = 0.0
        self.in_vr = False
        self.in_air = (
            False  # the pointer is a controller or a tracker, and so shakes and has no keys
        )
        self.saving = True  # whether changes reach the disk
        self.rescuing = False  # they reach a rescue file, and not the project's own
        self.picked: str | None = None  # in a replay, the file that is clicked in this frame
        self.hint = ""  # what the hands can do now; tools set it afresh each frame
        self.effects: list[Effect] = []
        self.notices: list[tuple[Notice, float]] = []  # and when each goes
        self.last_made: Clip | None = None
        self.live: dict[str, Value] = {}  # a slider's value while it is being dragged
        self.overrides: dict[str, Value] = {}  # from OSC and mappings; neither saved nor undone
        self._defaults = dict(defaults)
        self._jobs: dict[int, tuple[Callable[[Any], object], Callable[[], None] | None, bool]] = {}
        self._last_job = 0

    def switch_to(self, name: str | None, document: Document) -> None:
        """Jobs of the project that is left still finish, but their results are dropped."""
        self.project, self.name = Project(document), name
        self.document = self.project.document
        self._jobs.clear()
        self.overrides.clear()

    def value(self, parameter: Parameter) -> Any:
        address = parameter.address
        if address in self.live:
            return self.live[address]
        if address in self.overrides:
            return self.overrides[address]
        saved = self.document.parameters
        return saved[address] if address in saved else self._defaults.get(address, 0.0)

    def usual(self, parameter: Parameter) -> Value:
        return self._defaults[parameter.address]

    def override(self, parameter: Parameter, value: Value | None) -> None:
        """With None, the saved value holds again."""
        if value != self.overrides.get(parameter.address):
            if value is None:
                del self.overrides[parameter.address]
            else:
                self.overrides[parameter.address] = value
            if parameter.address in _STRUCTURAL:
                self.project.revisions["parameters"] += 1

    def set_value(self, parameter: Parameter, value: Value, group: object = None) -> None:
        self.live.pop(parameter.address, None)
        self.override(parameter, None)
        if value == self.value(parameter):
            return
        change = Change("parameters", parameter.address, value)
        if parameter.scope is Scope.EDIT:
            self.project.command(f"change {parameter.label.lower()}", [change], group)
        elif parameter.scope is Scope.PROJECT:
            self.project.note(change)
        else:
            self._defaults[parameter.address] = value
            self.start(settings.remember, parameter.setting, str(value).lower(), writes=True)

    def toggle(self, parameter: Parameter) -> None:
        self.set_value(parameter, not self.value(parameter))

    def start(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        then: Callable[[Any], object] = lambda _: None,
        otherwise: Callable[[], None] | None = None,
        writes: bool = False,
        observes: bool = False,
    ) -> int:
        """Run a job. If it fails the user is told, and `otherwise` is called."""
        self._last_job += 1
        self._jobs[self._last_job] = (then, otherwise, self.project.locked)
        self.effects.append(Job(self._last_job, function, arguments, writes, observes))
        return self._last_job

    def forget(self, job: int | None) -> None:
        self._jobs.pop(job or 0, None)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def finish(self, finished: Finished) -> None:
        then, otherwise, began_locked = self._jobs.pop(finished.job, (None, None, True))
        if finished.error is not None:
            self.tell(finished.error, is_error=True)
            if otherwise:
                otherwise()
        elif then:
            # An edit that began before the lock is a real one. If lent, it would vanish later.
            locked = self.project.locked
            self.project.locked = locked and began_locked
            try:
                then(finished.result)
            finally:
                self.project.locked = locked

    def tell(self, text: str, is_error: bool = False) -> None:
        notice = Notice(files.printable(text), is_error)
        shown = [entry for entry in self.notices if entry[0] != notice]
        shown.append((notice, self.time + NOTICE_SECONDS[is_error]))
        if len(shown) > MOST_NOTICES:  # good news makes room before bad
            shown.remove(min(shown[:-1], key=lambda entry: entry[0].is_error))
        self.notices = shown
        self.effects.append(notice)

    @property
    def saved(self) -> bool:
        """Whether changes reach the project's own file."""
        return self.saving and not self.rescuing

    def can_record(self) -> bool:
        if not self.saving:
            self.tell(
                "Nothing can be recorded until it can be saved: free some disk, or use Save as.",
                True,
            )
        return self.saving

    def retract(self, beginning: str) -> None:
        self.notices = [entry for entry in self.notices if not entry[0].text.startswith(beginning)]

    def buzz(self, side: str, strength: float = 0.25) -> None:
        if self.in_vr and self.value(HAPTICS):
            self.effects.append(Buzz(side, strength, 0.012 + 0.03 * strength))

    def new_clips(self, acts: Iterable[Act]) -> list[Change]:
        """The changes that put acts on the palette, each under a name that no other has."""
        taken = {act.name for act in self.document[CLIPS].values()}
        changes = []
        for act in acts:
            name = files.unused(act.clip.name, taken)
            taken.add(name)
            renamed = replace(act, clip=replace(act.clip, name=name))
            changes.append(CLIPS.change(self.project.new_id(), renamed))
        return changes

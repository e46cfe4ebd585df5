"""What every tool shares: the project, the parameters, jobs, and ways to speak to the user."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from vrcanvas import files, settings
from vrcanvas.controls.parameters import SHOWING, Parameter, Scope, Value
from vrcanvas.controls.registry import Registry
from vrcanvas.document.document import Document
from vrcanvas.document.history import Project
from vrcanvas.document.tables import Change
from vrcanvas.engine.act import Act
from vrcanvas.engine.notices import Notice, NoticeLog
from vrcanvas.engine.pending_job import ALL_OF_IT, PendingJob
from vrcanvas.engine.records import CLIPS
from vrcanvas.jobs import CANCELLED, Began, Cancel, Finished, Job, Lane, Progress
from vrcanvas.motion.clip import Clip

NOTICE_SECONDS = {False: 4.0, True: 10.0}  # by whether it is an error
MOST_NOTICES = 3
UNNOTICED = 0.4  # seconds for which a job is not shown, since most have ended by then


class Workspace:
    """Gives every tool the project, parameter values, background jobs and notices."""

    def __init__(self, parameters: Registry, defaults: Mapping[str, Value]) -> None:
        """`defaults` are the parameters' values by address."""
        self.parameters = parameters
        # The others may change in every frame of a fade without the stage being cast again.
        self._structural = parameters.all.keys() - {parameter.address for parameter in SHOWING}
        self.project = Project()
        self.document = self.project.document
        self.name: str | None = None
        self.time = 0.0
        self.saving = True  # whether changes reach the disk
        self.rescuing = False  # they reach a rescue file, and not the project's own
        self.picked: str | None = None  # in a replay, the file that is clicked in this frame
        self.uses_system_dialogs = False  # a file chooser that opens now is the system's
        self.effects: list[Any] = []  # jobs, notices and the like, for whatever runs the engine
        self.notices: list[tuple[Notice, float]] = []  # and when each goes
        self.log = NoticeLog()
        self.versions_revision = 0  # it rises when the project's earlier versions have changed
        self.last_made: Clip | None = None
        self.live: dict[str, Value] = {}  # a slider's value while it is being dragged
        self.overrides: dict[str, Value] = {}  # from OSC and mappings; neither saved nor undone
        self._defaults = dict(defaults)
        self._jobs: dict[int, PendingJob] = {}
        self._just_done: PendingJob | None = None  # while its `then` runs
        self._last_job = 0
        self.jobs_ended = 0
        self._being_written: dict[int, list[Path]] = {}  # by job

    def switch_to(self, name: str | None, document: Document) -> None:
        """Files that are being written are finished, and reported. Other jobs are dropped."""
        self.project, self.name = Project(document), name
        self.document = self.project.document
        for job in [job for job in self._jobs.values() if not job.writes]:
            self.forget(job.id)
        self.overrides.clear()

    def value(self, parameter: Parameter) -> Any:
        address = parameter.address
        if address in self.live:
            return self.live[address]
        if address in self.overrides:
            return self.overrides[address]
        saved = self.document.parameters
        if address in saved:
            return saved[address]
        return self._defaults.get(address, parameter.default or 0.0)

    @property
    def defaults(self) -> dict[str, Value]:
        return dict(self._defaults)

    def usual(self, parameter: Parameter) -> Value:
        return self._defaults[parameter.address]

    def override(self, parameter: Parameter, value: Value | None) -> None:
        """With None, the saved value holds again."""
        if value != self.overrides.get(parameter.address):
            if value is None:
                del self.overrides[parameter.address]
            else:
                self.overrides[parameter.address] = value
            if parameter.address in self._structural:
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
            text = str(value).lower()
            self.start(settings.remember, parameter.setting, text, writes=True, lane=Lane.QUICK)

    def keep_value(self, parameter: Parameter, value: Value) -> None:
        """As `set_value` for an edit, but it is saved even if it is the usual value."""
        self.live.pop(parameter.address, None)
        self.override(parameter, None)
        if self.document.parameters.get(parameter.address) != value:
            change = Change("parameters", parameter.address, value)
            self.project.command(f"change {parameter.label.lower()}", [change])

    def toggle(self, parameter: Parameter) -> None:
        self.set_value(parameter, not self.value(parameter))

    def start(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        then: Callable[[Any], object] | None = None,
        otherwise: Callable[[], object] | None = None,
        label: str = "",
        part: tuple[float, float] = ALL_OF_IT,
        on_cancel: Callable[[], object] | None = None,
        writes: bool = False,
        observes: bool = False,
        on_project: bool = False,
        lane: Lane = Lane.LONG,
    ) -> int:
        """Run a job. If it fails or is cancelled the user is told, and `otherwise` is called.

        It finishes after the earlier jobs of its `lane`, and in any order with the rest.

        With a `label`, such as "Exporting walk.glb", the user sees it and can cancel it; then
        `on_cancel` is called first. Give none to a job that saves their work. One that is started
        by another's `then` carries that on, and `part` is the shares of the whole that it spans.
        """
        self._last_job = number = self._last_job + 1
        self._jobs[number] = job = PendingJob(
            number,
            files.printable(label),
            began=self.time,
            first=number,
            lane=lane,
            then=then,
            otherwise=otherwise,
            on_cancel=on_cancel,
            writes=writes,
            began_locked=self.project.locked,
            part=part,
        )
        if label and (earlier := self._just_done) and earlier.label:
            job.began, job.first, self._just_done = earlier.began, earlier.first, None
        self.effects.append(Job(number, function, arguments, writes, observes, lane, on_project))
        if writes:
            paths = [argument for argument in arguments if isinstance(argument, Path)]
            self._being_written[number] = paths
        return number

    def is_writing(self, path: Path) -> bool:
        """Whether an unfinished job writes this file, which may not be on the disk yet."""
        return any(path in paths for paths in self._being_written.values())

    def forget(self, job: int | None) -> None:
        """Its result is no longer wanted. If it is a slow one, it gives up its lane."""
        pending = None if job is None else self._jobs.pop(job, None)
        if pending and self._is_shown(pending) and not pending.writes:
            self.effects.append(Cancel(pending.id))

    def cancel(self, job: int | None) -> None:
        """Stop a job that has a label, as the user has asked."""
        pending = None if job is None else self._jobs.get(job)
        if pending is None or not pending.label or pending.is_stopping:
            return
        self.effects.append(Cancel(pending.id))
        if pending.writes:  # only its answer tells whether it was too late
            pending.is_stopping = True
        else:
            self._end_cancelled(self._jobs.pop(pending.id))

    def _end_cancelled(self, job: PendingJob) -> None:
        self.tell(f"Cancelled {job.doing}.")
        for callback in filter(None, (job.on_cancel, job.otherwise)):
            callback()

    def _is_shown(self, job: PendingJob) -> bool:
        return bool(job.label) and self.time - job.began >= UNNOTICED

    @property
    def shown_jobs(self) -> list[PendingJob]:
        """Those that the user may be waiting for, oldest first."""
        return sorted(filter(self._is_shown, self._jobs.values()), key=lambda job: job.first)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def follow(self, news: Began | Progress) -> None:
        if isinstance(news, Began):
            self._jobs[news.job] = PendingJob(news.job, news.label, self.time, news.job)
        elif news.job in self._jobs:
            self._jobs[news.job].reported = news.share

    def finish(self, finished: Finished) -> None:
        self.jobs_ended += 1
        self._being_written.pop(finished.job, None)
        job = self._jobs.pop(finished.job, None)
        if finished.error == CANCELLED:
            if job and job.is_stopping:
                self._end_cancelled(job)
        elif finished.error is not None:
            self.tell(finished.error, is_error=True)
            if job and job.otherwise:
                job.otherwise()
        elif job and job.then:
            # An edit that began before the lock is a real one. If lent, it would vanish later.
            locked = self.project.locked
            self.project.locked, self._just_done = locked and job.began_locked, job
            try:
                job.then(finished.result)
            finally:
                self.project.locked, self._just_done = locked, None

    def tell(self, text: str, is_error: bool = False) -> None:
        notice = Notice(files.printable(text), is_error)
        shown = [entry for entry in self.notices if entry[0] != notice]
        shown.append((notice, self.time + NOTICE_SECONDS[is_error]))
        if len(shown) > MOST_NOTICES:  # good news makes room before bad
            shown.remove(min(shown[:-1], key=lambda entry: entry[0].is_error))
        self.notices = shown
        self.log.add(notice, self.time)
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

    def new_clips(self, acts: Iterable[Act]) -> list[Change]:
        """The changes that put acts in the library, each under a name that no other has."""
        taken = {act.name for act in self.document[CLIPS].values()}
        changes = []
        for act in acts:
            name = files.unused(act.clip.name, taken)
            taken.add(name)
            renamed = replace(act, clip=replace(act.clip, name=name))
            changes.append(CLIPS.change(self.project.new_id(), renamed))
        return changes

"""A live studio with its worker, its project file, its recorder and its ports, but no devices."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from vrcanvas import files, settings
from vrcanvas.app import opening, processes, session_recording
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.opening import READING, ProjectRead
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.studio import Studio
from vrcanvas.app.worker import Worker
from vrcanvas.bridges.network import Network
from vrcanvas.bridges.osc.bridge import Bridge
from vrcanvas.console import say
from vrcanvas.controls import setup
from vrcanvas.controls.state import Buzz, Controls
from vrcanvas.devices.recording import Header, InputRecorder, as_replayed
from vrcanvas.document import database, rows, untitled, versions
from vrcanvas.document.codec import Codec
from vrcanvas.document.database import Loaded
from vrcanvas.document.document import Document
from vrcanvas.document.project_file import ProjectFile
from vrcanvas.document.schema import Schema
from vrcanvas.document.store import Remark, Store
from vrcanvas.editor import arrangement, messages
from vrcanvas.editor.messages import Event
from vrcanvas.editor.recent import RecentProjects
from vrcanvas.engine.notices import Notice
from vrcanvas.errors import UserError, reason
from vrcanvas.jobs import Began, Cancel, Finished, Job


def _name(path: Path) -> str | None:
    return None if untitled.is_untitled(path) else files.printable(path.stem)


def _notice(news: Remark | str) -> Notice:
    return Notice(news.text) if isinstance(news, Remark) else Notice(news, True)


class Session:
    """Runs a studio with its background jobs, project file, input recorder and network ports."""

    def __init__(
        self,
        chosen: Mapping[str, str],
        project: Path | None,
        record: Path | None,
        network: Network | None = None,
        pool: processes.Pool | None = None,
        schema: Schema = SCHEMA,
    ) -> None:
        """With no `network`, no port is opened."""
        self._schema = schema
        self.studio = Studio(PARAMETERS.defaults(chosen), Path.cwd())
        self.quitting = False
        self.events: list[Event] = []  # for the next step
        self._recorder: InputRecorder | None = None
        self._left: list[Store] = []  # of earlier projects, finishing their writing
        self._opening: ProjectRead | None = None
        self._versions_kept = 0  # as the studio was last told
        self.events.append(messages.GearFile(setup.read().to_text()))
        try:
            self.events.append(messages.LayoutFile(arrangement.read()))
        except UserError as error:  # no reason to keep a show from opening
            self.events.append(
                Notice(f"{error}. Until then the panels have their usual layouts.", True)
            )
        self._recent, self._noted = RecentProjects(), Path()  # the project that it last heard of
        with contextlib.ExitStack() as on_failure:
            self._bridge = Bridge(network) if network else None
            if self._bridge:
                on_failure.callback(self._bridge.close)
            if record:
                studio_settings = {k: v for k, v in chosen.items() if k.startswith(settings.PREFIX)}
                self._recorder = InputRecorder(
                    record, Header(studio_settings, str(Path.cwd()), timed_jobs=True)
                )
                on_failure.callback(self._recorder.close)
            self._begin(project)
            on_failure.pop_all()
        self._worker = Worker(pool)

    @property
    def path(self) -> Path:
        """Of the project that is open."""
        return self._store.file.path

    def _begin(self, project: Path | None) -> None:
        leftovers = untitled.leftovers(self._schema, rescued_only=project is not None)
        if project is None:
            codec = Codec(self._schema)
            file = untitled.start(codec)
            self._store = Store(file, Loaded(Document(), [], file.about, codec, {}, rows.VERSION))
        else:
            file = ProjectFile(project) if project.exists() else self._new_project(project)
            with contextlib.ExitStack() as on_failure:
                on_failure.callback(file.release)
                copy = self._copy_path()
                loaded = opening.read_project(project, self._schema, copy)
                self.events += self._adopt(file, copy, loaded)
                on_failure.pop_all()
        others = [(path, summary) for path, summary in leftovers if not file.is_at(Path(path))]
        self.events.append(messages.Offer(others))

    def _new_project(self, path: Path) -> ProjectFile:
        with contextlib.suppress(UserError):  # the first edit says what is wrong with the versions
            if versions.of_project(path):
                problem = f"{path} was not there, so this is a new project"
                self.events.append(Notice(f"{problem}. `vrcanvas versions` has the old one.", True))
        return ProjectFile.create(path, {}, Codec(self._schema))

    def _copy_path(self) -> Path | None:
        return session_recording.copy_path(self._recorder.path) if self._recorder else None

    def _adopt(self, file: ProjectFile, copy: Path | None, loaded: Loaded) -> list[Event]:
        self._store = Store(file, loaded)
        return self._news_of_opening(copy, loaded)

    def _news_of_opening(self, copy: Path | None, loaded: Loaded) -> list[Event]:
        file = self._store.file
        opened = messages.Opened(_name(file.path), loaded.document, copy.name if copy else None)
        if not loaded.damage:
            return [opened]
        problem = f"{file.path}: {database.summary(loaded.damage)}"
        remedy = "the rest has opened, and `vrcanvas versions` may have what is missing"
        return [opened, Notice(f"{problem}; {remedy}", True)]

    def _news_of_saving(self) -> list[Event]:
        events: list[Event] = []
        for left in list(self._left):
            if left.finished:
                self._left.remove(left)
            events += [_notice(news) for news in left.news() if not isinstance(news, Path)]
        for news in self._store.news():
            if isinstance(news, Path):
                events.append(messages.Named(files.printable(news.stem)))
                events.append(messages.VersionsChanged())
            else:
                events.append(_notice(news))
        if (kept := self._store.versions_kept) != self._versions_kept:
            self._versions_kept = kept
            events.append(messages.VersionsChanged())
        workspace = self.studio.workspace
        while workspace.document.late_damage:
            problem = f"{self._store.file.path}: {workspace.document.late_damage.pop(0)}"
            events.append(Notice(f"{problem}; `vrcanvas versions` may have it whole", True))
        if self._store.at_risk == workspace.saving:
            events.append(messages.Saving(not workspace.saving))
        if self._store.failing != workspace.rescuing:
            events.append(messages.Rescuing(not workspace.rescuing))
        return events

    def _note_project(self) -> None:
        if (path := self._store.file.path) != self._noted:
            self._noted = path
            self._recent.note(None if untitled.is_untitled(path) else path)

    def step(self, controls: Controls, inputs: list[Event]) -> list[Buzz]:
        events, self.events = self.events + self._news_of_saving(), []
        self._note_project()
        events += self._recent.news()
        finished = self._worker.finished()
        events += [result for job, result in finished if job.id != READING]
        events += self._worker.progress()
        events += inputs
        events += self._bridge.poll(controls.time) if self._bridge else []

        effects: list[messages.Effect] = []
        used = as_replayed(controls) if self._recorder else controls
        try:
            effects = self.studio.step(used, events)
        finally:  # a frame that fails is the one that a recording is for
            picks = [effect for effect in effects if isinstance(effect, messages.Picked)]
            self._record(controls, [*events, *picks], [job for job, _ in finished])
        self._store.write(self.studio.workspace.project.take_unsaved())
        self.studio.stopwatch.lap("saving")
        if self._bridge:
            studio = self.studio
            self._bridge.send(effects, studio.host.remote, studio.frame, studio.wardrobe)
        self.studio.stopwatch.lap("outputs")
        buzzes = [effect for effect in effects if isinstance(effect, Buzz)]
        for effect in effects:
            self._carry_out(effect)
        for job, result in finished:
            if job.id == READING:
                self._finish_reading(result)
        self.studio.stopwatch.lap("saving")
        return buzzes

    def _record(self, controls: Controls, events: list[Event], finished: list[Job]) -> None:
        if self._recorder is None:
            return
        try:
            self._recorder.add(controls, session_recording.recorded(events, finished))
        except OSError as error:
            self.events.append(
                Notice(f"{self._recorder.path}: recording stopped ({reason(error)})", True)
            )
            self._recorder.close()
            self._recorder = None

    def _carry_out(self, effect: messages.Effect) -> None:
        match effect:
            case Job():
                path = (self._store.file.path,) if effect.on_project else ()
                self._worker.submit(effect._replace(arguments=(*effect.arguments, *path)))
            case Cancel(job):
                self._worker.cancel(job)
                if job == READING and self._opening:
                    self._opening = self._opening._replace(is_cancelled=True)
            case Notice(text, True):
                say(text)
            case messages.SaveAs(path):
                self._store.move(path)
            case messages.OpenProject() | messages.RestoreVersion() if self._opening:
                self.events.append(Notice("A project is still being read. Wait, or cancel that."))
            case messages.OpenProject(path):
                self._begin_opening(path)
            case messages.RestoreVersion(number):
                self._begin_restoring(number)
            case messages.Quit():
                self.quitting = True

    def _begin_opening(self, path: Path) -> None:
        if self._store.file.is_at(path):
            self.events.append(Notice(f"{path.name} is the project that is open."))
            return
        if self._store.at_risk:
            problem = "Your latest changes are not saved anywhere"
            self.events.append(Notice(f"{problem}. Use Save as before you open another.", True))
            return
        try:
            self._opening = ProjectRead(ProjectFile(path), self._copy_path())
        except UserError as error:
            self.events.append(Notice(str(error), True))
            return
        self.events.append(Began(READING, f"Opening {files.printable(path.name)}"))
        arguments = (path, self._schema, self._opening.copy)
        self._worker.submit(Job(READING, opening.read_project, arguments))

    def _may_restore(self) -> bool:
        """If not, the user is told why. All that a version would replace must be in another."""
        workspace = self.studio.workspace
        held = (kind for kind, records in workspace.document.tables.items() if records)
        if self._store.failing:
            remedy = "your latest changes are not saved. Use Save as first"
        elif self.studio.recording or any(self._schema.is_unfinished(kind) for kind in held):
            remedy = "a take is being recorded or kept. Let it finish first"
        elif workspace.project.locked:
            remedy = "the show is locked"
        else:
            return True
        self.events.append(Notice(f"No version can be restored while {remedy}.", True))
        return False

    def _begin_restoring(self, number: int) -> None:
        if self._may_restore():
            self._opening = ProjectRead(None, self._copy_path())
            self.events.append(Began(READING, f"Restoring version {number}"))
            arguments = (self._store.file.path, number, self._schema, self._opening.copy)
            self._worker.submit(Job(READING, opening.read_version, arguments))

    def _finish_reading(self, finished: Finished) -> None:
        """Called after a step's changes are with the store; the next step begins with this."""
        assert self._opening
        read, self._opening = self._opening, None
        news: list[Event] = [finished._replace(result=None)]
        if finished.error or read.is_cancelled or not (read.file or self._may_restore()):
            read.abandon()
        elif read.file:
            self._leave_project()
            news += self._adopt(read.file, read.copy, finished.result)
        else:
            version, loaded = finished.result
            self._store.restore(loaded)
            news += self._news_of_opening(read.copy, loaded)
            kept = "The project as it was just now is kept in Versions."
            news.append(Notice(f"Restored version {version.number}, of {version.when}. {kept}"))
        self.events[:0] = news

    def _leave_project(self) -> None:
        if self.studio.recording:  # its last rows are saved, for when it is next opened
            self.studio.stop_recording()
            self._store.write(self.studio.workspace.project.take_unsaved())
        self._store.finish()
        self._left.append(self._store)

    def close(self) -> None:
        if self._bridge:
            self._bridge.close()
        self.studio.stop_recording()
        if not any(isinstance(event, messages.Opened) for event in self.events):
            self._store.write(self.studio.workspace.project.take_unsaved())
        for kept in (*self._left, self._store):
            kept.close()
            for news in kept.news():
                if not isinstance(news, Path):
                    say(_notice(news).text)
        self._note_project()
        self._recent.close()
        for problem in self._worker.close():
            say(problem)
        if self._opening:
            self._opening.abandon()
        if self._recorder:
            self._recorder.close()

"""A live studio with its worker, its project file, its recorder and its ports, but no devices."""

import contextlib
import shutil
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from vrcanvas import files, settings
from vrcanvas.bridges.network import Network
from vrcanvas.bridges.osc.bridge import Bridge
from vrcanvas.cli.main import say
from vrcanvas.cli.worker import Worker
from vrcanvas.controls import parameters, setup
from vrcanvas.controls.state import Buzz, Controls
from vrcanvas.devices.recording import Header, Recorder
from vrcanvas.errors import UserError, reason
from vrcanvas.files import PROJECT
from vrcanvas.project import database, store, untitled
from vrcanvas.project.document import Document
from vrcanvas.studio import messages
from vrcanvas.studio.messages import Event, Finished, Job, Notice
from vrcanvas.studio.studio import Studio

READING = 0  # the id of the session's own job; the studio's start at 1


def _read_project(path: Path, copy: Path | None) -> Document:
    document = database.read(path)
    if copy:
        with files.replacing(copy) as scratch:
            shutil.copyfile(path, scratch)
    return document


def _name(path: Path) -> str | None:
    return None if untitled.is_untitled(path) else files.printable(path.stem)


class Session:
    def __init__(
        self,
        chosen: Mapping[str, str],
        project: Path | None,
        record: Path | None,
        network: Network | None = None,
        pool: ProcessPoolExecutor | None = None,
    ) -> None:
        """With no `network`, no port is opened."""
        self.studio = Studio(parameters.defaults(chosen), Path.cwd())
        self.quitting = False
        self.events: list[Event] = []  # for the next step
        self._recorder: Recorder | None = None
        self._left: list[store.Store] = []  # of earlier projects, finishing their writing
        self._opening: tuple[Path, store.Lock, Path | None] | None = None
        self._copies = 0
        self.events.append(messages.GearFile(setup.read().to_text()))
        with contextlib.ExitStack() as on_failure:
            self._bridge = Bridge(network, self.studio) if network else None
            if self._bridge:
                on_failure.callback(self._bridge.close)
            if record:
                own = {k: v for k, v in chosen.items() if k.startswith(settings.PREFIX)}
                self._recorder = Recorder(record, Header(own, str(Path.cwd()), timed_jobs=True))
                on_failure.callback(self._recorder.close)
            if project:
                lock = store.claim(project)
                on_failure.callback(lock.release)
                if not project.exists():
                    database.create(project, [])
                copy = self._copy_path()
                self.events.append(self._adopt(project, lock, copy, _read_project(project, copy)))
            else:
                self.events.append(messages.Offer([(a, b) for a, b in untitled.leftovers()]))
                self._store = untitled.start()
            on_failure.pop_all()
        self._worker = Worker(pool)

    def _copy_path(self) -> Path | None:
        """A project changes as it is worked on, so a recording keeps it as it was opened."""
        if self._recorder is None:
            return None
        self._copies += 1
        return self._recorder.path.with_name(f"{self._recorder.path.name}.{self._copies}{PROJECT}")

    def _adopt(self, path: Path, lock: store.Lock, copy: Path | None, document: Document) -> Event:
        self._store = store.Store(path, lock, untitled.is_untitled(path))
        return messages.Opened(_name(path), document, copy.name if copy else None)

    def step(self, controls: Controls, inputs: list[Event]) -> list[Buzz]:
        events, self.events = self.events, []
        for news in self._store.news():
            if isinstance(news, Path):
                events.append(messages.Named(files.printable(news.stem)))
            else:
                events.append(Notice(news, True))
        if self._store.failing == self.studio.workspace.saving:
            events.append(messages.Saving(not self.studio.workspace.saving))
        finished = self._worker.finished()
        events += [result for job, result in finished if job.id != READING]
        events += inputs
        events += self._bridge.poll(controls.time) if self._bridge else []
        if self._recorder:
            controls = self._record(
                controls, events, {job.id for job, _ in finished if job.observes}
            )

        effects = self.studio.step(controls, events)
        self._store.write(self.studio.workspace.project.take_unsaved())
        self.studio.stopwatch.lap("saving")
        if self._bridge:
            self._bridge.send(effects)
        self.studio.stopwatch.lap("outputs")
        buzzes = [effect for effect in effects if isinstance(effect, Buzz)]
        for effect in effects:
            self._carry_out(effect)
        for job, result in finished:
            if job.id == READING:
                self._finish_opening(result)
        self.studio.stopwatch.lap("saving")
        return buzzes

    def _record(self, controls: Controls, events: list[Event], observed: set[int]) -> Controls:
        assert self._recorder
        kept = [
            event._replace(result=None)
            if isinstance(event, Finished) and event.job not in observed
            else event
            for event in events
        ]
        try:
            return self._recorder.add(controls, kept)
        except OSError as error:
            self.events.append(
                Notice(f"{self._recorder.path}: recording stopped ({reason(error)})", True)
            )
            self._recorder.close()
            self._recorder = None
            return controls

    def _carry_out(self, effect: messages.Effect) -> None:
        match effect:
            case Job():
                self._worker.submit(effect)
            case Notice(text, True):
                say(text)
            case messages.SaveAs(path):
                self._store.move(path, self.studio.workspace.project.contents())
            case messages.OpenProject(path) if not self._opening:
                self._begin_opening(path)
            case messages.Quit():
                self.quitting = True

    def _begin_opening(self, path: Path) -> None:
        if path.resolve() == self._store.path.resolve():
            self.events.append(Notice(f"{path.name} is the project that is open."))
            return
        try:
            self._opening = (path, store.claim(path), self._copy_path())
        except UserError as error:
            self.events.append(Notice(str(error), True))
            return
        self.events.append(Notice(f"Opening {path.name}…"))
        self._worker.submit(Job(READING, _read_project, (path, self._opening[2])))

    def _finish_opening(self, result: Finished) -> None:
        """Called after a step's changes are with the old store; the next step begins with this."""
        assert self._opening
        (path, lock, copy), self._opening = self._opening, None
        if result.error is not None:
            lock.release()
            self.events.append(Notice(result.error, True))
            return
        self._store.finish()
        self._left.append(self._store)
        self.events.insert(0, self._adopt(path, lock, copy, result.result))

    def close(self) -> None:
        if self._bridge:
            self._bridge.close()
        self.studio.stop_recording()
        if not any(isinstance(event, messages.Opened) for event in self.events):
            self._store.write(self.studio.workspace.project.take_unsaved())
        for kept in (*self._left, self._store):
            kept.close()
            for news in kept.news():
                if isinstance(news, str):
                    say(news)
        for problem in self._worker.close():
            say(problem)
        if self._opening:
            self._opening[1].release()
        if self._recorder:
            self._recorder.close()

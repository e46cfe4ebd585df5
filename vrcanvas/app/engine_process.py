"""The process of a show's engine: the project, cues, sound and ports. It never draws."""

import contextlib
import math
import signal

from vrcanvas import writing
from vrcanvas.app.attachment import STARTING_PATIENCE, Attachment
from vrcanvas.app.distant_seat import DistantSeat
from vrcanvas.app.host_devices import HostDevices
from vrcanvas.app.loop import FrameLoop
from vrcanvas.app.process_messages import (
    ClosedByUser,
    EngineLoaded,
    EngineRunning,
    ShowOrder,
    ShowPlace,
)
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.supervisor_link import SupervisorLink
from vrcanvas.app.workstation import Workstation
from vrcanvas.console import say
from vrcanvas.controls.voice import MicrophoneSwitch
from vrcanvas.document import database, untitled
from vrcanvas.document.tables import Change
from vrcanvas.editor.messages import Opened, Perform
from vrcanvas.engine.notices import Notice
from vrcanvas.errors import UserError

QUIET_FRAMES = 5  # with no job, after which no more will be started
PROGRESS = ("cue", "show")  # the records of `state` that `ShowProgress` is kept in
# Seconds. Restarting an engine costs more than waiting for it, so it has longer than a screen.
ALLOWANCE, PATIENCE = 10.0, 5.0


class _ShowEngine:
    def __init__(self, attachment: Attachment, order: ShowOrder) -> None:
        self._attachment, self._order, self._place = attachment, order, order.place
        self._link = link = SupervisorLink(
            attachment, order.windowed, holds_screens=order.is_restart
        )
        self._resumes = order.resume or order.place.progress is not None
        self._is_terminated = False
        self._quiet_frames = 0

        def open_devices() -> HostDevices:
            if order.has_seat:
                return DistantSeat(link, order.windowed)
            return Workstation(order.chosen, "off", windowed=False)

        self.loop = loop = FrameLoop(
            order.chosen,
            Perform(order.venue, self._resumes),
            open_devices,
            link,
            project=order.place.project.absolute(),
            network=order.network,
            keeps_token=order.resume or order.is_restart,
        )
        loop.session.hosting.holds_frames = order.is_restart
        opened = next(event for event in loop.session.events if isinstance(event, Opened))
        for key, value in (order.place.progress or {}).items():
            opened.document.apply(Change("state", key, value))
        # A show that was started afresh still has an earlier night's, until something is done.
        self._earlier = {key: opened.document.state.get(key) for key in PROGRESS}
        if order.microphone:
            loop.session.events.append(MicrophoneSwitch(True))
        if order.is_restart:
            loop.session.events.append(Notice("The engine stopped, and has been restarted.", True))

    def _terminate(self, *_: object) -> None:
        self._is_terminated = True

    @property
    def _is_ending(self) -> bool:
        return self._is_terminated or self._link.is_asked_to_end or self.loop.session.quitting

    def _tell_place(self) -> None:
        """In the frame in which it changes, so that no cue fires twice for want of a commit."""
        studio = self.loop.studio
        progress = {key: studio.workspace.document.state.get(key) for key in PROGRESS}
        has_begun = self._place.progress is not None or studio.show.runner.conductor.current
        is_tonights = has_begun or progress != self._earlier
        place = ShowPlace(self.loop.session.path, progress if is_tonights else None)
        if place != self._place:
            self._place = place
            self._attachment.pipe.tell(place)

    def _is_loaded(self) -> bool:
        self._tell_place()
        self._quiet_frames = 0 if self.loop.loading else self._quiet_frames + 1
        return self._is_ending or self._quiet_frames > QUIET_FRAMES

    def _is_over(self) -> bool:
        self._tell_place()
        self._attachment.allow(ALLOWANCE, PATIENCE)
        self._attachment.count_frame()
        return self._is_ending

    def _ready_lines(self) -> list[str]:
        show = self.loop.studio.show
        conductor, lines = show.runner.conductor, []
        if self._resumes and conductor.current:
            countdown = [show.doing] if conductor.pending else []
            resumed = f"Resumed in cue {conductor.current}"
            lines.append(", ".join([resumed, *show.conditions, *countdown]) + ".")
        standby = f"Cue {conductor.standby.title}" if conductor.standby else "No cue"
        return [*lines, f"Ready. {standby} stands by."]

    def run(self) -> None:
        loop, attachment = self.loop, self._attachment
        attachment.allow(math.inf, STARTING_PATIENCE)
        signal.signal(signal.SIGTERM, self._terminate)
        loop.frame()
        if self._order.place.progress:  # which the project's file may not have had
            state, project = loop.studio.workspace.document.state, loop.studio.workspace.project
            project.note(*(Change("state", key, state.get(key)) for key in PROGRESS))
        attachment.pipe.tell(EngineRunning(loop.opening_lines))
        loop.run(self._is_loaded)
        if not self._is_ending:
            loop.tidy()
            self._link.holds_screens = loop.session.hosting.holds_frames = False
            attachment.pipe.tell(EngineLoaded(self._ready_lines()))
            loop.run(self._is_over)
        if loop.session.quitting:
            attachment.pipe.tell(ClosedByUser())
        attachment.allow(math.inf, STARTING_PATIENCE)  # an export is finished before it ends


def run_engine(attachment: Attachment, order: ShowOrder) -> None:
    path = order.place.project
    attachment.allow(math.inf, STARTING_PATIENCE)
    if not order.is_restart:
        if not database.count_records(path).get("cues"):
            raise UserError(f"{path}: it has no cues; make some on the studio's Show tab")
        for leftover in untitled.leftovers(SCHEMA, rescued_only=True):
            say(f"work that could not be saved is in {leftover.path}; the studio offers it")
    elif not path.is_file():  # a session would make a new one
        raise UserError(f"{path}: no such project; put it back")
    with writing.protecting_inputs():
        writing.note_input(path)
        engine = _ShowEngine(attachment, order)
        with contextlib.closing(engine.loop):
            engine.run()

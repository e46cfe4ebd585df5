"""Runs the cue list: GO, jumps, stop and panic."""

from __future__ import annotations

from vrcanvas.controls import parameters
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.records import CLIPS
from vrcanvas.errors import UserError
from vrcanvas.motion.stance import Stance
from vrcanvas.show.conductor import Beginning, Conductor, Pending
from vrcanvas.show.cue import (
    Cue,
    Outgoing,
    Overdub,
    PlayClip,
    PlaySound,
    PlayTracks,
    Send,
    number_of,
)
from vrcanvas.show.cue_state import CueState
from vrcanvas.show.fade import Fade
from vrcanvas.show.levels import FULL, Levels
from vrcanvas.show.progress import ShowProgress
from vrcanvas.show.records import AUDIO, CUES
from vrcanvas.show.staging import Staging
from vrcanvas.show.wording import Wording

RESTORE = 0.5  # seconds at least, in which a GO brings a dark stage back
LEVELS_EVERY = 0.25  # seconds between savings of levels, which a fader changes in every frame


class Runner:
    """Carries out the operator's commands, and each cue as its time comes."""

    def __init__(self, engine: Engine, wording: Wording) -> None:
        self._workspace, self._stage, self._casting, self._transport = engine.scene
        self._mixer, self._wording = engine.tracks.mixer, wording
        self.conductor, self.cue_state = Conductor(), CueState()
        self.staging, self.levels = Staging(engine), Levels(engine.workspace)
        self.blackout = self.frozen = self.panicking = self.stopped = False
        self.pattern = "off"  # that the screens show in place of the stage
        self._revision = -1
        self._loading_since: float | None = None  # after a resume, while waits stand still
        self._saved: ShowProgress | None = None  # set once there is a show to keep track of
        self._levels_due = 0.0

    @property
    def running(self) -> bool:
        """Whether the stage is the show's, and not the project's."""
        return self._stage.in_show

    def set_cast(self, cast: dict[int, Stance], scenery: dict[int, Stance]) -> None:
        """Put these on stage and the rest off, as a cue would, so that nothing is deleted."""
        roles = {
            key: role for key, role in self.cue_state.roles.items() if key in self._casting.lent
        }
        self.cue_state = self.cue_state._replace(cast=cast, scenery=scenery, roles=roles, lead=0)
        self._stage.in_show = True
        self.staging.show(self.cue_state, set(), afresh=False)

    def sync(self) -> None:
        if (revision := self._workspace.project.revisions[CUES.name]) != self._revision:
            self._revision = revision
            self.conductor.load(self._workspace.document[CUES].values())

    @property
    def master(self) -> float:
        return 0.0 if self.blackout else self.levels.master.at(self._workspace.time)

    def named(self, number: str) -> Cue | None:
        """The operator is told if there is none."""
        self.sync()
        try:
            cue = self.conductor.find(number_of(number))
        except UserError:
            cue = None
        if cue is None:
            self._workspace.tell(f"There is no cue {number[:30]}. The show goes on.", True)
        return cue

    def go(self) -> None:
        self.sync()
        conductor, workspace = self.conductor, self._workspace
        if conductor.too_soon(workspace.time, workspace.value(parameters.DOUBLE_GO)):
            workspace.tell("A second GO came too soon, and was ignored.")
        elif conductor.standby is None:
            workspace.tell("No cue stands by. Choose one in the list, or make one.")
        else:
            self.start(conductor.standby)

    def start(self, cue: Cue) -> None:
        """One out of turn begins from the stage that the cues before it would have left."""
        conductor, waiting = self.conductor, self.conductor.pending
        if not (self.running and conductor.is_in_turn(cue)):
            conductor.jump_past(conductor.before(cue))
            self._rebuild()
        conductor.fire(cue, self._workspace.time)
        self._tell_called_off([entry for entry in waiting if entry.cue.number != cue.number])
        self._loading_since = None
        self.step()

    def _tell_called_off(self, were_waiting: list[Pending]) -> None:
        for entry in were_waiting:
            if entry not in self.conductor.pending:
                self._workspace.tell(f"Cue {entry.cue.title} was called off.")

    def _rebuild(self) -> None:
        """At once, with no messages sent and no sounds but those that loop."""
        self._stage.in_show = True
        self.staging.end_overdub()
        self.levels.release()
        self._workspace.project.reclaim("parameters")
        self.cue_state = CueState().after(map(self.playable, self.conductor.on_stage))
        # The audience's stage must be the same whether or not a desk's view scrolls.
        self.levels.set({parameters.FOLLOW.address: False, **self.cue_state.values}, 0.0)
        self.levels.voices = {
            sound: voice
            for sound, voice in self.levels.voices.items()
            if sound in self.cue_state.loops
        }
        self.staging.show(self.cue_state, set(), afresh=True)

    def open_show(self, resume: bool) -> None:
        """Dark until the first GO; or else as the show last was, however it ended."""
        self.sync()
        self.levels.master = Fade(0.0, 0.0)
        progress = ShowProgress.from_state(self._workspace.document.state) if resume else None
        if progress:
            self._resume(progress)
        if resume and not self.conductor.current:
            self._workspace.tell("No cue has been fired yet, so the show starts at its top.")
        # Until the operator does something, a show that was started afresh can still be resumed.
        self._saved = self._progress()

    def _resume(self, progress: ShowProgress) -> None:
        conductor, levels = self.conductor, self.levels
        conductor.resume(progress.position, self._workspace.time)
        if conductor.current:
            self._rebuild()
            if not conductor.find(conductor.current):
                self._workspace.tell(f"Cue {conductor.current}, the last one fired, is gone.", True)
        levels.restore(progress.levels, progress.held, progress.backdrop)
        self.blackout, self.frozen = progress.blackout, progress.frozen
        levels.master = Fade(0.0, 0.0) if progress.dark else FULL
        self._loading_since = self._workspace.time
        if progress.stopped:
            self._halt()
        else:
            self._start_loops()

    def reset(self) -> None:
        """Give the stage back to the project, and stand by at the top."""
        self.conductor, self._revision = Conductor(), -1
        self._rebuild()
        self.levels.release()
        self._workspace.project.reclaim()
        self._stage.in_show = self.panicking = self.blackout = self.frozen = self.stopped = False
        self.levels.master, self._saved = FULL, None
        for key in self._progress().to_state():
            self._workspace.project.set_state(key, None)
        self._casting.refresh()
        self.sync()

    def stop(self) -> None:
        """Waits, fades, sounds and performers all stop where they are, until the next GO."""
        self._call_off()
        self._halt()

    def _call_off(self) -> None:
        """What a cue that a later one overtook would have left is owed to the next GO."""
        waiting = self.conductor.pending
        overtaken = self.conductor.stop()
        self._tell_called_off(waiting)
        if overtaken:
            self.cue_state = CueState().after(map(self.playable, self.conductor.on_stage))
            addresses = CueState().after(map(self.playable, overtaken)).values
            self.levels.owe({address: self.cue_state.values[address] for address in addresses})

    def _halt(self) -> None:
        self.levels.hold()
        self.staging.end_overdub()
        self.levels.voices, self._transport.playing = {}, False
        self.stopped = True

    def panic(self) -> None:
        """Fade picture and sound out, and then stop. A second one does not wait."""
        time, levels = self._workspace.time, self.levels
        seconds = 0.0 if self.panicking else self._workspace.value(parameters.PANIC_TIME)
        self._call_off()
        if self.pattern != "off":  # the stage behind it is not for showing
            self.pattern, seconds = "off", 0.0
        levels.master, self.panicking = levels.master.towards(0.0, time, seconds), True

    def step(self) -> None:
        conductor, workspace, time = self.conductor, self._workspace, self._workspace.time
        if self._loading_since is not None:
            conductor.delay(time - self._loading_since)
            self._loading_since = time if workspace.busy else None
        if self.panicking and self.levels.master.over(time):
            self.panicking = False
            self._halt()  # a cue that has been fired since the panic began keeps its wait
        for beginning in conductor.due(time, self._length):
            self._begin(beginning)
        self.levels.step()
        if conductor.current or self._saved:
            self._save_progress()

    def _progress(self, earlier: ShowProgress | None = None) -> ShowProgress:
        """With the levels of an `earlier` one, if it is given."""
        levels = self.levels
        values = (earlier.levels, earlier.held) if earlier else (levels.off_book, levels.held)
        position = self.conductor.position(self._workspace.time)
        stopped = self.panicking or (self.stopped and not self._transport.playing)
        dark = not levels.master.end
        return ShowProgress(
            position, self.blackout, dark, stopped, self.frozen, *values, levels.held_backdrop
        )

    def _save_progress(self) -> None:
        time = self._workspace.time
        if time < self._levels_due and self._progress(self._saved) == self._saved:
            return
        self._levels_due = time + LEVELS_EVERY
        if (progress := self._progress()) != self._saved:
            self._saved = progress
            for key, value in progress.to_state().items():
                self._workspace.project.set_state(key, value)

    def playable(self, cue: Cue) -> Cue:
        possible = (
            action for action in cue.actions if cue.armed and not self._wording.lacking(action)
        )
        return cue._replace(actions=tuple(possible))

    def _length(self, cue: Cue) -> float:
        document, lengths = self._workspace.document, [cue.fade]
        for action in self.playable(cue._replace(armed=True)).actions:
            match action:
                case PlayClip(_, clip, False):
                    lengths.append(document[CLIPS][clip].clip.duration)
                case PlaySound(sound, "once"):
                    lengths.append(document[AUDIO][sound].seconds)
                case Overdub(_, _, seconds):
                    lengths.append(seconds)
                case PlayTracks(_, tracks):
                    lengths.append(self._mixer.end_of(tracks))
        return max(lengths)

    def _begin(self, beginning: Beginning) -> None:
        workspace, levels = self._workspace, self.levels
        cue = beginning.cue
        for action in cue.actions if cue.armed else ():
            if missing := self._wording.lacking(action):
                workspace.tell(f"Cue {cue.number}: {missing} is gone. The rest goes on.", True)
        # The stage is the sum of the cues in their own order, whenever each of them began.
        cue, skipped = self.playable(cue), list(map(self.playable, beginning.skipped))
        later = list(map(self.playable, beginning.later))
        self.cue_state, since = (
            self.cue_state.after([*skipped, cue, *later]),
            CueState().after(later),
        )
        values = CueState().after([*skipped, cue]).values
        values = {address: values[address] for address in values if address not in since.values}
        if not cue.armed:  # it wakes nothing; what it passed over is owed to the next that does
            levels.owe(values)
            return
        self.stopped, self.panicking, self._transport.playing = False, False, True
        if levels.master.end < 1:
            levels.master = levels.master.towards(1.0, workspace.time, max(cue.fade, RESTORE))
        levels.set(values, cue.fade)
        self.staging.show(self.cue_state, _restarted(cue) - since.roles.keys(), afresh=False)
        for action in cue.actions:
            match action:
                case PlaySound(sound, how):
                    if how == "once" or (how == "loop") == (sound in self.cue_state.loops):
                        levels.sound(action, cue.fade)
                case Overdub(performer) if performer not in since.roles:
                    self.staging.begin_overdub(action)
                case Send():
                    workspace.effects.append(Outgoing(*action))
        for sound, voice in list(levels.voices.items()):  # that a skipped cue would have stopped
            if voice.loops and voice.gain.end and sound not in self.cue_state.loops:
                levels.sound(PlaySound(sound, "stop"), cue.fade)
        self._start_loops()

    def _start_loops(self) -> None:
        """Those that should be playing and are not, as after a jump or a stop."""
        for sound in self.cue_state.loops - self.levels.voices.keys():
            self.levels.sound(PlaySound(sound, "loop"), RESTORE)


def _restarted(cue: Cue) -> set[int]:
    """The performers who begin again from the top, even if their role is as it was."""
    performers: set[int] = set()
    for action in cue.actions:
        match action:
            case PlayClip(playing, _, False):
                performers.update(playing)
            case PlayTracks(performer):
                performers.add(performer)
    return performers

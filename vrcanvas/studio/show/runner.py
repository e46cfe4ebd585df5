"""Runs the cue list: GO, jumps, stop and panic."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vrcanvas.controls import parameters as p
from vrcanvas.errors import UserError
from vrcanvas.show import cue as deeds
from vrcanvas.show.conductor import Conductor
from vrcanvas.show.cue import Cue
from vrcanvas.show.fade import Fade
from vrcanvas.show.scene import Scene
from vrcanvas.studio.messages import Outgoing
from vrcanvas.studio.show import wording
from vrcanvas.studio.show.levels import FULL, Levels
from vrcanvas.studio.show.staging import Staging

if TYPE_CHECKING:
    from vrcanvas.studio.studio import Studio

RESTORE = 0.5  # seconds at least, in which a GO brings a dark stage back


class Runner:
    def __init__(self, studio: Studio) -> None:
        self._studio, self._workspace = studio, studio.workspace
        self.conductor, self.scene = Conductor(), Scene()
        self.staging, self.levels = Staging(studio), Levels(studio.workspace)
        self.blackout = self.frozen = self.panicking = False
        self.running = False  # the stage is the show's, and not the project's
        self._revision = -1

    def sync(self) -> None:
        if (revision := self._workspace.project.revisions["cues"]) != self._revision:
            self._revision = revision
            self.conductor.load(self._workspace.document.cues.values())

    @property
    def master(self) -> float:
        return 0.0 if self.blackout else self.levels.master.at(self._workspace.time)

    def named(self, number: str) -> Cue | None:
        """The operator is told if there is none."""
        self.sync()
        try:
            cue = self.conductor.find(deeds.number_of(number))
        except UserError:
            cue = None
        if cue is None:
            self._workspace.tell(f"There is no cue {number[:30]}. The show goes on.", True)
        return cue

    def go(self) -> None:
        self.sync()
        conductor, workspace = self.conductor, self._workspace
        if conductor.too_soon(workspace.time, workspace.value(p.DOUBLE_GO)):
            workspace.tell("A second GO came too soon, and was ignored.")
        elif conductor.standby is None:
            workspace.tell("No cue stands by. Choose one in the list, or make one.")
        else:
            self.start(conductor.standby)

    def start(self, cue: Cue) -> None:
        """One out of turn begins from the stage that the cues before it would have left."""
        conductor, before = self.conductor, self.conductor.before(cue)
        reached = [conductor.current, *(own.cue.number for own in conductor.pending)]
        if not (self.running and before and before[-1].number in reached):
            self.rebuild(before)
        conductor.fire(cue, self._workspace.time)
        self.step()

    def rebuild(self, cues: list[Cue]) -> None:
        """At once, with no messages sent and no sounds but those that loop."""
        self.conductor.pending, self.running = [], True
        self.conductor.current = cues[-1].number if cues else ""
        self.staging.end_overdub()
        self.levels.release()
        self._workspace.project.reclaim("parameters")
        self.scene = Scene().after(map(self._playable, cues))
        # The audience's stage must be the same whether or not a desk's view scrolls.
        self.levels.set({p.FOLLOW.address: False, **self.scene.values}, 0.0)
        self.levels.voices = {k: v for k, v in self.levels.voices.items() if k in self.scene.loops}
        self.staging.show(self.scene, set(), afresh=True)

    def resume(self) -> None:
        """At the cue that had been reached when the show last ended, however it ended."""
        saved, time = self._workspace.document.state.get("cue"), self._workspace.time
        if not saved or not saved[0]:
            self._workspace.tell("No cue has been fired yet, so the show starts at its top.")
        elif cue := self.named(str(saved[0])):
            self.rebuild([*self.conductor.before(cue), cue])
            self.blackout, self.levels.master = bool(saved[1]), Fade(0.0, 0.0) if saved[2] else FULL
            for sound in () if saved[2] else self.scene.loops:
                self.levels.sound(deeds.Sound(sound, "loop"), RESTORE)
            self.conductor.resume(cue, time, self._length(cue) if not saved[2] else None)
            if standby := self.conductor.find(saved[3]):
                self.conductor.stand_by(standby)

    def reset(self) -> None:
        """Give the stage back to the project, and stand by at the top."""
        self.rebuild([])
        self.levels.release()
        self._workspace.project.reclaim()
        self.conductor, self._revision = Conductor(), -1
        self.running = self.panicking = self.blackout = self.frozen = False
        self.levels.master = FULL
        self.sync()

    def stop(self) -> None:
        """Waits, fades, sounds and performers all stop where they are, until the next GO."""
        self.conductor.stop()
        self.levels.hold()
        self.staging.end_overdub()
        self.levels.voices, self._studio.stage.playing = {}, False

    def panic(self) -> None:
        """Fade picture and sound out, and then stop. A second one does not wait."""
        time, seconds = self._workspace.time, self._workspace.value(p.PANIC_TIME)
        self.conductor.stop()
        self.levels.master = self.levels.master.towards(0.0, time, seconds * (not self.panicking))
        self.panicking = True

    def step(self) -> None:
        conductor, time = self.conductor, self._workspace.time
        for cue in conductor.due(time, self._length):
            self._begin(cue)
        self.levels.step()
        if self.panicking and self.levels.master.over(time):
            self.panicking = False
            self.stop()
        if conductor.current:
            dark, standby = not self.levels.master.end, conductor.standby
            self._workspace.project.set_state(
                "cue", [conductor.current, self.blackout, dark, standby.number if standby else ""]
            )

    def _playable(self, cue: Cue) -> Cue:
        sound = (
            own for own in cue.deeds if cue.armed and not wording.lacking(own, self._workspace)
        )
        return cue._replace(deeds=tuple(sound))

    def _length(self, cue: Cue) -> float:
        document, lengths = self._workspace.document, [cue.fade]
        for deed in self._playable(cue).deeds:
            match deed:
                case deeds.Play(_, clip, False):
                    lengths.append(document.clips[clip].clip.duration)
                case deeds.Sound(sound, "once"):
                    lengths.append(document.audio[sound].seconds)
                case deeds.Overdub(_, _, seconds):
                    lengths.append(seconds)
                case deeds.Mix(_, tracks):
                    lengths.append(self._studio.tracks.mixer.end_of(tracks))
        return max(lengths)

    def _begin(self, cue: Cue) -> None:
        workspace, levels = self._workspace, self.levels
        for deed in cue.deeds if cue.armed else ():
            if missing := wording.lacking(deed, workspace):
                workspace.tell(f"Cue {cue.number}: {missing} is gone. The rest goes on.", True)
        cue = self._playable(cue)
        self.scene, self.panicking, self._studio.stage.playing = (
            self.scene.after([cue]),
            False,
            True,
        )
        if not levels.master.end:
            levels.master = levels.master.towards(1.0, workspace.time, max(cue.fade, RESTORE))
        levels.set(Scene().after([cue]).values, cue.fade)
        again = {
            key
            for deed in cue.deeds
            if isinstance(deed, deeds.Play) and not deed.loop
            for key in deed.performers
        }
        again |= {deed.performer for deed in cue.deeds if isinstance(deed, deeds.Mix)}
        self.staging.show(self.scene, again, afresh=False)
        for deed in cue.deeds:
            match deed:
                case deeds.Sound():
                    levels.sound(deed, cue.fade)
                case deeds.Overdub():
                    self.staging.begin_overdub(deed)
                case deeds.Send():
                    workspace.effects.append(Outgoing(*deed))
        for sound in self.scene.loops - levels.voices.keys():  # after a jump or a stop
            levels.sound(deeds.Sound(sound, "loop"), RESTORE)

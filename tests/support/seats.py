"""One studio with two scripted seats."""

import pickle
from functools import partial

from tests.support.imperfect import ImperfectHands
from tools import puppetry
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.studio import SeatInput, Studio
from vrcanvas.app.worker import perform
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.messages import Open
from vrcanvas.editor.ui.items import DOUBLE_CLICK
from vrcanvas.engine.notices import Notice
from vrcanvas.jobs import Job

STEADY_FRAMES, LONGEST_AIM = 5, 90


class AimingHands(ImperfectHands):
    """They watch their ray, and press a widget only once it has stayed on that for a moment."""

    def click(self, name):
        self.wait(DOUBLE_CLICK)
        self.target, steady = self.widget(name), 0
        for _ in range(LONGEST_AIM):
            self.frame()
            widget = self.showing(name)
            steady = steady + 1 if widget and widget.rect.holds(self.seat.pointer.spot) else 0
            if steady == STEADY_FRAMES:
                break
        self.press()
        self.release()
        self.settle()


class TwoSeats:
    """A host and a guest, each in a headset. Whichever's script runs a frame, both are in it.

    A job's result arrives in the next frame, and an error notice fails the test.
    """

    def __init__(self, folder, tremors=(None, None)):
        self._studio, self._jobs = Studio(PARAMETERS.defaults({}), folder), []
        self._studio.add_seat()
        self.both = self.host, self.guest = [
            AimingHands(
                self._studio, partial(self._step, seat), "ray", tremor=tremor, seed=seat, seat=seat
            )
            for seat, tremor in enumerate(tremors)
        ]
        self.host.is_hasty = self.guest.is_hasty = True
        self.host.frame(Open([]))
        self.host.settle()

    def _step(self, seat, controls, events):
        for hands in self.both:
            hands.time = controls.time
        host, guest = (
            SeatInput(controls, events) if number == seat else SeatInput(hands.controls())
            for number, hands in enumerate(self.both)
        )
        finished = [pickle.loads(pickle.dumps(perform(job))) for job in self._jobs]
        effects = self._studio.step(host.controls, [*finished, *host.events], guests=[guest])
        self._jobs = [effect for effect in effects if isinstance(effect, Job)]
        assert not [effect for effect in effects if isinstance(effect, Notice) and effect.is_error]

    def play(self, hosts, guests, seconds):
        """Each makes a gesture of their own, at once. Returns every frame."""
        began, frames = self.host.time, []
        while (time := self.host.time - began) < seconds:
            for hands, gesture in zip(self.both, (hosts, guests), strict=True):
                for side in SIDES:
                    puppetry.hold(hands, side, *gesture(time, side))
            self.host.frame()
            frames.append(self.host.seen)
        return frames

    def let_go(self):
        for hands in self.both:
            puppetry.let_go(hands)
        self.host.settle()

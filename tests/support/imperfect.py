"""The hands that tests hold controllers with. They are imperfect unless given a reason not to be.

`VRCANVAS_HANDS_SEED=7 pytest …` tries the tests with other hands.
"""

import contextlib
import fnmatch
import itertools
import math
import os

import numpy as np

from tests.support import flaws
from tools.pointing import POINTING, seeded_tremor
from tools.scripted import Hands
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import TIP, Hand

SEED = int(os.environ.get("VRCANVAS_HANDS_SEED", "0"))
HESITATES = 0.15  # the chance that a step of a stroke takes twice as long
LOST_IN_A_STROKE, LOST_IN_A_CLICK = 0.6, 0.1  # chances
SILENT = 0.5  # the chance that a dropout takes the buttons too, as a loss of the radio does
QUICKEST_DRAG = 0.2  # seconds
NIB_WAY = (-0.2, 1.0, -0.6)  # in which a controller lies as it touches something in the room
UNLAID = (3, 4)  # the frames of pointing at a spot in which, to save time, no panel is laid out

PERFORMED = "they time their own gestures, and bring their own flaws to them"
NOT_HANDS = "what they check does not pass through a controller's pose"
# Test files whose hands are all ideal, and why.
IDEAL_FILES = {
    "tests/*/test_*puppet*": PERFORMED,
    "tests/*/test_*marionette*": PERFORMED,
    "tests/studio/test_performing.py": PERFORMED,
    "tests/studio/test_tracks.py": "they compare takes frame by frame",
    "tests/studio/test_gear.py": "they compare controllers' poses with trackers', exactly",
    "tests/studio/test_*face*": NOT_HANDS,
    "tests/studio/test_lip_sync.py": NOT_HANDS,
    "tests/studio/test_show*": "they time cues and understudies to the frame",
    "tests/studio/test_cues.py": "they time cues and understudies to the frame",
    "tests/cli/test_mixes.py": PERFORMED,
    "tests/devices/*": "they check what a runtime or a recording makes of known poses",
}


def _reason_of_this_file():
    path = os.environ.get("PYTEST_CURRENT_TEST", "").partition("::")[0]
    return next((why for files, why in IDEAL_FILES.items() if fnmatch.fnmatch(path, files)), None)


class ImperfectHands(Hands):
    """They wobble and drift, hesitate in a stroke, and are lost in strokes and in clicks.

    As a person does, they watch their ray as they aim and as they end a drag, and wait to see it
    again when it is lost. A mouse has no flaws.
    """

    def __init__(self, studio, drive, style, side="right", tremor=None, seed=1, **others):
        """A `tremor` is for a test of one recording: it takes the place of all their flaws."""
        super().__init__(studio, drive, style, side, tremor, **others)
        self._seed, self._dice = seed, np.random.default_rng([SEED, seed])
        self._lost_until, self._is_silent = 0.0, False
        self._pressed_at = self._pointed_at = -1.0
        self.has_flaws, self.times_lost = style != "mouse" and not tremor, 0
        self.by_nib = False  # they touch what is in the room, and do not point at it
        self._error = flaws.AimError(self._dice) if self.has_flaws else None
        if self._error:
            self.tremor = (self._error.at(self.time) for _ in itertools.count())
        if reason := _reason_of_this_file():
            self.make_ideal(reason)

    def make_ideal(self, reason):
        """From now on they keep time, are never lost, and shake by only a tenth of a degree."""
        assert reason, "say why this test cannot have a person's hands"
        if self._error:
            self.has_flaws, self._error = False, None
            self.tremor = seeded_tremor(self._seed)

    @contextlib.contextmanager
    def keeping_time(self):
        """For a gesture whose timing is its meaning. They still wobble and drift."""
        had_flaws, self.has_flaws = self.has_flaws, False
        yield
        self.has_flaws = had_flaws

    def lose(self, seconds, is_silent=False):
        """The pointing hand is not tracked for so long, from the next frame."""
        self._lost_until, self._is_silent = self.time + seconds + 0.5 / self.fps, is_silent
        self.times_lost += 1

    def _lose_by_chance(self):
        self.lose(flaws.dropout_length(self._dice), self._dice.random() < SILENT)

    def wait_to_be_seen(self):
        while self.times_lost and self.time <= self._lost_until:
            self.frame()

    def miss_at(self, point):
        """The most by which their ray misses a point of the room, in the middle of a stroke."""
        far = math.dist(self.controls().hand(self.side).aim.position, point)
        return flaws.widest_miss(far) if self._error else 0.0

    def _hand(self, side):
        hand = super()._hand(side)
        if self.by_nib and side == self.side and self.target and len(self.target) == 3:
            tip = Placement(self.target, space.looking(NIB_WAY))
            aim = tip.carrying(Placement((0.0, -TIP, 0.0))).carrying(next(self.tremor))
            hand = hand._replace(aim=aim, grip=aim)._replace(**self.held[side])
        if side != self.side or self.time > self._lost_until or not self.times_lost:
            return hand
        # As both runtimes report it: no pose at all.
        unseen = hand._replace(tracked=False, aim=Placement(), grip=Placement())
        return Hand() if self._is_silent else unseen

    def _glance(self):
        super()._glance()
        if round((self.time - self._pointed_at) * self.fps) in UNLAID:
            surface = self.editor.interface.surface
            surface.is_seen = surface.is_listed = False

    def take_aim(self, seconds):
        if self._error:
            frames = range(math.ceil(seconds * self.fps) + 1)
            self._error.watch([self.time + frame / self.fps for frame in frames])

    def point(self, spot):
        if self.has_flaws and math.ceil(POINTING * self.fps) > max(UNLAID):
            self._pointed_at = self.time
        super().point(spot)

    def paced(self, steps):
        steps = list(steps)
        if not steps or not self._error:
            yield from steps
            return
        began = self.time
        is_lost = self.has_flaws and self._dice.random() < LOST_IN_A_STROKE
        lost_at = self._dice.integers(len(steps)) if is_lost else None
        for index, step in enumerate(steps):
            if index == lost_at:
                self._lose_by_chance()
                while self.time <= self._lost_until:
                    yield step
            if self.has_flaws and self._dice.random() < HESITATES:
                yield step
            if index == len(steps) - 1:
                while self.has_flaws and self._down and self.time - began < QUICKEST_DRAG:
                    yield step
                self.take_aim(2 / self.fps)
            yield step

    def press(self):
        super().press()
        self._pressed_at = self.time

    def release(self):
        is_click = self.time - self._pressed_at < 1.5 / self.fps
        if self.has_flaws and is_click and self._dice.random() < LOST_IN_A_CLICK:
            self._lose_by_chance()
            self.frame()
            super().release()
            self.wait_to_be_seen()
        else:
            super().release()

    def double_click(self, name):
        with self.keeping_time():
            super().double_click(name)

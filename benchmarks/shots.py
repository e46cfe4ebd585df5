"""A ten-minute shot of ten performers and 1,000 strips, beside one that is a tenth as long."""

import itertools
import math
import random
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks import frames
from benchmarks.measure import Result, within
from tools import shooting
from tools.pointing import OnPanel
from tools.scripted import Hands
from vrcanvas.document.tables import Change
from vrcanvas.editor.shot.tab import ShotTab
from vrcanvas.engine.act import prepare
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.records import CHOICES, CLIPS, PERFORMERS, RIGS
from vrcanvas.engine.shots.lanes import AIMS, LOOK, MOTION, AimPoint, Route, ShotLane, Strip
from vrcanvas.engine.shots.records import LANES, STRIPS
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.motion import builtin
from vrcanvas.motion.stance import Stance

IDLE, WALK, RUN, TURN, JUMP, WAVE = range(1, 7)
PERFORMERS_FROM, CAST = 10, 10
# Each performer's minute: nine strips of motion, of which two follow a path, and a look.
MINUTE = (WALK, IDLE, WAVE, TURN, JUMP, RUN, IDLE, WAVE, IDLE)
EACH, OVERLAP = 60 / len(MINUTE), 0.3  # seconds
RATE, JUMPS, DRAGS = 90, 300, 6
SAME = 1.25  # how much more the long shot may cost


def _strips(lane: int, index: int, minutes: int, dice: random.Random) -> Iterator[Strip]:
    for number in range(minutes * len(MINUTE)):
        clip, start = MINUTE[number % len(MINUTE)], number * EACH + dice.uniform(0, OVERLAP)
        strip = Strip(lane, CLIP, start, EACH + OVERLAP, clip, repeats=clip not in (TURN, JUMP))
        if clip in (WALK, RUN):
            points = tuple((side * 3.0, dice.uniform(-3, 3)) for side in (1, 0, -1))
            way = 1 if clip == WALK else -1
            strip = strip._replace(route=Route(strip.seconds, points[::way]))
        yield strip
    other = AimPoint(PERFORMERS_FROM + (index + 1) % CAST, "head")
    for minute in range(minutes):
        yield Strip(lane + 1, LOOK, 60 * minute + dice.uniform(0, 50), 6.0, target=other)


def shot_of(minutes: int) -> list[Change]:
    acts, dice = [prepare(clip) for clip in builtin.clips()[:6]], random.Random(1)
    changes = [CLIPS.change(key, act) for key, act in enumerate(acts, start=1)]
    rig, keys = rig_for(acts[0]), itertools.count(1000)
    for index in range(CAST):
        who, lane = PERFORMERS_FROM + index, 100 + 2 * index
        changes += [
            PERFORMERS.change(who, Stance(index % 5 - 2, index // 5)),
            CHOICES.change(who, SourceChoice(clip=IDLE, takes=True)),
            RIGS.change(who, rig),
            LANES.change(lane, ShotLane(who, f"Motion {index + 1}", MOTION, 0.0)),
            LANES.change(lane + 1, ShotLane(who, f"Aims {index + 1}", AIMS, 1.0)),
        ]
        changes += [STRIPS.change(next(keys), each) for each in _strips(lane, index, minutes, dice)]
    return changes


def _open(hands: Hands) -> None:
    hands.tab("shot")
    hands.settle(10**6)
    shooting.go_to(hands, 0)


def jumping(hands: Hands) -> None:
    """To another place on the ruler in every frame. Each frame is checked to show that time."""
    dice, (x, y, width, height) = random.Random(2), hands.reach("ruler").rect
    hands.needs_names = False
    hands.point(OnPanel(x + 0.8 * width, y + height / 2))
    hands.press()
    for _ in range(JUMPS):
        hands.glide([OnPanel(x + dice.uniform(0, 0.8) * width, y + height / 2)])
        if shooting.bench_of(hands).director.instant.time != hands.seen.time:
            raise RuntimeError("a frame showed another time than the playhead's")
    hands.release()


def dragging(hands: Hands) -> None:
    """An early strip, so that all after it depend on it, with the playhead at the shot's end."""
    mixer = shooting.bench_of(hands).mixer
    x, y = spot = shooting.on_lane(hands, "Motion 1", 2.5 * EACH)
    hands.needs_names = False
    for _ in range(DRAGS):
        edits = mixer.revision
        hands.point(spot)
        hands.press()
        hands.glide(OnPanel(x + 45 * math.sin(math.tau * n / RATE), y) for n in range(2 * RATE + 1))
        hands.release()
        if mixer.revision < edits + RATE // 2:
            raise RuntimeError("no strip was dragged")


def _ready_to_drag(hands: Hands) -> None:
    _open(hands)
    shooting.go_to(hands, hands.engine.tracks.seconds - 8)
    axis = hands.editor.toolbox.of(ShotTab).axis
    hands.wait(0.2)
    axis.magnify(axis.length / 60, 0.0)
    hands.wait(0.2)


def _milliseconds(
    script: Callable[[Hands], None], before: Callable[[Hands], None]
) -> list[np.ndarray]:
    """Of each frame, in the long shot and in the short one."""
    meters = (frames.metered(shot_of(minutes), script, before=before) for minutes in (10, 1))
    return [1e3 * np.array(meter.work) for meter in meters]


def _alike(name: str, long: np.ndarray, short: np.ndarray) -> Result:
    medians = np.median(long), np.median(short)
    result = within(name, float(medians[0] / medians[1]), SAME, "times the short shot's median")
    return result._replace(detail=f"{result.detail}; {medians[0]:.2f} and {medians[1]:.2f} ms")


def run() -> Iterator[Result]:
    long, short = _milliseconds(jumping, _open)
    result = within("shot_jump_longest", long.max(), round(2000 / RATE, 1), "ms")
    yield result._replace(detail=f"{result.detail}; the short shot's is {short.max():.1f}")
    yield _alike("shot_jump_length", long, short)
    long, short = _milliseconds(dragging, _ready_to_drag)
    result = within("shot_drag_p99", float(np.percentile(long, 99)), 3, "ms")
    others = f"the short shot's is {np.percentile(short, 99):.2f}"
    yield result._replace(detail=f"{result.detail}; {others}; longest {long.max():.1f}")
    yield _alike("shot_drag_length", long, short)

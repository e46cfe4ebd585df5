"""Shots that tests lay out by operations, and what their frames then show."""

import numpy as np

from tests.support.studios import started
from tools.shooting import bench_of
from vrcanvas.document.tables import Change
from vrcanvas.editor.messages import Open
from vrcanvas.engine.choice import CLIP
from vrcanvas.engine.records import CLIPS, RIGS
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.lanes import Strip
from vrcanvas.engine.shots.operations import lanes, recasting, strips
from vrcanvas.engine.shots.strip_maker import StripEdit

FPS = 30


def on_the_shot_tab(folder, style="mouse", paths=(), performers=1, tremor=None, **chosen):
    """Paused at the start. `hands.cast` has the performers' keys."""
    hands = started(style, folder, paths, tremor, **chosen)
    for _ in range(performers - 1):
        hands.click("add-performer")
    hands.tab("shot")
    hands.cast, hands.bench = list(hands.engine.stage.performers), bench_of(hands)
    hands.mixer = hands.bench.mixer
    show(hands, 0.0)
    return hands


def clip_key(hands, name):
    return next(key for key, act in hands.document[CLIPS].items() if act.name == name)


def put_clip(hands, name, start=None, seconds=0.0, who=None, lane=None, **fields):
    """Returns the strip's key. It repeats, if it is given a length."""
    fields, added = {"repeats": bool(seconds)} | fields, []
    strip = Strip(0, CLIP, 0.0, seconds, clip_key(hands, name), **fields)
    who = who or hands.cast[0]
    strips.add_strip(hands.mixer, who, StripEdit(strip), lane, start, added.append)
    hands.settle()
    return added[0]


def put_aim(hands, kind, start, seconds, who=None, **fields):
    added, aim = [], Strip(0, kind, start, seconds, **fields)
    strips.add_aim(hands.mixer, who or hands.cast[0], aim, added.append)
    hands.settle()
    return added[0]


def show(hands, time):
    """The frame at a time, straight from the engine."""
    transport = hands.engine.transport
    transport.playing = False
    transport.seek(time)
    return hands.engine.step(0.0)


def length_of(hands):
    return hands.engine.tracks.seconds


def times_of(first, last):
    return np.arange(round(first * FPS), round(last * FPS) + 1) / FPS


def joints(hands, times, who=None):
    """(times, joints, 3) on the stage."""
    return np.array([show(hands, time).joints_of(who or hands.cast[0]) for time in times], float)


def rig_of(hands, who=None):
    return hands.document[RIGS][who or hands.cast[0]]


def joint_index(hands, name, who=None):
    return limbs.joints_by_name(rig_of(hands, who))[name]


def place(hands, name, time, who=None):
    return joints(hands, [time], who)[0, joint_index(hands, name, who)]


def slide(hands, times, who=None):
    """Mean metres a second of the balls of the feet, while each is within 1 cm of its lowest."""
    who, speeds, at_ease = who or hands.cast[0], [], rig_of(hands, who).act.clip
    poses = [show(hands, time).pose_of(who)[0] for time in times]
    points = at_ease.with_frames(*map(np.array, zip(*poses, strict=True))).points()
    for foot in at_ease.skeleton.anatomy.feet:
        ball = points[:, foot.ball]
        is_down = ball[:, 2] < np.percentile(ball[:, 2], 10) + 0.01
        steps = np.linalg.norm(np.diff(ball[:, :2], axis=0), axis=1)
        speeds += (FPS * steps[is_down[1:] & is_down[:-1]]).tolist()
    return np.mean(speeds)


def jolts(points):
    """The greatest acceleration of any joint at each inner frame, in metres a second squared."""
    return np.linalg.norm(np.diff(points, 2, axis=0), axis=2).max(axis=1) * FPS**2


def everything_in(document):
    """As changes that would put it into another project."""
    tables = document.tables.items()
    return [Change(name, *item) for name, table in tables for item in table.items()]


def recast_as(hands, path):
    hands.frame(Open([str(path)]))
    hands.settle()
    recasting.recast(hands.mixer, hands.cast[0], max(hands.document[CLIPS]))
    hands.settle()
    lanes.play_lanes(hands.mixer, hands.cast[0])
    hands.tab("shot")
    assert rig_of(hands).act.clip.skeleton.model

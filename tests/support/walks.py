"""A puppet's legs played with no studio, and checks of how it meets the ground."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from tests.support import puppets
from vrcanvas.instruments.puppet.channels import Playing
from vrcanvas.instruments.puppet.puppeteer import Puppeteer
from vrcanvas.instruments.puppet.walking import FULL_ASSISTANCE, Walker

FRAME = 1 / 90


def flat(x, y, below):
    return 0.0


def walk(
    rig,
    gesture,
    seconds,
    height=flat,
    leaps=False,
    steer=0.0,
    seed=None,
    assistance=FULL_ASSISTANCE,
):
    """Returns the poses, and which contact bore each. With a seed, the hands are imperfect."""
    puppeteer, walker = Puppeteer(rig.doll, puppets.wiring("Legs")), Walker(rig.doll)
    poses, supports = [], []
    for grips in puppets.held_frames(gesture, seconds, FRAME, seed):
        pose, _ = puppeteer.play(Playing(grips), rig.doll.pose, FRAME)
        poses.append(walker.step(pose, FRAME, steer, height, leaps, assistance))
        supports.append(walker.support)
    return np.array(poses), supports


def contacts(rig, poses):
    """(frames, contacts, 3), worked out by scipy."""
    turns, places = [], []
    for joint, parent in enumerate(rig.act.clip.skeleton.parents):
        turn, place = Rotation.from_quat(poses[:, joint, :4]), poses[:, joint, 4:].astype(float)
        places.append(place if parent < 0 else places[parent] + turns[parent].apply(place))
        turns.append(turn if parent < 0 else turns[parent] * turn)
    found = [
        places[j] + turns[j].apply(at) - (0, 0, radius) for j, at, _, radius in rig.doll.contacts
    ]
    return np.stack(found, axis=1)


def check_ground(rig, poses, supports, height=flat):
    points = contacts(rig, poses)
    anchor = None
    for frame, support in enumerate(supports):
        if support is not None:
            anchor = anchor if frame and support == supports[frame - 1] else points[frame, support]
            assert np.linalg.norm(points[frame, support] - anchor) < 1e-3
            assert anchor[2] - height(*anchor[:2], anchor[2] + 0.01) < 1e-3, "it bears on nothing"
    assert min(z - height(x, y, math.inf) for x, y, z in points.reshape(-1, 3)) > -3e-4

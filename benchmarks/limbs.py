"""Bringing a rig's loose bones along, beside plain kinematics of the same clip."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measure import Result, best_times, versus, within
from vrcanvas.formats import clips
from vrcanvas.motion import anatomy_search, builtin, followers, kinematics, slots
from vrcanvas.motion.conform import conform

RIGIFY = Path(__file__).resolve().parents[2] / "shared" / "data" / "reported" / "rigify_default.glb"
FRAMES = 2000


def run() -> Iterator[Result]:
    if not RIGIFY.is_file():
        return
    walk = builtin.clips()[0]
    body = replace(clips.load_all(RIGIFY)[0], fps=walk.fps)
    clip = conform(walk[np.arange(FRAMES) % walk.frames], body, lock_feet=False)
    skeleton, poses = clip.skeleton, slots.pack(clip[:2])
    whole, posing, one, search = best_times(
        partial(followers.brought_along, clip, clip),
        partial(
            kinematics.world_transforms, skeleton.parents, clip.offsets, clip.root, clip.rotations
        ),
        partial(followers.bring_along, skeleton, poses[1], poses[0]),
        lambda: anatomy_search.find(skeleton.joint_tree(), {}),
        rounds=7,
    )
    yield versus("followers_of_a_clip", whole, 4 * posing, 1)
    yield within("followers_of_a_pose", one * 1e3, 0.1, "ms")
    yield within("finding_limbs", search * 1e3, 100, "ms")

"""A character's whole spring rig, and its sway in a motion. Both are slow, and made in jobs."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from vrcanvas.engine import body
from vrcanvas.engine.act import Act
from vrcanvas.engine.springs import chains
from vrcanvas.engine.springs.avatars import Avatar
from vrcanvas.engine.springs.flesh import FleshSample
from vrcanvas.engine.springs.records import SpringSettings
from vrcanvas.formats.gltf import secondary
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.springs import rig as rigs
from vrcanvas.motion.springs import sway
from vrcanvas.motion.springs.rig import SpringRig
from vrcanvas.motion.springs.sway import Sway

STILL = 1e-5  # a rotation whose numbers change by less does not move


def declares_any(skeleton: Skeleton) -> bool:
    """Whether its file has springs or constraints of its own."""
    if skeleton.model is None:
        return False
    return secondary.has_springs(skeleton.model.glb) or secondary.has_constraints(
        skeleton.model.glb
    )


@functools.lru_cache(maxsize=1)  # an export asks once for each clip
def rig_of(skeleton: Skeleton, settings: SpringSettings) -> SpringRig:
    springs, colliders, constraints, floor = [], [], [], 0.0
    if declares_any(skeleton):
        avatar = Avatar(skeleton)
        constraints = list(avatar.constraints())
        if settings.own:
            springs, colliders = list(avatar.springs()), avatar.colliders()
    if settings.chains:
        flesh, swinging = (
            FleshSample(skeleton, body.body_of(skeleton)),
            [each.joint for each in springs],
        )
        more_springs, more_colliders = chains.rigged(
            flesh, settings.chains, swinging, len(colliders)
        )
        springs, colliders, floor = springs + more_springs, colliders + more_colliders, flesh.lowest
    rig = rigs.assembled(skeleton, springs, colliders, constraints)
    return sway.settled(rig, skeleton.rest, floor) if springs else rig


def for_clip(rig: SpringRig, clip: Clip) -> SpringRig:
    """Springs that are baked into a clip are played as they are.

    A still pose that was only taken from such a clip has no swing to keep, and swings afresh.
    """
    if not clip.baked:
        return rig
    turns = clip.rotations[:, np.isin(clip.skeleton.names, clip.baked)]
    moves = bool((np.abs(turns - turns[0]) > STILL).any())
    return rig.leaving(clip.baked) if moves or clip.authored else rig.resetting(clip.baked)


def sway_of(settings: SpringSettings, make: Callable[..., Act] | None, *given: Any) -> Sway:
    """Of the act that `make(*given)` returns; or with no `make`, of the one that is given."""
    act = make(*given) if make else given[0]
    rig = for_clip(rig_of(act.clip.skeleton, settings), act.clip)
    return sway.simulate(rig, act.clip, act.centre[2])

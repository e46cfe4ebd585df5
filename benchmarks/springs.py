"""What springs add to a step of the engine: ten avatars, each with 100 spring joints.

Each joint is tested against 22 colliders, about as many as a VRoid avatar's hair has. The peer is
the same stage with the same rig, whose file declares no springs.
"""

import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.measure import Result, within
from tools import springy
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.worker import perform
from vrcanvas.engine import operations
from vrcanvas.engine.act import prepare
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.springs import rigging
from vrcanvas.engine.workspace import Workspace
from vrcanvas.jobs import Job
from vrcanvas.motion import builtin
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import conform
from vrcanvas.motion.stance import Stance

AVATARS, STRANDS, COLLIDERS = 10, 19, 22  # with the tail, twenty chains of five joints
FPS, FRAMES, ROUNDS = 90, 180, 7


def _crowd_with_colliders(document: dict[str, Any]) -> None:
    springs = document["extensions"]["VRM"]["secondaryAnimation"]
    springs["colliderGroups"][1]["colliders"] *= COLLIDERS - 1
    springs["boneGroups"][1]["colliderGroups"] = [0, 1]


def _stage(avatar: Clip, is_live: bool) -> Engine:
    """If it `is_live`, no sway ever arrives, so every spring is simulated in the frame."""
    run = next(clip for clip in builtin.clips() if clip.name == "run")
    act = prepare(replace(conform(run, avatar), loops=True))
    workspace = Workspace(PARAMETERS, PARAMETERS.defaults({}))
    engine, key = Engine(workspace, []), operations.add_clip(workspace, act, "open")
    for number in range(AVATARS):
        operations.add_performer(engine.scene, SourceChoice(CLIP, key), Stance(number / 2 - 2))
    for _ in range(3):
        engine.step(1 / FPS)
        jobs, workspace.effects = workspace.effects, []
        for job in jobs:
            if isinstance(job, Job) and not (is_live and job.arguments[0] is rigging.sway_of):
                workspace.finish(perform(job))
    assert len(engine.frame.performers) == AVATARS
    return engine


def _milliseconds(engine: Engine) -> float:
    began = time.process_time()
    for _ in range(FRAMES):
        engine.step(1 / FPS)
    return (time.process_time() - began) / FRAMES * 1e3


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        plain = springy.character(Path(folder, "plain.glb"), None, STRANDS)
        avatar = springy.character(Path(folder, "a.vrm"), 0, STRANDS, change=_crowd_with_colliders)
    engines = (_stage(plain, False), _stage(avatar, False), _stage(avatar, True))
    rounds = [[_milliseconds(engine) for engine in engines] for _ in range(ROUNDS)]
    without, played, live = map(min, zip(*rounds, strict=True))
    yield within("springs_played", played - without, 0.5, "ms")
    yield within("springs_live", live - without, 0.5, "ms")

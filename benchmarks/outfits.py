"""What outfits add to the engine's step: ten scaled performers, each with a prop in their hand."""

import time
from collections.abc import Iterator

from benchmarks.measure import Result, within
from vrcanvas.app.instruments import INSTALLED, PARAMETERS
from vrcanvas.engine import operations, outfit_operations, scenery
from vrcanvas.engine.act import prepare
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.workspace import Workspace
from vrcanvas.motion import builtin

PERFORMERS, FRAMES, ROUNDS = 10, 200, 7


def _engine(is_dressed: bool) -> Engine:
    workspace = Workspace(PARAMETERS, PARAMETERS.defaults({}))
    (clip,) = operations.add_opened_clips(workspace, [prepare(builtin.clips()[0])])
    engine, staff = Engine(workspace, INSTALLED), scenery.built_in("staff")
    for _ in range(PERFORMERS - 1):
        operations.add_performer(engine.scene, SourceChoice(CLIP, clip))
    for performer in engine.stage.performers if is_dressed else ():
        outfit_operations.set_scale(engine.scene, performer, 1.5)
        outfit_operations.fix_prop(engine.scene, operations.add_prop(workspace, staff), performer)
    return engine


def _step_seconds(engine: Engine) -> float:
    began = time.thread_time()
    for _ in range(FRAMES):
        engine.step(1 / 90)
    return (time.thread_time() - began) / FRAMES


def run() -> Iterator[Result]:
    engines = (_engine(is_dressed=False), _engine(is_dressed=True))
    rounds = [list(map(_step_seconds, engines)) for _ in range(ROUNDS)]
    plain, dressed = map(min, zip(*rounds, strict=True))
    yield within("outfits_of_10_performers", 1e3 * (dressed - plain), 0.5, "ms")

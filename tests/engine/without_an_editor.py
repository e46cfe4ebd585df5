"""Plays a project with an engine alone, and prints what it loaded and where everyone went."""

import json
import pickle
import sys
from pathlib import Path

from vrcanvas.app.instruments import BUILT_IN, PARAMETERS
from vrcanvas.document.document import Document
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.workspace import Workspace
from vrcanvas.jobs import Finished, Job

document = Document()
for change in pickle.loads(Path(sys.argv[1]).read_bytes()):
    document.apply(change)
workspace = Workspace(PARAMETERS, PARAMETERS.defaults({}))
workspace.switch_to(None, document)
engine, frames = Engine(workspace, BUILT_IN), []
for _ in range(150):
    frames.append(pickle.loads(pickle.dumps(engine.step(1 / 30))))
    effects, workspace.effects = workspace.effects, []
    for job in (effect for effect in effects if isinstance(effect, Job) and not effect.writes):
        workspace.finish(Finished(job.id, job.function(*job.arguments)))

joints = {
    key: [frame.joints_of(key).tolist() for frame in frames[30::10]] for key in frames[0].performers
}
print(json.dumps({"modules": sorted(sys.modules), "joints": joints}))

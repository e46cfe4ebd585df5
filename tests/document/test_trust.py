import contextlib
import json
import re
import resource
import sqlite3
import subprocess
import sys
import weakref
from dataclasses import replace

import numpy as np
import pytest

from tests.support import needs, shows
from vrcanvas import settings
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.worker import perform
from vrcanvas.bridges.osc import profiles
from vrcanvas.controls import setup
from vrcanvas.document import database
from vrcanvas.engine.derived import Memo
from vrcanvas.engine.records import CHUNKS, CLIP_DRAFTS, Chunk
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.formats import limbs
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.instruments.puppet import library
from vrcanvas.motion.builtin import figure, locomotion

FIXTURES = needs.ROOT / "tests" / "fixtures"
READ_ONLY = """
import sys
from pathlib import Path
from tests.support.studios import document, line, live, notices, until

with live(project=Path(sys.argv[1])) as hands:
    hands.draw("walk", line())
    hands.wait(60)
    assert not notices(hands), "they have gone, but the board still says it"
    until(hands, lambda: "Not saved" in [own.text for own in hands.widgets])
    hands.click("save-as")
    hands.type(sys.argv[2])
    hands.key("enter")
    until(hands, lambda: hands.workspace.name == "rescued")
"""


def test_damaged_files_read_or_are_refused():
    assert " 0 kinds of fault" in needs.passes([sys.executable, "-m", "tools.fuzz_readers", "160"])


def test_kills_lose_under_a_second():
    assert "each project opened" in needs.passes([sys.executable, "-m", "tools.kills", "2"])


def test_a_read_only_project_says_so_and_save_as_rescues_the_work(tmp_path):
    (folder := tmp_path / "stick").mkdir()
    before = (path := shows.small(folder / "a.vrcanvas")).read_bytes()
    mounted = ["sh", "-c", 'mount -o bind,ro "$0" "$0" && exec "$@" 2>&1', folder]
    command = [*mounted, sys.executable, "-c", READ_ONLY, path, tmp_path / "rescued"]
    said = needs.passes(needs.in_a_namespace("unshare", "-m", *command))
    assert "readonly" in said and "Save as" in said and path.read_bytes() == before
    assert len(database.read(tmp_path / "rescued.vrcanvas", SCHEMA)[CURVES]) == 1


def huge_gltf(**fields):
    return json.dumps({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], **fields})


ROOT = "HIERARCHY\nROOT a {\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
ACCESSOR = {"count": 2**31, "type": "VEC3", "componentType": 5126}
BEYOND = {
    "deep.bvh": (ROOT + "JOINT b {\nOFFSET 0 1 0\nCHANNELS 0\n" * 100_000, "128|1,?024|MB"),
    "long.bvh": (ROOT + "}\nMOTION\nFrames: 999999999999\nFrame Time: 0.1\n", "frame"),
    "nested.gltf": ("[" * 200_000, "JSON|nest"),
    "chain.gltf": (
        huge_gltf(nodes=[{"children": [i + 1]} for i in range(50_000)] + [{}]),
        "20,?000",
    ),
    "hollow.gltf": (
        huge_gltf(
            nodes=[{"mesh": 0}],
            meshes=[{"primitives": [{"attributes": {"POSITION": 0}}]}],
            accessors=[ACCESSOR],
        ),
        "accessor",
    ),
    "nested.input": ('{"format":"vrcanvas-input","version":1}\n' + "[" * 200_000 + "\n", "line 2"),
}


def test_files_beyond_the_limits_are_refused_within_a_memory_cap(tmp_path):
    for name, (text, why) in BEYOND.items():
        (path := tmp_path / name).write_text(text)
        result = subprocess.run(
            [sys.executable, "-m", "vrcanvas", "replay" if "input" in name else "info", path],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)),
            capture_output=True,
            text=True,
        )
        (line,) = result.stderr.splitlines()
        assert result.returncode == 1 and name in line and re.search(why, line), line


@pytest.mark.parametrize("rate", ["[" * 50_000 + "]" * 50_000, "9" * 400, "1e-30"], ids=len)
def test_a_record_that_is_too_deep_or_has_an_absurd_number_is_named(tmp_path, rate):
    path = shows.small(tmp_path / "a.vrcanvas")
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        change = "UPDATE records SET json = replace(json, ?, ?) WHERE kind = 'clips'"
        connection.execute(change, ('"fps": ', f'"fps": {rate}, "was": '))
    with pytest.raises(UserError, match="of clips, is damaged"):
        database.read(path, SCHEMA)


def test_a_recordings_rows_must_fit_its_skeleton(tmp_path):
    rows = Chunk(1, np.zeros(9, np.float32))
    contents = [CLIP_DRAFTS.change(1, locomotion.walk()[:1]), CHUNKS.change(2, rows)]
    database.create(path := tmp_path / "a.vrcanvas", contents, SCHEMA)
    with pytest.raises(UserError, match="part of chunk 2"):
        database.read(path, SCHEMA)


def test_a_clip_with_an_absurd_frame_time_is_not_resampled_until_memory_runs_out():
    with pytest.raises(UserError, match="check its frame time"):
        replace(locomotion.walk(), fps=0.001).at_rate(120)


def test_version_1_of_each_smaller_format_opens(tmp_path):
    gear = setup.parse((FIXTURES / "version-1-gear.json").read_text())
    assert (gear.hands["left"].tracker, len(gear.surface), len(gear.dome)) == ("vrchat/1", 3, 4)
    roles = limbs.beside(FIXTURES / "version-1.bvh", skeleton := figure.skeleton()).roles
    assert {role: skeleton.names[joint] for role, joint in roles}["head"] == "Neck"
    chosen = PARAMETERS.defaults(settings.read(FIXTURES / "version-1.prc"))
    assert (chosen["/hands/left-handed"], chosen["/splice/blend"]) == (True, 0.5)
    for module, name in ((library, "version-1-mapping.toml"), (profiles, "version-1-profile.toml")):
        module.user_folder().mkdir(parents=True)
        (module.user_folder() / name).write_bytes((FIXTURES / name).read_bytes())
    found, problems = library.read(), []
    assert "Ears" in [mapping["name"] for mapping in found["mappings"]] and not found["problems"]
    assert (
        "version-1-profile" in {rule.profile.dialect for rule in profiles.load(problems)}
        and not problems
    )


def test_a_remembered_result_does_not_keep_its_clip_in_memory():
    workspace, clip = Workspace(PARAMETERS, {}), locomotion.walk()[:9]
    memo, alive = Memo(workspace, lambda motion: motion.frames, 10), weakref.ref(clip)
    memo.get(clip)
    memo.work()
    workspace.finish(perform(workspace.effects.pop()))
    assert memo.get(clip) == 9
    del clip
    assert alive() is None

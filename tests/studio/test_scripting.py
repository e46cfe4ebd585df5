"""The Python interface to a project."""

import math
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import vrcanvas
from tests.support import gltf, needs, studios
from tests.support.deliveries import frames_at
from vrcanvas.app.schema import SCHEMA
from vrcanvas.document import database
from vrcanvas.editor.messages import Opened
from vrcanvas.engine import labels


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stored(path="a.vrcanvas"):
    return database.read(Path(path), SCHEMA)


def test_the_documented_example_runs_as_a_plain_script_and_plays_so_in_the_studio(data, mouse):
    shutil.copy(data / "gltf" / "KayKit_Knight.glb", "hero.glb")
    shutil.copy(data / "gltf" / "Fox.glb", "fox.glb")
    shutil.copy(next((data / "cmu").glob("02_01*.bvh")), "walk.bvh")
    page = (needs.ROOT / "docs" / "python.md").read_text("utf-8")
    script = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    script += "import numpy, sys\nnumpy.save('ann', clip.world_positions())\n"
    script += "assert not {'panda3d', 'imgui_bundle'} & sys.modules.keys()\n"
    Path("script.py").write_text(script, "utf-8")
    subprocess.run([sys.executable, "script.py"], check=True, timeout=120)

    mouse.frame(Opened("shot", stored("shot.vrcanvas")))
    frames, joints = frames_at(mouse, np.arange(9 * 24 + 1) / 24), np.load("ann.npy")
    (ann, name), (fox, _) = labels.performer_names(mouse.scene).items()
    assert name == "Ann" and joints == pytest.approx(
        np.array([frame.joints_of(ann) for frame in frames]), abs=1e-4
    )
    assert 0.2 < frames[0].place_of(fox)[2] < 1, "it is at life size"
    hips = np.array([frame.place_of(ann) for frame in frames])[:, :2]
    assert math.dist(hips[0], (-1, 0)) < 0.1 and hips[-1, 1] < -3
    strides = np.linalg.norm(np.diff(hips, axis=0), axis=1)
    assert strides.min() / strides.mean() > 0.5 and strides.max() / strides.mean() < 1.6
    nodes = gltf.json_of("shot.glb")["nodes"]
    (live,) = (node for node in nodes if node.get("name") == "Live camera")
    cuts = [(cut["frame"], cut["camera"]) for cut in live["extras"]["cuts"]]
    assert cuts == [(0, "Wide"), (72, "Close"), (120, "Wide")]
    assert vrcanvas.load("ann.bvh").frames == len(frames)


def test_importing_the_package_loads_nothing_heavy():
    check = "import sys, vrcanvas; assert not {'numpy', 'numba'} & sys.modules.keys()"
    needs.passes([sys.executable, "-c", check])


def test_with_no_character_a_performer_takes_the_body_of_their_first_strip(data):
    walk = vrcanvas.load(data / "gltf" / "Fox.glb", clip="Walk")
    with vrcanvas.open_project("a.vrcanvas") as project:
        assert not project.performers
        still = project.add_performer("Still", at=(2, 1))
        project.add_performer("Rex", heading=math.pi / 2).add_strip(walk, seconds=2)
        project.performers["Rex"].add_strip(walk, start=2, seconds=1)
        rex, standing = project.performers["Rex"].motion(), still.motion()
    assert rex.skeleton.names == walk.skeleton.names and (rex.fps, rex.frames) == (30, 91)
    assert 0.5 < np.ptp(rex.world_positions()[0], axis=0).max() < 2
    moved = (rex.world_positions()[-1] - rex.world_positions()[0])[2:].mean(axis=0)
    assert moved[0] > 1 and abs(moved[1]) < 0.2
    assert standing.frames == 91 and np.ptp(standing.world_positions(), axis=0).max() < 1e-6
    assert standing.root[0, :2] == pytest.approx((2, 1), abs=0.05)
    assert sorted(act.name for act in stored().tables["clips"].values()) == ["Walk", "idle"]


def test_keys_give_the_same_motion_in_any_order():
    keys = [("head", 0, 0.0), ("head", 2, 1.0), ("body", 1, 0.0), ("body", 3, -0.5)]
    motions = []
    for name, order in (("a", keys), ("b", keys[::-1])):
        with vrcanvas.open_project(f"{name}.vrcanvas") as project:
            ann = project.add_performer("Ann")
            for joint, time, angle in order:
                ann.add_key(joint, time, turn=(0, 0, angle), ease="linear")
            motions.append(ann.motion())
    assert np.array_equal(motions[0].rotations, motions[1].rotations)
    headings = [motions[0].stance(frame).heading for frame in (0, 30, 60, 90)]
    assert headings == pytest.approx([0, 0, -0.25, -0.5], abs=1e-3)


def test_bad_input_is_named_and_changes_nothing(clips, data):
    fox, nan = vrcanvas.load(data / "gltf" / "Fox.glb"), math.nan
    with vrcanvas.open_project("a.vrcanvas") as project:
        ann, camera = project.add_performer("Ann"), project.add_camera("Wide")
        ann.add_strip(walk := clips["walk"])
    before = stored().tables
    with vrcanvas.open_project("a.vrcanvas") as project:
        with pytest.raises(ValueError, match="has been closed"):
            ann.add_strip(walk)
        ann, camera = project.performers["Ann"], project.cameras["Wide"]
        for call, problem in (
            (lambda: vrcanvas.open_project("a.vrcanvas"), "open in another"),
            (lambda: vrcanvas.open_project("a.glb"), "ends with .vrcanvas"),
            (lambda: vrcanvas.open_project("no/a.vrcanvas"), "does not exist"),
            (lambda: project.add_performer("Ann"), "'Ann' already"),
            (lambda: project.add_performer(" "), "cannot be called"),
            (lambda: project.add_performer("Bob", at=(nan, 0)), "at cannot be"),
            (lambda: project.add_performer("Bob", character="no.glb"), "no such file"),
            (lambda: project.performers["Bob"], "choose one of 'Ann'"),
            (lambda: project.add_camera("Wide"), "'Wide' already"),
            (lambda: project.add_camera("B", at=(0, 0, 1)), "that same spot"),
            (lambda: project.export("a.gif"), "use .bvh, .glb"),
            (lambda: project.export("a.png"), "a_####.png"),
            (lambda: project.export("a.glb", performer="Bob"), "no performer 'Bob'"),
            (lambda: setattr(project, "fps", nan), "fps cannot be nan"),
            (lambda: setattr(project, "shot", "Last"), "choose one of 'Shot 1'"),
            (lambda: ann.add_strip(walk, start=-1), "start cannot be -1"),
            (lambda: ann.add_strip(walk, seconds=0), "seconds cannot be 0"),
            (lambda: ann.add_strip(walk, seconds=math.inf), "seconds cannot be inf"),
            (lambda: ann.add_strip("dance"), "no clip 'dance'"),
            (lambda: ann.add_strip(fox), "quadruped"),
            (lambda: ann.add_key("nose", 0, turn=(0, 0, 1)), "no joint 'nose'"),
            (lambda: ann.add_key("head", 0, move=(0, 0, 1)), "can only turn"),
            (lambda: ann.add_key("head", 0, turn=(0, 1)), "give 3 numbers"),
            (lambda: ann.add_key("head", 0, turn=(0, 0, 1), ease="soft"), "no ease 'soft'"),
            (lambda: ann.look_at(ann), "only look at another"),
            (lambda: ann.look_at(camera, start=-2), "start cannot be -2"),
            (lambda: camera.add_key(0, focal=2), "from 8 to 600"),
            (lambda: camera.add_cut(nan), "time cannot be nan"),
        ):
            with pytest.raises(ValueError, match=problem):
                call()
        assert "Bob" not in project.performers and project.performers["Ann"] == ann
        camera.add_cut(1)
    after = stored().tables
    added = {name: len(after[name]) - len(before[name]) for name in after}
    assert {name: count for name, count in added.items() if count} == {"lanes": 1, "strips": 1}


def test_an_exception_in_the_block_loses_nothing_and_frees_the_file(clips):
    with pytest.raises(ZeroDivisionError), vrcanvas.open_project("a.vrcanvas") as project:
        project.add_performer("Ann").add_strip(clips["wave"], seconds=1)
        project.fps = 1 / 0
    with vrcanvas.open_project("a.vrcanvas") as project:
        assert project.performers["Ann"].motion().frames == 31


def test_a_script_and_the_studio_take_turns_with_one_project(tmp_path):
    path = tmp_path / "a.vrcanvas"
    with studios.live(project=path), pytest.raises(ValueError, match="open in another"):
        vrcanvas.open_project(path)
    with vrcanvas.open_project(path) as project:
        project.performers["Mannequin"].add_strip("walk", seconds=5)
        last = project.performers["Mannequin"].motion().world_positions()[-1]
    with studios.live(project=path) as hands:
        (frame,) = frames_at(hands, [5])
    assert frame.joints_of(*frame.performers) == pytest.approx(last, abs=1e-4)

import numpy as np
import pytest

import vrcanvas
from tests.support import studios
from tests.support.studios import names
from tools.scripted import loop, main_job, on_sheet, pull_pose, wavy
from vrcanvas.motion.splice import splice


def check_result(hands, clips, aim=0.1):
    made = hands.workspace.last_made
    expected = splice([clips["walk"][40:], clips["run"][:108]]).clip
    assert names(hands)[-1] == made.name == "walk + run"
    assert made.duration == pytest.approx(expected.duration, abs=0.25)
    assert np.linalg.norm(made.root[0] - clips["walk"].root[40]) < aim
    assert np.linalg.norm(made.root[-1] - made.root[-31]) * 2 == pytest.approx(3.0, abs=0.1)
    assert not hands.player.problems


def test_by_mouse_ray_and_touch(hands, clips):
    main_job(hands, "walk", "run", "out")
    check_result(hands, clips)


def test_left_handed_and_seated(tmp_path, clips):
    hands = studios.started(
        "ray", tmp_path, side="left", hands_left_handed="true", room_seated="on"
    )
    assert hands.seat.pointer.side == "left"
    main_job(hands, "walk", "run", "out")
    check_result(hands, clips)


@pytest.mark.parametrize("style", ["ray", "touch"])
def test_with_the_jitter_of_real_controllers(data, tmp_path, clips, style):
    recordings = sorted((data / "controllers").glob("*.json"))
    assert len(recordings) == 4
    for path in recordings:
        hands = studios.started(style, tmp_path, tremor=studios.real_tremor(path))
        main_job(hands, "walk", "run", "out")
        check_result(hands, clips, aim=0.25)  # their 2° of shake is 20 mm of this curve


@pytest.mark.parametrize(
    ("style", "file", "first", "second"),
    [("ray", "KayKit_Knight.glb", "Walking_A", "Running_A"), ("touch", "Fox.glb", "Walk", "Run")],
)
def test_other_characters_are_drawn_joined_and_blended(data, tmp_path, style, file, first, second):
    hands = studios.started(style, tmp_path, [data / "gltf" / file])
    curves = studios.joined(hands, first, second)
    hands.drag(hands.along(curves[0], 0.2, 1.0) + hands.along(curves[1], 0.0, 0.85))
    hands.click("keep")
    assert names(hands)[-1] == f"{first} + {second}"
    hands.click("pose")
    for curve, across in zip(curves, (0.2, 0.4), strict=True):
        pull_pose(hands, curve, 0.5, on_sheet(across, 0.75))
    hands.click("region")
    hands.drag(loop(on_sheet(0.3, 0.75), 140, 80))
    hands.drag(wavy(on_sheet(0.2, 0.75), on_sheet(0.4, 0.75), 10))
    assert names(hands)[-1] == f"{first} + {second} blend" and not hands.player.problems


def test_a_folder_of_real_mocap_with_the_real_worker(data, checker, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    walks = ("16_21_walk", "35_01_walk")
    with studios.live(paths=[data / "cmu"]) as hands:
        assert len(names(hands)) == 53
        main_job(hands, *walks, "Répétition 1,5")
    result = checker.read(tmp_path / "Répétition 1,5.bvh", 0.056444)
    sources = [checker.read(data / "cmu" / f"{name}.bvh", 0.056444, 1) for name in walks]
    assert checker.pop(result) <= 1.25 * max(map(checker.pop, sources))
    assert checker.slide(result) <= 1.5 * max(map(checker.slide, sources))
    first = vrcanvas.load(data / "cmu" / "16_21_walk.bvh")
    exported = vrcanvas.load(tmp_path / "Répétition 1,5.bvh")
    assert np.allclose(exported.skeleton.offsets, first.skeleton.offsets, atol=1e-6)

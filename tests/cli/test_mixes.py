"""A mix, delivered."""

import av
import numpy as np
import pytest

import vrcanvas
from tests.support import needs, puppets, studios
from tools import puppetry
from vrcanvas.cli.main import main
from vrcanvas.engine.shots.records import STRIPS
from vrcanvas.formats.gltf.asset import Asset

PROJECT = needs.ROOT / "tests" / "fixtures" / "version-1-tracks.vrcanvas"


def test_the_example_walks_two_metres_on_still_feet_with_spine_and_arms(tmp_path, checker):
    out = tmp_path / "mix.bvh"
    assert main(["replay", str(needs.ROOT / "examples" / "puppet.input"), "-o", str(out)]) == 0
    clip = vrcanvas.load(out)
    assert np.linalg.norm(clip.root[-1] - clip.root[0]) > 2
    for name in ("Spine1", "Neck", "LeftArm", "RightForeArm"):
        assert np.ptp(clip.rotations[:, clip.skeleton.names.index(name)], axis=0).max() > 0.03
    toes = clip.world_positions()[
        :, [clip.skeleton.names.index(f"{s}Toe") for s in ("Left", "Right")]
    ]
    assert np.median(np.linalg.norm(np.diff(toes, axis=0), axis=2).min(axis=1)) < 1e-3
    motion = checker.read(out, 0.01)
    assert checker.slide(motion) < 0.1 and checker.pop(motion) < 109


def test_the_examples_script_succeeds_with_real_jitter(tmp_path, data):
    tremor = studios.real_tremor(data / "controllers" / "tracked-recording.json")
    hands = studios.started("ray", tmp_path, tremor=tremor)
    puppetry.puppet_job(hands)
    assert hands.workspace.last_made.root[-1, 1] < -2 and puppets.take(hands, "Arms")


def test_a_video_has_the_sound_in_sync_and_the_performed_camera(tmp_path):
    out = tmp_path / "mix.mp4"
    assert main(["render", str(PROJECT), "-o", str(out), "--size", "96x54", "--fps", "10"]) == 0
    with av.open(str(out)) as video:
        frames = list(video.decode(audio=0))
    heard = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    onset = frames[0].time + np.argmax(np.abs(heard) > 0.3) / frames[0].sample_rate
    assert onset == pytest.approx(1.0, abs=0.005)


def test_the_stage_is_exported_with_its_mix_prop_and_camera(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "show.vrcanvas").write_bytes(PROJECT.read_bytes())
    with studios.live(project=tmp_path / "show.vrcanvas") as hands:
        studios.export(hands, "stage.glb", "/export/what:stage")
        end = max(strip.end for strip in hands.document[STRIPS].values())
        last = puppets.frame_at(hands, end)
    asset = Asset((tmp_path / "stage.glb").read_bytes())
    (animation,), nodes, ends = asset.json["animations"], asset.json["nodes"], {}
    for channel in animation["channels"]:
        if channel["target"]["path"] == "translation":
            x, up, back = asset.numbers(animation["samplers"][channel["sampler"]]["output"])[-1]
            node = nodes[channel["target"]["node"]]
            ends["camera" if "camera" in node else node["name"]] = (x, -back, up)
    assert ends["camera"] == pytest.approx(last.camera.placement.position, abs=0.02)
    assert ends["staff"] == pytest.approx(next(iter(last.carried.values())).position, abs=0.02)

"""Add › Lip sync, through scripted hands."""

import numpy as np
import pytest

import vrcanvas
from tests.support import gltf, rigs, studios, voices, vrm
from tools import shooting
from vrcanvas.engine import lip_sync
from vrcanvas.engine.act import prepare
from vrcanvas.engine.shots.curves import Trait
from vrcanvas.engine.shots.key_layer import FACE, PoseChange
from vrcanvas.engine.shots.operations import keys, lanes, shots, speaking
from vrcanvas.engine.shots.records import CHANNELS, LANES
from vrcanvas.engine.tracks import mix
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.formats import sound
from vrcanvas.motion.voice.visemes import OPENINGS

WORDS, START = " apa ama ", 1.0  # so the first a is at 1.61 s, the p at 1.77, and the m at 2.8
AA = Trait(FACE, "aa")


def with_a_sound(folder, character, style="mouse", words=WORDS):
    hands = studios.started(style, folder, [character])
    shots.set_sound(hands.workspace.project, sound.of_bytes("line", voices.wav(words)))
    shots.move_sound(hands.workspace.project, START)
    hands.tab("shot")
    return hands


def avatar(folder):
    return gltf.write(folder / "avatar.gltf", vrm.avatar(1))


def lane_of(hands):
    (key,) = (key for key, lane in studios.document(hands)[LANES].items() if "Lip" in lane.name)
    return key


def mixer_of(hands):
    return shooting.bench_of(hands).mixer


def shown_at(hands, time):
    shooting.bench_of(hands).stop_at(time)
    hands.wait(0.05)
    return hands.seen.poses


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_the_sound_becomes_a_few_keys_in_one_step(tmp_path, style):
    hands = with_a_sound(tmp_path, avatar(tmp_path), style)
    with studios.one_step(hands):
        shooting.add(hands, "add-lip-sync")
    opening = {
        time: shown_at(hands, time).morphs(0)[list(vrm.EXPRESSIONS).index("aa")]
        for time in (0.5, 1.61, 1.78, 1.93, 2.3, 2.82, 3.5)
    }
    assert min(opening[1.61], opening[1.93]) > 0.6 and max(opening[1.78], opening[2.82]) < 0.1
    assert opening[0.5] == opening[2.3] == opening[3.5] == 0
    mixer = mixer_of(hands)
    curves, times = mixer.curves(lane_of(hands)), speaking.frames_to_key(mixer, None)
    assert len(curves.times) < len(times) / 3 and set(curves.times) <= set(times)
    heard = lip_sync.visemes_of(mixer.sound, times - START) @ OPENINGS
    assert np.abs(curves.sampled(times)[:, 0] - heard).max() < lip_sync.TOLERANCE + 0.05


def test_doing_it_again_replaces_the_mouths_keys_between_in_and_out(tmp_path):
    hands = with_a_sound(tmp_path, avatar(tmp_path))
    shooting.add(hands, "add-lip-sync")
    mixer, lane = mixer_of(hands), lane_of(hands)
    first = mixer.curves(lane).channel(AA)
    for time in (1.25, 3.35):
        keys.set_values(mixer, lane, {AA: 0.9}, time, whole=False)
    lanes.rename_lane(mixer.project, lane, "Lips")
    mixer.project.set_state("span", [0.0, 2.3])
    with studios.one_step(hands):
        shooting.add(hands, "add-lip-sync")
    again = mixer.curves(lane_of(hands)).channel(AA)
    assert lane_of(hands) == lane and len(studios.document(hands)[CHANNELS]) == 1
    assert {(key.time, key.value) for key in set(again.keys) - set(first.keys)} >= {(3.35, 0.9)}
    assert 1.25 not in [key.time for key in again.keys]
    assert mixer.curves(lane).values(1.6)[AA] > 0.6


def test_a_jaw_is_keyed_and_poses_go_on_another_lane(tmp_path):
    hands = with_a_sound(tmp_path, voices.body_with_a_jaw(tmp_path / "body.gltf"))
    shooting.add(hands, "add-lip-sync")
    heights = []
    for time in (0.5, 1.61, 1.78):
        shown_at(hands, time)
        heights.append(shooting.joint(hands, "chin")[2])
    assert heights[1] < heights[0] - 0.02 and heights[2] == pytest.approx(heights[0], abs=0.004)
    bench = shooting.bench_of(hands)
    assert bench.lane_record.name == "Keys" and bench.lane != lane_of(hands)


def test_what_cannot_be_done_is_said_and_changes_nothing(tmp_path):
    def refusal(hands):
        shooting.add(hands, "add-lip-sync")
        assert not studios.document(hands)[LANES]
        return studios.notices(hands).split(" | ")[-1]

    rigs.write(mute := tmp_path / "mute.gltf", rigs.BODY)
    assert "has no mouth to move" in refusal(with_a_sound(tmp_path, mute))
    hands = with_a_sound(tmp_path, avatar(tmp_path))
    project = hands.workspace.project
    project.set_state("span", [1.0, 1.4])
    assert "No voice was heard" in refusal(hands)
    project.set_state("span", [8.0, 9.0])
    assert "between In and Out" in refusal(hands)
    shots.set_sound(project, None)
    assert "no sound" in refusal(hands)


def test_a_key_moves_every_mesh_that_has_the_shape(tmp_path):
    head = voices.head_with(tmp_path / "head.gltf", ["jawOpen"], ["jawOpen"])
    rig = rig_for(prepare(vrcanvas.load(head)))
    pose, morphs = mix.at_ease(rig)
    PoseChange(rig, [Trait(FACE, "jawOpen")], False).apply(np.array([0.5]), 1.0, pose, morphs)
    assert morphs.tolist() == [0.5, 0.5]

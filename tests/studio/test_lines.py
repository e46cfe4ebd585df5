"""A performer says one thing at a time, however many tracks and takes it is spread over."""

import numpy as np
import pytest

from tests.support import puppets, rigs, shows, studios
from tests.support.microphones import at, heard, is_loud, morph, take, with_a_microphone
from tools import puppetry, shooting
from vrcanvas.controls import parameters
from vrcanvas.controls.voice import BLOCK_SAMPLES, BLOCK_SECONDS, VOICE_RATE
from vrcanvas.editor.messages import Open
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.shots.curves import ChannelKey, KeyedChannel, Trait
from vrcanvas.engine.shots.operations import keys, recasting, speaking
from vrcanvas.engine.shots.records import CHANNELS, LANES, STRIPS
from vrcanvas.engine.tracks import voices
from vrcanvas.motion.voice.analyser import VoiceAnalyser
from vrcanvas.show.cue import Cue, HandOver, PlayTracks
from vrcanvas.show.records import CUES

TIMES = (0.3, 1.02, 1.3, 1.74)  # within the three vowels of the first line, and the punched one


def _speaking(tmp_path):
    """Two tracks, recorded together. The voice is on the higher, Left arm."""
    hands, microphone = with_a_microphone(tmp_path, "ray")
    hands.workspace.set_value(parameters.COUNT_IN, 0)
    for mapping in ("Glove puppet", "Left arm"):
        puppetry.add_track(hands, mapping)
    with studios.one_step(hands):
        take(hands, microphone, "a a a", at=0.2, seconds=2.1)
    return hands, microphone


def _arm_only(hands, name):
    shows.disarm_all(hands)
    hands.click(f"arm:{name}")
    assert puppets.armed_names(hands) == [name]


def _assert_speaks(hands, expected):
    assert [is_loud(hands, time) for time in TIMES] == expected
    assert [0.4 < at(hands, time) <= 1.05 for time in TIMES] == expected


def _punch(hands, microphone):
    hands.workspace.project.set_state("span", [0.6, 1.5])
    hands.workspace.set_value(parameters.PUNCH, True)
    hands.workspace.set_value(parameters.LOOP, False)
    with studios.one_step(hands):
        hands.key("r")
        microphone.say("a", 1.2 - hands.seen.time)
        hands.wait(1.1)
        hands.settle()


def _to_keys(hands, track="Left arm"):
    bench = shooting.bench_of(hands)
    strip = next(
        key for key, each in bench.mixer.strips.items() if each.lane == _lane(hands, track)
    )
    speaking.key_voice(bench.mixer, strip, "them")
    hands.settle()


def _lane(hands, name="Left arm"):
    return next(key for key, lane in studios.document(hands)[LANES].items() if lane.name == name)


@pytest.mark.parametrize("keyed", [False, True])
def test_speech_is_replaced_only_by_speech(tmp_path, keyed):
    hands, microphone = _speaking(tmp_path)
    if keyed:
        _to_keys(hands)
    _arm_only(hands, "Left arm")
    with studios.one_step(hands):
        hands.key("r")
        hands.wait(0.6)
        hands.key("r")
        hands.settle()
    _assert_speaks(hands, [1, 1, 0, 1])
    assert "is now on Voice" in studios.notices(hands) and len(heard(hands)) == 1
    hands.click("undo")
    _arm_only(hands, "Left arm")
    with studios.one_step(hands):
        take(hands, microphone, "a", at=1.2, seconds=1.6)
    _assert_speaks(hands, [0, 0, 1, 0])
    for track in ("Glove puppet", "Left arm"):
        hands.click("undo")
        _arm_only(hands, track)
        _punch(hands, microphone)
        _assert_speaks(hands, [1, 0, 1, 1])
    assert "replaces what was said then on Left arm" in studios.notices(hands)


def test_a_corrected_shape_lasts_only_until_the_next_key(tmp_path):
    hands, _ = _speaking(tmp_path)
    _to_keys(hands)
    mixer, lane, shape = shooting.bench_of(hands).mixer, _lane(hands, "Mouth"), Trait("face", "oh")
    first, _, earlier, time, later, *_, last = mixer.curves(lane).times
    unused = KeyedChannel(lane, shape, (ChannelKey(first, 0.0), ChannelKey(last, 0.0)))
    mixer.project.command("", [CHANNELS.change(mixer.project.new_id(), unused)])
    keys.set_values(mixer, lane, {shape: 1.0}, time)
    after = mixer.curves(lane)
    assert after.values(time)[shape] == 1
    for other in (earlier - 0.05, earlier, later, later + 0.1):
        assert after.values(other)[shape] == 0


def test_a_character_with_no_mouth_is_a_notice(tmp_path):
    hands, _ = _speaking(tmp_path)
    rigs.write(tmp_path / "bare.gltf", "plain")
    hands.frame(Open([str(tmp_path / "bare.gltf")]))
    hands.settle()
    clips = studios.document(hands)[CLIPS].items()
    mannequin = next(key for key, act in clips if not act.clip.skeleton.morphs)
    recasting.recast(shooting.bench_of(hands).mixer, hands.seat.performer, mannequin)
    hands.settle()
    assert "has no mouth" in studios.notices(hands)


def test_a_cue_hands_over_all_the_tracks_that_are_played_together(tmp_path):
    hands, _ = _speaking(tmp_path)
    for name in ("Glove puppet", "Left arm"):
        hands.click(f"arm:{name}")
    hands.tab("show")
    hands.click("capture")
    (cue,) = studios.document(hands)[CUES].values()
    (handed,) = (action for action in cue.actions if isinstance(action, HandOver))
    assert (handed.key, *handed.also) == (_lane(hands, "Glove puppet"), _lane(hands))
    shows.disarm_all(hands)
    hands.click("reset-show")
    hands.click("lock")
    hands.click("go")
    assert shows.armed_tracks(hands) == {handed.key, *handed.also} and not heard(hands)


def test_each_tracks_keys_are_its_own_and_play_with_its_takes(tmp_path):
    hands, microphone = _speaking(tmp_path)
    _arm_only(hands, "Glove puppet")
    _punch(hands, microphone)
    for track in ("Left arm", "Glove puppet"):
        _to_keys(hands, track)
        _assert_speaks(hands, [1, 0, 1, 1])
    hands.workspace.project.set_state("span", None)
    hands.workspace.set_value(parameters.PUNCH, False)
    _arm_only(hands, "Glove puppet")
    take(hands, microphone, "a", at=0.92, seconds=2.1)
    _assert_speaks(hands, [1, 1, 0, 1])
    _arm_only(hands, "Left arm")
    assert at(hands, 0.3) == 0 and at(hands, 1.02) > 0.4
    shows.disarm_all(hands)
    cue = Cue("1", "", (PlayTracks(hands.seat.performer, (_lane(hands),)),))
    hands.project.note(CUES.change(hands.project.new_id(), cue))
    shows.tell(hands, "/go")
    hands.wait(0.3)
    assert morph(hands) > 0.4


@pytest.mark.parametrize("seed", range(3))
def test_a_rooms_noise_is_no_line_and_moves_no_lips(seed):
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=10 * VOICE_RATE))
    pink = np.fft.irfft(spectrum / np.sqrt(np.maximum(np.arange(len(spectrum)), 200)))
    pink *= 0.003 / pink.std()
    assert VoiceAnalyser(VOICE_RATE).hear(pink).sum(axis=1).max() < 0.1
    blocks = (32767 * pink).astype(np.int16).reshape(-1, BLOCK_SAMPLES)
    times = np.arange(len(blocks)) * BLOCK_SECONDS
    chunk = voices.VoiceChunk(1, times, np.ones(len(blocks)), blocks)
    assert voices.finished([chunk], (0.0, 10.0), None) is None


def test_an_understudy_has_the_line_that_moved_to_a_voice_track(tmp_path):
    hands, _ = _speaking(tmp_path)
    _arm_only(hands, "Left arm")
    for seconds in (2.0, 0.0):
        hands.key("r")
        hands.wait(seconds)
    hands.settle()
    cue = Cue("1", "", (HandOver((hands.seat.performer,), "track", _lane(hands)),))
    hands.project.note(CUES.change(hands.project.new_id(), cue))
    shows.tell(hands, "/go")
    hands.wait(0.1)
    assert not heard(hands)
    hands.held = {side: {"tracked": False} for side in hands.held}
    hands.wait(1.0)
    assert len(heard(hands)) == 1


def test_a_click_that_jolts_moves_no_strip(tmp_path):
    hands, _ = _speaking(tmp_path)
    hands.make_ideal("the jolt is the flaw")
    before = dict(studios.document(hands)[STRIPS])
    x, y = hands.spot_on(f"strip:{min(before)}", 0.4)
    hands.point((x, y))
    hands.press()
    hands.glide([(x + 60, y), (x + 90, y)])
    hands.release()
    assert studios.document(hands)[STRIPS] == before

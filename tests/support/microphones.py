"""A microphone for scripted hands: the signals that a real one gives, by the hands' clock."""

import numpy as np
from scipy import signal

from tests.support import gltf, osc, studios, voices, vrm
from tools import shooting
from vrcanvas.app.soundtrack import Soundtrack
from vrcanvas.controls import parameters
from vrcanvas.controls.signals import Reading, Tracker
from vrcanvas.controls.voice import BLOCK_SAMPLES, BLOCK_SECONDS, VOICE_RATE, VoiceBlock
from vrcanvas.engine.tracks import spoken
from vrcanvas.motion.voice.analyser import VoiceAnalyser


class ScriptedMicrophone:
    """Gives each frame of the hands the blocks that have ended, in a quiet room."""

    def __init__(self, hands, delay=0.0):
        self._hands, self._delay, self._frame = hands, delay, hands.frame
        self._analyser, self._random = VoiceAnalyser(VOICE_RATE), np.random.default_rng(0)
        self._time, self._waiting = hands.time, np.zeros(0)
        hands.frame = lambda *events: self._frame(*self._blocks(), *events)

    def say(self, letters, after=0.0):
        """They begin so many seconds from now. Returns the samples."""
        said = voices.spoken(letters, VOICE_RATE)[0]
        pause = np.zeros(round((self._hands.time + after - self._time) * VOICE_RATE))
        self._waiting = np.concatenate([pause, said])
        return said

    def _blocks(self):
        while self._time + BLOCK_SECONDS + self._delay <= self._hands.time:
            samples = self._random.normal(0, 3e-4, BLOCK_SAMPLES)
            said, self._waiting = np.split(self._waiting, [BLOCK_SAMPLES])
            samples[: len(said)] += said
            voice = self._analyser
            voice.hear(samples)
            stamp = self._time + self._random.uniform(-0.001, 0.001)
            packed = (samples * 32767).astype("<i2").tobytes()
            yield VoiceBlock(stamp, tuple(voice.mouth.tolist()), voice.level, voice.noise, packed)
            self._time += BLOCK_SECONDS


def avatar(folder):
    return gltf.write(folder / "avatar.gltf", vrm.avatar(1))


def turned_on(hands, delay=0.0):
    hands.click("microphone")
    microphone = ScriptedMicrophone(hands, delay)
    hands.wait(0.3)
    return microphone


def with_a_microphone(folder, style="mouse", character=None, **chosen):
    hands = studios.started(style, folder, [character or avatar(folder)], **chosen)
    return hands, turned_on(hands)


def morph(hands, name="aa", performer=0):
    key = hands.seen.performers[performer]
    names = [channel.name for channel in osc.skeleton_of(hands.studio, key).morphs]
    return float(hands.seen.pose_of(key)[1][names.index(name)])


def heard(hands):
    """The voices that a speaker would play."""
    return spoken.of_takes(hands.engine.tracks)


def delay_of(recorded, said):
    """Seconds into the one at which the other begins."""
    return (signal.correlate(recorded, said).argmax() - len(said) + 1) / VOICE_RATE


def take(hands, microphone, letters="apa", at=0.5, seconds=1.4, speed=1.0):
    """They are said at that time of the shot. Returns their samples."""
    hands.workspace.set_value(parameters.COUNT_IN, 0)
    hands.key("r")
    said = microphone.say(letters, (at - hands.seen.time) / speed)
    hands.wait((seconds - hands.seen.time) / speed)
    hands.key("r")
    hands.settle()
    return said


def at(hands, time, performer=0):
    shooting.bench_of(hands).stop_at(time)
    hands.wait(0.03)
    return morph(hands, "aa", performer)


def mixed(hands, seconds=3.0):
    soundtrack = Soundtrack(heard(hands), VOICE_RATE)
    return soundtrack.part(0, round(seconds * VOICE_RATE))[:, 0] / 32768


def is_loud(hands, time):
    return np.abs(mixed(hands, time + 0.03)[-2000:]).max() > 0.05


def phone(hands, degrees, jaw=0.0):
    frame = hands.frame
    head = Tracker("face 1/head", None, tuple(osc.about("z", degrees).tolist()))
    hands.frame = lambda *events: frame(Reading("face 1/jawOpen", jaw), head, *events)
    hands.wait(0.4)
    return frame

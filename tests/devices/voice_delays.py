"""`python -m tests.devices.voice_delays SPEECH.wav` measures the live voice through PulseAudio.

It prints how far the mouth lags, and how late a recorded voice lies. Both need an idle machine, so
this is not among the tests.
"""

import contextlib
import os
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
from scipy import signal

from tests.support import microphones, sound_server
from vrcanvas import settings
from vrcanvas.app.loop import App
from vrcanvas.controls.parameters import COUNT_IN
from vrcanvas.controls.voice import VOICE_RATE, MicrophoneSwitch, VoiceBlock
from vrcanvas.devices.microphone import Microphone
from vrcanvas.editor.messages import Open
from vrcanvas.engine.records import VOICES
from vrcanvas.engine.shots.lanes import VOICE, ShotLane
from vrcanvas.engine.shots.operations import shots
from vrcanvas.engine.tracks import operations
from vrcanvas.formats import sound
from vrcanvas.motion.voice import analyser
from vrcanvas.motion.voice.visemes import OPENINGS

PATIENCE = 60.0  # seconds
PIECE = 96  # samples that are given to the pipe at a time


def mono(heard):
    samples, rate = sound.samples(heard.data)
    return signal.resample_poly(samples[:, 0] / 32768, VOICE_RATE, rate)


def mouth_lag(server, folder, speech):
    """Seconds. The speech goes into a pipe by our own clock, and the jaw is read at 90 Hz."""
    samples = np.concatenate([np.zeros(5 * VOICE_RATE), mono(speech)])
    samples += np.random.default_rng(0).normal(0, 3e-4, len(samples))
    server.plug_in_a_pipe("Pipe", folder / "pipe", VOICE_RATE)
    times, jaws, jaw = [], [], 0.0
    with (folder / "pipe").open("wb", 0) as pipe, contextlib.closing(Microphone()) as microphone:
        microphone.want("")
        while not microphone.poll(0.0):
            time.sleep(0.01)
        began, packed = time.perf_counter(), (samples * 32767).astype("<i2")

        def feed():
            for end in range(PIECE, len(packed), PIECE):
                time.sleep(max(began + end / VOICE_RATE - time.perf_counter(), 0))
                pipe.write(packed[end - PIECE : end].tobytes())

        (feeder := threading.Thread(target=feed)).start()
        while feeder.is_alive():
            time.sleep(1 / 90)
            for block in microphone.poll(0.0):
                jaw = block.mouth @ OPENINGS if isinstance(block, VoiceBlock) else jaw
            times.append(time.perf_counter() - began)
            jaws.append(jaw)
    server.unplug("Pipe")
    at_once = analyser.VoiceAnalyser(VOICE_RATE).hear(samples) @ OPENINGS
    steps, lags = (np.arange(len(at_once)) + 1) / 100, np.arange(0, 0.2, 0.001)
    fits = [np.corrcoef(np.interp(times - lag, steps, at_once), jaws)[0, 1] for lag in lags]
    return analyser.LAG + lags[np.argmax(fits)]


def lateness(server, folder, speech):
    """Seconds. The speech is the shot's sound, and the microphone hears the studio's speaker."""
    server.plug_in("Room")
    server.plug_in_a_microphone("Microphone", hears="Room")
    opening = Open([str(microphones.avatar(folder))])
    with contextlib.closing(App(settings.read(), opening, windowed=False)) as app:
        workspace, engine = app.studio.workspace, app.studio.engine
        tracks, voice = engine.tracks, engine.bodies.voice

        def run(until):
            deadline = time.monotonic() + PATIENCE
            app.run(lambda: until() or time.monotonic() > deadline)
            assert until(), [notice.text for notice, _ in workspace.notices]

        app.session.events.append(MicrophoneSwitch(True))
        run(lambda: voice.blocks and engine.stage.performers and not app.loading)
        shots.set_sound(workspace.project, speech)
        workspace.set_value(COUNT_IN, 1)
        track = ShotLane(engine.stage.lead, "Voice", VOICE, 0)
        operations.add_track(tracks.mixer, track, then=tracks.arm)
        run(lambda: tracks.armed and not app.loading)
        tracks.start_recording(None)
        run(lambda: engine.transport.time > min(speech.seconds, 4))
        tracks.stop()
        run(lambda: workspace.document[VOICES])
        (recorded,) = workspace.document[VOICES].values()
        return recorded.mouth.start + microphones.delay_of(mono(recorded.sound), mono(speech))


if __name__ == "__main__":
    line = sound.read(Path(sys.argv[1]))
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.closing(sound_server.SoundServer()) as pulse,
    ):
        os.environ |= pulse.environment | {"XDG_DATA_HOME": scratch, "XDG_CONFIG_HOME": scratch}
        pulse.start()
        print(f"The mouth lags by {mouth_lag(pulse, Path(scratch), line) * 1e3:.0f} ms")
        print(f"A recorded voice is {lateness(pulse, Path(scratch), line) * 1e3:.0f} ms late")

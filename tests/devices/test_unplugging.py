"""Sound through a real PulseAudio, whose devices come and go."""

import contextlib
import time

import numpy as np
import pytest
import soundfile

from tests.support import shows, sound_server
from tests.support.shows import sound_out
from tests.support.studios import notices
from tools.puppetry import add_track
from vrcanvas.app import health
from vrcanvas.devices.speaker import Speaker
from vrcanvas.editor.messages import Command
from vrcanvas.formats import sound
from vrcanvas.show import cue
from vrcanvas.show.records import AUDIO


@pytest.fixture
def server(monkeypatch):
    with contextlib.closing(sound_server.SoundServer()) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


def pitch_on(server, device):
    """The loudest, in hertz, or None for silence."""
    samples = server.heard(device, 0.25)
    if np.abs(samples).max(initial=0) < 0.05:
        return None
    return int(np.abs(np.fft.rfft(samples, sound_server.RATE)).argmax())


def notes(path, *pitches_and_seconds):
    rate = sound_server.RATE
    waves = [
        0.5 * np.sin(2 * np.pi * pitch * np.arange(seconds * rate) / rate)
        for pitch, seconds in pitches_and_seconds
    ]
    soundfile.write(path, np.concatenate(waves), rate)
    return path


def test_a_looping_cue_follows_its_device_and_the_operator_is_told(server, tmp_path, capsys):
    def problem():
        return health.of_devices(app.studio, app.rig)["Sound"]

    loop = AUDIO.change(7, sound.read(notes(tmp_path / "loop.wav", (440, 1))))
    cues = [cue.Cue("0.5", "", (cue.PlaySound(7, "loop"),))]
    server.start()
    with shows.running(shows.small(tmp_path / "a.vrcanvas", cues, more=[loop])) as app:
        app.session.events.append(Command("/go", None, -1))
        app.wait(until=lambda: "no audio device was found" in problem())
        server.plug_in("Desk")
        app.wait(until=lambda: pitch_on(server, "Desk") == 440)
        assert not problem()

        server.unplug("Desk")
        app.wait(until=lambda: "(Desk) is lost" in notices(app.studio))
        assert "Desk is lost" in problem() and "(Desk) is lost" in capsys.readouterr().err
        server.plug_in("Laptop")
        app.wait(until=lambda: "Sound now plays on Laptop" in notices(app.studio))
        server.plug_in("Desk")
        app.wait(until=lambda: pitch_on(server, "Desk") == 440)
        assert not problem() and pitch_on(server, "Laptop") is None


def test_the_tracks_sound_keeps_its_place_when_the_server_starts_again(server, mouse, tmp_path):
    def until(condition):
        deadline = time.monotonic() + 90
        while not (found := condition()):
            assert time.monotonic() < deadline, "it never happened"
            sound_out(mouse, speaker)
            time.sleep(0.02)
        return found

    notes(tmp_path / "song.wav", (440, 2), (880, 200))
    add_track(mouse, "Arms")
    for name in ("sound", "entry:song.wav", "play", "rewind", "play"):
        mouse.click(name)
    mouse.wait(2.1)
    server.start()
    server.plug_in("Desk")
    with contextlib.closing(Speaker()) as speaker:
        assert until(lambda: pitch_on(server, "Desk")) == pytest.approx(880, abs=10)
        server.kill()
        until(lambda: not speaker.working)
        server.start()
        server.plug_in("Desk")
        assert until(lambda: pitch_on(server, "Desk")) == pytest.approx(880, abs=10)

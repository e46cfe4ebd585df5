"""OpenAL writes what it would play to a file here, in real time."""

import sys

import numpy as np
import pytest
import soundfile
from panda3d import core as p3d

from tests.support import needs
from tests.support.puppets import tone
from vrcanvas.devices.gamepad import Gamepad
from vrcanvas.devices.sound_player import on_a_sample

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs OpenAL Soft")


def played(folder, driver):
    tone(folder / "tone.flac")
    settings = folder / "alsoft.conf"
    settings.write_text(
        f"[general]\ndrivers={driver}\nsample-type=int16\n[wave]\nfile={folder}/heard.wav\n"
    )
    command = [sys.executable, "-m", "tests.devices.with_speaker", folder]
    return needs.passes(command, ALSOFT_CONF=str(settings)).strip()


@on_linux
def test_the_count_in_is_heard_and_then_the_sound(tmp_path):
    assert played(tmp_path, "wave") == ""
    heard, rate = soundfile.read(tmp_path / "heard.wav")
    loud = np.flatnonzero(np.abs(heard[:, 0]) > 0.1)
    onsets = loud[np.diff(loud, prepend=-rate) > rate / 10]
    pitches = [np.abs(np.fft.rfft(heard[at : at + rate // 10, 0], rate)).argmax() for at in onsets]
    assert pitches == pytest.approx([1500, 1000, 1000, 1000, 440], abs=15)


@on_linux
def test_no_audio_device_is_one_notice(tmp_path):
    said = played(tmp_path, "none-such")
    assert said.startswith("No audio device") and "\n" not in said


@pytest.mark.parametrize("rate", [22050, 44100, 48000])
def test_a_seek_lands_on_a_whole_sample(tmp_path, rate):
    soundfile.write(tmp_path / "a.wav", np.tile(np.int16([1000, -2]), (20 * rate, 1)), rate)
    cursor = p3d.WavAudio(p3d.Filename.from_os_specific(str(tmp_path / "a.wav"))).open()
    for time in np.random.default_rng(rate).uniform(0, 19, 40):
        cursor.seek(on_a_sample(time, rate))
        cursor.read_samples(1, read := p3d.Datagram())
        assert np.frombuffer(bytes(read), "<i2").tolist() == [1000, -2]
        assert on_a_sample(180 * time, rate) == pytest.approx(180 * time, abs=0.02)


class Pad:
    """Panda3D cannot make a device, so this has its states."""

    connected, x = True, 0.5

    def update(self):
        pass

    poll = update

    def get_devices(self, _):
        return [self] * self.connected

    def find_axis(self, axis):
        return type("State", (), {"value": self.x * (axis == p3d.InputDevice.Axis.left_x)})

    def find_button(self, button):
        return type("State", (), {"pressed": button == p3d.GamepadButton.rshoulder()})


def test_a_gamepad_sends_its_changes_and_lets_go_when_unplugged():
    pad = Pad()
    gamepad = Gamepad(pad)
    down = {name: value for name, value in gamepad.poll(0.0) if value}
    assert down == {"gamepad/left-x": 0.5, "gamepad/right-shoulder": 1} and not gamepad.poll(0.1)
    pad.connected = False
    assert dict(gamepad.poll(0.2)) == dict.fromkeys(down, 0) and not gamepad.poll(2.0)

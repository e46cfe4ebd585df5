"""A microphone through a real PulseAudio, whose devices come and go."""

import contextlib

import soundfile

from tests.support import shows, sound_server, voices
from tests.support.studios import notices
from vrcanvas.app import health
from vrcanvas.controls.voice import MicrophoneSwitch
from vrcanvas.devices import microphone
from vrcanvas.show import cue


def test_a_show_hears_speech_tells_of_a_loss_and_takes_the_microphone_back(monkeypatch, tmp_path):
    def problem():
        return health.of_devices(app.studio, app.rig).get("Microphone")

    soundfile.write(line := tmp_path / "line.wav", voices.spoken(" apa ama" * 20)[0], voices.RATE)
    project = shows.small(tmp_path / "a.vrcanvas", [cue.Cue("0.5", "", ())])
    monkeypatch.setattr(microphone, "RETRY", 0.5)
    with contextlib.closing(sound_server.SoundServer()) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        server.start()
        server.plug_in("Room")
        assert "no microphone was found" in microphone.look_for("").problem
        server.plug_in_a_microphone("USB", hears="Room")
        with shows.running(project) as app, server.playing("Room", line):
            app.wait(0.1)
            assert problem() is None and not server.is_recorded_from("USB")
            app.session.events.append(MicrophoneSwitch(True))
            app.wait(until=lambda: "no mouth for the voice" in notices(app.studio))
            assert problem() == "" and server.is_recorded_from("USB")
            server.unplug("USB")
            app.wait(until=lambda: "(USB) is lost" in notices(app.studio))
            assert problem()
            server.plug_in_a_microphone("USB", hears="Room")
            app.wait(until=lambda: problem() == "")
            app.session.events.append(MicrophoneSwitch(False))
            app.wait(until=lambda: not server.is_recorded_from("USB"))

import socket
import sys
import time

import numpy as np
import pytest
import soundfile
from PIL import Image

from tests.support import osc, shows
from tests.support.puppets import tone
from vrcanvas import save
from vrcanvas.app.schema import SCHEMA
from vrcanvas.cli.main import main
from vrcanvas.document import database
from vrcanvas.engine.screen import Screen
from vrcanvas.formats import sound
from vrcanvas.show.cue import Cue, PlayClip, PlaySound, Send
from vrcanvas.show.records import AUDIO, CUES


def test_osc_runs_a_show_and_after_a_crash_it_resumes(tmp_path, monkeypatch):
    desk, heard, dome = osc.Peer(), [], osc.free_port()
    tone(tmp_path / "tone.flac")
    (tmp_path / "alsoft.conf").write_text(
        f"[general]\ndrivers=wave\nsample-type=int16\n[wave]\nfile={tmp_path}/heard.wav\n"
    )
    monkeypatch.setenv("ALSOFT_CONF", str(tmp_path / "alsoft.conf"))
    cues = [
        Cue("1.5", "", (Send(desk.address, "/eos/key/go_0", (1.0,)), PlaySound(90, "loop"))),
        shows.sets("10", light_level=0.25),
        Cue("11"),
    ]
    audio = [AUDIO.change(90, sound.read(tmp_path / "tone.flac"))]
    path = shows.small(tmp_path / "a.vrcanvas", cues, more=audio)
    web = ("--web", osc.free_port())
    with desk.socket, shows.program(path, *web) as show:
        address = show.said.splitlines()[0]
        assert "Cue 1 Lights up stands by" in show.said and show.read("/vrcanvas/cue/current") == ""
        for words in (
            ["/vrcanvas/go"],
            ["/vrcanvas/go"],
            ["/vrcanvas/go", 0],
            ["/vrcanvas/cue/7/start"],
        ):
            show.ask(*words)
        assert show.read("/vrcanvas/cue/current") == "1"
        for number in ("1.50", "10"):
            show.ask(f"/vrcanvas/cue/{number}/start")
            assert float(show.read("/vrcanvas/cue/current")) == float(number)
        deadline = time.monotonic() + 20
        while not heard or database.read(path, SCHEMA).state.get("cue", [""])[0] != "10":
            assert time.monotonic() < deadline
            heard += desk.received()
        show.kill()
        assert heard == [("/eos/key/go_0", 1.0)]
    with shows.program(path, *web, "--resume", "--volume-to", f"osc://127.0.0.1:{dome}") as show:
        assert "token=" in address and address in show.said and "Resumed in cue 10" in show.said
        names = ("cue/current", "cue/standby", "light/level")
        assert [show.read(f"/vrcanvas/{name}") for name in names] == ["10", "11", 0.25]
        assert (
            main(["volume", "--port", str(dome), "--screenshot", str(tmp_path / "dome.png")]) == 0
        )
        assert (np.asarray(Image.open(tmp_path / "dome.png"))[..., 0] > 200).sum() > 300
        time.sleep(1.5)  # its beep comes after a second
    assert show.returncode == 0
    if sys.platform == "linux":
        samples, rate = soundfile.read(tmp_path / "heard.wav")
        pitch = np.abs(np.fft.rfft(samples[:, 0])).argmax() * rate / len(samples)
        assert pitch == pytest.approx(440, abs=3)


def test_the_demo_passes_its_preflight(tmp_path, capsys):
    path = str(tmp_path / "demo.vrcanvas")
    assert (
        main(["demo", "-o", path]) == 0
        and len(database.read(tmp_path / "demo.vrcanvas", SCHEMA)[CUES]) >= 6
    )
    assert main(["show", path, "--check", "--vr", "off", "--osc-port", str(osc.free_port())]) == 0
    assert capsys.readouterr().out.endswith("Ready.\n")


def test_the_preflight_names_every_fault(tmp_path, capsys):
    screens = [Screen("Home", "Front"), Screen("Globe", "Gauze", 7)]
    path = shows.small(tmp_path / "a.vrcanvas", [Cue("2", "", (PlayClip((3,), 77),))], screens)
    before = path.read_bytes()
    with socket.create_server((osc.HOME, 0)) as busy:
        flags = ["--osc-port", "off", "--web", str(busy.getsockname()[1]), "--venue", "globe"]
        flags += ["--volume-to", f"multivox://127.0.0.1:{osc.free_port()}", "--vr", "off"]
        assert main(["show", str(path), "--check", *flags]) == 1
    out, error = capsys.readouterr()
    for fault in ("cue 2: a clip of", "is in use", "does not answer", "monitor 7 is missing"):
        assert any(line.startswith("FAIL") and fault in line for line in out.splitlines())
    assert "4 checks failed" in error and path.read_bytes() == before
    for words, why in (
        ([path, "--venue", "x"], "it has Home, Globe"),
        (["no.vrcanvas"], "no such"),
    ):
        assert main(["show", *map(str, words)]) == 1 and why in capsys.readouterr().err


def test_a_quilt_has_its_views_in_order(tmp_path, clips, capsys):
    save(clips["idle"], source := tmp_path / "idle.bvh")
    output = tmp_path / "idle_qs8x6a0.75.png"
    assert main(["render", str(source), "--quilt", "portrait", "--alpha", "-o", str(output)]) == 0
    quilt = np.asarray(Image.open(output))
    assert quilt.shape == (3360, 3360, 4) and not capsys.readouterr().err
    views = quilt[..., 3].reshape(6, 560, 8, 420).swapaxes(1, 2)[::-1].reshape(48, 560, 420) > 0
    widths = views.any(axis=1).sum(axis=1)
    middles = [np.flatnonzero(view[150]).mean() for view in views]
    # It is turned to its left, so from the left it is seen more side on.
    assert np.ptp(middles) < 25 and widths[0] < widths[24] < widths[47]
    assert main(["render", str(source), "--quilt", "big", "-o", str(output)]) == 1
    assert "portrait, go" in capsys.readouterr().err

"""Tracks' takes in the project's file."""

import subprocess
import sys

import numpy as np
import pytest

from tests.support import needs, puppets, studios
from vrcanvas.app.schema import SCHEMA
from vrcanvas.document import database
from vrcanvas.document.history import Project
from vrcanvas.engine.chunks import ChunkWriter, of_take
from vrcanvas.engine.records import CHUNKS, RIGS, SOUNDS, TAKES
from vrcanvas.engine.shots.records import LANES
from vrcanvas.instruments.puppet.records import WIRINGS

FIXTURE = needs.ROOT / "tests" / "fixtures" / "version-1-tracks.vrcanvas"
COMMAND = [sys.executable, "-m", "tests.document.puppeteer_to_kill"]
on_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's limits and signals")


@on_posix
def test_a_kill_loses_at_most_a_second_of_a_take(tmp_path):
    path = tmp_path / "show.vrcanvas"
    with subprocess.Popen([*COMMAND, path], cwd=needs.ROOT, stdout=subprocess.PIPE) as process:
        while (seconds := float(process.stdout.readline())) < 2.5:
            pass
        process.kill()
    with studios.live(project=path) as hands:
        assert puppets.take(hands, "Legs").span[1] > seconds - 1
        assert puppets.mixed(hands, 2)[0, 5] < -1 and not studios.document(hands)[CHUNKS]


@on_posix
def test_a_full_disk_stops_the_recording_and_keeps_what_was_written(tmp_path):
    path = tmp_path / "show.vrcanvas"
    *_, said = needs.passes([*COMMAND, path, "16000"]).splitlines()
    assert "not being saved" in said and "Recording has stopped" in said
    assert said.endswith("False 1"), "no other take can begin, and this one is there for Save as"
    with studios.live(project=path) as hands:
        assert 0.7 < puppets.take(hands, "Legs").span[1] < 10


def test_a_long_recording_has_few_chunks_and_every_row_in_order():
    project, rows = Project(), np.arange(3000, dtype=np.float32).reshape(1000, 3, 1)
    first, second = ChunkWriter(project, 1), ChunkWriter(project, 2)
    for chunk in rows:
        first.save(chunk)
        second.save(-chunk)
    kept = list(of_take(project.document, 1).values())
    assert len(kept) < 50 and np.array_equal(np.concatenate(kept).ravel(), np.arange(3000))


def test_version_1_tracks_open_whole():
    document = database.read(FIXTURE, SCHEMA)
    legs, props, camera, clip = (track for _, track in sorted(document[LANES].items()))
    wiring = document[WIRINGS][min(document[LANES])]
    assert wiring.walks and wiring.links[1].absolute and clip.part == "head"
    assert (clip.weight, clip.additive, clip.source) == (0.5, True, "clip")
    walked, carried, filmed = (
        document[TAKES][strip.key]
        for track in (legs, props, camera)
        for strip in puppets.strips_of(document, track.name)
    )
    assert walked.rows[-1, 8] < -0.3 and filmed.layout.camera
    (held,) = carried.props(0.9).values()
    assert document[RIGS][legs.owner].act.clip.skeleton.names[held.holder] == "RightHand"
    (sound,) = document[SOUNDS].values()
    assert sound.data.startswith(b"OggS") and np.argmax(sound.peaks) // 20 == 10

"""Jobs show how far they have got, and Cancel really stops them. The processes are real."""

import contextlib
import hashlib
import os
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from tests.app.slow_jobs import export_fbx, held_up, wait_for
from tests.support import needs, projects, studios
from tests.support.bvh import TEXT
from tests.support.studios import BUILT_IN, ever_said, names, until
from vrcanvas import jobs, writing
from vrcanvas.app import baking, worker
from vrcanvas.app.player import Player
from vrcanvas.app.schema import SCHEMA
from vrcanvas.devices import recording
from vrcanvas.document import database
from vrcanvas.document.claim import Claim
from vrcanvas.editor.messages import OpenProject
from vrcanvas.engine import delivery
from vrcanvas.engine.notices import Notice
from vrcanvas.jobs import CANCELLED, Finished, Job, Progress

FIXTURE = needs.ROOT / "tests" / "fixtures" / "version-1.vrcanvas"


def stuck_at(share, program):
    jobs.report(share)
    subprocess.call(program)


def half_writing(path):
    """With a scratch file that has a name, as it has on other systems."""
    vars(os).pop("O_TMPFILE", None)
    with writing.replacing(path) as scratch:
        scratch.write_text("half")
        jobs.report(0.5)
        threading.Event().wait()


def deaf():
    """One long call, in which Python hears no signal, as in a kernel."""
    jobs.report(0.5)
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)


def bars(hands):
    return [(bar.text, bar.detail) for bar in hands.shown("progress")]


def replayed_notices(path):
    header, frames = recording.read(path, SCHEMA)
    player = Player(header)
    effects = [effect for frame in frames for effect in player.step(*frame)]
    return {effect.text for effect in effects if isinstance(effect, Notice)}


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_cancelling_an_export_ends_blender_leaves_no_file_and_replays(
    blender, tmp_path, monkeypatch, style
):
    (temporary := tmp_path / ".temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    record = tmp_path / ".day.input"
    with held_up(blender, style=style, record=record) as hands:
        export_fbx(hands, "a")
        until(hands, lambda: blender.began() and bars(hands), 120)
        ((label, elapsed),) = bars(hands)
        assert label == "Exporting a.fbx" and ":" in elapsed and list(temporary.iterdir())
        hands.click("cancel-job")
        until(hands, lambda: "Cancelled exporting a.fbx." in hands.said)
        wait_for(blender.ended)
        hands.wait(0.1)
        assert not bars(hands) and not list(temporary.iterdir())
    assert not [*tmp_path.glob("*.fbx"), *tmp_path.glob("*.part")]
    assert replayed_notices(record) == hands.said and "Exported" not in ever_said(hands)


def test_cancelling_a_waiting_or_a_running_job_loses_no_other_of_its_lane(blender):
    results, given_up = [], []
    with held_up(blender) as hands:
        start = hands.workspace.start
        running, waiting, _ = (
            start(*work, label=label, then=results.append, otherwise=lambda: given_up.append(1))
            for label, *work in (
                ("Fitting", stuck_at, 0.25, blender.path),
                ("Making a folder", os.mkdir, "never"),
                ("Counting", abs, -7),
            )
        )
        start(abs, -8, then=results.append)  # housekeeping
        until(hands, lambda: bars(hands) == [("Fitting", "25% · 2 more")], 120)
        hands.click("bell")
        assert {("Making a folder", "Waiting"), ("Counting", "Waiting")} < set(bars(hands))
        assert len(bars(hands)) == 4

        hands.click(f"cancel-job:{waiting}")
        assert "Cancelled making a folder." in hands.said and given_up == [1]
        assert not blender.ended()
        hands.click(f"cancel-job:{running}")
        until(hands, lambda: len(results) == 2, 120)
        assert blender.ended() and results == [7, 8] and given_up == [1, 1]
    assert not Path("never").exists()


@pytest.mark.parametrize("writes", [True, False])
def test_a_job_is_stopped_as_it_writes_or_deep_in_a_long_call(tmp_path, writes):
    (folder := tmp_path / "exports").mkdir()
    (path := folder / "walk.glb").write_text("the old one")
    with contextlib.closing(worker.Worker()) as lanes:
        lanes.submit(Job(1, half_writing, (path,), writes=True) if writes else Job(1, deaf, ()))
        lanes.submit(Job(2, abs, (-2,)))
        assert wait_for(lanes.progress) == [Progress(1, 0.5)] and not lanes.progress()
        assert len(list(folder.iterdir())) == 1 + writes
        lanes.cancel(1)
        done = wait_for(lanes.finished)
        while len(done) < 2:
            done += wait_for(lanes.finished)
    assert [finished for _, finished in done] == [Finished(1, error=CANCELLED), Finished(2, 2)]
    assert list(folder.iterdir()) == [path] and path.read_text() == "the old one"


def test_a_file_that_was_written_before_the_cancel_arrived_is_reported_as_written(tmp_path):
    hands = studios.started("mouse", tmp_path)
    workspace = hands.workspace
    job = workspace.start(
        abs, 0, then=lambda _: workspace.tell("Exported"), label="Exporting", writes=True
    )
    workspace.cancel(job)
    hands.settle()
    assert studios.notices(hands) == "Exported"


def test_housekeeping_is_neither_shown_nor_cancelled(blender):
    results = []
    with held_up(blender) as hands:
        job = hands.workspace.start(subprocess.call, blender.path, then=results.append)
        until(hands, blender.began, 120)
        hands.wait(1)
        hands.workspace.cancel(job)
        hands.wait(0.2)
        assert not bars(hands)
        blender.release()
        until(hands, lambda: results == [0])


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_opening_files_shows_its_share_and_keeps_what_came_before_the_cancel(tmp_path, style):
    (folder := tmp_path / "takes").mkdir()
    for number in range(300):
        (folder / f"take{number}.bvh").write_text(TEXT)
    hands = studios.started(style, tmp_path)
    hands.click("open")
    hands.click("entry:takes")
    hands.settle = lambda: None
    hands.click("accept")
    assert not bars(hands)
    hands.wait(0.5)
    ((label, share),) = bars(hands)
    opened = len(names(hands)) - BUILT_IN
    assert label == "Opening 300 files" and share == f"{opened / 300:.0%}"
    hands.click("cancel-job")
    opened = len(names(hands)) - BUILT_IN
    hands.wait(0.5)
    assert 0 < opened < 300 and len(names(hands)) == BUILT_IN + opened and not bars(hands)
    assert studios.notices(hands) == f"Cancelled opening 300 files. | Opened {opened} of 300 files."


def test_opening_a_project_can_be_cancelled_and_lets_its_file_go(blender, tmp_path):
    other = projects.up_to_date(FIXTURE, tmp_path / "other.vrcanvas")
    with held_up(blender) as hands:
        hands.workspace.start(subprocess.call, blender.path)  # ahead of it in its lane
        hands.workspace.effects.append(OpenProject(other))
        until(hands, lambda: bars(hands))
        hands.click("cancel-job")
        hands.wait(0.2)
        assert "Cancelled opening other.vrcanvas." in hands.said and hands.workspace.name is None
        Claim(other).release()
        blender.release()
        hands.workspace.effects.append(OpenProject(other))
        until(hands, lambda: hands.workspace.name == "other", 120)


def test_an_export_is_still_shown_and_reported_after_another_project_is_opened(blender, tmp_path):
    other = projects.up_to_date(FIXTURE, tmp_path / "other.vrcanvas")
    with held_up(blender) as hands:
        export_fbx(hands, "slow")
        hands.workspace.effects.append(OpenProject(other))
        until(hands, lambda: hands.workspace.name == "other", 120)
        hands.wait(0.5)
        assert [label for label, _ in bars(hands)] == ["Exporting slow.fbx"]
        blender.release()
        until(hands, lambda: "Exported" in ever_said(hands), 120)


def test_reading_a_project_and_baking_its_stage_report_their_shares(tmp_path, monkeypatch):
    defaults, shares = studios.started("mouse", tmp_path).workspace.defaults, []
    monkeypatch.setattr(jobs, "listeners", [shares.append])
    document = database.read(Path(shutil.copy(FIXTURE, tmp_path)), SCHEMA)
    assert shares == sorted(shares) and len(shares) > 10 and shares[-1] == 1

    shares.clear()
    state = baking.StageState(document, defaults)
    baking.save_stage(state, None, tmp_path / "stage.glb", delivery.Options())
    assert shares.pop() is None  # the writing of the file is not counted
    assert shares == sorted(shares) and len(shares) > 10 and shares[-1] == 1

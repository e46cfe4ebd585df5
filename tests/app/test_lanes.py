"""Slow jobs hold up no others. The processes are real, and nothing here is timed."""

import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
import threading

import pytest

import vrcanvas
from tests.app.slow_jobs import export_fbx, held_up, wait_for
from tests.support import needs, studios
from tests.support.deliveries import chosen_motion
from tests.support.studios import BUILT_IN, ever_said, names, until
from tools.scripted import Hands
from vrcanvas.app import worker
from vrcanvas.app.player import Player
from vrcanvas.app.schema import SCHEMA
from vrcanvas.devices import recording
from vrcanvas.engine.derived import Derived
from vrcanvas.jobs import Job, Lane

DOOMED_STUDIO = """
import subprocess, sys
from vrcanvas.app.worker import Worker
from vrcanvas.jobs import Job, Lane
worker = Worker()
worker.submit(Job(1, abs, (0,), lane=Lane.QUICK))
worker.submit(Job(2, subprocess.call, (sys.argv[1],), writes=True, lane=Lane.EXPORT))
input()
"""


def shows(hands, widget):
    return any(shown.name == widget for shown in hands.widgets)


def open_file(hands, name):
    hands.click("open")
    until(hands, lambda: shows(hands, f"entry:{name}"), 120)
    hands.click(f"entry:{name}")


def children():
    return {child.pid for child in multiprocessing.active_children()}


def result_of(jobs, function, lane):
    jobs.submit(Job(1, function, (), lane=lane))
    ((_, finished),) = wait_for(jobs.finished)
    assert finished.error is None
    return finished.result


def test_an_fbx_export_holds_up_no_splice_listing_or_import(blender, tmp_path, clips):
    vrcanvas.save(clips["walk"], tmp_path / "stroll.bvh")
    with held_up(blender, record=tmp_path / "day.input") as hands:
        export_fbx(hands, "slow")
        until(hands, blender.began, 120)

        first, second = studios.joined(hands)
        hands.drag(hands.along(first, 0.2, 1.0) + hands.along(second, 0.0, 0.85))
        until(hands, lambda: chosen_motion(hands), 120)
        hands.click("keep")
        assert len(names(hands)) == BUILT_IN + 1
        open_file(hands, "stroll.bvh")
        until(hands, lambda: "stroll" in names(hands), 120)
        assert not blender.ended() and not (tmp_path / "slow.fbx").exists()

        blender.release()
        until(hands, lambda: "Exported" in ever_said(hands), 120)
    assert (tmp_path / "slow.fbx").read_text() == "an FBX"

    header, frames = recording.read(tmp_path / "day.input", SCHEMA)
    player = Player(header)
    for controls, events in frames:
        player.step(controls, events)
    assert names(Hands(player.studio, player.step)) == names(hands) and not player.problems


def test_an_export_asks_before_it_replaces_one_that_is_still_being_written(blender):
    with held_up(blender) as hands:
        export_fbx(hands, "slow")
        until(hands, blender.began, 120)
        export_fbx(hands, "slow")
        question = "slow.fbx exists. Replace it, or change the name."
        until(hands, lambda: any(shown.text == question for shown in hands.widgets))


@pytest.mark.parametrize("derived", [False, True])
def test_a_job_that_names_no_lane_holds_up_no_listing(blender, tmp_path, derived):
    (tmp_path / "takes").mkdir()
    with held_up(blender) as hands:
        if derived:
            Derived(hands.workspace, subprocess.call).want(0, blender.path)
        else:
            hands.workspace.start(subprocess.call, blender.path)
        until(hands, blender.began, 120)
        hands.click("open")
        until(hands, lambda: shows(hands, "entry:takes"))
        assert not blender.ended()


def test_a_killed_process_is_a_notice_and_costs_only_its_lane(blender, tmp_path):
    others = children()
    with held_up(blender) as hands:
        (quick,) = children() - others
        export_fbx(hands, "lost")
        until(hands, blender.began, 120)
        os.kill(blender.worker(), signal.SIGKILL)
        until(hands, lambda: "the helper process stopped" in ever_said(hands))
        assert children() - others == {quick}

        blender.release()
        export_fbx(hands, "again")
        until(hands, lambda: "Exported" in ever_said(hands), 120)
    assert [path.name for path in tmp_path.glob("[!.]*.fbx")] == ["again.fbx"]


def test_the_quick_process_is_replaced_if_it_dies():
    others = children()
    with studios.live() as hands:
        (quick,) = children() - others
        os.kill(quick, signal.SIGKILL)
        wait_for(lambda: quick not in children())
        hands.click("open")
        hands.click("builtin")
        assert "idle 2" in names(hands)


def test_a_lane_keeps_its_order_while_another_overtakes_it(blender):
    with contextlib.closing(worker.Worker()) as jobs:
        jobs.submit(Job(1, subprocess.call, (blender.path,)))
        jobs.submit(Job(2, abs, (0,)))
        jobs.submit(Job(3, abs, (0,), lane=Lane.QUICK))
        try:
            done = wait_for(jobs.finished)
        finally:
            blender.release()
        while len(done) < 3:
            done += wait_for(jobs.finished)
    assert [job.id for job, _ in done] == [3, 1, 2]


def test_a_slow_lane_has_a_process_only_while_it_is_in_use(monkeypatch):
    others = children()
    with contextlib.closing(worker.Worker()) as jobs:
        quick = result_of(jobs, os.getpid, Lane.QUICK)
        assert children() - others == {quick}
        long = result_of(jobs, os.getpid, Lane.LONG)
        assert result_of(jobs, os.getpid, Lane.LONG) == long != quick

        monkeypatch.setattr(worker, "IDLE_SECONDS", 0.0)
        jobs.finished()
        assert result_of(jobs, os.getpid, Lane.LONG) not in (long, quick)
        wait_for(lambda: children() - others == {quick})
        assert result_of(jobs, os.getpid, Lane.QUICK) == quick


def test_a_studio_that_begins_with_an_import_starts_no_second_process(monkeypatch):
    monkeypatch.setattr(worker, "IDLE_SECONDS", 0.0)
    others = children()
    with contextlib.closing(worker.Worker()) as jobs:
        (started,) = children() - others
        assert result_of(jobs, os.getpid, Lane.LONG) == started
        assert result_of(jobs, os.getpid, Lane.QUICK) == started
        assert result_of(jobs, os.getpid, Lane.LONG) != started


def test_closing_waits_for_every_lanes_files_and_leaves_no_process(blender, tmp_path):
    others, jobs, problems = children(), worker.Worker(), []
    jobs.submit(Job(1, subprocess.call, (blender.path,), writes=True, lane=Lane.EXPORT))
    jobs.submit(Job(2, os.mkdir, ("dropped",), lane=Lane.EXPORT))
    for lane in Lane:
        jobs.submit(Job(3, os.mkdir, (lane.name,), writes=True, lane=lane))
    jobs.submit(Job(4, os._exit, (1,), writes=True))
    wait_for(blender.began)
    closing = threading.Thread(target=lambda: problems.extend(jobs.close()))
    closing.start()
    wait_for(lambda: jobs._queues[Lane.EXPORT].running[1][1].cancelled())
    assert closing.is_alive()
    blender.release()
    closing.join()
    assert {path.name for path in tmp_path.glob("[!.]*")} == {lane.name for lane in Lane}
    assert len(problems) == 1 and "stopped" in problems[0]
    assert children() == others


def test_the_lanes_and_their_blender_end_when_the_studio_is_killed(blender):
    command = [sys.executable, "-c", DOOMED_STUDIO, blender.path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=needs.ROOT, **pipes) as studio:
        try:
            wait_for(blender.began)
        finally:
            studio.kill()
        studio.communicate(timeout=120)  # its output ends when all that inherited it have
    assert blender.ended()

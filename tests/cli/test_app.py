import contextlib
import sys
import threading
import time
from dataclasses import replace
from operator import attrgetter

import numpy as np

from tests.support import needs
from tests.support.deliveries import canvas_sheet
from tests.support.studios import BUILT_IN, names, notices, until
from tools.scripted import Hands
from vrcanvas import settings
from vrcanvas.app.loop import App
from vrcanvas.app.worker import Worker
from vrcanvas.editor.messages import Open
from vrcanvas.jobs import Finished, Job
from vrcanvas.motion import builtin

NO_LATE_COMPILING = """
import gc, tempfile
from numba.core.dispatcher import Dispatcher
from tests.support import osc
from tools.scripted import canvas_job, main_job
from vrcanvas import settings
from vrcanvas.app import pacing
from vrcanvas.app.overlay import OverlayMaker
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.scene import RoomView

def compiled():
    kernels = [found for found in gc.get_objects() if isinstance(found, Dispatcher)]
    return {(kernel.__name__, types) for kernel in kernels for types in kernel.signatures}

pacing.compile_kernels()
sink = osc.Peer()
before, scene = compiled(), RoomView(Graphics(settings.read(), windowed=False))
with osc.listening("ray", vmc_to=sink.address) as hands:
    frame, studio, overlays = hands.frame, hands.studio, OverlayMaker()
    overlay = lambda: overlays.make(hands.editor, hands.seen)
    draw = lambda: scene.update(hands.seen, studio.wardrobe, overlay())
    hands.frame = lambda *events: (frame(*events), draw())
    hands.click("record")
    main_job(hands, "walk", "run", "out")
    hands.click("record")
    while hands.document[CURVES]:
        hands.click("undo")
    canvas_job(hands)
    hands.tab("stage")
    for button in ("draw", "window", "/stage/onion-skins", "room:space", "hang"):
        hands.click(button)
    for tool, index in (("body", 0), ("body", 1), ("body", 4), ("trail", 90)):
        hands.tap(hands.on_curve(max(hands.document[CURVES]), 0.5))
        hands.click(f"room:{tool}")
        hands.settle()
        x, y, z = hands.wire_point(0, index)
        hands.carry([(x, y, z), (x, y, z + 0.2)])
    for packets in ([osc.body()], [], [osc.body()]):
        hands.gear = lambda: packets
        hands.wait(0.6)
        hands.settle()
assert len(before) > 5 and compiled() == before, compiled() - before
"""


def test_no_kernel_is_compiled_inside_a_frame(tmp_path):
    moving = f"import os, sys; sys.path[0] = os.getcwd(); os.chdir({str(tmp_path)!r})"
    needs.passes([sys.executable, "-c", moving + NO_LATE_COMPILING])
    assert (tmp_path / "out.bvh").exists()


def test_a_fault_in_a_frame_is_a_notice_and_the_studio_goes_on(monkeypatch):
    with contextlib.closing(App(settings.read(), Open([]), windowed=False)) as app:
        hands = Hands(app.studio, lambda *_: app.frame())
        with monkeypatch.context() as patch:
            patch.setattr(canvas_sheet(app.studio), "update", lambda *_: 1 / 0)
            hands.wait(0.2)
        until(hands, lambda: len(names(hands)) == BUILT_IN)
        assert len(app.faults) == 1 and "ZeroDivisionError" in notices(hands)


def test_a_job_is_sent_though_a_frame_fills_its_arguments_caches_meanwhile():
    class Frame:
        """It runs in the middle of the skeleton's pickling, as the frame thread may."""

        def __reduce__(self):
            return float, (skeleton.size,)

    whole = builtin.clips()[0].skeleton
    skeleton = replace(whole, space=Frame())
    with contextlib.closing(Worker()) as worker:
        worker.submit(Job(1, attrgetter("space"), (skeleton,)))
        while not (done := worker.finished()):
            time.sleep(0.01)
    assert done[0][1] == Finished(1, whole.size)


def test_large_arrays_cross_whole_and_a_result_that_cannot_costs_only_its_job():
    large = np.random.default_rng(0).random((700, 1001), np.float32)
    jobs = [(np.negative, (large,)), (threading.Lock, ()), (np.copy, (large.T[::2],))]
    with contextlib.closing(Worker()) as worker:
        for number, job in enumerate(jobs):
            worker.submit(Job(number, *job))
        done = []
        while len(done := done + worker.finished()) < 3:
            time.sleep(0.01)
    negative, lock, strided = (finished for _, finished in done)
    assert np.array_equal(negative.result, -large) and negative.result.flags.writeable
    assert "pickle" in lock.error and np.array_equal(strided.result, large.T[::2])

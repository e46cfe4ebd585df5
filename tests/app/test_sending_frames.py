"""Frames on their way to another process, and a seat's input on its way back."""

import contextlib
import functools
import multiprocessing
import queue
import threading
import time
import types

import numpy as np
import pytest

from tests.support import shows
from vrcanvas.app import views
from vrcanvas.app.distant_seat import DistantSeat
from vrcanvas.app.overlay import OverlayMaker
from vrcanvas.app.packing import PartPacker, PartUnpacker
from vrcanvas.app.pipe_end import FrameBundle, PipeEnd
from vrcanvas.app.process_messages import SEAT
from vrcanvas.app.seat_reading import SeatNews, SeatReading
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Hand, Key, KeyUp, Modifiers, WindowSize
from vrcanvas.devices.headset import HeadsetFrame
from vrcanvas.devices.mouse import MouseState
from vrcanvas.editor.desk import Desk


@pytest.fixture
def pipe():
    """Its sending end. `.arrived` is a queue of what came, and `.sizes` has each piece's bytes."""
    near_end, far_end = multiprocessing.Pipe()
    sizes = []

    def send_bytes(piece):
        sizes.append(len(piece))
        near_end.send_bytes(piece)

    sender = PipeEnd(types.SimpleNamespace(send_bytes=send_bytes))
    sender.arrived, sender.sizes = queue.SimpleQueue(), sizes
    PipeEnd(far_end).listen(sender.arrived.put, lambda: None)
    with near_end:
        yield sender


def test_what_lasts_is_sent_once_and_arrives_as_one_object(pipe, tmp_path):
    hands = shows.with_cues(tmp_path, [])
    packer, unpacker, overlays = PartPacker(), PartUnpacker(), OverlayMaker()

    def sent_and_seen():
        hands.frame()
        studio = hands.studio
        view = views.StageView(
            studio.frame, studio.wardrobe, overlays.make(hands.editor, hands.seen)
        )
        pipe.sizes.clear()
        pipe.offer(functools.partial(views.bundle, packer, 0.0, 0.0, None, view))
        return view, unpacker.unpack(pipe.arrived.get(timeout=20).views[SEAT])

    _, first = sent_and_seen()
    first_size = sum(pipe.sizes)
    view, second = sent_and_seen()
    assert second.wardrobe is first.wardrobe and second.wardrobe.bodies
    assert second.overlay.panels.glyphs is first.overlay.panels.glyphs
    assert sum(pipe.sizes) < first_size - view.overlay.panels.glyphs.nbytes
    assert np.array_equal(second.frame.poses.bones, view.frame.poses.bones)
    for tab in ("clips", "stage", "shot", "guide", "sketch", "gait"):
        hands.tab(tab)
        view, seen = sent_and_seen()
        assert np.array_equal(seen.overlay.panels.mesh.vertices, view.overlay.panels.mesh.vertices)


def test_a_slow_receiver_misses_frames_but_no_message(pipe):
    began, go_on = threading.Event(), threading.Event()

    def slowly():
        began.set()
        go_on.wait(20)
        return FrameBundle(0, 0, {})

    pipe.offer(slowly)
    began.wait(20)
    for number in (1, 2, 3):
        pipe.offer(functools.partial(FrameBundle, number, 0, {}))
        pipe.tell(number)
    go_on.set()
    arrived = [pipe.arrived.get(timeout=20) for _ in range(5)]
    assert arrived == [FrameBundle(0, 0, {}), 1, 2, 3, FrameBundle(3, 0, {})]


@pytest.fixture
def seat():
    """`.hears` gives it news from a seat's process, and returns the steps that it makes of them."""
    link = types.SimpleNamespace()
    with contextlib.closing(DistantSeat(link, windowed=False)) as distant:

        def hears(*samples, pid=1, headset=None, age=0.0):
            readings = [SeatReading(headset or HeadsetFrame(), bool(headset), [s]) for s in samples]
            read_at = time.perf_counter() - age
            news = [SeatNews(pid, read_at, each, (800, 600), True, False, 0) for each in readings]
            link.seat_news = lambda _: news
            distant.wait()
            return distant.poll(Desk(), 0.0)

        distant.hears = hears
        yield distant


def test_a_click_between_two_frames_is_kept_and_a_dead_seat_lets_go(seat):
    away, down = MouseState((1, 1)), MouseState((9, 9), left=True)
    steps = seat.hears((away, []), (away, []), (down, []), (away, []), (down, [Key("ctrl++")]))
    assert [controls.right.trigger for controls, _ in steps] == [1, 0, 1]
    assert steps[0][1] == [WindowSize(800, 600)]
    seat.hears((down, [Modifiers(["shift"]), Key("a"), KeyUp("a")]))
    assert [(controls.right.trigger, events) for controls, events in seat.hears()] == [(1, [])]
    controls, events = seat.hears((away, []), pid=2)[0]
    assert not controls.right.trigger
    assert events == [KeyUp("+"), Modifiers([]), WindowSize(800, 600)]


def test_a_silent_headset_is_not_tracked(seat):
    worn = HeadsetFrame(Placement(), None, Hand(True), Hand(True))
    ((controls, _),) = seat.hears((MouseState(), []), headset=worn, age=0.3)
    assert controls.head and controls.right.tracked
    ((controls, _),) = seat.hears()
    assert controls.in_vr and not (controls.head or controls.right.tracked)

"""How processes that fail are noticed and replaced, with stand-ins for their duties."""

import contextlib
import time
from pathlib import Path

import pytest

from tools.running_show import soon
from vrcanvas.app import engine_keeper
from vrcanvas.app.children import ProcessStarter, RestartedProcess
from vrcanvas.app.process_messages import Duty, ShowOrder, ShowPlace
from vrcanvas.bridges.network import Network
from vrcanvas.devices import reconnection
from vrcanvas.devices.headset import HeadsetError
from vrcanvas.errors import UserError

MODULE = "tests.app.stand_in_duties"


def restarted(function, *arguments):
    duty = Duty(MODULE, function, arguments)
    return contextlib.closing(RestartedProcess(ProcessStarter(), duty, print))


def test_a_frame_that_hangs_is_ended_but_not_one_that_is_allowed_to_wait():
    with (
        restarted("hang", 0.2) as hung,
        restarted("hang", 600) as dragged,
        restarted("close") as closed,
    ):

        def hung_twice():
            for process in (hung, dragged, closed):
                process.tend()
            return hung.deaths >= 2 and closed.closed_by_user

        soon(hung_twice)
        assert hung.report("Front").restarts >= 1
        assert dragged.deaths == 0 and dragged.report("Seat").vitals.frames == 1
        assert closed.child is None and closed.deaths == 1


@pytest.mark.parametrize(
    ("refusal", "message", "restarts"),
    [("", "a.vrcanvas: the engine stopped 2 times in a row", 1), ("no port", "^no port$", 0)],
)
def test_an_engine_that_cannot_run_ends_the_show(monkeypatch, refusal, message, restarts):
    monkeypatch.setattr(engine_keeper, "MODULE", MODULE)
    monkeypatch.setattr(engine_keeper, "MOST_CRASHES", 2)
    place = ShowPlace(Path("a.vrcanvas"))
    order = ShowOrder({}, Network(), place, refusal, False, "off", False, False)
    with contextlib.closing(engine_keeper.EngineKeeper(order, print)) as keeper:
        with pytest.raises(UserError, match=message):
            soon(keeper.tend)
        assert keeper.restarts == restarts


def test_a_runtime_is_tried_until_it_answers_and_no_frame_waits(monkeypatch):
    monkeypatch.setattr(reconnection, "EVERY", 0.0)
    answers = [HeadsetError("no runtime is running"), "headset"]

    def connect():
        time.sleep(0.1)
        if isinstance(answer := answers.pop(0), Exception):
            raise answer
        return answer

    runtime = reconnection.Reconnection(connect)
    assert runtime.result() is None and len(answers) == 2
    assert soon(runtime.result) == "headset"

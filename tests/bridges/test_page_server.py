"""The page's server, by HTTP, in a show whose frames the tests run or hold back."""

import contextlib
import io
import json
import socket
import sys
import time

import numpy as np
import pytest
from PIL import Image

from tests.support import osc, page, shows
from vrcanvas.bridges.http.clients import MOST_CLIENTS
from vrcanvas.bridges.web import commands
from vrcanvas.instruments.gait.design import short
from vrcanvas.instruments.gait.library import shape_table
from vrcanvas.instruments.gait.parameters import DESIGN
from vrcanvas.instruments.gait.records import SHAPES
from vrcanvas.instruments.gait.shape import PRESETS
from vrcanvas.show.cue import Cue, HandOver
from vrcanvas.show.records import CUES


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder, port, osc_port = tmp_path_factory.mktemp("page"), osc.free_port(), osc.free_port()
    cues = [shows.sets("2", stage_backdrop="green"), shows.sets("3", stage_backdrop="blue")]
    path = shows.small(folder / "a.vrcanvas", [*cues, Cue("4", "", (HandOver((3,), "gait"),))])
    with pytest.MonkeyPatch.context() as patch:
        for kind in ("CONFIG", "DATA"):
            patch.setenv(f"XDG_{kind}_HOME", str(folder))
        with shows.running(path, web=port, osc_port=osc_port, allow="127.0.0.0/31") as app:
            app.client, app.desk = page.Client(port, app.outputs.page.token), osc.Peer(osc_port)
            app.workspace = app.studio.workspace
            with app.desk.socket:
                yield app


def tell(app, *messages):
    """By OSC, all in one frame."""
    packets = (osc.message(f"/vrcanvas{address}", *values) for address, *values in messages)
    app.desk.send(osc.bundle(*packets, osc.message("/vrcanvas/ping")))
    app.wait(until=app.desk.received)


@pytest.fixture
def app(running, monkeypatch):
    """Cue 2 stands by. The server's clock stands still, until a test changes `app.clock`."""
    running.clock = time.time()
    monkeypatch.setattr(commands, "clock", lambda: running.clock)
    tell(running, ("/freeze", 0), ("/show/double-go", 0.0), ("/cue/1/start",))
    running.wait(until=lambda: running.client.state().get("standby") == "2")
    return running


def ask(app, address):
    """By OSC, after the frame that reads the question."""
    app.desk.send(osc.message(f"/vrcanvas{address}"))
    replies = []
    app.wait(until=lambda: replies.extend(app.desk.received()) or replies)
    return replies[0][1]


def current(app):
    app.wait()
    return ask(app, "/cue/current")


def go(app, number):
    return app.client.press("/go", app.client.key(number), app.wait)


def test_its_guards(app):
    client, key = app.client, {"Authorization": f"Bearer {app.client.token}"}
    good = client.command("/go", client.key("2"))
    command = json.dumps(good)
    for path in ("/", "/state", "/preview", "/gait/download", "/?token=", "/?token=%C3%A9", "/x"):
        assert client.request(path, headers={})[0] == 401
    for body, headers, status in (
        (command, {}, 401),
        (command, key | {"Origin": "http://elsewhere.example"}, 403),
        (command, key | {"Origin": "null"}, 403),
        (command, key | {"Host": "rebound.example", "Origin": "http://rebound.example"}, 403),
        ("[" * 4000, key, 400),
        ('{"address": "/go"}', key, 400),
        (json.dumps(good | {"value": float("nan")}), key, 400),
        (json.dumps(good | {"pressed": float("nan")}), key, 400),
        (json.dumps(good | {"value": [1]}), key, 400),
        (" " * 5000, key, 413),
        (iter([b" " * 5000]), key, 413),  # in chunks, with no length given
    ):
        assert client.request("/command", body, headers)[0] == status
    assert client.request("/../pyproject.toml")[0] == 404
    status, html = client.request(f"/?token={client.token}", headers={})
    assert status == 200 and b"http" not in html.lower(), "it needs no internet"
    for address, value in (("/go", None), ("/button/undo", 1), ("/light/level", "loud")):
        assert client.press(address, value, app.wait)["result"] == "refused"
    assert current(app) == "1"


@pytest.mark.skipif(sys.platform != "linux", reason="needs more than one loopback address")
def test_a_host_that_is_not_allowed_gets_no_answer(app):
    with pytest.raises(ConnectionError):
        app.client.request("/state", source="127.0.0.2")


def test_a_malformed_request_does_not_print_the_token(app, caplog, capfd):
    with socket.create_connection((osc.HOME, app.client.port), 60) as link:
        link.sendall(f"GET /?token={app.client.token} HTTP/9\x01\r\n\r\n".encode())
        assert b" 400 " in link.recv(100)
    assert app.client.token not in caplog.text + capfd.readouterr().err


@pytest.mark.parametrize("server", ["page", "OSCQuery"])
def test_slow_connections_lock_nobody_out(app, server):
    port = app.client.port if server == "page" else app.desk.to[1]
    halves = (b"GET / HT", b"GET / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{")
    with contextlib.ExitStack() as stack:
        for count in range(MOST_CLIENTS + 8):
            slow = stack.enter_context(socket.create_connection((osc.HOME, port), 60))
            slow.sendall(halves[count % 2])
            app.frame()
        link = stack.enter_context(socket.create_connection((osc.HOME, port), 60))
        path = f"/state?token={app.client.token}" if server == "page" else "/vrcanvas/go"
        link.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        app.wait(0.5)
        assert link.recv(15) == b"HTTP/1.1 200 OK"
        assert go(app, "2")["result"] == "done"


def test_two_operators_who_see_the_same_cue_fire_it_once(app):
    client = app.client
    both = [client.command("/go", client.key("2")) for _ in range(2)]
    assert [client.submit(command)["result"] for command in both] == ["waiting", "waiting"]
    assert current(app) == "2"
    assert [client.submit(command) for command in both] == [
        {"result": "done", "detail": ""},
        {"result": "refused", "detail": "It has already been fired. 3 stands by."},
    ]


def test_a_go_does_not_fire_a_cue_that_has_been_edited_since_it_was_shown(app):
    project, shown = app.workspace.project, app.client.key("2")
    key, cue = next(item for item in project.document[CUES].items() if item[1].number == "2")
    for edit in ({"name": "Pyrotechnics"}, {"wait": 4.0}, {"actions": ()}):
        project.note(CUES.change(key, cue._replace(**edit)))
        assert "has been edited" in app.client.press("/go", shown, app.wait)["detail"]
    project.note(CUES.change(key, cue))
    assert current(app) == "1" and app.client.press("/go", shown, app.wait)["result"] == "done"


def test_a_go_that_is_sent_again_does_not_happen_again(app):
    command = app.client.command("/go", app.client.key("2"))
    app.client.submit(command)
    assert current(app) == "2"
    tell(app, ("/cue/1/start",))
    assert app.client.submit(command)["result"] == "done" and current(app) == "1"
    assert app.client.submit(command | {"id": "new", "run": "earlier"})["result"] == "unknown"
    assert current(app) == "1"


def test_a_go_that_has_been_forgotten_does_not_happen_again(app, monkeypatch):
    monkeypatch.setattr(commands, "MOST_REMEMBERED", 1)
    queue = commands.Commands()
    first, second = (
        json.dumps(app.client.command("/go", "2") | {"run": queue.run}).encode() for _ in range(2)
    )
    queue.submit(first)
    queue.submit(second)
    assert len(queue.take()) == 2
    assert queue.submit(first).result == "unknown" and not queue.take()


@pytest.mark.parametrize("asks_meanwhile", [False, True])
def test_commands_expire_while_the_frames_are_stalled(app, asks_meanwhile):
    client = app.client
    pressed = [("/go", client.key("2")), ("/blackout", 1), ("/panic", None)]
    waiting = [client.command(*press) for press in pressed]
    assert {client.submit(command)["result"] for command in waiting} == {"waiting"}
    app.clock += 2.1
    if asks_meanwhile:
        assert client.submit(waiting[0])["result"] == "late"
    assert current(app) == "1" and ask(app, "/blackout") == 0
    assert "panic" not in client.state()["conditions"] and ask(app, "/playback/playing") == 1
    assert {client.submit(command)["result"] for command in waiting} == {"late"}


def test_a_press_from_before_the_clock_was_put_back_is_dropped(app):
    command = app.client.command("/go", app.client.key("2"))
    app.clock -= 3600
    assert app.client.submit(command)["result"] == "late" and current(app) == "1"


def test_the_double_go_guard_is_reported(app):
    assert go(app, "2")["result"] == "done"
    tell(app, ("/show/double-go", 3.0))
    outcome = go(app, "3")
    assert outcome["result"] == "refused" and "too soon" in outcome["detail"]
    assert current(app) == "2"


def test_a_frozen_preview_shows_what_the_screens_hold(app, monkeypatch):
    def backdrop():
        """As someone who has just come to the page sees it."""
        monkeypatch.setattr("vrcanvas.bridges.web.page.GONE", 600)
        app.wait(until=lambda: app.client.request("/preview")[0] == 200)
        picture = Image.open(io.BytesIO(app.client.request("/preview")[1]))
        monkeypatch.setattr("vrcanvas.bridges.web.page.GONE", 0)
        app.wait()
        return ["red", "green", "blue"][np.median(picture, axis=(0, 1)).argmax()]

    tell(app, ("/cue/3/start",))
    app.wait(1)
    assert backdrop() == "blue"
    tell(app, ("/cue/2/start",))
    tell(app, ("/freeze", 1), ("/go",))
    assert current(app) == "3" and backdrop() == "green"
    tell(app, ("/freeze", 0))
    assert backdrop() == "blue"


def test_a_gait_goes_to_the_stage_whole_or_not_at_all(app):
    client, workspace = app.client, app.workspace
    values = {short(parameter): workspace.usual(parameter) for parameter in DESIGN}
    shape = shape_table(PRESETS["lion"]) | {"name": "Leo, my own"}

    def send(**changes):
        design = {"shape": shape, "values": values | changes}
        return client.press("/gait/design", json.dumps(design), app.wait)

    assert "from -50 to 50" in send(gait=15, age=99)["detail"]
    assert not workspace.document[SHAPES] and ask(app, "/gait/gait") == 0
    tell(app, ("/cue/4/start",))
    assert send(gait=15)["detail"] == "Performer 1 now has this gait and the shape “Leo, my own”."
    app.wait(until=lambda: shows.coat_of(app.studio) == "lion")
    assert ask(app, "/gait/gait") == 15
    assert not workspace.project.owned("shapes"), "a locked show's file is left alone"

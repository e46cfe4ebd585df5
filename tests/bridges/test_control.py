"""Commands, queries and guards, over loopback sockets."""

import contextlib
import json
import select
import socket
import struct
import subprocess
import sys
import time

import pytest
from pythonosc import slip

from tests.support import needs, osc
from tests.support.osc import HOME, Peer, bundle, listening, message
from tests.support.studios import BUILT_IN, names, shown, until
from tools import address_table
from vrcanvas import settings
from vrcanvas.cli.main import main
from vrcanvas.controls.parameters import SPEED

PING, PONG = message("/vrcanvas/ping"), message("/vrcanvas/pong")


def test_parameters_and_actions_answer_at_their_addresses():
    with listening() as hands:
        other = hands.new_peer()
        assert hands.ask("/vrcanvas/ping") == [("/vrcanvas/pong",)] and not other.received()
        assert hands.ask("/vrcanvas/playback/speed", 0.5) == []
        assert hands.ask("/vrcanvas/playback/speed") == [("/vrcanvas/playback/speed", 0.5)]
        assert not hands.document.parameters and not hands.project.undo_label
        hands.ask("/vrcanvas/playback/speed", 99)
        assert hands.value(SPEED) == 2
        hands.ask("/vrcanvas/playback/loop", False)
        hands.click("loop")
        assert hands.ask("/vrcanvas/playback/loop")[0][1] == 1, "the panel takes over again"

        hands.ask("/vrcanvas/performer/1/clip", "Run")
        hands.ask("/vrcanvas/playback/pause", 0.0)
        assert shown(hands).act.name == "run"
        assert hands.ask("/vrcanvas/playback/playing")[0][1] == 1, "0 is a release"
        hands.ask("/vrcanvas/playback/pause", 1.0)
        hands.ask("/vrcanvas/playback/position", 0.5)
        assert shown(hands).time == shown(hands).act.clip.duration / 2
        for address in ("record/start", "record/start", "playback/play", "record/stop"):
            hands.ask(f"/vrcanvas/{address}")
        hands.settle()
        assert names(hands)[BUILT_IN:] == ["Mannequin take"]

        for address, endpoint in osc.addresses(hands).items():
            replies = hands.ask("/vrcanvas" + address) if endpoint.get else []
            assert len(replies) == bool(endpoint.public and endpoint.get), address
        for wrong in (
            ("/button/undo",),
            ("/hand/right/trigger", 1),
            ("/performer/1/clip", "/etc/a.bvh"),
        ):
            hands.ask("/vrcanvas" + wrong[0], *wrong[1:])
        hands.wait(0.6)
        assert len(names(hands)) == BUILT_IN + 1 and osc.rejected(hands)["wrong arguments"] == 1


def test_the_docs_have_the_registrys_addresses():
    page = address_table.PAGE.read_text("utf-8")
    assert "`/vrcanvas/ping`" in page and address_table.updated(page) == page


def exchange(hands, *pieces, client=None):
    with (
        contextlib.nullcontext(client)
        if client
        else socket.create_connection((HOME, hands.port)) as link
    ):
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for piece in pieces:
            link.sendall(piece)
            hands.wait(0.1)
        until(hands, lambda: select.select([link], [], [], 0)[0])
        return link.recv(2**20)


def test_tcp_with_either_framing_in_any_pieces():
    with listening() as hands:
        prefixed, needs_escaping = (
            struct.pack(">i", len(PING)) + PING,
            struct.unpack(">f", b"\x3f\xc0\xdb\0")[0],
        )
        assert exchange(hands, prefixed[:2], prefixed[2:9], prefixed[9:] + prefixed) == 2 * (
            struct.pack(">i", len(PONG)) + PONG
        )
        speed = message("/vrcanvas/playback/speed", needs_escaping)
        sent = slip.encode(speed) + slip.encode(message("/vrcanvas/playback/speed"))
        assert slip.decode(exchange(hands, sent[:35], sent[35:])) == speed
        for bad in (b"\0\x7f\xff\xff", b"\xff\xff\xff\xfc", b"POST / HTTP/1.1\r\n\r\n"):
            assert exchange(hands, bad) == b""
        with contextlib.ExitStack() as stack:
            desk = stack.enter_context(socket.create_connection((HOME, hands.port)))
            exchange(hands, prefixed, client=desk)
            for _ in range(30):
                stack.enter_context(socket.create_connection((HOME, hands.port)))
                hands.frame()
            assert exchange(hands, prefixed, client=desk).endswith(PONG), (
                "idlers do not crowd it out"
            )


def test_oscquery_serves_the_tree():
    with listening() as hands:

        def get(path, host=HOME):
            head, body = exchange(
                hands, f"GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n".encode()
            ).split(b"\r\n\r\n")
            return json.loads(body) if body else int(head.split()[1])

        ours = get("/")["CONTENTS"]["vrcanvas"]["CONTENTS"]
        speed = ours["playback"]["CONTENTS"]["speed"]
        assert speed == get("/vrcanvas/playback/speed") and not {"hand", "button", "export"} & set(
            ours
        )
        assert [speed[key] for key in ("FULL_PATH", "TYPE", "ACCESS", "VALUE", "RANGE")] == [
            "/vrcanvas/playback/speed",
            "f",
            3,
            [1],
            [{"MIN": 0.1, "MAX": 2}],
        ]
        assert get("/vrcanvas/performer/1/clip?VALUE") == {"VALUE": ["idle"]}
        assert get("/?HOST_INFO")["OSC_PORT"] == hands.port
        faults = [
            get(path) for path in ("/vrcanvas/play", "/vrcanvas?OOPS", "/vrcanvas/ping?VALUE")
        ]
        assert [*faults, get("/", "evil.example")] == [404, 400, 204, 403]


@pytest.mark.skipif(sys.platform != "linux", reason="needs more than one loopback address")
def test_only_allowed_senders_are_heard():
    with listening(allow="127.0.0.2/31") as hands:
        friend = hands.new_peer(host="127.0.0.3")
        friend.send(PING)
        assert hands.ask("/vrcanvas/ping") == [] and friend.received() == [("/vrcanvas/pong",)]
        assert exchange(hands) == b""
        hands.wait(0.6)
        assert osc.rejected(hands) == {"not allowed": 2}


def test_a_flood_drowns_only_itself():
    with listening() as hands:
        flood, heavy = hands.new_peer(), bundle(*(message(f"/noise/{n}", 1.0) for n in range(200)))
        for frame in range(20):
            flood.send(*[heavy] * 20)
            hands.peer.send(osc.tracker(1, (frame, 0, 0)))
            assert hands.ask("/vrcanvas/ping") == [("/vrcanvas/pong",)]
            assert osc.trackers(hands)["vrchat/1"][0] == frame
        hands.wait(0.6)
        assert hands.ask("/vrcanvas/osc/rejected")[0][1] == osc.rejected(hands)["flood"] > 100


def test_qtm_is_asked_until_it_streams_and_told_to_stop():
    qtm = Peer()
    with contextlib.closing(qtm.socket):
        with listening(qtm=qtm.address) as hands:
            greeting = [
                f"Connect {hands.port}",
                "GetParameters 3D",
                "StreamFrames Frequency:60 3D 6D",
            ]
            hands.wait(2.1)
            assert qtm.received()[:6] == [("/qtm", command) for command in greeting] * 2
            hands.gear = lambda: [osc.glove_markers("R")]
            hands.wait(3)
            assert not qtm.received() and "qtm/right glove" in osc.gloves(hands)
        assert qtm.received() == [("/qtm", "StreamFrames Stop"), ("/qtm", "Disconnect")]


def test_more_ports_and_vicons_and_a_busy_one(capsys):
    busy, more, vicon = Peer(), osc.free_port(), osc.free_port()
    with (
        contextlib.closing(busy.socket),
        listening(osc_more_ports=f"{more}, {busy.address[10:]}", vicon_port=vicon) as hands,
    ):
        said = capsys.readouterr().err  # on a slow start the notice itself has gone by now
        assert "is in use; choose another with the setting vrcanvas-osc-more-ports" in said
        hands.new_peer(more).send(osc.tracker(1, (0, 0, 1)))
        hands.new_peer(vicon).send(
            struct.pack("<IBBH24s6d", 1, 1, 0, 72, b"wand", 1, 2, 3, 0, 0, 0)
        )
        hands.frame()
        assert set(osc.trackers(hands)) == {"vrchat/1", "vicon/wand"}


@pytest.mark.parametrize(
    ("flags", "problem"),
    [
        ("--osc-port BUSY", "is in use; choose another with --osc-port"),
        ("--osc-port 70000", "--osc-port cannot be '70000'"),
        ("--listen everywhere", "--listen cannot be"),
        ("--allow 10.0.0", "--allow cannot be"),
        ("--vmc-to 127.0.0.1", "write it as HOST:PORT"),
        ("--vmc-to 127.0.0.1:5/0", "a performer's number"),
    ],
)
def test_a_bad_flag_is_one_line(flags, problem, capsys):
    busy = Peer()
    with contextlib.closing(busy.socket):
        assert (
            main(["--headless", "--vr", "off", *flags.replace("BUSY", busy.address[10:]).split()])
            == 1
        )
    said = capsys.readouterr().err
    assert problem in said and said.count("\n") == 1


def test_doctor_names_a_busy_port(capsys):
    busy = Peer()
    with contextlib.closing(busy.socket):
        main(["doctor", "--vr", "off", "--json", "--osc-port", busy.address[10:]])
    report = json.loads(capsys.readouterr().out)["osc"]
    assert "--osc-port" in report["advice"] and "vmc" in report["dialects"]
    assert settings.read()["vrcanvas-listen"] == report["listen"] == HOME


def test_a_real_studio_with_liblos_tools(tmp_path):
    needs.programs("oscsend", "oscdump")
    port, out, dump = osc.free_port(), osc.free_port(), tmp_path / "dump"
    command = [
        sys.executable,
        "-m",
        "vrcanvas",
        "--headless",
        "--vr",
        "off",
        "--osc-port",
        str(port),
    ]
    with contextlib.ExitStack() as stack:
        for words, output in (
            ([*command, "--vmc-to", f"{HOME}:{out}"], None),
            (["oscdump", "-L", str(out)], stack.enter_context(dump.open("w"))),
        ):
            stack.callback(
                stack.enter_context(
                    subprocess.Popen(words, cwd=needs.ROOT, stdout=output)
                ).terminate
            )
        raised, deadline = '"LeftUpperArm" -0.145000 -0.015000 -0.005000', time.monotonic() + 90
        turns = []
        while not any(turn == pytest.approx([0, 0, -0.6, 0.8], abs=1e-4) for turn in turns):
            assert time.monotonic() < deadline
            for bone in ("Hips 0 1 0 0 0 0 1", "LeftUpperArm 0 0 0 0 0 -0.6 0.8"):
                needs.passes(
                    ["oscsend", HOME, str(port), "/VMC/Ext/Bone/Pos", "sfffffff", *bone.split()]
                )
            time.sleep(0.2)
            lines = dump.read_text().splitlines()[-200:-1]
            turns = [list(map(float, line.split()[-4:])) for line in lines if raised in line]

        needs.passes(
            ["oscsend", f"osc.tcp://{HOME}:{port}", "/vrcanvas/playback/speed", "f", "0.25"]
        )
        peer = Peer(port)
        stack.callback(peer.socket.close)
        while ("/vrcanvas/playback/speed", 0.25) not in peer.received():
            assert time.monotonic() < deadline
            peer.send(message("/vrcanvas/playback/speed"))
            time.sleep(0.05)


ANNOUNCED = """
import sys, time, zeroconf
from tests.support import osc
found = []
with osc.listening(listen=sys.argv[1]) as hands, zeroconf.Zeroconf(["10.9.9.1"]) as browser:
    zeroconf.ServiceBrowser(browser, "_oscjson._tcp.local.", [lambda name, **_: found.append(name)])
    for _ in range(200 if sys.argv[1] == "10.9.9.1" else 30):
        time.sleep(0.1 * (not found))
    info = found and browser.get_service_info("_oscjson._tcp.local.", found[0])
    print(info and (info.parsed_addresses(), info.port == hands.port))
"""


@pytest.mark.parametrize(("listen", "seen"), [("10.9.9.1", "(['10.9.9.1'], True)"), (HOME, "[]")])
def test_mdns_is_announced_only_on_an_open_network(listen, seen):
    """In a network namespace of its own, from which nothing can leave."""
    output = needs.passes(needs.in_a_namespace(sys.executable, "-c", ANNOUNCED, listen))
    assert output.strip() == seen

"""Show control gets through whatever else is arriving, and what is lost is shown."""

import contextlib
import random
import socket
import sys

import pytest

from tests.support import osc, shows
from tests.support.osc import bundle, message
from tests.support.studios import ever_said
from vrcanvas.bridges.osc import ports, queues
from vrcanvas.errors import UserError
from vrcanvas.show.cue import Cue

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the queues")
GO = message("/vrcanvas/go")


def waiting(link):
    found = []
    with contextlib.suppress(BlockingIOError):
        for _ in range(10_000):
            found.append(link.recv(65535))
    return found


@pytest.mark.parametrize("to", ["127.0.0.1", "127.255.255.255"], ids=["unicast", "broadcast"])
def test_the_system_puts_each_packet_in_one_queue_as_we_would(to):
    with contextlib.ExitStack() as stack:
        links = queues.split(ports.bound(to, 0, socket.SOCK_DGRAM, "--osc-port"))
        sender = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        sender.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        for link in links:
            stack.enter_context(link)
        address, dice = links[0].getsockname(), random.Random(0)
        names = ["go", "gone", "stop", "stage/backdrop", "panic", "cue/1.5/start", "freeze", "ping"]
        assert [queues.queue_of(message(f"/vrcanvas/{n}")) for n in names] == [
            2,
            1,
            2,
            1,
            2,
            2,
            2,
            1,
        ]
        for _ in range(300):
            packet = message(f"{dice.choice(['/vrcanvas', '/vrcanvaz', ''])}/{dice.choice(names)}")
            packet = dice.choice([packet, bundle(packet)])[: dice.choice([99, dice.randrange(40)])]
            sender.sendto(packet, address)
            expected = [[packet] if queue == queues.queue_of(packet) else [] for queue in range(3)]
            assert list(map(waiting, links)) == expected
        with pytest.raises(UserError, match="is in use"):
            ports.bound(*address, socket.SOCK_DGRAM, "--osc-port")


@pytest.mark.parametrize(
    "noise",
    [message("/tracking/trackers/1/position", 0.0, 1.0, 0.0), message("/vrcanvas/light/fill", 1.0)],
    ids=["trackers", "a fader"],
)
def test_every_go_lands_while_frames_stall_under_a_flood(tmp_path, noise):
    path = shows.small(tmp_path / "a.vrcanvas", [Cue(str(number)) for number in range(2, 6)])
    with osc.listening(project=path) as hands:
        for number in range(1, 5):
            # No frame runs meanwhile, and it all comes from one sender, as from one hub.
            hands.peer.send(*[noise] * 30_000, GO if number % 2 else bundle(GO), *[noise] * 100)
            assert hands.ask("/vrcanvas/cue/current") == [("/vrcanvas/cue/current", str(number))]
            hands.wait(0.6)
        assert osc.rejected(hands)["lost"] > 30_000
        assert "packets were lost" in ever_said(hands)


def test_commands_keep_their_order_across_the_queues(tmp_path):
    path = shows.small(tmp_path / "a.vrcanvas", [shows.sets("2", light_level=0.25)])
    level, start = "/vrcanvas/light/level", message("/vrcanvas/cue/2/start")
    with osc.listening(project=path) as hands:
        hands.peer.send(message(level, 2.0), start)
        assert hands.ask(level) == [(level, 0.25)]
        hands.peer.send(start, message(level, 2.0))
        assert hands.ask(level) == [(level, 2.0)]

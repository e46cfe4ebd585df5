"""Each protocol is read by a decoder that is written from its description."""

import contextlib
import gzip
import itertools
import random
import select
import socket
import struct

import numpy as np
import pytest
from pythonosc.osc_message import OscMessage

from tests.support import osc, shows
from tests.support.studios import notices
from tools import guiding
from vrcanvas import settings
from vrcanvas.bridges import network
from vrcanvas.bridges.volume import packets
from vrcanvas.bridges.volume.receiver import Receiver
from vrcanvas.controls.state import Key
from vrcanvas.editor.messages import Command
from vrcanvas.engine import voxels
from vrcanvas.errors import UserError


def datagrams(peer):
    found = []
    with contextlib.suppress(BlockingIOError):
        for _ in range(10_000):
            found.append(peer.socket.recv(65535))
    return found


def from_osc(received):
    frames = {}
    for data in received:
        assert len(data) <= 1344 and data.startswith(b"/vrcanvas/volume/points\0,iiiiiib\0")
        frame, chunk, count, *size, blob = OscMessage(data).params
        frames.setdefault(frame, [None] * count)[chunk] = blob
    assert size == [128, 128, 64]
    whole = [chunks for chunks in frames.values() if None not in chunks][-1]
    return {*struct.iter_unpack("4B", b"".join(whole))}


def from_multivox(stream):
    """Its receiver's drawing thread dies on a broken record, or a voxel outside its fixed grid."""
    while len(stream) >= 8 and len(stream) >= 8 + (length := int.from_bytes(stream[4:8])):
        assert stream[:4] == b"\xff" * 4
        records, stream = gzip.decompress(stream[8 : 8 + length]), stream[8 + length :]
        assert (np.frombuffer(records, np.uint8).reshape(-1, 4)[:, :3] < (128, 128, 64)).all()
    return {*struct.iter_unpack("4B", records)}


def from_ddp(received, count):
    pixels, shown = bytearray(3 * count), None
    for data in received:
        flags, sequence, kind, to, offset, length = struct.unpack(">BBBBIH", data[:10])
        assert (flags & 0xFE, kind, to, length) == (0x40, 0x0B, 1, len(data) - 10)
        assert (
            1 <= sequence <= 15 and length <= 1440 and (flags & 1) == (offset + length == 3 * count)
        )
        pixels[offset : offset + length] = data[10:]
        shown = bytes(pixels) if flags & 1 else shown
    return np.frombuffer(shown, np.uint8).reshape(-1, 3)


def test_three_displays_show_one_stage_and_a_dead_one_is_reported(tmp_path):
    dome, cube, dead = osc.Peer(), osc.Peer(), osc.free_port()
    with socket.create_server((osc.HOME, 0)) as server, dome.socket, cube.socket:
        urls = f"osc://{dome.address} ddp://{cube.address}/16x16x8 multivox://{osc.HOME}:{dead}"
        urls += f" multivox://{osc.HOME}:{server.getsockname()[1]}"
        with shows.running(shows.small(tmp_path / "a.vrcanvas"), volume_to=urls) as app:
            app.wait(until=lambda: f"{dead}: connection refused" in notices(app.studio).lower())
            app.wait(until=lambda: select.select([dome.socket], [], [], 0)[0])
            assert from_osc(datagrams(dome)) == set(), "dark until the first GO"
            app.session.events += [Command("/go", None, -1), Command("/playback/pause", None, -1)]
            app.wait(1)
            heard, lit = [], []

            def arrived():
                heard.extend(datagrams(dome))
                lit.extend(datagrams(cube))
                return len(heard) > 12 and len(heard[-1]) > 100 and from_ddp(lit, 2048).any()

            app.wait(1, until=lambda: arrived() and len(from_osc(heard)) > 400)
            app.wait(2, until=arrived)
            frame = app.studio.frame
            wrist = osc.skeleton_of(app.studio, frame.lead).names.index("LeftHand")
            hand = frame.joints_of(frame.lead)[wrist] * 128 / 4.4 + (64, 64, 0)
        with server.accept()[0] as link:
            stream = b"".join(iter(lambda: link.recv(65536), b""))
    records = from_osc(heard)
    assert records == from_multivox(stream)
    records = np.array([*records])
    assert records[:, 2].max() == pytest.approx(1.75 * 128 / 4.4, abs=3)
    nearest = records[np.linalg.norm(records[:, :3] - hand, axis=1).argmin()]
    assert np.abs(nearest[:3] - hand).max() < 2 and nearest[3] == voxels.BLUE
    coarse = np.argwhere(from_ddp(lit, 2048).reshape(8, 16, 16, 3).any(axis=3))[:, ::-1]
    assert len(
        {*map(tuple, coarse.tolist())} ^ {*map(tuple, (records[:, :3] // 8).tolist())}
    ) < 0.2 * len(coarse)


def test_strings_and_guiding_arrows_are_in_the_volume_and_it_moves(tmp_path):
    def lit(colour):
        contents = voxels.contents_of(hands.studio.frame, hands.studio.wardrobe)
        return np.argwhere(voxels.grid_of(contents, (128, 128, 128)) == colour)

    hands = shows.in_demo(tmp_path)
    hands.frame(Command("/cue/3/start", None, 0))
    hands.wait(2)
    assert not len(lit(voxels.PURPLE)) and not len(lit(voxels.WHITE))
    guiding.pinch(hands, "right leg")
    guiding.draw_out(hands, [(0.0, -0.7, 0.7)])
    assert len(lit(voxels.PURPLE)) > 5
    guiding.let_go(hands)
    hands.frame(Key("space"))
    hands.wait(0.5)
    hands.frame(Key("s"))
    strings = lit(voxels.WHITE)
    assert strings[:, 2].max() > 2 * 128 / 4.4
    hands.frame(Command("/volume/across", 1.1, 0))
    assert lit(voxels.WHITE)[:, 0].mean() == pytest.approx(strings[:, 0].mean() - 32, abs=1.5)


@pytest.mark.parametrize("size", ["128x128x64", "64x32x16", "129x8x8", "8x256x8", "128x128x65"])
def test_multivox_is_sent_only_what_fits_it_and_that_is_centred(size):
    flags = {"volume-to": f"multivox://127.0.0.1/{size}"}
    if size not in ("128x128x64", "64x32x16"):
        with pytest.raises(UserError, match="128x128x64 voxels and no more"):
            network.parse(settings.read(), flags)
        return
    (display,) = network.parse(settings.read(), flags).displays
    grid = np.zeros(display.size, np.uint8)
    grid[0, 0, 0] = grid[-1, -1, -1] = voxels.WHITE
    lowest, highest = np.array(sorted(from_multivox(packets.multivox(grid))))
    assert (lowest + highest)[:3].tolist() == [127, 127, display.size[2] - 1]


def test_a_cube_may_be_wired_any_way():
    grid = np.arange(24, dtype=np.uint8).reshape(2, 3, 4)
    plain = [grid[x, y, z] for y, x, z in itertools.product(range(3), (1, 0), range(4))]
    assert packets.wired(grid, "z-xy").tolist() == plain
    snake = np.array(np.unravel_index(packets.wired(grid, "XYz"), grid.shape))
    assert (np.abs(np.diff(snake)).sum(axis=0) == 1).all() and not snake[:, 0].any()


def test_the_receiver_shows_only_whole_frames_and_takes_any_bytes():
    dice, receiver = random.Random(0), Receiver()
    grid = (np.random.default_rng(0).random((16, 16, 16)) < 0.3).astype(np.uint8)
    first, second = (list(packets.osc(grid, frame)) for frame in (1, 2))
    *others, whole = map(receiver.feed, first[1:] + second[::-1])
    assert not any(others) and (whole[1] == voxels.records_of(grid)).all()
    assert receiver.feed(first[0]) is None, "it is late"
    assert len(receiver.feed(*packets.osc(0 * grid, 3))[1]) == 0
    for _ in range(2000):
        data = bytearray(second[-1][: dice.randrange(30, 900)])
        data[dice.randrange(30)] = data[dice.randrange(len(data))] = dice.randrange(256)
        assert receiver.feed(bytes(data)) is None


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("127.0.0.1:9", "osc://HOST"),
        ("ddp://127.0.0.1", "its size"),
        ("osc://127.0.0.1/300x1x1", "up to 256"),
        ("ddp://127.0.0.1/8x8x8/xxy", "wiring"),
    ],
)
def test_a_bad_display_is_explained(text, why):
    with pytest.raises(UserError, match=why):
        network.parse(settings.read(), {"volume-to": text})

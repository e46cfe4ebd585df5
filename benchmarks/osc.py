"""Decoding a 55-bone bundle beside python-osc, and frames with four VMC performers at 120 Hz."""

import contextlib
import socket
from collections.abc import Iterator

import numpy as np
from pythonosc.dispatcher import Dispatcher

from benchmarks import frames
from benchmarks.measure import Result, best_times, versus
from tools.scripted import Hands
from vrcanvas.bridges.network import Network
from vrcanvas.bridges.osc import profiles
from vrcanvas.bridges.osc.decoder import Decoder
from vrcanvas.bridges.osc.streams import Template
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import CLIPS, PERFORMERS
from vrcanvas.motion import builtin
from vrcanvas.motion.builtin import avatar
from vrcanvas.motion.retarget import Retargeting
from vrcanvas.motion.stance import Stance

HOME, RATE = "127.0.0.1", 120


def bundles() -> list[bytes]:
    """A second or so of the built-in wave."""
    skeleton, wave = (
        avatar.skeleton(),
        next(clip for clip in builtin.clips() if clip.name == "wave"),
    )
    template = Template(
        [("/VMC/Ext/Bone/Pos", [avatar.vmc_name(name)], 7) for name in skeleton.names]
    )
    turns = Retargeting(wave.skeleton, skeleton).of(wave).rotations[:, :, [0, 2, 1, 3]] * (
        1,
        -1,
        1,
        1,
    )
    places = skeleton.offsets[:, [0, 2, 1]] * (-1, 1, -1)
    return [template.filled(np.hstack([places, turn]).ravel())[0] for turn in turns[:100]]


def _decoding(bundles: list[bytes]) -> Iterator[Result]:
    decoder, peer, bones = Decoder(profiles.load()), Dispatcher(), {}

    def keep(_: str, name: str, *pose: float) -> None:
        bones[name] = pose

    def ours() -> None:
        for bundle in bundles:
            decoder.feed(bundle, (HOME, 1), 0.0)
            decoder.take()

    peer.map("/VMC/Ext/Bone/Pos", keep)
    times = best_times(
        ours, lambda: [peer.call_handlers_for_packet(b, (HOME, 1)) for b in bundles], rounds=5
    )
    if len(bones) != 55 or decoder.meter.rejected:
        raise AssertionError("they did not both read the bundles")
    yield versus("vmc_bundle", times[0] / len(bundles), times[1] / len(bundles), 6)


def run() -> Iterator[Result]:
    packets = bundles()
    yield from _decoding(packets)
    with contextlib.ExitStack() as stack:
        senders = [stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)) for _ in range(5)]
        sink = senders.pop()
        sink.bind((HOME, 0))
        with socket.create_server((HOME, 0)) as spare:
            port = spare.getsockname()[1]
        sent = 0

        def stream(time: float) -> None:
            nonlocal sent
            while sent < time * RATE:
                sent += 1
                for sender in senders:
                    sender.sendto(packets[sent % len(packets)], (HOME, port))

        def performing(hands: Hands) -> None:
            hands.click("record")
            hands.wait(15.0)
            if len(hands.engine.stage.driven) != 4 or hands.editor.gear.traffic.rejected:
                raise AssertionError("not all four were performing")

        contents = [CLIPS.change(i, prepare(clip)) for i, clip in enumerate(builtin.clips(), 1)]
        contents += [PERFORMERS.change(10 + i, Stance(i - 1.5)) for i in range(4)]
        network = Network(port=port, vmc_to=((sink.getsockname(), 1),))
        yield from frames.measure("vmc", contents, performing, network, stream)

"""The parser against python-osc, against bad packets, and against a fuzzer."""

import importlib.util
import random
import runpy
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from pythonosc.osc_message import OscMessage

from tests.support import needs, osc
from tests.support.osc import body, bundle, decoded, message
from vrcanvas.bridges.osc import packets, profiles
from vrcanvas.bridges.osc.decoder import Decoder

PING = message("/vrcanvas/ping")


@pytest.mark.parametrize("seed", range(5))
def test_it_reads_what_python_osc_reads(seed):
    generator = random.Random(seed)
    kinds = [1.5, -7, 2**40, "", "abc", "héllo", b"\0\1\2", b"12345", True, False, None]
    sent = [
        message(
            "/" + "a" * generator.randrange(9), *generator.choices(kinds, k=generator.randrange(9))
        )
        for _ in range(30)
    ]
    data = bundle(*sent[:10], bundle(*sent[10:20], bundle()), *sent[20:])
    ours = [packets.message(data, *span) for span in packets.split(data)[0]]
    assert [(message.address, list(message.arguments)) for message in ours] == [
        (message.address, message.params) for message in map(OscMessage, sent)
    ]


def nested(depth):
    return bundle(nested(depth - 1)) if depth else PING


@pytest.mark.parametrize(
    ("packet", "fault"),
    [
        (b"/\xff\xfe\0,\0\0\0", "bad UTF-8"),
        (b"/a\0\0,s\0\0\xc3\x28\0\0", "bad UTF-8"),
        (bundle() + (-4).to_bytes(4, signed=True) + PING, "bad size"),
        (b"/a\0\0,b\0\0" + (-8).to_bytes(4, signed=True), "bad size"),
        (nested(9), "bundles too deep"),
        (nested(900), "bundles too deep"),
        (bundle(PING, timetag=0xFFFFFFF0 << 32), "future timetag"),
        (message("/tracking/trackers/1/position", 0.0, np.nan, 0.0), "NaN or huge"),
        (message("/vrcanvas/playback/speed", np.inf), "NaN or huge"),
        (message("/VMC/Ext/Bone/Pos", "Hips", *[0.0] * 7), "not a rotation"),
        (message("/VMC/Ext/Bone/Pos", "Hips", 1.0), "wrong arguments"),
        (message("/VMC/Ext/Bone/Pos", *[1.0] * 8), "wrong arguments"),
        (message("/a", bytes(65000)), "too large"),
        (message("/a", 1.0)[:-4], "cut short"),
        (b"GET / HTTP/1.1\r\n", "not OSC"),
        (b"", "not OSC"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_packet_is_counted_and_dropped(packet, fault):
    assert decoded(packet) == ({}, {fault: 1})


def test_a_bad_bone_costs_only_itself_and_a_trackers_clock_does_not_matter():
    good = body(Head=osc.about("y", 40))
    signals, rejected = decoded(good, body(Head=(np.nan, 0, 0, 1), Neck=(0, 0, 0, 0)))
    assert np.array_equal(
        signals["BodyPose", "vmc 1"].rotations, decoded(good)[0]["BodyPose", "vmc 1"].rotations
    )
    assert rejected.get("NaN or huge") == 2
    assert decoded(bundle(osc.tracker(1, (0, 0, 1)), timetag=0xFFFFFFF0 << 32))[0]


def test_ever_new_names_and_senders_take_no_more_memory():
    decoder = Decoder(profiles.load())

    def churn(first):
        for n in range(first, first + 2500):
            bones = [message("/VMC/Ext/Bone/Pos", name, *[0.5] * 7) for name in osc.BONES[:4]]
            named = (
                message(f"/a{n}", 1),
                message(f"/qtm/3d/{n}", 1, 2, 3),
                message("/VMC/Ext/Blend/Val", str(n), 1),
            )
            decoder.feed(
                bundle(*bones, *named, message("/" + "x" * (n % 900))), (f"10.0.{n % 9}.1", n), n
            )
        decoder.take()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before, after = churn(0), churn(2500)
    finally:
        tracemalloc.stop()
    assert after < before + 200_000


def test_a_seeded_run_of_the_fuzzer(tmp_path):
    if importlib.util.find_spec("atheris") is None:
        needs.missing("needs atheris, which is for Linux")
    dialects = runpy.run_path(str(Path(__file__).with_name("test_dialects.py")))["PACKETS"]
    seeds = [bundle(*messages) for messages in dialects.values()] + [
        body(bones=osc.BONES[:5]),
        PING,
    ]
    for number, seed in enumerate([*seeds, osc.stretchsense(1), osc.glove_markers("R")]):
        (tmp_path / f"{number}.osc").write_bytes(seed)
    options = ["-runs=30000", "-seed=1", "-timeout=10", f"-artifact_prefix={tmp_path}/"]
    needs.passes([sys.executable, "-m", "tools.fuzz_osc", tmp_path, *options])
    assert len(list(tmp_path.iterdir())) > 60, "it found its way into the parser"

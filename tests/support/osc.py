"""Gear as its makers' documents describe it, built with python-osc and scipy, over loopback."""

import contextlib
import socket
import time

import numpy as np
from pythonosc.osc_message_builder import build_msg
from pythonosc.osc_packet import OscPacket
from scipy.spatial.transform import Rotation

from tests.support import studios
from vrcanvas import settings
from vrcanvas.bridges import network
from vrcanvas.bridges.osc import profiles
from vrcanvas.bridges.osc.decoder import Decoder
from vrcanvas.controls import fingers

HOME = "127.0.0.1"
UNTURNED = (0.0, 0.0, 0.0, 1.0)
BONES = ["Hips", "Spine", "Chest", "UpperChest", "Neck", "Head", "Jaw"]
for _side in ("Left", "Right"):
    _parts = [
        "Eye",
        "Shoulder",
        "UpperArm",
        "LowerArm",
        "Hand",
        "UpperLeg",
        "LowerLeg",
        "Foot",
        "Toes",
    ]
    _fingers = ("Thumb", "Index", "Middle", "Ring", "Little")
    _parts += [a + b for a in _fingers for b in ("Proximal", "Intermediate", "Distal")]
    BONES += [_side + part for part in _parts]


def message(address, *arguments):
    return build_msg(
        address, [a.item() if isinstance(a, np.generic) else a for a in arguments]
    ).dgram


def bundle(*elements, timetag=1):
    return b"#bundle\0" + timetag.to_bytes(8) + b"".join(len(e).to_bytes(4) + e for e in elements)


def about(axis, degrees):
    return Rotation.from_euler(axis, degrees, degrees=True).as_quat()


def body(hips=(0, 0.96, 0), bones=BONES, root=(0, 0, 0, *UNTURNED), **turns):
    """In Unity's axes: X right, Y up, Z ahead."""
    messages = [message("/VMC/Ext/Root/Pos", "root", *map(float, root))]
    for name in bones:
        pose = (*(hips if name == "Hips" else (0, 0, 0)), *turns.get(name, UNTURNED))
        messages.append(message("/VMC/Ext/Bone/Pos", name, *map(float, pose)))
    return bundle(*messages)


def tracker(number, position, turn=UNTURNED):
    """VRChat's, from a place and a turn in our axes."""
    (x, y, z), (i, j, k, w) = position, turn
    yaw, pitch, roll = Rotation.from_quat((-i, -k, -j, w)).as_euler("YXZ", degrees=True)
    address = f"/tracking/trackers/{number}"
    return bundle(
        message(f"{address}/position", *map(float, (x, z, y))),
        message(f"{address}/rotation", pitch, yaw, roll),
    )


def glove_markers(side, wrist=(0, 0, 1), gap=0.1, turn=UNTURNED):
    """QTM's frame of a hand that points along +Y with its palm down, and its thumb `gap` away."""
    out = 1 if side == "R" else -1
    index = np.array((-0.026, 0.18, 0)) if gap > 0.07 else np.array((-0.03, 0.125, -0.055))
    spots = {
        "index": index,
        "thumb": index + gap * np.array((-0.55, -0.75, -0.36)),
        "ring": (0.014, 0.175, -0.01),
    }
    spots |= {"index_base": (-0.026, 0.092, 0), "little_base": (0.031, 0.081, 0)}
    spots |= {"wrist_in": (-0.025, 0, 0), "wrist_out": (0.025, 0, 0)}
    places = Rotation.from_quat(turn).apply(np.array(list(spots.values())) * (out, 1, 1)) + wrist
    markers = (
        message(f"/qtm/3d/{side}_{name}", *(1000 * at))
        for name, at in zip(spots, places, strict=True)
    )
    return bundle(message("/qtm/data", *range(7)), *markers)


def stretchsense(hand, bends=(0,) * 5):
    """Each finger's joints bend by so many degrees. OpenXR's bones run along −Z, with Y up."""
    flat, values = fingers.OPEN["left" if hand == 1 else "right"], [0, 0, 0, *UNTURNED] * 2
    for point, parent in list(enumerate(fingers.PARENTS))[1:]:
        finger, (x, y, z) = point // 5, flat[point] - flat[parent]
        bent = fingers.KNUCKLES[finger] <= point < fingers.TIPS[finger]
        values += [x, z, -y, *about("x", -bends[finger] * bent)]
    return message("/v1/animation/kinematic/all", 0, 1, hand, "glove", "model", *map(float, values))


def decoded(*packets):
    """The signals by name, and what was rejected."""
    decoder = Decoder(profiles.load())
    for packet in packets:
        decoder.feed(packet, (HOME, 1), 0.0)
    return {(type(signal).__name__, signal.name): signal for signal in decoder.take()}, dict(
        decoder.meter.rejected
    )


def free_port():
    for _ in range(20):
        with (
            socket.socket() as tcp,
            socket.socket(type=socket.SOCK_DGRAM) as udp,
            contextlib.suppress(OSError),
        ):
            tcp.bind((HOME, 0))
            udp.bind(tcp.getsockname())
            return tcp.getsockname()[1]
    raise OSError("no free port")


class Peer:
    def __init__(self, port=None, host=HOME):
        self.to, self.socket = (HOME, port), socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind((host, 0))
        self.socket.setblocking(False)
        self.address = "{}:{}".format(*self.socket.getsockname())

    def send(self, *packets):
        for packet in packets:
            self.socket.sendto(packet, self.to)

    def received(self):
        found = []
        with contextlib.suppress(BlockingIOError):
            for _ in range(10_000):
                packet = OscPacket(self.socket.recv(65535))
                found += [
                    (timed.message.address, *timed.message.params) for timed in packet.messages
                ]
        return found


@contextlib.contextmanager
def listening(style="mouse", paths=(), project=None, record=None, **flags):
    """A live studio on a port of its own. `hands.gear` is called for packets before each frame."""
    port, peers = free_port(), []
    given = {"osc-port": str(port)} | {name.replace("_", "-"): str(v) for name, v in flags.items()}
    with studios.live(
        style, paths, project, record, network.parse(settings.read(), given)
    ) as hands:
        frame = hands.frame

        def peer(*arguments, **options):
            peers.append(Peer(*arguments or [port], **options))
            return peers[-1]

        def streaming_frame(*events):
            hands.peer.send(*hands.gear())
            frame(*events)

        def ask(address, *arguments):
            hands.peer.send(message(address, *arguments))
            hands.frame()
            return hands.peer.received()

        hands.port, hands.new_peer, hands.peer, hands.ask = port, peer, peer(), ask
        hands.gear, hands.frame = list, streaming_frame
        try:
            yield hands
        finally:
            for opened in peers:
                opened.socket.close()


def addresses(hands):
    """Every endpoint, whether OSC or only a mapping can reach it."""
    return hands.editor.remote.endpoints


def rejected(hands):
    """The Gear page's counts of dropped messages, by reason."""
    return hands.editor.gear.traffic.rejected


def reading(hands, control):
    """What a mapping gets from a control."""
    return hands.editor.gear.read(control)


def trackers(hands):
    """Where each that has been heard last said it was, before any smoothing."""
    return {name: heard.raw.position for name, heard in hands.editor.gear.trackers.heard.items()}


def gloves(hands):
    return set(hands.editor.gear.gloves)


def gear_hand(hands, side):
    """The hand that the gear makes, with its mapped buttons."""
    return hands.editor.gear.controls.hand(side)


def driven(hands):
    """The performers who show something other than their clip."""
    return hands.engine.stage.driven


def skeleton_of(studio, performer):
    frame = studio.frame
    return studio.wardrobe.skeletons[frame.poses.bodies[frame.performers.index(performer)]]


def heard(hands, peer, seconds=10):
    """The next frame's worth that a peer is sent."""
    deadline = time.monotonic() + seconds
    peer.received()
    while not (found := (hands.frame(), peer.received())[1]):
        assert time.monotonic() < deadline, "nothing was sent"
        time.sleep(0.005)
    return found

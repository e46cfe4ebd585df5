"""Packets as iFacialMocap's page for developers and Unreal's Live Link publisher lay them out."""

import contextlib
import struct

from tests.support import osc

# Unreal's EARFaceBlendShape, written out so that it does not depend on the studio's own list.
_UNREAL = """
EyeBlinkLeft EyeLookDownLeft EyeLookInLeft EyeLookOutLeft EyeLookUpLeft EyeSquintLeft EyeWideLeft
EyeBlinkRight EyeLookDownRight EyeLookInRight EyeLookOutRight EyeLookUpRight EyeSquintRight
EyeWideRight JawForward JawLeft JawRight JawOpen MouthClose MouthFunnel MouthPucker MouthLeft
MouthRight MouthSmileLeft MouthSmileRight MouthFrownLeft MouthFrownRight MouthDimpleLeft
MouthDimpleRight MouthStretchLeft MouthStretchRight MouthRollLower MouthRollUpper MouthShrugLower
MouthShrugUpper MouthPressLeft MouthPressRight MouthLowerDownLeft MouthLowerDownRight
MouthUpperUpLeft MouthUpperUpRight BrowDownLeft BrowDownRight BrowInnerUp BrowOuterUpLeft
BrowOuterUpRight CheekPuff CheekSquintLeft CheekSquintRight NoseSneerLeft NoseSneerRight TongueOut
"""
NAMES = [name[0].lower() + name[1:] for name in _UNREAL.split()]


def live_link(head=(0, 0, 0), device=b"A" * 36, sees_a_face=True, **shapes):
    """`head` is yaw, pitch and roll, in radians."""
    texts = b"".join(struct.pack(">i", len(text)) + text for text in (device, b"iPhone"))
    header = b"\x06" + texts + struct.pack(">ifii", 1000, 0.5, 60, 1)
    values = [*(shapes.get(name, 0) for name in NAMES), *head, *[0] * 6]
    return header + struct.pack(">B61f", 61, *values) if sees_a_face else header


def ifacialmocap(head=(0, 0, 0), between="-", **percents):
    """`head` is Euler angles about X, Y and Z, in degrees."""
    shapes = "".join(f"{name}{between}{percent}|" for name, percent in percents.items())
    angles = ",".join(map(str, head))
    return f"{shapes}=head#{angles},-0.03,-0.1,-0.65|rightEye#0,0,0|leftEye#0,0,0|".encode()


@contextlib.contextmanager
def with_a_phone(*arguments, **options):
    """A live studio, to whose face port `hands.gear`'s packets go."""
    port = osc.free_port()
    with osc.listening(*arguments, face_port=port, **options) as hands:
        hands.face_port, hands.osc_peer, hands.peer = port, hands.peer, hands.new_peer(port)
        yield hands

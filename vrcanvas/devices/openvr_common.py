"""What OpenVR's headset and its trackers share: its errors and its poses."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import openvr
from openvr import error_code as errors

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.devices.headset import HeadsetError, from_y_up
from vrcanvas.devices.quiet import quietly

ROOM = openvr.TrackingUniverseStanding


@contextlib.contextmanager
def explained(otherwise: str) -> Iterator[None]:
    try:
        yield
    except errors.CompositorError_TextureIsOnWrongDevice as error:
        remedy = "make Python run on the graphics card that the headset is plugged into"
        raise HeadsetError(f"OpenVR: the headset is on another graphics card; {remedy}") from error
    except errors.OpenVRError as error:  # whose messages are empty
        raise HeadsetError(f"OpenVR: {otherwise} ({type(error).__name__})") from error


def _is_installed() -> bool:
    with quietly():  # Valve's loader prints a complaint when it is not
        return bool(openvr.isRuntimeInstalled())


def placement(matrix: Any) -> Placement | None:
    rows = np.frombuffer(matrix, np.float32).reshape(3, 4).astype(float)
    if not 2.5 < np.square(rows[:, :3]).sum() < 3.5:
        return None
    return from_y_up(rows[:, 3].tolist(), space.from_matrix(rows.tolist()))


def tracked(pose: Any) -> Placement | None:
    good = pose.bPoseIsValid and pose.eTrackingResult == openvr.TrackingResult_Running_OK
    return placement(pose.mDeviceToAbsoluteTracking) if good else None


def require_installed() -> None:
    if not _is_installed():
        raise HeadsetError("OpenVR: SteamVR is not installed; install it from Steam")

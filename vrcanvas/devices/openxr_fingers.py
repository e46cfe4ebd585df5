"""Hands' joints, from XR_EXT_hand_tracking."""

import contextlib
import ctypes
from typing import Any

import numpy as np
import xr

from vrcanvas.controls.signals import Signal
from vrcanvas.devices.headset import hand_signals

EXTENSION = xr.EXT_HAND_TRACKING_EXTENSION_NAME
_HANDS = {"left": xr.HandEXT.LEFT, "right": xr.HandEXT.RIGHT}


def is_offered() -> bool:
    offered = xr.enumerate_instance_extension_properties()
    return EXTENSION.encode() in [extension.extension_name for extension in offered]


class Joints:
    """Reads the finger joints of both hands from OpenXR's hand tracking."""

    def __init__(self, instance: Any, session: Any) -> None:
        self._trackers = {}
        self._joints = (xr.HandJointLocationEXT * xr.HAND_JOINT_COUNT_EXT)()
        self._found = xr.HandJointLocationsEXT(joint_locations=self._joints)
        with contextlib.suppress(xr.XrException):  # the runtime or its headset may have none
            # The bindings' own function gives the runtime no room for the joints.
            address = xr.get_instance_proc_addr(instance, "xrLocateHandJointsEXT")
            self._locate = ctypes.cast(address, xr.PFN_xrLocateHandJointsEXT)
            for side, hand in _HANDS.items():
                info = xr.HandTrackerCreateInfoEXT(hand, xr.HandJointSetEXT.DEFAULT)
                self._trackers[side] = xr.create_hand_tracker_ext(session, info)

    def read(self, room: Any, time: Any) -> tuple[Signal, ...]:
        signals: tuple[Signal, ...] = ()
        for side, tracker in self._trackers.items():
            failed = self._locate(
                tracker, xr.HandJointsLocateInfoEXT(room, time), ctypes.byref(self._found)
            )
            valid = self._joints[1].location_flags & xr.SPACE_LOCATION_POSITION_VALID_BIT
            if not failed and self._found.is_active and valid:
                # Each row is 64 bits of flags, a quaternion, a position and a radius.
                rows = np.frombuffer(self._joints, np.float32).reshape(len(self._joints), -1)
                signals += hand_signals(side, rows[1:, 6:9])
        return signals

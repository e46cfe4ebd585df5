"""Vive trackers, by their serial numbers. With no headset, controllers count as trackers too."""

import contextlib
from collections.abc import Iterator
from typing import Any

import openvr

from vrcanvas.controls.signals import Reading, Signal, Tracker
from vrcanvas.devices.headset import HeadsetError
from vrcanvas.devices.openvr_common import ROOM, explained, require_installed, tracked

_BUTTONS = {"squeeze": openvr.k_EButton_Grip, "primary": openvr.k_EButton_ApplicationMenu}
_CHANGES = (openvr.VREvent_TrackedDeviceActivated, openvr.VREvent_TrackedDeviceRoleChanged)


class Devices:
    """Finds SteamVR's trackers and turns their poses into signals."""

    def __init__(self, system: Any, with_controllers: bool) -> None:
        self._system, self._with_controllers = system, with_controllers
        self._names: dict[int, str] | None = None
        self._sent: dict[str, float] = {}

    def notice(self, event: Any) -> None:
        if event.eventType in _CHANGES:
            self._names = None

    def _find(self) -> Iterator[tuple[int, str]]:
        for index in range(1, openvr.k_unMaxTrackedDeviceCount):
            kind = self._system.getTrackedDeviceClass(index)
            if kind in (
                openvr.TrackedDeviceClass_GenericTracker,
                openvr.TrackedDeviceClass_Controller,
            ):
                with contextlib.suppress(openvr.error_code.TrackedPropertyError):
                    model, serial = (
                        self._system.getStringTrackedDeviceProperty(index, property_id)
                        for property_id in (
                            openvr.Prop_ControllerType_String,
                            openvr.Prop_SerialNumber_String,
                        )
                    )
                    # A tracker that is held in the hand calls itself a controller.
                    if (
                        self._with_controllers
                        or kind != openvr.TrackedDeviceClass_Controller
                        or "tracker" in model
                    ):
                        yield index, f"openvr/{serial}"

    def read(self, poses: Any) -> Iterator[Signal]:
        self._names = dict(self._find()) if self._names is None else self._names
        for index, name in self._names.items():
            place = tracked(poses[index])
            yield Tracker(name, *place[:2]) if place else Tracker(name)
            if self._with_controllers:
                yield from self._buttons(index, name)

    def _buttons(self, index: int, name: str) -> Iterator[Reading]:
        known, state = self._system.getControllerState(index)
        values = {
            intent: float(state.ulButtonPressed >> bit & 1) for intent, bit in _BUTTONS.items()
        }
        for intent, value in (values | {"trigger": state.rAxis[1].x}).items() if known else ():
            if self._sent.get(control := f"{name}/{intent}") != value:
                self._sent[control] = value
                yield Reading(control, value)


class Alone:
    """Reads SteamVR's trackers and controllers when no headset is in use."""

    def __init__(self, system: Any) -> None:
        self._system, self._devices, self._event = system, Devices(system, True), openvr.VREvent_t()
        self._poses = (openvr.TrackedDevicePose_t * openvr.k_unMaxTrackedDeviceCount)()

    def poll(self) -> tuple[Signal, ...]:
        while self._system.pollNextEvent(self._event):
            self._devices.notice(self._event)
            if self._event.eventType == openvr.VREvent_Quit:
                self._system.acknowledgeQuit_Exiting()
                raise HeadsetError("OpenVR: SteamVR is shutting down")
        with explained("SteamVR stopped"):
            self._system.getDeviceToAbsoluteTrackingPose(ROOM, 0.0, self._poses)
            return tuple(self._devices.read(self._poses))

    def close(self) -> None:
        openvr.shutdown()


def connect() -> Alone:
    """As a background application, which does not launch SteamVR."""
    require_installed()
    with explained("SteamVR is not running; start it first"):
        return Alone(openvr.init(openvr.VRApplication_Background))

"""A headset through OpenVR (SteamVR)."""

import contextlib
import time
from collections.abc import Sequence
from typing import Any

import numpy as np
import openvr
from openvr import error_code as errors

from vrcanvas import files
from vrcanvas.controls import fingers
from vrcanvas.controls.signals import Signal
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES, Buzz, Eye, Hand
from vrcanvas.devices.headset import (
    HeadsetError,
    HeadsetFrame,
    hand_signals,
    squeeze_of,
    stick_or_pad,
)
from vrcanvas.devices.openvr_common import ROOM, explained, placement, require_installed, tracked
from vrcanvas.devices.openvr_trackers import Devices

ACTION_SET = "/actions/studio"
# SteamVR offers OpenXR's poses for most controllers; the second of each pair is the nearest else.
POSES = (("aim", "tip"), ("grip", "handgrip"))
INPUTS = ("trigger", "squeeze", "force", "primary", "secondary", "stick", "pad", "pad_click")
BONES = 31  # a root, the hand model's 25 in its order, and five more
EYES = (openvr.Eye_Left, openvr.Eye_Right)


def connect() -> "OpenVrHeadset":
    require_installed()
    if not openvr.isHmdPresent():  # asked first, because `init` would launch SteamVR
        raise HeadsetError("OpenVR: SteamVR finds no headset; connect one and wake it")
    with explained("SteamVR did not start; restart it"), contextlib.ExitStack() as on_failure:
        system = openvr.init(openvr.VRApplication_Scene)
        on_failure.callback(openvr.shutdown)
        headset = OpenVrHeadset(system)
        on_failure.pop_all()
    return headset


class OpenVrHeadset:
    """A SteamVR scene application, with its controllers and trackers."""

    backend = "openvr"
    minimum_gl = (0, 0)  # OpenVR states none

    def __init__(self, system: Any) -> None:
        from vrcanvas.devices import runtime_gl  # only now: a start at the desk is spared PyOpenGL

        self._gl = runtime_gl
        self._system, self._compositor, self._input = (
            system,
            openvr.VRCompositor(),
            openvr.VRInput(),
        )
        self.runtime = f"SteamVR {system.getRuntimeVersion()}"
        self.eye_size: tuple[int, int] = system.getRecommendedRenderTargetSize()
        self.frames = 0
        self._poses = (openvr.TrackedDevicePose_t * openvr.k_unMaxTrackedDeviceCount)()
        self._trackers = Devices(system, with_controllers=False)
        self._bones = (openvr.VRBoneTransform_t * BONES)()
        self._event = openvr.VREvent_t()

        self._input.setActionManifestPath(str(files.DATA / "input" / "openvr" / "actions.json"))
        names = (*INPUTS, *POSES[0], *POSES[1], *(f"{side}_skeleton" for side in SIDES))
        self._actions = {n: self._input.getActionHandle(f"{ACTION_SET}/in/{n}") for n in names}
        self._haptic = self._input.getActionHandle(f"{ACTION_SET}/out/haptic")
        self._sources = {s: self._input.getInputSourceHandle(f"/user/hand/{s}") for s in SIDES}
        self._sets = (openvr.VRActiveActionSet_t * 1)()  # a list would be replaced by zeros
        self._sets[0].ulActionSet = self._input.getActionSetHandle(ACTION_SET)

    def start(self) -> None:
        self._compositor.setTrackingSpace(ROOM)

    def begin_frame(self) -> HeadsetFrame:
        while self._system.pollNextEvent(self._event):
            self._trackers.notice(self._event)
            if self._event.eventType == openvr.VREvent_Quit:
                self._system.acknowledgeQuit_Exiting()
                raise HeadsetError("OpenVR: SteamVR is shutting down")
        with explained("SteamVR stopped"):
            try:
                self._compositor.waitGetPoses(self._poses, None)
            except errors.CompositorError_DoNotHaveFocus:
                time.sleep(0.02)
                return HeadsetFrame()
            finally:
                self._gl.clear_errors()
            self._input.updateActionState(self._sets)
            hands = (self._hand("left"), self._hand("right"))
            # A headset that tracks only its rotation must still be drawn for.
            pose = self._poses[0]  # the headset's
            seen_from = placement(pose.mDeviceToAbsoluteTracking) if pose.bPoseIsValid else None
            eyes = (self._eye(0, seen_from), self._eye(1, seen_from)) if seen_from else None
            signals = (
                *self._trackers.read(self._poses),
                *self._fingers("left"),
                *self._fingers("right"),
            )
            return HeadsetFrame(tracked(pose), eyes, *hands, signals)

    def _eye(self, index: int, head: Placement) -> Eye:
        offset = placement(self._system.getEyeToHeadTransform(EYES[index])) or Placement()
        left, right, top, bottom = self._system.getProjectionRaw(EYES[index])
        return Eye(head.carrying(offset), (left, right, top, bottom))  # its "top" is the lower edge

    def _hand(self, side: str) -> Hand:
        source = self._sources[side]

        def pose(names: tuple[str, str]) -> Placement | None:
            for name in names:
                data = self._input.getPoseActionDataForNextFrame(self._actions[name], ROOM, source)
                if data.bActive:
                    return tracked(data.pose)
            return None

        def axes(name: str) -> tuple[float, float]:
            data = self._input.getAnalogActionData(self._actions[name], source)
            return (data.x, data.y) if data.bActive else (0.0, 0.0)

        def button(name: str) -> bool:
            data = self._input.getDigitalActionData(self._actions[name], source)
            return bool(data.bActive and data.bState)

        try:
            aim, grip = map(pose, POSES)
            return Hand(
                aim is not None and grip is not None,
                aim or Placement(),
                grip or Placement(),
                axes("trigger")[0],
                squeeze_of(float(button("squeeze")), axes("force")[0]),
                button("primary"),
                button("secondary"),
                stick_or_pad(axes("stick"), axes("pad"), button("pad_click")),
            )
        except (errors.InputError_NoData, errors.InputError_InvalidDevice):  # it is switched off
            return Hand()

    def _fingers(self, side: str) -> tuple[Signal, ...]:
        action, inputs = self._actions[f"{side}_skeleton"], self._input
        try:
            if not inputs.getSkeletalActionData(action).bActive:
                return ()
            root = tracked(
                inputs.getPoseActionDataForNextFrame(
                    action, ROOM, openvr.k_ulInvalidInputValueHandle
                ).pose
            )
            reach = openvr.VRSkeletalMotionRange_WithoutController
            inputs.getSkeletalBoneData(
                action, openvr.VRSkeletalTransformSpace_Model, reach, self._bones
            )
        except errors.InputError:  # a controller need not have a skeleton
            return ()
        bones = np.frombuffer(self._bones, np.float32).reshape(BONES, -1)
        return hand_signals(side, bones[1 : 1 + fingers.COUNT, :3], root) if root else ()

    def end_frame(self, textures: Sequence[int] | None) -> None:
        if not textures:
            return
        with (
            self._gl.handing_over(),
            explained("SteamVR stopped"),
            contextlib.suppress(errors.CompositorError_DoNotHaveFocus),
        ):
            for eye, name in zip(EYES, textures, strict=True):
                texture = openvr.Texture_t(name, openvr.TextureType_OpenGL, openvr.ColorSpace_Gamma)
                self._compositor.submit(eye, texture)
            self.frames += 1

    def buzz(self, buzz: Buzz) -> None:
        with contextlib.suppress(errors.OpenVRError):
            source = self._sources[buzz.side]
            self._input.triggerHapticVibrationAction(
                self._haptic, 0, buzz.seconds, 160, buzz.strength, source
            )

    def close(self) -> None:
        openvr.shutdown()
        self._gl.clear_errors()

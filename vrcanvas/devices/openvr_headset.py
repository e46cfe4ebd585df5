"""A headset through OpenVR (SteamVR)."""

import contextlib
import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import openvr
from OpenGL import GL
from openvr import error_code as errors

from vrcanvas import files
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES, Buzz, Eye, Hand
from vrcanvas.devices.headset import Frame, HeadsetError, from_y_up, stick_or_pad

ACTION_SET = "/actions/studio"
# SteamVR offers OpenXR's poses for most controllers; the second of each pair is the nearest else.
POSES = (("aim", "tip"), ("grip", "handgrip"))
INPUTS = ("trigger", "squeeze", "primary", "secondary", "stick", "pad", "pad_click")
ROOM = openvr.TrackingUniverseStanding
EYES = (openvr.Eye_Left, openvr.Eye_Right)


@contextlib.contextmanager
def _explained(otherwise: str) -> Iterator[None]:
    try:
        yield
    except errors.CompositorError_TextureIsOnWrongDevice as error:
        remedy = "make Python run on the graphics card that the headset is plugged into"
        raise HeadsetError(f"OpenVR: the headset is on another graphics card; {remedy}") from error
    except errors.OpenVRError as error:  # whose messages are empty
        raise HeadsetError(f"OpenVR: {otherwise} ({type(error).__name__})") from error


def _is_installed() -> bool:
    """Valve's loader prints a complaint when it is not, and an error here is one line."""
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            return bool(openvr.isRuntimeInstalled())
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def connect() -> "OpenVrHeadset":
    if not _is_installed():
        raise HeadsetError("OpenVR: SteamVR is not installed; install it from Steam")
    if not openvr.isHmdPresent():  # asked first, because `init` would launch SteamVR
        raise HeadsetError("OpenVR: SteamVR finds no headset; connect one and wake it")
    with _explained("SteamVR did not start; restart it"), contextlib.ExitStack() as on_failure:
        system = openvr.init(openvr.VRApplication_Scene)
        on_failure.callback(openvr.shutdown)
        headset = OpenVrHeadset(system)
        on_failure.pop_all()
    return headset


def _placement(matrix: Any) -> Placement | None:
    rows = np.frombuffer(matrix, np.float32).reshape(3, 4).astype(float)
    if not 2.5 < np.square(rows[:, :3]).sum() < 3.5:
        return None
    return from_y_up(rows[:, 3].tolist(), space.from_matrix(rows.tolist()))


def _tracked(pose: Any) -> Placement | None:
    good = pose.bPoseIsValid and pose.eTrackingResult == openvr.TrackingResult_Running_OK
    return _placement(pose.mDeviceToAbsoluteTracking) if good else None


class OpenVrHeadset:
    backend = "openvr"

    def __init__(self, system: Any) -> None:
        self._system, self._compositor, self._input = (
            system,
            openvr.VRCompositor(),
            openvr.VRInput(),
        )
        self.runtime = f"SteamVR {system.getRuntimeVersion()}"
        self.eye_size: tuple[int, int] = system.getRecommendedRenderTargetSize()
        self.frames = 0
        self._poses = (openvr.TrackedDevicePose_t * 1)()  # the headset is device 0
        self._event = openvr.VREvent_t()

        self._input.setActionManifestPath(str(files.DATA / "input" / "openvr" / "actions.json"))
        names = (*INPUTS, *POSES[0], *POSES[1])
        self._actions = {n: self._input.getActionHandle(f"{ACTION_SET}/in/{n}") for n in names}
        self._haptic = self._input.getActionHandle(f"{ACTION_SET}/out/haptic")
        self._sources = {s: self._input.getInputSourceHandle(f"/user/hand/{s}") for s in SIDES}
        self._sets = (openvr.VRActiveActionSet_t * 1)()  # a list would be replaced by zeros
        self._sets[0].ulActionSet = self._input.getActionSetHandle(ACTION_SET)

    def start(self) -> None:
        self._compositor.setTrackingSpace(ROOM)

    def begin_frame(self) -> Frame:
        while self._system.pollNextEvent(self._event):
            if self._event.eventType == openvr.VREvent_Quit:
                self._system.acknowledgeQuit_Exiting()
                raise HeadsetError("OpenVR: SteamVR is shutting down")
        with _explained("SteamVR stopped"):
            try:
                self._compositor.waitGetPoses(self._poses, None)
            except errors.CompositorError_DoNotHaveFocus:
                time.sleep(0.02)
                return Frame()
            self._input.updateActionState(self._sets)
            hands = (self._hand("left"), self._hand("right"))
            # A headset that tracks only its rotation must still be drawn for.
            pose = self._poses[0]
            seen_from = _placement(pose.mDeviceToAbsoluteTracking) if pose.bPoseIsValid else None
            eyes = (self._eye(0, seen_from), self._eye(1, seen_from)) if seen_from else None
            return Frame(_tracked(pose), eyes, *hands)

    def _eye(self, index: int, head: Placement) -> Eye:
        offset = _placement(self._system.getEyeToHeadTransform(EYES[index])) or Placement()
        left, right, top, bottom = self._system.getProjectionRaw(EYES[index])
        return Eye(head.carrying(offset), (left, right, top, bottom))  # its "top" is the lower edge

    def _hand(self, side: str) -> Hand:
        source = self._sources[side]

        def pose(names: tuple[str, str]) -> Placement | None:
            for name in names:
                data = self._input.getPoseActionDataForNextFrame(self._actions[name], ROOM, source)
                if data.bActive:
                    return _tracked(data.pose)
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
                float(button("squeeze")),
                button("primary"),
                button("secondary"),
                stick_or_pad(axes("stick"), axes("pad"), button("pad_click")),
            )
        except (errors.InputError_NoData, errors.InputError_InvalidDevice):  # it is switched off
            return Hand()

    def end_frame(self, textures: Sequence[int] | None) -> None:
        if not textures:
            return
        bound = GL.glGetIntegerv(GL.GL_TEXTURE_BINDING_2D)  # submitting changes it behind Panda3D
        with (
            _explained("SteamVR stopped"),
            contextlib.suppress(errors.CompositorError_DoNotHaveFocus),
        ):
            try:
                for eye, name in zip(EYES, textures, strict=True):
                    texture = openvr.Texture_t(
                        name, openvr.TextureType_OpenGL, openvr.ColorSpace_Gamma
                    )
                    self._compositor.submit(eye, texture)
                self.frames += 1
            finally:
                GL.glBindTexture(GL.GL_TEXTURE_2D, bound)
                GL.glFlush()

    def buzz(self, buzz: Buzz) -> None:
        with contextlib.suppress(errors.OpenVRError):
            source = self._sources[buzz.side]
            self._input.triggerHapticVibrationAction(
                self._haptic, 0, buzz.seconds, 160, buzz.strength, source
            )

    def close(self) -> None:
        openvr.shutdown()

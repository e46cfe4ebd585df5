"""A headset through OpenXR."""

import contextlib
import ctypes
import math
import os
import time
from collections.abc import Iterator, Sequence
from typing import Any

import xr

from vrcanvas.controls.state import Buzz, Eye
from vrcanvas.devices import openxr_fingers, openxr_hands
from vrcanvas.devices.headset import HeadsetError, HeadsetFrame
from vrcanvas.errors import reason

STEREO = xr.ViewConfigurationType.PRIMARY_STEREO
STANDING_EYES = 1.6  # metres; assumed when a runtime does not know where the floor is
_VALID = xr.VIEW_STATE_POSITION_VALID_BIT | xr.VIEW_STATE_ORIENTATION_VALID_BIT
_ENDED = (xr.SessionState.EXITING, xr.SessionState.LOSS_PENDING)


@contextlib.contextmanager
def _explained(otherwise: str) -> Iterator[None]:
    try:
        yield
    except xr.RuntimeUnavailableError as error:
        remedy = "start SteamVR, Quest Link or Monado, and make it the active OpenXR runtime"
        raise HeadsetError(f"OpenXR: no runtime is running; {remedy}") from error
    except xr.FormFactorUnavailableError as error:
        raise HeadsetError("OpenXR: the runtime has no headset; connect one and wake it") from error
    except xr.ExtensionNotPresentError as error:
        remedy = "make SteamVR the active OpenXR runtime, or use --vr openvr"
        raise HeadsetError(f"OpenXR: this runtime cannot use OpenGL; {remedy}") from error
    except xr.XrException as error:
        raise HeadsetError(f"OpenXR: {otherwise} ({reason(error).rstrip('.')})") from error


def connect() -> "OpenXrHeadset":
    os.environ.setdefault("XR_LOADER_DEBUG", "none")  # or it prints pages when there is no runtime
    application = xr.ApplicationInfo("vrcanvas", api_version=xr.Version(1, 0, 0))
    with _explained("the runtime did not start; restart it"), contextlib.ExitStack() as on_failure:
        wanted = [xr.KHR_OPENGL_ENABLE_EXTENSION_NAME]
        if openxr_fingers.is_offered():
            wanted.append(openxr_fingers.EXTENSION)
        info = xr.InstanceCreateInfo(application_info=application, enabled_extension_names=wanted)
        instance = xr.create_instance(info)
        on_failure.callback(xr.destroy_instance, instance)
        headset = OpenXrHeadset(instance)
        on_failure.pop_all()
    return headset


def _minimum_gl(instance: Any, system: Any) -> tuple[int, int]:
    """A runtime refuses a session until this is asked. pyopenxr's wrappers of it do not load."""
    address = xr.get_instance_proc_addr(instance, "xrGetOpenGLGraphicsRequirementsKHR")
    ask = ctypes.cast(address, xr.PFN_xrGetOpenGLGraphicsRequirementsKHR)
    answer = xr.GraphicsRequirementsOpenGLKHR()
    result = xr.check_result(xr.Result(ask(instance, system, ctypes.byref(answer))))
    if result.is_exception():
        raise result
    return answer.min_api_version_supported.major, answer.min_api_version_supported.minor


class OpenXrHeadset:
    """An OpenXR session, with its controllers and tracked hands."""

    backend = "openxr"

    def __init__(self, instance: Any) -> None:
        from vrcanvas.devices import runtime_gl  # only now: a start at the desk is spared PyOpenGL

        self._gl, self._instance = runtime_gl, instance
        self.runtime = xr.get_instance_properties(instance).runtime_name.decode(errors="replace")
        self._system = xr.get_system(instance, xr.SystemGetInfo(xr.FormFactor.HEAD_MOUNTED_DISPLAY))
        view = xr.enumerate_view_configuration_views(instance, self._system, STEREO)[0]
        self.eye_size = (view.recommended_image_rect_width, view.recommended_image_rect_height)
        self.minimum_gl = _minimum_gl(instance, self._system)
        self.frames = 0
        self._session: Any = None
        self._running = False
        self._display_time: Any = None  # set between the beginning and the end of a frame
        self._views: Any = None

    def start(self) -> None:
        from vrcanvas.devices import openxr_gl  # which loads PyOpenGL too

        with _explained("the session did not start; restart the runtime"):
            self._gl.clear_errors()
            binding = openxr_gl.current_binding()
            chained = ctypes.cast(ctypes.pointer(binding), ctypes.c_void_p)
            info = xr.SessionCreateInfo(system_id=self._system, next=chained)
            self._session = session = xr.create_session(self._instance, info)

            kinds = xr.ReferenceSpaceType
            room = xr.ReferenceSpaceCreateInfo(kinds.STAGE)
            if kinds.STAGE.value not in map(int, xr.enumerate_reference_spaces(session)):
                floor = xr.Posef(position=xr.Vector3f(0, -STANDING_EYES, 0))
                room = xr.ReferenceSpaceCreateInfo(kinds.LOCAL, floor)
            self._room = xr.create_reference_space(session, room)
            self._head = xr.create_reference_space(session, xr.ReferenceSpaceCreateInfo(kinds.VIEW))
            self.hands = openxr_hands.Hands(self._instance, session)
            self._joints = openxr_fingers.Joints(self._instance, session)
            self._swapchains = [self._swapchain(openxr_gl.COLOUR_FORMAT) for _ in range(2)]
            self._copier = openxr_gl.Copier()

    def _swapchain(self, colour_format: int) -> tuple[Any, list[int]]:
        usage = xr.SwapchainUsageFlags
        info = xr.SwapchainCreateInfo(
            usage_flags=usage.COLOR_ATTACHMENT_BIT | usage.TRANSFER_DST_BIT | usage.SAMPLED_BIT,
            format=colour_format,
            sample_count=1,
            width=self.eye_size[0],
            height=self.eye_size[1],
            face_count=1,
            array_size=1,
            mip_count=1,
        )
        swapchain = xr.create_swapchain(self._session, info)
        images = xr.enumerate_swapchain_images(swapchain, xr.SwapchainImageOpenGLKHR)
        return swapchain, [image.image for image in images]

    def _follow_session(self) -> None:
        while True:
            try:
                event = xr.poll_event(self._instance)
            except xr.EventUnavailable:
                return
            if event.type == xr.StructureType.EVENT_DATA_INSTANCE_LOSS_PENDING:
                raise HeadsetError("OpenXR: the runtime is shutting down")
            if event.type != xr.StructureType.EVENT_DATA_SESSION_STATE_CHANGED:
                continue
            kind = ctypes.POINTER(xr.EventDataSessionStateChanged)
            state = xr.SessionState(ctypes.cast(ctypes.byref(event), kind).contents.state)
            if state == xr.SessionState.READY:
                xr.begin_session(self._session, xr.SessionBeginInfo(STEREO))
                self._running = True
            elif state == xr.SessionState.STOPPING:  # as when the headset sleeps; READY may follow
                self._running = False
                xr.end_session(self._session)
            elif state in _ENDED:
                raise HeadsetError("OpenXR: the runtime ended the session")

    def begin_frame(self) -> HeadsetFrame:
        with _explained("the runtime stopped"):
            self._follow_session()
            self._views = None
            if not self._running:
                time.sleep(0.02)
                return HeadsetFrame()
            state = xr.wait_frame(self._session)
            with contextlib.suppress(xr.FrameDiscarded):
                xr.begin_frame(self._session)
            self._gl.clear_errors()
            self._display_time = at = state.predicted_display_time
            head = openxr_hands.locate(self._head, self._room, at)
            eyes = self._locate_eyes() if state.should_render else None
            return HeadsetFrame(
                head, eyes, *self.hands.read(self._room, at), self._joints.read(self._room, at)
            )

    def _locate_eyes(self) -> tuple[Eye, Eye] | None:
        info = xr.ViewLocateInfo(STEREO, self._display_time, self._room)
        state, views = xr.locate_views(self._session, info)
        eyes = []
        for view in views:
            place, fov = openxr_hands.placement(view.pose), view.fov
            if place is None or state.view_state_flags & _VALID != _VALID:
                return None
            left, right, down, up = map(
                math.tan, (fov.angle_left, fov.angle_right, fov.angle_down, fov.angle_up)
            )
            eyes.append(Eye(place, (left, right, down, up)))
        self._views = views
        return eyes[0], eyes[1]

    def end_frame(self, textures: Sequence[int] | None) -> None:
        if self._display_time is None:
            return
        with self._gl.handing_over(), _explained("the runtime stopped"):
            layers = []
            if textures and self._views is not None:
                views = [self._fill(eye, texture) for eye, texture in enumerate(textures)]
                layer = xr.CompositionLayerProjection(space=self._room, views=views)
                layers.append(ctypes.byref(layer))
            info = xr.FrameEndInfo(
                self._display_time, xr.EnvironmentBlendMode.OPAQUE, layers=layers
            )
            self._display_time = None
            xr.end_frame(self._session, info)
            self.frames += len(layers)

    def _fill(self, eye: int, texture: int) -> Any:
        swapchain, images = self._swapchains[eye]
        index = xr.acquire_swapchain_image(swapchain, xr.SwapchainImageAcquireInfo())
        xr.wait_swapchain_image(swapchain, xr.SwapchainImageWaitInfo(xr.INFINITE_DURATION))
        self._copier.copy(texture, images[index], self.eye_size)
        xr.release_swapchain_image(swapchain, xr.SwapchainImageReleaseInfo())
        whole = xr.SwapchainSubImage(
            swapchain, xr.Rect2Di(xr.Offset2Di(), xr.Extent2Di(*self.eye_size))
        )
        return xr.CompositionLayerProjectionView(self._views[eye].pose, self._views[eye].fov, whole)

    def buzz(self, buzz: Buzz) -> None:
        with contextlib.suppress(xr.XrException):  # the next frame reports a runtime that died
            self.hands.buzz(buzz)

    def close(self) -> None:
        if self._session is not None:
            with contextlib.suppress(xr.XrException):
                xr.destroy_session(self._session)
        with contextlib.suppress(xr.XrException):
            xr.destroy_instance(self._instance)
        self._gl.clear_errors()

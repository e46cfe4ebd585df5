"""Whether a window waits for its monitor. One in a headset's process must not."""

import ctypes
import functools
import sys
from typing import Any

from panda3d import core as p3d

EXTENSION = "WGL_EXT_swap_control" if sys.platform == "win32" else "GLX_EXT_swap_control"


def _set_swap_interval(interval: int) -> None:
    """Of the window whose context is current.

    Panda3D sets it only as a window opens, and on Linux with a call that refuses 0.
    """
    pointer = ctypes.c_void_p
    if sys.platform == "win32":
        find = ctypes.WinDLL("opengl32").wglGetProcAddress
        find.restype = pointer
        ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_int)(find(b"wglSwapIntervalEXT"))(interval)
    else:
        glx = ctypes.CDLL("libGL.so.1")
        glx.glXGetProcAddressARB.restype = glx.glXGetCurrentDisplay.restype = pointer
        glx.glXGetCurrentDrawable.restype = ctypes.c_ulong
        signature = ctypes.CFUNCTYPE(None, pointer, ctypes.c_ulong, ctypes.c_int)
        swap_interval = signature(glx.glXGetProcAddressARB(b"glXSwapIntervalEXT"))
        swap_interval(glx.glXGetCurrentDisplay(), glx.glXGetCurrentDrawable(), interval)


class Vsync:
    """Lets a window wait unless there is a headset. On macOS that cannot change once it is open."""

    def __init__(self, surface: Any) -> None:
        self._window = surface if isinstance(surface, p3d.GraphicsWindow) else None
        self._wanted = p3d.ConfigVariableBool("sync-video").value
        self._interval: int | None = None

    def update(self, has_headset: bool) -> None:
        """Call before each frame is drawn."""
        if (window := self._window) is None:
            return
        interval = 1 if self._wanted and not has_headset else 0
        # A window's context is current only while it is drawn, so a callback does the work.
        region = window.get_overlay_display_region()  # which nothing else of ours uses
        if interval != self._interval and self._can_switch(window):
            switch = functools.partial(self._switch, interval)
            region.set_draw_callback(p3d.PythonCallbackObject(switch))
            region.active = True
        elif region.active:
            region.active = False
            region.clear_draw_callback()

    @staticmethod
    def _can_switch(window: Any) -> bool:
        return window.is_valid() and window.get_gsg().has_extension(EXTENSION)

    def _switch(self, interval: int, _callback_data: Any) -> None:
        _set_swap_interval(interval)
        self._interval = interval

"""Which window waits for its monitor. One thread draws all of them, so their waits add up."""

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
    """Lets one window wait: the first projector, where tearing matters most, or else the desk.

    On macOS it cannot be changed once a window is open, so there it is always the desk.
    """

    def __init__(self, engine: Any) -> None:
        """Make it before any projector opens, while `sync-video` is still as the user set it."""
        self._engine = engine
        self._wanted = p3d.ConfigVariableBool("sync-video").value
        self._intervals: dict[int, int] = {}  # by each window's sort, which is never used again

    def update(self, has_headset: bool) -> None:
        """Call before each frame is drawn. With a headset, no window waits."""
        windows = [out for out in self._engine.windows if isinstance(out, p3d.GraphicsWindow)]
        # The desk's sort is 0, and each new projector's is lower than the last.
        pacer = max((window.sort for window in windows if window.sort < 0), default=0)
        for window in windows:
            interval = 1 if window.sort == pacer and self._wanted and not has_headset else 0
            # A window's context is current only while it is drawn, so a callback does the work.
            region = window.get_overlay_display_region()  # which nothing else of ours uses
            if interval != self._intervals.get(window.sort) and self._can_switch(window):
                switch = functools.partial(self._switch, window.sort, interval)
                region.set_draw_callback(p3d.PythonCallbackObject(switch))
                region.active = True
            elif region.active:
                region.active = False
                region.clear_draw_callback()

    @staticmethod
    def _can_switch(window: Any) -> bool:
        return window.is_valid() and window.get_gsg().has_extension(EXTENSION)

    def _switch(self, sort: int, interval: int, _callback_data: Any) -> None:
        _set_swap_interval(interval)
        self._intervals[sort] = interval

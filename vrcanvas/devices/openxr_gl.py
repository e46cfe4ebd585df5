"""OpenXR's use of OpenGL: the binding to Panda3D's context, and copying into swapchain images."""

import ctypes
import sys
from typing import Any

import xr  # before OpenGL: on Linux it selects GLX
from OpenGL import GL

from vrcanvas.devices.headset import HeadsetError

COLOUR_FORMAT = int(GL.GL_SRGB8_ALPHA8)


def ask_requirements(instance: Any, system: Any) -> None:
    """A runtime refuses a session until this is asked. pyopenxr's wrappers of it do not load."""
    address = xr.get_instance_proc_addr(instance, "xrGetOpenGLGraphicsRequirementsKHR")
    ask = ctypes.cast(address, xr.PFN_xrGetOpenGLGraphicsRequirementsKHR)
    answer = xr.GraphicsRequirementsOpenGLKHR()
    result = xr.check_result(xr.Result(ask(instance, system, ctypes.byref(answer))))
    if result.is_exception():
        raise result


def current_binding() -> Any:
    if sys.platform == "win32":
        from OpenGL import WGL

        return xr.GraphicsBindingOpenGLWin32KHR(WGL.wglGetCurrentDC(), WGL.wglGetCurrentContext())
    from OpenGL import GLX

    context = GLX.glXGetCurrentContext()
    if not context:
        raise HeadsetError("OpenXR: it needs an X display (GLX); set DISPLAY, or use XWayland")
    display = GLX.glXGetCurrentDisplay()
    identity, count, visual = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    GLX.glXQueryContext(display, context, GLX.GLX_FBCONFIG_ID, identity)
    wanted = (ctypes.c_int * 3)(GLX.GLX_FBCONFIG_ID, identity.value, 0)
    screen = ctypes.c_int()
    GLX.glXQueryContext(display, context, GLX.GLX_SCREEN, screen)
    config = GLX.glXChooseFBConfig(display, screen.value, wanted, count)[0]
    GLX.glXGetFBConfigAttrib(display, config, GLX.GLX_VISUAL_ID, visual)
    drawable = GLX.glXGetCurrentDrawable()
    return xr.GraphicsBindingOpenGLXlibKHR(display, visual.value, config, drawable, context)


class Copier:
    def __init__(self) -> None:
        self._read, self._draw = (int(name) for name in GL.glGenFramebuffers(2))

    def copy(self, source: int, target: int, size: tuple[int, int]) -> None:
        """Byte for byte, leaving Panda3D's state as it believes it to be."""
        bound = [
            int(GL.glGetIntegerv(n))
            for n in (GL.GL_READ_FRAMEBUFFER_BINDING, GL.GL_DRAW_FRAMEBUFFER_BINDING)
        ]
        enabled = [
            flag for flag in (GL.GL_SCISSOR_TEST, GL.GL_FRAMEBUFFER_SRGB) if GL.glIsEnabled(flag)
        ]
        slots = (GL.GL_READ_FRAMEBUFFER, GL.GL_DRAW_FRAMEBUFFER)
        for flag in enabled:
            GL.glDisable(flag)
        for slot, buffer, texture in zip(
            slots, (self._read, self._draw), (source, target), strict=True
        ):
            GL.glBindFramebuffer(slot, buffer)
            GL.glFramebufferTexture2D(slot, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, texture, 0)
        GL.glBlitFramebuffer(0, 0, *size, 0, 0, *size, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
        for slot, buffer in zip(slots, bound, strict=True):
            GL.glBindFramebuffer(slot, buffer)
        for flag in enabled:
            GL.glEnable(flag)

"""OpenXR's use of OpenGL: the binding to Panda3D's context, and copying into swapchain images."""

import ctypes
import sys
from typing import Any

import xr  # before OpenGL: on Linux it selects GLX
from OpenGL import GL

from vrcanvas.devices import runtime_gl
from vrcanvas.devices.headset import HeadsetError

COLOUR_FORMAT = int(GL.GL_SRGB8_ALPHA8)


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
    """Copies one texture into another. Use it within `runtime_gl.handing_over`."""

    def __init__(self) -> None:
        runtime_gl.clear_errors()
        self._read, self._draw = (int(name) for name in GL.glGenFramebuffers(2))

    def copy(self, source: int, target: int, size: tuple[int, int]) -> None:
        runtime_gl.clear_errors()
        for slot, buffer, texture in (
            (GL.GL_READ_FRAMEBUFFER, self._read, source),
            (GL.GL_DRAW_FRAMEBUFFER, self._draw, target),
        ):
            GL.glBindFramebuffer(slot, buffer)
            GL.glFramebufferTexture2D(slot, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, texture, 0)
        GL.glBlitFramebuffer(0, 0, *size, 0, 0, *size, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)

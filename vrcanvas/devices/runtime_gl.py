"""Sharing Panda3D's OpenGL context with a VR runtime, which makes GL calls of its own in it."""

import contextlib
from collections.abc import Iterator

from OpenGL import GL

MOST_ERRORS = 32  # a driver keeps one flag for each kind; a lost context reports errors for ever
# The scissor box would crop a copy of an eye, and sRGB conversion would change its colours.
_SPOIL_A_COPY = (GL.GL_SCISSOR_TEST, GL.GL_FRAMEBUFFER_SRGB)
_FRAMEBUFFERS = {
    GL.GL_READ_FRAMEBUFFER: GL.GL_READ_FRAMEBUFFER_BINDING,
    GL.GL_DRAW_FRAMEBUFFER: GL.GL_DRAW_FRAMEBUFFER_BINDING,
}


def clear_errors() -> None:
    """PyOpenGL and Panda3D would each take a runtime's pending error for a failure of theirs."""
    for _ in range(MOST_ERRORS):
        if GL.glGetError() == GL.GL_NO_ERROR:
            return


@contextlib.contextmanager
def handing_over() -> Iterator[None]:
    """For copying the eyes. Afterwards, the state is again as Panda3D believes it to be."""
    clear_errors()
    enabled = [flag for flag in _SPOIL_A_COPY if GL.glIsEnabled(flag)]
    texture = int(GL.glGetIntegerv(GL.GL_TEXTURE_BINDING_2D))
    framebuffers = {slot: int(GL.glGetIntegerv(query)) for slot, query in _FRAMEBUFFERS.items()}
    for flag in enabled:
        GL.glDisable(flag)
    try:
        yield
    finally:
        clear_errors()
        GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
        for slot, framebuffer in framebuffers.items():
            GL.glBindFramebuffer(slot, framebuffer)
        for flag in enabled:
            GL.glEnable(flag)
        GL.glFlush()  # or the driver may hold the runtime's copy back until the next frame

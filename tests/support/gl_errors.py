"""What a careless VR runtime leaves in the program's OpenGL context."""

import ctypes
import functools

NO_SUCH_CAPABILITY = 0xDEAD


@functools.cache
def _library():
    return ctypes.CDLL("libGL.so.1")  # not PyOpenGL, which would raise the error and clear it


def leave_one():
    _library().glEnable(NO_SUCH_CAPABILITY)

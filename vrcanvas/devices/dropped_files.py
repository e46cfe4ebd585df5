"""Files that are dropped on the window. Panda3D 1.10 has no event for it on any system.

On Windows its window can be asked to take them. Its own hook for a window's messages cuts their
parameters to 32 bits, which would lose the drop's handle, so the system's hook is used.
"""

import ctypes
import sys
from collections.abc import Callable
from ctypes import wintypes
from typing import Any

WM_DROPFILES = 0x233
_HOW_MANY = 0xFFFFFFFF  # in the place of a file's index
_RESULT, _POINTER = ctypes.c_ssize_t, ctypes.c_size_t
_MESSAGE = (wintypes.HWND, wintypes.UINT, wintypes.WPARAM, wintypes.LPARAM)


class DropTarget:
    """Gathers the paths that are dropped on a window, where the system lets it."""

    def __init__(self, window: Any) -> None:
        self._paths: list[str] = []
        self._unhook: Callable[[], object] = lambda: None
        if sys.platform == "win32":
            self._hook(window.get_window_handle().get_int_handle())

    def take(self) -> list[str]:
        """Those that have been dropped since the last call."""
        paths, self._paths = self._paths, []
        return paths

    def close(self) -> None:
        """Before its window is closed."""
        self._unhook()

    if sys.platform == "win32":

        def _hook(self, handle: int) -> None:
            self._shell, self._controls = ctypes.WinDLL("shell32"), ctypes.WinDLL("comctl32")
            shell, controls, window = self._shell, self._controls, wintypes.HWND(handle)
            controls.DefSubclassProc.argtypes, controls.DefSubclassProc.restype = _MESSAGE, _RESULT
            query = (wintypes.HANDLE, wintypes.UINT, wintypes.LPWSTR, wintypes.UINT)
            shell.DragQueryFileW.argtypes = query
            hook = ctypes.WINFUNCTYPE(_RESULT, *_MESSAGE, _POINTER, _POINTER)(self._hear)
            controls.SetWindowSubclass(window, hook, _POINTER(0), _POINTER(0))
            shell.DragAcceptFiles(window, True)
            self._unhook = lambda: controls.RemoveWindowSubclass(window, hook, _POINTER(0))

        def _hear(self, window: int, message: int, first: int, second: int, *_: int) -> int:
            if message != WM_DROPFILES:
                return self._controls.DefSubclassProc(window, message, first, second)
            drop, query = wintypes.HANDLE(first), self._shell.DragQueryFileW
            for index in range(query(drop, _HOW_MANY, None, 0)):
                path = ctypes.create_unicode_buffer(query(drop, index, None, 0) + 1)
                query(drop, index, path, len(path))
                self._paths.append(path.value)
            self._shell.DragFinish(drop)
            return 0

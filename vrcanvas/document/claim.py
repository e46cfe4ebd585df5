"""Mark a project as open, for every account that can reach its file, by whatever path.

The mark is a lock on one byte of the file itself, which the system drops if the process dies.
SQLite keeps no data in the page at 1 GiB, and uses only its first 512 bytes for its own locks.
"""

import contextlib
import errno
import os
import struct
import sys
from pathlib import Path

from vrcanvas.errors import UserError

BYTE = 2**30 + 512

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        os.lseek(descriptor, BYTE, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock(descriptor: int) -> None:
        """The lock is the descriptor's. An ordinary one would go whenever SQLite closed a file."""
        if sys.platform == "darwin":
            command = 90  # F_OFD_SETLK, which not every Python names there
            request = struct.pack("qqihh", BYTE, 1, 0, fcntl.F_WRLCK, os.SEEK_SET)
        else:
            command = fcntl.F_OFD_SETLK
            request = struct.pack("hhqqi4x", fcntl.F_WRLCK, os.SEEK_SET, BYTE, 1, 0)
        fcntl.fcntl(descriptor, command, request)


class Claim:
    """Keeps other studios out of a project until it is released. Raises if one has it already."""

    def __init__(self, path: Path) -> None:
        self._descriptor: int | None = None
        try:
            self._descriptor = os.open(path, os.O_RDWR)
        except OSError:
            return  # what we cannot write to, we cannot harm
        try:
            _lock(self._descriptor)
        except OSError as error:
            # Any other error is a disk with no locks. There the file's stamp shows a second writer.
            if error.errno in (errno.EAGAIN, errno.EACCES):
                self.release()
                raise UserError(
                    f"{path}: it is open in another vrcanvas; close that one first"
                ) from None

    @property
    def held(self) -> bool:
        return self._descriptor is not None

    def release(self) -> None:
        if self._descriptor is not None:
            with contextlib.suppress(OSError):
                os.close(self._descriptor)
            self._descriptor = None

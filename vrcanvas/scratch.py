"""Scratch files, in which an output is made before it takes its name."""

import contextlib
import functools
import os
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

ABANDONED = 3600  # seconds since a scratch file was last written to


def hidden_name(folder: Path) -> Path:
    return folder / f".vrcanvas-{uuid.uuid4().hex[:12]}.part"


@functools.cache
def _sweep(folder: Path) -> None:
    """Clear away what killed writers left. Once a folder is enough, however long a batch is."""
    for path in folder.glob(".vrcanvas-*.part*"):
        with contextlib.suppress(OSError):
            if time.time() - path.stat().st_mtime > ABANDONED:
                path.unlink()


def is_nameless(scratch: Path) -> bool:
    return scratch.is_symlink()


@contextlib.contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """A path, for this process alone, to an empty file on a folder's disk.

    Where the system allows it, as Linux does, the file has no name, so a kill leaves nothing.
    """
    _sweep(folder)
    with contextlib.ExitStack() as cleanup:
        try:
            descriptor = os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666)
        except (AttributeError, OSError):
            path = hidden_name(folder)
            path.touch(exist_ok=False)
            cleanup.callback(path.unlink, missing_ok=True)
        else:
            cleanup.callback(os.close, descriptor)
            path = Path(f"/proc/self/fd/{descriptor}")
        yield path


def put_in_place(scratch: Path, target: Path) -> None:
    """In one step, so that the target is never missing or half written."""
    if not is_nameless(scratch):
        scratch.replace(target)
        return
    name, folder = hidden_name(target.parent), os.open(target.parent, os.O_PATH)
    try:
        # Only when it is given a folder's descriptor does Python follow the link in /proc.
        os.link(scratch, name.name, dst_dir_fd=folder)
        name.replace(target)
    finally:
        os.close(folder)
        name.unlink(missing_ok=True)

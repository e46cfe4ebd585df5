"""Write a file whole or not at all, and never over an input, a project or a recording."""

import contextlib
import os
import shutil
import stat
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

from vrcanvas import scratch
from vrcanvas.errors import UserError, reason

PROJECT, RECORDING = ".vrcanvas", ".input"
PROJECT_MARK, PROJECT_MARK_AT = b"VRCV", 68  # SQLite's application id, and its place in the file
RECORDING_FORMAT = "vrcanvas-input"

# The device and inode of each file that the running command reads. None outside a command.
_inputs: ContextVar[set[tuple[int, int]] | None] = ContextVar("inputs", default=None)


@contextlib.contextmanager
def protecting_inputs() -> Iterator[None]:
    """Within this, no file that has been given to `note_input` can be replaced."""
    token = _inputs.set(set())
    try:
        yield
    finally:
        _inputs.reset(token)


def note_input(path: Path) -> None:
    if (inputs := _inputs.get()) is not None:
        with contextlib.suppress(OSError):  # its reader says what is wrong with it
            status = path.stat()
            inputs.add((status.st_dev, status.st_ino))


def _kind_of_work(path: Path) -> str | None:
    """By its contents too, since a link or a slip can give it any name."""
    suffix, head = path.resolve().suffix.lower(), b""
    with contextlib.suppress(OSError), path.open("rb") as file:
        head = file.read(128)
    if suffix == PROJECT or head.startswith(PROJECT_MARK, PROJECT_MARK_AT):
        return "a project"
    if suffix == RECORDING or f'"{RECORDING_FORMAT}"'.encode() in head:
        return "a recording"
    return None


def require_replaceable(path: Path) -> None:
    """Raise if there is a file at `path` that no output may replace."""
    if not os.path.isfile(path):  # noqa: PTH113 (it raises nothing, whatever the name is)
        return
    status = path.stat()
    if status.st_size and (kind := _kind_of_work(path)):
        raise UserError(f"{path}: this is {kind}, which is never replaced; choose another name")
    if (status.st_dev, status.st_ino) in (_inputs.get() or ()):
        raise UserError(
            f"{path}: this command reads that file, so it cannot replace it; choose another name"
        )


def _copy_permissions(model: Path, new: Path) -> None:
    """As far as the disk has them and this account may set them."""
    with contextlib.suppress(OSError, AttributeError):
        status = model.stat()
        os.chown(new, -1, status.st_gid)
        os.chown(new, status.st_uid, -1)
    with contextlib.suppress(OSError):
        shutil.copystat(model, new)  # the mode, and any access control list
        os.utime(new)


@contextlib.contextmanager
def replacing(path: Path, *, like: Path | None = None, confirmed: bool = False) -> Iterator[Path]:
    """Yield a scratch file that becomes `path` only if the block succeeds.

    It keeps the permissions of a file that it replaces; a new one takes those of `like`.
    Only when the user has `confirmed` it does it replace a project.
    """
    target = Path(os.path.realpath(path))  # write through a link rather than over it
    try:
        if not target.parent.is_dir():
            raise UserError(f"{path}: the folder {path.parent} does not exist; make it first")
        if target.exists() and not target.is_file():
            raise UserError(f"{path}: this is a folder or a device; give a file name")
        if not confirmed:
            require_replaceable(path)
        with scratch.scratch_file(target.parent) as new:
            yield new
            with new.open("rb+") as written:
                os.fsync(written.fileno())
            if not confirmed:  # a long job may have read it, or someone made it, meanwhile
                require_replaceable(path)
            if target.exists():
                _copy_permissions(target, new)
            elif like:
                _copy_permissions(like, new)
                with contextlib.suppress(OSError):  # a copy of a read-only file is for working in
                    new.chmod(new.stat().st_mode | stat.S_IWUSR)
            scratch.put_in_place(new, target)
    except OSError as error:
        raise UserError(f"{path}: cannot write it ({reason(error)}); try another place") from error

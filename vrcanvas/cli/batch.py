"""Which files a folder's conversion reads, and which it writes."""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from vrcanvas import files, writing
from vrcanvas.console import say
from vrcanvas.editor.tasks import find_motion_files
from vrcanvas.errors import UserError


def _inode(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


class Batch:
    """The motion files in a folder, apart from those that this same conversion wrote there.

    Nothing in a file says whether it is a source or last time's output. So each output within the
    folder gets a receipt in the data folder: an empty file, named after all that identifies it.
    """

    def __init__(self, folder: Path, output: Path, form: str | None) -> None:
        """`form` is the format that was asked for, if any was."""
        self._folder, self._conversion = folder, (folder.resolve(), output.resolve(), form)
        self.written: set[tuple[int, int]] = set()  # not by name: some disks ignore letter case
        listing = find_motion_files([str(folder)])
        if not listing["files"]:
            raise UserError(listing["problems"][0])
        for problem in listing["problems"]:
            say(f"warning: {problem}")
        self._sources = [path for path in map(Path, listing["files"]) if not self._is_output(path)]
        if not self._sources:
            raise UserError(f"{folder}: it holds only what this command wrote; name the sources")
        for path in self._sources:
            writing.note_input(path)

    def __iter__(self) -> Iterator[Path]:
        for number, path in enumerate(self._sources, start=1):
            say(f"{number} of {len(self._sources)}: {path.relative_to(self._folder)}")
            yield path

    def _receipt(self, path: Path) -> Path:
        status = path.stat()
        facts = (*self._conversion, path.resolve(), status.st_size, status.st_mtime_ns)
        name = hashlib.sha256(os.fsencode("\n".join(map(str, facts)))).hexdigest()[:32]
        return files.data_folder() / "converted" / name

    def _is_output(self, path: Path) -> bool:
        try:
            return self._receipt(path).exists()
        except OSError:
            return False

    @contextlib.contextmanager
    def replacing(self, target: Path) -> Iterator[None]:
        """Around the writing of one output."""
        if target.exists() and _inode(target) in self.written:
            raise UserError(f"{target}: two files of this batch have that name; rename one of them")
        writing.require_replaceable(target)
        old = self._receipt(target) if self._is_output(target) else None
        yield
        self.written.add(_inode(target))
        # Without its receipt, the next run only refuses to replace the file.
        with contextlib.suppress(OSError):
            if old:
                old.unlink()
            if target.resolve().is_relative_to(self._folder.resolve()):
                receipt = self._receipt(target)
                receipt.parent.mkdir(parents=True, exist_ok=True)
                receipt.touch()

"""Choose the moments at which an open project's versions are kept, and keep them on a thread."""

import contextlib
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from vrcanvas.document import database, versions
from vrcanvas.document.claim import Claim
from vrcanvas.document.codec import Codec, Records
from vrcanvas.document.project_file import ProjectFile
from vrcanvas.document.rows import Address, StoredRow
from vrcanvas.document.untitled import EDITED
from vrcanvas.document.versions import Version
from vrcanvas.errors import MALFORMED, UserError

PAUSE = 2.0  # seconds; an edit after so long a rest is a new thought, and may be a slip
LONGEST_GAP = 300.0  # seconds of unbroken editing between versions
_BREATH = 0.001  # seconds between records, in which frames have the GIL to themselves


class VersionKeeper:
    """Keeps a project as it was before each deletion, at each pause in editing, and at its end."""

    def __init__(self, codec: Codec, report: Callable[[str], object]) -> None:
        self._codec, self._schema, self._report = codec, codec.schema, report
        self.count = 0  # of the versions that it has kept
        self._thread = ThreadPoolExecutor(1, "versions")
        self._edited = self._failed = False
        self._last_edit = self._last_kept = -math.inf
        # The thread's own: the version that it kept last, and its records.
        self._latest: tuple[Path, int, dict[Address, Any]] | None = None

    def before(self, changed: Records, file: ProjectFile, contents: Records) -> None:
        """Called with each frame's changes, before they are made to `contents`."""
        edits = {at: value for at, value in changed.items() if self._schema.is_edit(at[0])}
        if not edits or not (EDITED in contents or EDITED in changed):
            return
        now = time.monotonic()
        lost = Counter(at[0] for at, value in edits.items() if value is None and at in contents)
        due = now - self._last_edit > PAUSE or now - self._last_kept > LONGEST_GAP
        if lost or due:
            self.keep(file, contents, self._schema.holdings(lost) or ("something" if lost else ""))
            self._last_kept = now
        self._last_edit, self._edited = now, True

    def keep(self, file: ProjectFile, contents: Records, deleted: str = "") -> None:
        version = Version(0, file.path, file.identity, time.time(), "", deleted)
        self._thread.submit(self._keep, version, dict(contents), self._codec)

    def restart(self, codec: Codec) -> None:
        """An earlier version, which this codec has read, takes the place of the contents."""
        self._codec, self._edited, self._last_edit = codec, True, -math.inf

    def keep_before_restoring(self, file: ProjectFile, contents: Records, codec: Codec) -> None:
        """Waits until it is done, and raises if it cannot be."""
        version = Version(0, file.path, file.identity, time.time(), "", versions.LATER_WORK)
        if not self._thread.submit(self._keep, version, dict(contents), codec).result():
            raise OSError("the work from before the restoring cannot be kept as a version")

    def keep_replaced(self, path: Path) -> None:
        """Keep whatever project is at a path that Save as is about to write to."""
        with contextlib.suppress(UserError):
            Claim(path).release()
            loaded = database.load(path, self._schema, on_demand=True)
            version = Version(0, path, loaded.about.identity, time.time(), "", versions.EVERYTHING)
            self._thread.submit(self._keep, version, loaded.contents(), loaded.codec)

    def close(self, file: ProjectFile, contents: Records) -> None:
        if self._edited:
            self.keep(file, contents)
        self._thread.shutdown()

    def _keep(self, version: Version, contents: dict[Address, Any], codec: Codec) -> bool:
        contents = {
            at: value for at, value in contents.items() if not self._schema.is_unfinished(at[0])
        }
        contents |= codec.models_in(contents)
        version = version._replace(
            holdings=self._schema.holdings(Counter(kind for kind, _ in contents))
        )
        try:
            try:
                number = self._add(version, contents, codec)
            except versions.Outdated:
                self._latest = None
                number = self._add(version, contents, codec)
        except UserError as error:
            if not self._failed:
                self._report(f"Earlier versions are not being kept. {error}")
            self._failed = True
        else:
            self._latest, self._failed = (version.path, number, contents), False
            self.count += 1
        return not self._failed

    def _add(self, version: Version, contents: dict[Address, Any], codec: Codec) -> int:
        after, earlier = None, dict[Address, Any]()
        if self._latest and self._latest[0] == version.path:
            _, after, earlier = self._latest

        def changed() -> Iterator[StoredRow]:
            for address, value in contents.items():
                if earlier.get(address) is not value:
                    with contextlib.suppress(*MALFORMED):  # saving has said so already
                        yield codec.row_of(address, value)
                    time.sleep(_BREATH)

        return versions.add(version, changed(), earlier.keys() - contents.keys(), after)

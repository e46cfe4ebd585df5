"""A Blender that never ends, and a studio that does not wait for it."""

import contextlib
import sys
import time

import pytest

from tests.support import studios

fcntl = pytest.importorskip("fcntl", reason="needs POSIX's locks, signals and scripts")

BLENDER = """
import fcntl, os, pathlib, sys, time
folder = pathlib.Path(__file__).parent
with open(folder / "alive", "w") as alive:
    fcntl.flock(alive, fcntl.LOCK_EX)
    (folder / "parent").write_text(str(os.getppid()))
    (folder / "began").touch()
    while not (folder / "go").exists():
        time.sleep(0.01)
if sys.argv[1:]:
    pathlib.Path(sys.argv[-2]).write_text("an FBX")
"""


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


class StandInBlender:
    """A program that does not end until it is released."""

    def __init__(self, folder):
        folder.mkdir()
        self._folder, self.path = folder, folder / "blender"
        self.path.write_text(f"#!{sys.executable}{BLENDER}")
        self.path.chmod(0o755)

    def began(self):
        return (self._folder / "began").exists()

    def ended(self):
        with (self._folder / "alive").open() as alive, contextlib.suppress(BlockingIOError):
            fcntl.flock(alive, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        return False

    def worker(self):
        """The id of the process that started it."""
        return int((self._folder / "parent").read_text())

    def release(self):
        (self._folder / "go").touch()


@contextlib.contextmanager
def held_up(blender, **options):
    """A live studio whose hands do not wait for jobs, since one of them will not end."""
    with studios.live(**options) as hands:
        hands.settle = lambda: hands.wait(0.1)
        try:
            yield hands
        finally:
            blender.release()


def export_fbx(hands, name):
    studios.export(hands, name, "fbx")

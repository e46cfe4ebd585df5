import importlib
import sys

import pytest

from tests.support import needs, studios
from vrcanvas.app import processes
from vrcanvas.motion import builtin


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test reads the user's settings or leaves untitled work behind."""
    for kind in ("CONFIG", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / ".home" / kind.lower()))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / ".home"))


@pytest.fixture(autouse=True)
def quick_workers(request, monkeypatch):
    if sys.platform == "linux" and request.path.parent.name != "app":
        forked = importlib.import_module("tests.support.forked_workers")
        monkeypatch.setattr(processes, "CONTEXT", forked)


@pytest.fixture(scope="session")
def clips():
    return {clip.name: clip for clip in builtin.clips()}


@pytest.fixture(scope="session")
def data():
    return needs.shared() / "data"


@pytest.fixture(scope="session")
def checker():
    return needs.check_motion()


@pytest.fixture(params=["mouse", "ray", "touch"])
def hands(request, tmp_path):
    return studios.started(request.param, tmp_path)


@pytest.fixture
def mouse(tmp_path):
    return studios.started("mouse", tmp_path)


@pytest.fixture
def ray(tmp_path):
    return studios.started("ray", tmp_path)


def pytest_collection_modifyitems(items):
    """The longest files start first, so that no core is left alone with one at the end."""
    first = ("test_openxr", "test_shipping", "test_days", "test_trust", "test_desk", "test_screens")
    items.sort(key=lambda item: item.path.stem not in first)

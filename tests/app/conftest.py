import pytest

from vrcanvas.formats.fbx import writer as fbx


@pytest.fixture
def blender(tmp_path, monkeypatch):
    stand_in = pytest.importorskip("tests.app.slow_jobs").StandInBlender(tmp_path / ".blender")
    monkeypatch.setenv(fbx.VARIABLE, str(stand_in.path))
    monkeypatch.chdir(tmp_path)
    yield stand_in
    stand_in.release()

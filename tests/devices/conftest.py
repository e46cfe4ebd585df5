"""The stand-in for SteamVR."""

import pytest

from tests.support import needs


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    needs.programs("gcc")
    from tests.support import steamvr

    folder = tmp_path_factory.mktemp("steamvr")
    return folder, steamvr.build(folder)


@pytest.fixture
def runtime(installation, monkeypatch, tmp_path):
    from tests.support.steamvr import SteamVr

    for name in ("VR_OVERRIDE", "VR_CONFIG_PATH", "VR_LOG_PATH"):
        monkeypatch.setenv(name, str(installation[0]))
    monkeypatch.chdir(tmp_path)
    stand_in = SteamVr(installation[1])
    yield stand_in
    assert not stand_in.failures, stand_in.failures[0]

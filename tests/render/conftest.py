import pytest

from tests.support import viewers


@pytest.fixture(scope="module")
def ours():
    with viewers.ours() as draw:
        yield draw

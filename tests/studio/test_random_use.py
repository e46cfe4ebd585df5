import contextlib

import pytest

from tools.random_use import Evening
from vrcanvas import settings
from vrcanvas.render.graphics import Graphics


@pytest.mark.parametrize("seed", range(6))
def test_nothing_breaks_it_can_be_stored_and_undo_takes_it_all_back(tmp_path, seed):
    with contextlib.closing(Graphics(settings.read(), windowed=False)) as graphics:
        evening = Evening(tmp_path, seed, graphics)
        for _ in range(500):
            evening.move()
        evening.end()
    assert len(evening.edits) >= 6


@pytest.mark.parametrize("seed", range(2))
def test_nor_does_anything_break_a_shot(tmp_path, seed):
    with contextlib.closing(Graphics(settings.read(), windowed=False)) as graphics:
        evening = Evening(tmp_path, seed, graphics, in_shot=True)
        for _ in range(250):
            evening.move()
        evening.end()
    assert len(evening.edits) >= 12

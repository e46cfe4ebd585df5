import contextlib

import pytest
from vrcanvas.editor.layout_keeper import LayoutKeeper

from tests.support import engines
from tools.random_use import Evening
from vrcanvas import settings
from vrcanvas.controls.state import Key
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
def test_a_board_that_would_be_kept_is_the_one_that_would_be_drawn(tmp_path, seed, monkeypatch):
    keep, compared = LayoutKeeper.keep, []

    def comparing(keeper, ui, state):
        before = keeper._kept
        keep(keeper, ui, state)
        if before and keeper._kept and before[0] == state:
            assert before[1].widgets == ui.widgets
            compared.append(evening.hands.seat.tab)

    with contextlib.closing(Graphics(settings.read(), windowed=False)) as graphics:
        evening = Evening(tmp_path, seed, graphics)
        monkeypatch.setattr(LayoutKeeper, "restore", lambda *_: False)
        monkeypatch.setattr(LayoutKeeper, "keep", comparing)
        for move in range(250):
            evening.move()
            if move % 10 == 9:  # or the pointer would seldom be off the palette's tab
                engines.unlock(evening.hands)
                evening.hands.frame(Key("1"))
                evening.hands.glide([(-200, -200)] * 4)
    assert "clips" in compared

"""The panels' toolkit: icons, names that are shortened, numbers with units, and faults."""

import ast
import random
from pathlib import Path

import pytest
from imgui_bundle.immapp import icons_fontawesome_6
from PIL import ImageFont

import vrcanvas
from tests.support import engines
from tests.support.studios import line, names, notices
from vrcanvas.editor.panels.timeline import TimelinePanel, tick_step
from vrcanvas.editor.ui import fonts, quantities
from vrcanvas.instruments.canvas.records import CURVES


def test_every_icon_named_in_the_source_is_drawn_by_the_icon_font():
    letters, named = ImageFont.truetype(fonts.LETTERS, 24), set()
    for path in Path(vrcanvas.__file__).parent.rglob("*.py"):
        if "editor.ui" in (source := path.read_text("utf-8")) or "Action(" in source:
            nodes = ast.walk(ast.parse(source))
            named |= {n.value for n in nodes if isinstance(n, ast.Constant) and "-" in str(n.value)}
    icons = [
        name
        for name in named
        if hasattr(icons_fontawesome_6, f"ICON_FA_{str(name).upper().replace('-', '_')}")
    ]
    missing = bytes(letters.getmask("\U0010fffd"))
    assert len(icons) > 40
    assert [name for name in icons if bytes(letters.getmask(fonts.icon(name))) != missing] == []


def test_a_number_is_read_back_as_it_is_shown():
    dice = random.Random(20)
    for _ in range(500):
        step, unit = (
            dice.choice([0.01, 0.05, 0.1, 0.5, 1, 5]),
            dice.choice(["", "s", "°", "%", "bpm"]),
        )
        value = round(dice.randint(-400, 400) * step, 6)
        assert quantities.parse(quantities.shown(value, step, unit), "It", -2e3, 2e3, unit) == value


@pytest.mark.parametrize(
    ("typed", "unit", "value"),
    [("6 ft", "m", 1.8288), ("-10in", "cm", -25.4), ("1 RAD", "°", 57.29578), ("50%", "×", 0.5)],
)
def test_units_are_converted(typed, unit, value):
    assert quantities.parse(typed, "It", -100, 100, unit) == pytest.approx(value)


@pytest.mark.parametrize(
    ("seconds", "ticks", "step"), [(3.7, 10, 0.5), (0.02, 8, 0.005), (600, 4, 200)]
)
def test_a_ruler_has_round_figures(seconds, ticks, step):
    assert tick_step(seconds, ticks) == pytest.approx(step)


@pytest.mark.parametrize("name", ["a##b", "take ###2", "100% %s %n", "x" * 200])
def test_any_name_stays_text(mouse, name):
    mouse.enter("rename", name)
    assert names(mouse)[0] == name and name in [widget.text for widget in mouse.shown("title")]
    mouse.choose("run")
    assert mouse.draw(name, line()) in mouse.document[CURVES]


def test_a_fault_in_a_panel_leaves_them_all_working(mouse, monkeypatch):
    def broken(self, ui):
        with ui.scrolling("inner"), ui.table("rows", (1, 1)):
            raise ZeroDivisionError

    engines.contain_faults(mouse)
    with monkeypatch.context() as patch:
        patch.setattr(type(mouse.canvas), "draw_board", broken)
        mouse.wait(0.2)
        patch.setattr(TimelinePanel, "_draw_ruler", broken)
        with pytest.raises(ZeroDivisionError):  # the frame loop catches this one
            mouse.frame()
    mouse.wait(0.2)
    assert "ZeroDivisionError" in notices(mouse)
    assert mouse.draw("walk", line()) in mouse.document[CURVES]

"""Chinese, Japanese and Korean names are drawn in the system's fonts, where it has any."""

import numpy as np
import pytest

import vrcanvas
from tests.support import needs, studios
from vrcanvas import settings
from vrcanvas.app import pictures
from vrcanvas.engine import system_fonts
from vrcanvas.render import ink, theme
from vrcanvas.render.lettering import SHEET, Lettering, Style

PAIRS = [("步", "跑"), ("あ", "ぬ"), ("걷", "춤")]  # a font that lacks two letters draws them alike


@pytest.fixture
def with_fonts():
    if not system_fonts.fallbacks():
        needs.missing("needs a font for Chinese, Japanese and Korean")


@pytest.fixture
def without_fonts(monkeypatch):
    monkeypatch.setattr(system_fonts, "fallbacks", tuple)


def drawn(letters, letter):
    """Its pixels on the sheet of glyphs."""
    (quad,) = letters.set(letter, (0, 0, 99, 99), Style(20, theme.TEXT))
    (left, top), _, (right, bottom), _ = (SHEET * quad[:, ink.WITHIN]).round().astype(int)
    sheet = np.frombuffer(letters.texture.get_ram_image(), np.uint8).reshape(SHEET, SHEET)
    return sheet[top:bottom, left:right]


def differ_on_the_sheet(first, second):
    letters = Lettering()
    return not np.array_equal(drawn(letters, first), drawn(letters, second))


def differ_on_a_panel(hands, first, second):
    hands.click("save-as")
    seen = []
    for letter in (first, second):
        hands.key("ctrl+a")
        hands.type(letter)
        hands.tap(hands.spot_on("path", 0.99))  # which takes the cursor out of the name
        x, y, width, height = map(int, hands.showing("field").rect)
        picture = pictures.of_studio(hands.studio, settings.read(), (1600, 900))
        seen.append(picture[y : y + height, x : x + width])
        hands.click("field")
        hands.wait(0.1)
    return not np.array_equal(*seen)


@pytest.mark.parametrize("pair", PAIRS)
def test_each_language_has_its_own_letters(with_fonts, mouse, pair):
    assert differ_on_the_sheet(*pair) and differ_on_a_panel(mouse, *pair)


def test_with_no_such_font_a_name_is_whole_though_its_letters_look_alike(
    without_fonts, tmp_path, clips
):
    vrcanvas.save(clips["walk"], tmp_path / "歩く.bvh")
    hands = studios.started("mouse", tmp_path, [tmp_path / "歩く.bvh"])
    assert studios.names(hands) == ["歩く"]
    assert not differ_on_the_sheet(*PAIRS[0]) and not differ_on_a_panel(hands, *PAIRS[0])


def test_a_note_with_no_spaces_wraps_between_its_letters(with_fonts):
    quads = Lettering().set("ゆっくり歩いて止まる", (0, 0, 110, 60), Style(20, theme.TEXT, lines=2))
    bottoms = quads[:, 2, ink.OFFSET][:, 1]
    assert len(quads) == 10 and bottoms[5:].min() > bottoms[:5].max() + 15

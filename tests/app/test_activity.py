"""Notices can be read again in the Activity panel, and the bell counts unread errors."""

import itertools

import pytest

from tests.support import studios
from tools.pointing import OnPanel
from vrcanvas.controls.state import Scroll
from vrcanvas.engine.notices import MOST_LOGGED, Notice

LONG = "walk.bvh: line 12: the file ends in the middle of its hierarchy; " * 3


def listed(hands):
    return [(line.text, line.on, line.detail) for line in hands.shown("earlier notice")]


@pytest.mark.parametrize("style", ["mouse", "ray", "touch"])
def test_the_bell_counts_errors_and_opens_them_after_they_have_gone(tmp_path, style):
    hands = studios.started(style, tmp_path)
    hands.frame(Notice("Exported walk"), Notice(LONG, True))
    hands.time += 150
    hands.wait(0.2)
    assert not hands.shown("notice") and hands.showing("bell").text == "1"
    hands.frame(Notice("Deleted run"))
    hands.click("bell")
    hands.wait(0.2)
    assert listed(hands) == [
        ("Deleted run", False, "Just now"),
        (LONG, True, "2 min ago"),
        ("Exported walk", False, "2 min ago"),
    ]
    rects = [line.rect for line in hands.shown("earlier notice")]
    assert rects[1].height > 1.5 * rects[0].height
    assert all(upper.bottom < lower.y for upper, lower in itertools.pairwise(rects))
    assert not any(widget.name == "bell" and widget.text for widget in hands.widgets)

    hands.click("clear-notices")
    assert not listed(hands)


def test_a_repeated_notice_is_counted_and_the_oldest_make_room(tmp_path):
    hands = studios.started("mouse", tmp_path)
    hands.frame(*(Notice(f"Fault {number}", True) for number in range(MOST_LOGGED + 50)))
    hands.frame(*[Notice("The glove is lost")] * 500)
    hands.wait(0.1)
    assert hands.showing("bell").text == str(MOST_LOGGED - 1)
    hands.click("bell")
    assert listed(hands)[0] == ("The glove is lost", False, "Just now · 500 times in all")
    assert len(listed(hands)) < 20  # only those in view are laid out
    hands.point(OnPanel(*hands.shown("earlier notice")[2].rect.centre))
    for _ in range(3):
        hands.frame(Scroll(-100))
        hands.wait(0.1)
    assert listed(hands)[-1][0] == "Fault 51"

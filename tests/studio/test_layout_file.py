"""layout.json, which keeps a desk's panels where the user has put them."""

import json
import shutil

import pytest

from tests.support import needs, studios
from tools.pointing import OnPanel
from vrcanvas.cli.main import main
from vrcanvas.editor import arrangement

FIXTURE = needs.ROOT / "tests" / "fixtures" / "version-1-layout.json"


@pytest.fixture(autouse=True)
def with_a_folder_for_settings():
    arrangement.user_file().parent.mkdir(parents=True)


def panels(hands):
    hands.wait(0.2)
    return {panel.detail: panel.rect for panel in hands.shown("panel")}


def test_a_closed_panel_and_a_dragged_edge_are_there_at_the_next_start():
    with studios.live() as hands:
        hands.click("panel:scene")
        usual = panels(hands)["library"]
        x, y = usual.right + 1, usual.centre[1]
        hands.drag([OnPanel(x + step, y) for step in range(0, 101, 20)])
        hands.wait(0.5)
        left = panels(hands)
        assert left["library"].width == pytest.approx(usual.width + 100, abs=2)
    with studios.live() as hands:
        assert panels(hands) == left and "scene" not in left
        hands.click("reset-layout")
        assert panels(hands)["library"] == usual


def test_version_1_is_read():
    shutil.copy(FIXTURE, arrangement.user_file())
    with studios.live() as hands:
        shown = panels(hands)
    assert shown.keys() == {"library", "board", "inspector", "timeline"}
    assert shown["library"].width == pytest.approx(339, abs=1)


DAMAGED = ["{", '{"version": 2}', '{"open_panels": {"animate": 5}}']


@pytest.mark.parametrize("text", [*DAMAGED, FIXTURE.read_text().replace("CentralNode=1", "")])
def test_one_that_cannot_be_used_is_named_and_left_alone(capsys, text):
    arrangement.user_file().write_text(text)
    with studios.live() as hands:
        assert "layout.json: cannot use it" in studios.ever_said(hands) and len(panels(hands)) == 5
        hands.click("panel:scene")
        hands.wait(1)
        hands.settle()
    assert main(["doctor", "--vr", "off", "--json"]) == 1
    assert "layout.json" in json.loads(capsys.readouterr().out)["settings"]["advice"]
    assert arrangement.user_file().read_text() == text

"""Cues and screens, edited from Python with no studio."""

import pytest

from vrcanvas.document.history import Project
from vrcanvas.errors import UserError
from vrcanvas.motion.stance import Stance
from vrcanvas.show import music_box, operations
from vrcanvas.show.capture import Captured
from vrcanvas.show.cue import PlayClip, PlaySound, Send, SetCast, SetValues
from vrcanvas.show.records import AUDIO, CUES, SCREENS

DIM, BRIGHT = (SetValues((("/light/level", level),)) for level in (0.5, 2.0))
FILLED = SetValues((("/light/fill", 1.0),))
MESSAGE = Send("127.0.0.1:9", "/lamp")


@pytest.fixture
def project():
    return Project()


def numbers(project):
    return sorted(cue.number for cue in project.document[CUES].values())


def test_cues_get_free_numbers_and_each_edit_is_one_step(project):
    first, second = operations.add_cue(project), operations.add_cue(project)
    operations.copy_cue(project, first)
    with pytest.raises(UserError, match=r"a cue 1\.5 already"):
        operations.renumber_cue(project, second, "1,50")
    operations.renumber_cue(project, second, "7")
    operations.delete_cue(project, first)
    for expected in (["1.5", "7"], ["1", "1.5", "7"], ["1", "1.5", "2"], ["1", "2"], ["1"], []):
        assert numbers(project) == expected
        project.undo()


def test_an_action_replaces_those_that_it_overrides(project):
    key = operations.add_cue(project)
    for action in (DIM, FILLED, MESSAGE, BRIGHT):
        operations.add_action(project, key, action)
    assert project.document[CUES][key].actions == (FILLED, MESSAGE, BRIGHT)
    operations.remove_action(project, key, 1)
    assert project.document[CUES][key].actions == (FILLED, BRIGHT)


def test_capturing_again_keeps_what_no_capture_holds(project):
    key = operations.add_cue(project, captured=Captured((PlayClip((1,), 2), DIM), []))
    for action in (FILLED, MESSAGE):
        operations.add_action(project, key, action)
    cast = SetCast(((1, Stance()),))
    operations.recapture_cue(project, key, Captured((cast, BRIGHT), []))
    assert project.document[CUES][key].actions == (cast, BRIGHT, FILLED, MESSAGE)


def test_a_new_sound_comes_and_goes_with_its_action(project):
    key = operations.add_cue(project)
    operations.add_new_sound(project, key, music_box.waltz(), "loop")
    (sound,) = project.document[AUDIO]
    assert project.document[CUES][key].actions == (PlaySound(sound, "loop"),)
    project.undo()
    assert not project.document[AUDIO] and not project.document[CUES][key].actions


def test_screens_have_their_own_names_and_a_drag_is_one_step(project):
    first, second = (operations.add_screen(project, "Home") for _ in range(2))
    screens = project.document[SCREENS]
    operations.rename_screen(project, first, "Gauze")
    operations.rename_screen(project, second, "Gauze")
    assert screens[first].name == "Gauze" != screens[second].name
    before = screens[first]
    for gamma in (1.5, 1.6, 1.7):
        operations.change_screen(project, first, before._replace(gamma=gamma), group="a drag")
    assert screens[first].gamma == 1.7
    project.undo()
    assert screens[first] == before


def test_a_new_venue_starts_as_a_copy_and_is_then_its_own(project):
    for _ in range(2):
        operations.add_screen(project, "Home")
    home = operations.screens_at(project, "Home")
    for _ in range(2):
        operations.add_venue(project, "Globe", like="Home")
    operations.share_picture(project, "Globe")
    left, right = operations.screens_at(project, "Globe").values()
    assert left.part[0] == 0 < right.part[0] < left.part[2] < right.part[2] == pytest.approx(1)
    assert operations.screens_at(project, "Home") == home
    assert project.document.state["venue"] == "Globe"

"""The edits of a project's cues and screens. Each is one undo step."""

from typing import Any

from vrcanvas import files
from vrcanvas.document.history import Project
from vrcanvas.engine.screen import Screen, shared_out
from vrcanvas.errors import UserError
from vrcanvas.formats.sound import Sound
from vrcanvas.show.capture import CAPTURED_KINDS, Captured
from vrcanvas.show.cue import (
    Cue,
    CueAction,
    PlaySound,
    SetCast,
    SetScenery,
    SetValues,
    number_after,
    number_of,
)
from vrcanvas.show.records import AUDIO, CUES, SCREENS

CAPTURED_FADE = 2.0  # seconds, of a cue that has just been captured
UNNAMED_SCREEN = "Screen"


def add_cue(project: Project, after: str = "", captured: Captured | None = None) -> int:
    """Just after the cue of that number, or else last. Returns its key."""
    cue, clips = Cue(number_after(project.document[CUES].values(), after)), []
    if captured:
        cue, clips = cue._replace(actions=captured.actions, fade=CAPTURED_FADE), captured.new_clips
    key = project.new_id()
    project.command("add a cue", [*clips, CUES.change(key, cue)])
    return key


def copy_cue(project: Project, key: int) -> int:
    """The copy comes just after it. Returns the copy's key."""
    cues = project.document[CUES]
    copy = cues[key]._replace(number=number_after(cues.values(), cues[key].number))
    copy_key = project.new_id()
    project.command("copy a cue", [CUES.change(copy_key, copy)])
    return copy_key


def delete_cue(project: Project, key: int) -> None:
    project.command("delete a cue", [CUES.change(key, None)])


def edit_cue(project: Project, key: int, **fields: Any) -> None:
    """Set its name, its timing or whether it is armed, by the names of `Cue`'s fields."""
    cue = project.document[CUES][key]
    project.command("edit a cue", [CUES.change(key, cue._replace(**fields))])


def renumber_cue(project: Project, key: int, typed: str) -> None:
    number = number_of(typed)
    if any(cue.number == number for other, cue in project.document[CUES].items() if other != key):
        raise UserError(f"there is a cue {number} already; choose another number")
    edit_cue(project, key, number=number)


def _replaces(new: CueAction, old: CueAction) -> bool:
    if isinstance(new, SetValues) and isinstance(old, SetValues):
        return dict(old.values).keys() <= dict(new.values).keys()
    return isinstance(new, SetCast | SetScenery) and type(new) is type(old)


def add_action(project: Project, key: int, action: CueAction) -> None:
    """It goes last, and takes the place of any that it would wholly override."""
    kept = (old for old in project.document[CUES][key].actions if not _replaces(action, old))
    edit_cue(project, key, actions=(*kept, action))


def add_new_sound(project: Project, key: int, sound: Sound, how: str) -> None:
    """Copy a sound into the project, and have a cue play it."""
    cue, sound_key = project.document[CUES][key], project.new_id()
    cue = cue._replace(actions=(*cue.actions, PlaySound(sound_key, how)))
    project.command("edit a cue", [AUDIO.change(sound_key, sound), CUES.change(key, cue)])


def remove_action(project: Project, key: int, index: int) -> None:
    actions = project.document[CUES][key].actions
    edit_cue(project, key, actions=actions[:index] + actions[index + 1 :])


def recapture_cue(project: Project, key: int, captured: Captured) -> None:
    """It keeps what no capture holds: its sounds, messages, overdubs and other parameters."""
    cue = project.document[CUES][key]
    kept = (
        action
        for action in cue.actions
        if not isinstance(action, CAPTURED_KINDS)
        and not any(_replaces(new, action) for new in captured.actions)
    )
    cue = cue._replace(actions=(*captured.actions, *kept))
    project.command("edit a cue", [*captured.new_clips, CUES.change(key, cue)])


def screens_at(project: Project, venue: str) -> dict[int, Screen]:
    """In the order that they were added."""
    every = sorted(project.document[SCREENS].items())
    return {key: screen for key, screen in every if screen.venue == venue}


def add_screen(project: Project, venue: str) -> int:
    """Returns its key."""
    taken = {screen.name for screen in screens_at(project, venue).values()}
    key, screen = project.new_id(), Screen(venue, files.unused(UNNAMED_SCREEN, taken))
    project.command("add a screen", [SCREENS.change(key, screen)])
    return key


def change_screen(project: Project, key: int, screen: Screen, group: object = None) -> None:
    """The changes of one `group`, such as a drag, share a step."""
    if screen != project.document[SCREENS][key]:
        project.command("change a screen", [SCREENS.change(key, screen)], group)


def rename_screen(project: Project, key: int, name: str) -> None:
    """A name that another of the venue's screens has is given a number."""
    screen = project.document[SCREENS][key]
    neighbours = screens_at(project, screen.venue)
    taken = {other.name for other_key, other in neighbours.items() if other_key != key}
    change_screen(project, key, screen._replace(name=files.unused(name or UNNAMED_SCREEN, taken)))


def remove_screen(project: Project, key: int) -> None:
    project.command("remove a screen", [SCREENS.change(key, None)])


def share_picture(project: Project, venue: str) -> None:
    """Spread the first screen's picture over all of a venue's, with blended overlaps."""
    screens = screens_at(project, venue)
    shared = zip(screens, shared_out(list(screens.values())), strict=True)
    project.command("share a picture", [SCREENS.change(key, screen) for key, screen in shared])


def choose_venue(project: Project, venue: str) -> None:
    """This is saved, but is no undo step."""
    project.set_state("venue", venue)


def add_venue(project: Project, venue: str, like: str) -> None:
    """Choose a venue. If it has no screens yet, it gets copies of another's."""
    copies = [screen._replace(venue=venue) for screen in screens_at(project, like).values()]
    if copies and not screens_at(project, venue):
        project.command("add a venue", [SCREENS.change(project.new_id(), copy) for copy in copies])
    choose_venue(project, venue)


def readdress(project: Project, old: str, new: str, group: object = None) -> None:
    """Have every cue that sets one parameter set another, as when that has been renamed."""

    def moved(action: CueAction) -> CueAction:
        if not isinstance(action, SetValues):
            return action
        return SetValues(tuple((new if at == old else at, value) for at, value in action.values))

    changes = [
        CUES.change(key, cue._replace(actions=actions))
        for key, cue in project.document[CUES].items()
        if (actions := tuple(map(moved, cue.actions))) != cue.actions
    ]
    if changes:
        project.command("edit a cue", changes, group)

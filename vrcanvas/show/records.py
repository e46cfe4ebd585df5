"""The tables and views that a show keeps in a project."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from vrcanvas.controls.parameters import Parameter, Value
from vrcanvas.document.document import Document
from vrcanvas.document.tables import Arrays, Attachments, StoredForm, Table, View, require
from vrcanvas.document.typed_json import from_json, to_json
from vrcanvas.engine import look, screen
from vrcanvas.engine.screen import Screen
from vrcanvas.engine.stored_tracks import SOUND_FORM
from vrcanvas.engine.tracks.roles import name_problem
from vrcanvas.formats.sound import Sound
from vrcanvas.show import cue
from vrcanvas.show.cue import Cue, CueAction

_ACTIONS: dict[str, type[CueAction]] = {  # by the "kind" that each is stored with
    "cast": cue.SetCast,
    "scenery": cue.SetScenery,
    "values": cue.SetValues,
    "play": cue.PlayClip,
    "mix": cue.PlayTracks,
    "hand": cue.HandOver,
    "role": cue.GiveRole,
    "overdub": cue.Overdub,
    "sound": cue.PlaySound,
    "send": cue.Send,
}
_KINDS = {action: kind for kind, action in _ACTIONS.items()}
_UNUSABLE = "it has a value that cannot be used"
_Seconds = Annotated[float, Meta(ge=0, le=cue.LONGEST)]
_Levels = dict[str, Value]  # by address


class _StoredCue(NamedTuple):
    number: str
    name: str = ""
    deeds: tuple[dict[str, Any], ...] = ()  # its actions
    wait: _Seconds = 0.0
    fade: _Seconds = 0.0
    follow: str = ""
    after: _Seconds = 0.0
    armed: bool = True


def _store_cue(record: Cue) -> tuple[_StoredCue, Arrays]:
    fields = record._asdict()
    actions = (
        {"kind": _KINDS[type(action)], **to_json(action)} for action in fields.pop("actions")
    )
    return _StoredCue(**fields, deeds=tuple(actions)), {}


def _known_values(values: Any, find_parameter: Callable[[str], Parameter]) -> Iterator[Any]:
    """Those pairs of an address and a value whose parameter is known."""
    for address, value in values:
        try:
            parameter = find_parameter(address)
        except KeyError:
            continue
        require(parameter.parse(str(value)) == value, _UNUSABLE)
        yield address, value


def _restore_action(fields: dict[str, Any], attachments: Attachments) -> CueAction:
    action = from_json(_ACTIONS[fields["kind"]], fields)
    match action:
        case cue.SetValues(values):
            return cue.SetValues(tuple(_known_values(values, attachments.find_parameter)))
        case cue.HandOver(performers):
            require(performers, _UNUSABLE)
        case cue.GiveRole(_, _, player):
            require(not (player and name_problem(player, False)), _UNUSABLE)
        case cue.Overdub(_, _, seconds):
            require(0 < seconds <= cue.LONGEST, _UNUSABLE)
        case cue.PlaySound(_, how):
            require(how in cue.SOUNDINGS, _UNUSABLE)
        case cue.Send(to, address):
            require(cue.send_of(f"{to} {address}")[:2] == (to, address), _UNUSABLE)
    return action


def _restore_cue(stored: _StoredCue, attachments: Attachments) -> Cue:
    """An action of an unknown kind is left out here. The codec keeps it in the file."""
    require(stored.number == cue.number_of(stored.number), _UNUSABLE)
    require(stored.follow in cue.FOLLOWS, _UNUSABLE)
    fields = stored._asdict()
    known = [action for action in fields.pop("deeds") if action["kind"] in _ACTIONS]
    return Cue(**fields, actions=tuple(_restore_action(action, attachments) for action in known))


def _clips_of_cue(record: Cue) -> Iterator[int]:
    for action in record.actions:
        if isinstance(action, cue.PlayClip):
            yield action.clip
        elif isinstance(action, cue.HandOver):
            yield action.understudy


def checked_screen(record: Screen) -> Screen:
    require(record.camera in screen.CAMERAS and record.backdrop in ("", *look.BACKDROPS), _UNUSABLE)
    require(all(len(quad) == 4 for quad in (record.corners, *record.masks)), _UNUSABLE)
    require(screen.is_convex(record.corners) and len(record.masks) <= screen.MOST_MASKS, _UNUSABLE)
    for left, top, right, bottom in (record.area, record.part):
        require(0 <= left < right <= 1 and 0 <= top < bottom <= 1, _UNUSABLE)
    sizes = (record.gamma, record.shot.distance, record.shot.view, *record.size[:2])
    require(min(sizes) > 0 and 0 <= record.monitor <= screen.MOST_MONITORS, _UNUSABLE)
    return record


def _require_cue_number(number: str) -> None:
    require(not number or number == cue.number_of(number), _UNUSABLE)


def _checked_position(position: list[Any]) -> list[Any]:
    _require_cue_number(position[0])
    _require_cue_number(position[3])
    return position


def _checked_progress(progress: list[Any]) -> list[Any]:
    reached, pending, *_, backdrop = progress
    _require_cue_number(reached)
    require({why for _, _, why in pending} <= {"fired", "follows", "followed"}, _UNUSABLE)
    require(len(backdrop) in (0, len(look.BACKDROPS["black"])), _UNUSABLE)
    return progress


_CUE_FORM = StoredForm(_StoredCue, _store_cue, _restore_cue)
_Progress = tuple[str, list[tuple[str, float, str]], bool, bool, _Levels, _Levels, list[float]]

CUES = Table("cues", int, Cue, form=_CUE_FORM, uses=_clips_of_cue, noun="cue")
AUDIO = Table("audio", int, Sound, form=SOUND_FORM)  # that cues play
SCREENS = Table("screens", int, Screen, checked=checked_screen, noun="screen")  # of every venue

TABLES = (CUES, AUDIO, SCREENS)
VIEWS = (
    View("cue", tuple[str, bool, bool, str], checked=_checked_position),
    View("show", _Progress, checked=_checked_progress),
    View("venue", str),
)


def is_staged(document: Document) -> bool:
    """Whether a project has been made for an audience, whose camera stays as it is set."""
    return bool(document[CUES] or document[SCREENS])

"""Events as a recording holds them: a name, and then JSON values."""

import base64
from pathlib import Path
from typing import Any

import numpy as np

from vrcanvas.controls import fingers, player_input, setup, signals, voice
from vrcanvas.controls.state import SIDES, Key, KeyUp, Modifiers, Scroll, Text, WindowSize
from vrcanvas.document import database
from vrcanvas.document.schema import Schema
from vrcanvas.editor import arrangement, messages
from vrcanvas.editor.messages import Event
from vrcanvas.engine.notices import Notice
from vrcanvas.jobs import Began, Finished, Progress
from vrcanvas.kernels import Array
from vrcanvas.motion.builtin import avatar
from vrcanvas.motion.voice.visemes import VISEMES

MOST_NOTCHES, MOST_PIXELS = 100, 32768
_NUMBER, _NAME = (int, float), (str, type(None))
_EVENTS: dict[str, tuple[Any, tuple[Any, ...]]] = {  # each kind, and the types of its values
    "key": (Key, (str,)),
    "key-up": (KeyUp, (str,)),
    "text": (Text, (str,)),
    "scroll": (Scroll, (_NUMBER,)),
    "modifiers": (Modifiers, (list,)),
    "window": (WindowSize, (int, int)),
    "layout": (messages.LayoutFile, (str,)),
    "open": (messages.Open, (list, _NAME, _NAME)),
    "opened": (messages.Opened, (_NAME, str)),
    "first-run": (messages.FirstRun, ()),
    "perform": (messages.Perform, (str, bool)),
    "named": (messages.Named, (str,)),
    "offer": (messages.Offer, (list,)),
    "notice": (Notice, (str, bool)),
    "finished": (Finished, (int, object, _NAME)),
    "began": (Began, (int, str)),
    "progress": (Progress, (int, (*_NUMBER, type(None)))),
    "versions": (messages.VersionsChanged, ()),
    "saving": (messages.Saving, (bool,)),
    "rescuing": (messages.Rescuing, (bool,)),
    "picked": (messages.Picked, (str,)),
    "file-dialogs": (messages.FileDialogs, ()),
    "chosen": (messages.FilesChosen, (list,)),
    "dropped": (messages.Dropped, (list,)),
    "recent": (messages.Recent, (list,)),
    "tracker": (signals.Tracker, (str, (list, type(None)), (list, type(None)))),
    "fingers": (signals.Fingers, (str, str, str)),
    "body": (signals.BodyPose, (str, list, str, list)),
    "reading": (signals.Reading, (str, _NUMBER)),
    "voice": (voice.VoiceBlock, (_NUMBER, list, _NUMBER, _NUMBER, str)),
    "microphone": (voice.MicrophoneState, (str, str, list, _NUMBER)),
    "microphone-switch": (voice.MicrophoneSwitch, (bool,)),
    "player": (player_input.PlayerNews, (str, bool)),
    "playing": (player_input.PlayerInput, (str, _NUMBER, str, str)),
    "command": (messages.Command, (str, (str, int, float, type(None)), int)),
    "gear": (messages.GearFile, (str,)),
    "listening": (messages.Listening, (str, list)),
    "traffic": (messages.Traffic, (list, dict, str)),
}
_WITH_PATHS = (messages.Open, messages.FilesChosen, messages.Dropped, messages.Recent)
_NAMES = {kind: name for name, (kind, _) in _EVENTS.items()}


def describe(event: Event) -> list[Any]:
    values = (event.name, event.copy) if isinstance(event, messages.Opened) else event
    return [_NAMES[type(event)], *map(_packed, values)]


def _packed(value: Any) -> Any:
    """Arrays as base64, which is exact, and quick enough for four bodies in every frame."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return (
        base64.b64encode(value.astype("<f4").tobytes()).decode()
        if isinstance(value, np.ndarray)
        else value
    )


def _array(text: str, *shape: int) -> Array:
    array = np.frombuffer(base64.b64decode(text), "<f4").reshape(shape).copy()
    if not np.isfinite(array).all():
        raise ValueError("an array holds NaN")
    return array


def _numbers(values: list[Any], count: int) -> Any:
    if len(values) != count:
        raise ValueError(f"it has {len(values)} numbers where {count} belong")
    return tuple(map(float, values))


def _signal(kind: Any, name: str, *values: Any) -> signals.Signal:
    if kind is signals.Tracker:
        return kind(
            name,
            *(
                part if part is None else _numbers(part, count)
                for part, count in zip(values, (3, 4), strict=True)
            ),
        )
    if kind is signals.Fingers:
        return kind(name, SIDES[SIDES.index(values[0])], _array(values[1], fingers.COUNT, 3))
    parts = tuple(part for part in ("body", *SIDES) if part in values[2])
    return kind(
        name, _numbers(values[0], 3), _array(values[1], len(avatar.skeleton().names), 4), parts
    )


def _voice_block(time: float, mouth: list[Any], level: float, noise: float, text: str) -> Event:
    weights, samples = _numbers(mouth, len(VISEMES)), base64.b64decode(text)
    if len(samples) not in (0, 2 * voice.BLOCK_SAMPLES) or not all(0 <= w <= 1 for w in weights):
        raise ValueError("a block of the voice is wrong")
    return voice.VoiceBlock(time, weights, level, noise, samples)


def _player_input(name: str, delay: float, hands: str, face: str) -> Event:
    row, talk = _array(hands, *player_input.SHAPE), _array(face, player_input.TALK)
    if not (player_input.are_usable(row) and player_input.is_usable_talk(talk) and delay >= 0):
        raise ValueError("a player's input is out of range")
    return player_input.PlayerInput(name, delay, row, talk)


def build(path: Path, schema: Schema, name: str, *values: Any) -> Event:
    kind, types = _EVENTS[name]
    if len(values) != len(types) or not all(map(isinstance, values, types)):
        raise ValueError(f"the event '{name}' has the wrong values")
    if kind is Scroll and abs(values[0]) > MOST_NOTCHES:
        raise ValueError(f"a scroll of more than {MOST_NOTCHES} notches")
    if kind is Modifiers and not _all_text(values[0]):
        raise ValueError("a modifier is not a key's name")
    if kind is WindowSize and not 0 < min(values) <= max(values) <= MOST_PIXELS:
        raise ValueError(f"a window is not from 1 to {MOST_PIXELS} pixels each way")
    if kind in _WITH_PATHS and not _all_text(values[0]):
        raise ValueError("a path to open is not text")
    if kind is messages.Offer and not all(_all_text(pair) and len(pair) == 2 for pair in values[0]):
        raise ValueError("an offer is not a path and a summary")
    if kind in (signals.Tracker, signals.Fingers, signals.BodyPose):
        return _signal(kind, *values)
    if kind is player_input.PlayerInput:
        return _player_input(*values)
    if kind is voice.VoiceBlock:
        return _voice_block(*values)
    if kind is voice.MicrophoneState:
        return kind(values[0], values[1], tuple(map(str, values[2])), values[3])
    if kind is messages.LayoutFile:
        arrangement.parse(values[0])
    if kind is messages.GearFile:
        setup.parse(values[0])
    if kind is messages.Traffic:
        sources = [(str(sender), str(dialects), int(rate)) for sender, dialects, rate in values[0]]
        return kind(sources, {fault: int(count) for fault, count in values[1].items()}, values[2])
    if kind is messages.Opened:
        # What the studio said of any damage is in the recording too.
        copy = database.load(path.parent / Path(values[1]).name, schema, on_demand=True)
        return messages.Opened(values[0], copy.document)
    return kind(*values)


def _all_text(values: Any) -> bool:
    return isinstance(values, list) and all(isinstance(value, str) for value in values)

"""A cue, and the actions that it is made of. They name records of the project by their keys."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from vrcanvas.controls.parameters import Value
from vrcanvas.errors import UserError
from vrcanvas.motion.stance import Stance

Marks = tuple[tuple[int, Stance], ...]
FOLLOWS = ("", "start", "end")  # what the next cue follows, if it needs no GO
SOUNDINGS = ("once", "loop", "stop")
LONGEST = 3600.0  # seconds, of a wait or a fade


class SetCast(NamedTuple):
    """A cue action that sets which performers are on stage, and where they stand."""

    marks: Marks  # whoever has none is off stage
    lead: int = 0


class SetScenery(NamedTuple):
    """A cue action that sets where the scenery stands."""

    marks: Marks


class SetValues(NamedTuple):
    """A cue action that sets parameters to new values."""

    values: tuple[tuple[str, Value], ...]  # by parameter's address


class PlayClip(NamedTuple):
    """A cue action that has performers play a clip."""

    performers: tuple[int, ...]
    clip: int
    loop: bool = True


class PlayTracks(NamedTuple):
    """A cue action that has a performer play the takes recorded on some tracks."""

    performer: int
    tracks: tuple[int, ...]


class HandOver(NamedTuple):
    """A cue action that hands control of performers to an instrument."""

    performers: tuple[int, ...]
    to: str  # "track", or the name of a source
    key: int = 0  # the track, or the curve that roaming starts from
    understudy: int = 0  # a clip; without one, a track's own take stands in
    also: tuple[int, ...] = ()  # more tracks, that are played together with that one


class GiveRole(NamedTuple):
    """A cue action that says who plays one of a performer's tracks whenever it is live."""

    performer: int
    track: int
    player: str  # with none, it goes back to the host; or a part, to whoever has its track
    part: str = ""  # of the track, such as a marionette's leg bar


class Overdub(NamedTuple):
    """A cue action that records one of a performer's tracks for a number of seconds."""

    performer: int
    track: int
    seconds: float


class PlaySound(NamedTuple):
    """A cue action that plays a sound once, loops it or stops it."""

    sound: int
    how: str = "once"


class Send(NamedTuple):
    """A cue action that sends an OSC message to another program."""

    to: str  # HOST:PORT
    address: str
    arguments: tuple[int | float | str, ...] = ()


CueAction = (
    SetCast
    | SetScenery
    | SetValues
    | PlayClip
    | PlayTracks
    | HandOver
    | GiveRole
    | Overdub
    | PlaySound
    | Send
)


class Cue(NamedTuple):
    """One numbered step of a show: its actions and their timing."""

    number: str
    name: str = ""
    actions: tuple[CueAction, ...] = ()
    wait: float = 0.0  # seconds from its GO
    fade: float = 0.0
    follow: str = ""
    after: float = 0.0  # seconds more, before the next follows
    armed: bool = True  # otherwise it keeps its times, but does nothing

    @property
    def order(self) -> Decimal:
        return Decimal(self.number)

    @property
    def title(self) -> str:
        return f"{self.number} {self.name}".strip()


def number_of(text: str) -> str:
    """As it is stored and replied: 01,50 is 1.5."""
    text = text.strip().replace(",", ".")
    if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]{0,6})?|\.[0-9]{1,6}", text):
        raise UserError(f"'{text[:30]}' is not a cue's number; write one such as 12 or 12.5")
    return f"{Decimal(text).normalize():f}"


def number_after(cues: Iterable[Cue], before: str) -> str:
    """A free one, as round as can be, between a cue and the next. With "", after them all."""
    taken = sorted(cue.order for cue in cues)
    low = Decimal(before) if before else max(taken, default=Decimal(0))
    high = next((number for number in taken if number > low), low + 2)
    for step in ("1", "0.5", "0.1", "0.05", "0.01", "0.001", "0.0001", "0.00001", "0.000001"):
        if (found := (low // Decimal(step) + 1) * Decimal(step)) < high:
            return number_of(f"{found:f}")
    raise UserError(f"no number is free after cue {before}; renumber it")


def send_of(text: str) -> Send:
    """From HOST:PORT /address and any arguments, with "quotes" round those that have spaces."""
    match = re.fullmatch(r"(\S+:([0-9]{1,5}))\s+(/[!-~]*)(\s.*)?", text.strip())
    if not match or not 0 < int(match[2]) < 65536:
        raise UserError("write a message as HOST:PORT /address, and then any values")
    words = re.findall(r'["“”]([^"“”]*)["“”]|(\S+)', match[4] or "")
    return Send(
        match[1], match[3], tuple(_typed(bare) if bare else quoted for quoted, bare in words)
    )


def _typed(word: str) -> int | float | str:
    if re.fullmatch(r"[-+]?[0-9]{1,9}", word):
        return int(word)
    is_number = re.fullmatch(r"[-+]?[0-9]{0,12}[.,][0-9]{1,20}", word)
    return float(word.replace(",", ".")) if is_number else word


class Outgoing(NamedTuple):
    """An OSC message that a cue sends."""

    to: str  # HOST:PORT
    address: str
    arguments: tuple[int | float | str, ...]

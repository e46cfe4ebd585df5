"""Who plays each track: the host, a player on another machine, or spare gear on the host's."""

from typing import NamedTuple

from vrcanvas.document.document import Document
from vrcanvas.document.history import Project
from vrcanvas.document.tables import Change, Table, require

HOST = 0  # the seat of whoever started the studio
FIRST_PLAYER = 100  # players' seats come after any that has an editor
HOSTS_NAME, GAMEPAD, GEAR = "Host", "Gamepad", "Trackers"
LONGEST_NAME = 32
WHOLE_TRACK = ""  # the part of it that has all that has not been given to someone else


class TrackPlayers(NamedTuple):
    """Who plays one track. An instrument may divide it into parts, as a marionette's strings."""

    names: dict[str, str]  # by part


def name_problem(name: str, is_a_players: bool = True) -> str:
    """What is wrong with a name, if anything."""
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable() and name == name.strip()):
        return f"a name has 1 to {LONGEST_NAME} letters that can be printed"
    is_kept = name.casefold() in map(str.casefold, (HOSTS_NAME, GAMEPAD, GEAR))
    return (
        f"the name {name} is kept for the host; choose another" if is_kept and is_a_players else ""
    )


def _checked(players: TrackPlayers) -> TrackPlayers:
    require(not any(name_problem(name, False) for name in players.names.values()), "a bad name")
    return players


ROLES = Table("roles", int, TrackPlayers, checked=_checked)  # by track


def players_of(document: Document, track: int) -> dict[str, str]:
    """By part. The host has whatever is not named."""
    return document[ROLES][track].names if track in document[ROLES] else {}


def giving(document: Document, track: int, part: str, name: str) -> Change:
    """With no name, a track goes back to the host, and a part to whoever has its track."""
    names = {**players_of(document, track), part: name}
    if not name or (name.casefold() == HOSTS_NAME.casefold() and part == WHOLE_TRACK):
        del names[part]
    return ROLES.change(track, TrackPlayers(names) if names else None)


def give_role(project: Project, track: int, part: str, name: str) -> None:
    project.command("give a role", [giving(project.document, track, part, name)])


class PlayerSeats:
    """Gives each name a seat, whether or not they have come. Capitals do not count."""

    def __init__(self) -> None:
        self._seats = {HOSTS_NAME.casefold(): HOST}
        self._spellings: dict[str, str] = {}  # as each name was first written
        self.connected: list[str] = []  # the names of those on other machines
        self.missing: dict[int, str] = {}  # of each who is connected: what of theirs is not tracked

    @property
    def names(self) -> list[str]:
        """That a role could be given to."""
        own = (HOSTS_NAME, GAMEPAD, GEAR)
        players = (name for name in self._spellings.values() if not name_problem(name))
        return [own[0], *sorted(players, key=str.casefold), *own[1:]]

    def of(self, name: str) -> int:
        self._spellings.setdefault(name.casefold(), name)
        return self._seats.setdefault(name.casefold(), FIRST_PLAYER + len(self._seats))

    def missing_of(self, document: Document, track: int) -> str | None:
        """Whose hands a track is without, or nothing; or None if the host plays it."""
        if (seat := self.of_track(document, track)) is None or seat == HOST:
            return None
        return self.missing.get(seat, players_of(document, track)[WHOLE_TRACK])

    def of_track(self, document: Document, track: int) -> int | None:
        name = players_of(document, track).get(WHOLE_TRACK)
        return None if name is None else self.of(name)

"""What passes between the studio and whatever runs it, apart from the controls."""

from pathlib import Path
from typing import Any, NamedTuple

from vrcanvas.controls.player_input import PlayerInput, PlayerNews
from vrcanvas.controls.signals import Signal
from vrcanvas.controls.state import Buzz, Key, KeyUp, Modifiers, Scroll, Text, WindowSize
from vrcanvas.document.document import Document
from vrcanvas.engine.notices import Notice
from vrcanvas.jobs import Began, Cancel, Finished, Job, Progress
from vrcanvas.show.cue import Outgoing

NO_TICKET = -1
LOST, FLOOD = "lost", "flood"  # faults of sound packets: dropped by the system, and by us


class Open(NamedTuple):
    """The motion files and folders that the studio was started with."""

    paths: list[str]
    units: str | None = None
    up: str | None = None


class Opened(NamedTuple):
    """A project has been read, and is now the one being saved."""

    name: str | None  # None while it is untitled
    document: Document
    copy: str | None = None  # where a recording keeps it as it was at this moment


class Perform(NamedTuple):
    """Run the project as a show, locked."""

    venue: str
    resume: bool


class FirstRun(NamedTuple):
    """The user has not yet had the tour."""


class Named(NamedTuple):
    """The project has been saved under this name."""

    name: str


class Offer(NamedTuple):
    """Untitled or rescued work from earlier: each one's path and a summary."""

    leftovers: list[tuple[str, str]]


class Saving(NamedTuple):
    """Changes have stopped reaching any disk, or reach one again."""

    working: bool


class Rescuing(NamedTuple):
    """Changes that cannot reach the project's file go to a rescue file, or no longer do."""

    active: bool


class VersionsChanged(NamedTuple):
    """The open project has gained an earlier version, or has moved to a file with others."""


class Picked(NamedTuple):
    """The name of the file that is clicked in a chooser in this frame.

    A recording holds no folder's names, so the studio reports this one, and a replay gives it back.
    """

    name: str


class FileDialogs(NamedTuple):
    """The system has file dialogs of its own, and whatever runs the studio will show them."""


class FilesChosen(NamedTuple):
    """The answer of the system's file dialog. It is empty if that was cancelled."""

    paths: list[str]


class Dropped(NamedTuple):
    """Files and folders have been dropped on the window."""

    paths: list[str]


class Recent(NamedTuple):
    """The user's recent projects, the latest first, apart from the one that is open."""

    paths: list[str]


class GearFile(NamedTuple):
    """The user's gear.json, as the studio was started with it."""

    text: str


class LayoutFile(NamedTuple):
    """The user's layout.json, as the studio was started with it."""

    text: str


class Listening(NamedTuple):
    """The network address and the ports on which messages are received."""

    address: str
    ports: list[int]


class Traffic(NamedTuple):
    """A summary of who is sending packets, and of those that were rejected."""

    sources: list[tuple[str, str, int]]  # each one's address, dialects and packets a second
    rejected: dict[str, int]  # by fault
    latest: str  # the last that was rejected

    @property
    def lost(self) -> int:
        """How many were dropped only because there were too many."""
        return self.rejected.get(LOST, 0) + self.rejected.get(FLOOD, 0)


class Command(NamedTuple):
    """A message under /vrcanvas. Its ticket stands for its sender until the step ends.

    One with NO_TICKET gets no reply. Tickets below that are the operator's page's.
    """

    address: str
    argument: Any
    ticket: int


class PeerReport(NamedTuple):
    """How the link to a player or a screen is doing."""

    kind: str  # "player" or "screen"
    name: str
    delay: float  # seconds from their hands to the stage, or from the stage to them
    loss: float  # the share of packets
    trouble: str

    @property
    def figures(self) -> str:
        return f"{1000 * self.delay:.0f} ms, {self.loss:.0%} lost"


class LinkState(NamedTuple):
    """Whether the stage is open to others. It is no event, so that no recording has its code."""

    address: str = ""  # that they join; or nothing while it is closed
    code: str = ""
    peers: tuple[PeerReport, ...] = ()
    is_opening: bool = False


Event = (
    Key
    | KeyUp
    | Text
    | Scroll
    | Modifiers
    | WindowSize
    | LayoutFile
    | Open
    | Opened
    | Perform
    | FirstRun
    | Named
    | Offer
    | Notice
    | Finished
    | Began
    | Progress
    | VersionsChanged
    | Saving
    | Rescuing
    | Picked
    | FileDialogs
    | FilesChosen
    | Dropped
    | Recent
    | Signal
    | GearFile
    | Listening
    | Traffic
    | Command
    | PlayerNews
    | PlayerInput
)


class OpenProject(NamedTuple):
    """Asks for the project at this path to be opened."""

    path: Path


class SaveAs(NamedTuple):
    """Asks for the project to be saved at this path from now on."""

    path: Path


class RestoreVersion(NamedTuple):
    """Asks for the open project to go back to the earlier version with this number."""

    number: int


class OpenLink(NamedTuple):
    """Asks for the stage to be opened to others at an address and a port; with None, closed."""

    place: tuple[str, int] | None


class Quit(NamedTuple):
    """Asks for the studio to be closed."""


class Reply(NamedTuple):
    """The answer to a command, for whoever sent it."""

    ticket: int
    address: str
    value: float | str | tuple[str, ...] | None = None


class Refusal(NamedTuple):
    """Reports that a command was not carried out, and why."""

    ticket: int
    address: str
    fault: str


Effect = (
    Outgoing
    | Job
    | Cancel
    | RestoreVersion
    | OpenProject
    | SaveAs
    | Buzz
    | Notice
    | Quit
    | OpenLink
    | Picked
    | Reply
    | Refusal
)

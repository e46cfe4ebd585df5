"""Tools for a source that is played on a track, such as a puppet."""

from collections.abc import Callable
from typing import NamedTuple

from vrcanvas.editor.actions import Action
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import Tools
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.shots.records import LANES


class NewTrack(NamedTuple):
    """One of the things that Add track offers."""

    name: str
    label: str
    hint: str
    add: Callable[[], object]


class TrackKind(NamedTuple):
    """How the tracks of one source are marked."""

    label: str
    icon: str


class TrackTools(Tools):
    """The base of those tools. They have no tab: the Shot tab and the Show tab use them."""

    works_on_every_tab = True
    source_name: str
    kind: TrackKind

    def __init__(self, context: ToolContext) -> None:
        super().__init__()
        self.seat, self.seat_tracks, self.gear = context.seat, context.seat_tracks, context.gear
        self.scene, self.show = context.engine.scene, context.toolbox.show
        self.mixer = context.engine.tracks.mixer
        self.workspace, self.offered = self.scene.workspace, context.actions

    @property
    def chosen_track(self) -> int | None:
        """The seat's, if it is one of this source's."""
        key = self.seat_tracks.chosen
        track = self.workspace.document[LANES].get(key or 0)
        return key if track and track.source == self.source_name else None

    @property
    def is_held(self) -> bool:
        """Whether a hand has hold of it by a trigger or a pinch, as it might by the grip."""
        return False

    @property
    def is_latched(self) -> bool:
        """Whether the hands play it all the time, with nothing pressed."""
        return False

    def list_tracks(self, then: Callable[[list[NewTrack]], None]) -> None:
        """Give `then` those that can be added, at once or after a job."""
        then([])

    def draw_setup(self, ui: Ui) -> None:
        """At the top of the Inspector, while one of its tracks is chosen."""

    def draw_options(self, ui: Ui) -> None:
        """At the foot of the Inspector: any that hold for all of its tracks, folded away."""

    def track_actions(self) -> dict[str, Action]:
        """What it adds to the Shot tab. Those with no label are keys that work in a show too."""
        return {}

    def rest(self) -> None:
        """Ease whatever is in hand back to its rest."""

    def steer(self, way: float) -> None:
        """By a key: 1 is to the left."""

    def trigger(self, side: str) -> None:
        """By a key."""

"""Tools for a source that is played on a track, such as a puppet."""

from collections.abc import Callable
from typing import NamedTuple

from vrcanvas.controls.parameters import Parameter
from vrcanvas.editor.actions import Action
from vrcanvas.editor.old_widgets import Ui
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import Tools
from vrcanvas.engine.panels import Rect


class NewTrack(NamedTuple):
    """One of the things that + Track offers."""

    name: str
    label: str
    hint: str
    add: Callable[[], object]


class TrackTools(Tools):
    """The base of those tools. They have no tab: the Tracks tab and the Show tab use them."""

    works_on_every_tab = True
    source_name: str
    options: tuple[Parameter, ...] = ()  # that it adds to the tab's Options page

    def __init__(self, context: ToolContext) -> None:
        super().__init__()
        self.seat, self.seat_tracks, self.gear = context.seat, context.seat_tracks, context.gear
        self.scene, self.show = context.engine.scene, context.toolbox.show
        self.workspace = self.scene.workspace

    def list_tracks(self, then: Callable[[list[NewTrack]], None]) -> None:
        """Give `then` those that can be added, at once or after a job."""
        then([])

    def draw_setup(self, ui: Ui, rect: Rect, track: int) -> None:
        """A button that opens the page on which one of its tracks is set up."""

    def track_actions(self) -> dict[str, Action]:
        """What it adds to the Tracks tab. Those with no label are keys that work in a show too."""
        return {}

    def rest(self) -> None:
        """Ease whatever is in hand back to its rest."""

    def steer(self, way: float) -> None:
        """By a key: 1 is to the left."""

    def trigger(self, side: str) -> None:
        """By a key."""

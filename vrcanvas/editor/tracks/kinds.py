"""Which tools play a lane, and how it is marked."""

from vrcanvas.editor.shot.rows import ICONS
from vrcanvas.editor.toolbox import Toolbox
from vrcanvas.editor.tracks.track_tools import TrackKind, TrackTools
from vrcanvas.engine.shots.lanes import STAGE, ShotLane
from vrcanvas.engine.shots.operations.lanes import NAMES


def track_tools(toolbox: Toolbox) -> list[TrackTools]:
    return [tools for tools in toolbox.all.values() if isinstance(tools, TrackTools)]


def tools_of(toolbox: Toolbox, lane: ShotLane) -> TrackTools | None:
    """Only a puppet's track, a marionette's and the like have any."""
    return next((each for each in track_tools(toolbox) if each.source_name == lane.source), None)


def kind_of(toolbox: Toolbox, lane: ShotLane) -> TrackKind:
    if tools := tools_of(toolbox, lane):
        return tools.kind._replace(label=f"{tools.kind.label} track")
    if lane.source in NAMES:
        return TrackKind(f"{NAMES[lane.source]} lane", ICONS[lane.source])
    return TrackKind(f"{lane.source.capitalize()} track", ICONS.get(lane.source, ICONS[STAGE]))

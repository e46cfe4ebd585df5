"""Every panel that a seat has."""

from vrcanvas.editor import arrangement as names
from vrcanvas.editor.panels.activity import ActivityPanel
from vrcanvas.editor.panels.board import BoardPanel
from vrcanvas.editor.panels.inspector import InspectorPanel
from vrcanvas.editor.panels.library import LibraryPanel
from vrcanvas.editor.panels.scene import ScenePanel
from vrcanvas.editor.panels.timeline import TimelinePanel
from vrcanvas.editor.panels.timings import TimingsPanel
from vrcanvas.editor.panels.transport import TransportBar
from vrcanvas.editor.panels.versions import VersionsPanel
from vrcanvas.editor.shell.panel_kind import PanelKind, plain
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui.widgets import Ui


def panel_kinds(context: ToolContext, transport: TransportBar) -> dict[str, PanelKind]:
    """By name, in the order of the Window menu."""
    toolbox, board = context.toolbox, BoardPanel(context)
    workspace = context.engine.workspace
    activity = ActivityPanel(workspace)
    return {
        names.BOARD: PanelKind(
            lambda: toolbox.board_tab.title,
            lambda: toolbox.board_tab.icon,
            "The open tab's own panel",
            board.draw,
            works_in_a_show=True,
            buttons=board.buttons,
        ),
        names.LIBRARY: plain(
            "Library", "photo-film", "Every clip in the project", LibraryPanel(context).draw
        ),
        names.SCENE: plain(
            "Scene", "layer-group", "Performers, props, light and camera", ScenePanel(context).draw
        ),
        names.INSPECTOR: plain(
            "Inspector",
            "sliders",
            "What can be done to whatever is chosen",
            InspectorPanel(context).draw,
            works_in_a_show=True,
        ),
        names.TIMELINE: plain(
            "Timeline",
            "bars-staggered",
            "Time, and the shot's lanes",
            TimelinePanel(context, transport).draw,
        ),
        names.MONITOR: plain("Monitor", "tv", "The audience's view", Ui.show_monitor, True),
        names.VERSIONS: plain(
            "Versions",
            "clock-rotate-left",
            "This project as it was earlier",
            VersionsPanel(workspace).draw,
        ),
        names.ACTIVITY: plain(
            "Activity", "bell", "Jobs under way, and earlier notices", activity.draw, True
        )._replace(buttons=activity.buttons),
        names.CONTROLS: plain("Controls", "toolbox", "Tabs, transport and hint", lambda ui: None),
        names.TIMINGS: plain(
            "Frame times", "gauge-high", "", TimingsPanel(context.engine).draw, True
        ),
    }

"""Each layout's docks, as they are until the user rearranges them."""

from typing import NamedTuple

from imgui_bundle import imgui

from vrcanvas.editor import arrangement as names
from vrcanvas.engine.panels import Rect

_builder = imgui.internal
MONITOR_BARS = 44.0  # points that the monitor's tab and margins add to its picture's height


class _Shares(NamedTuple):
    """Of the window, for each dock. The sides keep within the limits below."""

    left: float
    right: float
    board: float  # of what the sides leave
    timeline: float


_SHARES = {
    names.ANIMATE: _Shares(0.15, 0.18, 0.48, 0.0),
    names.PERFORM: _Shares(0.15, 0.2, 0.4, 0.43),
    names.SHOW: _Shares(0.15, 0.26, 0.52, 0.0),
}
_LEFT, _RIGHT = (220.0, 320.0), (270.0, 520.0)  # points wide
_SHORTEST_TIMELINE, _SHORTEST_SCENE, _SCENE = 104.0, 156.0, 260.0  # points high


def title_of(layout: str, name: str, words: str = "") -> str:
    """Of a panel's window. Each layout has windows of its own, so that it keeps its own docks."""
    return f"{words}###{layout}/{name}"


def is_in_the_docks() -> bool:
    """Whether the window that is being laid out is, or else floats, alone or with others."""
    node = _builder.get_window_dock_node()
    return node is not None and _builder.dock_node_get_root_node(node).is_dock_space()


def build(dock: int, layout: str, room: Rect, open_panels: list[str]) -> None:
    """The stage shows through what is left in the middle."""
    shares, (_, _, width, height) = _SHARES[layout], room
    left = min(max(shares.left * width, _LEFT[0]), _LEFT[1])
    right = min(max(shares.right * width, _RIGHT[0]), _RIGHT[1])
    timeline = max(shares.timeline * height, _SHORTEST_TIMELINE)
    between = width - right - (left if names.LIBRARY in open_panels else 0)
    monitor = right * 9 / 16 + MONITOR_BARS
    scene = min(_SCENE, max(0.24 * height, _SHORTEST_SCENE))

    _builder.dock_builder_remove_node(dock)
    _builder.dock_builder_add_node(dock, _builder.DockNodeFlagsPrivate_.dock_space)
    _builder.dock_builder_set_node_pos(dock, (room.x, room.y))
    _builder.dock_builder_set_node_size(dock, (width, height))

    def split(node: int, side: imgui.Dir, size: float, *panels: str) -> tuple[int, int]:
        """Cut a dock of this size off one side of a node. Returns it, and what is left."""
        whole = _builder.dock_builder_get_node(node).size
        across = side in (imgui.Dir.left, imgui.Dir.right)
        share = min(size / (whole.x if across else whole.y), 0.8)
        halves = _builder.dock_builder_split_node(node, side, share)
        for name in panels:
            _builder.dock_builder_dock_window(title_of(layout, name), halves.id_at_dir)
        return halves.id_at_dir, halves.id_at_opposite_dir

    column, middle = split(dock, imgui.Dir.right, right)
    _, column = split(column, imgui.Dir.up, monitor, names.MONITOR)
    if layout == names.PERFORM:  # the monitor has its place, and the library's is free
        at_the_left = [names.LIBRARY, names.SCENE]
    else:
        at_the_left = [names.LIBRARY]
        _, column = split(column, imgui.Dir.up, scene, names.SCENE)
    _builder.dock_builder_dock_window(title_of(layout, names.INSPECTOR), column)
    sides = [(imgui.Dir.left, left, at_the_left), (imgui.Dir.down, timeline, [names.TIMELINE])]
    for side, size, panels in reversed(sides) if layout == names.PERFORM else sides:
        _, middle = split(middle, side, size, *panels)
    split(middle, imgui.Dir.left, shares.board * between, names.BOARD)
    _builder.dock_builder_finish(dock)

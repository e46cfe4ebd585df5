"""The left end of each of the timeline's rows: its name and its switches."""

from collections.abc import Callable, Sequence

from vrcanvas.editor.shot import rows
from vrcanvas.editor.shot.bench import POSE, Bench
from vrcanvas.editor.shot.rows import LANE, PART, PERFORMER, TimelineRow, TimelineRows
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tracks.kinds import kind_of
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.shots.lanes import CAMERA, LIGHT, PROP, ShotLane
from vrcanvas.engine.shots.operations import lanes
from vrcanvas.engine.shots.records import LANES


class RowHeads:
    """Draws them, and chooses what they name."""

    def __init__(
        self, context: ToolContext, bench: Bench, listed: TimelineRows, arm: Callable[[int], None]
    ) -> None:
        self._toolbox, self._actions = context.toolbox, context.actions
        self._bench, self._rows, self._arm = bench, listed, arm

    def choose(self, row: TimelineRow) -> None:
        bench = self._bench
        if row.lane:
            bench.choose_lane(row.lane)
            bench.part = row.part or bench.part
        elif row.kind == PERFORMER:
            bench.choose_performer(row.owner)
        elif row.kind in (PROP, LIGHT):
            bench.choose_thing(row.owner, row.kind)

    def _is_chosen(self, row: TimelineRow, lane: int | None) -> bool:
        bench = self._bench
        if row.kind == PERFORMER:
            return row.owner == bench.seat.performer and not (bench.thing or row.is_open)
        if row.kind == PART:
            return bench.mode == POSE and (row.lane, row.part) == (lane, bench.part)
        return row.lane == lane if row.kind == LANE else bench.thing == (row.owner, row.kind)

    def _menu(self) -> Sequence[Button | None]:
        buttons = self._actions.buttons
        return [*buttons("raise", "lower"), None, *buttons("delete-take", "delete-lane")]

    def draw(self, ui: Ui, row: TimelineRow, width: float, chosen: int | None) -> None:
        """`width` is all the room to the left of the ruler, and `chosen` the chosen lane."""
        bench, size, gap = self._bench, ui.metrics.row, ui.metrics.gap
        lane = bench.workspace.document[LANES].get(row.lane) if row.kind == LANE else None
        switches = self._switches(row, lane, ui.is_floating and row.lane != chosen)
        is_under = row.kind not in (PERFORMER, rows.SOUND, PROP, LIGHT) and not (
            lane and not lane.is_a_performers
        )
        icon = kind_of(self._toolbox, lane).icon if lane else rows.ICONS.get(row.kind, "")
        name, is_chosen = f"track:{row.name}", self._is_chosen(row, chosen)
        is_pressed = ui.row(
            name,
            row.label,
            f"Choose {row.label}",
            icon=icon,
            on=is_chosen,
            tint=theme.QUIET if is_under else theme.GOLD,
            indent=ui.metrics.font * (is_under + 1.6 * (row.kind == PART)),
            width=max(width - len(switches) * (size + gap) - gap, 1),
        )
        if is_pressed or (ui.hovered == name and ui.asks_for_menu):
            bench.clear()
            self.choose(row)
        if lane:
            ui.context_menu(name, self._menu)
        for switch in switches:
            ui.beside()
            ui.show(switch, size)
        ui.beside()

    def _switches(self, row: TimelineRow, lane: ShotLane | None, is_brief: bool) -> list[Button]:
        bench, key, found = self._bench, row.lane, []
        if row.is_open is not None:
            icon, hint = "angle-down" if row.is_open else "angle-right", "Fold or unfold its rows"
            found.append(
                Button(
                    f"unfold:{row.name}",
                    "",
                    hint,
                    lambda: self._rows.flip(row),
                    icon=icon,
                    kind="flat",
                )
            )
        if lane is None:
            return found
        tracks, project = bench.tracks, bench.project
        if tracks.can_arm(lane):
            is_armed, hint = key in tracks.armed, "Arm: play this live, ready to record"
            toggle = tracks.disarm if is_armed else self._arm
            found.append(
                Button(
                    f"arm:{row.name}",
                    "",
                    hint,
                    lambda: toggle(key),
                    is_armed,
                    icon="circle-dot",
                    kind="record",
                )
            )
        if lane.source != CAMERA and (lane.mute or not is_brief):
            hint = "Mute: leave this lane out"
            found.append(
                Button(
                    f"mute:{row.name}",
                    "M",
                    hint,
                    lambda: lanes.mute_lane(project, key, not lane.mute),
                    lane.mute,
                    kind="flat",
                )
            )
        if lane.is_a_performers and (lane.solo or not is_brief):
            hint = "Solo: play only this performer's soloed lanes"
            found.append(
                Button(
                    f"solo:{row.name}",
                    "S",
                    hint,
                    lambda: lanes.solo_lane(project, key, not lane.solo),
                    lane.solo,
                    kind="flat",
                )
            )
        return found

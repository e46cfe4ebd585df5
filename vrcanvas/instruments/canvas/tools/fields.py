"""The blend of each region's poses, and of those hung in the room."""

import re
from collections.abc import Sequence

import numpy as np

from vrcanvas.editor.palette import Palette
from vrcanvas.engine.act import Act
from vrcanvas.engine.derived import Derived
from vrcanvas.engine.figure import Figure, still
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.canvas import jobs
from vrcanvas.instruments.canvas.elements import METHODS
from vrcanvas.instruments.canvas.parameters import SPACE_POWER, SPACE_RADIAL
from vrcanvas.instruments.canvas.records import FIGURES, REGIONS
from vrcanvas.jobs import Lane
from vrcanvas.motion import titles

ROOM = 0  # stands for the hung poses where a region's key would
LONGEST = 600.0  # seconds of one performance


class Fields:
    """Keeps a blend of poses ready for each region, and for the poses hung in the room."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._fields = Derived(workspace, jobs.field, lane=Lane.QUICK)
        self._seen: object = None

    def members(self, region: int) -> dict[int, Figure]:
        figures = sorted(self._workspace.document[FIGURES].items())
        if region == ROOM:
            return {key: figure for key, figure in figures if len(figure.at) == 3}
        flat = [(key, figure) for key, figure in figures if len(figure.at) == 2]
        inside = self._workspace.document[REGIONS][region].holds(
            np.array([figure.at for _, figure in flat])
        )
        return dict(entry for entry, held in zip(flat, inside, strict=True) if held)

    def sync(self) -> None:
        workspace, revisions = self._workspace, self._workspace.project.revisions
        seen = [revisions[table] for table in ("figures", "regions", "parameters")]
        if seen == self._seen:
            return
        self._seen, filled = seen, set()
        settings = {
            key: (region.method, region.power)
            for key, region in workspace.document[REGIONS].items()
        }
        method = METHODS[1] if workspace.value(SPACE_RADIAL) else METHODS[0]
        settings[ROOM] = (method, workspace.value(SPACE_POWER))
        for key, setting in settings.items():
            if members := list(self.members(key).values()):
                self._fields.want(
                    key,
                    tuple(figure.at for figure in members),
                    tuple(figure.act for figure in members),
                    *setting,
                )
                filled.add(key)
        self._fields.keep(filled)

    def pose(self, region: int, place: Sequence[float]) -> Act | None:
        field = self._fields.latest(region)
        return still(field.poses.at(np.array([place])), field.body) if field else None

    def _title(self, region: int) -> str:
        """After the clips that its poses came from, as in "jump + wave blend"."""
        poses = (figure.act.name for figure in self.members(region).values())
        clips = list(dict.fromkeys(re.sub(r" \d+$", "", name) for name in poses))
        return f"{titles.joined(clips or ['pose'])} blend"

    def record(self, region: int, rows: list[tuple[float, ...]], palette: Palette) -> None:
        """Put a path through a field, as rows of time and place, in the library."""
        if field := self._fields.latest(region):
            known = self._workspace.document[REGIONS].get(region)
            walks = known is not None and known.walks
            kept = [row for row in rows if row[0] - rows[0][0] <= LONGEST]
            self._workspace.start(
                jobs.performance,
                field,
                kept,
                walks,
                self._title(region),
                then=lambda act: palette.add(act, "perform"),
                label="Making a clip of the performance",
                lane=Lane.QUICK,
            )

"""Strips that refer to a gait's design."""

from typing import Any, NamedTuple

from vrcanvas.document.tables import Change
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.motion_order import MotionOrder
from vrcanvas.engine.shots.lanes import Strip
from vrcanvas.engine.shots.strip_maker import StripEdit, StripMaker
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.gait import blend, jobs
from vrcanvas.instruments.gait.design import Design, short
from vrcanvas.instruments.gait.herds import Herds
from vrcanvas.instruments.gait.library import Library
from vrcanvas.instruments.gait.parameters import DESIGN
from vrcanvas.instruments.gait.records import DESIGNS
from vrcanvas.instruments.gait.shape import Shape
from vrcanvas.instruments.gait.shelf import Shelf

GAIT = "gait"
NAMES, APART = ("walk", "trot", "gallop"), 10.0  # and how far apart they are on the Gait control
USUAL_LENGTH = 4.0  # seconds


class _Designed(NamedTuple):
    """All that a cycle is made from."""

    body: Act
    values: tuple[tuple[str, Any], ...]
    shape: Shape | None
    library: Library


def _made(designed: _Designed) -> tuple[Act, None]:
    body, values, shape, library = designed
    animal = jobs.animal(shape) if shape else jobs.imported(body)
    return jobs.cycle(animal, blend.table(library.twelve()), Design(dict(values), shape)), None


class GaitStrips(StripMaker):
    """Each has a design of its own, which the gait's controls stand for while it is open."""

    label, icon, tab = "Gait", "horse", GAIT

    def __init__(self, workspace: Workspace, shelf: Shelf, herds: Herds) -> None:
        self._workspace, self._shelf, self._herds = workspace, shelf, herds

    def edition(self) -> object:
        workspace = self._workspace
        self._shelf.open()
        controls = tuple(map(workspace.value, DESIGN))
        return (
            workspace.project.revisions[DESIGNS.name],
            controls,
            self._shelf.library,
            self._shelf.table is None,
        )

    def lacks(self, strip: Strip) -> str:
        return "" if strip.key in self._workspace.document[DESIGNS] else "its design"

    def misfit(self, rig: Rig) -> str:
        anatomy = rig.act.clip.skeleton.anatomy
        if anatomy and anatomy.on_all_fours:
            return ""
        return "A gait needs four legs, which this performer lacks; add a performer for it"

    def order(self, strip: Strip, rig: Rig, is_open: bool) -> MotionOrder | None:
        if self.lacks(strip) or self._shelf.table is None:
            return None
        design = self._workspace.document[DESIGNS][strip.key]
        design = self._herds.design(design.shape) if is_open else design
        designed = _Designed(
            rig.act, tuple(design.values.items()), design.shape, self._shelf.library
        )
        return MotionOrder(_made, designed, rig.act)

    def name(self, strip: Strip) -> str:
        design = self._workspace.document[DESIGNS].get(strip.key)
        return NAMES[round(design.values["gait"] / APART)] if design else self.label

    def _of_design(self, performer: int, choice: SourceChoice, **values: float) -> StripEdit:
        """As the controls are, but for some values."""
        key, herds = self._workspace.project.new_id(), self._herds
        design = herds.design(herds.shape(performer) if choice.source == GAIT else None)
        design = design._replace(values={**design.values, **values})
        strip = Strip(0, GAIT, 0.0, USUAL_LENGTH, key, repeats=True)
        return StripEdit(strip, (DESIGNS.change(key, design),))

    def of_performer(self, performer: int, choice: SourceChoice) -> StripEdit:
        return self._of_design(performer, choice)

    def presets(self, performer: int, choice: SourceChoice) -> dict[str, StripEdit]:
        gaits = enumerate(NAMES)
        return {name: self._of_design(performer, choice, gait=n * APART) for n, name in gaits}

    def opened(self, strip: Strip, choice: SourceChoice) -> tuple[StripEdit, SourceChoice]:
        values = self._workspace.document[DESIGNS][strip.key].values
        for parameter in DESIGN:
            self._workspace.override(parameter, None)
        controls = tuple(Change("parameters", each.address, values[short(each)]) for each in DESIGN)
        return StripEdit(strip, controls), SourceChoice(GAIT, choice.clip, takes=True)

    def closed(self, strip: Strip, choice: SourceChoice) -> StripEdit:
        if self.lacks(strip):
            return StripEdit(strip)
        design = self._herds.design(self._workspace.document[DESIGNS][strip.key].shape)
        return StripEdit(strip, (DESIGNS.change(strip.key, design),))

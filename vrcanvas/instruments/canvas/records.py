"""The tables and views that the canvas keeps in a project."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple, TypeVar

import numpy as np
from msgspec import Meta

from vrcanvas.document.tables import (
    Arrays,
    Attachments,
    Repair,
    StoredForm,
    Table,
    TableLookup,
    View,
    require,
)
from vrcanvas.engine.body import body_of
from vrcanvas.engine.figure import Figure, Pin, still
from vrcanvas.engine.records import CLIPS, MOTIONS
from vrcanvas.engine.stored_clips import StoredClip, model_of_holder, restore_clip, store_clip_as
from vrcanvas.instruments.canvas.curve import Curve
from vrcanvas.instruments.canvas.elements import (
    METHODS,
    Ink,
    Join,
    Note,
    Region,
    Window,
    join_curves,
)
from vrcanvas.motion.layering import PARTS

Line = TypeVar("Line", Curve, Ink, Region)


def _checked_line(line: Line) -> Line:
    points = line.points.astype(float)
    require(points.shape[1:] == (2,) and np.ptp(points, axis=0).any(), "it has no length")
    return replace(line, points=points)


def _checked_curve(curve: Curve) -> Curve:
    require(curve.chance >= 0, "its chance is out of range")
    if curve.layer:
        require(curve.layer.part in PARTS, "its part of the body is unknown")
        require(0 <= curve.layer.share <= 1, "its share is out of range")
    return _checked_line(curve)


def _ids_of_curve(curve: Curve) -> tuple[int, ...]:
    return curve.clip, curve.start, curve.end


def _mend_curves(document: TableLookup) -> Iterator[Repair]:
    for key, curve in document[CURVES].items():
        if curve.clip not in document[CLIPS] and curve.clip not in document[MOTIONS]:
            yield Repair(f"the clip of curve {key}", CURVES.change(key, None))
        elif curve.layer and curve.layer.over not in document[CURVES]:
            yield Repair(f"the curve under layer {key}", CURVES.change(key, None))


def _checked_region(region: Region) -> Region:
    require(region.method in METHODS, "its method is unknown")
    require(0.1 <= region.power <= 100, "its power is out of range")
    return _checked_line(region)


class _StoredJoin(NamedTuple):
    seconds: Annotated[float, Meta(ge=0, le=60)] | None
    shape: tuple[Annotated[float, Meta(ge=0, le=1)], ...]


def _store_join(join: Join) -> tuple[_StoredJoin, Arrays]:
    return _StoredJoin(*join), {}


def _restore_join(stored: _StoredJoin, attachments: Attachments) -> Join:
    join_curves(str(attachments.key))  # which raises unless the key names two curves
    return Join(*stored)


@dataclass(kw_only=True)
class _StoredFigure(StoredClip):
    at: tuple[float, ...]
    pin: Pin | None


def _store_figure(figure: Figure) -> tuple[_StoredFigure, Arrays]:
    return store_clip_as(_StoredFigure, figure.act.clip, at=figure.at, pin=figure.pin)


def _restore_figure(stored: _StoredFigure, attachments: Attachments) -> Figure:
    pose, pin = restore_clip(stored, attachments), stored.pin
    require(len(stored.at) in (0, 2, 3) and pose.frames == 1, "it is not one pose in one place")
    require(not pin or (0 <= pin.share <= 1 and pin.falloff >= 0), "its pin is out of range")
    return Figure(still(pose, body_of(pose.skeleton)), stored.at, pin)


def _mend_figures(document: TableLookup) -> Iterator[Repair]:
    for key, figure in document[FIGURES].items():
        if figure.pin and figure.pin.curve not in document[CURVES]:
            yield Repair(f"the curve of key {key}", FIGURES.change(key, None))


def _checked_window(window: Window) -> Window:
    require(min(window.width, window.height, window.distance) > 0, "it has no size")
    return window


_JOIN_FORM = StoredForm(_StoredJoin, _store_join, _restore_join)
_FIGURE_FORM = StoredForm(_StoredFigure, _store_figure, _restore_figure, model_of_holder)


def _checked_viewport(viewport: list[float]) -> list[float]:
    require(1e-4 < viewport[2] < 1e4, "its zoom is out of range")
    return viewport


CURVES = Table(
    "curves",
    int,
    Curve,
    checked=_checked_curve,
    uses=_ids_of_curve,
    mend=_mend_curves,
    noun="curve",
)
JOINS = Table("joins", str, Join, form=_JOIN_FORM)  # by `join_key`
FIGURES = Table("figures", int, Figure, form=_FIGURE_FORM, mend=_mend_figures, noun="pose")
REGIONS = Table("regions", int, Region, checked=_checked_region, noun="region")
INKS = Table("inks", int, Ink, checked=_checked_line)
NOTES = Table("notes", int, Note, noun="note")
WINDOWS = Table("windows", int, Window, checked=_checked_window)

TABLES = (CURVES, JOINS, FIGURES, REGIONS, INKS, NOTES, WINDOWS)
VIEWS = (
    View("rest", int),  # the figure that performers wait in
    View("viewport", tuple[float, float, float], checked=_checked_viewport),  # x, y and zoom
)

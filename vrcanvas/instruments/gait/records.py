"""The tables and views that the gait keeps in a project."""

from typing import Any, NamedTuple

import numpy as np

from vrcanvas.document.document import Document
from vrcanvas.document.tables import Arrays, Attachments, StoredForm, Table, View, require
from vrcanvas.formats.pictures import Picture
from vrcanvas.instruments.gait import design, library
from vrcanvas.instruments.gait.design import Design
from vrcanvas.instruments.gait.shape import Shape

_Json = dict[str, Any]  # shapes and designs are stored, and checked, as their own files are


class FloorRoute(NamedTuple):
    """A path that an animal follows, in the stage's coordinates."""

    points: tuple[tuple[float, float], ...]


def _checked_route(route: FloorRoute) -> FloorRoute:
    require(len(set(route.points)) > 1, "it has no length")
    return route


def _store_shape(shape: Shape) -> tuple[_Json, Arrays]:
    return library.shape_table(shape), {}


def _restore_shape(stored: _Json, _: Attachments) -> Shape:
    return library.shape_from(stored)


def _store_design(record: Design) -> tuple[_Json, Arrays]:
    return design.to_table(record), {}


def _restore_design(stored: _Json, _: Attachments) -> Design:
    return design.from_table(stored)


def _checked_picture(picture: Picture) -> Picture:
    require(picture.pixels.shape[2:] == (3,) and picture.pixels.size, "it is not a picture")
    return Picture(picture.pixels.astype(np.uint8, copy=False))


# Of performers who play a gait.
SHAPES = Table("shapes", int, Shape, form=StoredForm(_Json, _store_shape, _restore_shape))
# By the cycle's key in the library, or by the key that a strip has for it.
DESIGNS = Table("designs", int, Design, form=StoredForm(_Json, _store_design, _restore_design))
PICTURES = Table("pictures", int, Picture, checked=_checked_picture)  # behind a shape; one at most

PATHS = Table("paths", int, FloorRoute, checked=_checked_route)  # by performer
TABLES = (SHAPES, PATHS, DESIGNS, PICTURES)
VIEWS = (View("hidden", list[str]),)  # regions of the body


def hidden_regions(document: Document) -> list[str]:
    """Those that the rig and the point lights leave out."""
    return document.state.get("hidden", [])

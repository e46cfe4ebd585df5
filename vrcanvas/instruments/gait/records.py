"""The tables that the gait keeps in a project."""

from vrcanvas.document.tables import Table
from vrcanvas.formats.pictures import Picture
from vrcanvas.instruments.gait.design import Design
from vrcanvas.instruments.gait.shape import Shape

SHAPES = Table[int, Shape]("shapes")  # of performers who play a gait
PATHS = Table[int, tuple[tuple[float, float], ...]]("paths")  # on the floor, by performer
DESIGNS = Table[int, Design]("designs")  # by the palette's cycle
PICTURES = Table[int, Picture]("pictures")  # behind a shape; one at most

"""Everything that a project can hold: each owner's tables and views, listed once."""

from vrcanvas.app.migrations import MIGRATIONS
from vrcanvas.controls import parameters
from vrcanvas.document.schema import Declaration, Schema
from vrcanvas.editor import records as editor
from vrcanvas.engine import records as engine
from vrcanvas.instruments.canvas import records as canvas
from vrcanvas.instruments.gait import records as gait
from vrcanvas.instruments.guide import records as guide
from vrcanvas.instruments.sketch import records as sketch
from vrcanvas.show import records as show

DECLARATIONS: tuple[Declaration, ...] = (
    *(*engine.TABLES, *engine.VIEWS),
    *(*show.TABLES, *show.VIEWS),
    *(*editor.TABLES, *editor.VIEWS),
    *(*canvas.TABLES, *canvas.VIEWS),
    *(*gait.TABLES, *gait.VIEWS),
    *(*guide.TABLES, *guide.VIEWS),
    *sketch.TABLES,
)
SCHEMA = Schema(DECLARATIONS, parameters.at, MIGRATIONS)

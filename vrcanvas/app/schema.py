"""Everything that a project can hold: each owner's tables and views, listed once."""

from vrcanvas.app import instruments
from vrcanvas.app.migrations import MIGRATIONS
from vrcanvas.controls import parameters
from vrcanvas.document.schema import Declaration, Schema
from vrcanvas.editor import records as editor
from vrcanvas.engine import records as engine
from vrcanvas.show import records as show

DECLARATIONS: tuple[Declaration, ...] = (
    *(*engine.TABLES, *engine.VIEWS),
    *(*show.TABLES, *show.VIEWS),
    *(*editor.TABLES, *editor.VIEWS),
    *(table for instrument in instruments.installed() for table in instrument.tables),
    *(view for instrument in instruments.installed() for view in instrument.views),
)
SCHEMA = Schema(DECLARATIONS, parameters.at, MIGRATIONS)

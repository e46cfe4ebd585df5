"""Everything that a project can hold: each owner's tables and views, listed once."""

from vrcanvas.app.instruments import INSTALLED, PARAMETERS
from vrcanvas.app.migrations import MIGRATIONS
from vrcanvas.document.schema import Declaration, Schema
from vrcanvas.editor import records as editor
from vrcanvas.engine import outfits
from vrcanvas.engine import records as engine
from vrcanvas.engine.life import records as life
from vrcanvas.engine.shots import records as shots
from vrcanvas.engine.springs.records import SPRINGS
from vrcanvas.engine.tracks.roles import ROLES
from vrcanvas.show import records as show

DECLARATIONS: tuple[Declaration, ...] = (
    *(*engine.TABLES, *engine.VIEWS, SPRINGS, ROLES),
    *shots.TABLES,
    *outfits.TABLES,
    *life.TABLES,
    *(*show.TABLES, *show.VIEWS),
    *(*editor.TABLES, *editor.VIEWS),
    *(table for each in INSTALLED if each.tables for table in each.load(each.tables)),
    *(view for each in INSTALLED if each.views for view in each.load(each.views)),
)
SCHEMA = Schema(DECLARATIONS, PARAMETERS.at, MIGRATIONS)

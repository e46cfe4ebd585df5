"""The tables that the editor keeps in a project."""

from vrcanvas.controls.mapping import Mapping
from vrcanvas.document.tables import Table

MAPPINGS = Table[int, Mapping]("mappings")

"""The tables that the puppet keeps in a project."""

from vrcanvas.document.tables import Table
from vrcanvas.instruments.puppet.links import Wiring

WIRINGS = Table[int, Wiring]("wirings")  # each puppet track's mapping, by the track's key

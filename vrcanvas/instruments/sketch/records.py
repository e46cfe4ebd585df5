"""The tables that the sketch keeps in a project."""

from vrcanvas.document.tables import Table
from vrcanvas.instruments.sketch.marks import Mark, Slot

MARKS = Table[int, Mark]("marks")  # sketched on characters
SLOTS = Table[int, Slot]("slots")  # by their groups' number
OVERLAYS = Table[int, bool]("overlays")  # performers sketched over their motion

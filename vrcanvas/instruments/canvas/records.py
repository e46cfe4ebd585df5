"""The tables that the canvas keeps in a project."""

from vrcanvas.document.tables import Table
from vrcanvas.engine.figure import Figure
from vrcanvas.instruments.canvas.curve import Curve
from vrcanvas.instruments.canvas.elements import Ink, Join, Note, Region, Window

CURVES = Table[int, Curve]("curves")
JOINS = Table[str, Join]("joins")  # by `join_key`
FIGURES = Table[int, Figure]("figures")
REGIONS = Table[int, Region]("regions")
INKS = Table[int, Ink]("inks")
NOTES = Table[int, Note]("notes")
WINDOWS = Table[int, Window]("windows")

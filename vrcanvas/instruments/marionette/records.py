"""The tables that the marionette keeps in a project."""

from vrcanvas.document.tables import Table
from vrcanvas.instruments.marionette.stringing import Stringing

STRINGINGS = Table[int, Stringing]("stringings")  # by their track's key

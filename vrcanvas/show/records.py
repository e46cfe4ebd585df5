"""The tables that a show keeps in a project."""

from vrcanvas.document.tables import Table
from vrcanvas.engine.screen import Screen
from vrcanvas.formats.sound import Sound
from vrcanvas.show.cue import Cue

CUES = Table[int, Cue]("cues")
AUDIO = Table[int, Sound]("audio")  # that cues play
SCREENS = Table[int, Screen]("screens")  # of every venue

"""What tools are handed when they are made."""

from typing import NamedTuple

from vrcanvas.editor.actions import Actions
from vrcanvas.editor.filing import Filing
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.life.buttons import ReactionButtons
from vrcanvas.editor.palette import Palette
from vrcanvas.editor.placing import Placing
from vrcanvas.editor.record_button import RecordButton
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.surroundings import Surroundings
from vrcanvas.editor.toolbox import Toolbox
from vrcanvas.editor.tracks.seat_tracks import SeatTracks
from vrcanvas.engine.engine import Engine


class ToolContext(NamedTuple):
    """The parts of one seat's editor that tools may use. Each keeps only those that it needs."""

    seat: Seat
    engine: Engine  # for its scene, and the instrument's own sources
    surroundings: Surroundings
    gear: Gear
    toolbox: Toolbox
    actions: Actions
    palette: Palette
    filing: Filing
    placing: Placing
    seat_tracks: SeatTracks
    recording: RecordButton
    reactions: ReactionButtons

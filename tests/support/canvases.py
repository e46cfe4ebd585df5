"""Probes of the canvas and the stage: each names one thing that a user can see there."""

from vrcanvas.engine.drawing import InkLine
from vrcanvas.instruments.canvas.records import WINDOWS
from vrcanvas.instruments.canvas.tools import windows


def widget(hands, name):
    (found,) = (widget for widget in hands.widgets if widget.name == name)
    return found


def is_playing(hands):
    return hands.scene.transport.playing


def is_on_a_page(hands):
    """Whether a dialog lies over the panels."""
    return hands.editor.toolbox.page is not None


def selection(hands):
    """The spans that show in yellow."""
    return hands.canvas.sheet.spans


def playheads(hands):
    return hands.canvas.sheet.playheads


def motion(hands):
    """The whole clip that the chosen performer plays."""
    return hands.scene.casting.motion(hands.seat.performer).clip


def clip_shown(hands, performer):
    return hands.scene.stage.shown[performer].act.clip


def points_seen(hands):
    """The joints and bone ends of the only performer, on the stage."""
    skeleton, poses = clip_shown(hands, hands.seen.lead).skeleton, hands.seen.poses
    return skeleton.points(poses.roots, poses.rotations[None], poses.offsets[None])[0]


def viewport(hands):
    return hands.canvas.easel.viewport


def curve_at(hands, spot):
    """The curve within 10 mm of a spot on the panel, if any."""
    found = hands.canvas.easel.graph.pick(viewport(hands).to_canvas(spot), 10)
    return found.curve if found else None


def lit_ends(hands):
    return [node.spot for node in hands.canvas.easel.marks.lit]


def lines_shown(hands):
    """The points of each that lies over the sheet for this frame only."""
    return [shape.points for shape in hands.overlay.canvas.marks if isinstance(shape, InkLine)]


def good_places(hands):
    return hands.canvas.easel.marks.places


def signs(hands):
    """The badges and chances at each curve's start."""
    return hands.canvas.easel.joins.signs


def beats(hands):
    """The frames that wait to be tapped."""
    return list(hands.canvas.sheet.tapping.beats)


def poses_in(hands, region):
    return hands.canvas.easel.fields.members(region)


def roamers(hands):
    """Where on the canvas each roaming performer is."""
    return hands.canvas.easel.roaming.spots()


def in_window(hands, key):
    return windows.showing(hands.canvas.easel, hands.document[WINDOWS][key])


def control(hands, name):
    """What a mapping would read from a control."""
    return hands.editor.gear.read(name)


def tracker_in_room(hands, name):
    gear = hands.editor.gear
    return gear.trackers.calibrated(name, gear.setup)

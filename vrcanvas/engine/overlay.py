"""What one seat sees over the frame: guides, handles and panels that no audience sees."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from vrcanvas.controls.space import Placement, Vector
from vrcanvas.controls.state import Hand
from vrcanvas.engine.body import Body
from vrcanvas.engine.cast import Showing
from vrcanvas.engine.drawing import DrawList, InkShape, Point
from vrcanvas.engine.frame import Camera, FloorSpot
from vrcanvas.engine.panels import PanelsPicture, Rect
from vrcanvas.engine.poses import Poses
from vrcanvas.engine.screen import Screen
from vrcanvas.engine.viewpoint import Viewpoint
from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array


class Double(NamedTuple):
    """A character in the room that no audience sees: a model in wood, or a tinted ghost."""

    showing: Showing
    frame: Placement  # from its mark's floor to the room
    tint: str = ""


class PosedDoubles(NamedTuple):
    """Some doubles at one moment. They bring their own bodies, which no wardrobe need have."""

    poses: Poses
    bodies: Mapping[bytes, Body]
    frames: Sequence[Placement]  # from each one's pose to the room
    tints: Sequence[tuple[str, float]] = ()  # and opacities, if they are ghosts


class Caption(NamedTuple):
    """A line of text that floats in the room."""

    text: str
    at: Vector  # in the room


class StandingPicture(NamedTuple):
    """A picture that stands in the room."""

    pixels: Array  # (height, width, 3), from the top
    frame: Placement  # of its middle, with Z out of it and a scale of half its height
    mirrored: bool


class FloorRing(NamedTuple):
    """A ring on the floor, round a performer or prop that is chosen or pointed at."""

    x: float = 0.0
    y: float = 0.0
    radius: float = 0.0
    opacity: float = 0.0


class ShownHand(NamedTuple):
    """A hand as its owner sees it: a controller or a glove, and its ray."""

    hand: Hand
    reach: float | None  # metres along the ray to what it points at
    down: bool
    near: bool  # it points with its tip, and so has no ray
    leading: bool  # it is the one that last pressed


class WindowPicture(NamedTuple):
    """What a viewing window on the sheet shows: one character, alone on a floor."""

    rect: Rect
    character: PosedDoubles
    spot: FloorSpot  # that the floor has scrolled to
    camera: Placement  # as seen from that spot


class WindowFrame(NamedTuple):
    """The title bar and the grip of a viewing window."""

    rect: Rect
    title: str
    detail: str
    is_chosen: bool


class CanvasPicture(NamedTuple):
    """The canvas as draw lists. A point of it shows at `pan + zoom × point` on the sheet."""

    pan: Point
    zoom: float
    sign_scale: float  # of arrowheads, figures and text, which shrink less than the canvas does
    lists: Mapping[str, DrawList]
    glows: Sequence[InkShape] = ()  # under the curves, for this frame only
    marks: Sequence[InkShape] = ()  # over everything, likewise
    windows: Sequence[WindowPicture | None] = ()  # lowest first
    frames: Sequence[WindowFrame] = ()  # of those
    complete: bool = True  # a big project takes some frames to appear


class Overlay(NamedTuple):
    """All that one seat sees besides the frame, as a plain value that can be pickled."""

    viewpoint: Viewpoint
    stage: Placement  # in the room
    scroll: FloorSpot  # the point of the floor that is at the stage's centre
    panels: PanelsPicture
    canvas: CanvasPicture
    monitor: Screen  # through which the monitor sees the frame
    hands: Mapping[str, ShownHand]  # by side
    hidden: Collection[int] = ()  # performers whom the audience sees, but this seat does not
    rings: tuple[FloorRing, FloorRing] = (FloorRing(), FloorRing())
    onion_skins: PosedDoubles | None = None
    ghosts: PosedDoubles | None = None
    models: PosedDoubles | None = None
    hung_poses: PosedDoubles | None = None
    wires: Sequence[Wire] = ()
    captions: Sequence[Caption] = ()  # behind the panels
    labels: Sequence[Caption] = ()  # in front of them
    picture: StandingPicture | None = None
    monitored: Camera | None = None  # that the monitor shows, in the place of the frame's own

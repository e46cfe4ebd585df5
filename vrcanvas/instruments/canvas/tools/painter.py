"""The canvas's part of a seat's overlay: the sheet as draw lists, and the poses in the room."""

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.cast import Showing
from vrcanvas.engine.doubles import DoublePoser
from vrcanvas.engine.drawing import InkLayer
from vrcanvas.engine.figure import Figure
from vrcanvas.engine.overlay import CanvasPicture, Double, PosedDoubles, WindowPicture
from vrcanvas.engine.panels import MOST_WINDOWS, WINDOW_BAR, Rect
from vrcanvas.engine.records import CHUNKS, CLIPS, MOTIONS, act_of
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.canvas.elements import Window
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, INKS, NOTES, REGIONS
from vrcanvas.instruments.canvas.tools import art, highlights, windows
from vrcanvas.instruments.canvas.tools.art import CurveLook, FigureLook
from vrcanvas.instruments.canvas.tools.draw_lists import DrawListKeeper
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.instruments.canvas.tools.fields import ROOM
from vrcanvas.instruments.canvas.tools.hanging import HEIGHT
from vrcanvas.instruments.canvas.tools.joins import Signs
from vrcanvas.instruments.canvas.tools.sheet import Sheet
from vrcanvas.motion.stance import Stance

_HUNG_STANCE = Stance(heading=0.6)


class CanvasPainter:
    """Turns the canvas's records into draw lists. A frame costs no more on a full canvas."""

    def __init__(self) -> None:
        self._curves = DrawListKeeper((InkLayer.LINES, InkLayer.ENDS), art.named_curve, most=4)
        self._figures = DrawListKeeper(
            (InkLayer.UNDERLAY, InkLayer.POSES), art.placed_figure, most=8
        )
        self._scribbles = DrawListKeeper((InkLayer.SCRIBBLES,), art.scribble, most=3)
        self._selection = DrawListKeeper((InkLayer.SELECTION,), art.selection)
        self._places = DrawListKeeper((InkLayer.PLACES,), art.good_places)
        self._posers = [DoublePoser() for _ in range(MOST_WINDOWS)]
        self._seen: dict[str, object] = {}
        self._signs: dict[int, Signs] = {}
        self._revisions = {CURVES.name: -1, FIGURES.name: -1}

    def picture(self, easel: Easel, sheet: Sheet, showing: bool) -> CanvasPicture:
        """Call once a frame. While it is not `showing`, it only keeps up with edits."""
        self._follow_edits(easel)
        curves, view = easel.document[CURVES], easel.viewport
        if showing:
            self._selection.show({0: [(curves[key], *shares) for key, *shares in sheet.spans]})
            self._places.show({0: list(easel.marks.places)})
        lists = {
            "curves": self._curves.next_list(),
            "figures": self._figures.next_list(),
            "scribbles": self._scribbles.next_list(),
            "selection": self._selection.next_list(),
            "places": self._places.next_list(),
        }
        complete = self._curves.complete and self._figures.complete and self._scribbles.complete
        if not showing:
            return CanvasPicture(view.pan, view.zoom, view.sign_scale, lists, complete=complete)
        opened = zip(self._posers, windows.shown(easel), strict=False)
        return CanvasPicture(
            view.pan,
            view.zoom,
            view.sign_scale,
            lists,
            list(highlights.glows(easel)),
            list(highlights.marks(easel, sheet.playheads)),
            [_window_picture(easel, window, poser) for poser, (_, window) in opened],
            windows.frames(easel),
            complete,
        )

    def _changed(self, name: str, *state: object) -> bool:
        changed, self._seen[name] = self._seen.get(name) != state, state
        return changed

    def _follow_edits(self, easel: Easel) -> None:
        """Look again at everything in a new project, and otherwise only at what has changed."""
        project = easel.workspace.project
        document, revisions = project.document, project.revisions
        edits = revisions.total() - revisions[CHUNKS.name]
        if not self._changed("anything", project, edits, easel.joins.revision):
            return
        curves = project.changed_since(CURVES.name, self._revisions[CURVES.name])
        figures = project.changed_since(FIGURES.name, self._revisions[FIGURES.name])
        self._revisions = {table: revisions[table] for table in self._revisions}
        if self._changed("project", project, revisions[CLIPS.name]):
            curves = figures = None
        signs = easel.joins.signs
        if self._changed("signs", project, easel.joins.revision):
            if curves is not None:
                curves += [key for key, sign in signs.items() if self._signs.get(key) is not sign]
            self._signs = dict(signs)
        self._follow_curves(easel, curves)
        if figures is None:
            looks = {key: _figure_look(easel, figure) for key, figure in document[FIGURES].items()}
            self._figures.show({key: look for key, look in looks.items() if look})
        elif figures or curves != []:  # keys move with their curves
            keys = figures + [key for key, figure in document[FIGURES].items() if figure.pin]
            self._figures.change(
                {key: _figure_look(easel, document[FIGURES].get(key)) for key in keys}
            )
        scribbled = (revisions[table.name] for table in (REGIONS, INKS, NOTES))
        if self._changed("scribbles", project, *scribbled):
            self._scribbles.show({**document[REGIONS], **document[INKS], **document[NOTES]})

    def _follow_curves(self, easel: Easel, keys: list[int] | None) -> None:
        """These, or with None all of them."""
        document, signs = easel.document, self._signs
        if keys is None:
            acts = document[MOTIONS] | document[CLIPS]
            self._curves.show(
                {
                    key: CurveLook(curve, acts[curve.clip].name, signs.get(key))
                    for key, curve in document[CURVES].items()
                }
            )
            return
        for key in keys:
            look = None
            if curve := document[CURVES].get(key):
                look = CurveLook(curve, act_of(document, curve.clip).name, signs.get(key))
            self._curves.change({key: look})


def _figure_look(easel: Easel, figure: Figure | None) -> FigureLook | None:
    """None for one that is not on the canvas."""
    if figure is None:
        return None
    if figure.pin is None:
        at = easel.figure_point(figure)
        return FigureLook(figure.act.clip, at) if at else None
    key, share, falloff = figure.pin
    curve = easel.document[CURVES][key]
    reach = falloff / (easel.motions.plain(key).clip.duration or 1)
    stretch = (curve, max(share - reach, 0), min(share + reach, 1))
    return FigureLook(figure.act.clip, curve.at(share)[0], stretch)


def _window_picture(easel: Easel, window: Window, poser: DoublePoser) -> WindowPicture | None:
    showing = windows.showing(easel, window)
    character = poser.pose([Double(showing, Placement())] if showing else [])
    if showing is None or character is None:
        return None
    size = max(showing.act.clip.skeleton.size, 0.2)
    turn = space.multiply(space.about(space.UP, window.yaw), space.about(space.RIGHT, window.pitch))
    target = (0.0, 0.0, 0.52 * size)
    eye = space.add(target, space.rotate(turn, space.FORWARD), -window.distance * size)
    rect = Rect(window.x, window.y + WINDOW_BAR, window.width, window.height - WINDOW_BAR)
    x, y, _ = character.poses.roots[0].tolist()
    return WindowPicture(rect, character, (x, y), Placement(eye, turn))


class HungPoses:
    """The poses that hang in the room, each in a bubble to show that it is small and near."""

    def __init__(self) -> None:
        self._poser = DoublePoser()
        self._seen: object = None
        self._posed: PosedDoubles | None = None  # placed in their own space
        self._shown: tuple[PosedDoubles | None, list[Wire]] = (None, [])
        self._space: Placement | None = None
        self._places = np.zeros((0, 3))

    def shown(self, easel: Easel, their_space: Placement) -> tuple[PosedDoubles | None, list[Wire]]:
        """The figures and their bubbles. `their_space` is from their coordinates to the room."""
        project = easel.workspace.project
        if (seen := (project, project.revisions[FIGURES.name])) != self._seen:
            self._seen, self._space, self._shown = seen, None, (None, [])
            self._hang(list(easel.fields.members(ROOM).values()))
        if self._posed and their_space != self._space:
            self._space = their_space
            frames = [their_space.carrying(frame) for frame in self._posed.frames]
            bubbles = Wire(their_space, self._places, 0.68 * HEIGHT, "bubble")
            self._shown = (self._posed._replace(frames=frames), [bubbles])
        return self._shown

    def _hang(self, figures: list[Figure]) -> None:
        doubles = [
            Double(Showing(figure.act, 0.0, _HUNG_STANCE), Placement()) for figure in figures
        ]
        self._posed = self._poser.pose(doubles)
        self._places = np.array([figure.at for figure in figures])
        if self._posed:
            poses, frames = self._posed.poses, []
            for figure, hips in zip(figures, poses.places[poses.middles], strict=True):
                scale = HEIGHT / max(figure.act.clip.skeleton.size, 1e-3)
                frames.append(Placement(tuple((figure.at - scale * hips).tolist()), scale=scale))
            self._posed = self._posed._replace(frames=frames)

"""The sheet and what is on it. Panning and zooming change only a uniform."""

import functools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.app.studio import Studio
from vrcanvas.editor.board import SHEET
from vrcanvas.engine.figure import Figure
from vrcanvas.engine.records import CHUNKS, CLIPS, MOTIONS, act_of
from vrcanvas.instruments.canvas.curve import Curve
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, INKS, NOTES, REGIONS
from vrcanvas.instruments.canvas.tools.easel import FIGURE_HEIGHT, Easel, Thing, note_size
from vrcanvas.instruments.canvas.tools.joins import Place, Signs, badge_share
from vrcanvas.kernels import Array
from vrcanvas.render import canvas_art as art
from vrcanvas.render import ink, nodes, theme
from vrcanvas.render.batches import Batches
from vrcanvas.render.canvas_art import ARROW, HALF_WIDTH
from vrcanvas.render.lettering import Lettering

LABELS_FROM_ZOOM = 0.6
PAPER, UNDERLAY, SCRIBBLES, LABELS, LINES, SELECTION, ENDS, POSES, SIGNS = range(0, 18, 2)


class CanvasView:
    """Draws the board's sheet and everything on it."""

    def __init__(self, parent: Any, order: int, letters: Lettering) -> None:
        self._grid = nodes.uniform(parent, "grid", p3d.PTA_LVecBase4f)[0]
        self._root = parent.attach_new_node("sheet")
        paper = [ink.box(SHEET, theme.PAPER, 6), ink.box(SHEET, theme.GRID, 0, ink.DOTS)]
        paper[1][..., ink.OFFSET] *= 0.98
        nodes.attach(self._root, "paper", ink.geom(paper), order + PAPER)
        canvas = self._root.attach_new_node("canvas")
        corners = (SHEET.x, SHEET.y, SHEET.x + SHEET.width, SHEET.y + SHEET.height)
        canvas.set_shader_input("clip", p3d.LVecBase4(*corners))
        self._viewport = nodes.uniform(canvas, "viewport", p3d.PTA_LVecBase4f)[0]
        self._labels = canvas.attach_new_node("labels")

        def layers(*orders: int) -> list[tuple[Any, int]]:
            return [
                (self._labels if layer == LABELS else canvas, order + layer) for layer in orders
            ]

        self._curves = Batches(
            layers(LABELS, LINES, ENDS), functools.partial(art.curve, letters), 4
        )
        self._figures = Batches(layers(UNDERLAY, POSES), art.placed_figure, 8)
        self._scribbles = Batches(layers(SCRIBBLES), functools.partial(art.scribble, letters), 3)
        self._selection = nodes.attach(canvas, "selection", order=order + SELECTION)
        self._glow = nodes.attach(canvas, "glow", order=order + UNDERLAY)
        self._marks = nodes.attach(canvas, "marks", order=order + SIGNS)
        self._seen: dict[str, object] = {}
        self._signs: dict[int, Signs] = {}
        self._revisions = {"curves": -1, "figures": -1}

    @property
    def complete(self) -> bool:
        """Whether everything is drawn. A big project takes some frames to appear."""
        return self._curves.complete and self._figures.complete and self._scribbles.complete

    def _changed(self, name: str, *state: object) -> bool:
        changed, self._seen[name] = self._seen.get(name) != state, state
        return changed

    def _compare(self, easel: Easel) -> None:
        """Look again at everything in a new project, and otherwise only at what has changed."""
        project, document, signs = easel.workspace.project, easel.document, easel.joins.signs
        curves, figures = (project.changed_since(t, self._revisions[t]) for t in self._revisions)
        self._revisions = {table: project.revisions[table] for table in self._revisions}
        other = self._changed("project", project, project.revisions[CLIPS.name])
        if self._changed("signs", project, easel.joins.revision):
            resigned = [key for key, sign in signs.items() if self._signs.get(key) is not sign]
            curves, self._signs = None if curves is None else curves + resigned, dict(signs)
        if other or curves is None:
            names = {key: act.name for key, act in (document[MOTIONS] | document[CLIPS]).items()}
            self._curves.show(
                {k: (c, names[c.clip], signs.get(k)) for k, c in document[CURVES].items()}
            )
        elif curves:
            now = {key: document[CURVES].get(key) for key in curves}
            self._curves.change(
                {
                    k: c and (c, act_of(document, c.clip).clip.name, signs.get(k))
                    for k, c in now.items()
                }
            )
        if other or figures is None:
            looks = {key: _figure_look(easel, figure) for key, figure in document[FIGURES].items()}
            self._figures.show({key: look for key, look in looks.items() if look})
        elif figures or curves != []:
            keys = figures + [key for key, figure in document[FIGURES].items() if figure.pin]
            self._figures.change(
                {key: _figure_look(easel, document[FIGURES].get(key)) for key in keys}
            )

    def update(self, studio: Studio) -> None:
        easel, project = studio.easel, studio.workspace.project
        view, document, revisions = easel.viewport, project.document, project.revisions
        if self._changed("view", studio.panel.sheet, view.pan, view.zoom, view.sign_scale):
            (self._root.show if studio.panel.sheet else self._root.hide)()
            (self._labels.show if view.zoom >= LABELS_FROM_ZOOM else self._labels.hide)()
            self._viewport[:] = (*view.pan, view.zoom, view.sign_scale)
            self._grid[:3] = (*view.pan, 30 * 2 ** (math.log2(view.zoom) % 1))

        curves, edits = document[CURVES], revisions.total() - revisions[CHUNKS.name]
        if self._changed("anything", project, edits, easel.joins.revision):
            self._compare(easel)
            scribbled = (revisions[table] for table in ("regions", "inks", "notes"))
            if self._changed("scribbles", project, *scribbled):
                self._scribbles.show({**document[REGIONS], **document[INKS], **document[NOTES]})
        for batches in (self._curves, self._figures, self._scribbles):
            batches.work()

        if not studio.panel.sheet:
            return
        spans = studio.sheet.spans
        if self._changed("selection", spans, [curves[span.curve] for span in spans]):
            paths = [curves[span.curve].between(*span[1:]) for span in spans]
            band = [ink.ribbon(path, 2.5 * HALF_WIDTH, 0, theme.SELECTION) for path in paths]
            core = [ink.ribbon(path, 0.7 * HALF_WIDTH, 0, theme.CURVE) for path in paths]
            nodes.replace(self._selection, ink.geom(band + core))
        nodes.replace(self._glow, ink.geom(list(_glows(easel))))
        nodes.replace(self._marks, ink.geom(list(_marks(studio))))


def _figure_look(easel: Easel, figure: Figure | None) -> object:
    if figure is None or figure.pin is None:
        return (figure.act.clip, figure.at, None) if figure and len(figure.at) == 2 else None
    key, share, falloff = figure.pin
    curve, reach = (
        easel.document[CURVES][key],
        falloff / (easel.motions.plain(key).clip.duration or 1),
    )
    return (
        figure.act.clip,
        curve.at(share)[0],
        (curve, max(share - reach, 0), min(share + reach, 1)),
    )


def _glows(easel: Easel) -> Iterator[Array]:
    """Under whatever a press would act on, what the Edit tab shows, and the next branch."""
    pointed = art.faded(theme.PLAYHEAD if easel.mode == "erase" else theme.SELECTION, 0.5)
    focus = (
        easel.focus
        if easel.tab == "edit" or (easel.focus and easel.focus.table == "figures")
        else None
    )
    upcoming = Thing("curves", easel.roaming.upcoming)
    for thing, colour in (
        (focus, art.faded(theme.CURVE, 0.16)),
        (upcoming, art.faded(theme.SELECTION, 0.8)),
        *((Thing("curves", spot.curve), art.faded(theme.SELECTION, 0.8)) for spot in easel.guided),
        (easel.marks.glow, pointed),
    ):
        if thing is None:
            continue
        table, key = ("curves", thing.key[1]) if thing.table == "joins" else thing
        record = easel.document.tables[table].get(key)
        if record is None or table in ("windows", "clips"):
            continue
        if thing.table == "joins":
            badges = easel.joins.signs[key].badges if key in easel.joins.signs else ()
            for index in (i for i, badge in enumerate(badges) if badge.outgoing == thing.key[0]):
                yield art.disc(record.at(badge_share(record, index))[0], 22, colour)
        elif table == "figures":
            if at := easel.figure_point(record):
                half = (0.36 * FIGURE_HEIGHT, 0.58 * FIGURE_HEIGHT)
                yield ink.stamp(at, (1, 0), half, (*half, 12, ink.BOX), colour)
        elif table == "notes":
            width, height = note_size(record)
            yield ink.pinned(ink.box((-6, -4, width + 12, height + 8), colour), record[:2])
        else:
            yield ink.ribbon(record.points, 3.4 * HALF_WIDTH, 0, colour)


@functools.lru_cache(maxsize=4)
def _places(places: tuple[Place, ...]) -> Array:
    rings = []
    for grade in {place.grade for place in places}:
        points = np.array([place.at for place in places if place.grade == grade])
        tint = theme.GRADES[grade]
        for radius, colour in ((15, art.faded(tint, 0.3)), (7, theme.PAPER), (5, tint)):
            rings.append(ink.dots(points, radius, colour))
    return np.concatenate(rings)


def _marks(studio: Studio) -> Iterator[Array]:
    easel = studio.easel
    marks, curves = easel.marks, easel.document[CURVES]
    if marks.places:
        yield _places(tuple(marks.places))
    match marks.stroke:
        case ("curve" | "layer" as kind, points):
            yield from art.line(
                Curve(0, points, 0, 0), theme.LAYER if kind == "layer" else theme.CURVE
            )
        case ("region", points):
            yield art.dotted(points, theme.REGION)
        case ("ink", points):
            yield art.handwriting(points)
        case ("trace", points):
            yield ink.ribbon(points, 2, 0, art.faded(theme.PLAYHEAD, 0.55))
    for node in marks.lit:
        if node.spot.share == 1 and node.spot.curve in curves:
            tip = curves[node.spot.curve].at(1.0)
            yield ink.arrowhead(*tip, 1.75 * ARROW, 0, theme.NOTE)
            yield ink.arrowhead(*tip, 1.45 * ARROW, 0, theme.SELECTION)
        else:
            yield art.disc(node.at, 14, theme.NOTE)
            yield art.disc(node.at, 11.5, theme.SELECTION)
    for spot, tapped in marks.beats[:100]:
        yield ink.bar(
            *curves[spot.curve].at(spot.share), (2, 15), theme.REGION if tapped else theme.NOTE
        )
    for spot in studio.sheet.playheads:
        yield ink.bar(*curves[spot.curve].at(spot.share), (3, 19), theme.PLAYHEAD)
    if marks.pose:
        yield art.figure(*marks.pose, theme.PLAYHEAD)

"""The sheet's labels, measured by the quads that would be drawn."""

import itertools
import string

import numpy as np
import pytest

from tools.scripted import loop, wavy
from vrcanvas.engine.drawing import DrawList, InkLayer
from vrcanvas.engine.overlay import CanvasPicture, WindowFrame
from vrcanvas.engine.panels import SHEET, Rect
from vrcanvas.instruments.canvas.curve import Curve, LayerLink, smoothed
from vrcanvas.instruments.canvas.elements import Note
from vrcanvas.instruments.canvas.tools import art
from vrcanvas.instruments.canvas.tools.joins import Badge, Signs
from vrcanvas.render import ink, labels
from vrcanvas.render.lettering import Lettering
from vrcanvas.render.shapes import Inker

_REVISIONS = itertools.count(1)
MARGIN = 2.0  # millimetres of a glyph's quad that are padding


@pytest.fixture(scope="module")
def letters():
    return Lettering()


def curve_of(stroke, **fields):
    return Curve(1, smoothed(np.array(stroke)), 1, 2, **fields)


def lists_of(looks, notes=()):
    curves = dict(enumerate(map(art.named_curve, looks)))
    scribbles = dict(enumerate(map(art.scribble, notes)))
    return {
        "curves": DrawList((InkLayer.LINES, InkLayer.ENDS), curves, next(_REVISIONS), -1),
        "scribbles": DrawList((InkLayer.SCRIBBLES,), scribbles, next(_REVISIONS), -1),
    }


def random_canvas(generator):
    def words():
        letters = [*string.ascii_letters, *"  _WM@Ågjé"]
        return "N" + "".join(generator.choice(letters, generator.choice([3, 8, 20, 70])))

    looks = []
    for _ in range(generator.choice([3, 15, 60])):
        start = generator.uniform(-100, 900, 2)
        stroke = wavy(start, start + generator.normal(0, 220, 2), generator.uniform(0, 60))
        if generator.random() < 0.25:
            stroke = loop(start, *generator.uniform(20, 200, 2))
        layer = LayerLink(1, 0.5, "upper body") if generator.random() < 0.2 else None
        signs = Signs((Badge(1, "good"),), generator.random()) if generator.random() < 0.5 else None
        looks.append(art.CurveLook(curve_of(stroke, layer=layer), words(), signs))
    return lists_of(looks, [Note(*generator.uniform(0, 700, 2), words()) for _ in range(4)])


def picture(lists, pan=SHEET[:2], zoom=1.0, windows=()):
    frames = [WindowFrame(rect, "", "", False) for rect in windows]
    return CanvasPicture(tuple(pan), zoom, float(np.clip(zoom**0.6, 0.4, 1)), lists, frames=frames)


def glyph_box(quads, canvas, scale):
    """Round all of their letters, on the sheet, as ink.vert puts them."""
    glyphs = quads[quads[:, 0, ink.SHAPE][:, 3] == ink.GLYPH].reshape(-1, 14)
    corners = canvas.pan + canvas.zoom * glyphs[:, ink.ANCHOR] + scale * glyphs[:, ink.OFFSET]
    return np.array([*corners.min(axis=0) + MARGIN * scale, *corners.max(axis=0) - MARGIN * scale])


def label_boxes(placer, sheet, canvas):
    """Each label's quads begin with its backing."""
    placer.update(sheet, canvas)
    starts = np.flatnonzero(placer.quads[:, 0, ink.SHAPE][:, 3] == ink.BOX)
    each = np.split(placer.quads, starts)[1:]
    return [glyph_box(quads, canvas, labels.scale_of(canvas)) for quads in each]


def overlap(one, other):
    return (np.maximum(one[:2], other[:2]) < np.minimum(one[2:], other[2:])).all()


def new_placer(letters):
    return labels.LabelPlacer(letters, Inker(letters))


@pytest.mark.parametrize("seed", range(12))
def test_labels_never_overprint_or_leave_the_paper(letters, seed):
    generator, placer, inker = np.random.default_rng(seed), new_placer(letters), Inker(letters)
    seen = 0
    for step in range(60):
        if step % 20 == 0:
            lists = random_canvas(generator)
        if step % 4 == 0:
            sheet = Rect(*SHEET[:2], *generator.uniform((250, 150), (1600, 1100)))
            zoom, middle = np.exp(generator.uniform(-1.7, 2.0)), generator.uniform(100, 700, 2)
            window = Rect(*generator.uniform(SHEET[:2], sheet.centre), 230, 250)
        zoom, middle = zoom * generator.choice([1, 1.2]), middle + generator.normal(0, 25, 2) / zoom
        canvas = picture(lists, sheet.centre - zoom * middle, zoom, [window])
        boxes = label_boxes(placer, sheet, canvas)
        others = [np.array([*window[:2], window.right, window.bottom])] + [
            glyph_box(inker.quads(shapes), canvas, canvas.sign_scale)
            for (shapes,) in lists["scribbles"].drawings.values()
        ]
        for index, box in enumerate(boxes):
            assert sheet.holds(box[:2]) and sheet.holds(box[2:])
            assert not any(overlap(box, other) for other in (*boxes[:index], *others))
        seen += len(boxes)
    assert seen > 60, "leaving them all out would pass too"


def test_where_there_is_room_every_label_shows_whole_and_clear_of_the_lines(letters):
    rows = [curve_of(wavy((60, y), (640, y), 20)) for y in (60, 150, 240, 330, 420)]
    curves = [*rows, curve_of(wavy((380, 20), (380, 460), 10))]
    canvas = picture(lists_of([art.CurveLook(c, "walk on", Signs((), 0.5)) for c in curves]))
    boxes = label_boxes(new_placer(letters), SHEET, canvas)
    widths = sorted(box[2] - box[0] for box in boxes)
    expected = [letters.width(text, 19) for text in ["50%"] * 6 + ["walk on"] * 6]
    assert widths == pytest.approx(expected, abs=3)
    points = np.concatenate([curve.points for curve in curves]) + canvas.pan
    for box in boxes:
        assert not ((points > box[:2] - 4) & (points < box[2:] + 4)).all(axis=1).any()


@pytest.mark.parametrize("zoom", [0.4, 1, 8])
def test_a_curve_that_is_mostly_off_the_paper_is_named_on_the_part_that_shows(letters, zoom):
    lists = lists_of([art.CurveLook(curve_of(wavy((0, 0), (2000, 0), 0)), "walk", None)])
    canvas = picture(lists, (SHEET.x + 400 - 1800 * zoom, SHEET.y + 20), zoom)
    (box,) = label_boxes(new_placer(letters), SHEET, canvas)
    assert 0 < box[1] - (SHEET.y + 20) < 40, "under it, as there is no room above"


@pytest.mark.parametrize("seed", range(4))
def test_labels_do_not_flicker_under_a_shaking_hand_that_pans(letters, seed):
    generator, placer = np.random.default_rng(seed), new_placer(letters)
    lists, window = random_canvas(generator), Rect(600, 300, 200, 200)
    for start in generator.uniform(0, 300, (10, 2)):
        drawn = []
        for shake in [(3, 3), (-3, 3), (3, -3), (-3, -3)] * 5:
            placer.update(SHEET, picture(lists, start + shake, windows=[window]))
            drawn.append(placer.quads)
        assert all(np.array_equal(quads, drawn[8]) for quads in drawn[8:])


def test_a_pan_moves_no_label_that_stays_on_the_paper(letters):
    looks = [art.CurveLook(curve_of(loop((x, 240), 70, 50)), "turn", None) for x in (280, 420)]
    placer, lists = new_placer(letters), lists_of(looks)
    assert len(label_boxes(placer, SHEET, picture(lists))) == 2
    before = placer.quads
    for step in range(60):
        placer.update(SHEET, picture(lists, (SHEET.x + 1.3 * step, SHEET.y - step)))
        assert placer.quads is before

"""How each kind of widget is drawn."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from vrcanvas.engine.panels import PLOT_MARGIN, TEXT, WAVE_BARS, WINDOW_BAR, Rect, Widget
from vrcanvas.kernels import Array
from vrcanvas.render import ink, theme
from vrcanvas.render.lettering import Lettering, Style
from vrcanvas.render.theme import Colour

PAD = 12.0
_LABELS = {
    "title": Style(26, theme.TEXT),
    "label": Style(TEXT, theme.TEXT),
    "aside": Style(TEXT, theme.QUIET),
    "ask": Style(26, theme.TEXT, 0.5, lines=2),
    "report": Style(TEXT, theme.QUIET, lines=3, from_top=True),
    "caption": Style(TEXT, theme.QUIET, 0.5),
    "path": Style(TEXT, theme.QUIET, keep_end=True),
    "warning": Style(TEXT, theme.SELECTION, lines=2),
    "hint": Style(TEXT, theme.QUIET, lines=2),
    "prompt": Style(22, theme.PROMPT, 0.5),
}


def _inset(rect: Rect, left: float = PAD, right: float = PAD) -> Rect:
    return Rect(rect.x + left, rect.y, rect.width - left - right, rect.height)


def _face(widget: Widget) -> Colour:
    if widget.state == "disabled":
        return theme.DISABLED
    if widget.kind == "record" and widget.on:
        return theme.PLAYHEAD
    if widget.kind in ("go", "panic") and widget.state != "pressed":
        return theme.REGION if widget.kind == "go" else theme.PLAYHEAD if widget.on else theme.ALARM
    if widget.on or widget.kind == "action" or widget.state == "pressed":
        return theme.CHOSEN_HOVER if widget.state == "hover" else theme.CHOSEN
    return theme.HOVER if widget.state == "hover" else theme.BUTTON


def draw(widget: Widget, letters: Lettering) -> Array:
    return np.concatenate(list(_parts(widget, letters)))


def _parts(widget: Widget, letters: Lettering) -> Iterator[Array]:
    kind, rect, text = widget.kind, widget.rect, widget.text
    x, y, width, height = rect
    plain = Style(TEXT, theme.FAINT if widget.state == "disabled" else theme.TEXT)
    if kind in _LABELS:
        yield letters.set(text, _inset(rect, 4, 4), _LABELS[kind])
    elif kind == "plate":
        yield ink.box((x - 4, y - 4, width + 8, height + 8), theme.EDGE, 20)
        yield ink.box(rect, theme.PLATE, 16)
    elif kind in ("button", "action", "record", "go", "panic"):
        yield ink.box(rect, _face(widget))
        yield letters.set(text, _inset(rect, 2, 2), plain._replace(align=0.5))
    elif kind == "tab" and widget.state == "disabled":
        yield ink.box(rect, theme.WELL)
        yield letters.set(text, rect, plain._replace(align=0.5))
    elif kind == "tab":
        yield ink.box(
            rect, theme.HOVER if widget.state else theme.BUTTON if widget.on else theme.WELL
        )
        if widget.on:
            yield ink.box((x + 8, y + height - 9, width - 16, 5), theme.CHOSEN_HOVER, 2.5)
        tint = theme.TEXT if widget.on or widget.state else theme.QUIET
        yield letters.set(text, rect, Style(TEXT, tint, 0.5))
    elif kind == "chip":
        yield ink.box(rect, theme.REGION if widget.value else _face(widget))
        yield letters.set(text, _inset(rect, 5, 5), plain._replace(align=0.5, lines=2))
    elif kind == "tour":
        yield ink.box(rect, theme.SELECTION)
        yield letters.set(text, _inset(rect), Style(TEXT, theme.WELL, lines=2))
    elif kind == "ring":
        corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
        ends = np.hstack([corners, np.roll(corners, 1, axis=0)])
        yield ink.strokes(ends, np.full(4, 2.5), np.tile(theme.SELECTION, (4, 1)))
    elif kind == "table":
        yield from _table(widget, letters)
    elif kind == "cue":
        yield from _cue(widget, letters)
    elif kind == "quads":
        yield from _quads(widget)
    elif kind == "handle":
        lit = theme.SELECTION if widget.on or widget.state else theme.TEXT
        yield ink.bar(rect.centre, (1, 0), (13, 13), theme.WELL)
        yield ink.bar(rect.centre, (1, 0), (10, 10), lit)
    elif kind == "cuts":
        yield from _cuts(widget, letters)
    elif kind == "footfalls":
        yield from _footfalls(widget, letters)
    elif kind == "tag":
        half = letters.width(text, TEXT) / 2 + 8
        yield ink.box((-half, -15, 2 * half, 30), (*theme.TOAST[:3], 0.85), 8)
        yield letters.set(text, (-half, -15, 2 * half, 30), plain._replace(align=0.5))
    elif kind in ("file", "folder"):
        yield ink.box(rect, _face(widget))
        if kind == "folder":
            yield ink.box((x + 14, y + 18, 14, 10), theme.FIGURE, 3)
            yield ink.box((x + 14, y + 22, 28, 20), theme.FIGURE, 3)
        else:
            yield ink.box((x + 18, y + 17, 20, 26), theme.QUIET, 3)
        yield letters.set(text, _inset(rect, 54), plain._replace(lines=2))
    elif kind == "card":
        yield from _card(widget, letters)
    elif kind == "slider":
        yield ink.box(rect, theme.WELL)
        yield ink.box(
            (x, y, max(width * widget.value, 18), height), _face(widget._replace(on=True))
        )
        yield letters.set(text, rect, plain._replace(align=0.5))
    elif kind == "meter":
        yield ink.box(rect, theme.WELL)
        yield ink.box(
            (x + 8, y + height - 13, max((width - 16) * widget.value, 6), 6), theme.REGION, 3
        )
        yield letters.set(text, rect._replace(height=height - 8), plain._replace(align=0.5))
    elif kind == "plot":
        yield ink.box(rect, theme.PAPER)
        across = np.linspace(x + PLOT_MARGIN, x + width - PLOT_MARGIN, len(widget.values))
        down = y + height - PLOT_MARGIN - np.array(widget.values) * (height - 2 * PLOT_MARGIN)
        yield letters.set("new", (x + 10, y + 4, 80, 26), Style(TEXT, theme.PROMPT))
        yield letters.set(
            "old", (x + width - 90, y + height - 30, 80, 26), Style(TEXT, theme.PROMPT, 1.0)
        )
        yield ink.ribbon(np.column_stack([across, down]), 3, 0, theme.CURVE)
    elif kind == "window":
        yield ink.box((x, y, width, WINDOW_BAR), theme.CHOSEN if widget.on else theme.BUTTON, 0)
        yield letters.set(text, (x + 10, y, width - WINDOW_BAR - 10, WINDOW_BAR), plain)
        closer = (x + width - WINDOW_BAR, y, WINDOW_BAR, WINDOW_BAR)
        yield letters.set("×", closer, Style(26, theme.TEXT, 0.5))
        for reach in (12, 22):
            middle = (x + width - 4 - reach / 2, y + height - 4 - reach / 2)
            yield ink.bar(middle, (0.707, -0.707), (0.707 * reach, 1.2), theme.QUIET)
        yield letters.set(widget.detail, (x + 10, y + height - 30, width - 40, 26), plain)
    elif kind == "wave":
        yield from _wave(widget, letters)
    elif kind == "beats":
        first, pitch = widget.values
        across = x + width * np.arange(first, 1, pitch)
        ends = np.column_stack([across, 0 * across + y, across, 0 * across + y + height])
        yield ink.strokes(ends, np.full(len(ends), 0.6), np.tile(theme.BEAT, (len(ends), 1)))
    elif kind == "lane":
        yield from _lane(widget, letters)
    elif kind in ("span", "taken"):
        yield ink.box(rect, theme.SPAN if kind == "span" else theme.PLAYHEAD, 3)
    elif kind == "playhead":
        yield ink.box((x - 1.25, y, 2.5, height), theme.PLAYHEAD, 1)
    elif kind == "field":
        yield from _field(widget, letters)
    elif kind in ("readout", "tooltip"):
        yield ink.box(rect, theme.WELL if kind == "readout" else theme.TOAST)
        upper = _inset(Rect(x, y + 5, width, 26))
        yield letters.set(text, upper, plain)
        yield letters.set(widget.detail, upper._replace(y=y + 29), Style(TEXT, theme.QUIET))
    elif kind == "notice":
        yield ink.box(rect, theme.ALARM if widget.on else theme.TOAST)
        yield letters.set(text, _inset(rect), plain._replace(lines=int(height // 24)))
    elif kind == "cursor":
        yield ink.bar((x, y), (1, 0), (6.5, 6.5), theme.WELL)
        yield ink.bar((x, y), (1, 0), (4.5, 4.5), theme.SELECTION if widget.on else theme.TEXT)
    else:
        raise ValueError(f"no drawing for a widget of kind {kind}")


def _table(widget: Widget, letters: Lettering) -> Iterator[Array]:
    """Each line of its text is a name and two figures, between tabs."""
    (x, y, width, height), lines = _inset(widget.rect), widget.text.splitlines()
    yield ink.box(widget.rect, theme.TOAST)
    pitch = (height - 16) / len(lines)
    for row, line in enumerate(lines):
        for cell, less, align in zip(line.split("\t"), (0, 80, 0), (0.0, 1.0, 1.0), strict=True):
            place = (x, y + 8 + row * pitch, width - less, pitch)
            yield letters.set(cell, place, Style(TEXT, theme.TEXT, align))


def _cue(widget: Widget, letters: Lettering) -> Iterator[Array]:
    """Its text is a number and a name on two lines. Its value is 1 if playing, −1 if broken."""
    (x, y, width, height), (number, name) = widget.rect, widget.text.split("\n", 1)
    yield ink.box(widget.rect, _face(widget))
    if widget.value:
        yield ink.box((x, y, 86, height), theme.REGION if widget.value > 0 else theme.ALARM)
    yield letters.set(number, (x, y, 86, height), Style(TEXT, theme.TEXT, 0.5))
    line = Rect(x + 98, y + 5, width - 106, 26)
    yield letters.set(name or "Unnamed", line, Style(TEXT, theme.TEXT))
    faint = theme.TEXT if widget.on else theme.QUIET
    yield letters.set(widget.detail, line._replace(y=y + 29), Style(TEXT, faint))


def _quads(widget: Widget) -> Iterator[Array]:
    """Its values are corners, as shares: of the picture, of its unblended part, and of masks."""
    yield ink.box(widget.rect, theme.WELL, 0)
    quads = np.reshape(widget.values, (-1, 4, 2)) * widget.rect[2:] + widget.rect[:2]
    tints = [theme.CHOSEN_HOVER, theme.CHOSEN_HOVER, *[theme.PLAYHEAD] * (len(quads) - 2)]
    ends = np.concatenate([quads, np.roll(quads, 1, axis=1)], axis=2).reshape(-1, 4)
    yield ink.strokes(ends, np.full(len(ends), 1.8), np.repeat(tints, 4, axis=0))


def _wave(widget: Widget, letters: Lettering) -> Iterator[Array]:
    x, y, width, height = widget.rect
    yield ink.box(widget.rect, theme.WELL)
    if count := len(widget.values):
        across, reach = (
            x + (np.arange(count) + 0.5) * width / WAVE_BARS,
            np.array(widget.values) * 17,
        )
        ends = np.column_stack([across, y + 41 - reach, across, y + 41 + reach])
        yield ink.strokes(ends, np.ones(count), np.tile(theme.WAVE, (count, 1)))
    top = _inset(Rect(x, y + 2, width, height / 2 - 4), 8, 8)
    yield letters.set(widget.text, top._replace(width=width - 90), Style(TEXT, theme.QUIET))
    yield letters.set(widget.detail, top, Style(TEXT, theme.QUIET, 1.0))


def _footfalls(widget: Widget, letters: Lettering) -> Iterator[Array]:
    """Its text has a name on each line, and its values are each one's landing and duty."""
    x, y, width, height = widget.rect
    yield ink.box(widget.rect, theme.WELL)
    pitch, start, long = (height - 8) / 4, x + widget.value, width - widget.value - PAD
    for row, name in enumerate(widget.text.splitlines()):
        top, (landing, duty) = y + 4 + row * pitch, widget.values[2 * row :][:2]
        yield letters.set(name, (x + PAD, top, widget.value, pitch), Style(TEXT, theme.QUIET))
        for first, last in ((landing, min(landing + duty, 1)), (0, landing + duty - 1)):
            if last > first:
                bar = (start + first * long, top + 4, (last - first) * long, pitch - 8)
                yield ink.box(bar, theme.SIDES[1 + row % 2], 4)


def _cuts(widget: Widget, letters: Lettering) -> Iterator[Array]:
    """Its values are shares of its width. It is on if its clip is in use."""
    x, y, width, _ = widget.rect
    yield ink.box(widget.rect, theme.WELL)
    for first, last in pairwise((0.0, *widget.values, 1.0)):
        piece = (x + first * width + 2, y + 4, max((last - first) * width - 4, 1), 24)
        yield ink.box(piece, theme.CHOSEN if widget.on else theme.BUTTON, 5)
    tint = theme.QUIET if widget.on or not widget.values else theme.SELECTION
    yield letters.set(widget.text, (x + 8, y + 31, width - 16, 26), Style(TEXT, tint))


def _lane(widget: Widget, letters: Lettering) -> Iterator[Array]:
    """Its values are where its take begins and ends, and then where each loss does."""
    x, y, width, height = widget.rect
    yield ink.box(widget.rect, theme.WELL)
    stretches = list(zip(widget.values[::2], widget.values[1::2], strict=True))
    for index, (first, last) in enumerate(stretches):
        if last > 0 and first < 1:
            face = theme.SELECTION if index else theme.CHOSEN if widget.on else theme.BUTTON
            top, tall = (y + height - 16, 12) if index else (y + 4, height - 8)
            yield ink.box((x + first * width, top, max((last - first) * width, 4), tall), face, 6)
    start = min(stretches[0][0] * width, width - 280) if stretches else 0
    label = Rect(x + start + PAD, y + 4, width - start - PAD, 36)
    yield letters.set(widget.text, label, Style(TEXT, theme.TEXT if widget.on else theme.FAINT))


def _card(widget: Widget, letters: Lettering) -> Iterator[Array]:
    x, y, width, height = widget.rect
    side = height - 6
    yield ink.box(widget.rect, _face(widget))
    yield ink.box((x + 3, y + 3, side, side), theme.WELL, 7)
    if widget.act:
        lines = widget.act.thumbnail
        ends = lines[:, :4] * (side, -side, side, -side) + (x + 3, y + 3 + side) * 2
        yield ink.strokes(
            ends, lines[:, 4] * side, np.where(lines[:, 5:], theme.FIGURE, theme.GHOST)
        )
    length = letters.width(widget.detail, TEXT)
    name = Rect(x + side + 11, y, width - side - length - 24, height)
    yield letters.set(widget.text, name, Style(TEXT, theme.TEXT, lines=2))
    yield letters.set(widget.detail, _inset(widget.rect, 0, 8), Style(TEXT, theme.QUIET, 1.0))


def _field(widget: Widget, letters: Lettering) -> Iterator[Array]:
    inner, text, caret = _inset(widget.rect), widget.text, int(widget.value)
    yield ink.box(widget.rect, theme.PAPER)
    while letters.width(text[:caret], TEXT) > inner.width - 24:  # scroll to keep the caret in view
        text, caret = text[8:], caret - 8
    reach = letters.width(text[:caret], TEXT)
    if widget.on:
        yield ink.box((inner.x - 2, inner.y + 14, reach + 4, 32), theme.SELECTION, 3)
    yield letters.set(
        text or widget.detail, inner, Style(TEXT, theme.NOTE if text else theme.PROMPT)
    )
    yield ink.box((inner.x + reach - 1, inner.y + 15, 2, 30), theme.CURVE, 1)

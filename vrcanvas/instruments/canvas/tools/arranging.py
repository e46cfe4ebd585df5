"""Move, Shape, Cut and Erase. None of them breaks a join that it was not aimed at."""

from dataclasses import replace

import numpy as np

from vrcanvas.document.tables import Change
from vrcanvas.engine.playhead import Playhead
from vrcanvas.instruments.canvas.curve import Point, nearest
from vrcanvas.instruments.canvas.graph import Node
from vrcanvas.instruments.canvas.records import CURVES, FIGURES
from vrcanvas.instruments.canvas.tools import editing, figures
from vrcanvas.instruments.canvas.tools.easel import Easel, Gesture, Thing, Tool
from vrcanvas.motion.warp import bump

SOFTNESS = 130.0  # millimetres on the panel, on each side, that follow a reshaping hand
NAMES = {"curves": "curve", "figures": "pose", "notes": "note", "inks": "ink", "regions": "region"}


def _since(easel: Easel, start: Point) -> Point:
    return easel.at[0] - start[0], easel.at[1] - start[1]


def pan(easel: Easel) -> Gesture:
    point = easel.at
    for at in easel.drag():
        easel.viewport.pin(point, easel.viewport.to_panel(at))
        easel.at = point
        yield


def _hover_move(easel: Easel) -> None:
    node, thing = easel.node_under(), easel.under()
    if node and not (thing and thing.table == "figures"):
        easel.marks.lit = [node]
        easel.say("Drag this end, with all that joins it. Drop it on another end to join them.")
        return
    easel.marks.glow = thing
    if thing and thing.table == "figures":
        easel.marks.preview = Playhead(easel.document[FIGURES][thing.key].act)
    easel.say(f"Drag to move this {NAMES[thing.table]}." if thing else "Drag to pan the sheet.")


def _press_move(easel: Easel) -> Gesture:
    thing = easel.marks.glow
    if easel.marks.lit:
        return _move_node(easel, easel.marks.lit[0])
    if thing is None:
        return pan(easel)
    easel.attend(thing)
    if thing.table == "figures":
        return figures.carry(easel, thing.key)
    if thing.table != "curves":
        return _move_plain(easel, thing)
    return (_slide_layer if thing.key in easel.graph.layers else _move_curve)(easel, thing.key)


def _move_curve(easel: Easel, key: int) -> Gesture:
    """With the rest of the selection, if it is part of one. Neighbours stretch to keep up."""
    graph, start, selected = easel.graph, easel.at, [span.curve for span in easel.spans]
    moved = [graph.curves[curve_key] for curve_key in (selected if key in selected else [key])]
    nodes = {node for curve in moved for node in (curve.start, curve.end)}
    curves = {
        curve_key: graph.curves[curve_key] for node in nodes for curve_key in graph.meeting(node)
    }
    for _ in easel.drag():
        if easel.dragged:
            shapes = editing.pulling(curves, nodes, _since(easel, start))
            editing.reshape(easel, "move a curve", shapes, easel.group)
        yield


def _move_node(easel: Easel, node: Node) -> Gesture:
    start, target = easel.at, None
    curves = {key: easel.graph.curves[key] for key in easel.graph.meeting(node.id)}
    for _ in easel.drag():
        if easel.dragged:
            target = easel.node_under(but=(node.id,))
            easel.marks.lit = [target] if target else []
            by = _since(easel, start)
            by = (target.at[0] - node.at[0], target.at[1] - node.at[1]) if target else by
            editing.reshape(
                easel, "move an end", editing.pulling(curves, {node.id}, by), easel.group
            )
        yield
    if target is None:
        return
    now = {key: easel.document[CURVES][key] for key in curves}
    arrived = all(
        np.allclose(at, target.at) for c in now.values() for n, at in c.ends if n == node.id
    )
    if not arrived or not easel.fit(*(easel.motions.plain(n.spot.curve) for n in (target, node))):
        easel.workspace.project.abandon(easel.group)
        return
    for key, curve in now.items():
        first, last = (
            target.id if node_id == node.id else node_id for node_id in (curve.start, curve.end)
        )
        easel.edit("join curves", CURVES.change(key, replace(curve, start=first, end=last)))


def _slide_layer(easel: Easel, key: int) -> Gesture:
    """Its start runs along the curve beneath it."""
    start, (x, y) = easel.at, easel.document[CURVES][key].ends[0][1]
    for _ in easel.drag():
        top, (dx, dy) = easel.document[CURVES][key], _since(easel, start)
        assert top.layer
        base = easel.document[CURVES][top.layer.over]
        if easel.dragged:
            share = nearest(base.points, x + dx, y + dy, 0.0, 0.0)[0]
            points = top.points - top.points[0] + base.at(share)[0]
            slid = replace(top, points=points, layer=top.layer._replace(share=share))
            easel.edit("move a layer", CURVES.change(key, slid))
        yield


def _move_plain(easel: Easel, thing: Thing) -> Gesture:
    """A note, ink, or a region with its poses."""
    start, record = easel.at, easel.document.tables[thing.table][thing.key]
    held = easel.fields.members(thing.key) if thing.table == "regions" else {}
    for _ in easel.drag():
        if easel.dragged:
            dx, dy = _since(easel, start)
            if thing.table == "notes":
                moved = record._replace(x=record.x + dx, y=record.y + dy)
            else:
                moved = replace(record, points=np.add(record.points, (dx, dy)))
            poses = [
                FIGURES.change(key, replace(figure, at=(figure.at[0] + dx, figure.at[1] + dy)))
                for key, figure in held.items()
            ]
            easel.edit(f"move {NAMES[thing.table]}", Change(*thing, moved), *poses)
        yield


def _hover_shape(easel: Easel) -> None:
    easel.scrub(easel.curve_under())
    easel.say("Drag a curve to bend it. Its ends and its motion stay as they are.")


def _press_shape(easel: Easel) -> Gesture:
    if (spot := easel.marks.hover) is None:
        return
    start, curve = easel.at, easel.document[CURVES][spot.curve]
    share, soft = min(max(spot.share, 0.05), 0.95), easel.reach(SOFTNESS) / curve.length
    shares = np.linspace(0, 1, len(curve.points))
    weights = bump(shares - share, min(soft, share), min(soft, 1 - share))[:, None]
    weights[[0, -1]] = 0
    for _ in easel.drag():
        if easel.dragged:
            points = curve.points + weights * _since(easel, start)
            editing.reshape(easel, "reshape a curve", {spot.curve: points}, easel.group)
        yield


def _hover_cut(easel: Easel) -> None:
    easel.scrub(easel.curve_under())
    easel.say("Click a curve to cut it at that frame. The halves stay joined.")


def _press_cut(easel: Easel) -> None:
    if spot := easel.marks.hover:
        editing.cut(easel, spot)


def _hover_erase(easel: Easel) -> None:
    easel.marks.glow = easel.under()
    easel.say("Press or sweep over things to delete them. Undo brings them back.")


def _press_erase(easel: Easel) -> Gesture:
    """A click takes one thing, though others lie under it."""
    for _ in easel.drag():
        thing = easel.marks.glow or (easel.under() if easel.dragged else None)
        if thing and thing.key in easel.document.tables[thing.table]:
            editing.erase(easel, [thing], easel.group)
        easel.marks.glow = None
        yield


MOVE = Tool("Move", "m", "Move anything, or pan the sheet", _hover_move, _press_move)
SHAPE = Tool("Shape", "s", "Bend curves", _hover_shape, _press_shape)
CUT = Tool("Cut", "c", "Cut a curve in two", _hover_cut, _press_cut)
ERASE = Tool("Erase", "e", "Delete anything", _hover_erase, _press_erase)

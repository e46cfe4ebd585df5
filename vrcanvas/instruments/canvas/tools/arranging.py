"""Move, Shape, Cut and Erase. None of them breaks a join that it was not aimed at."""

from collections.abc import Mapping

import numpy as np

from vrcanvas.engine.playhead import Playhead
from vrcanvas.instruments.canvas.curve import Curve, Point, nearest, stretched
from vrcanvas.instruments.canvas.elements import Thing
from vrcanvas.instruments.canvas.graph import Node
from vrcanvas.instruments.canvas.operations.annotations import move_ink, move_note
from vrcanvas.instruments.canvas.operations.curves import (
    cut_curve,
    merge_nodes,
    reshape_curves,
    slide_layer,
)
from vrcanvas.instruments.canvas.operations.poses import move_region
from vrcanvas.instruments.canvas.records import CURVES, FIGURES
from vrcanvas.instruments.canvas.tools import deleting, figures
from vrcanvas.instruments.canvas.tools.easel import Easel, Gesture, Tool
from vrcanvas.kernels import Array
from vrcanvas.motion.warp import bump

SOFTNESS = 130.0  # millimetres on the sheet, on each side, that follow a reshaping hand
STILL = (0.0, 0.0)


def _since(easel: Easel, start: Point) -> Point:
    return easel.at[0] - start[0], easel.at[1] - start[1]


def _pulled(curves: Mapping[int, Curve], nodes: set[int], by: Point) -> dict[int, Array]:
    """The points of curves when some of their nodes are moved."""
    return {
        key: stretched(
            curve.points, by if curve.start in nodes else STILL, by if curve.end in nodes else STILL
        )
        for key, curve in curves.items()
    }


def _reshape(easel: Easel, label: str, shapes: Mapping[int, Array]) -> None:
    reshape_curves(easel.motions, label, shapes, easel.viewport.zoom, easel.group)


def pan(easel: Easel) -> Gesture:
    point = easel.at
    for at in easel.drag():
        easel.viewport.pin(point, easel.viewport.to_sheet(at))
        easel.at = point
        yield


def _hover_move(easel: Easel) -> None:
    node, thing = easel.node_under(), easel.under()
    if node and not (thing and thing.table == "figures"):
        easel.marks.lit = [node]
        easel.say(f"{easel.verbs.drag} this end. Drop it on another end to join them.")
        return
    easel.marks.glow = thing
    if thing and thing.table == "figures":
        easel.marks.preview = Playhead(easel.document[FIGURES][thing.key].act)
    aim = f"move this {deleting.NOUNS[thing.table]}" if thing else "pan the sheet"
    easel.say(f"{easel.verbs.drag} to {aim}.")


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
            shapes = _pulled(curves, nodes, _since(easel, start))
            _reshape(easel, "move a curve", shapes)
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
            _reshape(easel, "move an end", _pulled(curves, {node.id}, by))
        yield
    if target is None:
        return
    ends = (end for key in curves for end in easel.document[CURVES][key].ends)
    arrived = all(np.allclose(at, target.at) for moved, at in ends if moved == node.id)
    if arrived and easel.fit(*(easel.motions.plain(end.spot.curve) for end in (target, node))):
        merge_nodes(easel.motions, node.id, target.id, easel.group)
    else:
        easel.project.abandon(easel.group)


def _slide_layer(easel: Easel, key: int) -> Gesture:
    """Its start runs along the curve beneath it."""
    start, (x, y) = easel.at, easel.document[CURVES][key].ends[0][1]
    for _ in easel.drag():
        top, (dx, dy) = easel.document[CURVES][key], _since(easel, start)
        assert top.layer
        base = easel.document[CURVES][top.layer.over]
        if easel.dragged:
            share = nearest(base.points, x + dx, y + dy, 0.0, 0.0)[0]
            slide_layer(easel.motions, key, share, easel.group)
        yield


def _move_plain(easel: Easel, thing: Thing) -> Gesture:
    """A note, ink, or a region with its poses."""
    last, project = easel.at, easel.project
    poses = list(easel.fields.members(thing.key)) if thing.table == "regions" else []
    for at in easel.drag():
        if easel.dragged and thing.key in easel.document.tables[thing.table]:
            by, last = _since(easel, last), at
            if thing.table == "notes":
                move_note(project, thing.key, by, easel.group)
            elif thing.table == "inks":
                move_ink(project, thing.key, by, easel.group)
            else:
                move_region(project, thing.key, poses, by, easel.group)
        yield


def _hover_shape(easel: Easel) -> None:
    easel.scrub(easel.curve_under())
    easel.say(f"{easel.verbs.drag} a curve to bend it. Its ends and its motion stay as they are.")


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
            _reshape(easel, "reshape a curve", {spot.curve: points})
        yield


def _hover_cut(easel: Easel) -> None:
    easel.scrub(easel.curve_under())
    easel.say(f"{easel.verbs.click} on a curve to cut it at that frame. The halves stay joined.")


def _press_cut(easel: Easel) -> None:
    if spot := easel.marks.hover:
        cut_curve(easel.motions, spot)


def _hover_erase(easel: Easel) -> None:
    easel.marks.glow = easel.under()
    easel.say(
        f"{easel.verbs.click} on a thing, or sweep over many, to delete. Undo brings them back."
    )


def _press_erase(easel: Easel) -> Gesture:
    """A click takes one thing, though others lie under it."""
    gone: list[deleting.Deleted] = []
    for _ in easel.drag():
        if thing := easel.marks.glow or (easel.under() if easel.dragged else None):
            gone += deleting.quietly(easel, [thing], easel.group)
        easel.marks.glow = None
        yield
    deleting.report(easel, gone)


MOVE = Tool("Move", "m", "Move anything, or pan the sheet", _hover_move, _press_move)
SHAPE = Tool("Shape", "s", "Bend curves", _hover_shape, _press_shape)
CUT = Tool("Cut", "c", "Cut a curve in two", _hover_cut, _press_cut)
ERASE = Tool("Erase", "e", "Delete anything", _hover_erase, _press_erase)

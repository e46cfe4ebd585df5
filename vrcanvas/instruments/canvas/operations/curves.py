"""The edits of curves, which keep whole what hangs on them: joins, keys and layers.

Points are the canvas's. A `zoom` is the panel's millimetres for each unit of the canvas, and
decides how finely a line is kept.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from vrcanvas.document.tables import Change
from vrcanvas.engine.records import MOTIONS
from vrcanvas.instruments.canvas.curve import Curve, LayerLink, Point, respaced
from vrcanvas.instruments.canvas.elements import Join, Thing, join_curves, join_key
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.instruments.canvas.motions import Motions
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, JOINS, WINDOWS
from vrcanvas.instruments.canvas.selection import frame_at
from vrcanvas.kernels import Array

SHORTEST = 4.0  # millimetres on the panel, below which a curve is not shrunk


def commit(motions: Motions, label: str, changes: list[Change], group: object = None) -> None:
    """Make changes, and in the same step drop the motions that no curve has any more."""
    project, group = motions.workspace.project, group or object()
    project.command(label, changes, group)
    used = {curve.clip for curve in project.document[CURVES].values()}
    if unused := project.document[MOTIONS].keys() - used:
        project.command(label, [MOTIONS.change(key, None) for key in sorted(unused)], group)


def rehung(
    motions: Motions, curve: int, where: Callable[[float], Spot], backwards: bool = False
) -> list[Change]:
    """The changes that move a curve's keys, and then its layers, to other spots."""
    changes = [
        FIGURES.change(key, replace(figure, pin=pin._replace(**where(pin.share)._asdict())))
        for key, figure, pin in motions.keys(curve)
    ]
    for key, top in motions.graph.layers.items():
        if top.layer and top.layer.over == curve:
            over, share = where(top.layer.share)
            if backwards:  # it covers the same frames, so it begins where it used to end
                beneath = motions.plain(curve).clip.duration or 1
                share = max(share - motions.plain(key).clip.duration / beneath, 0.0)
            layer = top.layer._replace(over=over, share=share)
            changes.append(CURVES.change(key, replace(top, layer=layer)))
    return changes


def add_curve(
    motions: Motions,
    clip: int,
    points: Array,
    start: int | None = None,
    end: int | None = None,
    group: object = None,
) -> int:
    """Returns its key. `start` and `end` are the nodes that it joins; None is a loose end."""
    project = motions.workspace.project
    curve = Curve(clip, points, start or project.new_id(), end or project.new_id())
    key = project.new_id()
    project.command("draw a curve", [CURVES.change(key, curve)], group)
    return key


def add_layer(
    motions: Motions, clip: int, points: Array, link: LayerLink, group: object = None
) -> int:
    """Play a clip on a part of the body, over another curve. Returns its key."""
    project = motions.workspace.project
    start, end, key = (project.new_id() for _ in range(3))
    layer = Curve(clip, points, start, end, layer=link)
    project.command("draw a layer", [CURVES.change(key, layer)], group)
    return key


def slide_layer(motions: Motions, key: int, share: float, group: object = None) -> None:
    """Have a layer begin at another share of the curve beneath it."""
    curves = motions.workspace.document[CURVES]
    top = curves[key]
    if link := top.layer:
        points = top.points - top.points[0] + curves[link.over].at(share)[0]
        slid = replace(top, points=points, layer=link._replace(share=share))
        motions.workspace.project.command("move a layer", [CURVES.change(key, slid)], group)


def set_layer_part(motions: Motions, key: int, part: str) -> None:
    """Have a layer play another part of the body."""
    top = motions.workspace.document[CURVES][key]
    if link := top.layer:
        changed = replace(top, layer=link._replace(part=part))
        motions.workspace.project.command("change a layer", [CURVES.change(key, changed)])


def reshape_curves(
    motions: Motions, label: str, shapes: Mapping[int, Array], zoom: float, group: object = None
) -> None:
    """Give curves new points. Their layers go along."""
    curves = motions.workspace.document[CURVES]
    new = {key: replace(curves[key], points=respaced(line, zoom)) for key, line in shapes.items()}
    if any(curve.length * zoom < SHORTEST for curve in new.values()):
        return
    for key, top in motions.graph.layers.items():
        if top.layer and (top.layer.over in shapes or key in shapes):
            points, base = new.get(key, top).points, new.get(top.layer.over, curves[top.layer.over])
            new[key] = replace(top, points=points - points[0] + base.at(top.layer.share)[0])
    changes = [CURVES.change(key, curve) for key, curve in new.items()]
    motions.workspace.project.command(label, changes, group)


def merge_nodes(motions: Motions, node: int, into: int, group: object = None) -> None:
    """Join the curves that meet at one node to those that meet at another."""
    changes = []
    for key in motions.graph.meeting(node):
        curve = motions.graph.curves[key]
        start, end = (into if one == node else one for one in (curve.start, curve.end))
        changes.append(CURVES.change(key, replace(curve, start=start, end=end)))
    motions.workspace.project.command("join curves", changes, group)


def cut_curve(motions: Motions, spot: Spot, group: object = None) -> int | None:
    """Make one curve two, which stay joined. Returns the node between them."""
    workspace, key, act = motions.workspace, spot.curve, motions.plain(spot.curve)
    curve, clip, frame = workspace.document[CURVES][key], act.clip, frame_at(act.clip, spot.share)
    if curve.layer or not 0 < frame < clip.frames - 1:
        why = "A layer cannot be cut" if curve.layer else "There is no frame to cut at there"
        workspace.tell(f"{why}.", is_error=True)
        return None
    share = frame / (clip.frames - 1)
    first, second, node, tail = (workspace.project.new_id() for _ in range(4))

    def where(at: float) -> Spot:
        return Spot(key, at / share) if at <= share else Spot(tail, (at - share) / (1 - share))

    before, after = (respaced(curve.between(*ends)) for ends in ((0, share), (share, 1)))
    changes = [
        MOTIONS.change(first, replace(act, clip=replace(clip[: frame + 1], loops=clip.loops))),
        MOTIONS.change(second, replace(act, clip=replace(clip[frame:], loops=clip.loops))),
        CURVES.change(key, replace(curve, clip=first, points=before, end=node)),
        CURVES.change(tail, Curve(second, after, node, curve.end)),
        *rehung(motions, key, where),
    ]
    for name, join in workspace.document[JOINS].items():
        outgoing, incoming = join_curves(name)
        if outgoing == key:
            changes += [JOINS.change(name, None), JOINS.change(join_key(tail, incoming), join)]
    commit(motions, "cut a curve", changes, group)
    return node


def duplicate_curves(motions: Motions, keys: Sequence[int], offset: Point) -> list[int]:
    """Copy curves with their keys and layers, joined only to each other. Returns the copies."""
    project, document = motions.workspace.project, motions.workspace.document
    layers = motions.graph.layers
    tops = [key for key, top in layers.items() if top.layer and top.layer.over in keys]
    curves = {key: document[CURVES][key] for key in (*keys, *tops)}
    ends = [node for curve in curves.values() for node in (curve.start, curve.end)]
    nodes = {node: project.new_id() for node in ends}
    copies, changes = {key: project.new_id() for key in curves}, []
    for key, curve in curves.items():
        layer = curve.layer
        layer = layer._replace(over=copies[layer.over]) if layer and layer.over in copies else None
        points = curve.points + offset
        copy = Curve(curve.clip, points, nodes[curve.start], nodes[curve.end], curve.chance, layer)
        changes.append(CURVES.change(copies[key], copy))
        for _, figure, pin in motions.keys(key):
            pinned = replace(figure, pin=pin._replace(curve=copies[key]))
            changes.append(FIGURES.change(project.new_id(), pinned))
    for name, join in document[JOINS].items():
        outgoing, incoming = join_curves(name)
        if outgoing in copies and incoming in copies:
            changes.append(JOINS.change(join_key(copies[outgoing], copies[incoming]), join))
    commit(motions, "duplicate", changes)
    return [copies[key] for key in keys]


def detach_curve(motions: Motions, key: int, offset: Point, zoom: float) -> None:
    """Break a curve's joins, and move it aside."""
    project, document = motions.workspace.project, motions.workspace.document
    curve, group = document[CURVES][key], object()
    free = replace(curve, start=project.new_id(), end=project.new_id(), layer=None)
    joins = [JOINS.change(name, None) for name in document[JOINS] if key in join_curves(name)]
    commit(motions, "detach a curve", [CURVES.change(key, free), *joins], group)
    reshape_curves(motions, "detach a curve", {key: curve.points + offset}, zoom, group)


def set_chance(motions: Motions, key: int, chance: float, group: object = None) -> None:
    """Set how often a branch of a fork is taken. The others share the rest, in proportion."""
    curves = motions.workspace.document[CURVES]
    others = motions.graph.chances(curves[key].start)
    rest = 1 - others.pop(key)
    shares = {
        branch: (had / rest if rest > 1e-9 else 1 / len(others)) * (1 - chance)
        for branch, had in others.items()
    }
    shares[key] = chance
    # Kept about 1, so that a branch drawn later gets an even share.
    changes = [
        CURVES.change(branch, replace(curves[branch], chance=share * len(shares)))
        for branch, share in shares.items()
    ]
    motions.workspace.project.command("set a chance", changes, group)


def change_join(
    motions: Motions, outgoing: int, incoming: int, group: object = None, **fields: Any
) -> None:
    """Set the `seconds` or the `shape` of the blend from one curve into the next."""
    project, name = motions.workspace.project, join_key(outgoing, incoming)
    join = project.document[JOINS].get(name, Join())._replace(**fields)
    project.command("change a blend", [JOINS.change(name, join)], group)


def reset_join(motions: Motions, outgoing: int, incoming: int) -> None:
    """Go back to the project's usual blend."""
    change = JOINS.change(join_key(outgoing, incoming), None)
    motions.workspace.project.command("reset a blend", [change])


def erase(motions: Motions, things: Iterable[Thing], key_lift: float, group: object = None) -> None:
    """Delete anything. A curve's layers stay as curves, and its keys as poses `key_lift` above."""
    things, workspace, document = list(things), motions.workspace, motions.workspace.document
    gone, changes = {key for table, key in things if table == CURVES.name}, []
    for curve in gone:
        for key, figure, pin in motions.keys(curve):
            x, y = document[CURVES][curve].at(pin.share)[0]
            changes.append(FIGURES.change(key, replace(figure, at=(x, y - key_lift), pin=None)))
    for key, top in motions.graph.layers.items():
        if top.layer and top.layer.over in gone:
            changes.append(CURVES.change(key, replace(top, layer=None)))
            if key not in gone:
                workspace.tell("Its layer is now an ordinary curve.")
    for key, window in document[WINDOWS].items():
        if window.curve in gone:
            changes.append(WINDOWS.change(key, window._replace(curve=None)))
    for name in document[JOINS]:
        if gone.intersection(join_curves(name)):
            changes.append(JOINS.change(name, None))
    if things:
        commit(motions, "delete", changes + [Change(*thing, None) for thing in things], group)

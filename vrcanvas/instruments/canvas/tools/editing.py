"""Commands that change curves and keep what hangs on them whole: joins, keys and layers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np

from vrcanvas.controls.parameters import BLEND
from vrcanvas.document.tables import Change
from vrcanvas.engine.act import Act
from vrcanvas.engine.records import CLIPS, MOTIONS
from vrcanvas.instruments.canvas import jobs
from vrcanvas.instruments.canvas.curve import Curve, Point, respaced, stretched
from vrcanvas.instruments.canvas.elements import join_curves, join_key
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, JOINS, WINDOWS
from vrcanvas.instruments.canvas.selection import frame_at
from vrcanvas.instruments.canvas.tools.easel import Easel, Thing
from vrcanvas.jobs import Lane
from vrcanvas.kernels import Array
from vrcanvas.motion.splice import Blend

ASIDE = (0.0, 70.0)  # where a copy or a detached curve goes, in millimetres on the panel
STILL = (0.0, 0.0)


def _commit(easel: Easel, label: str, changes: list[Change], group: object = None) -> None:
    """Make changes, and in the same step drop the motions that no curve has any more."""
    project, document, group = easel.workspace.project, easel.document, group or object()
    project.command(label, changes, group)
    if unused := document[MOTIONS].keys() - {curve.clip for curve in document[CURVES].values()}:
        project.command(label, [MOTIONS.change(key, None) for key in sorted(unused)], group)


def _rehung(
    easel: Easel, curve: int, where: Callable[[float], Spot], backwards: bool = False
) -> list[Change]:
    """The changes that move a curve's keys and layers to other spots."""
    changes = [
        FIGURES.change(key, replace(figure, pin=pin._replace(**where(pin.share)._asdict())))
        for key, figure, pin in easel.motions.keys(curve)
    ]
    for key, top in easel.graph.layers.items():
        if top.layer and top.layer.over == curve:
            over, share = where(top.layer.share)
            if backwards:  # it covers the same frames, so it begins where it used to end
                seconds = [
                    easel.motions.plain(curve_key).clip.duration for curve_key in (key, curve)
                ]
                share = max(share - seconds[0] / (seconds[1] or 1), 0.0)
            layer = top.layer._replace(over=over, share=share)
            changes.append(CURVES.change(key, replace(top, layer=layer)))
    return changes


def reshape(easel: Easel, label: str, shapes: Mapping[int, Array], group: object) -> None:
    """Give curves new points. Their layers go along."""
    curves, zoom = easel.document[CURVES], easel.viewport.zoom
    new = {key: replace(curves[key], points=respaced(line, zoom)) for key, line in shapes.items()}
    if any(curve.length * zoom < 4 for curve in new.values()):
        return
    for key, top in easel.graph.layers.items():
        if top.layer and (top.layer.over in shapes or key in shapes):
            points, base = new.get(key, top).points, new.get(top.layer.over, curves[top.layer.over])
            new[key] = replace(top, points=points - points[0] + base.at(top.layer.share)[0])
    changes = [CURVES.change(key, curve) for key, curve in new.items()]
    easel.workspace.project.command(label, changes, group)


def pulling(curves: Mapping[int, Curve], nodes: set[int], by: Point) -> dict[int, Array]:
    """The points of curves when some of their nodes are moved."""
    return {
        key: stretched(c.points, by if c.start in nodes else STILL, by if c.end in nodes else STILL)
        for key, c in curves.items()
    }


def erase(easel: Easel, things: Iterable[Thing], group: object = None) -> None:
    """The keys and layers of an erased curve stay on the canvas, as plain poses and curves."""
    things, document = list(things), easel.document
    gone, changes = {key for table, key in things if table == "curves"}, []
    for curve in gone:
        for key, figure, _ in easel.motions.keys(curve):
            loose = replace(figure, at=easel.figure_point(figure) or (), pin=None)
            changes.append(FIGURES.change(key, loose))
    for key, top in easel.graph.layers.items():
        if top.layer and top.layer.over in gone:
            changes.append(CURVES.change(key, replace(top, layer=None)))
            if key not in gone:
                easel.workspace.tell("Its layer is now an ordinary curve.")
    for key, window in document[WINDOWS].items():
        if window.curve in gone:
            changes.append(WINDOWS.change(key, window._replace(curve=None)))
    changes += [JOINS.change(k, None) for k in document[JOINS] if gone & set(join_curves(k))]
    if things:
        _commit(easel, "delete", changes + [Change(*thing, None) for thing in things], group)


def cut(easel: Easel, spot: Spot, group: object = None) -> int | None:
    """Make one curve two, which stay joined. Returns the node between them."""
    project, key, act = easel.workspace.project, spot.curve, easel.motions.plain(spot.curve)
    curve, frame = easel.document[CURVES][key], frame_at(act.clip, spot.share)
    if curve.layer or not 0 < frame < act.clip.frames - 1:
        why = "A layer cannot be cut" if curve.layer else "There is no frame to cut at there"
        easel.workspace.tell(f"{why}.", is_error=True)
        return None
    share = frame / (act.clip.frames - 1)
    first, second, node, tail = (project.new_id() for _ in range(4))

    def where(at: float) -> Spot:
        return Spot(key, at / share) if at <= share else Spot(tail, (at - share) / (1 - share))

    before, after = (respaced(curve.between(*ends)) for ends in ((0, share), (share, 1)))
    changes = [
        MOTIONS.change(
            first,
            replace(act, clip=replace(act.clip[: frame + 1], loops=act.clip.loops)),
        ),
        MOTIONS.change(second, replace(act, clip=replace(act.clip[frame:], loops=act.clip.loops))),
        CURVES.change(key, replace(curve, clip=first, points=before, end=node)),
        CURVES.change(tail, Curve(second, after, node, curve.end)),
        *_rehung(easel, key, where),
    ]
    for name, join in easel.document[JOINS].items():
        if (pair := join_curves(name))[0] == key:
            changes += [JOINS.change(name, None), JOINS.change(join_key(tail, pair[1]), join)]
    _commit(easel, "cut a curve", changes, group)
    return node


def duplicate(easel: Easel, keys: list[int]) -> None:
    """Copies of curves, with their keys and layers, joined to each other but to nothing else."""
    project, document = easel.workspace.project, easel.document
    tops = [key for key, top in easel.graph.layers.items() if top.layer and top.layer.over in keys]
    curves = {key: document[CURVES][key] for key in (*keys, *tops)}
    nodes = {node: project.new_id() for c in curves.values() for node in (c.start, c.end)}
    copies, changes = {key: project.new_id() for key in curves}, []
    for key, curve in curves.items():
        layer = curve.layer
        layer = layer._replace(over=copies[layer.over]) if layer and layer.over in copies else None
        points = curve.points + np.divide(ASIDE, easel.viewport.zoom)
        copy = Curve(curve.clip, points, nodes[curve.start], nodes[curve.end], curve.chance, layer)
        changes.append(CURVES.change(copies[key], copy))
        for _, figure, pin in easel.motions.keys(key):
            pinned = replace(figure, pin=pin._replace(curve=copies[key]))
            changes.append(FIGURES.change(project.new_id(), pinned))
    for name, join in document[JOINS].items():
        a, b = join_curves(name)
        if a in copies and b in copies:
            changes.append(JOINS.change(join_key(copies[a], copies[b]), join))
    _commit(easel, "duplicate", changes)
    easel.attend(Thing("curves", copies[keys[0]]))


def detach(easel: Easel, key: int) -> None:
    """The only way to break a curve's joins."""
    project, curve = easel.workspace.project, easel.document[CURVES][key]
    free, group = replace(curve, start=project.new_id(), end=project.new_id(), layer=None), object()
    joins = [JOINS.change(k, None) for k in easel.document[JOINS] if key in join_curves(k)]
    _commit(easel, "detach a curve", [CURVES.change(key, free), *joins], group)
    aside = np.divide(ASIDE, 2 * easel.viewport.zoom)
    reshape(easel, "detach a curve", {key: curve.points + aside}, group)


def rework(easel: Easel, thing: Thing, how: str, times: tuple[Array, Array] | None = None) -> None:
    """Mirror, reverse, loop or retime a curve's motion, or a copy of a palette clip."""
    workspace, (table, key) = easel.workspace, thing
    if table == "clips":
        workspace.start(
            jobs.rework,
            *(easel.document[CLIPS][key], [], how, Blend(workspace.value(BLEND))),
            then=lambda made: easel.palette.add(made.act, "change a motion"),
            lane=Lane.QUICK,
        )
        return
    act, keys = easel.motions.plain(key), easel.motions.keys(key)
    detail = times or Blend(workspace.value(BLEND), spare=easel.motions.spare(key)[::-1])

    def done(made: jobs.Reworked) -> None:
        if key not in easel.document[CURVES]:
            return
        if (easel.motions.plain(key), easel.motions.keys(key)) != (act, keys):
            if times is None:  # another edit finished first, so build on that one
                rework(easel, thing, how)
            return

        def where(share: float) -> Spot:
            frame = int(np.abs(made.sources - share).argmin())
            return Spot(key, frame / max(len(made.sources) - 1, 1))

        changes, group = _rehung(easel, key, where, how == "reversed"), object()
        for index, pose in enumerate(made.poses):
            moved = changes[index].value
            posed = replace(moved, act=replace(moved.act, clip=pose))
            changes[index] = changes[index]._replace(value=posed)
        _commit(easel, "change a motion", [*changes, *_playing(easel, key, made.act)], group)
        reshape(easel, "change a motion", {key: easel.document[CURVES][key].points}, group)

    workspace.start(
        jobs.rework, act, [f.act.clip for _, f, _ in keys], how, detail, then=done, lane=Lane.QUICK
    )


def _playing(easel: Easel, key: int, act: Act) -> list[Change]:
    motion = easel.workspace.project.new_id()
    curve = replace(easel.document[CURVES][key], clip=motion)
    return [MOTIONS.change(motion, act), CURVES.change(key, curve)]


def bake(easel: Easel, key: int, act: Act) -> None:
    """Give a curve a motion that was made from its keyed one, so its keys are spent."""
    spent = [FIGURES.change(figure, None) for figure, _, _ in easel.motions.keys(key)]
    _commit(easel, "change a trail", [*spent, *_playing(easel, key, act)])
    if spent:
        easel.workspace.tell("The curve's keys are now part of its motion.")

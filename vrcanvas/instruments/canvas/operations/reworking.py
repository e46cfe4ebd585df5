"""The edits that give a curve another motion."""

from dataclasses import replace

import numpy as np

from vrcanvas.controls.parameters import BLEND
from vrcanvas.document.tables import Change
from vrcanvas.engine.act import Act
from vrcanvas.engine.records import MOTIONS
from vrcanvas.instruments.canvas import jobs
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.instruments.canvas.motions import Motions
from vrcanvas.instruments.canvas.operations.curves import commit, rehung, reshape_curves
from vrcanvas.instruments.canvas.records import CURVES, FIGURES
from vrcanvas.jobs import Lane
from vrcanvas.kernels import Array
from vrcanvas.motion.splice import Blend


def rework_curve(
    motions: Motions, key: int, how: str, zoom: float, times: tuple[Array, Array] | None = None
) -> None:
    """Have a job make a curve's motion "mirrored", "reversed", "looped" or "retimed".

    Retiming takes `times`: some frames, and the seconds at which they are to land.
    """
    workspace, act, keys = motions.workspace, motions.plain(key), motions.keys(key)
    detail = times or Blend(workspace.value(BLEND), spare=motions.spare(key)[::-1])

    def done(made: jobs.Reworked) -> None:
        if key not in workspace.document[CURVES]:
            return
        if (motions.plain(key), motions.keys(key)) != (act, keys):
            if times is None:  # another edit finished first, so build on that one
                rework_curve(motions, key, how, zoom)
            return

        def where(share: float) -> Spot:
            frame = int(np.abs(made.sources - share).argmin())
            return Spot(key, frame / max(len(made.sources) - 1, 1))

        changes, group = rehung(motions, key, where, how == "reversed"), object()
        for index, pose in enumerate(made.poses):
            moved = changes[index].value
            posed = replace(moved, act=replace(moved.act, clip=pose))
            changes[index] = changes[index]._replace(value=posed)
        commit(motions, "change a motion", [*changes, *_playing(motions, key, made.act)], group)
        points = workspace.document[CURVES][key].points  # so that its layers' lines follow
        reshape_curves(motions, "change a motion", {key: points}, zoom, group)

    poses = [figure.act.clip for _, figure, _ in keys]
    label = f"Reworking {act.name}"
    workspace.start(jobs.rework, act, poses, how, detail, then=done, lane=Lane.QUICK, label=label)


def bake_curve(motions: Motions, key: int, act: Act) -> None:
    """Give a curve a motion that was made from its keyed one, so its keys are spent."""
    spent = [FIGURES.change(figure, None) for figure, _, _ in motions.keys(key)]
    commit(motions, "change a trail", [*spent, *_playing(motions, key, act)])
    if spent:
        motions.workspace.tell("The curve's keys are now part of its motion.")


def _playing(motions: Motions, key: int, act: Act) -> list[Change]:
    motion = motions.workspace.project.new_id()
    curve = replace(motions.workspace.document[CURVES][key], clip=motion)
    return [MOTIONS.change(motion, act), CURVES.change(key, curve)]

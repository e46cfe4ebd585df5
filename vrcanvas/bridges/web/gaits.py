"""Gaits for the page to draw and to download. These run in a worker process."""

import functools
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from vrcanvas.controls.registry import Registry
from vrcanvas.engine import delivery, mesh
from vrcanvas.engine.body import JOINTS, WEIGHTS
from vrcanvas.errors import UserError
from vrcanvas.formats.gltf.nodes import compose
from vrcanvas.instruments.gait import blend, jobs, library
from vrcanvas.instruments.gait.design import Design, short
from vrcanvas.instruments.gait.parameters import DESIGN
from vrcanvas.instruments.gait.sample import LEGS
from vrcanvas.instruments.gait.shape import PRESETS, Shape
from vrcanvas.kernels import Array
from vrcanvas.motion import kinematics

POSES, SLICE = 40, 22  # in a drawn cycle; vertices that stand for one bone's flesh
FORMATS = ("bvh", "glb")


@functools.lru_cache(maxsize=1)
def _library() -> tuple[dict[str, Shape], Array]:
    saved = library.from_table(library.read_own())
    return PRESETS | {shape.name: shape for shape in saved.shapes}, blend.table(saved.twelve())


@functools.lru_cache(maxsize=16)
def _animal(name: str) -> jobs.Animal:
    return jobs.animal(_library()[0][name])


def controls() -> dict[str, Any]:
    usual = Registry(DESIGN).defaults({})
    fields = [
        {
            "name": short(parameter),
            "label": parameter.label,
            "range": parameter.range,
            "choices": parameter.choices,
        }
        | {"value": usual[parameter.address]}
        for parameter in DESIGN
    ]
    return {"shapes": list(_library()[0]), "controls": fields}


def _design(query: Mapping[str, str]) -> Design:
    shapes, usual = _library()[0], Registry(DESIGN).defaults({})
    if (name := query.get("shape", "horse")) not in shapes:
        raise UserError(f"there is no such shape; there are {', '.join(shapes)}")
    values = {
        short(parameter): parameter.parse(
            query.get(short(parameter), str(usual[parameter.address])), short(parameter)
        )
        for parameter in DESIGN
    }
    return Design(values, shapes[name])


def _flesh(animal: jobs.Animal) -> list[tuple[int, Array]]:
    """For each bone, the vertices that are farthest out from the side. Neighbours share some."""
    part, angles = animal.act.body.parts[0], np.linspace(0, 2 * np.pi, SLICE, endpoint=False)
    joints, weights = part.vertices[:, JOINTS].astype(int), part.vertices[:, WEIGHTS]
    reach = part.vertices[:, mesh.POSITION][:, 1:] @ np.array([np.cos(angles), np.sin(angles)])
    strongest = joints[np.arange(len(joints)), weights.argmax(axis=1)]
    found = []
    for bone in np.unique(strongest).tolist():
        candidates = np.unique(part.triangles[(strongest[part.triangles] == bone).any(axis=1)])
        found.append((bone, candidates[reach[candidates].argmax(axis=0)]))
    return found


def side_view(query: Mapping[str, str]) -> dict[str, Any]:
    """One cycle on the spot. Each piece is an outline in each pose, as millimetres ahead and up."""
    design = _design(query)
    animal = _animal(query.get("shape", "horse"))
    cycle = jobs.cycle(animal, _library()[1], design).clip
    stride, body = float(cycle.root[0, 1] - cycle.root[-1, 1]), animal.act.body
    shares = np.arange(POSES) / POSES
    clip = cycle.sampled(shares * (cycle.frames - 1))
    root = clip.root + np.outer(shares, (0, stride, 0))
    root[:, 1] -= root[:, 1].mean()
    places, turns = kinematics.world_transforms(
        clip.skeleton.parents, clip.offsets, root, clip.rotations
    )
    frames = compose(places, turns, np.ones(3))[:, body.joints]
    bones = frames[..., :3, :3] @ body.binds
    bones[..., 3] += frames[..., :3, 3]
    pieces, vertices = [], body.parts[0].vertices
    for bone, chosen in _flesh(animal):
        picked, name = vertices[chosen], clip.skeleton.names[body.joints[bone]]
        rest = np.column_stack([picked[:, mesh.POSITION], np.ones(SLICE)])
        skinned = bones[:, picked[:, JOINTS].astype(int)]
        points = np.einsum("fvkij,vk,vj->fvi", skinned, picked[:, WEIGHTS], rest)[..., 1:] * (
            -1e3,
            1e3,
        )
        depth = 0 if name.startswith("Left") else 2 if name.startswith("Right") else 1
        pieces.append(
            {"depth": depth, "poses": points.round().astype(int).reshape(POSES, -1).tolist()}
        )
    toes = cycle.points()[:-1, animal.build.points[:, 4], 2] < 1e-3
    return {
        "shape": library.shape_table(design.shape) if design.shape else None,
        "seconds": cycle.duration,
        "frames": cycle.frames - 1,
        "stride": stride,
        "pieces": sorted(pieces, key=lambda piece: piece["depth"]),
        "footfalls": dict(zip(LEGS, toes.T.tolist(), strict=True)),
    }


def download(query: Mapping[str, str]) -> bytes:
    design, kind = _design(query), query.get("format", "bvh")
    count = query.get("cycles", "1")
    if kind not in FORMATS or count not in map(str, range(1, 17)):
        raise UserError("a download is bvh or glb, of 1 to 16 cycles")
    options = delivery.Options(in_place=query.get("in-place") == "true")
    with tempfile.TemporaryDirectory(prefix="vrcanvas-") as folder:
        path, animal = Path(folder, f"gait.{kind}"), _animal(query.get("shape", "horse"))
        jobs.export(animal, _library()[1], design, int(count), path, options)
        return path.read_bytes()

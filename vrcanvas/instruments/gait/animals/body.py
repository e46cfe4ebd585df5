"""Flesh out a shape as its animal, and skin it to its joints."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from vrcanvas.engine import body, mesh
from vrcanvas.formats.gltf import modelling, skins
from vrcanvas.formats.gltf.meshes import Surface
from vrcanvas.instruments.gait.animals import clay, coats
from vrcanvas.instruments.gait.animals.clay import Lump
from vrcanvas.instruments.gait.animals.coats import COATS, DARK, WHITE, Coat
from vrcanvas.instruments.gait.shape import PARENTS, Shape
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip, posed
from vrcanvas.motion.quaternions import X, Y, Z, unit
from vrcanvas.motion.skeleton import Model

CELLS = 56  # in the hips' height
SOFT = 0.018  # hip heights over which a vertex passes from one bone to the next


def _trunk(shape: Shape, coat: Coat, size: float) -> Iterator[Lump]:
    rump, waist, chest = (size * radius for radius in coat.trunk)
    names = ("Hips", "Spine", "Spine1", "Chest")
    radii = (rump, waist, (waist + 2 * chest) / 3, chest)
    middles = [
        shape.at(name) - Z * (radius - 0.09 * size)
        for name, radius in zip(names, radii, strict=True)
    ]
    blend = 0.06 * size
    yield Lump("Hips", middles[0], middles[0] + Y * 0.06 * size, (rump, 0.9 * rump), coat.narrow)
    for index, name in enumerate(names[:-1]):
        yield Lump(
            name,
            middles[index],
            middles[index + 1],
            (radii[index], radii[index + 1]),
            coat.narrow,
            0.2 * blend,
        )
    base, top = (size * radius for radius in coat.neck)
    neck = shape.at("Neck") - Z * 0.04 * size
    yield Lump(
        "Chest", middles[-1], neck - Z * 0.08 * size, (chest, base), coat.narrow, 0.3 * blend
    )
    slim, middle = 0.62 if coat.hoofed else 0.85, (base + top) / 2 * 0.95
    yield Lump("Neck", neck, shape.at("Neck1"), (base, middle), slim, blend)
    yield Lump("Neck1", shape.at("Neck1"), shape.at("Head"), (middle, top), slim, 0.2 * blend)
    tail, (root, tip) = ("Tail1", "Tail2", "Tail3", "Tail4", "TailTip"), coat.tail
    flowing = shape.coat == "horse"
    girths = size * (
        np.array([0.03, 0.05, 0.066, 0.062, 0.02]) if flowing else np.linspace(root, tip, 5)
    )
    for index, (a, b) in enumerate(pairwise(tail)):
        end_girths = (girths[index], girths[index + 1])
        yield Lump(
            a,
            shape.at(a),
            shape.at(b),
            end_girths,
            0.75 if flowing else 1,
            0.03 * size if index == 0 else 0.0,
            coat.hair if flowing else None,
        )
    if coat.hair and not flowing:
        end, before = shape.at("TailTip"), shape.at("Tail4")
        yield Lump(
            "Tail4",
            end + (before - end) * (1 if coat.hoofed else 0.3),
            end,
            (0.03 * size, 0.042 * size),
            1,
            0.01,
            coat.hair,
        )


def _head(shape: Shape, coat: Coat, size: float) -> Iterator[Lump]:
    head, nose = shape.at("Head"), shape.at("Nose")
    skull, muzzle, begins = size * coat.head[0], size * coat.head[1], coat.head[2]
    ahead = unit(nose - head)
    up, tip = np.cross(ahead, X), nose - ahead * muzzle
    middle = head + ahead * 0.55 * skull
    yield Lump(
        "Head", head, middle, (0.9 * skull, skull), 0.8 if coat.hoofed else 0.98, 0.04 * size
    )
    start, pale = (
        head + (tip - head) * begins - up * 0.15 * skull,
        shape.coat in ("tiger", "leopard", "cheetah"),
    )
    yield Lump(
        "Head",
        start,
        tip,
        (0.88 * skull if coat.hoofed else 1.2 * muzzle, muzzle),
        0.8 if coat.hoofed else 1.05,
        0.04 * size,
    )
    jaw = WHITE if pale or shape.coat == "lion" else None
    yield Lump(
        "Head",
        middle - up * 0.5 * skull,
        tip - up * 0.55 * muzzle - ahead * 0.2 * muzzle,
        (0.6 * skull, 0.62 * muzzle),
        0.9,
        0.02 * size,
        jaw,
    )
    snout = (
        tip
        + ahead * muzzle * (0.15 if coat.hoofed else 0.72)
        + up * muzzle * (0 if coat.hoofed else 0.42)
    )
    yield Lump(
        "Head",
        snout,
        snout,
        (muzzle * (0.98 if coat.hoofed else 0.38),) * 2,
        0.85 if coat.hoofed else 1.25,
        0.01 * size,
        (0.16, 0.12, 0.11),
    )
    for side in (X, -X):
        root = head + up * 0.62 * skull + side * (0.45 if coat.hoofed else 0.66) * skull
        if coat.ears == "pointed":
            yield Lump(
                "Head",
                root,
                root + (unit(up + Z) * 0.125 + side * 0.02) * size,
                (0.03 * size, 0.012 * size),
                0.8,
                0.01 * size,
            )
        elif coat.ears == "round":
            spot = root + (up * 0.42 + side * 0.14) * skull
            yield Lump("Head", spot, spot, (0.26 * skull,) * 2, 1.3, 0.015 * size)
        else:
            shade = (0.72, 0.53, 0.3)
            yield Lump(
                "Head",
                root + side * 0.25 * skull,
                root + (side * 0.5 - up * 1.05 + ahead * 0.15) * skull,
                (0.3 * skull, 0.4 * skull),
                0.42,
                0.004,
                shade,
            )
    if coat.hair and coat.hoofed:
        crest = [shape.at(name) for name in ("Neck", "Neck1", "Head")]
        out = unit(np.cross(crest[2] - crest[0], X))
        girths = (0.86 * coat.neck[0], sum(coat.neck) / 2, 1.1 * coat.neck[1])
        ridge = [spot + out * girth * size for spot, girth in zip(crest, girths, strict=True)]
        for name, (a, b) in zip(("Neck", "Neck1"), pairwise(ridge), strict=True):
            yield Lump(
                name,
                a,
                b,
                (0.05 * size, 0.052 * size),
                0.42,
                0.004,
                coat.hair if shape.coat == "horse" else None,
            )
    elif coat.hair:
        yield Lump(
            "Neck1",
            head - ahead * 0.06 * size,
            shape.at("Neck1") - Z * 0.03 * size,
            (0.25 * size, 0.27 * size),
            0.9,
            0.01,
            coat.hair,
        )
        yield Lump(
            "Neck",
            shape.at("Neck1") - Z * 0.03 * size,
            shape.at("Neck") - Z * 0.1 * size,
            (0.27 * size, 0.25 * size),
            0.88,
            0.02,
            coat.hair,
        )


def _leg(shape: Shape, coat: Coat, size: float, name: str) -> Iterator[Lump]:
    top, knee, hock, foot = (size * radius for radius in coat.legs)
    bones = [f"{name}{bone}" for bone in ("UpperLeg", "LowerLeg", "Foot", "Pastern", "Toe")]
    at, blend = [shape.at(bone) for bone in bones], 0.05 * size
    sock = coat.hair if shape.coat == "horse" else None
    if "Front" in name:
        blade = PARENTS[bones[0]]
        yield Lump(
            blade, shape.at(blade) - Z * 0.62 * top, at[0], (0.62 * top, 0.7 * top), 0.62, blend
        )
        yield Lump(bones[0], at[0], at[1], (0.68 * top, 0.95 * knee), 0.72, blend)
        yield Lump(bones[1], at[1], at[2], (0.86 * knee, 0.88 * hock), 0.85, 0.4 * blend)
    else:
        yield Lump(
            bones[0],
            at[0] - Z * 0.25 * top,
            at[1] + Y * 0.3 * knee,
            (1.1 * top, 1.22 * knee),
            0.62,
            blend,
        )
        yield Lump(
            bones[1], at[1] + Y * 0.3 * knee, at[2], (1.1 * knee, 0.95 * hock), 0.72, 0.4 * blend
        )
    yield Lump(bones[2], at[2], at[2], (hock, hock), 0.9, 0.3 * blend, sock)
    yield Lump(bones[2], at[2], at[3], (1.05 * foot, foot), 0.92, 0.3 * blend, sock)
    if coat.hoofed:
        coronet = at[4] + 0.45 * (at[3] - at[4])
        yield Lump(bones[3], at[3], coronet, (1.3 * foot, 1.12 * foot), 0.95, 0.2 * blend, sock)
        yield Lump(
            bones[3],
            coronet,
            at[4] + Y * 0.4 * foot,
            (1.25 * foot, 1.75 * foot),
            0.95,
            0.002,
            (0.2, 0.18, 0.17),
        )
    else:
        toe = at[4] + (Z * 0.55 + Y * 0.15) * foot
        yield Lump(
            bones[3],
            at[3],
            toe,
            (foot, (0.7 if shape.coat == "bear" else 1) * foot),
            1.22,
            0.3 * blend,
        )


def _eyes(shape: Shape, coat: Coat, size: float, skin: Array) -> list[mesh.MeshPiece]:
    head, skull = shape.at("Head"), size * coat.head[0]
    ahead = unit(shape.at("Nose") - head)
    look = (1.0, 0.75, 0.45) if coat.hoofed else (0.5, 1.25, 0.42)
    spots = [
        head + skull * (side * look[0] + ahead * look[1] + np.cross(ahead, X) * look[2])
        for side in (X, -X)
    ]
    nearest = (skin[np.linalg.norm(skin - spot, axis=1).argmin()] for spot in spots)
    return [mesh.ball(at + 0.05 * (head - at), 0.135 * skull, 10) for at in nearest]


def _from_the_middle(shape: Shape, joint: str) -> float:
    """Metres by the bones, which stripes are laid out along."""
    if joint in ("Hips", "Spine", "Spine1", "Chest"):
        return float(shape.at("Hips")[1] - shape.at(joint)[1])
    way = float(np.linalg.norm(shape.at(joint) - shape.at(PARENTS[joint])))
    return _from_the_middle(shape, PARENTS[joint]) + (
        -way if "Hind" in joint or "Tail" in joint else way
    )


def _along(shape: Shape, lump: Lump, places: Array) -> Array:
    child = next(name for name, parent in PARENTS.items() if parent == lump.joint)
    way = shape.at(child) - shape.at(lump.joint)
    way = -Y if lump.joint == "Chest" or "Shoulder" in lump.joint else unit(way)
    backwards = "Hind" in lump.joint or "Tail" in lump.joint
    start = "Chest" if "Shoulder" in lump.joint else lump.joint
    return _from_the_middle(shape, start) + (places - shape.at(start)) @ way * (
        -1 if backwards else 1
    )


def _surface(shape: Shape, names: list[str]) -> Surface:
    coat, size = COATS[shape.coat], float(shape.at("LeftHindUpperLeg")[2])
    legs = (f"{side}{half}" for side in ("Left", "Right") for half in ("Front", "Hind"))
    lumps = [
        *_trunk(shape, coat, size),
        *(lump for leg in legs for lump in _leg(shape, coat, size, leg)),
    ]
    lumps += _head(shape, coat, size)
    cell = max(size / CELLS, float(np.ptp(shape.points, axis=0).max()) / 200)
    places, normals, triangles = clay.surface(lumps, cell)
    gaps = np.stack([lump.distances(list(places.T)) for lump in lumps], axis=1)
    gaps -= gaps.min(axis=1, keepdims=True)
    near, nearest = np.exp(-gaps / (SOFT * size)), np.exp(-gaps / (0.2 * SOFT * size))
    near, nearest = (
        closeness / closeness.sum(axis=1, keepdims=True) for closeness in (near, nearest)
    )
    weights = near @ np.eye(len(names))[[names.index(lump.joint) for lump in lumps]]
    along = (near * np.stack([_along(shape, lump, places) for lump in lumps], axis=1)).sum(axis=1)
    snout = np.clip(
        2 - np.linalg.norm(places - shape.at("Nose"), axis=1) / (1.6 * coat.head[1] * size), 0, 1
    )
    colours = coats.painted(coat, places / size, normals, along / size, snout)
    tinted = nearest * [lump.tint is not None for lump in lumps]
    colours = colours * (1 - tinted.sum(axis=1))[:, None] + tinted @ [
        lump.tint or DARK for lump in lumps
    ]

    eyes = mesh.merged(_eyes(shape, coat, size, places))
    eyes.vertices[:, mesh.TINT], eyes.vertices[:, mesh.SKIN] = (
        (0.04, 0.03, 0.03),
        (names.index("Head"), 0, 0),
    )
    balls, bones = body.surface_of(eyes), np.argsort(-weights, axis=1)[:, :4]
    shares = np.take_along_axis(weights, bones, axis=1)
    shares = np.where(shares > 0.01, shares, 0)
    skin = (
        *(places, normals, np.zeros((len(places), 2))),
        np.pad(np.clip(colours, 0, 1) ** 2.2, ((0, 0), (0, 1)), constant_values=1),
        *(bones * (shares > 0), shares / shares.sum(axis=1, keepdims=True)),
    )
    columns = (
        np.concatenate(pair).astype(np.float32) for pair in zip(skin, balls[:6], strict=True)
    )
    whole = np.concatenate([triangles, balls.triangles + len(places)])
    return Surface._make([*columns, whole, *balls[7:]])


def fleshed(shape: Shape) -> Clip:
    """Standing, with a model."""
    shape.check()
    skeleton = shape.skeleton()
    glb = modelling.glb_of(
        shape.name, [_surface(shape, skeleton.names)], posed("", skeleton, skeleton.rest)
    )
    model, space = (
        Model(glb, 1.0, tuple(range(len(skeleton.names))), read_skin=skins.read),
        replace(skeleton.space, file=shape.name),
    )
    skeleton = replace(skeleton, model=model, space=space)
    return posed(shape.name, skeleton, skeleton.rest)

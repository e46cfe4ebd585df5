"""A character with long boots, broad shoulders, a wide body and a big head."""

import copy
import functools

import numpy as np

from vrcanvas.engine import body, mesh
from vrcanvas.formats.gltf import modelling, reader
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.clip import posed

PARTS = {
    "left hand": ("LeftHand",),
    "right hand": ("RightHand",),
    "trunk": ("Hips", "Spine", "Spine1", "Spine2"),
    "head": ("Head",),
}


def _lump(skeleton, joint, centre, radii):
    piece = mesh.ball(np.zeros(3), 1.0, sides=12)
    piece.vertices[:, mesh.POSITION] = piece.vertices[:, mesh.POSITION] * radii + centre
    piece.vertices[:, mesh.SKIN] = (skeleton.names.index(joint), 0, 0)
    return piece


def _lumps(skeleton, bulk):
    at = dict(zip(skeleton.names, skeleton.rest_points, strict=False))
    yield "Hips", at["Hips"] + (0, 0, 0.03), (0.14 * bulk, 0.1 * bulk, 0.16)
    yield "Spine2", at["Spine2"], (0.1 * bulk, 0.09 * bulk, 0.18)
    yield "Head", at["Head"] + (0, 0, 0.1 * bulk), np.full(3, 0.11 * bulk)
    for side, sign in figure.SIDES:
        yield f"{side}Hand", at[f"{side}Hand"] + (sign * 0.09, 0, 0), (0.085, 0.045, 0.02)
        for joint, middle, radii in (
            ("Arm", (sign * 0.145, 0, 0), (0.15, 0.04, 0.04)),
            ("ForeArm", (sign * 0.12, 0, 0), (0.12, 0.03, 0.03)),
            ("UpLeg", (0, 0, -0.21), (0.07, 0.07, 0.22)),
            ("Leg", (0, 0, -0.18), (0.05, 0.05, 0.18)),
            ("Foot", (0, -0.03, -0.04), (0.06, 0.11 * bulk, 0.04)),
            ("Toe", (0, -0.05 * bulk, 0.01), (0.06, 0.06 * bulk, 0.03)),
        ):
            yield side + joint, at[side + joint] + middle, radii


@functools.cache
def character(bulk=2.0, armed=False):
    """At rest. With a `bulk` of one it is slim; if `armed`, it has a sword and a cape too."""
    joints = [
        (n, p, (1.4 * x, y, z) if n in ("LeftArm", "RightArm") else (x, y, z))
        for n, p, (x, y, z) in figure.joints()
    ]
    skeleton = figure.built(joints, figure.TIPS)
    groups = [[_lump(skeleton, *lump) for lump in _lumps(skeleton, bulk)]]
    if armed:
        wrist = skeleton.rest_points[skeleton.names.index("LeftHand")]
        groups.append(
            [_lump(skeleton, "LeftHand", np.add(wrist, (0.09, -0.35, 0)), (0.03, 0.5, 0.01))]
        )
        groups.append([_lump(skeleton, "Spine2", (0, 0.25, 1.0), (0.35, 0.03, 0.5))])
    surfaces = [body.surface_of(mesh.merged(pieces)) for pieces in groups]
    glb = modelling.glb_of("stout", surfaces, posed("stout", skeleton, skeleton.rest))
    return reader.from_bytes(glb, "stout")[0].at_rate(60.0)


def rest_vertices(player):
    resting = copy.copy(player)
    resting.animations = []
    return resting.vertices(0, 0)


def parts(player, time):
    """The vertices of each of `PARTS`, in an export of it."""
    (skin,), (mesh_,) = player.json["skins"], player.json["meshes"]
    names = np.array([player.json["nodes"][node]["name"] for node in skin["joints"]])
    joints = np.concatenate(
        [player.accessor(p["attributes"]["JOINTS_0"])[:, 0] for p in mesh_["primitives"]]
    )
    vertices = player.vertices(0, time)
    return {part: vertices[np.isin(names[joints.astype(int)], on)] for part, on in PARTS.items()}

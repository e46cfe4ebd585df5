"""Marionettes, their strings and the scenery as one MuJoCo model. Building one is a job.

The top of each string is a heavy body that slides on three axes, and a fourth slide is its winch.
They are given velocities, never places, so the solver never sees a jump.
"""

import functools
import xml.etree.ElementTree as ET
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.instruments.marionette.armature import Armature, Piece
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance

STEP = 1 / 540  # seconds, which divides the frames of 30, 60 and 90 Hz
TOLERANCE = 1e-12  # of the solver; it is relative, and the heavy bodies make a usual one coarse
# The solver stops when it has converged, mostly within ten. Cut short, it can return any force.
MOST_ITERATIONS = 100
CONTACT_TIME = 4 * STEP  # seconds: the time constant with which shapes push each other apart
HEAVY = 1e6  # kilograms
SPOOL = 40.0  # metres: a string and what is on its winch, together
# The bits that say what collides. A prop that passes through a puppet meets only what is FIXED.
SOLID, FIXED = 1, 2
PROP_DENSITY = 150.0  # kilograms a cubic metre
# Soft for the first millimetres, or a string at rest would chatter between slack and taut.
_STIFF = {"solref": (3 * STEP, 1), "solimp": (0.1, 0.999, 0.004)}


@functools.cache
def engine() -> Any:
    """MuJoCo, on demand: it is slow to load."""
    import mujoco

    mujoco.set_mju_user_warning(lambda _: None)  # or it writes a log wherever it was started
    return mujoco


class Tie(NamedTuple):
    """What is built into a model of a string. All else about it can change as it runs."""

    name: str
    piece: int
    at: Vector  # from the piece's origin
    prop: int = 0  # a loose one that its other end is tied to, and where on it
    on_prop: Vector = (0.0, 0.0, 0.0)


class Hung(NamedTuple):
    """One marionette to put in the physics model: its body, its mark and its strings."""

    armature: Armature
    mark: Stance
    ties: tuple[Tie, ...]


class Obstacle(NamedTuple):
    """Its base's middle is at its mark."""

    mark: Stance
    half: Vector  # of its size
    heights: Array | None = None  # (x, y) if it is fixed; if not, it is loose
    corners: Array | None = None  # (n, 3): of its hull, if it is not simply a box


class PhysicsModel(NamedTuple):
    """A compiled MuJoCo model, and the strings that each performer has in it."""

    model: Any
    ties: dict[int, tuple[Tie, ...]]  # by performer


def _add(parent: ET.Element, tag: str, **given: Any) -> ET.Element:
    def text(value: Any) -> str:
        return value if isinstance(value, str) else " ".join(f"{n:.9g}" for n in np.ravel(value))

    return ET.SubElement(parent, tag, {name: text(value) for name, value in given.items()})


def _placed(mark: Stance, point: Vector = (0.0, 0.0, 0.0)) -> dict[str, Any]:
    place = space.standing(*mark)
    return {"pos": place.outward(point), "quat": np.roll(place.rotation, 1)}


def _piece(body: ET.Element, piece: Piece, size: float) -> None:
    hinge, ends = piece.hinge, np.subtract(piece.ends, piece.origin)
    # Some inertia in each joint keeps thin pieces from spinning up about their own length.
    loose = {"armature": piece.mass * (0.03 * size) ** 2}
    if piece.parent < 0:
        _add(body, "joint", type="free", limited="false")
    elif hinge.pitch is None:
        _add(body, "joint", type="ball", range=(0, hinge.cone), **loose)
    else:
        _add(body, "joint", axis=space.RIGHT, range=hinge.pitch, **loose)
        if hinge.roll:
            _add(body, "joint", axis=space.FORWARD, range=(-hinge.roll, hinge.roll), **loose)
    if hinge.is_foot:
        _add(
            body,
            "geom",
            type="box",
            pos=ends.mean(axis=0),
            size=np.ptp(ends, axis=0) / 2,
            mass=piece.mass,
        )
    else:
        _add(body, "geom", type="capsule", fromto=ends, size=piece.radius, mass=piece.mass)


def _slider(world: ET.Element, name: str, axes: Sequence[Vector]) -> ET.Element:
    body = _add(world, "body", name=name, gravcomp=1)
    _add(body, "inertial", pos=(0, 0, 0), mass=HEAVY, diaginertia=(1, 1, 1))
    for axis in axes:
        _add(body, "joint", type="slide", axis=axis, limited="false")
    _add(body, "site", name=name)
    return body


def _scenery(root: ET.Element, world: ET.Element, key: int, prop: Obstacle) -> ET.Element | None:
    x, y, z = prop.half
    if prop.heights is None:
        body = _add(world, "body", name=f"prop {key}", **_placed(prop.mark))
        _add(body, "joint", type="free", limited="false")
        if prop.corners is None:
            _add(body, "geom", type="box", pos=(0, 0, z), size=prop.half, density=PROP_DENSITY)
        else:
            _add(_add(root, "asset"), "mesh", name=f"prop {key}", vertex=prop.corners)
            _add(body, "geom", type="mesh", mesh=f"prop {key}", density=PROP_DENSITY)
        return body
    rows = np.pad(prop.heights.T[::-1], 1)  # from +Y down, with a rim on the floor
    size = (
        x * len(rows[0]) / (len(rows[0]) - 2),
        y * len(rows) / (len(rows) - 2),
        max(rows.max(), 1e-3),
        0.1,
    )
    _add(
        _add(root, "asset"),
        "hfield",
        name=f"prop {key}",
        nrow=len(rows),
        ncol=len(rows[0]),
        size=size,
        elevation=rows,
    )
    place = _placed(prop.mark, (0.0, 0.0, -0.002))
    _add(world, "geom", type="hfield", hfield=f"prop {key}", contype=SOLID | FIXED, **place)
    return None


def _xml(cast: Mapping[int, Hung], scenery: Mapping[int, Obstacle]) -> ET.Element:
    root = ET.Element("mujoco")
    _add(root, "size", memory="16M")
    option = _add(
        root,
        "option",
        timestep=STEP,
        integrator="implicitfast",
        iterations=MOST_ITERATIONS,
        tolerance=TOLERANCE,
    )
    option.set("impratio", "10")  # or feet creep over the floor
    # Without this, MuJoCo crashes the process in the step after one that diverged.
    _add(option, "flag", autoreset="enable")
    usual = _add(root, "default")
    _add(usual, "geom", friction=0.9, solref=(CONTACT_TIME, 1), solimp=(0.4, 0.995, 0.002))
    _add(usual, "joint", solreflimit=(6 * STEP, 1), solimplimit=(0.95, 0.99, 0.01))
    world, tendons, holds = (_add(root, tag) for tag in ("worldbody", "tendon", "equality"))
    hard = {"solref": (2 * STEP, 1), "priority": 1, "contype": SOLID | FIXED}
    _add(world, "geom", type="plane", size=(0, 0, 1), **hard)
    _add(world, "site", name="spool", pos=(0, 0, -1))
    bodies: dict[tuple[int, int], ET.Element] = {}
    for key, (armature, mark, _) in cast.items():
        for index, piece in enumerate(armature.pieces):
            place = _placed(mark, piece.origin)
            if index:
                place = {"pos": space.subtract(piece.origin, armature.pieces[piece.parent].origin)}
            parent = bodies.get((key, piece.parent), world)
            bodies[key, index] = body = _add(parent, "body", name=f"{key} {index}", **place)
            _piece(body, piece, armature.size)
            _add(
                body, "site", name=f"{key} {index}", pos=np.mean(piece.ends, axis=0) - piece.origin
            )
            soft = {"solref": (0.06, 1), "solimp": (0.9, 0.9, 0.01), "active": "false"}
            _add(
                holds,
                "connect",
                name=f"{key} {index}",
                site1=f"{key} {index}",
                site2="hand",
                **soft,
            )
    loose = {key: _scenery(root, world, key, prop) for key, prop in scenery.items()}
    _slider(world, "hand", (space.RIGHT, space.FORWARD, space.UP))
    for key, member in cast.items():
        for number, tie in enumerate(member.ties):
            name = f"{key} string {number}"
            _slider(world, name, (space.RIGHT, space.FORWARD, space.UP))
            _slider(world, f"{name} winch", (space.UP,))
            _add(bodies[key, tie.piece], "site", name=f"{name} end", pos=tie.at)
            top = name
            if (prop := loose.get(tie.prop)) is not None:
                _add(prop, "site", name=(top := f"{name} prop"), pos=tie.on_prop)
            limits = {f"{setting}limit": value for setting, value in _STIFF.items()}
            tendon = _add(tendons, "spatial", name=name, range=(0, SPOOL + 1), **limits)
            for tag, site in (
                ("site", top),
                ("site", f"{name} end"),
                ("pulley", ""),
                ("site", "spool"),
                ("site", f"{name} winch"),
            ):
                _add(tendon, tag, **({"site": site} if site else {"divisor": 1}))
    return root


def build(cast: Mapping[int, Hung], scenery: Mapping[int, Obstacle]) -> PhysicsModel:
    """Pieces of one puppet that overlap at ease never collide."""
    mujoco = engine()
    root = _xml(cast, scenery)
    model = mujoco.MjModel.from_xml_string(ET.tostring(root, "unicode"))
    data, apart = mujoco.MjData(model), _add(root, "contact")
    model.geom_margin[:] = 0.004
    mujoco.mj_forward(model, data)
    for pair in {tuple(model.geom_bodyid[geoms].tolist()) for geoms in data.contact.geom}:
        if model.body_rootid[pair[0]] == model.body_rootid[pair[1]]:
            _add(apart, "exclude", body1=model.body(pair[0]).name, body2=model.body(pair[1]).name)
    model = mujoco.MjModel.from_xml_string(ET.tostring(root, "unicode"))
    return PhysicsModel(model, {key: member.ties for key, member in cast.items()})

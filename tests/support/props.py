"""Props as users' own models, and a keeper of them with no studio."""

import functools
import itertools

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from vrcanvas.controls.space import Placement
from vrcanvas.engine import scenery, sockets
from vrcanvas.engine.act import prepare
from vrcanvas.engine.props.keeper import PropKeeper
from vrcanvas.engine.props.physics import Velocity
from vrcanvas.engine.records import PROPS
from vrcanvas.formats.gltf import modelling, reader
from vrcanvas.formats.gltf.meshes import Surface
from vrcanvas.motion.stance import Stance

FRAME = 1 / 90
TABLE, MUG, SEAT = 0.75, 0.11, 0.45  # heights


def _box(low, high):
    return np.array(list(itertools.product(*zip(low, high, strict=True))), float)


def _legged(x, y, height):
    legs = [
        _box((i - 0.02, j - 0.02, 0), (i + 0.02, j + 0.02, height - 0.03))
        for i, j in itertools.product((0.03 - x, x - 0.03), (0.03 - y, y - 0.03))
    ]
    return [_box((-x, -y, height - 0.03), (x, y, height)), *legs]


def _drum(radius, height):
    angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    return np.array(
        [(radius * np.cos(a), radius * np.sin(a), z) for a in angles for z in (0, height)]
    )


PARTS = {  # each is convex
    "table": _legged(0.6, 0.4, TABLE),
    "chair": [*_legged(0.22, 0.22, SEAT), _box((-0.22, 0.19, SEAT), (0.22, 0.22, 0.9))],
    "wall": [_box((-1.5, -0.005, 0), (1.5, 0.005, 2))],
    "mug": [_drum(0.04, MUG)],
    "bottle": [_drum(0.035, 0.28)],
    "plate": [_drum(0.12, 0.015)],
    "box": [_box((-0.1, -0.1, 0), (0.1, 0.1, 0.2))],
}


@functools.cache
def model(name):
    if name in ("steps", "slope", "staff"):
        return scenery.built_in(name)
    faces, normals = [], []
    for part in PARTS[name]:
        hull = ConvexHull(part)
        for corners, normal in zip(part[hull.simplices], hull.equations[:, :3], strict=True):
            is_outward = np.cross(corners[1] - corners[0], corners[2] - corners[0]) @ normal > 0
            faces.append(corners if is_outward else corners[::-1])
            normals += [normal] * 3
    count, none = len(normals), np.zeros(0)
    tint = (0.3, 0.2, 0.1, 1) if len(PARTS[name]) > 1 else (0.1, 0.3, 0.7, 1)
    look = (np.zeros((count, 2)), np.tile(tint, (count, 1)))
    triangles = np.arange(count).reshape(-1, 3)
    surface = Surface(np.concatenate(faces), np.array(normals), *look, none, none, triangles)
    return prepare(reader.from_bytes(modelling.glb_of(name, [surface], None), name)[0])


def vertices(name, place):
    """Worked out by scipy."""
    points = _box((-0.02, -0.02, 0), (0.02, 0.02, 1.4)) if name == "staff" else PARTS[name][0]
    return Rotation.from_quat(place.rotation).apply(points) + place.position


def add(hands, name, mark):
    key = hands.project.new_id()
    hands.project.command("add a prop", [PROPS.change(key, scenery.Prop(model(name), mark))])
    hands.frame()
    return key


def set_with(*placed):
    """Each is a name and a mark's numbers. Their keys count from 1."""
    keeper = PropKeeper()
    props = (scenery.Prop(model(name), Stance(*mark)) for name, *mark in placed)
    keeper.arrange(dict(enumerate(props, 1)), in_show=False)
    return keeper


def throw(keeper, key, position, velocity=(0, 0, 0), spin=(0, 0, 0), turn=(0, 0, 0, 1)):
    """Returns its place in each frame, until nothing moves."""
    keeper.push(key, Placement(tuple(position), tuple(turn)), Velocity(velocity, spin), 1)
    path = []
    while not path or keeper.is_moving:
        assert len(path) < 8 / FRAME, "it never comes to rest"
        keeper.step(FRAME)
        path.append(keeper.place_of(key))
    return path


def hand(hands, performer, part):
    """Its place and turn in the last frame, worked out by scipy."""
    frame, wardrobe = hands.seen, hands.studio.wardrobe
    index = frame.performers.index(performer)
    skeleton, rows = wardrobe.skeletons[frame.poses.bodies[index]], frame.poses.rows(index)
    joint, turn = sockets.joints_of_parts(skeleton)[part], Rotation.identity()
    for above in skeleton.line_to(joint):
        turn = turn * Rotation.from_quat(frame.poses.rotations[rows][above])
    return Placement(tuple(frame.joints_of(performer)[joint].tolist()), tuple(turn.as_quat()))


def drawn_heights(hands, prop):
    """Of its lowest and its highest vertex, by the bones that are drawn."""
    frame = hands.seen
    index = len(frame.performers) + frame.props.index(prop)
    act = hands.document[PROPS][prop].act
    bone = frame.poses.bones[frame.poses.first_bones[index]]
    heights = (PARTS[act.name][0][:, [0, 2, 1]] * (1, 1, -1)) @ bone[2, :3] + bone[2, 3]
    return heights.min(), heights.max()

"""What tests of outfits look at: the vertices that a frame shows."""

import numpy as np

from tests.support.deliveries import wardrobe_of
from vrcanvas.engine import mesh
from vrcanvas.engine.body import JOINTS, WEIGHTS

Z_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])  # from glTF's axes


def drawn(hands, key, frame=None):
    """The vertices of a performer's or a prop's triangles on the stage, skinned as shaders do."""
    frame = frame or hands.seen
    poses, index = frame.poses, (*frame.performers, *frame.props).index(key)
    parts = wardrobe_of(hands).bodies[poses.bodies[index]].parts
    vertices = np.concatenate([part.vertices[np.unique(part.triangles)] for part in parts])
    bones = poses.bones[poses.first_bones[index] + vertices[:, JOINTS].astype(int)]
    points = np.pad(vertices[:, mesh.POSITION], ((0, 0), (0, 1)), constant_values=1)
    return np.einsum("vb,vbij,vj->vi", vertices[:, WEIGHTS], bones, points)


def joint_of(hands, performer, name):
    frame = hands.seen
    skeleton = wardrobe_of(hands).skeletons[frame.poses.bodies[frame.performers.index(performer)]]
    return frame.joints_of(performer)[skeleton.names.index(name)]


def box(points):
    return np.array([points.min(axis=0), points.max(axis=0)])


def inspect(hands, number):
    """Show a performer in the Inspector. Returns their key."""
    hands.click(f"performer:{number}")
    hands.settle()
    return hands.seat.performer


def add_staff(hands, performer=1):
    """Fixed to a performer, by their number. Returns its key."""
    hands.click("add:staff")
    hands.settle()
    hands.click(f"fix-to:{performer}")
    return hands.seat.subject.key


def parent_of(document, name):
    """The name of the node that another hangs from."""
    names = [node.get("name") for node in document["nodes"]]
    children = [node.get("children", ()) for node in document["nodes"]]
    return next(names[node] for node, own in enumerate(children) if names.index(name) in own)

"""Looking at what was read from an FBX."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image
from scipy.spatial import cKDTree

from tests.support.gltf_player import Player
from vrcanvas.engine import delivery
from vrcanvas.formats.gltf.asset import Asset


def drawn(clip, folder):
    """Vertices at a time, in metres with Y up, as another player makes them of a clip's frames."""
    delivery.save([replace(clip, authored=None)], folder / "drawn.glb")
    player = Player(folder / "drawn.glb")
    return lambda seconds: player.vertices(0 if player.animations else None, seconds)


def apart(these, those):
    """How far any point of one set is from the nearest of the other."""
    return max(cKDTree(these).query(those)[0].max(), cKDTree(those).query(these)[0].max())


def joint(clip, name):
    """Its places (frames, 3), with Y up."""
    return clip.points()[:, clip.skeleton.names.index(name)][:, [0, 2, 1]] * (1, 1, -1)


def model(clip):
    return Asset(clip.skeleton.model.glb)


def pixels(asset, reference):
    image = asset.image(asset.item("textures", reference["index"])["source"])
    return np.array(Image.open(io.BytesIO(image)).convert("RGBA")).reshape(-1, 4).tolist()

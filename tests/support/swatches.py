"""Generated models for testing materials: a grid of balls and cards, one for each feature."""

import io

import numpy as np
from PIL import Image

from vrcanvas.formats.gltf import references
from vrcanvas.formats.gltf.builder import INDICES, VERTICES, Builder

COLUMNS = 6  # each swatch has a square metre, from the top left, and faces +Z
RED, GREEN, BLUE, YELLOW = (230, 30, 20), (20, 200, 60), (30, 60, 230), (240, 220, 30)


def quarters(*colours, size=32):
    """Pixels in four squares, in reading order."""
    squares = np.array([(*colour, 255)[:4] for colour in colours], np.uint8).reshape(2, 2, 4)
    return squares.repeat(size // 2, axis=0).repeat(size // 2, axis=1)


def ripples():
    """A normal map that slopes differently along u and along v."""
    v, u = (np.mgrid[:32, :32] + 0.5) / 32
    x, y = 0.6 * np.sin(2 * np.pi * u), 0.6 * np.sin(4 * np.pi * v)
    return (np.dstack([x, y, np.sqrt(1 - x * x - y * y)]) * 127.5 + 127.5).round().astype(np.uint8)


def _grid(rows, columns):
    v, u = np.meshgrid(np.linspace(0, 1, rows), np.linspace(0, 1, columns), indexing="ij")
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return u.ravel(), v.ravel(), np.add(first, (0, columns, 1, 1, columns, columns + 1))


def card(depth=0.0, back=False, half=0.4375):
    u, v, indices = _grid(2, 2)
    flip = (-1, 1, -1) if back else (1, 1, 1)
    places = np.column_stack([half * (2 * u - 1), half * (1 - 2 * v), 0 * u]) * flip
    return {
        "POSITION": np.add(places, (0, 0, depth)),
        "NORMAL": np.tile((0.0, 0.0, flip[2]), (4, 1)),
        "TEXCOORD_0": np.column_stack([u, v]),
        "indices": indices,
    }


def ball(radius=0.42):
    u, v, indices = _grid(17, 33)
    around, down = 2 * np.pi * (u - 0.5), np.pi * v
    normals = np.column_stack(
        [np.sin(around) * np.sin(down), np.cos(down), np.cos(around) * np.sin(down)]
    )
    uvs = np.column_stack([u, v])
    return {"POSITION": radius * normals, "NORMAL": normals, "TEXCOORD_0": uvs, "indices": indices}


class Swatches:
    def __init__(self):
        self.builder, self.names, self._images = Builder(), [], {}
        self.json = self.builder.json

    def texture(self, pixels, kind="png", **sampler):
        """As a material refers to it."""
        stream = io.BytesIO()
        Image.fromarray(pixels).save(stream, kind, lossless=True)
        if (data := stream.getvalue()) not in self._images:
            image = {"bufferView": self.builder.view(data), "mimeType": f"image/{kind}"}
            self._images[data] = self.builder.add("images", image)
        texture = {"source": self._images[data]}
        if kind == "webp":
            texture = {"extensions": {"EXT_texture_webp": texture}}
        texture["sampler"] = self.builder.add("samplers", sampler)
        return {"index": self.builder.add("textures", texture)}

    def add(self, name, *pieces, **node):
        """Each piece is a shape and its material, and has a node of its own."""
        row, column = divmod(len(self.names), COLUMNS)
        self.names.append(name)
        for shape, material in pieces:
            indices = shape["indices"].astype("<u2").reshape(-1, 1)
            primitive = {
                "attributes": {
                    key: self.builder.accessor(np.array(values, float), VERTICES, key == "POSITION")
                    for key, values in shape.items()
                    if key != "indices"
                },
                "indices": self.builder.accessor(indices, INDICES),
                "material": self.builder.add("materials", material),
            }
            mesh = self.builder.add("meshes", {"primitives": [primitive]})
            placed = {"name": name, "mesh": mesh, "translation": [column + 0.5, -row - 0.5, 0]}
            self.builder.roots.append(self.builder.add("nodes", placed | node))

    @property
    def rows(self):
        return -(-len(self.names) // COLUMNS)

    def write(self, path):
        if used := references.extensions_in(self.json):
            self.json["extensionsUsed"] = sorted(used)
        self.builder.write(path)
        return path

    def tiles(self, picture):
        """Each swatch's part of a picture of the whole grid, by name."""
        strips = np.vsplit(picture, self.rows)
        tiles = [tile for strip in strips for tile in np.hsplit(strip, COLUMNS)]
        return dict(zip(self.names, tiles, strict=False))


def paint(colour=(0.8, 0.3, 0.1, 1), metallic=0, roughness=0.6, texture=None, finish=None, **more):
    """A material. Those of its fields whose names have an underscore are extensions."""
    look = {"baseColorFactor": list(colour), "metallicFactor": metallic}
    look["roughnessFactor"] = roughness
    look |= {"baseColorTexture": texture} if texture else {}
    look |= {"metallicRoughnessTexture": finish} if finish else {}
    extensions = {key: more.pop(key) for key in list(more) if "_" in key}
    return (
        {"pbrMetallicRoughness": look} | more | ({"extensions": extensions} if extensions else {})
    )


def moved(use, **transform):
    return use | {"extensions": {"KHR_texture_transform": transform}}

"""Generated glTF files that use what the shared ones do not."""

import base64
import io

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from tests.support.gltf import add

WIDTHS = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3", "weights": "SCALAR"}


def add_view(document, data):
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    document.setdefault("buffers", []).append({"byteLength": len(data), "uri": uri})
    view = {"buffer": len(document["buffers"]) - 1, "byteLength": len(data)}
    document.setdefault("bufferViews", []).append(view)
    return len(document["bufferViews"]) - 1


def add_bytes(document, values, kind):
    """An accessor of unsigned bytes."""
    view = add_view(document, np.asarray(values, "u1").tobytes())
    accessor = {"bufferView": view, "componentType": 5121, "count": len(values), "type": kind}
    document["accessors"].append(accessor)
    return len(document["accessors"]) - 1


def add_sparse(document, count, rows, values):
    indices = {
        "bufferView": add_view(document, rows.astype("<u4").tobytes()),
        "componentType": 5125,
    }
    replacements = {"bufferView": add_view(document, values.astype("<f4").tobytes())}
    sparse = {"count": len(rows), "indices": indices, "values": replacements}
    accessor = {"componentType": 5126, "count": count, "type": "VEC3", "sparse": sparse}
    document["accessors"].append(accessor)
    return len(document["accessors"]) - 1


def add_channel(document, animation, target, times, values, kind, interpolation="LINEAR"):
    sampler = {"input": add(document, times, "SCALAR"), "output": add(document, values, kind)}
    animation["samplers"].append(sampler | {"interpolation": interpolation})
    animation["channels"].append({"sampler": len(animation["samplers"]) - 1, "target": target})


def _random_values(generator, path, count, mirror=1):
    if path == "rotation":
        return Rotation.from_rotvec(generator.normal(0, 0.6, (count, 3))).as_quat()
    if path == "scale":
        return generator.uniform(0.6, 1.5, (count, 3)) * mirror
    return generator.uniform(-0.4, 0.4, (count, 3 if path == "translation" else 2))


def _random_animation(document, generator, targets):
    animation = {"samplers": [], "channels": []}
    for node, path in targets:
        count, method = (
            generator.integers(2, 6),
            generator.choice(["LINEAR", "STEP", "CUBICSPLINE"]),
        )
        times = np.cumsum(generator.uniform(0.15, 0.5, count)) - 0.1
        mirror = np.sign(document["nodes"][node].get("scale", 1))
        values = _random_values(generator, path, count, mirror)
        if method == "CUBICSPLINE":
            tangents = generator.normal(0, 0.3, (2, *values.shape))
            values = np.stack([tangents[0], values, tangents[1]], axis=1)
        values = values.reshape(-1, 1 if path == "weights" else values.shape[-1])
        target = {"node": node, "path": path}
        add_channel(document, animation, target, times, values, WIDTHS[path], str(method))
    return animation


def creature(seed):
    """Turned, mirrored and unevenly scaled nodes, a skin, a rigid part and two sparse morphs.

    Its two animations have linear, step and cubic keys at times that fall on no frames.
    """
    generator, count, vertices = np.random.default_rng(seed), 8, 30
    document = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, count]}]}
    nodes = document["nodes"] = [{"name": f"part {index}"} for index in range(count)]
    for index, node in enumerate(nodes):
        mirror = generator.choice([1, -1], 3, p=[0.85, 0.15])
        for path in ("translation", "rotation", "scale"):
            node[path] = _random_values(generator, path, 1, mirror)[0].tolist()
        if index:
            parent = index - 1 if index < 3 else generator.integers(2, index)
            nodes[parent].setdefault("children", []).append(index)
    joints = list(range(2, count - 1))
    points = generator.uniform(-0.3, 0.3, (vertices, 3))
    normals = points / np.linalg.norm(points, axis=1, keepdims=True)
    rigid = {"POSITION": add(document, points, "VEC3"), "NORMAL": add(document, normals, "VEC3")}
    bones = [generator.permutation(len(joints))[:4] for _ in points]
    skinned = rigid | {
        "JOINTS_0": add_bytes(document, bones, "VEC4"),
        "WEIGHTS_0": add(document, np.tile((0.5, 0.25, 0.125, 0.125), (vertices, 1)), "VEC4"),
    }
    targets = [
        {"POSITION": add_sparse(document, vertices, rows, generator.normal(0, 0.1, (len(rows), 3)))}
        for rows in (np.arange(2, 9), np.arange(5, 20, 3))
    ]
    document["meshes"] = [
        {"primitives": [{"attributes": skinned, "targets": targets}], "weights": [0.25, 0]},
        {"primitives": [{"attributes": rigid}]},
    ]
    document["skins"] = [{"joints": joints}]
    nodes[-1]["mesh"] = 1
    nodes.append({"name": "skin", "mesh": 0, "skin": 0})
    every = [(node, path) for node in joints for path in ("translation", "rotation", "scale")]
    document["animations"] = []
    for name in ("first", "second"):
        chosen = [target for target in every if generator.random() < 0.6]
        animation = _random_animation(document, generator, [*chosen, (count, "weights")])
        document["animations"].append(animation | {"name": name})
    return document


def furnished(unknown_extension=True):
    """The creature with a moving camera, variants, pointers, extras and a second scene."""
    document = creature(0)
    nodes, primitive = document["nodes"], document["meshes"][0]["primitives"][0]
    picture = io.BytesIO()
    Image.new("RGB", (2, 2), "red").save(picture, "webp")
    lit = {"KHR_lights_punctual": {"light": 0}}
    camera, lamp, elsewhere = range(len(nodes), len(nodes) + 3)
    nodes += [
        {"name": "camera", "camera": 0},
        {"name": "lamp", "extensions": lit, "extras": {"a": 1}},
        {"name": "elsewhere", "mesh": 1},
    ]
    nodes[lamp]["matrix"] = [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1]
    document["scenes"][0] |= {"name": "here", "nodes": [0, camera - 1, camera, lamp]}
    document["scenes"].append({"name": "there", "nodes": [elsewhere], "extras": [1, 2]})
    document["asset"] |= {"copyright": "Ann", "extras": {"licence": "CC0"}}
    document |= {
        "extras": {"shot": 7},
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}],
        "materials": [{"name": "plain", "pbrMetallicRoughness": {}}, {"name": "red"}],
        "images": [
            {"bufferView": add_view(document, picture.getvalue()), "mimeType": "image/webp"}
        ],
        "textures": [{"extensions": {"EXT_texture_webp": {"source": 0}}}],
        "extensions": {
            "KHR_materials_variants": {"variants": [{"name": "red"}]},
            "KHR_lights_punctual": {"lights": [{"type": "point"}]},
        },
    }
    mappings = {"mappings": [{"material": 1, "variants": [0]}]}
    primitive |= {"material": 0, "extensions": {"KHR_materials_variants": mappings}}
    primitive["attributes"]["_WIND"] = add(document, np.arange(30) / 7, "SCALAR")
    pointer = {"pointer": "/materials/0/pbrMetallicRoughness/baseColorFactor"}
    tint = {"path": "pointer", "extensions": {"KHR_animation_pointer": pointer}}
    for animation in document["animations"]:
        animation["extras"] = {"events": [{"time": 0.5, "name": "footstep"}]}
        add_channel(document, animation, tint, [0, 1], [(1, 0, 0, 1), (0, 0, 1, 1)], "VEC4")
        for node in (camera, elsewhere):
            target = {"node": node, "path": "translation"}
            add_channel(document, animation, target, [0, 1], [(0, 1, 5), (2, 1, 4)], "VEC3")
    document["extensionsUsed"] = [
        *document["extensions"],
        "KHR_animation_pointer",
        "EXT_texture_webp",
    ]
    if unknown_extension:
        data = {"table": add(document, [3, 1, 4], "SCALAR"), "blob": add_view(document, b"kept")}
        nodes[3]["extensions"] = {"ACME_physics": data}
        document["extensionsUsed"].append("ACME_physics")
    return document


def block(height, animated=True):
    """A triangle of this height, which slides or is a prop."""
    document = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}]}
    corners = add(document, [(0, 0, 0), (height / 2, 0, height / 9), (0, height, 0)], "VEC3")
    document["meshes"] = [{"primitives": [{"attributes": {"POSITION": corners}}]}]
    document["nodes"] = [{"name": "block", "mesh": 0}]
    if animated:
        document["animations"] = [{"samplers": [], "channels": []}]
        target, places = {"node": 0, "path": "translation"}, [(0, 0, 0), (height, 0, 0)]
        add_channel(document, document["animations"][0], target, [0, 1], places, "VEC3")
    return document

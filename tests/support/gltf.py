"""Making and changing glTF files for tests, and asking other people's readers about ours."""

import base64
import json
import struct
from pathlib import Path

import numpy as np

from tests.support import needs
from tools import readers

VALIDATE = """
const fs = require("fs"), validator = require("gltf-validator");
const path = require("path"), read = file => new Uint8Array(fs.readFileSync(file));
Promise.all(process.argv.slice(1).map(file => validator.validateBytes(read(file), {
    maxIssues: 0,
    externalResourceFunction: async uri => read(path.join(path.dirname(file), uri))})))
.then(all => console.log(JSON.stringify(all.map(report =>
    [...new Set(report.issues.messages.filter(m => m.severity == 0).map(m => m.code))]))));
"""


def errors(*paths):
    """The validator's error codes for each file."""
    if not readers.has(readers.VALIDATOR):
        needs.missing("needs gltf-validator, which tools/check.py installs")
    return json.loads(
        needs.passes(["node", "-e", VALIDATE, *paths], NODE_PATH=str(readers.MODULES))
    )


def blender():
    if not readers.has(readers.BPY):
        needs.missing("needs bpy, which tools/check.py installs")
    return str(readers.BLENDER)


def in_blender(*requests):
    """Each request is a path, a rate and some frames."""
    words = [f"{path}:{fps}:{','.join(map(str, frames))}" for path, fps, frames in requests]
    output = needs.passes([blender(), Path(__file__).with_name("in_blender.py"), *words])
    return json.loads(next(line[6:] for line in output.splitlines() if line.startswith("FOUND ")))


def shots_in_blender(paths, fps, frames):
    """For each file, the arrays that `shot_in_blender.py` saves, by their names."""
    words = [f"{Path(path).absolute()}:{fps}:{frames}" for path in paths]
    needs.passes([blender(), Path(__file__).with_name("shot_in_blender.py"), *words])
    return {path: dict(np.load(f"{path}.npz")) for path in paths}


def json_of(path):
    data = Path(path).read_bytes()
    return json.loads(
        data[20 : 20 + struct.unpack_from("<I", data, 12)[0]] if data[:4] == b"glTF" else data
    )


def as_text(path):
    """A GLB as one .gltf's JSON."""
    data, document = Path(path).read_bytes(), json_of(path)
    binary = data[28 + struct.unpack_from("<I", data, 12)[0] :]
    document["buffers"][0]["uri"] = (
        "data:application/octet-stream;base64," + base64.b64encode(binary).decode()
    )
    return document


def add(document, values, kind):
    """A float accessor in a buffer of its own."""
    data = np.asarray(values, "<f4").tobytes()
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    for name in ("buffers", "bufferViews", "accessors"):
        document.setdefault(name, [])
    document["buffers"].append({"byteLength": len(data), "uri": uri})
    document["bufferViews"].append(
        {"buffer": len(document["buffers"]) - 1, "byteLength": len(data)}
    )
    view = len(document["bufferViews"]) - 1
    document["accessors"].append(
        {"bufferView": view, "componentType": 5126, "count": len(values), "type": kind}
    )
    return len(document["accessors"]) - 1


def flag():
    """One triangle with a morph target, on a node that slides, turns and grows."""
    document = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}]}
    primitive = {
        "attributes": {"POSITION": add(document, [(0, 0, 0), (1, 0, 0), (0, 1, 0)], "VEC3")},
        "targets": [{"POSITION": add(document, [(0, 0, 0), (0, 0, 0), (0, 1, 0)], "VEC3")}],
    }
    document["meshes"] = [{"primitives": [primitive], "extras": {"targetNames": ["tall"]}}]
    document["nodes"] = [{"name": "flag", "mesh": 0}]
    times = add(document, [0, 1, 2], "SCALAR")
    outputs = {
        "translation": (
            "CUBICSPLINE",
            [(0, 0, 0), (0, 0, 0), (3, 0, 0), (1, 0, 0), (1, 0, 0), *[(0, 0, 0)] * 4],
            "VEC3",
        ),
        "rotation": ("LINEAR", [(0, 0, 0, 1), (0, -0.8, 0, -0.6), (0, 0, 0, 1)], "VEC4"),
        "scale": ("STEP", [(1, 1, 1), (2, 3, 2), (1, 1, 1)], "VEC3"),
        "weights": ("LINEAR", [0, 1, 0], "SCALAR"),
    }
    samplers = [
        {"input": times, "output": add(document, v, kind), "interpolation": how}
        for how, v, kind in outputs.values()
    ]
    channels = [
        {"sampler": index, "target": {"node": 0, "path": path}}
        for index, path in enumerate(outputs)
    ]
    return document | {"animations": [{"name": "fly", "samplers": samplers, "channels": channels}]}


def write(path, document):
    path.write_text(json.dumps(document))
    return path

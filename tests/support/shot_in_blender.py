"""Run by Blender's Python: for each FILE:FPS:FRAMES, save all that moves as FILE.npz.

Each frame is sampled, and for cameras also a quarter of a frame before and after it.
"""

import json
import math
import sys

import bpy
import numpy as np


def view_of(camera):
    """Degrees from the bottom to the top of Blender's usual 16:9 picture."""
    corners = camera.data.view_frame(scene=bpy.context.scene)
    return math.degrees(2 * math.atan(abs(corners[0].y / corners[0].z)))


def cut_list(camera):
    cuts = camera["cuts"]
    return json.loads(cuts) if isinstance(cuts, str) else [cut.to_dict() for cut in cuts]


for path, fps, frames in (word.rsplit(":", 2) for word in sys.argv[1:]):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene, first = bpy.context.scene, 0
    scene.render.fps = int(fps)
    if path.endswith(".bvh"):
        first = 1
        bpy.ops.import_anim.bvh(filepath=path, frame_start=first)
    elif path.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=path, anim_offset=0)
    else:
        bpy.ops.import_scene.gltf(filepath=path, bone_heuristic="TEMPERANCE")
    rigs = [each for each in scene.objects if each.type == "ARMATURE"]
    cameras = [each for each in scene.objects if each.type == "CAMERA"]
    props = [each for each in scene.objects if each.type == "MESH" and "staff" in each.name]
    skins = [each for each in scene.objects if each.type == "MESH" and each.vertex_groups]
    skinned = {modifier.object for skin in skins for modifier in skin.modifiers}
    assert path.endswith(".bvh") or skinned == set(rigs), f"a rig of {path} has lost its skin"
    for each in scene.objects:
        each.modifiers.clear()  # skinning takes most of the time
    found = {}
    for frame in range(int(frames)):
        scene.frame_set(first + frame)
        now = {
            f"joint/{number}/{bone.name}": rig.matrix_world @ bone.head
            for number, rig in enumerate(rigs)
            for bone in rig.pose.bones
        }
        now |= {f"object/{each.name}": each.matrix_world for each in scene.objects}
        now |= {f"view/{camera.name}": view_of(camera) for camera in cameras}
        for prop in props:
            now["staff"] = [prop.matrix_world @ vertex.co for vertex in prop.data.vertices]
        for name, value in now.items():
            found.setdefault(name, []).append(np.array(value))
    for camera in (camera for camera in cameras if "cuts" in camera):
        found["cuts"] = json.dumps(cut_list(camera))
        cut = cut_list(camera)[-1]["frame"]
        for subframe in (0.25, 0.5, 0.75):
            scene.frame_set(cut - 1, subframe=subframe)
            found.setdefault("before the cut", []).append(
                [*camera.matrix_world.translation, view_of(camera)]
            )
    np.savez(f"{path}.npz", **{name: np.array(value) for name, value in found.items()})

"""Run by Blender's Python: for each FILE:FPS:FRAMES, print where its bones' heads are."""

import json
import sys

import bpy

found = []
for path, fps, frames in (word.rsplit(":", 2) for word in sys.argv[1:]):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = round(float(fps))
    # Its importers of glTF and FBX lay keys out at the whole rate, whatever the scene's is.
    first, pace = 0, scene.render.fps / float(fps)
    if path.endswith(".bvh"):
        first, pace = 1, 1
        bpy.ops.import_anim.bvh(filepath=path, frame_start=first)
    elif path.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=path, anim_offset=0)
    else:
        bpy.ops.import_scene.gltf(filepath=path, bone_heuristic="TEMPERANCE")
    rigs = sorted((o for o in scene.objects if o.type == "ARMATURE"), key=lambda o: o.name)
    meshes = [o for o in scene.objects if o.type == "MESH"]
    poses = []
    for frame in map(int, frames.split(",")):
        scene.frame_set(first + int(frame * pace), subframe=frame * pace % 1)
        graph = bpy.context.evaluated_depsgraph_get()
        shaped = [mesh.evaluated_get(graph) for mesh in meshes]
        corners = [m.matrix_world @ v.co for m in shaped for v in m.to_mesh().vertices]
        camera = next((o.matrix_world for o in scene.objects if o.type == "CAMERA"), None)
        poses.append({
            "rigs": [{b.name: list(r.matrix_world @ b.head) for b in r.pose.bones} for r in rigs],
            "bounds": [list(map(pick, zip(*corners, strict=True))) for pick in (min, max)],
            "camera": camera and [list(row) for row in camera],
        })  # fmt: skip
    peaks = {
        action.name: max(
            key.co[1]
            for bag in action.layers[0].strips[0].channelbags
            for curve in bag.fcurves
            for key in curve.keyframe_points
        )
        for action in bpy.data.actions
    }
    found.append({"poses": poses, "peaks": peaks})
print("FOUND", json.dumps(found))

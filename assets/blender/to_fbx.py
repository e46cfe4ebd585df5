"""Run by Blender: -- IN.glb OUT.fbx FPS. The GLB is timed at the nearest whole rate."""

import json
import math
import sys

import bpy
import numpy as np
from io_scene_fbx import export_fbx_bin as exporter
from io_scene_fbx.fbx_utils import get_blenderID_key
from mathutils import Matrix

FILM_WIDTH = 36.0  # millimetres
SLIDE, NUDGE = 1e-4, 1e-5  # shares of a rig's size

source, target, fps = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = max(round(float(fps)), 1)
bpy.ops.import_scene.gltf(filepath=source, bone_heuristic="TEMPERANCE")
scene.render.fps_base = scene.render.fps / float(fps)

# The importer leaves each clip as a track of that name, on everything that the clip moves.
clips = {}
for owner in (*bpy.data.objects, *bpy.data.shape_keys):
    for track in owner.animation_data.nla_tracks if owner.animation_data else ():
        clips.setdefault(track.name, []).append((owner.animation_data, track.strips[0]))


# The stage's cameras. Their zooms come as plain lists, since the GLB's pointers have been dropped.
cameras = {each: each["vrcanvas"].to_dict() for each in bpy.data.objects if "vrcanvas" in each}
for camera, given in cameras.items():
    del camera["vrcanvas"]
    camera.data.sensor_width, camera.data.sensor_height = FILM_WIDTH, FILM_WIDTH / given["aspect"]
    if given["cuts"]:
        camera["cuts"] = json.dumps(given["cuts"], ensure_ascii=False)


def zoom(scene, *_):
    for camera, given in cameras.items():
        view = given["views"][min(scene.frame_current, len(given["views"]) - 1)]
        camera.data.lens = camera.data.sensor_height / 2 / math.tan(view / 2)


bpy.app.handlers.frame_change_pre.append(zoom)
scene.frame_set(0)


def add_jumps(curves, frames, jump):
    """The exporter joins all keys by straight lines, which would glide through each cut."""
    for name, (key, default, keys, is_written) in curves.items():
        if not isinstance(keys, tuple) or len(keys[0]) <= frames.max():
            continue  # an older Blender keeps them in another form
        (times, values), before = keys, np.repeat(frames, 2)
        added = times[frames, None] - np.multiply(jump, times[1] - times[0]).astype(np.int64)
        held = values[(frames[:, None] - (1, 0)).ravel()]
        keys = np.insert(times, before, added.ravel()), np.insert(values, before, held)
        curves[name] = (key, default, keys, is_written)


def sharpen_cuts(animations):
    for camera, given in cameras.items():
        frames = np.array([cut["frame"] for cut in given["cuts"] if cut["frame"]])
        for key in map(get_blenderID_key, (camera, camera.data)) if len(frames) else ():
            for _, curves, _ in animations.get(key, (None, {}))[1].values():
                add_jumps(curves, frames, given["jump"])


def curves_in(strip):
    if not hasattr(strip, "action_slot"):  # before Blender 4.4
        return strip.action.fcurves
    return strip.action.layers[0].strips[0].channelbag(strip.action_slot).fcurves


def keep_sliding(rig):
    """Blender's importer connects a bone that rests on its parent's tail, which then only turns.

    So one that slides is put a hair to the side.
    """
    size = max(bone.head_local.length for bone in rig.data.bones)
    moved = {
        curve.data_path
        for track in rig.animation_data.nla_tracks
        for curve in curves_in(track.strips[0])
        if curve.data_path.endswith("location")
        and any(abs(key.co[1]) > SLIDE * size for key in curve.keyframe_points)
    }
    sliding = [bone.name for bone in rig.pose.bones if bone.path_from_id("location") in moved]
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for bone in (rig.data.edit_bones[name] for name in sliding):
        if parent := bone.parent:
            offset, hair = bone.head - parent.head, NUDGE * size
            if offset.dot(parent.y_axis) > hair > offset.cross(parent.y_axis).length:
                bone.translate(2 * hair * parent.x_axis)
    bpy.ops.object.mode_set(mode="OBJECT")


for rig in [each for each in scene.objects if each.pose and each.animation_data]:
    keep_sliding(rig)


def image_behind(socket):
    """The image that a colour comes from, through any nodes that tint it."""
    for link in socket.links:
        if link.from_node.type == "TEX_IMAGE":
            return link.from_node
        for image in filter(None, map(image_behind, link.from_node.inputs)):
            return image
    return None


# The exporter writes a texture only if it leads straight to the shader.
for tree in filter(None, (material.node_tree for material in bpy.data.materials)):
    for shader in [node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"]:
        if image := image_behind(shader.inputs["Base Color"]):
            tree.links.new(image.outputs["Color"], shader.inputs["Base Color"])
            if image_behind(shader.inputs["Alpha"]) == image:
                tree.links.new(image.outputs["Alpha"], shader.inputs["Alpha"])


def takes(scene_data):
    """Blender's own choices give one unnamed take, or many that leave morph targets out."""
    stacks, animated, longest = [], set(), 0
    for name, parts in reversed(clips.items()):
        for data, strip in parts:
            data.action = strip.action
            if hasattr(strip, "action_slot"):  # since Blender 4.4
                data.action_slot = strip.action_slot
        action = parts[0][1].action
        last = max(round(strip.action.frame_range[1]) for _, strip in parts)
        stack = exporter.fbx_animations_do(scene_data, action, 0, last, True, force_keep=True)
        if stack:
            sharpen_cuts(stack[1])
            stacks.append((*stack[:3], name.encode(), *stack[4:]))
            animated |= {(key, own) for key, (_, nodes) in stack[1].items() for own in nodes}
            longest = max(longest, last)
    # Nodes are written after this, and readers take a bone's stated pose for its rest pose.
    for parts in clips.values():
        for data, _ in parts:
            data.action, data.use_nla = None, False
    for rig in (each for each in bpy.data.objects if clips and each.pose):
        for bone in rig.pose.bones:
            bone.matrix_basis = Matrix()
    bpy.context.view_layer.update()
    return stacks, animated, 0, longest


def save_meshes_last(*arguments, context_objects, **options):
    """Blender's importer takes each skinned mesh from the list of roots as it walks that list.

    It would skip a root after every mesh that it had passed, and leave that rig without its skin.
    """
    ordered = sorted(context_objects, key=lambda each: each.type == "MESH")
    return save_single(*arguments, context_objects=ordered, **options)


save_single, exporter.save_single = exporter.save_single, save_meshes_last
exporter.fbx_animations = takes
bpy.ops.export_scene.fbx(
    filepath=target,
    # The default states centimetres and scales every root by 100. This states metres instead.
    apply_scale_options="FBX_SCALE_ALL",
    add_leaf_bones=False,
    use_custom_props=any(given["cuts"] for given in cameras.values()),
    bake_anim_simplify_factor=0.0,
    path_mode="COPY",
    embed_textures=True,
)

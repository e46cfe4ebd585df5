"""Run by Blender: -- IN.glb OUT.fbx FPS. The GLB is timed at the nearest whole rate."""

import sys

import bpy
from io_scene_fbx import export_fbx_bin as exporter
from mathutils import Matrix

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


exporter.fbx_animations = takes
bpy.ops.export_scene.fbx(
    filepath=target,
    # The default states centimetres and scales every root by 100. This states metres instead.
    apply_scale_options="FBX_SCALE_ALL",
    add_leaf_bones=False,
    bake_anim_simplify_factor=0.0,
    path_mode="COPY",
    embed_textures=True,
)

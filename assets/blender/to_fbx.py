"""Run by Blender: -- IN.glb OUT.fbx FPS CLIPS. The GLB is timed at the nearest whole rate."""

import sys

import bpy

source, target, fps, clips = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = max(round(float(fps)), 1)
bpy.ops.import_scene.gltf(filepath=source, bone_heuristic="TEMPERANCE")
scene.render.fps_base = scene.render.fps / float(fps)
scene.frame_start = 0
scene.frame_end = max((round(action.frame_range[1]) for action in bpy.data.actions), default=0)
bpy.ops.export_scene.fbx(
    filepath=target,
    add_leaf_bones=False,
    bake_anim_simplify_factor=0.0,
    bake_anim_use_nla_strips=False,
    bake_anim_use_all_actions=int(clips) > 1,
    path_mode="COPY",
    embed_textures=True,
)

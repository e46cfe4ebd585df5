"""Frames, gathered into one clip for each performer and prop, and a path for the camera."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine import scenery
from vrcanvas.engine.act import Act
from vrcanvas.engine.filming import Tableau
from vrcanvas.engine.frame import Camera, Frame
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.stage import Stage
from vrcanvas.errors import UserError
from vrcanvas.formats.gltf.staging import CameraPath
from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Pose
from vrcanvas.motion.stance import Stance


def _act(like: Act, poses: list[tuple[Pose, Array]], fps: float) -> Act:
    """On the body of `like`, from whose file an export copies all but the motion."""
    roots, rotations, offsets = map(np.array, zip(*(pose for pose, _ in poses), strict=True))
    offsets = offsets[:1] if (offsets == offsets[0]).all() else offsets
    clip = like.clip.sampled(np.zeros(1)).with_frames(roots, rotations, offsets)
    clip = replace(clip, fps=fps, morphs=np.array([morphs for _, morphs in poses], np.float32))
    return replace(like, clip=clip, centre=(0.0, 0.0, 0.0), heading=0.0, grounded=True)


def gathered(frames: Iterable[Frame], stage: Stage, fps: float) -> Tableau:
    """The stage is as it was posed for the first frame. Those off stage are left out."""
    bodies, props = {key: showing.act for key, showing in stage.shown.items()}, stage.props
    turnouts = {key: stage.outfitter.turnout(key, act) for key, act in bodies.items()}
    shown = stage.cast.snapshot().bodies
    poses: dict[int, list[tuple[Pose, Array]]] = {key: [] for key in bodies}
    carried: list[Mapping[int, Placement]] = []
    cameras: list[Camera] = []
    for frame in frames:
        for index, key in enumerate(frame.performers):
            is_same_body = frame.poses.bodies[index] == shown[index]
            poses[key].append(frame.pose_of(key) if is_same_body else poses[key][-1])
        carried.append(frame.carried)
        cameras.append(frame.camera)
    on_stage = [key for key in frame.performers if key not in frame.offstage]
    if not on_stage:
        raise UserError("nobody is on the stage in this cue; go to another, or press Reset")
    on_stage.sort(key=lambda key: key != frame.lead)
    performers = [(_act(bodies[key], poses[key], fps), frame.marks[key]) for key in on_stage]
    moved = [_prop(key, prop, carried, fps) for key, prop in props.items()]
    camera = None if frame.camera.automatic else _path(cameras, fps)
    return Tableau(performers, moved, camera, [turnouts[key] for key in on_stage])


def _prop(key: int, prop: Prop, carried: list[Mapping[int, Placement]], fps: float) -> Prop:
    if not any(key in places for places in carried):
        return prop
    path = [places.get(key, space.standing(*prop.mark)) for places in carried]
    return Prop(scenery.carried(prop.act, path, fps), Stance())


def _path(cameras: list[Camera], fps: float) -> CameraPath:
    places = np.array([camera.placement.position for camera in cameras])
    turns = np.array([camera.placement.rotation for camera in cameras])
    half_height = math.tan(math.radians(cameras[0].view) / 2)
    return CameraPath(places, turns, fps, (half_height, half_height))

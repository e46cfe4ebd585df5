"""Frames, gathered into one clip for each performer and prop, and a path for each camera."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from vrcanvas import files
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.document.document import Document
from vrcanvas.engine import labels, scenery, string_model
from vrcanvas.engine.act import Act
from vrcanvas.engine.filming import Tableau
from vrcanvas.engine.frame import Camera, Frame
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.wires import Wire
from vrcanvas.errors import UserError
from vrcanvas.formats.gltf.cameras import CameraCut, CameraPath
from vrcanvas.formats.gltf.staging import Growth
from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Pose
from vrcanvas.motion.stance import Stance

LIVE_CAMERA = "Live camera"  # the name of the one that follows a shot's cuts


def _act(like: Act, poses: list[tuple[Pose, Array]], fps: float) -> Act:
    """On the body of `like`, from whose file an export copies all but the motion."""
    roots, rotations, offsets = map(np.array, zip(*(pose for pose, _ in poses), strict=True))
    offsets = offsets[:1] if (offsets == offsets[0]).all() else offsets
    clip = like.clip.sampled(np.zeros(1)).with_frames(roots, rotations, offsets)
    clip = replace(clip, fps=fps, morphs=np.array([morphs for _, morphs in poses], np.float32))
    return replace(like, clip=clip, centre=(0.0, 0.0, 0.0), heading=0.0, grounded=True)


def gathered(
    frames: Iterable[Frame], stage: Stage, document: Document, fps: float, with_strings: bool
) -> Tableau:
    """The stage is as it was posed for the first frame. Those off stage are left out.

    `with_strings`, any strings and bars are one more prop.
    """
    bodies, props = {key: showing.act for key, showing in stage.shown.items()}, stage.props
    turnouts = {key: stage.outfitter.turnout(key, act) for key, act in bodies.items()}
    shown = stage.cast.snapshot().bodies
    poses: dict[int, list[tuple[Pose, Array]]] = {key: [] for key in bodies}
    carried: list[Mapping[int, Placement]] = []
    live: list[Camera] = []
    cameras: list[Mapping[int, Camera]] = []
    strings: list[Sequence[Wire]] = []
    for frame in frames:
        for index, key in enumerate(frame.performers):
            is_same_body = frame.poses.bodies[index] == shown[index]
            poses[key].append(frame.pose_of(key) if is_same_body else poses[key][-1])
        carried.append(frame.carried)
        live.append(frame.camera)
        strings += [frame.strings] if with_strings else []
        cameras.append(frame.cameras)
    on_stage = [key for key in frame.performers if key not in frame.offstage]
    if not on_stage:
        raise UserError(
            "nobody is on the stage in this cue; go to another, or press Reset"
            if stage.in_show
            else "nobody is in this shot; put a performer in it, or choose another"
        )
    on_stage.sort(key=lambda key: key != frame.lead)
    performers = [(_act(bodies[key], poses[key], fps), frame.marks[key]) for key in on_stage]
    paths = [_places(key, prop, carried) for key, prop in props.items()]
    moved = [
        Prop(scenery.carried(prop.act, path, fps), Stance()) if path else prop
        for prop, path in zip(props.values(), paths, strict=True)
    ]
    growths = {
        index: Growth(np.array([at.scale for at in path]), np.array([at.position for at in path]))
        for index, path in enumerate(paths, start=len(on_stage))
        if any(place.scale != 1 for place in path)
    }
    names = {n: labels.label_of(document, key).name for n, key in enumerate((*on_stage, *props))}
    if rigging := string_model.act_of(strings, fps):
        moved.append(Prop(rigging, Stance()))
    camera, *others = _camera_paths(live, cameras, document, fps)
    return Tableau(
        performers,
        moved,
        None if frame.camera.automatic else camera,
        [turnouts[key] for key in on_stage],
        others,
        names,
        growths,
    )


def _places(key: int, prop: Prop, carried: list[Mapping[int, Placement]]) -> list[Placement]:
    """Of a prop in each frame; none if it never leaves its mark."""
    if not any(key in places for places in carried):
        return []
    return [places.get(key, space.standing(*prop.mark)) for places in carried]


def _camera_paths(
    live: list[Camera], cameras: list[Mapping[int, Camera]], document: Document, fps: float
) -> list[CameraPath]:
    """The live one; and then the shot's own, if it has several."""
    names, path = {key: document[LANES][key].name for key in cameras[0]}, _path(live, fps)
    if len(names) < 2:
        return [path._replace(name=next(iter(names.values()), path.name))]
    runs = itertools.groupby(range(len(live)), lambda frame: live[frame].key or 0)
    cuts = [CameraCut(next(frames), names[key]) for key, frames in runs]
    own = [
        _path([each[key] for each in cameras], fps)._replace(name=name)
        for key, name in names.items()
    ]
    return [path._replace(name=files.unused(LIVE_CAMERA, {*names.values()}), cuts=cuts), *own]


def _path(cameras: list[Camera], fps: float) -> CameraPath:
    places = np.array([camera.placement.position for camera in cameras])
    turns = np.array([camera.placement.rotation for camera in cameras])
    views = np.radians([camera.view for camera in cameras])
    half_height = math.tan(views[0] / 2)
    zooms = np.ptp(views) > 1e-9
    return CameraPath(places, turns, fps, (half_height, half_height), views if zooms else None)

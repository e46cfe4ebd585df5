"""Pictures of a studio as its seat sees it, and frames of acts along a camera's path."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from vrcanvas.app.overlay import OverlayMaker
from vrcanvas.app.studio import Studio
from vrcanvas.controls.space import Placement
from vrcanvas.engine.act import Act
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.engine.frame import Camera, FloorSpot, Frame
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.formats.gltf.staging import CameraPath
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance
from vrcanvas.render import pictures


def of_studio(studio: Studio, options: Mapping[str, str], size: pictures.Size) -> Array:
    overlay = OverlayMaker().settled(studio.host, studio.frame)
    return pictures.of_seat(studio.frame, studio.wardrobe, overlay, options, size)


def wardrobe_of(acts: Sequence[Act]) -> Wardrobe:
    return Wardrobe(
        {act.body.key: act.body for act in acts},
        {act.body.key: act.clip.skeleton for act in acts},
    )


def _camera(shot: CameraPath, number: int, spot: FloorSpot) -> Camera:
    eye = Placement(tuple(shot.places[number].tolist()), tuple(shot.turns[number].tolist()))
    return Camera(eye, math.degrees(2 * math.atan(shot.half_view[1])), spot)


def picked(frames: Iterable[Frame], numbers: Iterable[int]) -> Iterator[Frame]:
    wanted = set(numbers)
    return (frame for number, frame in enumerate(frames) if number in wanted)


def reframed(frames: Iterable[Frame], shot: CameraPath, numbers: Iterable[int]) -> Iterator[Frame]:
    """Each as seen from its place on a path, and not through its own camera."""
    for frame, number in zip(frames, numbers, strict=False):
        yield frame._replace(camera=_camera(shot, number, frame.camera.spot))


def frames_of(acts: Sequence[Act], shot: CameraPath, numbers: Iterable[int]) -> Iterator[Frame]:
    """Of acts that are placed already. The first leads, and the pool of light goes with it."""
    cast, keys = Cast(), tuple(range(len(acts)))
    marks = dict.fromkeys(keys, Stance())
    for number in numbers:
        cast.pose([Showing(act, number / act.clip.fps, Stance()) for act in acts])
        x, y, _ = cast.places[cast.middles[0]].tolist()
        camera = _camera(shot, number, (x, y))
        yield Frame(number / shot.fps, keys, (), cast.snapshot(), marks, lead=0, camera=camera)

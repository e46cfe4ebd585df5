"""Pictures of a studio as its seat sees it, and frames of acts along a camera's path."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from vrcanvas.app.overlay import OverlayMaker
from vrcanvas.app.studio import Studio
from vrcanvas.controls.space import Placement
from vrcanvas.engine.act import Act
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.engine.frame import Camera, Frame
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.formats.gltf.staging import CameraPath
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance
from vrcanvas.render import pictures


def of_studio(studio: Studio, options: Mapping[str, str], size: pictures.Size) -> Array:
    overlay = OverlayMaker().settled(studio)
    return pictures.of_seat(studio.frame, studio.wardrobe, overlay, options, size)


def wardrobe_of(acts: Sequence[Act]) -> Wardrobe:
    return Wardrobe(
        {act.body.key: act.body for act in acts},
        {act.body.key: act.clip.skeleton for act in acts},
    )


def frames_of(acts: Sequence[Act], shot: CameraPath, numbers: Iterable[int]) -> Iterator[Frame]:
    """Of acts that are placed already. The first leads, and the pool of light goes with it."""
    cast, keys = Cast(), tuple(range(len(acts)))
    marks, view = dict.fromkeys(keys, Stance()), math.degrees(2 * math.atan(shot.half_view[1]))
    for number in numbers:
        cast.pose([Showing(act, number / act.clip.fps, Stance()) for act in acts])
        x, y, _ = cast.places[cast.middles[0]].tolist()
        eye = Placement(tuple(shot.places[number].tolist()), tuple(shot.turns[number].tolist()))
        camera = Camera(eye, view, (x, y))
        yield Frame(number / shot.fps, keys, (), cast.snapshot(), marks, lead=0, camera=camera)

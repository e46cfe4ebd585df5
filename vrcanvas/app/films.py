"""Stills, contact sheets and moving pictures, of a clip or of a project's stage."""

import contextlib
import math
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from vrcanvas.app import footage
from vrcanvas.app.baking import Baking, StageState
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine import delivery, filming
from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.body import without
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.engine.frame import Camera, FloorSpot, Frame
from vrcanvas.engine.quilt import Quilt
from vrcanvas.engine.springs.baking import baked
from vrcanvas.engine.tracks.spoken import SoundStretch
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.formats.gltf.cameras import CameraPath
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance
from vrcanvas.render import pictures
from vrcanvas.render.pictures import Size

HIGHEST_USUAL_FPS = 30.0  # of a moving picture whose rate was not asked for
FIRST_PLAYING = 0.05  # of the work of filming a stage; the rest is drawing it


class FilmOptions(NamedTuple):
    """How the pictures are to be taken."""

    settings: Mapping[str, str]
    size: Size
    is_moving: bool = False  # it is a video or a sequence
    fps: float | None = None  # of a moving picture
    camera: tuple[Vector, Vector] | None = None  # its place, and what it looks at
    alpha: bool = False
    quilt: Quilt | None = None

    def rate_for(self, own_fps: float) -> float:
        """Stills and sheets count a motion's own frames."""
        if not self.is_moving:
            return own_fps
        return delivery.exact_rate(self.fps or min(own_fps, HIGHEST_USUAL_FPS))


class Film:
    """Takes pictures of a tableau. Frames are numbered from 0."""

    sounds: Sequence[SoundStretch] = ()  # timed from the first frame
    _aspect = 0.75  # that suits a cell of its contact sheet: an upright figure's
    problems: Sequence[str] = ()  # that came up in playing it

    def __init__(self, tableau: filming.Tableau, fps: float, options: FilmOptions) -> None:
        self.fps, self._options = fps, options
        self._acts = tableau.to_frame(tableau.placed(fps))
        self._performers = self._acts[: len(tableau.performers)]
        self.frame_count = self._acts[0].clip.frames

    def still(self, number: int) -> Array:
        """Framed for that moment alone."""
        moment = [replace(act, clip=act.clip[number : number + 1]) for act in self._performers]
        size = self._options.size
        cameras = {number: _camera_at(self._camera_path(moment, size), 0)}
        with contextlib.closing(self._pictures(cameras, size)) as taken:
            return next(taken)

    def sheet(self, count: int) -> Array:
        """Of the lead's most telling poses."""
        numbers = filming.key_frames(self._acts[0].clip, count)
        _, cell = footage.sheet_grid(len(numbers), self._options.size, self._aspect)
        path = self._camera_path(self._performers, cell, numbers)
        taken = self._pictures({number: _camera_at(path, number) for number in numbers}, cell)
        labels = [f"{number + 1} · {number / self.fps:.2f} s" for number in numbers]
        return footage.sheet(list(taken), labels, self._options.size, self._aspect)

    def every_picture(self) -> Generator[Array, None, None]:
        path = self._camera_path(self._performers, self._options.size)
        cameras = {number: _camera_at(path, number) for number in range(self.frame_count)}
        return self._pictures(cameras, self._options.size)

    def write(
        self, path: Path, counted: Callable[[Iterable[Array]], Iterable[Array]] = iter
    ) -> None:
        """As a video or a sequence. Its pictures pass through `counted` on their way."""
        with contextlib.closing(self.every_picture()) as taken:
            if footage.is_video(path):
                size = self._options.size
                footage.video(counted(taken), size, self.fps, path, self.sounds)
            else:
                footage.sequence(counted(taken), path)

    def _camera_path(
        self, performers: Sequence[Act], size: Size, numbers: Sequence[int] = ()
    ) -> CameraPath:
        quilt, camera = self._options.quilt, self._options.camera
        path = filming.following(performers, quilt.aspect if quilt else size[0] / size[1], numbers)
        return filming.fixed(path, *camera) if camera else path

    def _pictures(self, cameras: Mapping[int, Camera], size: Size) -> Generator[Array, None, None]:
        options = self._options
        if quilt := options.quilt:
            size = (math.ceil(size[0] / quilt.columns), math.ceil(size[1] / quilt.rows))
        frames, wardrobe = self._frames(cameras)
        return pictures.filmed(frames, wardrobe, options.settings, size, options.alpha, quilt)

    def _frames(self, cameras: Mapping[int, Camera]) -> tuple[Iterator[Frame], Wardrobe]:
        """Those that `cameras` has the numbers of, in order."""
        raise NotImplementedError


class ClipFilm(Film):
    """A film of one clip, turned three quarters to the camera."""

    def __init__(self, clip: Clip, options: FilmOptions, hidden: Collection[int] = ()) -> None:
        """`hidden` are the nodes of meshes to leave out."""
        act = prepare(clip)
        act = replace(act, clip=baked(clip, {}), body=without(act.body, hidden))
        tableau = filming.Tableau([(act, Stance(heading=pictures.THREE_QUARTERS))])
        super().__init__(tableau, options.rate_for(clip.fps), options)

    def _frames(self, cameras: Mapping[int, Camera]) -> tuple[Iterator[Frame], Wardrobe]:
        (act,), cast = self._acts, Cast()

        def frame_at(number: int) -> Frame:
            time = number / self.fps
            cast.pose([Showing(act, time, Stance())])
            x, y, _ = cast.places[cast.middles[0]].tolist()
            camera = _lighting(cameras[number], (x, y))
            return Frame(time, (0,), (), cast.snapshot(), {0: Stance()}, lead=0, camera=camera)

        wardrobe = Wardrobe({act.body.key: act.body}, {act.body.key: act.clip.skeleton})
        return map(frame_at, cameras), wardrobe


class StageFilm(Film):
    """A film of a project's stage, through its own cameras if it has any that are set.

    The stage is played twice: once to choose frames and a framing, and once to be drawn. So the
    frames of a long film are never all in memory.
    """

    def __init__(self, state: StageState, options: FilmOptions, alone: int | None = None) -> None:
        """Of everyone, or of one performer `alone`."""
        self._state, self._alone = state, alone
        baking = self._baking()
        is_at_own_rate = baking.rate and not (options.is_moving and options.fps)
        fps = baking.fps if is_at_own_rate else options.rate_for(baking.fps)
        tableau = baking.tableau(fps, part=(0.0, FIRST_PLAYING))
        super().__init__(tableau, fps, options)
        self.sounds = baking.sounds
        self.problems = baking.problems
        self._has_own_camera = tableau.camera is not None and options.camera is None
        if self._has_own_camera and baking.engine.frame.cameras:
            self._aspect = 16 / 9

    def _baking(self) -> Baking:
        baking = Baking(self._state)
        if self._alone is not None:
            baking.leave_alone(self._alone)
        return baking

    def _frames(self, cameras: Mapping[int, Camera]) -> tuple[Iterator[Frame], Wardrobe]:
        baking = self._baking()

        def frames() -> Iterator[Frame]:
            for number, frame in enumerate(baking.frames(self.fps, part=(FIRST_PLAYING, 1.0))):
                if number not in cameras:
                    continue
                if self._has_own_camera:
                    yield frame
                else:
                    yield frame._replace(camera=_lighting(cameras[number], frame.camera.followed))

        return frames(), baking.engine.wardrobe


def _camera_at(path: CameraPath, number: int) -> Camera:
    eye = Placement(tuple(path.places[number].tolist()), tuple(path.turns[number].tolist()))
    return Camera(eye, math.degrees(2 * math.atan(path.half_view[1])))


def _lighting(camera: Camera, spot: FloorSpot) -> Camera:
    """With the pool of light on a spot."""
    return camera._replace(spot=spot)

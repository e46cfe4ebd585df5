"""What a model's materials cost to draw, beside the wooden mannequin. Software GL only."""

import contextlib
import time
from collections.abc import Callable, Iterator

from benchmarks.measure import Result, versus, within
from vrcanvas import settings
from vrcanvas.engine import body
from vrcanvas.engine.act import Act
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.engine.figure import still
from vrcanvas.engine.frame import Camera, Frame
from vrcanvas.engine.screen import Framing
from vrcanvas.formats.gltf import modelling, reader
from vrcanvas.formats.gltf.asset import Asset
from vrcanvas.formats.gltf.builder import Builder
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.clip import Clip, posed
from vrcanvas.motion.stance import Stance
from vrcanvas.render.audience import PLAIN, Auditorium
from vrcanvas.render.graphics import Graphics

SIZE = (640, 640)
AVATARS, BLENDED_PARTS = 10, 6  # as many as a face from VRoid has


def _least_cpu(work: Callable[[], object], rounds: int) -> float:
    """Seconds, on all threads, since software GL draws on several."""
    times = []
    for _ in range(rounds):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def _act(clip: Clip) -> Act:
    return still(clip, body.body_of(clip.skeleton))


def _cast(act: Act, count: int) -> tuple[Frame, Cast]:
    cast = Cast()
    cast.pose([Showing(act, 0.0, Stance(0.5 * (place - count // 2), 0)) for place in range(count)])
    camera = Camera(Framing(distance=3.0).placement())
    return Frame(0.0, tuple(range(count)), (), cast.snapshot(), {}, camera=camera), cast


def _veiled(pose: Clip) -> Clip:
    surfaces = [body.carved(pose.skeleton)] * BLENDED_PARTS
    builder = Builder.of(Asset(modelling.glb_of("veiled", surfaces, pose)))
    for material in builder.json["materials"]:
        material["alphaMode"] = "BLEND"
        material["pbrMetallicRoughness"]["baseColorFactor"] = [1, 1, 1, 0.5]
    return reader.from_bytes(builder.glb(), "veiled")[0]


def run() -> Iterator[Result]:
    skeleton = figure.skeleton()
    wooden = posed("wooden", skeleton, skeleton.rest)
    glb = modelling.glb_of("plain", modelling.by_colour(body.carved(skeleton)), wooden)
    plain = reader.from_bytes(glb, "plain")[0]
    with contextlib.closing(Graphics(settings.read(), windowed=False)) as graphics:
        buffer, texture = graphics.colour_buffer("picture", SIZE)
        auditorium = Auditorium(graphics, buffer, shadow_size=512)
        auditorium.theatre.strike()

        def showing(clip: Clip, count: int) -> Callable[[], None]:
            frame, cast = _cast(_act(clip), count)
            wardrobe = cast.wardrobe()
            return lambda: auditorium.show(frame, wardrobe, PLAIN, 1.0)

        def draw() -> None:
            graphics.render()
            graphics.pixels(texture)  # which waits until it is drawn

        def drawing(clip: Clip) -> float:
            showing(clip, 3)()
            return _least_cpu(draw, rounds=12)

        if graphics.is_software:
            yield versus("plain_material", drawing(plain), drawing(wooden), 0.8)
        sorting = _least_cpu(showing(_veiled(wooden), AVATARS), rounds=200)
        yield within("sort_blended_parts", sorting * 1e3, 0.25, "ms a frame")

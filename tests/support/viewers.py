"""Pictures of a model under one light and camera: ours, and those of three.js with three-vrm.

Places are in glTF's coordinates. Pictures are RGBA floats, up to 255, with premultiplied colours.
"""

import base64
import contextlib
import functools
import http.server
import math
import re
import threading
from pathlib import Path
from typing import NamedTuple

import numpy as np

import vrcanvas
from tests.support import browser, needs, swatches
from tools import readers
from vrcanvas import files, settings
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.body import body_of
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.engine.figure import still
from vrcanvas.engine.frame import Camera, Frame
from vrcanvas.engine.look import Look
from vrcanvas.formats.gltf.rig import TO_OURS
from vrcanvas.motion.clip import posed
from vrcanvas.motion.stance import Stance
from vrcanvas.render.audience import PLAIN, Auditorium
from vrcanvas.render.graphics import Graphics

TILE = 48  # pixels a side, of one swatch
FAR_AWAY = (30.0, 0.0)  # with the pool of light there, nothing is in shadow


class View(NamedTuple):
    eye: tuple
    target: tuple
    view: float  # degrees
    size: tuple
    seconds: float = 0.0


def view_of(sheet, seconds=0.0):
    middle, distance = (swatches.COLUMNS / 2, -sheet.rows / 2), 14
    view = 2 * math.degrees(math.atan(sheet.rows / 2 / distance))
    size = (TILE * swatches.COLUMNS, TILE * sheet.rows)
    return View((*middle, distance), (*middle, 0), view, size, seconds)


def frame_of(paths, view, spot=FAR_AWAY, marks=None, morphs=None):
    """With each model at rest, as its file has it; and their wardrobe."""
    showings, cast = [], Cast()
    for index, path in enumerate(paths):
        clip = vrcanvas.load(path)
        act = still(posed("", clip.skeleton, clip.skeleton.rest), body_of(clip.skeleton))
        mark = marks[index] if marks else Stance()
        showings.append(Showing(act, 0.0, mark, morphs=morphs and morphs[index]))
    cast.pose(showings)
    eye, target = (TO_OURS @ point for point in (view.eye, view.target))
    placement = Placement(tuple(eye.tolist()), space.looking(tuple((target - eye).tolist())))
    keys, camera = tuple(range(len(paths))), Camera(placement, view.view, spot)
    return Frame(view.seconds, keys, (), cast.snapshot(), {}, camera=camera), cast.wardrobe()


@contextlib.contextmanager
def ours():
    """Gives a function that draws a frame. One context serves all, so shaders are made once."""
    with contextlib.closing(Graphics(settings.read(), windowed=False)) as graphics:

        def draw(frame, wardrobe, size, room=False):
            buffer, texture = graphics.colour_buffer("picture", size)
            auditorium = Auditorium(graphics, buffer, shadow_size=1024 if room else 16)
            if not room:
                auditorium.theatre.strike()
                auditorium.camera.region.set_clear_color((0, 0, 0, 0))
            auditorium.show(frame, wardrobe, PLAIN, size[0] / size[1])
            graphics.render()
            pixels = graphics.pixels(texture, "RGBA").astype(float)
            for used in (buffer, auditorium.theatre.shadows):
                graphics.remove(used)
            return pixels

        yield draw


def _constant(name):
    """From our shaders, which say what the light is."""
    folder = files.DATA / "assets" / "shaders"
    text = "".join(
        (folder / f"{part}.glsl").read_text("utf-8") for part in ("surroundings", "toon")
    )
    return np.array(re.search(rf"\b{name} = (?:vec3\()?([-\d., ]*\d)", text)[1].split(","), float)


def _panorama():
    """Unblurred: three.js works out for itself what a rough or a matt surface makes of it."""
    up, around = np.meshgrid(
        ((np.arange(32) + 0.5) / 32 - 0.5) * np.pi,
        ((np.arange(64) + 0.5) / 64 - 0.5) * 2 * np.pi,
        indexing="ij",
    )
    ways = np.dstack([np.cos(around) * np.cos(up), np.sin(up), np.sin(around) * np.cos(up)])
    ways = ways @ TO_OURS.T
    light = np.where(ways[..., 2:] > 0, _constant("ABOVE"), _constant("BELOW"))
    for box in ("FRONT", "BACK"):
        falling = (ways @ _constant(f"{box}_BOX") - 1) / _constant(f"{box}_SPREAD")
        light = light + np.exp(falling)[..., None] * _constant(f"{box}_GLOW")
    return np.pad(light, ((0, 0), (0, 0), (0, 1)), constant_values=1).round(4).tolist()


def _lights(toon):
    look = Look()
    lights = {"key": look.key, "direction": (look.direction @ TO_OURS).tolist()}
    if not toon:
        return lights | {"panorama": _panorama()}
    # three-vrm does not even out the ambient light, so that is done here, by the usual 0.9.
    above, below = (_constant("TOON_FILL") * _constant(name) for name in ("ABOVE", "BELOW"))
    return lights | {
        "key": (_constant("TOON_KEY") * look.key).tolist(),
        "above": (0.55 * above + 0.45 * below).tolist(),
        "below": (0.45 * above + 0.55 * below).tolist(),
    }


class _Files(http.server.SimpleHTTPRequestHandler):
    def translate_path(self, path):
        if path.startswith("/modules/"):
            return super().translate_path(path.removeprefix("/modules"))
        return str(Path(__file__).with_name("three.html"))

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def three(folder):
    """Gives a function that draws a file."""
    if not readers.has(readers.THREE[0]):
        needs.missing("needs three.js, which tools/check.py installs")
    handler = functools.partial(_Files, directory=readers.MODULES)
    with (
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        browser.chromium(folder) as page,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.driver.set_script_timeout(240)
        page.driver.get(f"http://127.0.0.1:{server.server_port}/")
        page.soon(lambda: page.script("return 'picture' in window"))

        def draw(path, view, toon=False):
            data = base64.b64encode(path.read_bytes()).decode()
            request = {"data": data, "shot": view._asdict(), "lights": _lights(toon)}
            pixels = base64.b64decode(page.script("return picture(arguments[0])", request))
            return np.frombuffer(pixels, np.uint8).reshape(*view.size[::-1], 4)[::-1].astype(float)

        try:
            yield draw
        finally:
            server.shutdown()


def difference(first, second):
    """In levels of 255: the mean over what either has drawn, of the channel that differs most."""
    height, width, _ = first.shape
    first, second = (  # the two place their samples differently within a pixel
        picture.reshape(height // 2, 2, width // 2, 2, 4).mean(axis=(1, 3))
        for picture in (first, second)
    )
    is_drawn = np.maximum(first[..., 3], second[..., 3]) > 0
    return float(np.abs(first - second).max(axis=2)[is_drawn].mean()) if is_drawn.any() else 0.0

"""The look, checked in pixels."""

import contextlib

import numpy as np
import pytest

from tests.support.canvases import viewport
from tests.support.deliveries import keys_on, wardrobe_of
from tests.support.eyes import rgb
from tests.support.panels import pixel_of
from tests.support.studios import document, line, select
from tools.scripted import canvas_job, on_sheet
from vrcanvas import settings
from vrcanvas.app import pictures
from vrcanvas.app.overlay import OverlayMaker
from vrcanvas.formats.gltf.bitmaps import Bitmap
from vrcanvas.formats.gltf.materials import TextureMap
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, REGIONS, WINDOWS
from vrcanvas.instruments.canvas.tools.joins import badge_share
from vrcanvas.render import ink, shading, theme
from vrcanvas.render.cameras import DeskView
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.lettering import Lettering, Style
from vrcanvas.render.scene import RoomView

WIDTH, HEIGHT = 1600, 900


def look(hands):
    """A function from a spot on the sheet, or a point in the room, to its colour."""
    image = pictures.of_studio(hands.studio, settings.read(), (WIDTH, HEIGHT)).astype(float)

    def colour(where):
        x, y = pixel_of(hands, hands.to_room(where) if len(where) == 2 else where)
        return image[int(y), int(x)]

    return colour


def near(colour):
    return pytest.approx(rgb(colour), abs=14)


def test_curves_are_blue_with_a_halo_selections_yellow_and_the_playhead_red(mouse):
    across = mouse.draw("walk", [on_sheet(0.1, 0.5), on_sheet(0.9, 0.5)])
    mouse.draw("run", [on_sheet(0.25, 0.1), on_sheet(0.25, 0.7)])
    mouse.drag(mouse.along(across, 0.6, 0.9))
    mouse.point(mouse.on_curve(across, 0.4))
    colour, (x, y) = look(mouse), on_sheet(0.25, 0.5)
    assert colour((x, y)) == near(theme.CURVE) and colour((x + 14, y)) == near(theme.CURVE)
    assert colour((x + 6, y)) == near(theme.PAPER), "the later curve's halo parts them"
    assert colour((on_sheet(0.7, 0)[0], y + 7)) == near(theme.SELECTION)
    assert colour((on_sheet(0.42, 0)[0], y + 12)) == near(theme.PLAYHEAD)
    tip = mouse.on_curve(across, 1.0)
    assert colour((tip[0] - 8, y + 7)) == near(theme.CURVE), "an arrowhead is wider than its line"


def test_curves_stay_on_the_sheet_and_erased_ones_go(mouse):
    kept, erased = (mouse.draw("walk", [on_sheet(0.1, y), on_sheet(0.6, y)]) for y in (0.3, 0.6))
    where = mouse.on_curve(erased, 0.9)
    mouse.point(where)
    mouse.key("delete")
    assert look(mouse)(where) == near(theme.PAPER)
    mouse.click("move")
    mouse.drag([on_sheet(0.8, 0.8), on_sheet(0.5, 0.8)])
    colour = look(mouse)
    assert colour(mouse.on_curve(kept, 0.8)) == near(theme.CURVE)
    assert colour(mouse.on_curve(kept, 0.1)) != near(theme.CURVE)


def test_a_performer_is_wood_and_casts_a_shadow(mouse):
    mouse.drag(line())
    mouse.key("tab")
    mouse.key("tab")
    mouse.wait(1)
    colour = look(mouse)
    x, y, z = mouse.performer(mouse.seat.performer)
    red, green, blue = colour((x, y, z + 0.35))
    assert red > 150 and red > green > blue
    away = np.linspace(0.55, 0.85, 12)
    shaded, lit = (np.mean([colour((x + s * d, y + 1.1 * d, 0.0)) for d in away]) for s in (1, -1))
    assert shaded < 0.8 * lit


def test_text_keeps_to_its_box_and_accents_are_drawn_however_they_are_encoded():
    with contextlib.closing(Graphics(settings.read(), windowed=False)):
        letters, style = Lettering(), Style(19, theme.TEXT, lines=2)
        quads = letters.set("a_very_long_name_" * 20, (0, 0, 200, 60), style)
        assert quads[..., ink.OFFSET].max(axis=(0, 1)) == pytest.approx((200, 55), abs=12)
        composed, decomposed, plain = (
            letters.set(t, (0, 0, 99, 60), style) for t in ("ő", "o\u030b", "o")
        )
        assert np.array_equal(composed, decomposed) and not np.array_equal(composed, plain)


def test_regions_keys_badges_and_ink_under_curves(mouse):
    canvas_job(mouse)
    walk, *_, wave = document(mouse)[CURVES]
    mouse.click("ink")
    x, y = mouse.on_curve(wave, 0.2)
    mouse.drag([(x, y - 50), (x, y), (x, y + 50)])
    mouse.point(on_sheet(0.745, 0.72))
    mouse.wait(5)
    colour = look(mouse)
    assert colour((x, y + 30)) == near(theme.NOTE) and colour((x, y)) == near(theme.CURVE)
    (region,) = document(mouse)[REGIONS].values()
    assert colour(viewport(mouse).to_sheet(region.points[4])) == near(theme.REGION)
    (pin,) = keys_on(mouse, walk)
    assert colour(mouse.on_curve(walk, pin.share)) == near(theme.NOTE)
    x, y = mouse.on_curve(walk, badge_share(document(mouse)[CURVES][walk], 0))
    assert colour((x, y + 6)) == near(theme.GRADES["fair"])


def test_a_live_scene_shows_what_a_fresh_one_would_after_many_edits(mouse):
    with contextlib.closing(Graphics(settings.read(), windowed=False)) as graphics:
        buffer, texture = graphics.colour_buffer("live", (800, 450))
        scene, overlays, step = RoomView(graphics), OverlayMaker(), mouse.frame

        def step_and_draw(*events):
            step(*events)
            scene.update(mouse.seen, wardrobe_of(mouse), overlays.make(mouse.editor, mouse.seen))

        mouse.frame = step_and_draw
        canvas_job(mouse)
        mouse.click("move")
        for curve in document(mouse)[CURVES].copy():
            x, y = mouse.on_curve(curve, 0.7)
            mouse.drag([(x, y), (x, y + 25)])
        for key in ("ctrl+z",) * 9 + ("ctrl+y",) * 7:
            mouse.key(key)
        mouse.point(on_sheet(0.5, 0.5))
        mouse.scroll(-20)  # labels keep the places that they had, until they go out of sight
        mouse.key("f")
        mouse.wait(0.5)
        fresh = pictures.of_studio(mouse.studio, settings.read(), (800, 450))
        overlay = overlays.settled(mouse.editor, mouse.seen)
        scene.update(mouse.seen, wardrobe_of(mouse), overlay)
        DeskView(buffer, scene).update(overlay.viewpoint)
        graphics.render()
        live = graphics.pixels(texture).astype(int)
    assert (np.abs(live - fresh).max(axis=2) > 40).sum() < 25  # but for which halo is on top


def test_no_texture_asks_the_driver_for_anisotropic_filtering():
    """llvmpipe's can freeze the studio, so the shaders do their own."""
    white = TextureMap(0, bitmap=Bitmap((1, 1), b"\xff" * 4, (1.0, 1.0)))
    for texture in (Lettering().texture, shading.texture_of(white, is_colour=True)):
        assert texture.effective_anisotropic_degree <= 1


def test_a_window_shows_the_performer_through_its_own_camera(mouse):
    mouse.key("w")
    (window,) = document(mouse)[WINDOWS].values()
    chest = (window.x + window.width / 2, window.y + 118)
    red, green, blue = look(mouse)(chest)
    assert red > 150 and red > green > blue + 20
    mouse.point(chest)
    mouse.scroll(-12)
    assert look(mouse)(chest)[0] < 90, "from afar, there is only curtain there"


def test_a_trail_and_hung_poses_show_in_the_room(mouse):
    select(mouse, mouse.draw("walk", line()), "stage")
    for button in ("room:space", "hang", "room:trail", "trail:left foot", "view", "view"):
        mouse.click(button)
    mouse.wait(2)
    colour, (figure,) = look(mouse), document(mouse)[FIGURES].values()
    red, _, blue = colour(mouse.wire_point(0, 42))
    assert blue > 150 and blue > 2 * red
    x, y, z = mouse.around.space.outward(figure.at)
    red, green, blue = colour((x, y, z + 0.07))
    assert red > 130 and red > green > blue

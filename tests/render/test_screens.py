import sys
from pathlib import Path

from tests.support import needs
from tests.support.displays import pytest_under_xvfb

NDI = """
import time, cyndilib, numpy as np
from vrcanvas.bridges.ndi import NdiSender
from vrcanvas.app.player import Player
from vrcanvas import settings
from vrcanvas.devices.recording import Header
from vrcanvas.engine.frame import Output
from vrcanvas.render.audience import Audience, Copy
from vrcanvas.render.graphics import Graphics

graphics, player = Graphics(settings.read(), windowed=False), Player(Header({}))
frame = player.studio.frame._replace(output=Output(pattern="grid"))
copy = Copy(graphics, audience := Audience(graphics, (320, 180), 64))
audience.update(frame, player.studio.wardrobe)
copy.swap(True)
graphics.render()
picture, source = copy.swap(False), NdiSender("test")
source.send(picture)
receiver = cyndilib.Receiver(color_format=cyndilib.RecvColorFormat.RGBX_RGBA)
receiver.frame_sync.set_video_frame(video := cyndilib.VideoFrameSync())
(finder := cyndilib.Finder()).open()
for _ in range(200):
    source.send(picture)
    time.sleep(0.05)
    for name in finder.get_source_names() if receiver.source is None else ():
        receiver.set_source(finder.get_source(name))
    receiver.frame_sync.capture_video()
    if video.xres:
        print(*video.get_array().reshape(video.yres, video.xres, 4)[10, 10, :3] // 100, video.xres)
        break
source.close()
"""


def test_the_screens_pixels(tmp_path):
    inside = Path(__file__).with_name("on_screens.py")
    assert "4 passed" in pytest_under_xvfb(inside, "800x720", tmp_path)


def test_a_picture_arrives_by_ndi(tmp_path):
    """In a network namespace of its own, from which nothing can leave."""
    (tmp_path / "ndi-config.v1.json").write_text('{"ndi": {"networks": {"ips": "127.0.0.1"}}}')
    command = needs.in_a_namespace(sys.executable, "-c", NDI)
    said = needs.passes(command, NDI_CONFIG_DIR=str(tmp_path))
    assert said.split() == ["2", "0", "0", "320"], "the grid's red corner"

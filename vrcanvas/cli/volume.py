"""`volume`: show an OSC volume stream in a virtual dome."""

import contextlib
import socket
import time
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path

from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.bridges import network
from vrcanvas.bridges.osc import ports
from vrcanvas.bridges.volume.receiver import Receiver
from vrcanvas.cli import sources
from vrcanvas.controls import space
from vrcanvas.devices.mouse import Mouse
from vrcanvas.editor.desk import Desk
from vrcanvas.engine.voxels import Size
from vrcanvas.errors import UserError
from vrcanvas.kernels import Array
from vrcanvas.render import pictures
from vrcanvas.render.dome_view import DomeView
from vrcanvas.render.graphics import Graphics, has_display

PICTURE, PATIENCE, MOST_PACKETS = (1200, 900), 20.0, 2000  # pixels; seconds; in one frame
AROUND, ABOVE = 0.0, 14.0  # degrees, at first


def _newest(link: socket.socket, receiver: Receiver) -> tuple[Size, Array] | None:
    frame = None
    with contextlib.suppress(BlockingIOError, ConnectionError):
        for _ in range(MOST_PACKETS):
            frame = receiver.feed(link.recv(65535)) or frame
    return frame


def _photograph(link: socket.socket, chosen: Mapping[str, str], path: Path) -> None:
    receiver, deadline = Receiver(), time.monotonic() + PATIENCE
    while (frame := _newest(link, receiver)) is None:
        if time.monotonic() > deadline:
            raise UserError(
                f"no whole frame came in {PATIENCE:g} s; start a studio with --volume-to"
            )
        time.sleep(0.02)
    with contextlib.closing(Graphics(chosen, windowed=False)) as graphics:
        buffer, texture = graphics.colour_buffer("dome", PICTURE)
        dome = DomeView(buffer)
        dome.show(*frame)
        dome.look(AROUND, ABOVE)
        graphics.render()
        pictures.save(graphics.pixels(texture), path)


def _watch(link: socket.socket, chosen: Mapping[str, str]) -> None:
    window = {"win-size": "1000 750", "window-title": "vrcanvas volume: drag to walk round it"}
    with contextlib.closing(Graphics({**chosen, **window}, windowed=True)) as graphics:
        dome, mouse, receiver = DomeView(graphics.surface), Mouse(graphics.surface), Receiver()
        around, above, was = AROUND, ABOVE, None
        desk = Desk()
        desk.view = "room"  # its camera holds still, so the ray moves only as the mouse does
        while not mouse.closed:
            desk.resize(*graphics.surface.get_size())
            hand = mouse.poll(desk)[-1][0]
            ray = hand.aim.forward if hand.tracked and (hand.trigger or hand.squeeze) else None
            if ray and was:
                around -= 300 * (ray[0] - was[0])
                above = space.clamp(above - 200 * (ray[2] - was[2]), -5, 85)
            was = ray
            if frame := _newest(link, receiver):
                dome.show(*frame)
            dome.look(around, above)
            graphics.render()
            time.sleep(0.01)


def volume(options: Namespace) -> None:
    chosen = PARAMETERS.user_settings()
    if options.screenshot:
        pictures.require_png(options.screenshot)
    elif not has_display():
        raise UserError("there is no display to show the dome on; use --screenshot dome.png")
    port = int(sources.number(options.port, "--port", 1, 65535) or network.VOLUME_PORT)
    host = network.parse(chosen, {"listen": options.listen or "127.0.0.1"}).listen
    with ports.bound(host, port, socket.SOCK_DGRAM, "--port") as link:
        print(
            f"Listening. Start a studio or a show with --volume-to osc://{host}:{port}", flush=True
        )
        _photograph(link, chosen, options.screenshot) if options.screenshot else _watch(
            link, chosen
        )

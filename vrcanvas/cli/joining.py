"""`join` and `screen`: take part in a stage that another machine hosts."""

import contextlib
import sys
import threading
import time
from argparse import Namespace
from collections.abc import Callable, Iterator

from vrcanvas import __version__
from vrcanvas.app import processes
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.joining.joined_player import JoinedPlayer
from vrcanvas.app.joining.joined_screen import JoinedScreen
from vrcanvas.app.seat_devices import SeatDevices
from vrcanvas.bridges import network
from vrcanvas.bridges.link import codes, letters
from vrcanvas.bridges.link.guest import LinkGuest
from vrcanvas.console import say
from vrcanvas.engine.tracks.roles import name_problem
from vrcanvas.errors import UserError
from vrcanvas.render import warming
from vrcanvas.render.graphics import NO_DISPLAY, has_display

FRAME = 1 / 90  # seconds, where no headset sets the pace
PATIENCE = 1.0  # seconds for which the link may be down before the terminal is told


def _code() -> str:
    if code := codes.from_environment():
        return code
    print("The host's code: ", end="", file=sys.stderr, flush=True)
    if not codes.secret_of(code := sys.stdin.readline() if sys.stdin else ""):
        raise UserError(f"no code was given; type it when you are asked, or set {codes.VARIABLE}")
    return code


@contextlib.contextmanager
def _guest(options: Namespace, kind: str) -> Iterator[LinkGuest]:
    try:
        place = network.destination(options.place)
    except ValueError as error:
        raise UserError(f"the host cannot be '{options.place}'; {error}") from None
    if problem := name_problem(options.name, kind == letters.PLAYER):
        raise UserError(f"--name cannot be that, as {problem}")
    if not options.headless and not has_display():
        raise UserError(NO_DISPLAY)
    knock = letters.Knock(__version__, kind, options.name)
    with contextlib.closing(LinkGuest(place, _code(), knock)) as guest:
        yield guest


def _run(guest: LinkGuest, options: Namespace, frame: Callable[[], bool]) -> None:
    """Until a `frame` returns True, or a signal comes. It says how the link is as that changes."""
    ending = threading.Event()
    processes.on_endings(ending.set)
    told, told_at = "connecting", time.monotonic()
    while not (ending.is_set() or frame()):
        if guest.refusal:
            raise UserError(f"{options.place}: {guest.refusal}")
        condition = guest.condition
        if condition != told and (not condition or time.monotonic() > told_at + PATIENCE):
            told, told_at = condition, time.monotonic()
            if condition:
                say(f"{options.place}: {condition}")
            else:
                print(f"Joined {options.place} as {options.name}.", flush=True)


def join(options: Namespace) -> None:
    chosen = PARAMETERS.user_settings()
    # A player's own studio may be open too, so gear has a port only if it is given one.
    wanted = network.of_flags(chosen, vars(options) | {"osc_port": options.osc_port or ["off"]})
    with _guest(options, letters.PLAYER) as guest, contextlib.ExitStack() as stack:
        devices = SeatDevices(chosen, options.vr, not options.headless)
        stack.callback(devices.close)
        if devices.why_no_vr:
            say(f"playing at the desk. {devices.why_no_vr}. (--vr off skips this search.)")
        if devices.draws:
            warming.strings()
        player = JoinedPlayer(guest, chosen, wanted, devices, options.microphone)
        stack.callback(player.close)

        def frame() -> bool:
            began = time.perf_counter()
            player.frame()
            if not devices.headset:
                time.sleep(max(FRAME - (time.perf_counter() - began), 0))
            return devices.closed

        _run(guest, options, frame)


def screen(options: Namespace) -> None:
    chosen = PARAMETERS.user_settings()
    with _guest(options, letters.SCREEN) as guest:
        if not options.headless:
            warming.strings()
        with contextlib.closing(JoinedScreen(guest, chosen, not options.headless)) as joined:

            def frame() -> bool:
                joined.frame()
                return joined.closed

            _run(guest, options, frame)

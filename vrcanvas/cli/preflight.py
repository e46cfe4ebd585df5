"""`show --check`: what would go wrong tonight."""

import contextlib
import socket
from argparse import Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path

from vrcanvas.app.player import Player
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.studio import Studio
from vrcanvas.bridges import ndi
from vrcanvas.bridges.network import Network, destination
from vrcanvas.bridges.osc import ports
from vrcanvas.bridges.volume.sender import VolumeSender
from vrcanvas.cli import doctor
from vrcanvas.controls import setup
from vrcanvas.controls.state import Controls
from vrcanvas.devices import microphone, monitors
from vrcanvas.devices.recording import Header
from vrcanvas.devices.speaker import Speaker
from vrcanvas.document import database
from vrcanvas.editor.messages import Opened, Perform
from vrcanvas.engine.records import CLIPS, PERFORMERS, VOICES
from vrcanvas.engine.tracks.roles import name_problem
from vrcanvas.errors import UserError, reason
from vrcanvas.formats import sound
from vrcanvas.render.graphics import has_display
from vrcanvas.show.cue import CueAction, HandOver, PlayTracks, Send
from vrcanvas.show.records import AUDIO, SCREENS

OK, NOTE, FAIL = "ok", "note", "FAIL"
Finding = tuple[str, str]


def venue_named(name: str, path: Path) -> str:
    screens = database.load(path, SCHEMA).document[SCREENS].values()
    venues = {screen.venue.casefold(): screen.venue for screen in screens}
    if (found := venues.get(name.strip().casefold())) is None:
        raise UserError(
            f"{path}: it has no venue '{name}'; it has {', '.join(venues.values()) or 'none'}"
        )
    return found


def _action(action: CueAction, studio: Studio) -> Iterator[Finding]:
    document, heard = studio.workspace.document, studio.engine.tracks.mixer.heard
    if missing := studio.show.wording.lacking(action):
        yield FAIL, f"{missing} is gone; edit the cue"
    elif isinstance(action, HandOver) and action.to in ("track", "body"):
        has_take = action.to == "track" and action.key in heard
        if not (has_take or action.understudy in document[CLIPS]):
            yield NOTE, "it has no understudy; record a take on the track, or choose a clip"
    elif isinstance(action, PlayTracks) and not heard.keys() >= set(action.tracks):
        yield NOTE, "one of its tracks is muted, or has no take"
    elif isinstance(action, Send):
        try:
            destination(action.to)
        except ValueError as error:
            yield FAIL, f"{action.to}: {error}"
        else:
            yield OK, f"sends {action.address} to {action.to}"


def _calls(studio: Studio, is_hosting: bool) -> Iterator[Finding]:
    """Each problem once, at the first cue that has it."""
    sheet, told = studio.show.call_sheet, set()
    for cue in studio.show.runner.conductor.cues:
        call = sheet.of(cue)
        findings = [(FAIL, clash) for clash in call.clashes]
        for name, held in call.roles.items():
            if not name_problem(name):  # or else it is the host, or their gear
                needs = f"{sheet.in_words(held)} has no player until {name} joins"
                findings.append((NOTE, needs) if is_hosting else (FAIL, f"{needs}; give --host"))
        yield from (
            (level, f"cue {cue.number}: {text}") for level, text in findings if text not in told
        )
        told |= {text for _, text in findings}


def _assets(player: Player, is_hosting: bool) -> Iterator[Finding]:
    studio = player.studio
    cues, document = studio.show.runner.conductor.cues, studio.workspace.document
    counts = (
        f"{len(cues)} cues, {len(document[PERFORMERS])} performers, {len(document[CLIPS])} clips"
    )
    yield (OK, counts) if cues else (FAIL, "it has no cues; make some on the studio's Show tab")
    yield from ((FAIL, problem) for problem in player.problems)
    for cue in cues:
        for action in cue.actions:
            yield from (
                (level, f"cue {cue.number}: {text}") for level, text in _action(action, studio)
            )
    yield from _calls(studio, is_hosting)
    for audio in document[AUDIO].values():
        try:
            sound.samples(audio.data)
        except ValueError as error:
            yield FAIL, f"the sound {audio.name} cannot be played ({error}); add it again"


def _devices(studio: Studio, chosen: Mapping[str, str], options: Namespace) -> Iterator[Finding]:
    gl = doctor.graphics_report(chosen)
    if gl["renderer"]:
        yield OK, f"graphics: {gl['renderer']}"
    if gl["advice"]:
        yield NOTE if gl["renderer"] or options.headless else FAIL, gl["advice"]
    if options.vr != "off":
        vr, insists = doctor.vr_report(chosen, options.vr), options.vr != "auto"
        yield (
            (FAIL if insists else NOTE, vr["advice"])
            if vr["advice"]
            else (OK, f"VR: {vr['runtime']}")
        )
    if options.microphone:
        state = microphone.try_out(setup.read().microphone)
        yield (NOTE, state.problem) if state.problem else (OK, f"microphone: {state.device}")
    has_voices = bool(studio.workspace.document[VOICES])
    if studio.workspace.document[AUDIO] or has_voices:
        with contextlib.closing(Speaker()) as speaker:
            yield (OK, "an audio device") if speaker.working else (NOTE, speaker.problem)


def _ports(network: Network) -> Iterator[Finding]:
    web = [(network.web_port, socket.SOCK_STREAM, "--web")] if network.web_port else []
    for port, kind, flag in (*ports.wanted(network), *web):
        try:
            ports.bound(network.listen, port, kind, flag).close()
            yield OK, f"{'UDP' if kind == socket.SOCK_DGRAM else 'TCP'} {port} is free"
        except UserError as error:
            yield FAIL, str(error)
    if network.host:
        try:
            for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
                ports.bound(*network.host, kind, "--host").close()
            yield OK, f"TCP and UDP {network.host[1]} are free for players"
        except UserError as error:
            yield FAIL, str(error)
    for display in network.displays:
        with contextlib.closing(VolumeSender(display)) as sender:
            try:
                sender.connect()
                if display.kind == "multivox":
                    yield OK, display.name
                else:
                    yield OK, f"{display.name}, though UDP cannot say if it listens"
            except OSError as error:
                yield FAIL, f"{display.name} does not answer ({reason(error)}); switch it on"


def _screens(studio: Studio, headless: bool) -> Iterator[Finding]:
    show, found = studio.show, monitors.find() if has_display() else []
    if headless or not show.screens:
        yield NOTE, "none is opened with --headless" if headless else f"{show.venue} has none"
        return
    for screen in show.screens.values():
        if screen.ndi and not ndi.is_installed():
            yield FAIL, f"{screen.name}: {ndi.MISSING}"
        if area := monitors.area_of(screen, found):
            yield (
                OK,
                f"{screen.name} at {show.venue}: monitor {screen.monitor}, {area[2]}×{area[3]}",
            )
        elif screen.monitor:
            yield FAIL, f"{screen.name}: {monitors.missing(screen, found)}"
        elif has_display():
            yield NOTE, f"{screen.name} is an ordinary window"
        else:
            yield NOTE, f"{screen.name} is an ordinary window, and there is no display"


def report(
    path: Path, venue: str, chosen: Mapping[str, str], network: Network, options: Namespace
) -> int:
    """It changes nothing, and fires no cue."""
    player = Player(Header({}))
    document, damage, *_ = database.load(path, SCHEMA)
    player.step(Controls(0.0), [Opened(path.stem, document), Perform(venue, False)])
    player.settle()
    groups = {
        "project": iter([(FAIL, problem) for problem in damage]),
        "assets": _assets(player, network.host is not None),
        "devices": _devices(player.studio, chosen, options),
        "ports": _ports(network),
        "screens": _screens(player.studio, options.headless),
    }
    failures = 0
    for name, findings in groups.items():
        for level, text in findings:
            print(f"{level:<5}{name:<9}{text}")
            if level == FAIL:
                failures += 1
    if failures:
        checks = "checks" if failures > 1 else "check"
        raise UserError(f"{path}: {failures} {checks} failed; see the lines marked FAIL")
    print("Ready.")
    return 0

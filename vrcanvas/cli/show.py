"""`show`: run a project's cues, with everything loaded and nothing editable."""

from argparse import Namespace

from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.loop import App
from vrcanvas.app.schema import SCHEMA
from vrcanvas.bridges.network import of_flags
from vrcanvas.cli import preflight
from vrcanvas.console import say
from vrcanvas.controls.voice import MicrophoneSwitch
from vrcanvas.document import database, untitled
from vrcanvas.editor.messages import Perform
from vrcanvas.errors import UserError
from vrcanvas.files import is_project
from vrcanvas.render.graphics import has_display

QUIET_FRAMES = 5  # with no job, after which no more will be started


def show(options: Namespace) -> int:
    path = options.file
    if not (is_project(path) and path.is_file()):
        raise UserError(f"{path}: no such project; name a .vrcanvas file, or try vrcanvas demo")
    chosen = PARAMETERS.user_settings()
    network = of_flags(chosen, vars(options))
    venue = preflight.venue_named(options.venue, path) if options.venue else ""
    if options.check:
        return preflight.report(path, venue, chosen, network, options)
    if not options.headless and not has_display():
        raise UserError("there is no display to open the show on; use a desktop, or --headless")
    if not database.count_records(path).get("cues"):
        raise UserError(f"{path}: it has no cues; make some on the studio's Show tab")
    for leftover in untitled.leftovers(SCHEMA, rescued_only=True):
        say(f"work that could not be saved is in {leftover.path}; the studio offers it")
    app = App(
        chosen,
        Perform(venue, options.resume),
        project=path.absolute(),
        network=network,
        vr=options.vr,
        windowed=not options.headless,
    )
    if options.microphone:
        app.session.events.append(MicrophoneSwitch(True))
    quiet = 0

    def is_loaded() -> bool:
        nonlocal quiet
        quiet = 0 if app.loading else quiet + 1
        return quiet > QUIET_FRAMES

    with app.running():
        app.run(is_loaded)
        app.tidy()
        running = app.studio.show
        standby, current = running.runner.conductor.standby, running.runner.conductor.current
        if options.resume and current:
            countdown = [running.doing] if running.runner.conductor.pending else []
            print(", ".join([f"Resumed in cue {current}", *running.conditions, *countdown]) + ".")
        print(f"Ready. {f'Cue {standby.title}' if standby else 'No cue'} stands by.", flush=True)
        app.run()
    return 0

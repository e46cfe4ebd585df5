"""`vrcanvas [PATH…]`."""

import contextlib
from argparse import Namespace
from pathlib import Path

from vrcanvas import files, writing
from vrcanvas.app.head_start import HeadStart
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.bridges import network
from vrcanvas.cli.main import COMMANDS
from vrcanvas.controls import parameters
from vrcanvas.controls.voice import MicrophoneSwitch
from vrcanvas.errors import UserError
from vrcanvas.formats.conventions import Overrides
from vrcanvas.render.graphics import NO_DISPLAY, has_display


def studio(options: Namespace) -> None:
    projects: list[Path] = [path for path in options.paths if files.is_project(path)]
    motions: list[Path] = [path for path in options.paths if not files.is_project(path)]
    if len(projects) > 1:
        raise UserError(f"{projects[1]}: the studio opens one project at a time; name only one")
    for path in motions:
        if not path.exists():
            commands = (
                "" if path.suffix or len(path.parts) > 1 else f" (commands: {', '.join(COMMANDS)})"
            )
            raise UserError(f"{path}: no such file or folder; check the name{commands}")
    if options.record and options.record.suffix.lower() != writing.RECORDING:
        raise UserError(f"{options.record}: a recording's name must end with .input; rename it")
    Overrides.parse(options.source_units, options.source_up)
    chosen = PARAMETERS.user_settings()
    wanted = network.of_flags(chosen, vars(options))
    if not options.headless and not has_display():
        raise UserError(NO_DISPLAY)

    with contextlib.closing(HeadStart(chosen, not options.headless, not options.paths)) as early:
        from vrcanvas.app.loop import App  # only now: it takes a second
        from vrcanvas.editor.messages import FirstRun, Open

        paths = [str(path.absolute()) for path in motions]
        app = App(
            chosen,
            Open(paths, options.source_units, options.source_up),
            project=projects[0].absolute() if projects else None,
            record=options.record,
            network=wanted,
            vr=options.vr,
            windowed=not options.headless,
            head_start=early,
        )
        if app.studio.workspace.value(parameters.TOUR) and not (projects or options.headless):
            app.session.events.insert(0, FirstRun())
        if options.microphone:
            app.session.events.append(MicrophoneSwitch(True))
        with app.running():
            app.run()

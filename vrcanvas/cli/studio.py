"""`vrcanvas [PATH…]`."""

import contextlib
import signal
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from vrcanvas.cli import sources
from vrcanvas.cli.app import App
from vrcanvas.cli.main import COMMANDS
from vrcanvas.controls import parameters
from vrcanvas.devices import recording
from vrcanvas.errors import UserError
from vrcanvas.formats.conventions import Overrides
from vrcanvas.project.document import is_project
from vrcanvas.studio.messages import Open
from vrcanvas.view.graphics import NO_DISPLAY, has_display


def studio(options: Namespace) -> None:
    projects: list[Path] = [path for path in options.paths if is_project(path)]
    motions: list[Path] = [path for path in options.paths if not is_project(path)]
    if len(projects) > 1:
        raise UserError(f"{projects[1]}: the studio opens one project at a time; name only one")
    for path in motions:
        if not path.exists():
            commands = (
                "" if path.suffix or len(path.parts) > 1 else f" (commands: {', '.join(COMMANDS)})"
            )
            raise UserError(f"{path}: no such file or folder; check the name{commands}")
    if options.record and options.record.suffix.lower() != recording.EXTENSION:
        raise UserError(f"{options.record}: a recording's name must end with .input; rename it")
    Overrides.parse(options.source_units, options.source_up)
    chosen = parameters.user_settings()
    wanted = sources.network_of(options, chosen)
    if not options.headless and not has_display():
        raise UserError(NO_DISPLAY)

    app = App(
        chosen,
        Open([str(path.absolute()) for path in motions], options.source_units, options.source_up),
        project=projects[0].absolute() if projects else None,
        record=options.record,
        network=wanted,
        vr=options.vr,
        windowed=not options.headless,
    )
    with running(app):
        app.run()


@contextlib.contextmanager
def running(app: App) -> Iterator[None]:
    def stop(*_: object) -> None:
        app.session.quitting = True

    with contextlib.closing(app):
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        if app.outputs.page:
            print(f"The operator's page is at {app.outputs.address}", flush=True)
        yield

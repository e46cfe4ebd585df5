"""`show`: run a project's cues, with everything loaded and nothing editable."""

import contextlib
from argparse import Namespace

from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.process_messages import ShowOrder, ShowPlace
from vrcanvas.app.supervisor import Supervisor
from vrcanvas.bridges.network import of_flags
from vrcanvas.errors import UserError
from vrcanvas.files import is_project
from vrcanvas.render.graphics import has_display


def show(options: Namespace) -> int:
    path = options.file
    if not (is_project(path) and path.is_file()):
        raise UserError(f"{path}: no such project; name a .vrcanvas file, or try vrcanvas demo")
    chosen = PARAMETERS.user_settings()
    network, venue = of_flags(chosen, vars(options)), ""
    if options.venue or options.check:
        from vrcanvas.cli import preflight  # only now: it loads the whole studio

        venue = preflight.venue_named(options.venue, path) if options.venue else ""
        if options.check:
            return preflight.report(path, venue, chosen, network, options)
    if not options.headless and not has_display():
        raise UserError("there is no display to open the show on; use a desktop, or --headless")
    order = ShowOrder(
        chosen,
        network,
        ShowPlace(path),
        venue,
        options.resume,
        options.vr,
        not options.headless,
        options.microphone,
    )
    with contextlib.closing(Supervisor(order)) as supervisor:
        supervisor.run()
    return 0

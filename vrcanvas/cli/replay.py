"""`replay`."""

from argparse import Namespace

from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.pictures import of_studio
from vrcanvas.app.player import Player
from vrcanvas.app.schema import SCHEMA
from vrcanvas.console import say, warn_about
from vrcanvas.devices import recording
from vrcanvas.engine import delivery
from vrcanvas.engine.records import CLIPS
from vrcanvas.errors import UserError
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.render import pictures


def replay(options: Namespace) -> None:
    if options.output:
        delivery.check(options.output, delivery.Options())
    if options.screenshot:
        pictures.require_png(options.screenshot)
    header, frames = recording.read(options.file, SCHEMA)
    try:
        player = Player(header)
    except UserError as error:
        raise UserError(f"{options.file}: line 1: {error}") from None
    for controls, events in frames:
        player.step(controls, events)
    player.settle()
    for problem in player.problems:
        say(f"warning: {problem}")

    workspace = player.studio.workspace
    if options.screenshot:
        chosen = PARAMETERS.user_settings()
        pictures.save(of_studio(player.studio, chosen, (1600, 900)), options.screenshot)
    if options.output:
        if workspace.last_made is None:
            raise UserError(f"{options.file}: it makes no clip; record one that selects a curve")
        warn_about(options.output, delivery.save([workspace.last_made], options.output))
    document, made = workspace.document, workspace.last_made
    summary = (
        f"{workspace.time:.1f} s: {len(document[CURVES])} curves, {len(document[CLIPS])} clips"
    )
    print(f"Replayed {summary}" + (f"; the last made is '{made.name}'" if made else ""))

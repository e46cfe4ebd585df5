"""`gait`: write some cycles of a quadruped's gait."""

import math
from argparse import Namespace
from pathlib import Path

from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.cli import sources
from vrcanvas.console import warn_about
from vrcanvas.engine import delivery
from vrcanvas.engine.act import prepare
from vrcanvas.errors import UserError
from vrcanvas.formats import clips
from vrcanvas.instruments.gait import blend, design, jobs, library
from vrcanvas.instruments.gait.design import Design, short
from vrcanvas.instruments.gait.herd import FEWEST_FRAMES
from vrcanvas.instruments.gait.parameters import DESIGN
from vrcanvas.instruments.gait.shape import PRESETS

_FLAGS = ("gait", "speed", "weight", "age", "danger", "frames", "gallop", "lead")


def gait(options: Namespace) -> None:
    delivery.check(options.output, delivery.Options())
    saved, usual = library.from_table(library.read_own()), PARAMETERS.defaults({})
    values, shape = {short(p): usual[p.address] for p in DESIGN}, None
    if options.settings:
        stored = design.from_table(jobs.read_design(options.settings))
        values, shape = dict(stored.values), stored.shape
        if not (shape or options.shape):
            raise UserError(
                f"{options.settings}: it is of an imported body; name that with --shape"
            )
    for parameter in DESIGN:
        if short(parameter) in _FLAGS and (text := getattr(options, short(parameter))) is not None:
            values[short(parameter)] = parameter.parse(text, f"--{short(parameter)}")
    fps = delivery.exact_rate(sources.number(options.fps, "--fps", 1, 1000) or float(values["fps"]))
    fewest, frames = max(math.ceil(design.SHORTEST * fps), FEWEST_FRAMES), float(values["frames"])
    if frames and (frames % 1 or frames < fewest):
        allowed = f"a whole number from {fewest} to 240, at {fps:g} a second"
        raise UserError(f"--frames cannot be {frames:g}; use {allowed}")
    count = sources.number(options.cycles, "--cycles", 1, 1000) or 1
    if count % 1:
        raise UserError(f"--cycles cannot be '{options.cycles}'; use a whole number from 1 to 1000")
    shapes = {
        name.casefold(): known
        for name, known in ({s.name: s for s in saved.shapes} | PRESETS).items()
    }
    name = (options.shape or "").strip()
    if Path(name).suffix.lower() in clips.EXTENSIONS:
        shape, animal = None, jobs.imported(prepare(clips.load_all(Path(name), jobs.LIFE_SIZE)[0]))
    elif name and name.casefold() not in shapes:
        known = ", ".join(preset.name for preset in shapes.values())
        raise UserError(f"--shape cannot be '{name}'; use {known}, or a quadruped's file")
    else:
        animal = jobs.animal(
            shape := shapes[name.casefold()] if name else shape or PRESETS["horse"]
        )
    table, finish = blend.table(saved.twelve()), delivery.Options(fps, options.in_place)
    made = Design(values, shape)
    _, warnings = jobs.export(animal, table, made, int(count), options.output, finish)
    warn_about(options.output, warnings)

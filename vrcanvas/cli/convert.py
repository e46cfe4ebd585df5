"""`convert`: one file, a folder of them, or a shot of a project."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from vrcanvas import writing
from vrcanvas.app import baking
from vrcanvas.cli import outfit, shot, sources
from vrcanvas.cli.batch import Batch
from vrcanvas.console import say, warn_about
from vrcanvas.engine import delivery
from vrcanvas.engine.springs.records import SPRINGS
from vrcanvas.errors import UserError, reason
from vrcanvas.files import is_project
from vrcanvas.formats.conventions import Overrides
from vrcanvas.motion.clip import Clip


def _finishing(options: Namespace) -> delivery.Options:
    space = Overrides.parse(options.units, options.up)
    return delivery.Options(
        sources.number(options.fps, "--fps", 0.1, 1000),
        options.in_place,
        options.lock_feet,
        space.metres_per_unit,
        space.up,
        (sources.number(options.reduce, "--reduce", 0, 1000) or 0.0) / 1000,
        root_motion=options.root_motion,
        strings=bool(options.strings),
    )


def _save(clips: list[Clip], output: Path, options: Namespace, onto: Clip | None) -> None:
    onto = sources.rigged(onto, clips[0])
    finishing = replace(_finishing(options), turnout=outfit.turnout(options, onto or clips[0]))
    warn_about(output, delivery.save(clips, output, finishing, onto))


def _one(path: Path, output: Path, options: Namespace, onto: Clip | None) -> None:
    found = sources.load(path, options)
    if len(found) > 1 and output.suffix.lower() == ".bvh":
        say(
            f"warning: {path}: BVH holds one clip, so only '{found[0].name}' is written; see --clip"
        )
        found = found[:1]
    try:
        _save(found, output, options, onto)
    except UserError as error:
        raise UserError(
            str(error) if str(error).startswith(str(output)) else f"{path}: {error}"
        ) from None


def _batch(options: Namespace, onto: Clip | None) -> int:
    """One bad file does not stop the rest."""
    folder, output, failed = options.file, options.output, 0
    together, gathered = output.suffix.lower() in delivery.EXTENSIONS, []
    if together and output.suffix.lower() == ".bvh":
        raise UserError(f"{output}: BVH holds one clip; name a folder, or a .glb for all of them")
    batch = Batch(folder, output, options.format)
    writing.require_replaceable(output)
    for path in batch:
        modelled = onto.skeleton.model if onto else path.suffix.lower() != ".bvh"
        target = output / path.relative_to(folder).with_suffix(
            f".{options.format or ('glb' if modelled else 'bvh')}"
        )
        try:
            if together:
                gathered += sources.load(path, options)
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            with batch.replacing(target):
                _one(path, target, options, onto)
        except (UserError, OSError) as error:
            say(
                str(error)
                if isinstance(error, UserError)
                else f"{target}: cannot write it ({reason(error)})"
            )
            failed += 1
    if gathered:
        with batch.replacing(output):
            _save(gathered, output, options, onto)
    if failed:
        others = "; the rest were" if batch.written else ""
        say(f"{failed} of them could not be converted{others}")
    return 1 if failed else 0


def _shot(options: Namespace, finishing: delivery.Options) -> None:
    output, (state, alone) = options.output, shot.chosen(options)
    is_of_one = alone is not None or output.suffix.lower() in delivery.OF_ONE_CHARACTER
    if (options.in_place or options.root_motion) and not is_of_one:
        raise UserError(f"{output}: travel is changed for one character; give --performer too")
    if options.strings and is_of_one:
        raise UserError(f"{output}: strings go with the whole stage, in .glb or .fbx; ask for that")
    finishing = replace(finishing, springs=dict(state.document[SPRINGS]))
    warn_about(output, baking.save_stage(state, alone, output, finishing))


def convert(options: Namespace) -> int:
    output, finishing = options.output, _finishing(options)
    shot.check_flags(options, ("clip", "onto", "hide", "scale", "height"))
    outfit.size(options)  # so that a batch is refused once, and before any work
    if not options.file.is_dir() or output.suffix.lower() in delivery.EXTENSIONS:
        if options.format and f".{options.format}" != output.suffix.lower():
            raise UserError(f"{output}: its extension gives its format; leave --format out")
        delivery.check(output, finishing)
    if is_project(options.file):
        _shot(options, finishing)
        return 0
    onto = sources.character(options)
    if options.file.is_dir():
        return _batch(options, onto)
    _one(options.file, output, options, onto)
    return 0

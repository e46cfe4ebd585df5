"""Reading what a command's options name."""

import math
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from vrcanvas.console import say
from vrcanvas.engine import binding
from vrcanvas.errors import UserError
from vrcanvas.formats import clips
from vrcanvas.formats.conventions import Overrides
from vrcanvas.motion.clip import Clip


def number(text: str | None, flag: str, low: float, high: float) -> float | None:
    if text is None:
        return None
    try:
        value = float(text.strip().lower().removesuffix("mm").replace(",", "."))
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        raise UserError(f"{flag} cannot be '{text}'; use a number from {low:g} to {high:g}")
    return value


def _read(path: Path, overrides: Overrides) -> list[Clip]:
    found = clips.load_all(path, overrides)
    for warning in found[0].warnings:
        say(f"warning: {path}: {warning}")
    return found


def load(path: Path, options: Namespace, life_size: bool = False) -> list[Clip]:
    """All of a file's clips, or the one that `--clip` names."""
    overrides = Overrides.parse(options.source_units, options.source_up)
    found, name = (
        _read(path, replace(overrides, life_size=life_size)),
        getattr(options, "clip", None),
    )
    return found if name is None else [clips.named(found, name, path)]


def character(options: Namespace, life_size: bool = False) -> Clip | None:
    return _read(options.onto, Overrides(life_size=life_size))[0] if options.onto else None


def rigged(onto: Clip | None, clip: Clip) -> Clip | None:
    """A model with no skin is bound to the clip's skeleton, in its rest pose."""
    if onto and onto.skeleton.model and not onto.skeleton.model.rigged:
        onto = binding.bound(onto, clip.with_frames(*(part[None] for part in clip.skeleton.rest)))
        for warning in onto.warnings:
            say(f"warning: {onto.name}: {warning}")
    return onto

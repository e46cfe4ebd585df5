"""Writes a shot, or one of its performers, in whichever format a file's name asks for."""

import functools
from collections.abc import Callable
from pathlib import Path

from vrcanvas.app import baking
from vrcanvas.app.baking import StageState
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.engine import delivery
from vrcanvas.engine.engine import Engine
from vrcanvas.show.show import Show


def deliver(
    state: StageState,
    alone: int | None,
    path: Path,
    options: delivery.Options,
    on_the_stage: bool = True,
) -> list[str]:
    """Everyone, or one performer `alone`. Returns warnings, as `delivery.save` does."""
    if path.suffix.lower() not in delivery.FOOTAGE:
        return baking.save_stage(state, alone, path, options, on_the_stage)
    from vrcanvas.app import films, footage  # on demand: they load the renderer

    footage.require_moving(path, options.size, options.alpha)
    settings = PARAMETERS.user_settings()
    wanted = films.FilmOptions(settings, options.size, True, options.fps, alpha=options.alpha)
    film = films.StageFilm(state, wanted, alone)
    film.write(path)
    return list(film.problems)


def stage_writer(
    engine: Engine, show: Show, alone: int | None, on_the_stage: bool = True
) -> Callable[[Path, delivery.Options], list[str]]:
    return functools.partial(deliver, StageState.of(engine, show), alone, on_the_stage=on_the_stage)

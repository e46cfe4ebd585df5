"""What `convert` and `render` play of a project: the flags `--shot` and `--performer`."""

from argparse import Namespace
from collections.abc import Iterable

from vrcanvas.app.baking import StageState
from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.unattended import Unattended
from vrcanvas.console import warn
from vrcanvas.document import database
from vrcanvas.engine import labels
from vrcanvas.engine.records import CLIPS, PERFORMERS
from vrcanvas.engine.shots.operations import shots
from vrcanvas.errors import UserError
from vrcanvas.files import is_project


def check_flags(options: Namespace, for_clips: Iterable[str]) -> None:
    """Some are only for a project, and those that are named are only for clips."""
    if is_project(options.file):
        flags, remedy = for_clips, "is for clips; leave it out for a project"
    else:
        flags, remedy = ("shot", "performer", "strings"), "is for a project; leave it out for clips"
    for flag in flags:
        if getattr(options, flag) is not None:
            raise UserError(f"{options.file}: --{flag} {remedy}")


def _performer(state: StageState, name: str) -> int:
    """Capitals count only between two that are otherwise alike."""
    names = labels.performer_names(
        Unattended(state.document.copy(), state.defaults, {}).engine.scene
    )
    for fold in (str, str.casefold):
        if found := [key for key in names if fold(names[key]) == fold(name.strip())]:
            return found[0]
    known = ", ".join(f"'{each}'" for each in names.values())
    raise UserError(f"there is no performer '{name}'; choose one of {known}")


def chosen(options: Namespace) -> tuple[StageState, int | None]:
    """The stage, and whoever is wanted alone. The project's file is only read."""
    path = options.file
    document = database.read(path, SCHEMA, warn)
    if not document[PERFORMERS] or not document[CLIPS]:
        raise UserError(f"{path}: nobody is on its stage; open some motion in it first")
    state = StageState(document, PARAMETERS.defaults(PARAMETERS.user_settings()))
    if options.strings is not None:
        state = state.showing_strings(options.strings)
    try:
        if options.shot is not None:
            state = state.in_shot(shots.named(document, options.shot))
        return state, None if options.performer is None else _performer(state, options.performer)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None

"""What a shell needs to know of a panel."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui


class PanelKind(NamedTuple):
    """One panel, the same whether it is docked or floats."""

    title: Callable[[], str]
    icon: Callable[[], str]
    hint: str  # in the Window menu; one with none is not listed there
    draw: Callable[[Ui], None]
    works_in_a_show: bool = False  # under its lock
    # A few that go along its foot when it is docked, and beside its title when it floats.
    buttons: Callable[[], Sequence[Button]] = lambda: ()


def plain(
    title: str, icon: str, hint: str, draw: Callable[[Ui], None], works_in_a_show: bool = False
) -> PanelKind:
    """One whose title never changes."""
    return PanelKind(lambda: title, lambda: icon, hint, draw, works_in_a_show)

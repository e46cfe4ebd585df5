"""What an instrument brings to vrcanvas."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from vrcanvas.controls.parameters import Parameter
from vrcanvas.document.tables import Table, View
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.source import Source

MakeSources = Callable[[Scene], Sequence[Source]]


class Instrument(NamedTuple):
    """One instrument, as it is registered. None of this may import its tools."""

    name: str
    sources: MakeSources  # called for each project that is opened; a function of a module
    tools: str = ""  # "module:Class", which is imported only when someone sits down to it
    tables: tuple[Table[Any, Any], ...] = ()
    views: tuple[View, ...] = ()  # what it saves that is not undone
    parameters: tuple[Parameter, ...] = ()
    warm_up: Callable[[], None] | None = None  # runs its kernels once, so that no frame compiles

"""What an instrument brings to vrcanvas."""

import pkgutil
from typing import Any, NamedTuple

from vrcanvas.controls.parameters import Parameter


class Instrument(NamedTuple):
    """One instrument, as it is registered.

    Its parts are named as "module:name" within its `package`, and each is imported only when it is
    needed. So a window opens before any of them has loaded, and an engine loads no tools.
    """

    name: str
    package: str
    sources: str  # a function that is given a Scene, and returns its Sources
    tools: str = ""  # a class of Tools, which is given a ToolContext
    player: str = ""  # a class of RolePlayer, if people who have no editor can play its tracks
    tables: str = ""  # a tuple of the Tables that it keeps in a project
    views: str = ""  # a tuple of Views, which are saved but not undone
    public_parameters: tuple[Parameter, ...] = ()  # for OSC, mappings, cues and the operator's page
    private_parameters: tuple[Parameter, ...] = ()
    warm_up: str = ""  # a function that runs its kernels once, so that no frame compiles one
    warms_up_late: bool = False  # beside the frames, once tracks are in use

    def load(self, part: str) -> Any:
        return pkgutil.resolve_name(f"{self.package}.{part}")

"""The one registry of parameters. Panels, settings, OSC, mappings and cues are made from it."""

from collections.abc import Iterable, Mapping

from vrcanvas import settings
from vrcanvas.controls import parameters
from vrcanvas.controls.parameters import Parameter, Value
from vrcanvas.errors import UserError


class Registry:
    """Every parameter that a studio has: the general ones, and its instruments'."""

    def __init__(self, public: Iterable[Parameter] = (), private: Iterable[Parameter] = ()) -> None:
        """The `public` ones answer over OSC."""
        self.public = (*parameters.PUBLIC, *public)
        self.all: dict[str, Parameter] = {}  # by address
        for parameter in (*self.public, *parameters.PRIVATE, *private):
            if self.all.setdefault(parameter.address, parameter) is not parameter:
                raise UserError(f"two parameters are at {parameter.address}; move the new one")

    def at(self, address: str) -> Parameter:
        """Raises KeyError if there is none."""
        if named := parameters.PERFORMER_ADDRESS.fullmatch(address):
            return parameters.of_a_performer(int(named[1]), named[2], named[3])
        return self.all[address]

    def defaults(self, given: Mapping[str, str]) -> dict[str, Value]:
        """Every parameter's value by address, from settings and else from those that ship."""
        every = self.all.values()
        shipped = {item.setting: str(item.default) for item in every if item.default is not None}
        shipped |= settings.read()
        known = [name for name in shipped if name.startswith(settings.PREFIX)]
        for name in given:
            if name.startswith(settings.PREFIX) and name not in known:
                raise UserError(f"there is no setting {name}; there are {', '.join(known)}")
        merged = shipped | dict(given)
        if lacking := [item.address for item in every if item.setting not in merged]:
            raise UserError(f"the parameter {lacking[0]} has no default; give it one")
        return {item.address: item.parse(merged[item.setting]) for item in every}

    def user_settings(self) -> dict[str, str]:
        """The defaults under the user's own file, checked."""
        path = settings.user_file()
        for line, name, value in settings.entries(path):
            try:
                self.defaults({name: value})
            except UserError as error:
                raise UserError(f"{path}: line {line}: {error}") from None
        return settings.read(path)

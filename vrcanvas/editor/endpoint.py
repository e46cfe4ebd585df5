"""One thing that OSC, a mapping or the operator's page can read or set."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from vrcanvas.controls.parameters import Parameter
from vrcanvas.controls.space import clamp
from vrcanvas.engine.workspace import Workspace

_WORDS = {"true": 1, "on": 1, "false": 0, "off": 0}


class Endpoint(NamedTuple):
    """A value or an action that can be reached from outside by its address."""

    address: str
    label: str
    kind: str  # "number", "switch", "count", "choice", "text" or "action"
    get: Callable[[], Any] | None = None
    set: Callable[[Any], object] | None = None  # a number or a switch given None lets go
    span: tuple[float, float] = (0.0, 1.0)
    choices: tuple[str, ...] = ()
    public: bool = True
    step: float = 0.0  # of a number's slider; 0 if it has none

    @staticmethod
    def action(address: str, label: str, do: Callable[[], object]) -> "Endpoint":
        return Endpoint(address, label, "action", set=lambda _: do())

    @staticmethod
    def of(workspace: Workspace, parameter: Parameter, public: bool = True) -> "Endpoint":
        """Setting it overrides the project's value, and is neither saved nor undone."""
        kind = "number" if parameter.range else "choice" if parameter.choices else "switch"
        low, high, step = parameter.range or (0, 1, 0)

        def put(value: Any) -> None:
            workspace.override(
                parameter, round(value) if step == 1 and value is not None else value
            )

        get = partial(workspace.value, parameter)
        label = f"{parameter.label} ({parameter.unit})" if parameter.unit else parameter.label
        return Endpoint(
            parameter.address, label, kind, get, put, (low, high), parameter.choices, public, step
        )

    def value(self) -> float | str:
        assert self.get
        return {"number": float, "choice": str, "text": str}.get(self.kind, int)(self.get())

    def at(self, share: float) -> Any:
        """Its value at a share of its range."""
        if self.kind == "text" or (self.kind == "choice" and not self.choices):
            return None
        if self.kind == "choice":
            return self.choices[min(int(share * len(self.choices)), len(self.choices) - 1)]
        return (
            self.span[0] + share * (self.span[1] - self.span[0])
            if self.kind == "number"
            else share > 0.5
        )

    def parse(self, argument: Any) -> Any:
        """None if it cannot take it. A choice may be given by its number, from 1."""
        if self.kind == "text":
            return f"{argument:g}" if isinstance(argument, float) else str(argument)
        if self.kind == "choice":
            among = {name.casefold(): name for name in self.choices} | dict(
                enumerate(self.choices, 1)
            )
            return among.get(argument.casefold() if isinstance(argument, str) else argument)
        number = argument
        if isinstance(argument, str):
            number = _WORDS.get(
                argument.lower(), int(argument != "0") if self.kind == "action" else None
            )
        if not isinstance(number, int | float):
            return None
        return clamp(float(number), *self.span) if self.kind == "number" else bool(number)

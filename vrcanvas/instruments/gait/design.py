"""A gait's controls and its shape, as they are stored with a cycle so that it can be reopened."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from vrcanvas import fields, files
from vrcanvas.controls.parameters import Parameter, Value
from vrcanvas.instruments.gait import library
from vrcanvas.instruments.gait.blend import Settings
from vrcanvas.instruments.gait.parameters import DESIGN
from vrcanvas.instruments.gait.shape import ROTARY, Shape

EXTENSION, FORMAT, VERSION = ".gait", "vrcanvas-gait", 1
SHORTEST = 0.15  # seconds of a cycle


def short(parameter: Parameter) -> str:
    return parameter.address.rpartition("/")[2]


class Design(NamedTuple):
    """The control values and body shape from which a gait cycle was made."""

    values: Mapping[str, Any]  # of DESIGN, by their `short` names
    shape: Shape | None  # None for an imported body

    def settings(self, fps: float | None = None) -> Settings:
        values, coat = self.values, self.shape.coat if self.shape else ""
        rotary = values["gallop"] == "rotary" or (values["gallop"] == "auto" and coat in ROTARY)
        return Settings(
            values["gait"],
            values["weight"],
            values["age"],
            values["danger"],
            values["speed"],
            seconds=values["frames"]
            and max(values["frames"] / (fps or float(values["fps"])), SHORTEST),
            by_speed=values["by-speed"],
            rotary=rotary,
            right_first=values["lead"] == ("right" if rotary else "left"),
        )


def to_table(design: Design) -> dict[str, Any]:
    shape = design.shape and library.shape_table(design.shape)
    return {"format": FORMAT, "version": VERSION, "settings": dict(design.values), "shape": shape}


def from_table(table: Any) -> Design:
    settings = fields.checked(table, {"settings": {}})["settings"]
    values: dict[str, Value] = {}
    for parameter in DESIGN:
        name = short(parameter)
        text = settings[name] if isinstance(settings[name], str) else fields.shown(settings[name])
        values[name] = parameter.parse(text, name)
    return Design(values, library.shape_from(table["shape"]) if table["shape"] else None)


def read(path: Path) -> dict[str, Any]:
    return files.read_table(path, FORMAT, VERSION, "a gait's settings", from_table)


def beside(cycle: Path) -> Path:
    """Where the settings of an exported cycle are kept."""
    return Path(f"{cycle}{EXTENSION}")

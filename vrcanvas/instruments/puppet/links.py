"""A puppet mapping: which control plays which part. docs/formats.md describes its file."""

import json
import re
import tomllib
from collections.abc import Mapping
from typing import Any, NamedTuple

from vrcanvas.controls import fingers
from vrcanvas.controls.state import SIDES
from vrcanvas.errors import MALFORMED, UserError, flaw
from vrcanvas.fields import shown

VERSION = 1
MOST_LINKS = 64
KINDS = ("turn", "bend", "reach", "shape", "hold", "camera", "loose")
POSED = ("turn", "reach", "camera")  # the kinds whose control is a whole hand, or the head
GRIPS = (*SIDES, "head")
AXES = ("pitch", "roll", "yaw")
OF_A_HAND = ("z", "y", "x", *AXES, "trigger", "open", *fingers.NAMES)  # its numbers
RANGES = {  # lowest, highest, and a slider's step
    "gain": (-4.0, 4.0, 0.05),
    "rest": (-180.0, 180.0, 5.0),
    "low": (-180.0, 180.0, 5.0),
    "high": (-180.0, 180.0, 5.0),
    "side": (0.0, 180.0, 5.0),
    "viscosity": (0.0, 0.5, 0.005),
    "spring": (0.0, 1.0, 0.05),
}


class Link(NamedTuple):
    """Of several targets or controls, the first that is there is used."""

    kind: str
    target: tuple[str, ...] = ()
    control: tuple[str, ...] = ()
    gain: float = 1.0
    mirror: bool = False
    # Degrees; for a shape, per cent; for a reach, per cent of the limb's length.
    rest: float = 0.0
    low: float = -180.0
    high: float = 180.0
    side: float = 180.0  # the limit on the two other axes, either way
    viscosity: float = 0.02  # a half-life in seconds
    spring: float = 0.0
    axis: str = "pitch"
    chain: bool = False  # the joints beyond the target share its turn
    absolute: bool = False  # the angle is from the vertical, and not from the bone before


class Wiring(NamedTuple):
    """A named set of links that say which control plays which part of a puppet."""

    name: str
    links: tuple[Link, ...] = ()
    about: str = ""
    walks: bool = False  # the root follows from the feet
    additive: bool = False  # as a new track starts

    @property
    def grips(self) -> set[str]:
        """Which of the hands and the head are its first choices."""
        return {link.control[0].partition("/")[0] for link in self.links if link.control} & {*GRIPS}

    def swapped(self) -> "Wiring":
        """As in a mirror: each hand plays what the other did."""

        def other(control: str) -> str:
            return re.sub(r"^(left|right)(?=/|$)", lambda side: SIDES[side[0] == "left"], control)

        def across(link: Link) -> bool:
            return link.kind in POSED or any(
                control.endswith(("/x", "/roll", "/yaw")) for control in link.control
            )

        links = (
            link._replace(
                control=tuple(map(other, link.control)), mirror=link.mirror != across(link)
            )
            for link in self.links
        )
        return self._replace(links=tuple(links))


def _checked(name: str, value: Any, like: Any) -> Any:
    if isinstance(like, tuple):
        names = [value] if isinstance(value, str) else value
        if isinstance(names, list | tuple) and all(isinstance(name, str) for name in names):
            return tuple(names)
        wanted = "a name in quotes, or a list of them"
    elif name in RANGES:
        low, high, _ = RANGES[name]
        if type(value) in (int, float) and low <= value <= high:
            return float(value)
        wanted = f"a number from {low:g} to {high:g}"
    elif choices := {"kind": KINDS, "axis": AXES}.get(name):
        if str(value).lower() in choices:
            return value.lower()
        wanted = "one of " + ", ".join(choices)
    elif type(value) is type(like):
        return value
    else:
        wanted = "true or false" if isinstance(like, bool) else "text in quotes"
    raise ValueError(f"{name} cannot be {shown(value)}; use {wanted}")


def _fields(given: Any, defaults: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise ValueError("it is not a table; begin each with [[link]]")
    for name in given.keys() - defaults:
        raise ValueError(f"there is no key '{name}'; there are {', '.join(defaults)}")
    return {name: _checked(name, value, defaults[name]) for name, value in given.items()}


def _link(given: Any) -> Link:
    fields = _fields(given, Link("turn")._asdict())
    if "kind" not in fields:
        raise ValueError(f"it has no kind; give one of {', '.join(KINDS)}")
    link = Link(**fields)
    ours = (
        control.lower() if control.lower().partition("/")[0] in GRIPS else control
        for control in link.control
    )
    link = link._replace(control=tuple(ours))
    if link.low > link.high:
        raise ValueError("low is above high; swap them")
    if link.kind in POSED and not {*link.control} <= {*GRIPS}:
        raise ValueError(f"the control of a {link.kind} is one of {', '.join(GRIPS)}")
    for owner, _, part in (
        control.partition("/") for control in link.control if link.kind not in POSED
    ):
        if owner in GRIPS and part not in OF_A_HAND:
            raise ValueError(f"{owner} has no number '{part}'; it has {', '.join(OF_A_HAND)}")
    return link


def from_table(table: Mapping[str, Any], name: str = "") -> Wiring:
    """Raises ValueError, with the cause and the remedy."""
    fields = dict(table)
    version, given, links = fields.pop("version", VERSION), fields.pop("link", []), []
    if str(version) != str(VERSION):
        raise ValueError(
            f"its version is {shown(version)}, and this vrcanvas reads {VERSION}; mend or update it"
        )
    if not isinstance(given, list) or len(given) > MOST_LINKS:
        raise ValueError(f"it needs up to {MOST_LINKS} links, each begun with [[link]]")
    for number, link in enumerate(given, start=1):
        try:
            links.append(_link(link))
        except ValueError as error:
            raise ValueError(f"link {number}: {error}") from None
    known = {"name": "", "about": "", "walks": False, "additive": False}
    fields = _fields(fields, known)
    return Wiring(fields.pop("name", "") or name, tuple(links), **fields)


def to_table(wiring: Wiring) -> dict[str, Any]:
    """A link's values are left out where they are the usual ones."""
    table: dict[str, Any] = {"version": VERSION} | wiring._asdict()
    usual = Link("")._asdict()
    table["link"] = [
        {name: value for name, value in link._asdict().items() if value != usual[name]}
        for link in table.pop("links")
    ]
    return table


def parse(text: str, path: str, name: str) -> Wiring:
    try:
        if not (wiring := from_table(tomllib.loads(text), name)).links:
            raise ValueError("it has no links; add some, each begun with [[link]]")
        return wiring
    except MALFORMED as error:
        raise UserError(f"{path}: {flaw(error)}") from None


def to_text(wiring: Wiring) -> str:
    def lines(table: Mapping[str, Any]) -> str:
        # JSON's values are TOML's too, but for one control character.
        values = (
            json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
            for value in table.values()
        )
        return "".join(f"{name} = {value}\n" for name, value in zip(table, values, strict=True))

    table = to_table(wiring)
    links = table.pop("link")
    return lines(table) + "".join("\n[[link]]\n" + lines(link) for link in links)

"""Turn messages into signals, by the rules of the profiles."""

import functools
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from vrcanvas.bridges.osc import gloves
from vrcanvas.bridges.osc.axes import Axes, from_euler
from vrcanvas.bridges.osc.packets import Message, Rejected, label, require_numbers
from vrcanvas.bridges.osc.profiles import SIGNATURES, AddressRule
from vrcanvas.controls import space
from vrcanvas.controls.signals import Fingers, Reading, Signal, Tracker
from vrcanvas.controls.space import Turn
from vrcanvas.formats.conventions import AXES

MOST_TRACKERS = MOST_READINGS = 512  # in one frame
MOST_NUMBERS = 16  # of one message that no profile has
_UP_AXIS = re.compile(r"<AxisUpwards>\s*\+?(-?[XYZ])\s*<")


def _rotation(rule: AddressRule, values: dict[str, list[float]]) -> Turn | None:
    options = rule.options
    if "euler" in values:
        return rule.axes.turn(
            from_euler(values["euler"], options["euler"], options["angles"] == "degrees")
        )
    if numbers := values.get("matrix"):
        if not 2.5 < math.hypot(*numbers) ** 2 < 3.5:
            raise Rejected("not a rotation")
        turn = space.from_matrix([numbers[:3], numbers[3:6], numbers[6:]])
        return rule.axes.turn(turn if options["matrix"] == "rows" else space.inverse(turn))
    if (numbers := values.get("quaternion")) and math.hypot(*numbers) < 0.1:
        raise Rejected("not a rotation")
    return rule.axes.turn(numbers) if numbers else None


def _fits(rule: AddressRule, arguments: Sequence[Any]) -> bool:
    if rule.kind not in SIGNATURES:
        return len(arguments) >= rule.count and all(
            arguments[i] == text for i, text in rule.literals
        )
    signature = SIGNATURES[rule.kind]
    if len(arguments) < len(signature):
        return False
    pairs = list(zip(signature, arguments, strict=False))
    require_numbers([value for code, value in pairs if code == "f"])
    return all(isinstance(value, str) for code, value in pairs if code == "s")


class Dialects:
    """Matches OSC messages against the profiles' rules and collects the signals they carry."""

    def __init__(self, rules: list[AddressRule]) -> None:
        self.rules = rules
        self._matching = functools.lru_cache(maxsize=2048)(self._match)
        self._gloves = {
            rule.profile.dialect: gloves.MarkerGloves(rule.profile)
            for rule in rules
            if rule.profile.glove
        }
        self._trackers: dict[str, Tracker] = {}
        self._hands: dict[str, tuple[AddressRule, str, list[float]]] = {}
        self._readings: dict[
            str, list[float]
        ] = {}  # the highest since the last frame, and the last

    def _match(self, address: str) -> list[tuple[AddressRule, dict[str, str]]]:
        found = [
            (rule, match.groupdict())
            for rule in self.rules
            if (match := rule.pattern.fullmatch(address))
        ]
        # What is wrong for a rule of its own must not slip through one that ignores the rest.
        return [pair for pair in found if pair[0].kind != "ignore"] or found

    def rule_for(self, message: Message) -> tuple[AddressRule, dict[str, str]] | None:
        """The first that fits it, with what its address says. None if no profile has it."""
        matching = self._matching(message.address)
        for rule, named in matching:
            if _fits(rule, message.arguments):
                return rule, named
        # One address may carry several things, told apart by a word, of which we read only some.
        said = message.arguments
        if any(
            all(said[i : i + 1] == (text,) for i, text in rule.literals) for rule, _ in matching
        ):
            raise Rejected("wrong arguments")
        return None

    def read(self, name: str, value: float) -> None:
        if known := self._readings.get(name):
            known[:] = max(known[0], value), value
        elif len(self._readings) < MOST_READINGS:
            self._readings[name] = [value, value]

    def unknown(self, message: Message) -> None:
        """Its numbers become controls, which a mapping can learn. With none, it is a button."""
        address, _, arguments = message
        numbers = [
            (i, v)
            for i, v in enumerate(arguments[:MOST_NUMBERS], start=1)
            if isinstance(v, int | float)
        ]
        require_numbers([value for _, value in numbers])
        for index, value in numbers if arguments else ((1, 1), (1, 0)):
            suffix = f" {index}" if len(arguments) > 1 else ""
            self.read(address[:120] + suffix, float(value))

    def parameters(self, rule: AddressRule, text: str) -> None:
        """QTM says which way is up."""
        if found := _UP_AXIS.search(text):
            names = [
                ("-" if sum(row) < 0 else "") + "xyz"[[*map(abs, row)].index(1)]
                for row in AXES[found[1].lower()]
            ]
            for sibling in self.rules:
                if sibling.profile is rule.profile:
                    sibling.axes = Axes(names, sibling.axes.metres)

    def tracker(self, rule: AddressRule, named: dict[str, str], arguments: Sequence[Any]) -> None:
        profile, words = (
            rule.profile,
            {word: arguments[index] for word, index in rule.words.items()} | named,
        )
        given_name, side = (
            label(words.pop("name", "")),
            profile.sides.get(label(words.get("side")).lower()),
        )
        if words.pop("side", None) is not None and side is None:
            raise Rejected("wrong arguments")
        given_name = (
            " ".join(
                filter(None, (rule.options["name"].replace("{name}", given_name).strip(), side))
            )
            or "1"
        )
        name = f"{profile.dialect}/{given_name}"
        values = {
            group: [arguments[index] for index in indices] for group, indices in rule.groups.items()
        }
        numbers, missing = [n for group in values.values() for n in group], rule.options["missing"]
        lost = (missing == "nan" and any(n != n for n in numbers)) or (
            missing == "zero" and not any(numbers)
        )
        require_numbers([*words.values(), *(() if lost else numbers)])
        if name not in self._trackers and len(self._trackers) + len(self._hands) >= MOST_TRACKERS:
            raise Rejected("flood")
        if words.pop("tracked", 1) == 0 or lost:
            self._trackers[name] = Tracker(name)
            return
        rotation = _rotation(rule, values)
        position = rule.axes.position(values["position"]) if "position" in values else None
        if position or rotation:
            _, was_at, was_turned = self._trackers.get(name) or Tracker(name)
            self._trackers[name] = Tracker(name, position or was_at, rotation or was_turned)
        if position and not rotation and profile.glove:
            self._gloves[profile.dialect].see(given_name, position)
        if "joints" in values and side:
            self._hands[name] = (rule, side, values["joints"])
        for word, value in words.items():
            self.read(f"{name}/{word}", float(value))

    def take(self) -> Iterator[Signal]:
        """The newest of everything since the last frame. A press is kept, however short."""
        yield from self._trackers.values()
        for name, (rule, side, values) in self._hands.items():
            yield Fingers(name, side, gloves.from_local_poses(values, rule.axes, side))
        for glove in self._gloves.values():
            yield from glove.take()
        for name, (highest, last) in self._readings.items():
            yield from (Reading(name, value) for value in dict.fromkeys((highest, last)))
        self._trackers, self._hands, self._readings = {}, {}, {}

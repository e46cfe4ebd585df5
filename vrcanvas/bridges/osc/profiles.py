"""Dialects, as TOML files that say what each address means. docs/profiles.md describes them."""

import difflib
import functools
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vrcanvas import fields, files
from vrcanvas.bridges.osc.axes import Axes
from vrcanvas.controls import fingers
from vrcanvas.controls.state import SIDES
from vrcanvas.errors import MALFORMED, UserError, flaw
from vrcanvas.formats.conventions import Overrides

FORMAT, VERSION = "vrcanvas-profile", 1
# These kinds have the arguments that VMC or QTM gives them: s for text, and f for any number.
SIGNATURES = {
    "bone": "sfffffff",
    "root": "sfffffff",
    "expression": "sf",
    "apply": "",
    "status": "f",
}
SIGNATURES |= {"button": "fsffffff", "parameters": "s", "ignore": ""}
_GROUPS = {"position": "x y z", "quaternion": "qx qy qz qw", "euler": "rx ry rz"}
_WIDTHS = {"matrix": 9, "joints": 26 * 7}
_WORDS = {*" ".join(_GROUPS.values()).split(), *_WIDTHS, "name", "side", "tracked"}
_CHOICES = {
    "angles": ("degrees", "radians"),
    "matrix": ("columns", "rows"),
    "missing": ("", "nan", "zero"),
}
_CHOICES |= {"euler": ("XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"), "kind": ("tracker", *SIGNATURES)}
_USUAL: dict[str, Any] = {name: choices[0] for name, choices in _CHOICES.items()}
_USUAL |= {
    "axes": "xyz",
    "units": "m",
    "arguments": "",
    "name": "{name}",
    "address": "",
    "facing": 0,
}
_TOP = {"format", "version", "messages", "sides", "aliases", "glove", "start", "repeated"}
_SHAPES: dict[str, tuple[type, str]] = {
    "messages": (list, "[[messages]], in double brackets"),
    **dict.fromkeys(("start", "repeated"), (list, '["one", "two"]')),
    **dict.fromkeys(("sides", "aliases", "glove"), (dict, '{ theirs = "ours" }')),
}


@dataclass
class Profile:
    """The settings shared by all the rules of one OSC dialect."""

    dialect: str
    sides: Mapping[str, str]  # by how its messages say which hand
    aliases: Mapping[str, list[str]]  # our names for its buttons, by theirs in lower case
    glove: Mapping[str, str]  # the label of each of a glove's markers
    start: list[str]  # commands that make its server send
    repeated: set[str]  # in lower case: axes that are sent for as long as they are not at zero


@dataclass
class AddressRule:
    """How to read the messages whose address matches one pattern of a profile."""

    profile: Profile
    pattern: re.Pattern[str]
    options: Mapping[str, Any]
    axes: Axes
    count: int  # of the arguments that it needs
    literals: list[tuple[int, str]]
    groups: dict[str, list[int]]  # which arguments are each of _GROUPS and _WIDTHS
    words: dict[str, int]  # and each other word: "name", "side", "tracked" or a control

    @functools.cached_property
    def kind(self) -> str:
        return self.options["kind"]


def _pattern(address: str) -> re.Pattern[str]:
    if not address.startswith("/"):
        raise ValueError("its address must begin with /")
    if odd := set(re.findall(r"\{[^}]*\}", address)) - {"{name}", "{side}"}:
        raise ValueError(f"an address can hold {{name}} and {{side}}, but not {min(odd)}")
    pattern = re.escape(address).replace(r"\*", ".*")
    for word in ("name", "side"):
        pattern = pattern.replace(rf"\{{{word}\}}", f"(?P<{word}>[^/]+)", 1)
    return re.compile(pattern)


def _rule(profile: Profile, given: Mapping[str, Any]) -> AddressRule:
    if unknown := given.keys() - _USUAL.keys():
        guess = difflib.get_close_matches(min(unknown), [*_USUAL, *_TOP], 1)
        raise ValueError(
            f"there is no option '{min(unknown)}'" + "".join(f", only '{close}'" for close in guess)
        )
    for name in ("address", "arguments", "units"):
        if isinstance(given.get(name), list | dict) or (
            name != "units" and not isinstance(given.get(name, ""), str)
        ):
            raise ValueError(f"{name} must be one piece of text, in quotes")
    options = _USUAL | dict(given)
    for name, choices in _CHOICES.items():
        chosen = [choice for choice in choices if choice.lower() == str(options[name]).lower()]
        if not chosen:
            raise ValueError(f"{name} must be one of {', '.join(filter(None, choices))}")
        options[name] = chosen[0]
    options = fields.checked(options, {"name": str, "facing": float})
    if not isinstance(options["axes"], str):
        fields.checked(options, {"axes": [str]})
    axes = Axes(options["axes"], Overrides.parse(options["units"], None).metres_per_unit or 1.0)
    rule = AddressRule(profile, _pattern(options["address"]), options, axes, 0, [], {}, {})
    for word in options["arguments"].replace(",", " ").split():
        word = word.lower() if word.lower() in _WORDS else word
        if word in _WIDTHS:
            rule.groups[word] = list(range(rule.count, rule.count + _WIDTHS[word]))
        elif word[0] == "'":
            rule.literals.append((rule.count, word.strip("'")))
        elif word != "_":
            rule.words[word] = rule.count
        rule.count += _WIDTHS.get(word, 1)
    for group, words in _GROUPS.items():
        found = [rule.words.pop(word) for word in words.split() if word in rule.words]
        if found and len(found) < len(words.split()):
            raise ValueError(f"its arguments must have all of {words}, or none")
        if found:
            rule.groups[group] = found
    if "joints" in rule.groups and "side" not in (*rule.words, *rule.pattern.groupindex):
        raise ValueError("joints need a side")
    return rule


def _rules(path: Path) -> list[AddressRule]:
    place = ""
    try:
        table = tomllib.loads(files.read_text(path))
        if table.get("format") != FORMAT or fields.version(table) > VERSION:
            raise ValueError(f'it must begin with format = "{FORMAT}" and version = {VERSION}')
        for name, (kind, like) in _SHAPES.items():
            if not isinstance(table.get(name, kind()), kind):
                raise ValueError(f"{name} must be written as {like}")
        sides, glove = (
            {key.lower(): str(value) for key, value in table.get(name, {}).items()}
            for name in ("sides", "glove")
        )
        aliases = {
            theirs.lower(): list(map(str, ours if isinstance(ours, list) else [ours]))
            for theirs, ours in table.get("aliases", {}).items()
        }
        repeated = {str(name).lower() for name in table.get("repeated", ())}
        if set(sides.values()) - set(SIDES) or (glove and set(glove) != set(fingers.MARKERS)):
            raise ValueError(
                f"sides are left and right, and a glove has {', '.join(fingers.MARKERS)}"
            )
        dialect, start = (
            re.sub(r"\s", "-", files.printable(path.stem).lower()),
            table.get("start", []),
        )
        profile = Profile(
            dialect,
            {side: side for side in SIDES} | sides,
            aliases,
            glove,
            list(map(str, start)),
            repeated,
        )
        shared, rules = {key: value for key, value in table.items() if key not in _TOP}, []
        _rule(profile, {"address": "/"} | shared)  # so that a fault here is not put on a message
        for number, message in enumerate(table.get("messages", ()), start=1):
            place = f"message {number}: "
            if not isinstance(message, dict):
                raise ValueError("it must begin with [[messages]]")
            rules.append(_rule(profile, shared | message))
        return rules
    except (OSError, *MALFORMED) as error:
        raise UserError(f"{path}: {place}{flaw(error)}; mend or remove it") from None


def user_folder() -> Path:
    return files.config_folder() / "osc"


def load(problems: list[str] | None = None) -> list[AddressRule]:
    """The user's come first, and replace those of the same name that ship.

    Given `problems`, it leaves a faulty one out and says so there, instead of raising.
    """
    found: dict[str, list[AddressRule]] = {}
    for folder in (user_folder(), files.DATA / "input" / "osc"):
        for path in sorted(folder.glob("[!.]*.[tT][oO][mM][lL]")):
            try:
                if path.stem.lower() not in found:
                    found[path.stem.lower()] = _rules(path)
            except UserError as error:
                if problems is None:
                    raise
                problems.append(str(error))
    return [rule for rules in found.values() for rule in rules]

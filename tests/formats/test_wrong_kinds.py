"""A value of the wrong kind, anywhere in a versioned file, is refused in the user's words."""

import copy
import json
import re
import tomllib

import pytest

from tests.support import needs
from vrcanvas.bridges.osc import profiles
from vrcanvas.controls import setup
from vrcanvas.errors import UserError
from vrcanvas.formats import limbs, stringings
from vrcanvas.instruments.gait import design, library
from vrcanvas.instruments.marionette import stringing
from vrcanvas.instruments.puppet import links
from vrcanvas.motion.builtin import figure

PYTHONS_WORDS = re.compile(
    r"'(str|int|float|list|dict|bool|NoneType)'|instances of|operand|object|indices|unpack|convert"
    r"|unhashable|inhomogeneous|sequence|\bNone\b|\bTrue\b|recursion|wrong kind"
)
WRONG = ["1", "one", 1.5, True, [], [[1], "a"], {}, {"a": 1}, 10**400]


def read_profile(path):
    profiles.user_folder().mkdir(parents=True, exist_ok=True)
    path.replace(profiles.user_folder() / "version-1-profile.toml")
    profiles.load()


def read_gear(path):
    setup.user_file().parent.mkdir(parents=True, exist_ok=True)
    path.replace(setup.user_file())
    setup.read()


READERS = {
    "version-1.limbs": lambda path: limbs.beside(path, figure.skeleton()),
    "version-1.gait": design.read,
    "version-1.gaits": library.read,
    "version-1.strings": lambda path: stringing.from_list(stringings.read(path)),
    "version-1-gear.json": read_gear,
    "version-1-profile.toml": read_profile,
    "version-1-mapping.toml": lambda path: links.parse(path.read_text(), str(path), "a"),
}


def as_toml(value, top=True):
    if isinstance(value, dict):
        pairs = [f"{json.dumps(key)} = {as_toml(item, False)}" for key, item in value.items()]
        return "\n".join(pairs) if top else "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(as_toml(item, False) for item in value) + "]"
    return json.dumps(value)


def places(value, route=()):
    """The route to each value, but only to the first of a list or of a long table."""
    yield route
    if isinstance(value, dict):
        for key in list(value)[: 1 if len(value) > 9 else None]:
            yield from places(value[key], (*route, key))
    elif isinstance(value, list) and value:
        yield from places(value[0], (*route, 0))


def replaced(table, route, value):
    if not route:
        return value
    table = copy.copy(table)
    table[route[0]] = replaced(table[route[0]], route[1:], value)
    return table


@pytest.mark.parametrize("name", READERS)
def test_no_value_brings_out_pythons_words(tmp_path, name):
    is_toml, path, refused = name.endswith(".toml"), tmp_path / name, 0
    text = (needs.ROOT / "tests" / "fixtures" / name).read_text("utf-8")
    table = tomllib.loads(text) if is_toml else json.loads(text)
    for route in list(places(table))[is_toml:]:
        for value in WRONG if is_toml else [*WRONG, None]:
            changed = replaced(table, route, value)
            path.write_text(as_toml(changed) if is_toml else json.dumps(changed))
            try:
                READERS[name](path)
            except ValueError as error:
                assert isinstance(error, UserError) or name.endswith(".strings")
                assert not PYTHONS_WORDS.search(str(error)) and "\n" not in str(error), route
                refused += 1
    assert refused > 30


@pytest.mark.parametrize("name", [name for name in READERS if not re.search("strings|mapp", name)])
def test_a_version_in_quotes_is_named(tmp_path, name):
    text = (needs.ROOT / "tests" / "fixtures" / name).read_text("utf-8")
    (tmp_path / name).write_text(re.sub(r'(version"?\s*[:=]\s*)1', r'\1"1"', text), "utf-8")
    with pytest.raises(UserError, match='version must be a whole number with no quotes, not "1"'):
        READERS[name](tmp_path / name)


@pytest.mark.parametrize("name", [name for name in READERS if not name.endswith(".toml")])
@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('{\n"a" 1}', "line 2, column 5: it is not JSON"),
        ("[" * 100_000, "nested too deeply"),
        (" " * 20_000_001, "over 20 MB"),
    ],
    ids=["syntax", "depth", "size"],
)
def test_what_is_not_json_or_is_too_much_is_named(tmp_path, name, text, why):
    (tmp_path / name).write_text(text)
    with pytest.raises(UserError, match=why):
        READERS[name](tmp_path / name)

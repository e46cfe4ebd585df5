"""The package stays plain to read: no import cycles, and classes that say what they are."""

import ast
import os
import subprocess
import sys
from collections import defaultdict

import pytest

from tests.support import needs

FOR_TYPES = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from planted import hub\n"
IN_A_FUNCTION = "def later():\n    pass\n    from planted import hub\n"


def check_for_cycles(folder, last):
    """`hub` imports `tools.middle`, which imports `tools.last`, whose source is given."""
    sources = {
        "__init__": "",
        "bystander": "from planted import hub\n",
        "hub": "from planted.tools import middle\n",
        "tools/__init__": "",
        "tools/middle": "from planted.tools import last\n",
        "tools/last": last,
    }
    (folder / "planted" / "tools").mkdir(parents=True)
    for name, source in sources.items():
        (folder / "planted" / f"{name}.py").write_text(source)
    return subprocess.run(
        [sys.executable, "-m", "tools.cycles", "planted"],
        cwd=needs.ROOT,
        env=os.environ | {"PYTHONPATH": str(folder)},
        capture_output=True,
        text=True,
        check=False,
    )


@pytest.mark.parametrize("last", [FOR_TYPES, IN_A_FUNCTION], ids=["types", "function"])
def test_a_planted_cycle_is_found_and_its_modules_are_named(tmp_path, last):
    result = check_for_cycles(tmp_path, last)
    assert result.returncode == 1
    assert "cycle:\n  planted.hub\n  planted.tools.last\n  planted.tools.middle\n" in result.stdout
    assert "planted.tools.last, line 3, imports planted.hub" in result.stdout
    assert "bystander" not in result.stdout


def test_a_package_with_no_cycle_passes(tmp_path):
    result = check_for_cycles(tmp_path, "")
    assert (result.returncode, result.stdout) == (0, "Import cycles among 6 modules: 0\n")


@pytest.fixture(scope="module")
def classes():
    """Every class of the package, by where it is defined."""
    found = {
        f"{path.relative_to(needs.ROOT)}:{node.lineno}": node
        for path in sorted((needs.ROOT / "vrcanvas").rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ClassDef)
    }
    assert found
    return found


def test_no_two_classes_share_a_name(classes):
    places = defaultdict(list)
    for place, node in classes.items():
        places[node.name].append(place)
    assert {name: found for name, found in places.items() if len(found) > 1} == {}


def test_each_public_class_has_a_docstring(classes):
    public = {place: node for place, node in classes.items() if not node.name.startswith("_")}
    assert [place for place, node in public.items() if not ast.get_docstring(node)] == []


INNER_PARTS = {"engine", "editor", "editors", "canvas", "host", "toolbox", "show"}


def chains_in(path):
    """Lines that reach into a studio's parts, where they should use hands, operations or frames."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if not (isinstance(node, ast.Attribute) and isinstance(node.value, ast.Attribute)):
            continue
        owner = node.value
        is_under_a_studio = getattr(owner.value, "attr", getattr(owner.value, "id", "")) == "studio"
        if owner.attr in INNER_PARTS or is_under_a_studio:
            yield f"{path.relative_to(needs.ROOT)}:{node.lineno}"


def test_tests_do_not_reach_through_chains_of_attributes():
    paths = (needs.ROOT / "tests").rglob("test_*.py")
    assert not sorted({line for path in paths for line in chains_in(path)})

"""The worked example of docs/development.md, as a package of someone else's."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support import needs
from tests.support.studios import ever_said, live


@pytest.fixture
def installed(tmp_path):
    """The environment of a Python that has it, with the files that pip would have written."""
    manual = (needs.ROOT / "docs" / "development.md").read_text(encoding="utf-8")
    site = tmp_path / "site"
    (site / "turntable").mkdir(parents=True)
    for name, code in re.findall(r"(?s)^`(turntable/\w+\.py)`.*?```python\n(.*?)```", manual, re.M):
        (site / name).write_text(code, encoding="utf-8")
    declared = tomllib.loads(re.search(r"(?s)```toml\n(.*?)```", manual)[1])
    ((group, entries),) = declared["project"]["entry-points"].items()
    (about := site / "turntable-1.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: turntable\nVersion: 1\n")
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in entries.items())]
    (about / "entry_points.txt").write_text("\n".join(lines))
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (site, needs.ROOT)))}


def run(environment, *arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_it_plays_and_is_undone_saved_cued_and_exported_and_outlives_its_absence(
    installed, tmp_path
):
    done = run(installed, Path(__file__).with_name("with_a_turntable.py"), tmp_path)
    assert done.returncode == 0, done.stderr

    project = tmp_path / "turning.vrcanvas"
    with live(project=project) as hands:  # this Python does not have it
        assert "The instrument 'turntable' is not installed" in ever_said(hands)
        assert len(hands.seen.performers) == 1
        hands.click("add-performer")
        hands.click("remove-performer")

    done = run(
        installed, "-m", "vrcanvas", "render", project, "--sheet", 4, "-o", tmp_path / "a.png"
    )
    assert (done.returncode, done.stderr) == (0, "")
    reading = (
        "import sys, pathlib; from turntable.source import SPINS;"
        "from vrcanvas.app.schema import SCHEMA; from vrcanvas.document import database;"
        "from vrcanvas.engine.records import CHOICES;"
        "read = database.read(pathlib.Path(sys.argv[1]), SCHEMA);"
        "print(*read[SPINS].values(), read[CHOICES][min(read[CHOICES])].source)"
    )
    assert run(installed, "-c", reading, project).stdout == "Spin(clockwise=True) turntable\n"


def test_one_that_cannot_be_loaded_is_named(installed, tmp_path):
    (tmp_path / "site" / "turntable" / "__init__.py").write_text("import a_missing_library")
    done = run(installed, "-m", "vrcanvas", "--headless")
    assert done.returncode and len(done.stderr.splitlines()) == 1
    assert "the instrument turntable" in done.stderr and "a_missing_library" in done.stderr

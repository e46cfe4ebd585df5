"""A compiled kernel never outlives the source that it came from."""

import ast
import shutil
import subprocess
import sys

from tests.support import needs
from vrcanvas import kernels

SOURCES = {
    "constants": "GAIN = 2.0\n",
    "helper": (
        "from vrcanvas.constants import GAIN\n"
        "from vrcanvas.kernels import inline\n"
        "@inline\n"
        "def scaled(value):\n"
        "    return value * GAIN\n"
    ),
    "user": (
        "from vrcanvas import (\n    helper,\n)\n"
        "from vrcanvas.kernels import kernel\n"
        "@kernel\n"
        "def compute(value):\n"
        "    return helper.scaled(value)\n"
    ),
    "unrelated": "",
    "__init__": "",
}
SCRIPT = "from vrcanvas.user import compute; print(compute(10.0), len(compute.stats.cache_hits))"


def test_a_change_in_a_helper_or_its_constant_compiles_the_kernel_again(tmp_path):
    package = tmp_path / "vrcanvas"
    package.mkdir()
    shutil.copy(kernels.__file__, package)
    for name, text in SOURCES.items():
        (package / f"{name}.py").write_text(text)

    def result_and_hits():
        command = [sys.executable, "-B", "-c", SCRIPT]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()

    assert result_and_hits() == ["20.0", "0"]
    (package / "unrelated.py").write_text("CHANGED = True\n")
    assert result_and_hits() == ["20.0", "1"]
    (package / "helper.py").write_text(SOURCES["helper"].replace("value * GAIN", "value + GAIN"))
    assert result_and_hits() == ["12.0", "0"]
    (package / "constants.py").write_text("GAIN = 5.0\n")
    assert result_and_hits() == ["15.0", "0"]


def test_the_fingerprint_sees_every_import_that_python_does():
    for path in (needs.ROOT / "vrcanvas").rglob("*.py"):
        module = ".".join(path.relative_to(needs.ROOT).with_suffix("").parts)
        seen = kernels._source(module).imports
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                assert not any(alias.name.startswith("vrcanvas") for alias in node.names), path
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, path
                if node.module.startswith("vrcanvas"):
                    assert all(f"{node.module}.{alias.name}" in seen for alias in node.names), path

"""Each test of in_monado.py, against a real Monado of its own."""

import re
import sys
from pathlib import Path

import pytest

from tests.support import needs
from tools import monado

INSIDE = Path(__file__).with_name("in_monado.py")


@pytest.mark.parametrize("name", re.findall(r"(?m)^def (test_\w+)", INSIDE.read_text("utf-8")))
def test_in_monado(name, tmp_path):
    if reason := monado.why_unavailable():
        needs.missing(reason)
    options = ["-q", "-p", "no:cacheprovider", f"--basetemp={tmp_path / 'inside'}"]
    output = needs.passes(
        [sys.executable, "-m", "tools.monado", "-m", "pytest", *options, f"{INSIDE}::{name}"]
    )
    if "1 skipped" in output:
        pytest.skip(output.splitlines()[-2])
    assert "1 passed" in output

"""What is installed works away from the checkout."""

import os
import subprocess
import sys
import sysconfig

import numpy as np
from PIL import Image

import vrcanvas
from tests.support import needs


def pip(*words):
    needs.passes([sys.executable, "-m", "pip", "--quiet", *map(str, words), "--no-deps"])


def test_a_wheel_and_an_install_from_git_run_the_main_job(tmp_path):
    needs.programs("git")
    pip("wheel", ".", "--wheel-dir", tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    for name, source in (("wheel", wheel), ("git", f"git+{needs.ROOT.as_uri()}")):
        pip("install", source, "--target", site := tmp_path / name)
        # With -S, the checkout's own editable install cannot be found.
        paths = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
        words = ["replay", needs.ROOT / "examples" / "splice.input", "-o", f"{name}.bvh"]
        words += ["--screenshot", "end.png"] * (name == "wheel")
        environment = os.environ | {"PYTHONPATH": paths, "NUMBA_OPT": "0"}
        command = [sys.executable, "-S", site / "bin" / "vrcanvas", *words]
        subprocess.run(command, cwd=tmp_path, env=environment, check=True, timeout=600)
        assert vrcanvas.load(tmp_path / f"{name}.bvh").duration > 2
        for asset in ("web/page.html", "fonts/Inter-Medium.ttf", "fonts/LICENSE.txt"):
            assert (site / "vrcanvas" / "data" / "assets" / asset).is_file()
    assert (np.asarray(Image.open(tmp_path / "end.png")).min(axis=2) > 230).mean() > 0.05

"""What some tests need from outside. Without it they skip, or fail when CI is set."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def shared():
    if not (SHARED / "data").is_dir():
        missing("needs the real motion data in ../shared")
    return SHARED


def programs(*names):
    for name in names:
        if sys.platform != "linux" or not shutil.which(name):
            missing(f"needs {name} on Linux")


def check_motion():
    """An independent BVH reader that measures foot slide and pops."""
    spec = importlib.util.spec_from_file_location("check_motion", shared() / "check_motion.py")
    module = sys.modules["check_motion"] = importlib.util.module_from_spec(spec)
    exec(compile(Path(spec.origin).read_text("utf-8"), spec.origin, "exec"), vars(module))
    return module


def passes(command, **environment):
    """Run a command from the project's folder, and show its output if it fails."""
    result = subprocess.run(
        command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True, timeout=600
    )
    assert result.returncode == 0, result.stdout[-6000:] + result.stderr[-3000:]
    return result.stdout


def in_a_namespace(*command):
    """With only a loopback device, which also has the address 10.9.9.1."""
    programs("unshare", "ip")
    if subprocess.run(["unshare", "-rn", "true"], check=False).returncode:
        missing("needs a network namespace")
    prepare = 'ip link set lo up multicast on && ip addr add 10.9.9.1/24 dev lo && exec "$@"'
    return ["unshare", "-rn", "sh", "-c", prepare, "-", *command]

"""Install all that the checks need, and run them: python tools/check.py [PYTEST ARGS]"""

import subprocess
import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from tools import bootstrap, monado, readers  # noqa: E402 (found through the line above)

CHECKS = {
    "ruff": ["-m", "ruff", "check", "."],
    "ruff format": ["-m", "ruff", "format", "--check", "."],
    "mypy": ["-m", "mypy"],
    "import-linter": ["-c", "from importlinter.cli import lint_imports_command as run; run()"],
    "import cycles": ["-m", "tools.cycles"],
    "pytest": [
        "-m",
        "pytest",
        "-n",
        "auto",
        "--maxprocesses=4",
        "--dist=loadfile",
        "--no-loadscope-reorder",
        *sys.argv[1:],
    ],
}

if __name__ == "__main__":
    bootstrap.system_packages(bootstrap.RUNNING | bootstrap.TESTING)
    bootstrap.environment(with_tests=True)
    readers.install()
    if bootstrap.can_install():
        monado.install()
    failed = []
    for name, arguments in CHECKS.items():
        print(f"== {name}", flush=True)
        if subprocess.run(
            [bootstrap.PYTHON, *arguments], cwd=bootstrap.ROOT, check=False
        ).returncode:
            failed.append(name)
    raise SystemExit(f"failed: {', '.join(failed)}" if failed else 0)

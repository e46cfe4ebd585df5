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
}
PYTEST = ["-m", "pytest", "-n", "auto", "--maxprocesses=4", "--dist=loadfile"]
PYTEST += ["--no-loadscope-reorder", *sys.argv[1:]]


def main() -> None:
    failed = []

    def check(name: str, arguments: list[str]) -> None:
        print(f"== {name}", flush=True)
        command: list[str | Path] = [bootstrap.PYTHON, *arguments]
        if subprocess.run(command, cwd=bootstrap.ROOT, check=False).returncode:
            failed.append(name)

    def before_the_tests() -> None:
        readers.install()
        if bootstrap.can_install():
            monado.install()
        for name, arguments in CHECKS.items():
            check(name, arguments)

    bootstrap.system_packages(bootstrap.RUNNING | bootstrap.TESTING)
    bootstrap.environment(with_tests=True, meanwhile=before_the_tests)
    check("pytest", PYTEST)
    raise SystemExit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()

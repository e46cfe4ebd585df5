"""Measure speed beside peers and budgets: python benchmarks/run.py [--json] [GROUP…]"""

import argparse
import importlib
import importlib.util
import json
import subprocess
import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from benchmarks.measure import Result  # noqa: E402 (found through the line above)
from tools import bootstrap  # noqa: E402

GROUPS = (
    "files",
    "characters",
    "fbx",
    "limbs",
    "avatars",
    "materials",
    "exports",
    "long_captures",
    "takes",
    "shots",
    "projects",
    "posing",
    "outfits",
    "springs",
    "footing",
    "frames",
    "panels",
    "canvas",
    "osc",
    "puppet",
    "marionette",
    "guide",
    "sketch",
    "gait",
    "voice",
    "show",
    "surviving",
    "company",
    "flood",
    "reference",
    "start",
)


def main() -> int:
    parser = argparse.ArgumentParser(description="A ratio at or above its target is a pass.")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}")
    parser.add_argument("--json", action="store_true", help="print a list of results")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"there is no group {min(unknown)}")
    if not all(map(importlib.util.find_spec, ("pymotion", "gltf", "panda3d", "numba"))):
        bootstrap.system_packages(bootstrap.RUNNING)
        bootstrap.environment(with_tests=True)
        if Path(sys.prefix) != bootstrap.ENVIRONMENT:
            return subprocess.run([bootstrap.PYTHON, *sys.argv], check=False).returncode

    results: list[Result] = []
    for group in options.groups or GROUPS:
        for result in importlib.import_module(f"benchmarks.{group}").run():
            results.append(result)
            verdict = "pass" if result.ratio >= result.target else "MISS"
            line = f"{result.name:24}{result.ratio:7.2f} (target {result.target:g}) {verdict}"
            print(f"{line}  {result.detail}", file=sys.stderr if options.json else sys.stdout)
    if options.json:
        print(json.dumps([result._asdict() for result in results], indent=2))
    return 0


if __name__ == "__main__":
    raise SystemExit(main())

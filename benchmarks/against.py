"""The reference show, here and in another checkout: python -m benchmarks.against FOLDER [SECONDS]

A shared machine's speed drifts by more than two versions differ, so the two shows are loaded side
by side and take turns, half a second of frames each. This Python must be able to run both.
"""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.measure import has_a_display

HERE = Path(__file__).parents[1]
TURN = 45  # frames

# It is run in each checkout. `measure` appends to `loops` after each frame that it has timed.
_TAKING_TURNS = f"""
import json, sys
from benchmarks import reference

class Turns(list):
    def append(self, seconds):
        super().append(seconds)
        if len(self) % {TURN} == 1:
            print("waiting", flush=True)
            sys.stdin.readline()

stopwatch = reference.measure(reference.Counts(), float(sys.argv[1]), Turns())
print(json.dumps(stopwatch.table()), flush=True)
"""

Table = dict[str, list[float]]  # each stage's median and 99th percentile, in milliseconds


def _start(checkout: Path, seconds: float) -> "subprocess.Popen[str]":
    paths = [str(checkout), *filter(None, [os.environ.get("PYTHONPATH")])]
    return subprocess.Popen(
        [sys.executable, "-c", _TAKING_TURNS, str(seconds)],
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def _wait_for(show: "subprocess.Popen[str]") -> Table | None:
    """Until its turn ends. Returns its table if that was the last."""
    assert show.stdout
    for line in show.stdout:
        if line.startswith("{"):
            return dict(json.loads(line))
        if line.strip() == "waiting":
            return None
    raise SystemExit("a show ended before it was measured")


def measure(checkouts: list[Path], seconds: float) -> list[Table]:
    if not has_a_display():
        raise SystemExit("the shows need a display, or Xvfb")
    shows = [_start(checkout, seconds) for checkout in checkouts]
    tables = [_wait_for(show) for show in shows]
    while not all(tables):
        for index, show in enumerate(shows):
            if tables[index] is None:
                print(file=show.stdin, flush=True)
                tables[index] = _wait_for(show)
    for show in shows:
        show.communicate()
    return [table for table in tables if table]


def main(other: str, seconds: str = "30") -> None:
    ours, theirs = measure([HERE, Path(other).resolve()], float(seconds))
    print(f"{'ms':<12}{'here':>7}{'p99':>7}{'there':>9}{'p99':>7}")
    for stage, (median, high) in ours.items():
        their_median, their_high = theirs.get(stage, (math.nan, math.nan))
        print(f"{stage:<12}{median:7.2f}{high:7.2f}{their_median:9.2f}{their_high:7.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])

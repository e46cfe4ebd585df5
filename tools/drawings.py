"""The real pen drawings that the recogniser is measured on."""

import collections
import json
from pathlib import Path
from typing import Any

import numpy as np

from vrcanvas.instruments.sketch.recognition import Drawing

KINDS = ("arrow", "double_arrow", "enclosure", "line")


def read(folder: Path) -> list[dict[str, Any]]:
    """The last 40% of each label is `held` out: the recogniser was tuned on the rest."""
    labels = collections.defaultdict(list)
    for line in (folder / "strokes" / "strokes.jsonl").read_text().splitlines():
        row = json.loads(line)
        labels[row["label"]].append(row | {"strokes": [np.array(s, float) for s in row["strokes"]]})
    return [
        row | {"held": i >= 0.6 * len(examples)}
        for examples in labels.values()
        for i, row in enumerate(examples)
    ]


def verdict(row: dict[str, Any], drawing: Drawing, turn: complex = 1) -> str:
    """Its kind, or "backwards" for an arrow that points over 50° wrong."""
    if drawing.kind == "arrow" == row["kind"] and row["direction"]:
        assert drawing.tip is not None and drawing.tail is not None
        way, wanted = complex(*(drawing.tip - drawing.tail)), complex(*row["direction"]) * turn
        return "arrow" if abs(np.angle(way / wanted)) < np.radians(50) else "backwards"
    return drawing.kind

"""What three-vrm makes of an exported avatar's springs and constraints."""

import json
from pathlib import Path

import numpy as np

from tests.support import needs
from tools import readers


def played(*paths):
    """For each file, the matrices (steps, nodes, 4, 4) that are "keyed", "stock" and "exact"."""
    if not readers.has(readers.THREE[0]):
        needs.missing("needs three-vrm, which tools/check.py installs")
    script = Path(__file__).with_name("three_springs.mjs")
    found = json.loads(needs.passes(["node", script, readers.MODULES, *paths]))
    return [
        {
            how: np.reshape(steps, (len(steps), -1, 4, 4)).swapaxes(2, 3)
            for how, steps in ways.items()
        }
        for ways in found
    ]


def degrees_apart(first, second):
    """Between the turns of two arrays of matrices."""
    first, second = (each[..., :3, :3] for each in (first, second))
    first, second = (
        each / np.linalg.norm(each, axis=-2, keepdims=True) for each in (first, second)
    )
    chord = np.linalg.norm(first - second, axis=(-2, -1)) / 8**0.5
    return np.degrees(2 * np.arcsin(np.minimum(chord, 1)))

"""Lines for a graph that was not drawn: nodes on a circle, bowed edges, and petals for loops."""

import cmath
import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from vrcanvas.instruments.canvas.curve import respaced
from vrcanvas.kernels import Array

# Millimetres: between edges of the same two nodes, the least loop, and between loops' tips.
BOW, PETAL, ROW = 34.0, 170.0, 64.0


def _petal(index: int, count: int, outward: float | None) -> tuple[complex, float]:
    """A loop's tip, from its node, and the angle that it spans. A lone node has two columns."""
    if outward is not None:
        fan = math.pi / count
        way = outward + fan * (index - (count - 1) / 2)
        return cmath.rect(max(PETAL, 100 / fan), way), min(0.8 * fan, 1.2)
    half = (count + 1) // 2
    side, row = divmod(index, half)
    across = max(PETAL, 0.55 * ROW * half)
    tip = complex(across if side else -across, ROW * (row - (half - 1) / 2))
    return tip, min(ROW * across / abs(tip) ** 2, 1.2)


def lines(edges: Sequence[tuple[int, int]]) -> list[Array]:
    """For each edge, given by its two nodes. Together they start at X = 0 and Y = 0."""
    order, counts = list(dict.fromkeys(node for edge in edges for node in edge)), Counter(edges)
    radius = 0.0
    if len(order) > 1:
        radius = max(75.0 * len(order), 60 * math.sqrt(len(edges)), 200.0)
    angles = {node: math.tau * (index / len(order) + 0.5) for index, node in enumerate(order)}
    shares, drawn, found = np.linspace(0, 1, 60), Counter[tuple[int, int]](), []
    for edge in edges:
        start, end = (radius * np.exp(1j * angles[node]) for node in edge)
        drawn[edge] += 1
        if edge[0] == edge[1]:
            tip, width = _petal(drawn[edge] - 1, counts[edge], angles[edge[0]] if radius else None)
            line = start + tip * np.sin(math.pi * shares) ** 0.6 * np.exp(
                1j * width * (shares - 0.5)
            )
        else:
            aside = 1j * (start - end) / abs(end - start) * BOW * drawn[edge]
            line = start + shares * (end - start) + aside * np.sin(math.pi * shares) ** 0.7
        line[0], line[-1] = start, end
        found.append(respaced(np.column_stack([line.real, line.imag])))
    corner = np.concatenate(found).min(axis=0)
    return [line - corner for line in found]

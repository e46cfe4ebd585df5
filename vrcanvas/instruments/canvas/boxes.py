"""Find what lies near a point in a time that does not grow with the rest of the canvas."""

import math
from collections.abc import Iterator

Box = tuple[float, ...]  # left, top, right, bottom
SMALLEST_CELL = 128.0


def around(point: tuple[float, float], reach: float) -> Box:
    return point[0] - reach, point[1] - reach, point[0] + reach, point[1] + reach


def _span(box: Box, size: float) -> tuple[range, range]:
    left, top, right, bottom = (math.floor(edge / size) for edge in box)
    return range(left, right + 1), range(top, bottom + 1)


class BoxIndex:
    """Grids whose cells double in size. A box goes in the finest where it touches four at most."""

    def __init__(self) -> None:
        self.boxes: dict[int, Box] = {}
        self._grids: dict[float, dict[tuple[int, int], set[int]]] = {}

    def _cells(self, box: Box) -> Iterator[tuple[float, tuple[int, int]]]:
        size = 2.0 ** math.ceil(math.log2(max(box[2] - box[0], box[3] - box[1], SMALLEST_CELL)))
        columns, rows = _span(box, size)
        return ((size, (column, row)) for column in columns for row in rows)

    def add(self, key: int, box: Box) -> None:
        self.boxes[key] = box
        for size, cell in self._cells(box):
            self._grids.setdefault(size, {}).setdefault(cell, set()).add(key)

    def remove(self, key: int) -> None:
        for size, cell in self._cells(self.boxes.pop(key)):
            grid = self._grids[size]
            grid[cell].discard(key)
            if not grid[cell]:
                del grid[cell]

    def touching(self, box: Box) -> list[int]:
        """The keys of the boxes that overlap this one, newest first."""
        found: set[int] = set()
        for size, grid in self._grids.items():
            columns, rows = _span(box, size)
            if len(columns) * len(rows) > len(grid):
                found.update(*grid.values())
            else:
                found.update(*(grid.get((column, row), ()) for column in columns for row in rows))
        left, top, right, bottom = box
        return [
            key
            for key in sorted(found, reverse=True)
            if (bounds := self.boxes[key])[0] <= right and bounds[2] >= left
            if bounds[1] <= bottom and bounds[3] >= top
        ]

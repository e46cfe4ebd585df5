"""A recording under way, saved in the project a chunk of rows at a time."""

import numpy as np

from vrcanvas.document.document import Document
from vrcanvas.document.history import Project
from vrcanvas.engine.records import CHUNKS, Chunk
from vrcanvas.kernels import Array

NOT_KEPT = "The performance is saved, and will become a take when this project is next opened."
MERGED = 32  # chunks are joined this many at a time, so that a long take has few to hand over


class ChunkWriter:
    """Saves the rows of one recording."""

    def __init__(self, project: Project, take: int) -> None:
        self._project, self._take = project, take
        self._small: dict[int, Array] = {}  # by key, since the last that were joined

    def save(self, rows: Array) -> None:
        key = self._project.new_id()
        self._small[key] = rows
        spent = []
        if len(self._small) == MERGED:
            rows = np.concatenate(list(self._small.values()))
            spent = [CHUNKS.change(small, None) for small in self._small if small != key]
            self._small.clear()
        self._project.note(*spent, CHUNKS.change(key, Chunk(self._take, rows)))


def of_take(document: Document, take: int) -> dict[int, Array]:
    """Each chunk's rows by its key, in order."""
    return {
        key: chunk.rows for key, chunk in sorted(document[CHUNKS].items()) if chunk.take == take
    }

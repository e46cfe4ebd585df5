"""The tables that the sketch keeps in a project."""

from dataclasses import replace

import numpy as np

from vrcanvas.document.tables import Table, require
from vrcanvas.instruments.sketch.marks import KINDS, MOST_NUMBERS, Mark, Slot


def _checked_mark(mark: Mark) -> Mark:
    points, normal = mark.points.astype(float), mark.normal.astype(float)
    is_shaped = points.shape[1:] == normal.shape == (3,) and np.ptp(points, axis=0).any()
    is_known = mark.kind in KINDS and 0 <= mark.number <= MOST_NUMBERS
    require(is_shaped and is_known, "it is no known mark")
    return replace(mark, points=points, normal=normal)


def _checked_slot(slot: Slot) -> Slot:
    times = (slot.start or 0, slot.seconds or 0)
    require(all(0 <= seconds < 1e6 for seconds in times), "its time is out of range")
    return slot


MARKS = Table("marks", int, Mark, checked=_checked_mark, noun="sketch mark")  # on characters
SLOTS = Table("slots", int, Slot, checked=_checked_slot)  # by their groups' number
OVERLAYS = Table("overlays", int, bool)  # performers sketched over their motion

TABLES = (MARKS, SLOTS, OVERLAYS)

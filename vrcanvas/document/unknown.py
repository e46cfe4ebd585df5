"""Keep what a later release or an absent instrument has stored, and put it back at each save.

Whatever was in a stored record, but is not there when that record is stored again, is unknown. So
no table has to list what it knows.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from vrcanvas.document.stored import StoredRecord
from vrcanvas.motion.skeleton import Model

_LIST = (list, tuple)


class UnknownRecord(NamedTuple):
    """A whole record that means nothing to this release."""

    stored: StoredRecord
    models: tuple[Model, ...]


class UnknownParts(NamedTuple):
    """The fields, list items and arrays of one record that mean nothing to this release."""

    stored: StoredRecord  # all of its JSON, but only the unknown arrays
    known: Any  # its JSON as this release would have written it then
    models: tuple[Model, ...]

    def added_to(self, record: StoredRecord) -> StoredRecord:
        arrays = dict(record.arrays)
        for name, array in self.stored.arrays.items():
            arrays.setdefault(name, array)
        value = _merged(self.stored.value, self.known, record.value)
        return StoredRecord(value, arrays, record.rest or self.stored.rest, self.stored.beside)


def models_named(stored: StoredRecord, models: Mapping[str, Model]) -> tuple[Model, ...]:
    """Those whose keys are anywhere in its JSON."""
    keys = re.findall(r"[0-9a-f]{40}", json.dumps([stored.value, stored.beside]))
    return tuple(models[key] for key in keys if key in models)


def parts_of(
    stored: StoredRecord, known: StoredRecord, models: Mapping[str, Model]
) -> UnknownParts | None:
    """`known` is the same record, decoded and encoded again."""
    arrays = {name: array for name, array in stored.arrays.items() if name not in known.arrays}
    rest = b"" if known.rest else stored.rest
    has_fields = _merged(stored.value, known.value, known.value) != known.value
    if not (has_fields or arrays or rest or stored.beside):
        return None
    copies = {name: array.copy() for name, array in arrays.items()}  # which frees the known ones
    known_models = models_named(known, models)
    others = tuple(model for model in models_named(stored, models) if model not in known_models)
    return UnknownParts(replace(stored, arrays=copies, rest=rest), known.value, others)


def _merged(stored: Any, known: Any, edited: Any) -> Any:
    """`edited`, with whatever `stored` has that `known` lacks."""
    if stored == known:
        return edited
    if isinstance(stored, dict) and isinstance(known, dict) and isinstance(edited, dict):
        merged = dict(edited)
        for name, value in stored.items():
            if name not in known:
                merged.setdefault(name, value)
            elif name in edited:
                merged[name] = _merged(value, known[name], edited[name])
        return merged
    if isinstance(stored, list) and isinstance(known, _LIST) and isinstance(edited, _LIST):
        items = _merged_items(stored, known, edited)
        return edited if items == list(edited) else items
    return edited


def _merged_items(stored: list[Any], known: Sequence[Any], edited: Sequence[Any]) -> list[Any]:
    originals: list[Any] = []  # of the known items
    unknown: list[tuple[int, Any]] = []
    for place, item in enumerate(stored):
        waiting = len(originals) < len(known)
        if len(stored) == len(known) or (waiting and _label(item) == _label(known[len(originals)])):
            originals.append(item)
        else:
            unknown.append((place, item))
    items = list(edited)
    for old, new in _pairs(known[: len(originals)], edited):
        items[new] = _merged(originals[old], known[old], edited[new])
    for place, item in unknown:
        items.insert(place, item)
    return items


def _label(item: Any) -> Any:
    """What an item of a list keeps through any edit: an object's kind, or a pair's key."""
    if isinstance(item, dict):
        return item.get("kind")
    return item[0] if isinstance(item, _LIST) and item else None


def _pairs(before: Sequence[Any], after: Sequence[Any]) -> list[tuple[int, int]]:
    """Each item's place before and after edits, which may have moved it. The likest pair first."""
    if before == after:
        return [(place, place) for place in range(len(before))]

    def differences(old: Any, new: Any) -> int:
        if isinstance(old, dict) and isinstance(new, dict):
            return sum(value != new.get(name) for name, value in old.items())
        return int(old != new)

    candidates = sorted(
        (differences(old, new), old_place, new_place)
        for old_place, old in enumerate(before)
        for new_place, new in enumerate(after)
        if _label(old) == _label(new)
    )
    pairs: dict[int, int] = {}
    for _, old_place, new_place in candidates:
        if old_place not in pairs and new_place not in pairs.values():
            pairs[old_place] = new_place
    return list(pairs.items())

"""Bring an older project's records to the present format.

A migration changes stored records in place: `records[kind, key]` has a `value`, which is JSON, and
`arrays`. It may add, move and delete records. It names no table or class of the present release,
so that it goes on working when those change, and it leaves alone what it does not know.

To add one, raise `rows.VERSION`, list it below, and run `python -m tools.make_project_fixture`.
"""

from typing import Any

from vrcanvas.document.stored import Migration, StoredRecords, update_each


def _name_the_numbers_of_marks(_: int, cue: Any) -> None:
    for action in cue["deeds"]:
        if action["kind"] in ("cast", "scenery"):
            action["marks"] = [
                [key, dict(zip(("x", "y", "heading"), mark, strict=True))]
                for key, mark in action["marks"]
            ]


def _store_a_wiring_by_its_fields(_: int, track: Any) -> None:
    """It was stored as a mapping's TOML file is."""
    if wiring := track["wiring"]:
        wiring.pop("version", None)
        wiring["links"] = wiring.pop("link", [])


def _add_a_missing_standby(name: str, view: Any) -> None:
    """The earliest shows stored no cue as standing by."""
    if name == "cue" and len(view) == 3:
        view.append("")


def _from_2_to_3(records: StoredRecords) -> None:
    update_each(records, "state", _add_a_missing_standby)
    update_each(records, "cues", _name_the_numbers_of_marks)
    update_each(records, "tracks", _store_a_wiring_by_its_fields)


# By the version that each starts from. Version 2 changed the file's tables, but no record.
MIGRATIONS: dict[int, Migration] = {2: _from_2_to_3}

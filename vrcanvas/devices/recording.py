"""Input recordings: a header line, then a line of JSON for each frame with what changed in it."""

import contextlib
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from vrcanvas import files, writing
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES, Controls, Hand
from vrcanvas.devices import recorded_events
from vrcanvas.document.schema import Schema
from vrcanvas.editor.messages import Event
from vrcanvas.errors import MALFORMED, UserError, flaw, reason

FORMAT, VERSION = writing.RECORDING_FORMAT, 4
MAX_BYTES = 2**30
PLACES = 4  # decimals: a tenth of a millimetre, a hundredth of a degree
State = dict[str, Any]  # the controls, flattened


class Header(NamedTuple):
    """The first line of an input recording, with the settings needed to replay it."""

    settings: Mapping[str, str]
    folder: str = "."  # where file choosers start
    timed_jobs: bool = False  # whether it says when each job finished; if not, they take one frame
    version: int = VERSION


def _flatten(controls: Controls) -> State:
    def numbers(*values: float) -> list[float]:
        return [round(value, PLACES) + 0.0 for value in values]

    def place(placement: Placement | None) -> list[float] | None:
        return numbers(*placement.position, *placement.rotation) if placement else None

    state: State = {
        "t": round(controls.time, PLACES),
        "vr": controls.in_vr,
        "head": place(controls.head),
    }
    for side in SIDES:
        hand = controls.hand(side)
        state[f"{side}.aim"] = place(hand.aim if hand.tracked else None)
        state[f"{side}.grip"] = place(hand.grip if hand.tracked and hand.grip != hand.aim else None)
        buttons = (hand.trigger, hand.squeeze, hand.primary, hand.secondary, *hand.stick)
        state[f"{side}.buttons"] = [
            round(value, 2) if value % 1 else int(value) for value in buttons
        ]
    return state


def _build(state: State) -> Controls:
    def place(values: list[float] | None) -> Placement | None:
        if values is None:
            return None
        x, y, z, i, j, k, w = map(_finite, values)
        return Placement((x, y, z), space.normalised(i, j, k, w))

    def hand(side: str) -> Hand:
        trigger, squeeze, primary, secondary, x, y = map(_finite, state[f"{side}.buttons"])
        aim = place(state[f"{side}.aim"])
        poses = (aim or Placement(), place(state[f"{side}.grip"]) or aim or Placement())
        return Hand(
            aim is not None, *poses, trigger, squeeze, bool(primary), bool(secondary), (x, y)
        )

    return Controls(
        _finite(state["t"]), place(state["head"]), hand("left"), hand("right"), bool(state["vr"])
    )


def as_replayed(controls: Controls) -> Controls:
    """Rounded as a recording rounds them. These are the ones to act on while it is being made."""
    return _build(_flatten(controls))


class InputRecorder:
    """Writes as it goes, so that a recording survives the crash that it is meant to explain."""

    def __init__(self, path: Path, header: Header) -> None:
        self.path = path
        self._state = _flatten(Controls(0.0)) | {"t": None}
        self._flushed = 0.0
        writing.require_replaceable(path)
        try:
            self._file = path.open("a", encoding="utf-8", newline="\n")  # it is new, or empty
        except OSError as error:
            raise UserError(
                f"{path}: cannot write it ({reason(error)}); try another place"
            ) from error
        self._write({"format": FORMAT, **header._asdict()})

    def _write(self, record: State) -> None:
        self._file.write(json.dumps(record, separators=(",", ":")) + "\n")

    def add(self, controls: Controls, events: Iterable[Event]) -> None:
        state = _flatten(controls)
        record = {key: value for key, value in state.items() if value != self._state[key]}
        if described := [recorded_events.describe(event) for event in events]:
            record["events"] = described
        self._state = state
        self._write(record)
        if controls.time - self._flushed > 0.5:
            self._flushed = controls.time
            self._file.flush()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._file.close()
            if self._state["t"] is None:  # the studio never started, so leave the name free
                self.path.unlink()


def _finite(text: str | float) -> float:
    if not math.isfinite(number := float(text)) or abs(number) > 1e9:
        raise ValueError(f"{str(text)[:24]} is not a usable number")
    return number


def read(path: Path, schema: Schema) -> tuple[Header, Iterator[tuple[Controls, list[Event]]]]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path}: it is over {MAX_BYTES // 2**20} MB, the limit; record less")
        with files.open_text(path) as file:
            lines = list(file)
    except OSError as error:
        raise UserError(f"{path}: cannot read it ({reason(error)}); check the name") from error
    numbered = [(number, line) for number, line in enumerate(lines, start=1) if line.strip()]
    try:
        fields = json.loads(numbered[0][1])
        if fields["format"] != FORMAT:
            raise ValueError
        version = int(fields["version"])
        settings = {name: str(value) for name, value in fields.get("settings", {}).items()}
    except MALFORMED:
        raise UserError(f"{path}: line 1: not an input recording; make one with --record") from None
    if version > VERSION:
        problem = f"recording format {version} is newer than this vrcanvas, which reads {VERSION}"
        raise UserError(f"{path}: line 1: {problem}; update vrcanvas")
    header = Header(
        settings, str(fields.get("folder", ".")), bool(fields.get("timed_jobs")), version
    )
    return header, _frames(path, schema, numbered[1:])


def _frames(
    path: Path, schema: Schema, lines: list[tuple[int, str]]
) -> Iterator[tuple[Controls, list[Event]]]:
    state = _flatten(Controls(0.0))
    for number, line in lines:
        try:
            record = json.loads(line, parse_float=_finite, parse_constant=_finite)
            events = [
                recorded_events.build(path, schema, *event) for event in record.pop("events", [])
            ]
            if record.keys() - state.keys():
                raise ValueError(f"there is no control '{min(record.keys() - state.keys())}'")
            if record.get("t", state["t"]) < state["t"]:
                raise ValueError("time runs backwards")
            state |= record
            controls = _build(state)
        except UserError:
            raise
        except MALFORMED as error:
            if isinstance(error, json.JSONDecodeError) and not line.endswith(("\n", "\r")):
                return  # the studio was killed in the middle of its last line
            raise UserError(
                f"{path}: line {number}: not a frame ({flaw(error)}); record it again"
            ) from None
        yield controls, events

"""One person's gear: which tracker is which hand, and its calibrations. It is kept as gear.json."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from vrcanvas import files, writing
from vrcanvas.controls import space
from vrcanvas.controls.filters import STRENGTHS
from vrcanvas.controls.gestures import CurlRange
from vrcanvas.controls.space import Placement, Turn, Vector
from vrcanvas.controls.state import SIDES
from vrcanvas.errors import MALFORMED, UserError, flaw, reason
from vrcanvas.fields import checked, shown, version

FORMAT, VERSION = "vrcanvas-gear", 1
_SPAN = {"closed": float, "open": float, "straight": [float], "curled": [float]}
_HAND = {"tracker": str, "glove": str, "turn": [float], "shift": [float], "span": _SPAN}
_SHAPE = {
    "hands": {str: _HAND},
    "spaces": {str: {"position": [float], "rotation": [float], "scale": float}},
    "smoothing": {str: str},
    "surface": [[float]],
    "dome": [[float]],
    "microphone": str,
}


class HandSetup(NamedTuple):
    """The gear that is one hand, and how it is worn."""

    tracker: str = ""
    glove: str = ""
    turn: Turn = (0.0, 0.0, 0.0, 1.0)  # from how the tracker is mounted to how the hand points
    shift: Vector = (0.0, 0.0, 0.0)  # that brings it before the board, at a desk
    span: CurlRange = CurlRange()


class Setup(NamedTuple):
    """All that gear.json holds."""

    hands: Mapping[str, HandSetup] = dict.fromkeys(SIDES, HandSetup())
    spaces: Mapping[str, Placement] = {}  # by dialect, from its coordinates to the stage's
    smoothing: Mapping[str, str] = {}  # by tracker, if it is not the usual
    surface: tuple[Vector, ...] = ()  # its top left, top right and bottom left corners
    dome: tuple[Vector, ...] = ()  # of a volumetric display: its top, front, left and right
    microphone: str = ""  # its name; empty for the system's default

    def with_hand(self, side: str, **changes: Any) -> "Setup":
        return self._replace(hands={**self.hands, side: self.hands[side]._replace(**changes)})

    def to_text(self) -> str:
        hands = {
            side: hand._asdict() | {"span": hand.span._asdict()}
            for side, hand in self.hands.items()
        }
        spaces = {name: placement._asdict() for name, placement in self.spaces.items()}
        fields = self._asdict() | {"hands": hands, "spaces": spaces}
        return json.dumps({"format": FORMAT, "version": VERSION} | fields, indent=1) + "\n"


def _numbers(values: Any, count: int) -> Any:
    if len(values) != count or not all(abs(value) < 1e9 for value in values):
        raise ValueError(f"{shown(values)} should be {count} numbers")
    return tuple(map(float, values))


def _hand(fields: Any) -> HandSetup:
    hand = HandSetup()._asdict() | {"span": {}} | fields
    span = CurlRange()._asdict() | hand["span"]
    closed, opened = _numbers((span["closed"], span["open"]), 2)
    straight, curled = _numbers(span["straight"], 5), _numbers(span["curled"], 5)
    if not all(a < b for a, b in zip((closed, *straight), (opened, *curled), strict=True)):
        raise ValueError("a hand's span runs backwards")
    turn, shift = space.normalised(*_numbers(hand["turn"], 4)), _numbers(hand["shift"], 3)
    return HandSetup(
        str(hand["tracker"]),
        str(hand["glove"]),
        turn,
        shift,
        CurlRange(closed, opened, straight, curled),
    )


def _space(fields: Any) -> Placement:
    if not 1e-9 < fields["scale"] < 1e9:
        raise ValueError("a scale is out of range")
    turn = space.normalised(*_numbers(fields["rotation"], 4))
    return Placement(_numbers(fields["position"], 3), turn, float(fields["scale"]))


def parse(text: str) -> Setup:
    """Raises ValueError, naming the fault."""
    try:
        fields = checked(json.loads(text), _SHAPE)
        if fields["format"] != FORMAT or version(fields) > VERSION:
            raise ValueError(f"it is not a {FORMAT} file of version {VERSION}")
        hands = {side: _hand(fields.get("hands", {}).get(side, {})) for side in SIDES}
        spaces = {name: _space(given) for name, given in fields.get("spaces", {}).items()}
        smoothing = dict(fields.get("smoothing", {}))
        surface = tuple(_numbers(corner, 3) for corner in fields.get("surface", ()))
        if len(surface) not in (0, 3) or not STRENGTHS.keys() >= set(smoothing.values()):
            raise ValueError(
                f"a surface has three corners, and smoothing is {', '.join(STRENGTHS)}"
            )
        dome = tuple(_numbers(point, 3) for point in fields.get("dome", ()))
        if len(dome) not in (0, 4):
            raise ValueError("a dome has four points")
    except MALFORMED as error:
        raise ValueError(flaw(error)) from None
    return Setup(hands, spaces, smoothing, surface, dome, fields.get("microphone", ""))


def user_file() -> Path:
    return files.config_folder() / "gear.json"


def read() -> Setup:
    try:
        return parse(files.read_text(user_file()))
    except FileNotFoundError:
        return Setup()
    except (OSError, ValueError) as error:
        raise UserError(
            f"{user_file()}: cannot use it ({reason(error)}); mend or remove it"
        ) from None


def write(text: str) -> None:
    user_file().parent.mkdir(parents=True, exist_ok=True)
    with writing.replacing(user_file()) as scratch:
        scratch.write_text(text, encoding="utf-8")

"""What a link's kind, control and part are called on the page."""

import functools

from vrcanvas.controls.state import SIDES
from vrcanvas.engine.tracks.doll import Doll
from vrcanvas.instruments.puppet import links
from vrcanvas.instruments.puppet.links import Link
from vrcanvas.instruments.puppet.live import LivePuppet
from vrcanvas.instruments.puppet.puppeteer import channels_of

KINDS = {
    "turn": "A hand's or the head's orientation turns a joint or a chain",
    "bend": "One number, such as a hand's height or a finger's curl, bends a joint",
    "reach": "A hand or a foot follows yours, by IK",
    "shape": "One number plays a morph target",
    "hold": "A hand picks up a prop",
    "camera": "A hand moves or aims the camera",
    "loose": "A part swings on after the body",
}
ICONS = {
    "turn": "arrows-rotate",
    "bend": "bone",
    "reach": "crosshairs",
    "shape": "face-smile",
    "hold": "hand-fist",
    "camera": "video",
    "loose": "wind",
}
_OF_A_HAND = {part: part for part in links.OF_A_HAND} | {
    "z": "height",
    "y": "depth",
    "x": "sideways",
    "open": "opening",
}
SCALARS = {
    f"{side}/{part}": f"{side.title()} {word}"
    for side in SIDES
    for part, word in _OF_A_HAND.items()
}
WHOLES = {"left": "Left hand", "right": "Right hand", "head": "Headset"}
_CONTROLS = SCALARS | WHOLES


@functools.lru_cache(maxsize=4 * links.MOST_LINKS)
def part_among(doll: Doll, kind: str, targets: tuple[str, ...]) -> str | None:
    """The first of them that this character has, and that a link of this kind can play."""
    return next((name for name in targets if channels_of(doll, 0, Link(kind, (name,)))), None)


def control_of(link: Link) -> str:
    return _CONTROLS.get(link.control[0], link.control[0]) if link.control else "No control"


def given_way(live: LivePuppet) -> str:
    """What plays the first of a track's links that another track has taken a control from."""
    link, controls = next(iter(live.playing.moved.items()))
    now = summary(live.rig.doll, link._replace(control=controls))
    return f"{live.puppeteer.wiring.name} gives way to another track: {now}"


def summary(doll: Doll, link: Link) -> str:
    part = part_among(doll, link.kind, link.target)
    part = part or f"no {next(iter(link.target), 'part')} here"
    return f"{part} swings" if link.kind == "loose" else f"{control_of(link)} → {part}"

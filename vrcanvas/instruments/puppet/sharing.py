"""How puppet tracks that are armed together share one person's hands and head."""

import functools
from collections.abc import Sequence

from vrcanvas.instruments.puppet.channels import Playing
from vrcanvas.instruments.puppet.links import AXES, POSED, Link


@functools.lru_cache(maxsize=1024)
def needs(link: Link, control: str) -> frozenset[str]:
    """The numbers that a link would read through one of its controls, such as "left/z"."""
    if link.kind not in POSED:
        return frozenset([control.replace("/open", "/trigger")])  # one finger, on a controller
    is_carried = link.kind == "reach" or link.target == ("place",)
    return frozenset(f"{control}/{part}" for part in ("xyz" if is_carried else AXES))


def fixed_needs(links: Sequence[Link]) -> set[str]:
    """Of those that have no second choice."""
    fixed = (link for link in links if len(link.control) == 1)
    return {need for link in fixed for need in needs(link, link.control[0])}


def share_out(tracks: Sequence[Sequence[Link]], playing: Playing) -> list[Playing]:
    """What plays each track. A link whose control another track needs goes to its next choice."""
    if len(tracks) == 1:
        return [playing]
    taken, shared = [fixed_needs(links) for links in tracks], []
    for links, own in zip(tracks, taken, strict=True):
        others = {need for claims in taken if claims is not own for need in claims}
        moved: dict[Link, tuple[str, ...]] = {}
        for link in (link for link in links if len(link.control) > 1):
            present = [control for control in link.control if playing.has(control)]
            free = [control for control in present if others.isdisjoint(needs(link, control))]
            # With nothing free a shape or a bend rests, but a whole part is better moved than dead.
            chosen = free[:1] or (present[:1] if link.kind in POSED else [])
            if chosen != present[:1]:
                moved[link] = tuple(chosen)
            own.update(*(needs(link, control) for control in chosen))
        borrowed = {need for link, to in moved.items() if to for need in needs(link, to[0])}
        for link in links:  # one control does not come to mean two things
            if len(link.control) == 1 and borrowed & needs(link, link.control[0]):
                moved[link] = ()
        shared.append(playing._replace(moved=moved))
    return shared

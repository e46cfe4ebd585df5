"""A scaled performer's marionette. Its physics has the size that is seen, since it meets props."""

from vrcanvas.controls import space
from vrcanvas.document.document import Document
from vrcanvas.engine import outfits
from vrcanvas.engine.records import RIGS
from vrcanvas.engine.shots.records import LANES
from vrcanvas.instruments.marionette.armature import Armature
from vrcanvas.instruments.marionette.stringing import LONGEST, SHORTEST, Stringing


def of_track(document: Document, track: int) -> float:
    """The scale of its performer, in the body that their tracks play."""
    if track not in document[LANES]:
        return 1.0
    performer = document[LANES][track].owner
    return outfits.outfit_of(document, performer, document[RIGS][performer].act.clip.skeleton).scale


def of_armature(armature: Armature, scale: float) -> Armature:
    if scale == 1:
        return armature
    pieces = tuple(
        piece._replace(
            origin=space.scaled(piece.origin, scale),
            ends=(space.scaled(piece.ends[0], scale), space.scaled(piece.ends[1], scale)),
            radius=piece.radius * scale,
            mass=piece.mass * scale**3,
        )
        for piece in armature.pieces
    )
    clip = armature.clip
    clip = clip.with_frames(clip.root * scale, clip.rotations, clip.offsets * scale)
    size, crown = armature.size * scale, space.scaled(armature.crown, scale)
    return armature._replace(clip=clip, pieces=pieces, size=size, crown=crown)


def of_strings(strings: Stringing, scale: float) -> Stringing:
    """A point on a prop stays where it is, as the prop does."""
    if scale == 1:
        return strings
    return tuple(
        string._replace(
            at=space.scaled(string.at, scale),
            point=space.scaled(string.point, 1.0 if string.top == "prop" else scale),
            length=string.length * scale,
            pin=string.pin and space.scaled(string.pin, scale),
        )
        for string in strings
    )


def to_keep(strings: Stringing, scale: float) -> Stringing:
    """From the size that is seen to the character's own."""
    return tuple(
        string._replace(length=space.clamp(string.length, SHORTEST, LONGEST))
        for string in of_strings(strings, 1 / scale)
    )

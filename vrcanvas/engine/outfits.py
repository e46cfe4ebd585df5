"""What a project keeps of how performers are dressed: hidden meshes, scale and fixed props."""

import math
from typing import NamedTuple

from vrcanvas.controls.space import Vector
from vrcanvas.document.document import Document
from vrcanvas.document.tables import Table, require
from vrcanvas.engine.records import PERFORMERS, PROPS
from vrcanvas.motion.skeleton import Skeleton

SCALES = (0.05, 20.0)  # the least and the most, of a character
PROP_SIZES = (0.01, 100.0)  # likewise, of a fixed prop
FARTHEST_OFFSET = 10.0  # metres
MANNEQUINS = "mannequin"  # all bodies with no model count as one character
NEWCOMER = 0  # stands for a performer who has not been added yet


class Outfit(NamedTuple):
    """Which of a character's meshes are hidden, and how large it is shown."""

    hidden: tuple[int, ...] = ()  # its model's nodes
    scale: float = 1.0
    by_height: bool = False  # the scale was given as a height, which exports then have in metres
    file: str = ""  # that the character came from


class PerformerOutfits(NamedTuple):
    """One performer's outfit in each character that they have been dressed in."""

    characters: dict[str, Outfit]


class Fixing(NamedTuple):
    """The joint that a prop is fixed to, and how it differs from its usual placing there.

    Its axes are a socket's (see `sockets`), so it means the same on any body.
    """

    performer: int
    part: str  # one of `sockets.PARTS`, or empty
    joint: str = ""  # by name. A body that has no such joint carries it on the `part`.
    offset: Vector = (0.0, 0.0, 0.0)  # metres, at the character's own size
    turn: Vector = (0.0, 0.0, 0.0)  # radians about X, Y and Z; the one about Z is made first
    size: float = 1.0


def _checked_outfit(outfit: Outfit) -> Outfit:
    require(SCALES[0] <= outfit.scale <= SCALES[1], "its scale is out of range")
    return outfit


def _checked_outfits(outfits: PerformerOutfits) -> PerformerOutfits:
    for outfit in outfits.characters.values():
        _checked_outfit(outfit)
    return outfits


def _checked_fixing(fixing: Fixing) -> Fixing:
    require(PROP_SIZES[0] <= fixing.size <= PROP_SIZES[1], "its size is out of range")
    require(all(abs(part) <= FARTHEST_OFFSET for part in fixing.offset), "it is too far off")
    require(all(map(math.isfinite, fixing.turn)), "its turn is no number")
    return fixing


def _wearer(fixing: Fixing) -> tuple[int]:
    return (fixing.performer,)


OUTFITS = Table("outfits", int, PerformerOutfits, checked=_checked_outfits)  # by performer
# By character: as it was last dressed, which is how anyone else starts in it.
LAST_OUTFITS = Table("last_outfits", str, Outfit, checked=_checked_outfit)
FIXINGS = Table("fixings", int, Fixing, checked=_checked_fixing, uses=_wearer)  # by prop
TABLES = (OUTFITS, LAST_OUTFITS, FIXINGS)
AS_MADE = Outfit()


def character_of(skeleton: Skeleton) -> str:
    """What its outfits are kept under."""
    return skeleton.model.key if skeleton.model else MANNEQUINS


def outfit_of(document: Document, performer: int, skeleton: Skeleton) -> Outfit:
    """A performer's own in that character; or else the one that it was last given."""
    character, own = character_of(skeleton), document[OUTFITS].get(performer)
    if own and character in own.characters:
        return own.characters[character]
    if character in document[LAST_OUTFITS]:
        return document[LAST_OUTFITS][character]
    # A model that has been made again, as an animal is when it is reshaped, keeps its scale.
    for outfit in own.characters.values() if own and skeleton.model else ():
        if outfit.file == skeleton.space.file:
            return outfit._replace(hidden=())
    return AS_MADE


def fixings_in_force(document: Document) -> dict[int, Fixing]:
    """By prop. One whose performer has been removed stands on its mark until that is undone."""
    return {
        prop: fixing
        for prop, fixing in document[FIXINGS].items()
        if prop in document[PROPS] and fixing.performer in document[PERFORMERS]
    }

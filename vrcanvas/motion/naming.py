"""What joints' names say, in the styles of Mixamo, CMU, Unreal, Rigify, VRM, Biped and more."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

SIDES = ("left", "right")
LIMBS = {"arm": ("upper arm", "forearm", "hand"), "leg": ("thigh", "shin", "foot")}
# A quadruped's forelegs are its arms.
LIMB_ROLES = tuple(f"{side} {part}" for parts in LIMBS.values() for side in SIDES for part in parts)
ROLES = (*LIMB_ROLES, "head")
FINGERS = {"thumb": 0, "index": 1, "middle": 2, "mid": 2, "ring": 3, "pinky": 4, "little": 4}
# Patterns for the `part` of a parsed name.
JAW, EYE = r"(lower)?jaw|mandible", r"(adj)?(face)?eye(ball)?"

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PREFIXES = {"def", "org", "bip", "j", "b", "cc", "base", "mixamorig", "bone", "jnt", "joint", "c"}
_PREFIXES |= {"bind", "bn", "deform", "skin", "sk", "x", "m"}
_SIDE_WORDS = {"l": "left", "left": "left", "r": "right", "right": "right"}
_SIDE_WORDS |= {"lf": "left", "rt": "right"}
_LEFT = re.compile(r"(?i:left)|(^|[^A-Za-z])(L($|[^a-z])|l($|[^a-z]))|左")
_RIGHT = re.compile(r"(?i:right)|(^|[^A-Za-z])(R($|[^a-z])|r($|[^a-z]))|右")
# MikuMikuDance's names, of which the longer must be tried first.
_JAPANESE = {"左": "Left", "右": "Right", "足首": "Foot", "手首": "Hand", "ひざ": "Knee"}
_JAPANESE |= {
    "ひじ": "Elbow",
    "足": "Thigh",
    "腕": "Arm",
    "頭": "Head",
    "捩": "Twist",
    "髪": "Hair",
}
_FRONT, _BACK = "(front|fore)", "(back|hind|rear)?"
_UPPER_LEG = "((up|upper)leg|leg(up|upper)|thigh|femur)(bend|stretch)?"
_LOWER_LEG = "((low|lo|lower)leg|leg(low|lower|calf|stretch)|shin|calf|knee|tibia)"
_PARTS = {  # for each, patterns from the surest down
    "upper arm": (
        f"(up|upper)arm|arm(up|upper|stretch)|shldrbend|humerus|{_FRONT}{_UPPER_LEG}",
        "arm",
        f"shldr|shoulder|{_FRONT}hip",
    ),
    "forearm": (
        f"(fore|low|lo|lower)arm(bend|stretch)?|arm(low|lower)|radius|elbow|{_FRONT}{_LOWER_LEG}",
    ),
    "hand": (f"hand|wrist|armpalm|{_FRONT}(leg)?(foot|paw|ankle)",),
    "thigh": (_BACK + _UPPER_LEG, f"{_BACK}hip"),
    "shin": (_BACK + _LOWER_LEG, "leg"),
    "foot": (f"{_BACK}(leg)?(foot|ankle|paw)",),
}
_VAGUE = (_PARTS["thigh"][-1], _PARTS["upper arm"][-1])
_REGIONS = ("hand|wrist", "foot|ankle", "head|neck")
# Words that may be all over a body, and still tell its joints apart.
_TELLING = {"up", "upper", "low", "lower", "twist", "ik", "fk", "mch", "tweak", "end"}
_TRIMMING = re.compile(
    r"hair|bang|braid|pony|pigtail|twintail|bun$|skirt|dress|coat|cape$|cloak|scarf|ribbon|sleeve"
    r"|breast|bust|^ear|eye|jaw|tongue|^hat|horn|antenna|weapon|sword|shield"
)


class Name(NamedTuple):
    """A joint's name, split into its side and its body part."""

    side: str
    part: str  # its other words run together, without numbers or a rig's prefix


@functools.lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    name = name.rsplit(":", 1)[-1].rsplit("|", 1)[-1]
    for japanese, english in () if name.isascii() else _JAPANESE.items():
        name = name.replace(japanese, f" {english} ")
    return tuple(word.lower() for word in _WORD.findall(name))


def parse(name: str, without: frozenset[str] = frozenset()) -> Name:
    words = [word for word in _words(name) if word not in without]
    side = next((_SIDE_WORDS[word] for word in words if word in _SIDE_WORDS), "")
    return Name(side, "".join(w for w in words if w not in _SIDE_WORDS and w not in _PREFIXES))


def parse_all(names: Sequence[str]) -> list[Name]:
    """A word that is in nearly all names, or all over the body, is the character's own name."""
    uses: dict[str, list[str]] = {}
    for name in names:
        for word in set(_words(name)) - _SIDE_WORDS.keys():
            uses.setdefault(word, []).append("".join(_words(name)).replace(word, "", 1))
    most = max(0.75 * sum(map(bool, names)), 4)
    shared = frozenset(
        word
        for word, others in uses.items()
        if len(others) > most
        or (len(others) > 8 and all(re.search(region, " ".join(others)) for region in _REGIONS))
    )
    return [parse(name, shared - _TELLING) for name in names]


def leftness(name: str) -> int:
    """1 if a name says left, −1 if it says right, and 0 if it says both or neither."""
    return bool(_LEFT.search(name)) - bool(_RIGHT.search(name))


def is_head(name: Name) -> bool:
    return not name.side and name.part in ("head", "skull", "scull")


def is_extremity(part: str) -> bool:
    """Whether the `part` of a name speaks of a hand or a foot."""
    return bool(re.search("foot|ankle|paw|hoof|hand|wrist", part))


def is_twist(part: str) -> bool:
    return bool(re.search("twist|(arm|leg|thigh|calf|shin)roll", part))


def is_trimming(part: str) -> bool:
    """Whether the `part` of a name speaks of hair, clothes, a face or something carried."""
    return bool(_TRIMMING.search(part))


def finger(name: str) -> int | None:
    """0 for a thumb, up to 4 for a little finger."""
    if biped := re.search(r"(?i)finger ?([0-4])[0-9]?$", name):
        return int(biped[1]) if "bip" in name.lower() else None
    part = parse(name).part
    if "metacarpal" in part and "thumb" not in part:
        return None
    return next((number for word, number in FINGERS.items() if word in part), None)


def face_part(name: str) -> str | None:
    """Which of "jaw", "left eye" and "right eye" a joint is, if any."""
    side, part = parse(name)
    if side:
        return f"{side} eye" if re.fullmatch(EYE, part) else None
    return "jaw" if re.fullmatch(JAW, part) else None


def roles(names: list[str], parents: list[int], merits: Sequence[int] = ()) -> dict[str, int]:
    """The joint of each role that the names make plain. A limb's joints should hang in order.

    `merits` are 2 for a joint that has skin, 1 for one that only leads to some, and else 0.
    """
    parsed, found = parse_all(names), {}

    def best_first(joints: list[int]) -> list[int]:
        return sorted(joints, key=lambda joint: -merits[joint]) if merits else joints

    def matching(side: str, part: str) -> list[int]:
        joints = [
            joint
            for pattern in _PARTS[part]
            # Of several hips or shoulders, the last is where the limb swings.
            for joint, name in list(enumerate(parsed))[:: -1 if pattern in _VAGUE else 1]
            if name.side == side and re.fullmatch(pattern, name.part)
        ]
        # A surer name outranks a joint's own skin, as a twist bone may carry that for it.
        return sorted(joints, key=lambda joint: not merits[joint]) if merits else joints

    def hangs_from(joint: int, above: int) -> bool:
        while joint not in (above, -1):
            joint = parents[joint]
        return joint == above

    for side in SIDES:
        for upper, middle, end in LIMBS.values():
            pairs = [
                (a, b)
                for b in matching(side, middle)
                for a in matching(side, upper)
                if a != b and hangs_from(b, a)
            ]
            if merits and not any(merits[b] for _, b in pairs):  # the skin's bones may lie loose
                uppers, middles = (
                    [joint for joint in matching(side, part) if merits[joint] > 1]
                    for part in (upper, middle)
                )
                pairs = [(a, b) for a in uppers for b in middles if not hangs_from(a, b)] or pairs
            if pairs:
                found[f"{side} {upper}"], found[f"{side} {middle}"] = pairs[0]
                for joint in [j for j in matching(side, end) if hangs_from(j, pairs[0][1])][:1]:
                    found[f"{side} {end}"] = joint
    heads = best_first([joint for joint, name in enumerate(parsed) if is_head(name)])
    return found | ({"head": heads[0]} if heads else {})


def spoken(name: str) -> str:
    """As a person would say it: "left knee" for "mixamorig:LeftKnee"."""
    side, part = parse(name)
    return f"{side} {part}".strip() if part and name.isascii() else name

"""What joints' names say, in the styles of Mixamo, CMU, Unreal, Rigify, VRM and Biped."""

import re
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
_SIDE_WORDS = {"l": "left", "left": "left", "r": "right", "right": "right"}
_FRONT, _BACK = "(front|fore)", "(back|hind|rear)?"
_PARTS = {  # for each, patterns from the surest down
    "upper arm": (f"(up|upper)arm|humerus|{_FRONT}(up|upper)leg", "arm", "shldr|shoulder"),
    "forearm": (f"(fore|low|lo|lower)arm|radius|elbow|{_FRONT}(low|lower)leg",),
    "hand": (f"hand|wrist|{_FRONT}(foot|paw)",),
    "thigh": (f"{_BACK}((up|upper)leg|thigh|femur)", "hip"),
    "shin": (f"{_BACK}((low|lo|lower)leg|shin|calf|knee|tibia)", "leg"),
    "foot": (f"{_BACK}(foot|ankle|paw)",),
}
_VAGUE = ("hip", "shldr|shoulder")


class Name(NamedTuple):
    """A joint's name, split into its side and its body part."""

    side: str
    part: str  # its other words run together, without numbers or a rig's prefix


def parse(name: str) -> Name:
    words = [word.lower() for word in _WORD.findall(name.rsplit(":", 1)[-1].rsplit("|", 1)[-1])]
    side = next((_SIDE_WORDS[word] for word in words if word in _SIDE_WORDS), "")
    return Name(side, "".join(w for w in words if w not in _SIDE_WORDS and w not in _PREFIXES))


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


def roles(names: list[str], parents: list[int]) -> dict[str, int]:
    """The joint of each role that the names make plain. A limb's joints must hang in order."""
    parsed, found = [parse(name) for name in names], {}

    def matching(side: str, part: str) -> list[int]:
        return [
            joint
            for pattern in _PARTS[part]
            # Of several hips or shoulders, the last is where the limb swings.
            for joint, name in list(enumerate(parsed))[:: -1 if pattern in _VAGUE else 1]
            if name.side == side and re.fullmatch(pattern, name.part)
        ]

    def hangs_from(joint: int, above: int) -> bool:
        while joint > above:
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
            if pairs:
                found[f"{side} {upper}"], found[f"{side} {middle}"] = pairs[0]
                for joint in [j for j in matching(side, end) if hangs_from(j, pairs[0][1])][:1]:
                    found[f"{side} {end}"] = joint
    heads = [joint for joint, name in enumerate(parsed) if name == ("", "head")]
    return found | ({"head": heads[0]} if heads else {})


def spoken(name: str) -> str:
    """As a person would say it: "left knee" for "mixamorig:LeftKnee"."""
    side, part = parse(name)
    return f"{side} {part}".strip() if part and name.isascii() else name

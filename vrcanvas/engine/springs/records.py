"""What a project keeps of each character's springs, and the operations that change it."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from vrcanvas.document.history import Project
from vrcanvas.document.tables import Table, require
from vrcanvas.motion.skeleton import Skeleton

MOST_GRAVITY, THICKEST = 2.0, 0.2


class SpringChain(NamedTuple):
    """A joint that has been made springy, with all that hangs from it."""

    joint: str
    stiffness: float = 0.55  # from 0 to 1, as is `damping`
    damping: float = 0.5
    gravity: float = 0.3  # as a share of the earth's, on a character of a person's size
    thickness: float = 0.02  # as a share of the skeleton's size


class SpringSettings(NamedTuple):
    """All that the user has chosen for one character's springs."""

    own: bool = True  # whether those that its file declares are on
    chains: tuple[SpringChain, ...] = ()


UNTOUCHED = SpringSettings()
SettingsByCharacter = Mapping[str, SpringSettings]


def _checked(settings: SpringSettings) -> SpringSettings:
    for chain in settings.chains:
        limits = zip(chain[1:], (1.0, 1.0, MOST_GRAVITY, THICKEST), strict=True)
        require(all(0 <= value <= most for value, most in limits), "a spring is out of range")
    return settings


SPRINGS = Table("springs", str, SpringSettings, checked=_checked)  # by `character_of`


def character_of(skeleton: Skeleton) -> str:
    """The same for all clips of a model at any size, or of captures that have the same joints."""
    if skeleton.model:
        return skeleton.model.checksum
    return hashlib.sha1(repr((skeleton.names, skeleton.parents.tolist())).encode()).hexdigest()


def settings_of(every: SettingsByCharacter, skeleton: Skeleton) -> SpringSettings:
    return every.get(character_of(skeleton), UNTOUCHED) if every else UNTOUCHED


def _change(
    project: Project, name: str, skeleton: Skeleton, group: object = None, **fields: object
) -> None:
    before = settings_of(project.document[SPRINGS], skeleton)
    if (after := _checked(before._replace(**fields))) != before:  # type: ignore[arg-type]
        change = SPRINGS.change(character_of(skeleton), None if after == UNTOUCHED else after)
        project.command(name, [change], group)


def switch_own(project: Project, skeleton: Skeleton, on: bool) -> None:
    _change(project, f"turn springs {'on' if on else 'off'}", skeleton, own=on)


def set_chain(
    project: Project, skeleton: Skeleton, chain: SpringChain, group: object = None
) -> None:
    """Add it, or change the one that begins at its joint."""
    chains = {each.joint: each for each in settings_of(project.document[SPRINGS], skeleton).chains}
    name = "change a springy chain" if chain.joint in chains else "make a chain springy"
    _change(project, name, skeleton, group, chains=tuple((chains | {chain.joint: chain}).values()))


def remove_chain(project: Project, skeleton: Skeleton, joint: str) -> None:
    chains = settings_of(project.document[SPRINGS], skeleton).chains
    kept = tuple(chain for chain in chains if chain.joint != joint)
    _change(project, "remove a springy chain", skeleton, chains=kept)

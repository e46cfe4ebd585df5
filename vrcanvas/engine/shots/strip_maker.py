"""What a source must say for strips to refer to its motions."""

from typing import Any, NamedTuple

from vrcanvas.document.tables import Change
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.motion_order import MotionOrder
from vrcanvas.engine.shots.lanes import Strip
from vrcanvas.engine.tracks.rig import Rig


class StripEdit(NamedTuple):
    """A strip as it is to be, with whatever else must change in the same undo step."""

    strip: Strip
    changes: tuple[Change, ...] = ()


class StripMaker:
    """The base of those. A strip's `kind` is the name of its source."""

    label: str  # what such a strip is called, such as "Gait"
    icon: str  # its name in Font Awesome 6
    tab: str  # where its source is edited

    def edition(self) -> object:
        """Changes whenever any order may have."""
        raise NotImplementedError

    def order(self, strip: Strip, rig: Rig, is_open: bool) -> MotionOrder | None:
        """None while something that it needs is being made, or if it `lacks` something."""
        raise NotImplementedError

    def lacks(self, strip: Strip) -> str:
        """What it refers to, if that is gone: "its curves", say."""
        return ""

    def misfit(self, rig: Rig) -> str:
        """Why a body cannot play any such strip, if it cannot."""
        return ""

    def keys(self, strip: Strip, notes: Any) -> dict[int, float]:
        """Its instrument's own keys, with their times in its source. `notes` are its job's."""
        return {}

    def with_key_at(self, strip: Strip, notes: Any, key: int, time: float) -> list[Change]:
        """The changes that move one of those."""
        return []

    def name(self, strip: Strip) -> str:
        return self.label

    def of_performer(self, performer: int, choice: SourceChoice) -> StripEdit:
        """A strip of what they are playing. Its lane and its time are filled in later.

        Raises a UserError if there is nothing to refer to yet.
        """
        raise NotImplementedError

    def presets(self, performer: int, choice: SourceChoice) -> dict[str, StripEdit]:
        """Strips that need nothing to have been made first, by their names."""
        return {}

    def opened(self, strip: Strip, choice: SourceChoice) -> tuple[StripEdit, SourceChoice]:
        """Put its source in the instrument's hands. Also returns its performer's new choice."""
        raise NotImplementedError

    def closed(self, strip: Strip, choice: SourceChoice) -> StripEdit:
        """Take back what the instrument now has, if the strip keeps that for itself."""
        return StripEdit(strip)

"""Times of a shot, as they are shown and as they may be typed."""

import math
import re

from vrcanvas.editor.ui import quantities, theme
from vrcanvas.editor.ui.values import LABEL_SHARE
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.shots.lanes import LONGEST
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError

_TIMECODE = re.compile(r"\s*(?:(?:(\d+):)?(\d+):)?(\d+)[:;](\d+)\s*")
_FRAMES = re.compile(r"\s*([-+]?\d+(?:[.,]\d*)?)\s*(?:f|frames?)?\s*", re.IGNORECASE)


def clock(seconds: float, places: int = 0) -> str:
    """Minutes and seconds, with so many decimal places."""
    minutes, rest = divmod(round(seconds, places), 60)
    width = len("00.") + places if places else len("00")
    return f"{minutes:.0f}:{rest:0{width}.{places}f}"


def timecode(time: float, fps: float, is_short: bool = False) -> str:
    """Hours, minutes, seconds and frames. At 29.97 it drops no frame, so it lags a clock."""
    frames = round(time * fps)
    seconds, frame = divmod(abs(frames), max(round(fps), 1))
    minutes, second = divmod(seconds, 60)
    hours = "" if is_short and minutes < 60 else f"{minutes // 60:02}:"
    return f"{'-' * (frames < 0)}{hours}{minutes % 60:02}:{second:02}:{frame:02}"


def shown(time: float, fps: float, as_timecode: bool) -> str:
    return timecode(time, fps) if as_timecode else str(round(time * fps))


def parsed(text: str, label: str, fps: float) -> float:
    """Seconds, from frames such as 48, a timecode such as 2:12, or a time such as 1.5 s."""
    if match := _TIMECODE.fullmatch(text):
        hours, minutes, seconds, frames = (int(part[:9] or 0) for part in match.groups(""))
        if frames >= round(fps):
            raise UserError(f"{label} cannot be {text.strip()}; a second has {round(fps)} frames.")
        time = (((hours * 60 + minutes) * 60 + seconds) * round(fps) + frames) / fps
    elif match := _FRAMES.fullmatch(text):
        time = float(match[1].replace(",", ".")) / fps
    else:
        return quantities.parse(text, label, -LONGEST, LONGEST, "s")
    if not (math.isfinite(time) and abs(time) <= LONGEST):
        raise UserError(f"{label} cannot be {text.strip()}; a shot lasts 24 hours at most.")
    return time


def field(
    ui: Ui, workspace: Workspace, name: str, label: str, text: str, fps: float, width: float = 0.0
) -> float | None:
    """With a `width` it has no label beside it. Returns a time that has been typed."""
    if not width:
        ui.label(label, round(ui.width * LABEL_SHARE), theme.QUIET)
        ui.beside()
    hint = "Type frames such as 48, a timecode such as 2:12, or seconds such as 1.5 s"
    if (typed := ui.entry(name, text, hint=hint, width=width)) is None:
        return None
    try:
        return parsed(typed, label, fps)
    except UserError as error:
        workspace.tell(str(error), is_error=True)
        return None

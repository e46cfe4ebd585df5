"""Adjustable values, and those of them that are no one instrument's."""

import enum
import math
import re
from dataclasses import dataclass

from vrcanvas import settings
from vrcanvas.errors import UserError

Value = bool | float | str
_SWITCH = {"true": True, "#t": True, "1": True, "on": True, "yes": True}
_SWITCH |= dict.fromkeys(("false", "#f", "0", "off", "no"), False)


class Scope(enum.Enum):
    """Where a parameter's value is saved, and whether changing it can be undone."""

    EDIT = enum.auto()  # saved in the project, and undone
    PROJECT = enum.auto()  # saved in the project
    PERSON = enum.auto()  # saved in the user's settings.prc


@dataclass(frozen=True)
class Parameter:
    """A number if it has a range, a choice if it has choices, and otherwise a switch."""

    address: str
    label: str
    scope: Scope
    range: tuple[float, float, float] | None = None  # lowest, highest, step
    unit: str = ""
    choices: tuple[str, ...] = ()
    default: Value | None = None  # for one that has no line in the settings.prc that ships

    @property
    def setting(self) -> str:
        return settings.PREFIX + self.address.strip("/").replace("/", "-")

    def parse(self, text: str, given_as: str | None = None) -> Value:
        text = text.strip().lower()
        if self.range:
            try:
                number = float(text.replace(",", "."))
            except ValueError:
                number = math.nan
            if self.range[0] <= number <= self.range[1]:
                return number
            allowed = f"a number from {self.range[0]:g} to {self.range[1]:g}"
        elif text in (self.choices or _SWITCH):
            return text if self.choices else _SWITCH[text]
        else:
            allowed = ", ".join(self.choices) or "true or false"
        raise UserError(f"{given_as or self.setting} cannot be '{text}'; use {allowed}")


BLEND = Parameter("/splice/blend", "Blend at joins", Scope.EDIT, (0, 2, 0.05), "s")
SPEED = Parameter("/playback/speed", "Playback speed", Scope.PROJECT, (0.1, 2, 0.05), "×")
LOOP = Parameter("/playback/loop", "Loop", Scope.PROJECT)
FOLLOW = Parameter("/stage/follow", "Follow at a desk", Scope.PROJECT)
CARRY_ON = Parameter("/playback/carry-on", "Carry on", Scope.PROJECT)
SEED = Parameter("/playback/seed", "Seed for chance", Scope.EDIT, (0, 99, 1))
STAY = Parameter("/stage/turn-back", "Turn back at edge", Scope.PROJECT)
ONION = Parameter("/stage/onion-skins", "Onion skins", Scope.PROJECT)
LEFT_HANDED = Parameter("/hands/left-handed", "Left-handed", Scope.PERSON)
HAPTICS = Parameter("/hands/haptics", "Haptics", Scope.PERSON)
SEATED = Parameter("/room/seated", "Seated", Scope.PERSON)
STEADY = Parameter("/hands/steady", "Steady controllers", Scope.PERSON)
BINDINGS = Parameter("/hands/labels", "Labels on controllers", Scope.PERSON)
SYSTEM_DIALOGS = Parameter("/files/system-dialogs", "System file dialogs", Scope.PERSON)
TIMINGS = Parameter("/room/timings", "Frame times", Scope.PERSON)
TOUR = Parameter("/room/tour", "Tour at the start", Scope.PERSON)
_SIZES = ("auto", "1", "1.25", "1.5", "2", "3")
PANEL_SIZE = Parameter("/room/panel-size", "Size of panels", Scope.PERSON, choices=_SIZES)
BODIES = Parameter("/stage/live-bodies", "VMC bodies perform", Scope.PROJECT)
_UNITS = ("auto", "m", "dm", "cm", "mm", "in", "ft", "cmu")
SOURCE_UNITS = Parameter("/source/units", "Units of opened files", Scope.PROJECT, choices=_UNITS)
SOURCE_UP = Parameter("/source/up", "Their up axis", Scope.PROJECT, choices=("auto", "y", "z", "x"))
_OWN = (LEFT_HANDED, SEATED, HAPTICS, BINDINGS, TIMINGS, PANEL_SIZE, SYSTEM_DIALOGS)
GENERAL = (BLEND, SPEED, SOURCE_UNITS, SOURCE_UP, LOOP, FOLLOW, STAY, *_OWN)
EXPORT_WHAT = Parameter("/export/what", "What", Scope.PROJECT, choices=("clip", "clips", "stage"))
_RATES = ("same", "23.976", "24", "25", "29.97", "30", "60")
EXPORT_FPS = Parameter("/export/fps", "Frames a second", Scope.PROJECT, choices=_RATES)
EXPORT_UNITS = Parameter(
    "/export/units", "Units (BVH)", Scope.PROJECT, choices=("same", "m", "cm", "mm", "in")
)
EXPORT_UP = Parameter("/export/up", "Up axis (BVH)", Scope.PROJECT, choices=("same", "y", "z"))
EXPORT_REDUCE = Parameter(
    "/export/reduce", "Drop keys within (GLB)", Scope.PROJECT, (0, 10, 0.5), "mm"
)
EXPORT_IN_PLACE = Parameter("/export/in-place", "In place", Scope.PROJECT)
EXPORT_ROOT_MOTION = Parameter("/export/root-motion", "Root motion", Scope.PROJECT)
EXPORT_LOCK = Parameter("/export/lock-feet", "Lock feet", Scope.PROJECT)
_PICTURE_SIZES = ("960x540", "1280x720", "1920x1080", "3840x2160")
EXPORT_SIZE = Parameter("/export/size", "Size", Scope.PROJECT, choices=_PICTURE_SIZES)
EXPORT_ALPHA = Parameter("/export/alpha", "Transparent", Scope.PROJECT)
EXPORT_STRINGS = Parameter("/export/strings", "Strings and bars", Scope.PROJECT)
EXPORTING = (
    EXPORT_WHAT,
    EXPORT_FPS,
    EXPORT_UNITS,
    EXPORT_UP,
    EXPORT_REDUCE,
    EXPORT_IN_PLACE,
    EXPORT_ROOT_MOTION,
    EXPORT_LOCK,
    EXPORT_SIZE,
    EXPORT_ALPHA,
    EXPORT_STRINGS,
)
TEMPO = Parameter("/record/tempo", "Tempo", Scope.PROJECT, (30, 240, 1), "bpm")
COUNT_IN = Parameter("/record/count-in", "Count-in", Scope.PROJECT, (0, 8, 1), "beats")
METRONOME = Parameter("/record/metronome", "Click (metronome)", Scope.PROJECT)
HALF_SPEED = Parameter("/record/half-speed", "Half speed", Scope.PROJECT)
PUNCH = Parameter("/record/punch", "Punch", Scope.PROJECT)
RECORDING = (TEMPO, COUNT_IN, METRONOME, HALF_SPEED, PUNCH)
TIMECODE = Parameter("/shot/timecode", "Timecode", Scope.PROJECT)
SNAP = Parameter("/shot/snap", "Snap", Scope.PROJECT)
RIPPLE = Parameter("/shot/ripple", "Ripple", Scope.PROJECT, choices=("off", "performer", "shot"))
EDGE_DRAG = Parameter("/shot/drag", "A drag", Scope.PROJECT, choices=("trim", "stretch", "slip"))
FOOT_BARS = Parameter("/shot/foot-bars", "Foot contacts", Scope.PROJECT)
KEY_EASE = Parameter(
    "/shot/ease", "New keys", Scope.PROJECT, choices=("smooth", "linear", "stepped")
)
WHOLE_POSE = Parameter("/shot/whole-pose", "Key the whole pose", Scope.PROJECT)
JOINT_LIMITS = Parameter("/shot/joint-limits", "Joint limits", Scope.PROJECT)
TRAIL = Parameter("/shot/trail", "Trail", Scope.PROJECT)
EDITING = (TIMECODE, SNAP, RIPPLE, EDGE_DRAG, FOOT_BARS, KEY_EASE, WHOLE_POSE, JOINT_LIMITS, TRAIL)
LEVEL = Parameter("/light/level", "Key light", Scope.EDIT, (0, 2, 0.05))
HUE = Parameter("/light/hue", "Hue", Scope.EDIT, (0, 360, 5), "°")
SATURATION = Parameter("/light/saturation", "Saturation", Scope.EDIT, (0, 1, 0.02))
LAMP_AROUND = Parameter("/light/around", "Lamp around", Scope.EDIT, (-180, 180, 2), "°")
LAMP_HEIGHT = Parameter("/light/height", "Lamp height", Scope.EDIT, (10, 86, 2), "°")
FILL = Parameter("/light/fill", "Fill light", Scope.EDIT, (0, 3, 0.05))
WASH = Parameter("/light/backdrop", "Backdrop light", Scope.EDIT, (0, 3, 0.05))
POOL = Parameter("/light/pool", "Pool of light", Scope.EDIT, (0.5, 8, 0.1), "m")
_BACKDROPS = ("curtain", "black", "day", "dusk", "night", "shadow", "green", "blue")
BACKDROP = Parameter("/stage/backdrop", "Backdrop", Scope.EDIT, choices=_BACKDROPS)
LIGHTS = (LEVEL, FILL, HUE, SATURATION, LAMP_AROUND, LAMP_HEIGHT, WASH, POOL)
CAMERA = Parameter("/camera/mode", "Camera", Scope.EDIT, choices=("fixed", "following", "hand"))
SHOT = (
    Parameter("/camera/around", "Around", Scope.EDIT, (-180, 180, 2), "°"),
    Parameter("/camera/height", "Height", Scope.EDIT, (0.2, 8, 0.1), "m"),
    Parameter("/camera/distance", "Distance", Scope.EDIT, (0.5, 15, 0.1), "m"),
    Parameter("/camera/across", "Aim across", Scope.EDIT, (-6, 6, 0.1), "m"),
    Parameter("/camera/upstage", "Aim upstage", Scope.EDIT, (-6, 6, 0.1), "m"),
    Parameter("/camera/aim", "Aim height", Scope.EDIT, (0, 4, 0.05), "m"),
    Parameter("/camera/view", "Angle of view", Scope.EDIT, (8, 90, 0.5), "°"),
)
LOOK = (BACKDROP, *LIGHTS, CAMERA, *SHOT)
STRINGS = Parameter("/stage/strings", "Show strings and bars", Scope.EDIT)
LOUDNESS = Parameter("/sound/level", "Sound level", Scope.PROJECT, (0, 1, 0.02))
PANIC_TIME = Parameter("/show/panic-time", "A panic takes", Scope.PROJECT, (0, 10, 0.1), "s")
DOUBLE_GO = Parameter("/show/double-go", "Least between GOs", Scope.PROJECT, (0, 3, 0.05), "s")
VOLUME = (
    Parameter("/volume/across", "Volume across", Scope.PROJECT, (-8, 8, 0.05), "m"),
    Parameter("/volume/upstage", "Volume upstage", Scope.PROJECT, (-8, 8, 0.05), "m"),
    Parameter("/volume/up", "Volume up", Scope.PROJECT, (-1, 4, 0.05), "m"),
    Parameter("/volume/turn", "Volume turn", Scope.PROJECT, (-180, 180, 5), "°"),
    Parameter("/volume/width", "Volume width", Scope.PROJECT, (0.5, 16, 0.1), "m"),
)
VOLUME_FOLLOWS = Parameter("/volume/follow", "Volume follows", Scope.PROJECT)
SHOWING = (*LOOK, STRINGS, LOUDNESS, PANIC_TIME, DOUBLE_GO, *VOLUME, VOLUME_FOLLOWS)
# These answer over OSC, and so keep their addresses for ever.
PUBLIC = (SPEED, LOOP, CARRY_ON, SEED, BLEND, FOLLOW, STAY, ONION, BODIES, *RECORDING, *SHOWING)
PRIVATE = (*GENERAL, *EDITING, *EXPORTING, STEADY, TOUR)


PERFORMER_ADDRESS = re.compile(
    r"(?s)/performer/([0-9]+)/(shape|expression|gaze|life|reaction)/(.*)"
)
LIFE, REACTION = "life", "reaction"
AHEAD, AT_THE_CAMERA, AT_A_PERFORMER, AT_A_POINT = EYES = ("ahead", "camera", "performer", "point")
_AMOUNTS = {
    "blinks": "Blinks",
    "breath": "Breathing",
    "glances": "Eye movements",
    "shifts": "Weight shifts",
}


def of_a_performer(performer: int, kind: str, name: str) -> Parameter:
    """One of their face's sliders, their life's, or a reaction. It has no setting, and starts off.

    Raises KeyError for a part of life that there is not.
    """
    address = f"/performer/{performer}/{kind}/{name}"
    if kind == "gaze":
        return Parameter(address, f"Look {name}", Scope.EDIT, (-90, 90, 1), "°")
    if kind == REACTION:
        return Parameter(address, name, Scope.EDIT)
    if kind != LIFE:
        return Parameter(address, name, Scope.EDIT, (0, 1, 0.05))
    if name == "eyes":
        return Parameter(address, "Eyes look at", Scope.EDIT, choices=EYES, default=AHEAD)
    if name == "head":
        return Parameter(address, "Head turns too", Scope.EDIT, (0, 1, 0.05))
    return Parameter(address, _AMOUNTS[name], Scope.EDIT, (0, 2, 0.05))


def amounts_of_life(performer: int) -> list[Parameter]:
    return [of_a_performer(performer, LIFE, name) for name in _AMOUNTS]

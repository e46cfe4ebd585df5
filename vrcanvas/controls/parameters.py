"""The registry of adjustable values. Panels and settings are made from it."""

import enum
import math
import re
from collections.abc import Mapping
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
FALLOFF = Parameter("/canvas/falloff", "Falloff", Scope.PROJECT, (0.05, 3, 0.05), "s")
SPACE_RADIAL = Parameter("/space/radial-basis", "Radial basis", Scope.EDIT)
SPACE_POWER = Parameter("/space/power", "Pose blend power", Scope.EDIT, (1, 8, 0.25))
LEFT_HANDED = Parameter("/hands/left-handed", "Left-handed", Scope.PERSON)
HAPTICS = Parameter("/hands/haptics", "Haptics", Scope.PERSON)
SEATED = Parameter("/room/seated", "Seated", Scope.PERSON)
STEADY = Parameter("/hands/steady", "Steady controllers", Scope.PERSON)
BINDINGS = Parameter("/hands/labels", "Labels on controllers", Scope.PERSON)
TIMINGS = Parameter("/room/timings", "Frame times (F3)", Scope.PERSON)
TOUR = Parameter("/room/tour", "Tour at the start", Scope.PERSON)
BODIES = Parameter("/stage/live-bodies", "VMC bodies perform", Scope.PROJECT)
_UNITS = ("auto", "m", "dm", "cm", "mm", "in", "ft", "cmu")
SOURCE_UNITS = Parameter("/source/units", "Units of opened files", Scope.PROJECT, choices=_UNITS)
SOURCE_UP = Parameter("/source/up", "Their up axis", Scope.PROJECT, choices=("auto", "y", "z", "x"))
_OWN = (LEFT_HANDED, SEATED, HAPTICS, BINDINGS, TIMINGS)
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
EXPORT_LOCK = Parameter("/export/lock-feet", "Lock feet", Scope.PROJECT)
EXPORTING = (
    EXPORT_WHAT,
    EXPORT_FPS,
    EXPORT_UNITS,
    EXPORT_UP,
    EXPORT_REDUCE,
    EXPORT_IN_PLACE,
    EXPORT_LOCK,
)
TEMPO = Parameter("/record/tempo", "Tempo", Scope.PROJECT, (30, 240, 1), "bpm")
COUNT_IN = Parameter("/record/count-in", "Count-in", Scope.PROJECT, (0, 8, 1), "beats")
METRONOME = Parameter("/record/metronome", "Click (metronome)", Scope.PROJECT)
HALF_SPEED = Parameter("/record/half-speed", "Half speed", Scope.PROJECT)
PUNCH = Parameter("/record/punch", "Punch", Scope.PROJECT)
LATCH = Parameter("/puppet/latch", "Latch", Scope.PROJECT)
GAIN = Parameter("/puppet/gain", "Gain of every joint", Scope.PROJECT, (0, 3, 0.05), "×")
VISCOSITY = Parameter("/puppet/viscosity", "More viscosity", Scope.PROJECT, (0, 0.5, 0.01), "s")
SPRINGS = Parameter("/puppet/springs", "Springs", Scope.PROJECT)
LEAPS = Parameter("/puppet/leaps", "Leaps", Scope.PROJECT)
MOUSE_PLAYS = Parameter(
    "/puppet/mouse", "The mouse plays", Scope.PROJECT, choices=("opposite", "same", "left", "right")
)
TRACKING = (TEMPO, COUNT_IN, GAIN, VISCOSITY, METRONOME, HALF_SPEED, PUNCH, LATCH, SPRINGS, LEAPS)
WEIGHT = Parameter("/marionette/weight", "Puppet's weight", Scope.PROJECT, (0.2, 4, 0.1), "×")
GRAVITY = Parameter("/marionette/gravity", "Gravity", Scope.PROJECT, (0, 25, 0.1), "m/s²")
DAMPING = Parameter("/marionette/damping", "Damping", Scope.PROJECT, (0, 4, 0.1), "×")
STIFFNESS = Parameter("/marionette/stiffness", "Joint stiffness", Scope.PROJECT, (0, 10, 0.1), "×")
LED = Parameter("/marionette/follow", "Follow the other tracks", Scope.PROJECT, (0, 1, 0.05))
FEEL = (WEIGHT, GRAVITY, DAMPING, STIFFNESS)
AUTHORING = Parameter("/guide/author", "Author", Scope.PROJECT)
PREVIEW = Parameter("/guide/preview", "Preview", Scope.PROJECT)
ANGLE_WEIGHT = Parameter("/guide/angle-weight", "Weight of angle", Scope.PROJECT, (0, 2, 0.05))
LENGTH_WEIGHT = Parameter("/guide/length-weight", "Weight of length", Scope.PROJECT, (0, 2, 0.05))
LOOK_AHEAD = Parameter("/guide/look-ahead", "Look ahead", Scope.PROJECT, (1, 4, 1), "actions")
FROM_CANVAS = Parameter("/guide/canvas", "Use canvas", Scope.EDIT)
GUIDING = (AUTHORING, PREVIEW, ANGLE_WEIGHT, LENGTH_WEIGHT, LOOK_AHEAD)
SLOT = Parameter("/sketch/slot", "Slots of", Scope.EDIT, (0.5, 10, 0.1), "s")
SWING = Parameter("/sketch/swing", "A swing takes", Scope.EDIT, (0.3, 4, 0.05), "s")
PATH_SPEED = Parameter("/sketch/speed", "Path speed", Scope.EDIT, (0.1, 5, 0.05), "m/s")
SKETCHING = (SLOT, SWING, PATH_SPEED)
GAIT = Parameter("/gait/gait", "Gait", Scope.EDIT, (0, 20, 0.1))
PACE = Parameter("/gait/speed", "Speed", Scope.EDIT, (0, 2, 0.02))
HEAVINESS = Parameter("/gait/weight", "Weight", Scope.EDIT, (-50, 50, 1))
AGE = Parameter("/gait/age", "Age", Scope.EDIT, (-50, 50, 1))
DANGER = Parameter("/gait/danger", "Danger", Scope.EDIT, (-50, 50, 1))
STEER = Parameter("/gait/steer", "Steer", Scope.PROJECT, (-1, 1, 0.05))
CYCLE_FRAMES = Parameter("/gait/frames", "Frames a cycle", Scope.EDIT, (0, 240, 1))
CYCLE_RATE = Parameter(
    "/gait/fps", "Frames a second", Scope.EDIT, choices=("24", "25", "30", "60", "120")
)
BY_SPEED = Parameter("/gait/by-speed", "By speed", Scope.EDIT)
GALLOP = Parameter("/gait/gallop", "Gallop", Scope.EDIT, choices=("auto", "transverse", "rotary"))
LEAD = Parameter("/gait/lead", "Leading leg", Scope.EDIT, choices=("auto", "left", "right"))
VARIETY = Parameter("/gait/variety", "Variety of a herd", Scope.EDIT, (0, 1, 0.05))
DESIGN = (GAIT, PACE, HEAVINESS, AGE, DANGER, CYCLE_FRAMES, CYCLE_RATE, BY_SPEED, GALLOP, LEAD)
TREADMILL = Parameter("/gait/treadmill", "Treadmill", Scope.PROJECT)
GAIT_VIEW = Parameter("/gait/view", "View", Scope.PROJECT, choices=("skin", "rig", "lights"))
JOINT_SIZE = Parameter("/gait/joint-size", "Joint size", Scope.PROJECT, (0.2, 3, 0.1), "×")
BONE_SIZE = Parameter("/gait/bone-size", "Bone size", Scope.PROJECT, (0.2, 3, 0.1), "×")
PICTURE_HEIGHT = Parameter("/gait/picture-height", "Height", Scope.EDIT, (0.3, 5, 0.02), "m")
PICTURE_ALONG = Parameter("/gait/picture-along", "Along", Scope.EDIT, (-2, 2, 0.02), "m")
PICTURE_UP = Parameter("/gait/picture-up", "Up", Scope.EDIT, (-1.5, 1.5, 0.02), "m")
PICTURE_MIRROR = Parameter("/gait/picture-mirror", "Mirror", Scope.EDIT)
PICTURE = (PICTURE_HEIGHT, PICTURE_ALONG, PICTURE_UP)
_GAIT_TOOLS = (TREADMILL, GAIT_VIEW, JOINT_SIZE, BONE_SIZE, *PICTURE, PICTURE_MIRROR)
LEVEL = Parameter("/light/level", "Key light", Scope.PROJECT, (0, 2, 0.05))
HUE = Parameter("/light/hue", "Hue", Scope.PROJECT, (0, 360, 5), "°")
SATURATION = Parameter("/light/saturation", "Saturation", Scope.PROJECT, (0, 1, 0.02))
LAMP_AROUND = Parameter("/light/around", "Lamp around", Scope.PROJECT, (-180, 180, 2), "°")
LAMP_HEIGHT = Parameter("/light/height", "Lamp height", Scope.PROJECT, (10, 86, 2), "°")
FILL = Parameter("/light/fill", "Fill light", Scope.PROJECT, (0, 3, 0.05))
WASH = Parameter("/light/backdrop", "Backdrop light", Scope.PROJECT, (0, 3, 0.05))
POOL = Parameter("/light/pool", "Pool of light", Scope.PROJECT, (0.5, 8, 0.1), "m")
_BACKDROPS = ("curtain", "black", "day", "dusk", "night", "shadow", "green", "blue")
BACKDROP = Parameter("/stage/backdrop", "Backdrop", Scope.PROJECT, choices=_BACKDROPS)
LIGHTS = (LEVEL, FILL, HUE, SATURATION, LAMP_AROUND, LAMP_HEIGHT, WASH, POOL)
CAMERA = Parameter("/camera/mode", "Camera", Scope.PROJECT, choices=("fixed", "following", "hand"))
SHOT = (
    Parameter("/camera/around", "Around", Scope.PROJECT, (-180, 180, 2), "°"),
    Parameter("/camera/height", "Height", Scope.PROJECT, (0.2, 8, 0.1), "m"),
    Parameter("/camera/distance", "Distance", Scope.PROJECT, (0.5, 15, 0.1), "m"),
    Parameter("/camera/across", "Aim across", Scope.PROJECT, (-6, 6, 0.1), "m"),
    Parameter("/camera/upstage", "Aim upstage", Scope.PROJECT, (-6, 6, 0.1), "m"),
    Parameter("/camera/aim", "Aim height", Scope.PROJECT, (0, 4, 0.05), "m"),
    Parameter("/camera/view", "Angle of view", Scope.PROJECT, (8, 90, 0.5), "°"),
)
LOOK = (BACKDROP, *LIGHTS, CAMERA, *SHOT)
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
SHOWING = (*LOOK, LOUDNESS, PANIC_TIME, DOUBLE_GO, *VOLUME, VOLUME_FOLLOWS)
# These answer over OSC, and so keep their addresses for ever.
PUBLIC = (
    SPEED,
    LOOP,
    CARRY_ON,
    SEED,
    BLEND,
    FOLLOW,
    STAY,
    ONION,
    BODIES,
    SPACE_RADIAL,
    SPACE_POWER,
    *TRACKING,
    *FEEL,
    LED,
    *GUIDING,
    *DESIGN,
    STEER,
    VARIETY,
    *SHOWING,
)
_PRIVATE = (*SKETCHING, *_GAIT_TOOLS, FALLOFF, STEADY, MOUSE_PLAYS, FROM_CANVAS, TOUR)
REGISTRY = tuple(dict.fromkeys((*GENERAL, *EXPORTING, *PUBLIC, *_PRIVATE)))
_BY_ADDRESS = {parameter.address: parameter for parameter in REGISTRY}


def shape(performer: int, name: str) -> Parameter:
    """One morph target of one performer. It has no setting, and starts at zero."""
    return Parameter(f"/performer/{performer}/shape/{name}", name, Scope.EDIT, (0, 1, 0.05))


def at(address: str) -> Parameter:
    if named := re.fullmatch(r"(?s)/performer/([0-9]+)/shape/(.*)", address):
        return shape(int(named[1]), named[2])
    return _BY_ADDRESS[address]


def user_settings() -> dict[str, str]:
    """The defaults under the user's own file, checked."""
    path = settings.user_file()
    for line, name, value in settings.entries(path):
        try:
            defaults({name: value})
        except UserError as error:
            raise UserError(f"{path}: line {line}: {error}") from None
    return settings.read(path)


def defaults(given: Mapping[str, str]) -> dict[str, Value]:
    """Every parameter's value by address, from settings and else from those that ship."""
    known = [name for name in settings.read() if name.startswith(settings.PREFIX)]
    for name in given:
        if name.startswith(settings.PREFIX) and name not in known:
            raise UserError(f"there is no setting {name}; there are {', '.join(known)}")
    merged = settings.read() | dict(given)
    return {parameter.address: parameter.parse(merged[parameter.setting]) for parameter in REGISTRY}

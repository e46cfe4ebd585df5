"""`demo`: a short show, made from what is built in."""

import math
from argparse import Namespace
from itertools import count

from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.schema import SCHEMA
from vrcanvas.document import database
from vrcanvas.document.tables import Change
from vrcanvas.engine import scenery
from vrcanvas.engine.act import prepare
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.records import CHOICES, CLIPS, MOTIONS, PERFORMERS, PROPS, RIGS
from vrcanvas.engine.screen import Screen
from vrcanvas.engine.shots.lanes import MOTION, ShotLane, Strip
from vrcanvas.engine.shots.records import LANES, STRIPS
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.errors import UserError
from vrcanvas.files import is_project
from vrcanvas.instruments.gait.records import SHAPES
from vrcanvas.instruments.gait.shape import PRESETS
from vrcanvas.instruments.marionette import usual
from vrcanvas.instruments.marionette.records import STRINGINGS
from vrcanvas.instruments.marionette.source import armature_for
from vrcanvas.motion import builtin
from vrcanvas.motion.splice import splice
from vrcanvas.motion.stance import Stance
from vrcanvas.show import music_box
from vrcanvas.show.cue import (
    Cue,
    HandOver,
    PlayClip,
    PlaySound,
    PlayTracks,
    SetCast,
    SetScenery,
    SetValues,
)
from vrcanvas.show.records import AUDIO, CUES, SCREENS
from vrcanvas.show.show import HOME
from vrcanvas.writing import PROJECT

# The records' keys. Clips and cues come after them.
HERO, LEFT, RIGHT, LION, *HERD = range(1, 10)
STEPS, MUSIC, DANCE, STRINGS, DANCE_MOTION, SCREEN = range(10, 16)
EAST = math.pi / 2  # facing the audience's right
_HERD = (Stance(-2, 0), Stance(-4, 1.6), Stance(-4.4, -1.1), Stance(-6.3, 0.5), Stance(-6, 3))
_DANCE = ("left arm side", "right arm side", "left kick front", "right kick front", "wave")


def _set(group: str, **values: float | str) -> SetValues:
    named = ((PARAMETERS.at(f"/{group}/{n.replace('_', '-')}"), v) for n, v in values.items())
    return SetValues(
        tuple((parameter.address, parameter.parse(str(value))) for parameter, value in named)
    )


def _light(backdrop: str, /, **values: float) -> SetValues:
    return SetValues(_set("stage", backdrop=backdrop).values + _set("light", **values).values)


def _cues(clips: dict[str, int]) -> list[Cue]:
    alone, bare = SetCast(((HERO, Stance()),), HERO), SetScenery(())
    trio = (
        (HERO, Stance(0, -0.3)),
        (LEFT, Stance(-1.7, 0.7, 0.25)),
        (RIGHT, Stance(1.7, 0.7, -0.25)),
    )
    herd = tuple((key, mark._replace(heading=EAST)) for key, mark in zip(HERD, _HERD, strict=True))
    hunt = ((HERO, Stance(0.2, 0, EAST)), (LION, Stance(-4.2, 0.3, EAST)))
    cues = {
        ("1", "Curtain up", 3): (
            PlayClip((HERO,), clips["idle"]),
            alone,
            bare,
            _light(
                "curtain", level=1.15, fill=0.5, hue=35, saturation=0.35, pool=1.5, backdrop=1.2
            ),
            _set("camera", mode="fixed", around=0, height=1.4, distance=6.5, aim=1, view=30),
            PlaySound(MUSIC, "loop"),
        ),
        ("2", "Good evening", 3): (
            PlayClip((HERO,), clips["wave"]),
            _set("light", fill=0.9, pool=2.2),
            _set("camera", around=-14, distance=4.3, height=1.3, aim=1.05),
        ),
        ("3", "The company dances", 2): (
            HandOver((HERO, LEFT, RIGHT), "guide"),
            SetCast(trio, HERO),
            _set("light", level=1.3, hue=15, saturation=0.45, pool=3.4, backdrop=2.2),
            _set("camera", around=8, distance=7, height=1.9, aim=0.95),
        ),
        ("4", "On strings", 2): (
            PlayTracks(HERO, (DANCE,)),
            HandOver((HERO,), "track", STRINGS, clips["wave"]),
            SetCast(((HERO, Stance(0, -0.3)),), HERO),
            _set("marionette", follow=0.9),
            _light("night", level=1.2, hue=35, saturation=0.15, fill=0.7, pool=1.6, backdrop=1),
            _set("camera", around=16, distance=7.4, height=1.3, aim=1.6),
        ),
        ("5", "A shadow follows", 1.5): (
            HandOver((LION,), "gait"),
            PlayClip((HERO,), clips["walk"]),
            SetCast(hunt, HERO),
            _set("gait", gait=0, speed=0.9, danger=40, steer=0),
            _set("stage", turn_back="false"),
            _light("shadow"),
            _set(
                "camera",
                mode="following",
                around=0,
                across=-1.2,
                distance=9,
                height=0.7,
                view=23,
                aim=1,
            ),
        ),
        ("6", "Horses at dawn", 3): (
            HandOver(tuple(HERD), "gait"),
            SetCast(herd, HERD[0]),
            _set("gait", speed=1, danger=0),
            _light(
                "dusk", level=1.4, hue=25, saturation=0.5, fill=1.3, around=60, height=20, pool=7
            ),
            _set("camera", around=24, across=-1.6, distance=10, height=1.3, aim=1.2, view=28),
        ),
        ("7", "The gallop", 7): (
            _set("gait", gait=20),
            _light("day", level=1.6, hue=40, saturation=0.15, fill=2.2, around=30, height=44),
            _set("camera", around=52, distance=9.5, height=1.1),
        ),
        ("7.5", "Night falls", 6): (
            _set("gait", gait=0, speed=0.7),
            _light("night", level=0.7, hue=230, saturation=0.4, fill=0.7, around=-60, pool=5),
            _set("camera", around=-10, distance=12, height=3),
        ),
        ("8", "Curtain call", 0): (
            PlayClip((HERO, LEFT, RIGHT), clips["wave"]),
            SetCast(trio, HERO),
            SetScenery(((STEPS, Stance(0, 2.2)),)),
            _light(
                "curtain", level=1.2, hue=35, saturation=0.26, fill=1, around=-42, height=48, pool=3
            ),
            _set("camera", mode="fixed", around=0, across=0, distance=6.5, height=1.5, aim=1),
        ),
        ("9", "Good night", 4): (
            _set("light", level=0, fill=0, backdrop=0),
            _set("camera", distance=8),
            PlaySound(MUSIC, "stop"),
        ),
    }
    made = [
        Cue(number, name, actions, fade=float(fade))
        for (number, name, fade), actions in cues.items()
    ]
    return [cue._replace(follow="end", after=5.0) if cue.number == "7" else cue for cue in made]


def contents() -> list[Change]:
    keys, acts = count(SCREEN + 1), {clip.name: prepare(clip) for clip in builtin.clips()}
    clips = {name: next(keys) for name in acts}
    rig = rig_for(acts["idle"])
    dance = prepare(splice([acts[name].clip for name in _DANCE]).clip)
    strings = ShotLane(HERO, "Strings", "marionette", 1)
    marks = [Stance(), Stance(-1.2, 0.6), Stance(1.2, 0.6)]
    marks += [Stance(1.4 * place - 3.5, 3.6) for place in range(1 + len(HERD))]
    shapes = {LION: "lion", **dict.fromkeys(HERD, "horse"), HERD[2]: "zebra"}
    choices = {
        key: SourceChoice("gait" if key in shapes else CLIP, clips["idle"])
        for key in range(1, STEPS)
    }
    return [
        *(CLIPS.change(clips[name], act) for name, act in acts.items()),
        *(PERFORMERS.change(key, mark) for key, mark in enumerate(marks, start=HERO)),
        *(SHAPES.change(key, PRESETS[name]) for key, name in shapes.items()),
        PROPS.change(STEPS, scenery.Prop(scenery.built_in("steps"), Stance(0, 2.2))),
        RIGS.change(HERO, rig),
        MOTIONS.change(DANCE_MOTION, dance),
        LANES.change(DANCE, ShotLane(HERO, "Dance", MOTION, 0)),
        STRIPS.change(
            next(keys), Strip(DANCE, CLIP, 0.0, dance.clip.duration, DANCE_MOTION, name="Dance")
        ),
        LANES.change(STRINGS, strings),
        STRINGINGS.change(STRINGS, usual.strings_of(armature_for(rig))),
        AUDIO.change(MUSIC, music_box.waltz()),
        SCREENS.change(SCREEN, Screen(HOME, "Screen")),
        *(CUES.change(next(keys), cue) for cue in _cues(clips)),
        *(CHOICES.change(key, choice) for key, choice in choices.items()),
        Change("state", "active", HERO),
    ]


def demo(options: Namespace) -> None:
    path = options.output
    if not is_project(path):
        raise UserError(f"{path}: a show is a project; end the name with {PROJECT}")
    database.create(path, contents(), SCHEMA)
    print(f"Wrote {path}. Run it with: vrcanvas show {path}, and press Space for each cue.")

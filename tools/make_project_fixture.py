"""Write the fixture of the present project format: python -m tools.make_project_fixture

It is made of the older fixtures, and has a record of every table. Once a format has been released,
its fixture must stay as it is.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.schema import SCHEMA
from vrcanvas.controls.mapping import Mapping
from vrcanvas.controls.space import Placement
from vrcanvas.controls.voice import BLOCK_SAMPLES
from vrcanvas.document import database, rows
from vrcanvas.document.tables import Change
from vrcanvas.editor.records import LIBRARY_ORDER, MAPPINGS, ONLY, ClipOrder
from vrcanvas.engine import clip_recording
from vrcanvas.engine.choice import CLIP
from vrcanvas.engine.life.records import EYE_TARGETS, REACTIONS, EyeTargets, FaceValue, Reaction
from vrcanvas.engine.outfits import (
    FIXINGS,
    LAST_OUTFITS,
    MANNEQUINS,
    OUTFITS,
    Fixing,
    Outfit,
    PerformerOutfits,
)
from vrcanvas.engine.records import (
    CHUNKS,
    CLIP_DRAFTS,
    CLIPS,
    FACE_CHUNKS,
    FIXTURE_LABELS,
    LABELS,
    PHONES,
    PROPS,
    TAKE_DRAFTS,
    TAKE_FACES,
    TAKES,
    VOICE_CHUNKS,
    VOICES,
    Chunk,
    PhoneSetup,
    SceneLabel,
)
from vrcanvas.engine.shots import things
from vrcanvas.engine.shots.curves import LINEAR, STEPPED, ChannelKey, KeyedChannel, Trait
from vrcanvas.engine.shots.lanes import (
    AIMS,
    CAMERA,
    CUT,
    CUTS,
    HOLD,
    KEYS,
    LOOK,
    MOTION,
    REACTION,
    AimPoint,
    Route,
    ShotLane,
    Strip,
)
from vrcanvas.engine.shots.records import (
    CHANNELS,
    CURRENT_SHOT,
    LANES,
    OPEN_STRIP,
    SHOTS,
    STRIPS,
    Marker,
    Shot,
)
from vrcanvas.engine.springs.records import SPRINGS, SpringChain, SpringSettings, character_of
from vrcanvas.engine.tracks import faces, voices
from vrcanvas.engine.tracks.roles import ROLES, TrackPlayers
from vrcanvas.formats.pictures import Picture
from vrcanvas.instruments.gait import design, shape
from vrcanvas.instruments.gait.parameters import DESIGN
from vrcanvas.instruments.gait.records import DESIGNS, PATHS, PICTURES, SHAPES, FloorRoute
from vrcanvas.instruments.guide.recipe import BuiltGraph, KeptSequence, Recipe, Rule, Step
from vrcanvas.instruments.guide.records import GRAPHS, RECIPES, RULES, SEQUENCES, STEPS
from vrcanvas.instruments.guide.strips import GUIDE
from vrcanvas.instruments.marionette.records import STRINGINGS
from vrcanvas.instruments.marionette.stringing import String
from vrcanvas.instruments.sketch.marks import Mark, Slot
from vrcanvas.instruments.sketch.records import MARKS, OVERLAYS, SLOTS
from vrcanvas.motion.graph.graph import Graph, GraphAction, SourceClip
from vrcanvas.motion.plants import FootBar
from vrcanvas.motion.stance import Stance
from vrcanvas.motion.voice.visemes import VISEMES

FIXTURES = Path(__file__).resolve().parent.parent / "tests" / "fixtures"
FIRST_FREE = 1000  # of keys, in every older fixture


def contents() -> list[Change]:
    tracks, canvas, show, models = (
        database.read(FIXTURES / f"version-1-{name}.vrcanvas", SCHEMA)
        for name in ("tracks", "canvas", "show", "models")
    )
    keys = count(FIRST_FREE)
    changes = [*show.contents(), *canvas.contents(), *tracks.contents()]
    changes += [CLIPS.change(next(keys), act) for act in models[CLIPS].values()]
    changes += [PROPS.change(next(keys), prop) for prop in models[PROPS].values()]

    clip_key, act = min(canvas[CLIPS].items())
    take = tracks[TAKES][min(tracks[TAKES])]
    performer = tracks.state["active"]
    recipe = Recipe("whole body", (clip_key,), cuts=((clip_key, (0.5,)),))
    source = SourceClip(clip_key, act.name, 0, act.clip.frames - 1)
    graph = Graph(act.clip, (source,), (GraphAction("step", 0, 0, source.last, 0, 0),))
    usual = PARAMETERS.defaults({})
    settings = {design.short(parameter): usual[parameter.address] for parameter in DESIGN}
    path = Mark(performer, "path", np.eye(3), np.array([0.0, 0.0, 1.0]), walk=clip_key)
    prop = changes[-1].key
    assert isinstance(prop, int)
    draft, strung = next(keys), next(keys)
    return [
        *changes,
        Change("costumes", performer, clip_key),
        CLIP_DRAFTS.change(draft, act.clip[:1]),
        CHUNKS.change(next(keys), Chunk(draft, _still_rows(clip_recording.width(act.clip)))),
        TAKE_DRAFTS.change(next(keys), replace(take, rows=take.rows[:0])),
        MAPPINGS.change(next(keys), Mapping("left/trigger", "/light/level")),
        LABELS.change(performer, SceneLabel("Hero", hidden=True)),
        OUTFITS.change(performer, PerformerOutfits({MANNEQUINS: Outfit(scale=1.25)})),
        LAST_OUTFITS.change(MANNEQUINS, Outfit(scale=1.25)),
        FIXINGS.change(prop, Fixing(performer, "right hand", offset=(0.0, 0.0, 0.1), size=0.5)),
        SPRINGS.change(
            character_of(act.clip.skeleton), SpringSettings(False, (SpringChain("Neck"),))
        ),
        FIXTURE_LABELS.change("light", SceneLabel("Sun")),
        LIBRARY_ORDER.change(ONLY, ClipOrder(tuple(sorted(canvas[CLIPS], reverse=True)))),
        LANES.change(strung, ShotLane(performer, "Marionette", "marionette", 4.0)),
        STRINGINGS.change(strung, (String("head", "Head", (0, 0, 0.1), "bar", (0, 0, 0), 1.0),)),
        *_second_shot(keys, performer, clip_key, prop),
        RECIPES.change(0, recipe),
        GRAPHS.change(0, BuiltGraph(recipe, graph)),
        RULES.change(next(keys), Rule("never", (0, "step"), (1, "wave"))),
        STEPS.change(next(keys), Step(((0, "step"),), ((0.0, 0.0), (1.0, 0.5)))),
        MARKS.change(next(keys), path),
        SLOTS.change(1, Slot(None, 2.0)),
        OVERLAYS.change(performer, True),
        SHAPES.change(performer, shape.PRESETS["dog"]),
        PATHS.change(performer, FloorRoute(((0.0, 0.0), (1.0, 2.0)))),
        DESIGNS.change(clip_key, design.Design(settings, shape.PRESETS["horse"])),
        PICTURES.change(next(keys), Picture(np.arange(48, dtype=np.uint8).reshape(4, 4, 3))),
        ROLES.change(tracks[TAKES][min(tracks[TAKES])].track, TrackPlayers({"": "Ann"})),
        *_talk(keys, min(tracks[TAKES]), draft),
    ]


def _talk(keys: Iterator[int], take: int, draft: int) -> list[Change]:
    """A take's voice and face, those of a recording under way, and a phone's choices."""
    samples = (np.arange(BLOCK_SAMPLES, dtype=np.int16) % 48)[None]
    mouth = voices.MouthMotion(0.0, np.zeros((2, len(VISEMES) + 1), np.float32))
    return [
        VOICES.change(take, voices.TakeVoice(voices.as_sound(samples[0]), mouth)),
        TAKE_FACES.change(take, faces.FaceMotion(np.zeros(1), 0 * _still_rows(faces.WIDTH))),
        VOICE_CHUNKS.change(next(keys), voices.VoiceChunk(draft, np.zeros(1), np.ones(1), samples)),
        FACE_CHUNKS.change(next(keys), Chunk(draft, _still_rows(1 + faces.WIDTH))),
        PHONES.change("face 1", PhoneSetup(1, is_mirrored=True)),
    ]


def _second_shot(keys: Iterator[int], performer: int, clip: int, prop: int) -> list[Change]:
    """The older tracks are the first. This one has a walk on a path, aims, keys and a camera."""
    shot, motion, aims, poses, camera, cuts, walk, sequence = (next(keys) for _ in range(8))
    lanes = {
        motion: ShotLane(performer, "Motion", MOTION, 5.0, shot),
        aims: ShotLane(performer, "Aims", AIMS, 6.0, shot),
        poses: ShotLane(performer, "Keys", KEYS, 7.0, shot, additive=True),
        camera: ShotLane(camera, "Wide", CAMERA, 1.0, shot),
        cuts: ShotLane(0, "Cuts", CUTS, 1.0, shot),
    }
    reaction, smile = next(keys), (FaceValue("expression", "happy", 0.8),)
    route = Route(3.0, ((0.0, 0.0), (0.5, -1.5), (2.0, -2.5)))
    strips = (
        Strip(motion, CLIP, 2.7, 1.5, clip, mirrored=True, bars=(FootBar(0, 0.1, 0.4),)),
        Strip(motion, GUIDE, 4.0, 1.0, sequence, mute=True),
        Strip(aims, LOOK, 1.0, 2.0, target=AimPoint(prop, place=(0.0, 0.0, 0.1))),
        Strip(aims, HOLD, 3.0, 1.0, prop, limb="left hand"),
        Strip(aims, REACTION, 0.5, 1.0, reaction),
        Strip(camera, LOOK, 0.0, 4.0, target=AimPoint(performer, "head")),
        Strip(cuts, CUT, 0.5, 0.0, camera),
    )
    nod = (
        ChannelKey(0.0, 0.0, STEPPED),
        ChannelKey(1.0, 0.4, slopes=(0.0, 0.2)),
        ChannelKey(2.0, 0.0, LINEAR),
    )
    lens = things.values_of(Placement((0.0, -6.0, 1.5)), {}) | {things.FOCAL: 50.0}
    channels = (
        KeyedChannel(poses, Trait("head", "turn x"), nod),
        *(KeyedChannel(camera, trait, (), value) for trait, value in lens.items()),
    )
    markers, marks = (Marker(1.0, "Looks"), Marker(3.0, "Stops")), ((performer, Stance(1.0)),)
    return [
        SHOTS.change(shot, Shot("Entrance", 24.0, 0.0, 4.0, markers, marks=marks)),
        CURRENT_SHOT.change(ONLY, shot),
        *(LANES.change(key, lane) for key, lane in lanes.items()),
        STRIPS.change(walk, Strip(motion, CLIP, 0.0, 3.0, clip, route=route)),
        OPEN_STRIP.change(ONLY, walk),
        *(STRIPS.change(next(keys), strip) for strip in strips),
        *(CHANNELS.change(next(keys), channel) for channel in channels),
        REACTIONS.change(reaction, Reaction(performer, "Smile", smile, key="f5", latches=True)),
        EYE_TARGETS.change(performer, EyeTargets(point=(1.0, -3.0, 1.2))),
        Change("parameters", f"/performer/{performer}/life/eyes", "point"),
        SEQUENCES.change(sequence, KeptSequence((Step(((0, "step"),), ()),))),
    ]


def _still_rows(width: int) -> np.ndarray:
    return np.full((1, width), 0.5, np.float32)


if __name__ == "__main__":
    fixture = FIXTURES / f"version-{rows.VERSION}.vrcanvas"
    fixture.unlink(missing_ok=True)
    database.create(fixture, contents(), SCHEMA)
    print(f"Wrote {fixture}")

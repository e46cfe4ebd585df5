"""What tests of the guide, the sketch and the gait look at, and their second seat."""

from functools import partial
from itertools import product

import numpy as np

from tests.support.studios import export
from tools.guiding import guide_of, guided
from tools.riding import gait_of
from tools.scripted import Hands
from tools.sketching import sketch_of
from vrcanvas import load
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.studio import SeatInput
from vrcanvas.app.worker import perform
from vrcanvas.controls.parameters import EXPORT_WHAT
from vrcanvas.controls.state import Controls
from vrcanvas.document import database
from vrcanvas.editor.messages import Opened
from vrcanvas.engine.act import prepare
from vrcanvas.engine.body import probe
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.operations import add_clip
from vrcanvas.instruments.guide.recipe import BODY
from vrcanvas.instruments.guide.records import GRAPHS, STEPS
from vrcanvas.jobs import Job
from vrcanvas.motion.kinematics import world_transforms


def skeleton_of(hands, performer=None):
    frame = hands.seen
    index = frame.performers.index(performer or hands.seat.performer)
    return hands.studio.wardrobe.skeletons[frame.poses.bodies[index]]


def seen_joint(hands, name, performer=None):
    """Where the audience sees it."""
    performer = performer or hands.seat.performer
    return hands.seen.joints_of(performer)[skeleton_of(hands, performer).names.index(name)]


def floor_place(hands, performer=None):
    """Under their hips, as x + yj."""
    return complex(*hands.seen.place_of(performer or hands.seat.performer)[:2])


def readout(hands):
    return next((w.text, w.detail) for w in hands.widgets if w.kind == "readout")


def is_lit(hands, name):
    return next(widget.on for widget in hands.widgets if widget.name == name)


def tints(hands):
    return [wire.tint for wire in hands.overlay.wires]


def reopen(hands, path):
    """Write the project to a file, and open that."""
    database.create(path, hands.project.contents(), SCHEMA)
    hands.target = None
    hands.frame(Opened(path.name, database.read(path, SCHEMA)))
    hands.settle()


def exported_stage(hands, folder):
    """The motion in the file that Export writes of a stage with one performer."""
    hands.workspace.set_value(EXPORT_WHAT, "stage")
    export(hands, "stage")
    *_, job = (effect for effect in hands.effects if isinstance(effect, Job) and effect.writes)
    assert perform(job).error is None
    return load(folder / "stage.glb")


def second_seat(host):
    """Another person's mouse. Each of their frames is one of the host's, who holds still."""
    studio, guests = host.studio, [SeatInput(Controls(host.time))]
    seat = studio.add_seat()
    studio.step = partial(studio.step, guests=guests)

    def drive(controls, events):
        guests[0] = SeatInput(controls._replace(time=host.time), events)
        host.frame()
        guests[0] = guests[0]._replace(events=())

    guest = Hands(studio, drive, seat=seat)
    guest.wait(0.2)
    return guest


# The guide


def sequence(hands):
    steps = (step for _, step in sorted(hands.document[STEPS].items()))
    return [" + ".join(name for _, name in step.actions) or "path" for step in steps]


def built_graph(hands):
    return hands.document[GRAPHS][BODY].graph


def ensemble(hands):
    return guided(hands).ensemble


def playing(hands, graph=BODY):
    """The action that one of the chosen performer's graphs is in the middle of."""
    voice = ensemble(hands).voices[graph]
    return voice.graph.actions[voice.action].name if voice.live else None


def ring_spot(hands, place):
    return guide_of(hands).ring.frame.outward(place)


def lit_curve(hands):
    """Its key, and the name of its motion."""
    (spot,) = hands.canvas.sheet.playheads
    return spot.curve, hands.canvas.easel.motions.plain(spot.curve).clip.name


# The sketch


def meanings(hands):
    """Of the marks that the board lists."""
    return [widget.text for widget in hands.widgets if widget.name.startswith("mark:")]


def still_bones(hands):
    return sketch_of(hands).still.bones


# The gait


def animal_stance(hands, performer=None):
    return gait_of(hands).herds.stance(performer or hands.seat.performer)


def herd_traits(hands):
    """Each animal's weight, age and danger."""
    return [tuple(row) for row in gait_of(hands).group.herd.wanted[:, 1:4]]


def gait_library(hands):
    return gait_of(hands).shelf.library


# What is in sight


def play_scaled(hands, path, scale):
    """Have the performer play a file at so many times its size, which opening it would correct."""
    act = prepare(load(path, units=scale))
    hands.seat.give(SourceChoice(CLIP, add_clip(hands.workspace, act, "add a clip")))
    hands.settle()


def performer_flesh(hands):
    """Points all over the chosen performer, in the room."""
    stage = hands.engine.stage
    cast, index = stage.cast, list(stage.shown).index(hands.seat.performer)
    act, rows = cast.acts[index], cast.rows(index)
    pose = (cast.offsets[rows][None], cast.roots[index][None], cast.rotations[rows][None])
    flesh = probe(act.body, *world_transforms(act.clip.skeleton.parents, *pose))[0]
    return [hands.around.floor.outward(point) for point in flesh.tolist()]


def copy_flesh(hands):
    """Points all over the sketch's still copy, in the room."""
    sketch = sketch_of(hands)
    bones = sketch.still.bones
    flesh = probe(sketch.still.act.body, bones.places[None], bones.turns[None])[0]
    return [sketch.stand.frame.outward(point) for point in flesh.tolist()]


def in_sight(hands, points):
    """How far right and up each point of the room is seen (n, 2): on a screen, or as angles."""
    head = hands.seat.head
    x, ahead, z = np.array([head.inward(point) for point in points]).T
    if hands.style == "mouse":
        return np.column_stack([x / ahead, z / ahead])
    return np.column_stack([np.arctan2(x, ahead), np.arctan2(z, np.hypot(x, ahead))])


def is_unhidden(hands, points):
    """Whether they are all in a desk's view of the stage, and behind none of the panels."""
    if (
        hands.style == "mouse"
        and (np.abs(in_sight(hands, points)) > hands.around.desk.half_view).any()
    ):
        return False
    for panel, point in product(() if hands.around.is_docked else hands.around.panels, points):
        eye, end = (np.array(panel.from_room(place)) for place in (hands.seat.head.position, point))
        if eye[2] > 0 > end[2] and panel.holds(
            (eye + (end - eye) * eye[2] / (eye[2] - end[2]))[:2]
        ):
            return False
    return True


def words_of(hands, *kinds):
    return " ".join(widget.text for widget in hands.widgets if widget.kind in kinds)

"""What tests of the guide, the sketch and the gait look at, and their second seat."""

from functools import partial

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
from vrcanvas.instruments.guide.recipe import BODY
from vrcanvas.instruments.guide.records import GRAPHS, STEPS
from vrcanvas.jobs import Job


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

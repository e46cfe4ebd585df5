"""A marionette and its world with no studio, and probes of one in a studio."""

import functools

import numpy as np

from tools.strings import played
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.instruments.marionette import building, model, usual
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.source import Marionettes
from vrcanvas.instruments.marionette.tools.marionette import MarionetteTools
from vrcanvas.instruments.marionette.toys import TOYS
from vrcanvas.instruments.marionette.world import Feel, World
from vrcanvas.motion import builtin, slots
from vrcanvas.motion.stance import Stance

FRAME = 1 / 90
NONE = (0.0, 0.0, 0.0)


@functools.cache
def rig(name):
    return rig_for(TOYS[name]() if name in TOYS else prepare(builtin.clips()[0]))


def world_of(hands):
    """The physics that the armed marionettes hang in."""
    return hands.engine.source(Marionettes).world


def on_piece(hands, joint):
    """The middle, in the room, of the piece that has a joint of the marionette in hand."""
    marionette = played(hands)
    piece = marionette.armature.piece_of(marionette.armature.clip.skeleton.names.index(joint))
    return hands.around.floor.outward(
        tuple(world_of(hands).centres(marionette.key)[piece].tolist())
    )


def spring_anchor(hands):
    """The point of the room that a held piece is being drawn to."""
    return hands.around.floor.outward(
        hands.editor.toolbox.of(MarionetteTools).handling.gesture.point
    )


def unloaded_clips(hands):
    """Those of a project's file whose bodies nothing has asked for yet."""
    return {key for key, act in hands.document[CLIPS].items() if "body" not in vars(act)}


def has_lost_a_hand(hands):
    return hands.editor.toolbox.of(MarionetteTools).live.lost


class Bench:
    def __init__(self, *armatures, props=None, apart=1.0):
        self.all = [
            Marionette(i, armature, Stance(i * apart)) for i, armature in enumerate(armatures)
        ]
        self.marionette, self.props, self.world, self._apart = self.all[0], props or {}, None, apart
        for marionette in self.all:
            marionette.strings = usual.strings_of(marionette.armature)
        self.rig()

    def rig(self, feel=None):
        ties = {marionette.key: marionette.ties({*self.props}) for marionette in self.all}
        cast = {
            each.key: model.Hung(each.armature, Stance(each.key * self._apart), ties[each.key])
            for each in self.all
        }
        armatures = {marionette.key: marionette.armature for marionette in self.all}
        self.world = World(building.build(cast, self.props), armatures, self.world)
        self.world.feel(feel or Feel())

    def frame(self, shift=NONE, spin=NONE, rock=0.0, seconds=FRAME, **others):
        marionette = self.marionette
        marionette.bar.ask(
            Placement(space.add(marionette.bar.home.position, shift), space.from_vector(spin)),
            seconds,
        )
        marionette.leg_bar.ask(
            marionette.leg_bar.home._replace(rotation=space.about(space.FORWARD, rock)), seconds
        )
        for each in self.all:
            each.aim(self.world, {}, seconds)
        before, steps = self.world.centres(0).copy(), self.world.step(seconds, **others)
        assert not self.world.recoveries, "it diverged"
        moved = np.linalg.norm(self.world.centres(0) - before, axis=1).max()
        self.fastest = moved / (max(steps, 1) * model.STEP)  # of any piece, in this frame
        return steps

    def run(self, seconds, move=lambda _: ()):
        """Returns every point (frames, points, 3)."""
        poses = []
        for time in np.arange(0, seconds, FRAME):
            self.frame(*move(time))
            poses.append(self.marionette.pose(self.world))
        return slots.unpack(self.marionette.armature.clip, np.array(poses)).points()

    def deepest(self):
        """Metres under the floor, of any shape."""
        contact = self.world.data.contact
        return max([0.0, *-contact.dist[contact.geom[:, 0] == 0]])

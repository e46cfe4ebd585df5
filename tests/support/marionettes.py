"""A marionette and its world with no studio, and probes of one in a studio."""

import functools
import math
from typing import NamedTuple

import numpy as np

from tests.support import flaws
from tools import puppetry, strings
from tools.strings import played
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Buzz
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.formats import clips as formats
from vrcanvas.formats.conventions import Overrides
from vrcanvas.instruments.marionette import building, model, usual
from vrcanvas.instruments.marionette.footing import feet_of
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.source import Marionettes
from vrcanvas.instruments.marionette.tools.marionette import MarionetteTools
from vrcanvas.instruments.marionette.toys import TOYS
from vrcanvas.instruments.marionette.world import Feel, World
from vrcanvas.motion import builtin, slots
from vrcanvas.motion.stance import Stance

FRAME = 1 / 90
NONE = (0.0, 0.0, 0.0)
BOX = 6  # among MuJoCo's kinds of shape


@functools.cache
def rig(name):
    return rig_for(TOYS[name]() if name in TOYS else prepare(builtin.clips()[0]))


BODIES = {
    "knight": "gltf/KayKit_Knight.glb",
    "robot": "gltf/RobotExpressive.glb",
    "vrm": "gltf/Godette.vrm",
    "fox": "gltf/Fox.glb",
    "rigify": "reported/rigify_default.glb",
    "loose feet": "reported/loose_feet.glb",
    "child": "reported/child_cm.bvh",
}


def rig_from(path):
    return rig_for(prepare(formats.load_all(path, Overrides(life_size=True))[0]))


def clearances(world, key):
    """Metres over the floor of the lowest corner or end of each of a marionette's shapes."""
    model, data, pieces = world.model, world.data, world.strung[key].pieces
    geoms = model.body_geomadr[pieces]
    upright, sizes = np.abs(data.geom_xmat[geoms, 6:]), model.geom_size[geoms]
    boxes, capsules = (upright * sizes).sum(axis=1), sizes[:, 0] + upright[:, 2] * sizes[:, 1]
    return data.geom_xpos[geoms, 2] - np.where(model.geom_type[geoms] == BOX, boxes, capsules)


def ticks_of(hands):
    """How many footfalls the main hand has felt. Taking a bar and pressing a button are not."""
    buzzes = [effect for effect in hands.effects if isinstance(effect, Buzz)]
    return sum(buzz.side == "right" and buzz.strength not in (0.1, 0.4, 0.5) for buzz in buzzes)


class Walk(NamedTuple):
    down: float  # the share of frames with a foot within 2 cm of the floor
    highest: float  # metres under the lower foot, at most
    lowest_hips: float  # metres from where they stood
    steps: int  # times that a foot rose 3 cm
    ticks: int
    metres: float


def imperfect_walk(hands, error, seconds=4.8):
    """Both hands end up `error` metres off in height, by a drift. Their tempo is uneven, each
    drops out twice, and they shake as `hands.tremor` does.
    """
    marionette, world = played(hands), world_of(hands)
    feet = feet_of(marionette.armature)
    walking, rows, hips = strings.walking(hands, seconds), [], []
    puppetry.play(hands, puppetry.still, 0.1)
    began, start = hands.time, world.centres(marionette.key)[0].copy()
    while (time := hands.time - began) < seconds:
        uneven = float(flaws.uneven(time, math.tau / 2.4, tempo=0.1 * math.pi))
        for side, dropouts in (("left", (1.5, 3.9)), ("right", (2.2, 3.3))):
            spin, shift = walking(uneven, side)
            drift = (0.01 * math.sin(time), 0.0, error * space.eased(time / 0.8))
            tracked = not any(0 < time - lost < 0.15 for lost in dropouts)
            puppetry.hold(hands, side, spin, space.add(shift, drift), tracked=tracked)
        hands.frame()
        rows.append(clearances(world, marionette.key)[feet])
        hips.append(world.centres(marionette.key)[0] - start)
    lower = np.min(rows, axis=1)
    steps = (np.diff((np.array(rows) > 0.03).astype(int), axis=0) == 1).sum()
    return Walk(
        (lower < 0.02).mean(),
        lower.max(),
        np.min(hips, axis=0)[2],
        steps,
        ticks_of(hands),
        math.hypot(*hips[-1][:2]),
    )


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

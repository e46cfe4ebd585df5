"""Carve a wooden body to fit a skeleton in its rest pose."""

from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.stage import mesh
from vrcanvas.stage.mannequin.creature import Creature
from vrcanvas.stage.mannequin.humanoid import Humanoid


def carve(skeleton: Skeleton) -> mesh.Piece:
    if skeleton.anatomy and not skeleton.anatomy.on_all_fours:
        humanoid = Humanoid(skeleton)
        humanoid.carve(skeleton.anatomy)
        return mesh.merged(humanoid.pieces)
    creature = Creature(skeleton)
    creature.carve()
    return mesh.merged(creature.pieces)

"""Carve a wooden body to fit a skeleton in its rest pose."""

from vrcanvas.engine import mesh
from vrcanvas.engine.mannequin.creature import Creature
from vrcanvas.engine.mannequin.humanoid import Humanoid
from vrcanvas.motion.skeleton import Skeleton


def carve(skeleton: Skeleton) -> mesh.MeshPiece:
    if skeleton.anatomy and not skeleton.anatomy.on_all_fours:
        humanoid = Humanoid(skeleton)
        humanoid.carve(skeleton.anatomy)
        return mesh.merged(humanoid.pieces)
    creature = Creature(skeleton)
    creature.carve()
    return mesh.merged(creature.pieces)

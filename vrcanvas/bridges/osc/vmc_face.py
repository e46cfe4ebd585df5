"""A performer's morph targets, as the expressions that a VMC receiver knows."""

import numpy as np

from vrcanvas.formats.gltf import expressions
from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Skeleton


class Face:
    """Reads a character's expressions back from its morph targets' weights.

    Each expression in turn takes as much as all of its targets have left. Those that move the most
    go first, so two closed eyes are `Blink`. What remains is sent under the targets' names.
    """

    def __init__(self, skeleton: Skeleton) -> None:
        self.names: list[str] = []
        self._expressions: list[list[tuple[int, float]]] = []  # each one's morphs and their weights
        self._morphs: list[list[int]] = []  # each one's morphs: one for each mesh that has it
        declared = expressions.declared(skeleton)
        covered: set[int] = set()  # morphs that an expression moves alone, and all the way
        for name in sorted(declared, key=lambda name: -np.count_nonzero(declared[name])):
            adds = declared[name]
            if morphs := np.flatnonzero(adds > 0).tolist():
                self.names.append(name)
                self._expressions.append([(morph, float(adds[morph])) for morph in morphs])
                if len({skeleton.morphs[morph].name for morph in morphs}) == 1 and adds.max() >= 1:
                    covered.update(morphs)
        expressed = {expressions.vmc_name(name).lower() for name in self.names}
        targets = expressions.morphs(skeleton)
        for name, adds in targets.items():
            morphs, preset = np.flatnonzero(adds).tolist(), expressions.vmc_name(name)
            # A receiver would take a target that is named like an expression for that expression.
            if not covered.issuperset(morphs) and preset.lower() not in expressed:
                self.names.append(name if preset in targets or preset in self.names else preset)
                self._morphs.append(morphs)

    def weights(self, morphs: Array) -> list[float]:
        """One for each of `names`."""
        remaining, weights = morphs.tolist(), []
        for binds in self._expressions:
            weight = max(min(1.0, *(remaining[morph] / full for morph, full in binds)), 0.0)
            for morph, full in binds if weight else ():
                remaining[morph] -= weight * full
            weights.append(weight)
        return weights + [max(remaining[morph] for morph in group) for group in self._morphs]

"""A performer's face, as the expressions that a VMC receiver knows."""

import numpy as np

from vrcanvas.formats.gltf import expressions, faces
from vrcanvas.kernels import Array
from vrcanvas.motion.morph_matching import PRESETS
from vrcanvas.motion.skeleton import Pose, Skeleton


class VmcFace:
    """Gives expressions as they were asked for, since the receiver applies overrides itself."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._reader, self._rig = expressions.ExpressionReader(skeleton), faces.rig_of(skeleton)
        count, known = self._reader.expression_count, expressions.morphs(skeleton)
        self.names = [PRESETS.get(name, name) for name in self._reader.names[:count]]
        for name in self._reader.names[count:]:
            preset = expressions.vmc_name(name)
            self.names.append(name if preset in known or preset in self.names else preset)

    def of(self, pose: Pose, morphs: Array) -> tuple[Pose, list[float]]:
        """With its gaze in its eyes or its expressions, and a weight for each of `names`."""
        if self._rig and morphs[-2:].any():
            looking, rotations = np.zeros_like(morphs), pose.rotations.copy()
            looking[-2:] = morphs[-2:]
            self._rig.look(looking[None], rotations[None])
            pose, morphs = pose._replace(rotations=rotations), morphs + looking
        return pose, self._reader.weights(morphs)

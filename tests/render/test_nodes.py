import numpy as np
from panda3d import core as p3d

from vrcanvas.render import nodes


def test_a_shader_input_starts_at_zero_whatever_was_in_memory():
    """A loop's count that is read from such leavings can hold a frame for minutes."""
    for _ in range(20):
        used = p3d.PTA_LVecBase4f.empty_array(15)
        np.asarray(memoryview(used))[:] = 7e8
        del used
        assert not nodes.uniform(p3d.NodePath("card"), "fit", p3d.PTA_LVecBase4f, 15).any()

"""Small BVH files, and an oracle for their kinematics that shares no code with vrcanvas."""

import numpy as np
from scipy.spatial.transform import Rotation

from vrcanvas.formats.conventions import AXES

TEXT = """HIERARCHY
ROOT Hips
{
  OFFSET 0.0 0.0 0.0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Chest
  {
    OFFSET 0.0 30.5 0.0
    CHANNELS 3 Zrotation Xrotation Yrotation
    JOINT Head
    {
      OFFSET 0.0 20.25 0.0
      CHANNELS 3 Zrotation Xrotation Yrotation
      End Site
      {
        OFFSET 0.0 10.0 0.0
      }
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.033333
1.5 90.0 -2.0 0.0 0.0 0.0 90.0 0.0 0.0 0.0 0.0 0.0
2.5 90.0 -2.0 0.0 10.5 0.0 80.0 0.0 0.0 5.0 0.0 0.0
3.5 90.0 -2.0 0.0 20.5 0.0 70.0 0.0 0.0 1.0e1 0.0 0.0
"""


def random_file(generator, joints=7, frames=40):
    """The text of a rig with every mix of channels, and its world positions in the file's axes."""
    lines, columns, world = ["HIERARCHY"], [], []

    def add(parent, budget):
        offset = generator.uniform(-20, 20, 3).round(3)
        turns = [f"{axis}rotation" for axis in generator.permutation(list("XYZ"))]
        slides = [f"{axis}position" for axis in generator.permutation(list("XYZ"))]
        kinds = [turns, slides + turns, turns + slides, turns[:2], turns[:1], []]
        channels = kinds[generator.integers(6) if parent else generator.integers(1, 3)]
        lines.append(f"{'JOINT' if parent else 'ROOT'} j{len(world)} {{")
        lines.append("OFFSET {} {} {}".format(*offset))
        lines.append(f"CHANNELS {len(channels)} {' '.join(channels)}")
        place, turn = np.tile(offset, (frames, 1)), Rotation.identity(frames)
        for name in channels:
            axis = "XYZ".index(name[0])
            if name.endswith("position"):
                values = place[:, axis] = (offset[axis] + generator.uniform(-1, 1, frames)).round(4)
            else:
                values = generator.uniform(-180, 180, frames).round(4)
                values[:3] = (90, -90, 180)  # gimbal lock
                turn = turn * Rotation.from_rotvec(np.outer(values, np.eye(3)[axis]), degrees=True)
            columns.append(values)
        if parent:
            place, turn = parent[0] + parent[1].apply(place), parent[1] * turn
        world.append(place)
        while budget > 1:
            share = generator.integers(1, budget)
            add((place, turn), share)
            budget -= share
        lines.append("}")

    add(None, joints)
    lines += ["MOTION", f"Frames: {frames}", "Frame Time: 0.04"]
    lines += [" ".join(map(str, row)) for row in np.column_stack(columns)]
    return "\n".join(lines), np.stack(world, axis=1)


def in_file_space(clip):
    space = clip.skeleton.space
    return (
        (clip.world_positions() - (0, 0, space.lift))
        @ np.array(AXES[space.up])
        / space.metres_per_unit
    )

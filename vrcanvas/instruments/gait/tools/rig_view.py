"""An animal as joints and bones, or as point lights, with any of its regions hidden."""

from collections.abc import Container

from vrcanvas.controls.space import Placement
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.gait.shape import REGIONS
from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Skeleton

JOINT, BONE = 0.026, 0.012  # radii, in hip heights


def _lines(skeleton: Skeleton) -> dict[str, list[int]]:
    anatomy, parents = skeleton.anatomy, skeleton.point_parents
    assert anatomy
    chains = (anatomy.neck, *(limb.chain for limb in anatomy.arms + anatomy.legs), anatomy.tail)
    lines = [
        list(anatomy.trunk),
        *([int(parents[chain[0]]), *chain] if chain else [] for chain in chains),
    ]
    return dict(zip(REGIONS, lines, strict=True))


def wires(
    skeleton: Skeleton,
    points: Array,
    frame: Placement,
    sizes: tuple[float, float],
    hidden: Container[str],
) -> list[Wire]:
    """`sizes` are the radii of joints and bones. With no bones, the joints are lights."""
    found, (joint, bone) = [], sizes
    for region, line in _lines(skeleton).items():
        if region not in hidden and line:
            tint = "left" if "left" in region else "right" if "right" in region else "centre"
            if bone:
                found.append(Wire(frame, points[line], bone, "cord", True))
            joints = line if region == "spine" else line[1:]  # the others start at their parent
            found.append(Wire(frame, points[joints], joint, tint if bone else "handle"))
    return found

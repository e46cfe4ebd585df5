"""The scaling that fits a model to the stage, and what an export does about it."""

from vrcanvas.engine.filming import Tableau
from vrcanvas.formats.gltf.outfitting import Turnout
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip

# Metres. A model outside these is in some other unit, and has no size to keep.
PERSON, ANYTHING_ELSE = (0.2, 3.5), (0.001, 40.0)


def stage_scale(clip: Clip) -> float:
    return clip.skeleton.model.stage_scale if clip.skeleton.model else 1.0


def bvh_unit(clip: Clip, turnout: Turnout, wanted: float | None) -> float:
    """The clip's metres in one unit of its BVH. `wanted` is the unit that was asked for."""
    if wanted is None:
        return clip.skeleton.space.metres_per_unit / turnout.scale_of_file(clip.skeleton.model)
    return wanted * (1.0 if turnout.in_metres else stage_scale(clip)) / turnout.scale


def is_in_metres(extent: Array, is_person: bool) -> bool:
    """Whether a model's size along each axis is believable."""
    if is_person:
        return bool(PERSON[0] <= extent[2] <= PERSON[1])
    return bool(ANYTHING_ELSE[0] <= extent.max() <= ANYTHING_ELSE[1])


def of_stage(tableau: Tableau) -> tuple[float, list[str]]:
    """The stage's metres in a unit of its file, and warnings.

    If all its models were scaled alike, the whole stage is scaled back, with its camera. If not,
    they keep the sizes that they have beside each other, or it would be another shot. One who was
    given a height in metres counts as not scaled.
    """
    clips = [act.clip for act, _ in (*tableau.performers, *tableau.props)]
    scales = [
        1.0 if turnout.in_metres else stage_scale(clip)
        for clip, (turnout, _) in zip(clips, tableau.dressed, strict=True)
    ]
    if len(set(scales)) == 1:
        return scales[0], []
    warnings = (
        f"{clip.skeleton.space.file} is scaled by {scale:.3g}, as it is on the stage; "
        "export it alone to keep its size"
        for clip, scale in zip(clips, scales, strict=True)
        if scale != 1
    )
    return 1.0, list(dict.fromkeys(warnings))

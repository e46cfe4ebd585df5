"""The scaling that fits a model to the stage, and what an export does about it."""

from vrcanvas.engine.filming import Tableau
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip

# Metres. A model outside these is in some other unit, and has no size to keep.
PERSON, ANYTHING_ELSE = (0.2, 3.5), (0.001, 40.0)


def stage_scale(clip: Clip) -> float:
    return clip.skeleton.model.stage_scale if clip.skeleton.model else 1.0


def is_in_metres(extent: Array, is_person: bool) -> bool:
    """Whether a model's size along each axis is believable."""
    if is_person:
        return bool(PERSON[0] <= extent[2] <= PERSON[1])
    return bool(ANYTHING_ELSE[0] <= extent.max() <= ANYTHING_ELSE[1])


def of_stage(tableau: Tableau) -> tuple[float, list[str]]:
    """The stage's metres in a unit of its file, and warnings.

    If all its models were scaled alike, the whole stage is scaled back, with its camera. If not,
    they keep the sizes that they have beside each other, or it would be another shot.
    """
    clips = [act.clip for act, _ in (*tableau.performers, *tableau.props)]
    if len(scales := {stage_scale(clip) for clip in clips}) == 1:
        return scales.pop(), []
    warnings = (
        f"{clip.skeleton.space.file} is scaled by {stage_scale(clip):.3g}, as it is on the stage; "
        "export it alone to keep its size"
        for clip in clips
        if stage_scale(clip) != 1
    )
    return 1.0, list(dict.fromkeys(warnings))

"""Region: lassoing one, and making poses and motions in it."""

import numpy as np

from vrcanvas.engine.act import Act
from vrcanvas.engine.playhead import Playhead
from vrcanvas.instruments.canvas.curve import Point
from vrcanvas.instruments.canvas.elements import Region, Thing
from vrcanvas.instruments.canvas.operations.poses import add_pose, add_region
from vrcanvas.instruments.canvas.records import REGIONS
from vrcanvas.instruments.canvas.tools.easel import Easel, Gesture, Tool
from vrcanvas.instruments.canvas.tools.figures import check_region
from vrcanvas.instruments.canvas.tools.strokes import Stroke
from vrcanvas.motion.stance import Stance
from vrcanvas.motion.travel import Pacer

# Millimetres on the sheet: the least mean width of a region. In VR a straight line wanders.
NARROWEST = {False: 12.0, True: 24.0}
TRACE = 120  # points of a performance that stay showing


def _blend(easel: Easel, region: int, at: Point) -> Act | None:
    if pose := easel.fields.pose(region, at):
        easel.marks.preview, easel.marks.pose = Playhead(pose), (pose.clip, at)
    return pose


def _hover(easel: Easel) -> None:
    if (region := easel.region_under()) is None:
        easel.say("Draw a loop to make a region, in which every point blends the poses there.")
    elif _blend(easel, region, easel.at):
        click = easel.verbs.click
        easel.say(f"{click} to keep this blend as a pose, or drag to perform a clip.")
    else:
        easel.say("This region is empty. Use Pose to drag poses into it from curves.")


def _press(easel: Easel) -> Gesture:
    region = easel.region_under()
    return _lasso(easel) if region is None else _perform(easel, region)


def _lasso(easel: Easel) -> Gesture:
    stroke, line = Stroke(easel, easel.at), None
    for _ in easel.drag():
        stroke.extend()
        if (line := stroke.line(stroke.points[0])) is not None:
            easel.marks.stroke = ("region", line)
        easel.say("Let go to close the region.")
        yield
    if line is None:
        return
    region = Region(line)
    width = len(region.lattice(40)) / 40**2 * np.ptp(line, axis=0).max()
    if width < easel.reach(NARROWEST[easel.seat.in_air]):
        easel.workspace.tell("That loop encloses nothing; draw a wider one.", is_error=True)
        return
    key = add_region(easel.project, region, easel.group)
    easel.attend(Thing("regions", key))
    check_region(easel, key)


def _perform(easel: Easel, region: int) -> Gesture:
    workspace, start, rows = easel.workspace, easel.at, []
    easel.attend(Thing("regions", region))
    if (first := _blend(easel, region, start)) is None:
        workspace.tell("This region has no poses yet; drag some in with Pose.", is_error=True)
        return
    pacer = None
    for at in easel.drag():
        rows.append((workspace.time, *at))
        pose, walks = _blend(easel, region, at), easel.document[REGIONS][region].walks
        if pose and walks and pose.clip.skeleton.anatomy:
            pacer = pacer or Pacer(pose.clip)
            gone = pacer.step(pose.clip.points()[0])
            easel.marks.preview = Playhead(pose, shift=Stance(*gone.tolist()))
        if easel.dragged:
            easel.marks.stroke = ("trace", np.array(rows[-TRACE:])[:, 1:].copy())
            easel.say(f"Performing, {workspace.time - rows[0][0]:.1f} s. Let go to keep it.")
        yield
    if easel.dragged:
        easel.fields.record(region, list(rows), easel.palette)
    else:
        add_pose(easel.project, first, start, easel.group)


REGION = Tool("Region", "g", "Lasso poses, blend them and perform among them", _hover, _press)

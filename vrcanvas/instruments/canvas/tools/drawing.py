"""Draw: making curves, joining them, scrubbing and selecting. Layer: drawing over a curve."""

import math
from collections.abc import Generator

from vrcanvas.controls.parameters import CARRY_ON
from vrcanvas.engine.choice import Span
from vrcanvas.engine.records import CLIPS, act_of
from vrcanvas.errors import UserError
from vrcanvas.instruments.canvas.curve import LayerLink, Point
from vrcanvas.instruments.canvas.elements import Thing
from vrcanvas.instruments.canvas.graph import Node, Spot
from vrcanvas.instruments.canvas.operations.curves import add_curve, add_layer, cut_curve
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.instruments.canvas.selection import SelectionDrag, frame_at
from vrcanvas.instruments.canvas.tools.easel import NODE_REACH, Easel, Gesture, Tool
from vrcanvas.instruments.canvas.tools.joins import badge_share
from vrcanvas.instruments.canvas.tools.strokes import Stroke
from vrcanvas.kernels import Array
from vrcanvas.motion import titles
from vrcanvas.motion.layering import joints_of

# Millimetres on the sheet.
SNAP = 10.0  # of a selection to a curve's end
BADGE_REACH = 13.0
PLACE_REACH = 15.0
LEAVING = (28.0, 60.0)  # a drag this far off its curve, yet no further along it, draws a branch
SURVEYED = 40  # curves whose good places light up
UNMADE = -1  # the id of a node that a stroke would make


def _join_under(easel: Easel, spot: Spot) -> Thing | None:
    curve, signs = easel.document[CURVES][spot.curve], easel.joins.signs.get(spot.curve)
    for index, badge in enumerate(signs.badges if signs else ()):
        if math.dist(curve.at(badge_share(curve, index))[0], easel.at) < easel.reach(BADGE_REACH):
            return Thing("joins", (badge.outgoing, spot.curve))
    return None


def _place_under(easel: Easel) -> Node | None:
    """One of the good places that are lit, as the node that cutting there would make."""
    reach, margin = easel.reach(PLACE_REACH, easel.before.lit), easel.reach(PLACE_REACH)
    for spot, _, at in easel.marks.places:
        if math.dist(at, easel.at) < reach:
            length = easel.document[CURVES][spot.curve].length
            return (
                Node(UNMADE, at, spot)
                if min(spot.share, 1 - spot.share) * length > margin
                else None
            )
    return None


def _hover(easel: Easel) -> None:
    marks, brush, spot = easel.marks, easel.brush, easel.curve_under()
    name, (click, drag, _) = titles.short(brush.name) if brush else "", easel.verbs
    easel.scrub(spot)
    if spot and brush and not easel.is_roaming:
        marks.places = easel.joins.places(spot.curve, brush, arriving=False)
    marks.glow = _join_under(easel, spot) if spot else None
    node = None if marks.glow else easel.node_under() or _place_under(easel)
    marks.lit = [node] if node else []
    if marks.glow:
        easel.say(f"{easel.joins.describe(*marks.glow.key)}. {click} to shape its blend.")
    elif node and node.spot.share == 1:
        easel.say(f"Draw from this arrowhead to join {name} to it.")
    elif node:
        easel.say(f"{drag} along the curve to select, or away from it to branch into {name}.")
    elif spot and easel.is_roaming:
        easel.say(f"{click} to send the performer this way. Selecting ends the roaming.")
    elif spot and easel.workspace.value(CARRY_ON):
        easel.say(f"{click}, or drag, to play it from where the performer stands.")
    elif spot:
        easel.say(f"Move along it to scrub. {click} to select it all, or drag, across joins too.")
    elif (figure := easel.figure_under()) is not None:
        marks.glow = Thing("figures", figure)
        easel.say(f"A pose. {click} to edit it; move it with Pose or Move.")
    else:
        easel.say(f"{drag} to draw {name}." if name else "Open some motions to draw with.")


def _press(easel: Easel) -> Gesture:
    marks = easel.marks
    node, glow = marks.lit[0] if marks.lit else None, marks.glow
    if anchor := marks.hover or (node.spot if node else None):
        yield from _select(easel, anchor, node, glow)
    elif (yield from _draw(easel, Stroke(easel, easel.at), None)):
        return
    elif glow:
        easel.attend(glow, opening=True)
    elif not easel.is_roaming:
        easel.deselect()
        easel.attend(None)


def _click(easel: Easel, spot: Spot) -> None:
    easel.attend(Thing("curves", spot.curve))
    if easel.is_roaming:
        easel.roaming.steer(easel.seat.performer or 0, spot.curve)
    else:
        clip = easel.motions.played(spot.curve).clip
        easel.select((Span(spot.curve, 0.0, 1.0),), frame_at(clip, spot.share) / clip.fps)


def _select(easel: Easel, anchor: Spot, node: Node | None, join: Thing | None) -> Gesture:
    """From an end or a good place, a drag that leaves the curves draws a new one instead."""
    drag = SelectionDrag(easel.graph, anchor)
    spans: tuple[Span, ...] = ()
    stroke = Stroke(easel, node.at) if node else None
    for at in easel.drag():
        drag.follow(at)
        if node and stroke:
            stroke.extend()
            head, zoom = easel.point_of(drag.head), easel.viewport.zoom
            if (
                math.dist(head, node.at) * zoom > LEAVING[1]
                and math.dist(head, at) * zoom < LEAVING[0]
            ):
                stroke = None
            elif math.dist(head, at) * zoom > LEAVING[0]:
                yield from _draw(easel, stroke, node)
                return
        easel.scrub(drag.head)
        if easel.dragged:
            easel.marks.spans = spans = drag.spans(easel.reach(SNAP))
            easel.say("Let go to play the selection. Go right round a cycle to play it as a loop.")
        yield
    if spans:
        easel.select(spans)
        easel.attend(Thing("curves", anchor.curve))
        easel.transport.playing = True
    elif join:
        easel.attend(join, opening=True)
    else:
        _click(easel, drag.head)


def _arrival(easel: Easel, stroke: Stroke, start: Node | None) -> Node | None:
    """What the stroke's end would join, if anything. It may come back to where it began."""
    first, left = stroke.points[0], stroke.reach > 3 * NODE_REACH
    end_was_lit = len(easel.before.lit) > (1 if start else 0)
    if math.dist(easel.at, first) < easel.reach(NODE_REACH, end_was_lit):
        return (start or Node(UNMADE, first, Spot(UNMADE, 0.0))) if left else None
    end = easel.node_under(but=(start.id,) if start and not left else ())
    return end or (_place_under(easel) if stroke.reach > NODE_REACH else None)


def _draw(easel: Easel, stroke: Stroke, start: Node | None) -> Generator[None, None, bool]:
    """Returns whether the hand drew a line, rather than a dot."""
    brush, key, line, end = easel.brush, easel.palette.brush, None, None
    if brush is None or key is None:
        return False
    graph = easel.graph
    nearby = graph.index.touching(easel.viewport.visible)
    nearby.sort(key=lambda curve: math.dist(graph.curves[curve].ends[0][1], easel.at))
    for _ in easel.drag():
        stroke.extend()
        if easel.dragged:
            easel.marks.places = [
                spot
                for curve in nearby[:SURVEYED]
                for spot in easel.joins.places(curve, brush, True)
            ]
        end = _arrival(easel, stroke, start)
        easel.marks.lit = [node for node in (start, end) if node]
        if (line := stroke.line(end.at if end else None)) is not None:
            easel.marks.stroke = ("curve", line)
        easel.say(
            "Let go to join here."
            if end
            else "Let go to finish. End on another curve's end, or on a lit spot, to join there."
        )
        yield
    if line is not None:
        _finish(easel, key, line, start, end)
    return line is not None


def _finish(easel: Easel, clip: int, line: Array, start: Node | None, end: Node | None) -> None:
    project = easel.workspace.project
    if clip not in easel.document[CLIPS]:
        return
    met = [node.spot.curve for node in (start, end) if node and node.spot.curve != UNMADE]
    if not all(
        easel.fit(easel.motions.plain(curve), act_of(easel.document, clip)) for curve in met
    ):
        return

    def made(node: Node | None) -> tuple[int, Point | None]:
        if node and node.id != UNMADE:
            return node.id, node.at
        spot = easel.graph.pick(node.at, 1.0) if node else None  # an earlier cut may have moved it
        if spot and (between := cut_curve(easel.motions, spot, easel.group)):
            return between, easel.document[CURVES][spot.curve].ends[1][1]
        return project.new_id(), None

    first = made(start)
    closed = end is not None and (end is start or end.spot.curve == UNMADE)
    last = first if closed else made(end)
    for index, (_, at) in ((0, first), (-1, last)):
        line[index] = at or line[index]
    key = add_curve(easel.motions, clip, line, first[0], last[0], easel.group)
    easel.attend(Thing("curves", key))


def _hover_layer(easel: Easel) -> None:
    spot, brush = easel.curve_under(), easel.brush
    name = titles.short(brush.name) if brush else "a motion"
    easel.scrub(spot if spot and spot.curve not in easel.graph.layers else None)
    where = "here" if easel.marks.hover else "a spot on a curve"
    easel.say(f"Draw from {where} to play {name} over it, on the {easel.part}.")


def _press_layer(easel: Easel) -> Gesture:
    spot, brush, clip, line = easel.marks.hover, easel.brush, easel.palette.brush, None
    if spot is None or brush is None or clip is None:
        return
    base = easel.motions.plain(spot.curve)
    try:
        joints_of(easel.part, base.clip)
    except UserError as error:
        easel.workspace.tell(str(error), is_error=True)
        return
    if not easel.fit(base, brush):
        return
    stroke = Stroke(easel, easel.point_of(spot))
    for _ in easel.drag():
        stroke.extend()
        if (line := stroke.line()) is not None:
            easel.marks.stroke = ("layer", line)
        easel.say("Let go to finish. The layer plays at its own pace, whatever the line's length.")
        yield
    if line is not None and clip in easel.document[CLIPS] and spot.curve in easel.document[CURVES]:
        key = add_layer(easel.motions, clip, line, LayerLink(*spot, easel.part), easel.group)
        easel.attend(Thing("curves", key))
        easel.select((Span(spot.curve, 0.0, 1.0),), group=easel.group)


DRAW = Tool("Draw", "d", "Draw, scrub and select curves", _hover, _press)
LAYER = Tool(
    "Layer", "a", "Play a motion on part of the body, over a curve", _hover_layer, _press_layer
)

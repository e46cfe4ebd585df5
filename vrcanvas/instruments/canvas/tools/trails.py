"""The path of a hand, foot, head or root through the room, and changing the motion by it."""

from dataclasses import dataclass, field, replace

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.reaching import Grip, Reach, clip_frame
from vrcanvas.engine.act import Act
from vrcanvas.engine.derived import Derived
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.records import PERFORMERS
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.canvas import jobs, trail
from vrcanvas.instruments.canvas.operations.reworking import bake_curve
from vrcanvas.instruments.canvas.parameters import FALLOFF
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.jobs import Lane
from vrcanvas.kernels import Array
from vrcanvas.motion import handles

ACTIONS = {  # each is given the `Verbs`
    "bend": "{0.drag} the trail to bend it. {0.scroll} for depth.",
    "redraw": "Draw from one place on the trail to another, to replace the stretch between.",
    "beads": "{0.drag} a bead along the trail, to get there sooner or later.",
}
BEAD_EVERY = 0.2  # seconds
LONGEST = 20.0  # seconds of a trail that show at once
THICKNESS = 0.0045  # a trail's radius, as a share of the character's height


@dataclass
class _Pull:
    act: Act
    frame: int
    grip: Grip
    points: Array  # the trail as it would be if the hand let go now
    stroke: list[Array] = field(default_factory=list)


class Trails:
    """It works on the first selected curve, with its keys but without its layers."""

    def __init__(self, easel: Easel) -> None:
        self._easel = easel
        self.joint, self.action = "right hand", "bend"
        self.wires: list[Wire] = []
        self.preview: Playhead | None = None
        self._trails = Derived(easel.workspace, jobs.trail, lane=Lane.QUICK)
        self._pull: _Pull | None = None
        self._solving: _Pull | None = None
        self._hover: int | None = None

    @property
    def busy(self) -> bool:
        return self._pull is not None

    def cancel(self) -> None:
        self._pull, self.preview, self.wires = None, None, []

    def update(self, pointer: Pointer, floor: Placement, notches: float, free: bool) -> None:
        easel, spans = self._easel, self._easel.spans
        mark = easel.document[PERFORMERS].get(easel.seat.performer or 0)
        self.preview, self.wires = None, []
        if not spans or mark is None:
            self._pull = None
            self._easel.seat.hint = (
                self._easel.seat.hint or "Select a curve on the canvas to see its trail."
            )
            return
        curve = spans[0].curve
        act, playhead = easel.motions.keyed(curve), easel.selections.spot(easel.seat.performer)
        share = playhead.share if playhead and playhead.curve == curve else 1.0
        clip, self.preview = act.clip, Playhead(act, share * act.clip.duration)
        self._trails.want(0, clip, self.joint)
        if (known := self._trails.current(0)) is None:
            self._pull = None
            return
        handle, points = known
        reach = Reach(pointer, clip_frame(floor, mark, act), self._easel.seat.in_air)
        radius = THICKNESS * max(clip.skeleton.size, 0.3)
        page = max(round(LONGEST * clip.fps), 1)
        first = min(self.preview.frame // page * page, max(clip.frames - page, 0))
        shown = np.arange(first, min(first + page, clip.frames))
        beads = shown[:: max(round(BEAD_EVERY * clip.fps), 1)]
        if pull := self._pull:
            self._drag(
                pull,
                points,
                reach,
                pull.grip.follow(pointer, reach, notches, self._easel.seat.in_air),
            )
            if not pointer.down:
                self._let_go(curve, handle, pull, points)
        elif free and not pointer.on_panel and not self._solving:
            choices = beads if self.action == "beads" else shown
            picked = reach.pick(points[choices], 4 * radius)
            self._hover = None if picked is None else int(choices[picked])
            easel.say(ACTIONS[self.action].format(easel.verbs))
            if self._hover is not None and pointer.pressed:
                self._pull = _Pull(act, self._hover, Grip(reach, points[self._hover]), points)
                easel.transport.playing = False
                self._easel.seat.buzz(pointer.side, 0.4)
        else:
            self._hover = None
        if pull := self._pull or self._solving:
            points = pull.points if pull.act is act else points
            at = slice(min(pull.frame, clip.frames - 1), pull.frame + 1)
            posed = handles.pulled(clip[at], handle, points[at], travelling=True)
            self.preview = Playhead(replace(act, clip=posed))
        elif self._hover is not None:
            self.preview.time = self._hover / clip.fps
        self._draw(reach.frame, points, shown, beads, radius)

    def _draw(
        self, frame: Placement, points: Array, shown: Array, beads: Array, radius: float
    ) -> None:
        line = np.append(shown[:: len(shown) // 400 + 1], shown[-1])
        tint = self.joint.split()[0] if " " in self.joint else "centre"
        self.wires = [
            Wire(frame, points[line], radius, tint, joined=True),
            Wire(frame, points[beads], radius * (3 if self.action == "beads" else 1.8), "handle"),
        ]
        if self._pull and len(self._pull.stroke) > 1:
            self.wires.append(Wire(frame, np.array(self._pull.stroke), radius, "chosen", True))
        if self._hover is not None:
            self.wires.append(Wire(frame, points[self._hover :][:1], 4 * radius, "chosen"))

    def _drag(self, pull: _Pull, points: Array, reach: Reach, hand: Array) -> None:
        self._easel.say("Let go, and the motion follows.")
        falloff = self._easel.workspace.value(FALLOFF) * pull.act.clip.fps
        if not pull.grip.moved:
            return
        if self.action == "bend":
            pull.points = trail.bent(points, pull.frame, hand, falloff)
        elif self.action == "beads":
            near = np.arange(
                max(pull.frame - int(falloff), 0), min(pull.frame + int(falloff) + 1, len(points))
            )
            to = near[_nearest(reach, points[near], hand)]
            pull.points = trail.slid(
                points, pull.frame, to, max(falloff, 1.6 * abs(to - pull.frame))
            )
        else:
            pull.stroke = [*(pull.stroke or [points[pull.frame]])[-2000:], hand]
            self._hover = _nearest(reach, points, hand)

    def _let_go(self, curve: int, handle: handles.Handle, pull: _Pull, points: Array) -> None:
        easel, self._pull = self._easel, None
        if pull.stroke and self._hover is not None and abs(self._hover - pull.frame) > 1:
            pull.points = trail.redrawn(points, pull.frame, self._hover, np.array(pull.stroke))
        if np.array_equal(pull.points, points):
            return

        def solved(act: Act | None = None) -> None:
            self._solving = None
            if act and curve in easel.document[CURVES] and easel.motions.keyed(curve) is pull.act:
                bake_curve(easel.motions, curve, act)

        self._solving = pull
        easel.workspace.start(
            jobs.follow_trail,
            pull.act,
            handle,
            pull.points,
            then=solved,
            otherwise=solved,
            label=f"Following the {handle.name}'s new trail",
            lane=Lane.QUICK,
        )


def _nearest(reach: Reach, points: Array, hand: Array) -> int:
    """The point that a carried one has been brought to. Depth, hard to judge, counts little."""
    apart = points - hand
    depth = apart @ reach.aim.forward
    return int(((apart * apart).sum(axis=1) - 0.97 * depth * depth).argmin())

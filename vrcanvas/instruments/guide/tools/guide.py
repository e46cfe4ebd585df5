"""The guide in the studio: what each of its tools does with the hands."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from vrcanvas.controls import parameters, space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Hand
from vrcanvas.editor import framings
from vrcanvas.editor.actions import Action
from vrcanvas.editor.reaching import arrow
from vrcanvas.editor.source_tools import SourceTools
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import Tab, ToolFraming, ToolInput
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.act import Act
from vrcanvas.engine.overlay import Double
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.records import PERFORMERS
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.guide import choosing
from vrcanvas.instruments.guide.choosing import Answer, Manner, Pull
from vrcanvas.instruments.guide.guided import PARTS, WAIST, Guided
from vrcanvas.instruments.guide.parameters import (
    ANGLE_WEIGHT,
    AUTHORING,
    FROM_CANVAS,
    LENGTH_WEIGHT,
    LOOK_AHEAD,
    PREVIEW,
)
from vrcanvas.instruments.guide.recipe import BODY
from vrcanvas.instruments.guide.records import STEPS
from vrcanvas.instruments.guide.repertoire import LIMBS
from vrcanvas.instruments.guide.source import GuidedPerformers
from vrcanvas.instruments.guide.tools.body_notice import BodyNotice
from vrcanvas.instruments.guide.tools.chart import Chart
from vrcanvas.instruments.guide.tools.commands import TOOLS, GuideCommands, toggle_repeat
from vrcanvas.instruments.guide.tools.floor_path import FloorPath
from vrcanvas.instruments.guide.tools.inspector import GuideInspector
from vrcanvas.instruments.guide.tools.pulling import Hold, Pulling
from vrcanvas.instruments.guide.tools.ring import ActionRing
from vrcanvas.instruments.guide.tools.rules import RuleMaker
from vrcanvas.motion import titles

DEAD_ZONE = 0.06  # in heights: a shorter pull has no direction to speak of
TAP = 0.35  # seconds
OTHER_HAND = 0.7  # its say, against the main hand's
STEERING = math.radians(110)  # a second
_DEPTH = {False: "Scroll for depth.", True: "Release the trigger to let it go."}  # by `in_air`


class GuideTools(SourceTools):
    """The instrument that chooses a character's next action from pulls on its limbs."""

    tabs = (Tab("guide", "Pull a limb, and captured motion answers", "5", "hand-point-up"),)
    source_name = GuidedPerformers.name
    invitation = "Guide this performer"
    introduction = (
        ("hand-back-fist", "Pinch an arm or a leg, pull it the way that it should go, and let go."),
        ("diagram-project", "The nearest action in a graph of captured clips answers at once."),
        ("list-ol", "In Author mode the answers make a sequence, which you can keep as a clip."),
        ("shirt", "They take the body of the graph's first clip, unless they wear a costume."),
    )
    can_be_cued = True

    def __init__(self, context: ToolContext) -> None:
        super().__init__(context)
        self._source, self._recording = context.engine.source(GuidedPerformers), context.recording
        self.graphs, self.sequence = self._source.graphs, self._source.sequence
        self.pulling, self.ring = Pulling(self.workspace, self.seat), ActionRing(self.seat)
        self.path = FloorPath(self.workspace, self.surroundings)
        scene, seat, source = context.engine.scene, self.seat, self._source
        self._rules, self._body_notice = (
            RuleMaker(self.workspace, self.graphs),
            BodyNotice(scene, seat),
        )
        self._commands = GuideCommands(context, source, self._browse, self.cancel)
        self._chart = Chart(
            self.workspace, seat, source, self._commands, self._rules, context.actions
        )
        self._inspector = GuideInspector(
            self.workspace,
            context.actions,
            self._commands,
            self.pulling,
            self._rules,
            self._body_notice,
        )
        self.pointed: tuple[int, list[int]] | None = None  # a graph's actions, for a ghost to play
        self._ghosted: tuple[object, float] = (None, 0.0)

    @property
    def tool(self) -> str:
        return self._commands.tool

    @property
    def framing(self) -> ToolFraming | None:
        if self.guided and self.tool == "path":
            return framings.of_the_floor(self.stage, self.seat.performer)
        if self.guided and self.tool == "ring":
            alcove = self._alcove()
            return alcove.framing("ring", 2 * alcove.radius)
        return None

    def _alcove(self) -> framings.Alcove:
        return framings.alcove(self.stage, self.surroundings.desk.orbit.yaw)

    def holds(self, hand: Hand) -> bool:
        return self.tool == "ring" and self.guided is not None and self.ring.is_aimed_at(hand)

    @property
    def guided(self) -> Guided | None:
        return self._source.everyone.get(self.seat.performer or 0)

    @property
    def menu_limb(self) -> str | None:
        return None if self.pulling.chosen is None else LIMBS[self.pulling.chosen]

    @menu_limb.setter
    def menu_limb(self, limb: str | None) -> None:
        self.pulling.chosen = None if limb is None else LIMBS.index(limb)

    def toggle_repeat(self) -> None:
        """For a tap, in the air or on a volumetric display's dome."""
        toggle_repeat(self.workspace, self.guided)

    @property
    def busy(self) -> bool:
        return bool(self.pulling.holds) or self.path.line.drawing

    @property
    def shows_sheet(self) -> bool:
        return self.graphs.on_canvas and not self.offer

    def _browse(self, act: Act, time: float) -> None:
        """Show a moment of a clip on the chosen performer."""
        if not self._recording.is_on:
            self.preview = Playhead(self.casting.dressed(act, self.seat.performer) or act, time)

    def bindings(self, main: bool) -> dict[str, str]:
        uses = {"path": "draw a path", "ring": "choose an action", "slow": "drag a limb"}
        return {"Trigger": uses.get(self.tool, "pull a limb")}

    def cancel(self) -> None:
        self.pulling.holds.clear()
        self.path.line.cancel()

    def begin_frame(self) -> None:
        super().begin_frame()
        self._chart.pointed = None
        if self.pulling.holds and not (self.guided and self.guided.lines):
            self.pulling.holds.clear()
        self._wait_for_path()
        if self.showing:
            self._body_notice.follow(self.guided)

    def _wait_for_path(self) -> None:
        waiting = self.seat.performer if self.path.pending else None
        self._source.awaiting_path[self.seat.number] = waiting

    def handle_input(self, given: ToolInput) -> bool:
        if (guided := self.guided) is None or self.seat.performer is None:
            return False
        mark, showing = self.workspace.document[PERFORMERS][self.seat.performer], self.stage.shown
        rise = showing[self.seat.performer].rise if self.seat.performer in showing else 0.0
        enlarged = self.stage.enlargement(self.seat.performer)
        floor = given.floor.carrying(enlarged).carrying(Placement((0.0, 0.0, rise)))
        at_mark = floor.carrying(space.standing(*mark))
        facing, holding = guided.facing(at_mark), self.busy
        self.pointed = self._chart.pointed
        if self.tool == "path":
            is_authored = self._source.is_authored(self.seat.performer)
            sequence = self.sequence if is_authored else None
            self.path.handle_input(given, guided, mark, sequence, enlarged)
        elif self.tool == "ring":
            self._use_ring(given, guided)
        else:
            sole = Placement((0.0, 0.0, -guided.fitted[BODY].act.centre[2]))
            self.wires += self.pulling.handle_input(given, guided, at_mark.carrying(sole))
            if self.tool == "slow":
                self._drag(guided, at_mark)
            elif self.pulling.holds:
                self._pull(given, guided, facing)
        guided.held |= {hold.limb for hold in self.pulling.holds.values() if self.tool == "slow"}
        self._wait_for_path()
        self.wires += self.path.wires(given, guided)
        if self.pointed != self._ghosted[0]:
            self._ghosted = (self.pointed, self.workspace.time)
        if self.pointed and self.workspace.value(PREVIEW):
            ghost = guided.showing(*self.pointed, self.workspace.time - self._ghosted[1])
            ghost = ghost._replace(act=self.stage.outfitter.dressed(self.seat.performer, ghost.act))
            self.doubles.append(Double(ghost, facing, "best"))
        return holding

    def _use_ring(self, given: ToolInput, guided: Guided) -> None:
        ring = self.ring
        if (action := ring.handle_input(given, guided, self._alcove())) is not None:
            self._source.answer(self.seat.performer or 0, {BODY: [action]})
        if ring.hover is not None:
            self.pointed = (BODY, [ring.actions[ring.hover]])
        self.wires += ring.wires
        self.doubles += ring.doubles
        self.captions += ring.captions

    def _drag(self, guided: Guided, at_mark: Placement) -> None:
        for side, hold in list(self.pulling.holds.items()):
            guided.drags[hold.limb] = hold.pull(at_mark, 1.0, False).points[-1]
            self.seat.hint = f"Dragging the {PARTS[hold.limb]}. {_DEPTH[self.seat.in_air]}"
            if hold.over:
                del self.pulling.holds[side]

    def _pull(self, given: ToolInput, guided: Guided, facing: Placement) -> None:
        workspace, holds, curved = self.workspace, self.pulling.holds, self.tool == "curve"
        main = "left" if workspace.value(parameters.LEFT_HANDED) and self.seat.in_vr else "right"
        dead, size = DEAD_ZONE * guided.skeleton.size * facing.scale, guided.skeleton.size
        pulls: dict[int, list[tuple[Hold, Pull]]] = {}
        for side, hold in list(holds.items()):
            line = np.array(hold.points if curved else (hold.points[0], hold.points[-1]))
            thick = 0.008 * size * facing.scale
            if (hold.farthest if curved else np.linalg.norm(hold.moved)) < dead:
                continue
            self.wires += arrow(Placement(), line, thick, "guide", given.head.position)
            pull = hold.pull(facing, 1.0 if side == main else OTHER_HAND, curved)
            if hold.limb != WAIST:
                pulls.setdefault(guided.owner(hold.limb), []).append((hold, pull))
            elif hold.over:
                del holds[side]
            else:
                self._steer(guided, pull, given.seconds)
        weights = (ANGLE_WEIGHT, LENGTH_WEIGHT, LOOK_AHEAD)
        angle, length, depth = map(workspace.value, weights)
        answers = {}
        for key, held in pulls.items():
            firsts, manner = guided.ensemble.voices[key].next, Manner(angle, length, depth, curved)
            answer = choosing.choose(
                guided.fitted[key].repertoire, firsts, [pull for _, pull in held], manner
            )
            answers[key], self.pointed = answer.actions, (key, answer.actions)
            for hold, _ in held if workspace.value(PREVIEW) else ():
                self._show_candidates(guided, key, hold, answer, facing, given.head)
        if answers:
            names = ", then ".join(name for _, name in guided.named(answers))
            self.seat.hint = f"Let go for: {names}." + ("" if self.seat.in_air else " Esc cancels.")
        limbs = [hold for hold in holds.values() if hold.limb != WAIST or hold.over]
        if limbs and all(hold.over for hold in limbs):
            self.pulling.holds = {side: hold for side, hold in holds.items() if not hold.over}
            self._let_go(limbs, answers, dead)

    def _let_go(self, holds: list[Hold], answers: dict[int, list[int]], dead: float) -> None:
        if answers:
            self._source.answer(self.seat.performer or 0, answers)
        elif all(self.workspace.time - hold.began < TAP and hold.farthest < dead for hold in holds):
            self.toggle_repeat()
        else:
            self.workspace.tell(
                "That pull went nowhere. Pinch, move the way that the limb should go, and let go."
            )

    def _steer(self, guided: Guided, pull: Pull, seconds: float) -> None:
        x, y, _ = pull.points[-1].tolist()
        if math.hypot(x, y) > DEAD_ZONE * guided.skeleton.size / 2:
            off, most = math.atan2(x, -y), STEERING * seconds
            guided.ensemble.body.turn(space.clamp(6 * seconds * off, -most, most))
        self.seat.hint = "Steering: the body turns to face the way that the waist is pulled."

    def _show_candidates(
        self,
        guided: Guided,
        key: int,
        hold: Hold,
        answer: Answer,
        facing: Placement,
        head: Placement,
    ) -> None:
        x, y, z = hold.points[0].tolist()
        frame, repertoire = facing._replace(position=(x, y, z)), guided.fitted[key].repertoire
        thin = 0.004 * guided.skeleton.size
        for actions in (*([action] for action in answer.near), answer.actions):
            line, best = (
                choosing.movement(repertoire, actions, hold.limb),
                actions is answer.actions,
            )
            peak = int((line * line).sum(axis=1).argmax())
            line = line[: peak + 1] if self.tool == "curve" else line[[0, peak]]
            tint = "best" if best else "candidate"
            self.wires += arrow(frame, line, thin * (1.5 if best else 1), tint, head.position)
        self.wires.append(Wire(frame, np.zeros((1, 3)), 3 * thin, "held"))

    def own_actions(self) -> Mapping[str, Action]:
        return self._commands.all()

    def escape(self) -> None:
        self._rules.stop()

    def draw_controls(self, ui: Ui) -> None:
        self._inspector.draw(ui)

    def board_buttons(self) -> Sequence[Button]:
        return [*super().board_buttons(), *self._actions.buttons("to-canvas", FROM_CANVAS.address)]

    def draw_board(self, ui: Ui) -> None:
        self._chart.draw(ui)

    def hint(self) -> str:
        if self.guided is None:
            return "There is no graph to play yet. Press “Choose clips…” to say what it is made of."
        if not self.guided.lines and self.tool in ("pull", "curve", "slow"):
            return "No arms and legs were found on this body. Use Ring, or press an action."
        return f"{TOOLS[self.tool].hint}."

    def readout(self) -> tuple[str, str]:
        if (guided := self.guided) is None:
            return "No graph yet", ""
        voices = guided.ensemble.voices.values()
        names = " + ".join(titles.short(v.graph.actions[v.action].name) for v in voices if v.live)
        walking = guided.ensemble.body.move.anchored
        doing = "Authoring" if self.workspace.value(AUTHORING) else "Performing"
        state = "Repeating" if guided.ensemble.repeating else doing
        return "Walking the path" if walking else names or "Waiting for a pull", state

    @property
    def can_keep(self) -> bool:
        return bool(self.guided and self.workspace.document[STEPS])

    def keep(self) -> None:
        if self.guided:
            add = partial(self.add_to_library, self.sequence.summary, "keep a guided clip")
            self.sequence.make_clip(self.guided, add)

"""The guide in the studio: what each of its tools does with the hands."""

import math
from collections.abc import Iterator

import numpy as np

from vrcanvas.controls import parameters, space
from vrcanvas.controls.parameters import AUTHORING
from vrcanvas.controls.space import Placement
from vrcanvas.editor.filing import Filing
from vrcanvas.editor.form import Form
from vrcanvas.editor.instrument import ASIDE, Instrument, ToolInput
from vrcanvas.editor.reaching import arrow
from vrcanvas.editor.widgets import Row, Ui, shortened
from vrcanvas.engine.overlay import Double
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.performer import Playhead
from vrcanvas.engine.records import PERFORMERS
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.instruments.guide import choosing
from vrcanvas.instruments.guide.choosing import Answer, Manner, Pull
from vrcanvas.instruments.guide.graphs import Graphs
from vrcanvas.instruments.guide.guided import PARTS, WAIST, Guided
from vrcanvas.instruments.guide.recipe import BODY, Step
from vrcanvas.instruments.guide.records import RULES, STEPS
from vrcanvas.instruments.guide.repertoire import LIMBS
from vrcanvas.instruments.guide.tools import sidebar
from vrcanvas.instruments.guide.tools.chart import Chart
from vrcanvas.instruments.guide.tools.floor_path import FloorPath
from vrcanvas.instruments.guide.tools.pulling import Hold, Pulling
from vrcanvas.instruments.guide.tools.ring import ActionRing
from vrcanvas.instruments.guide.tools.sequence import Sequence

DEAD_ZONE = 0.06  # in heights: a shorter pull has no direction to speak of
TAP = 0.35  # seconds
OTHER_HAND = 0.7  # its say, against the main hand's
STEERING = math.radians(110)  # a second


class Guide(Instrument):
    """The instrument that chooses a character's next action from pulls on its limbs."""

    name = "guide"

    def __init__(self, easel: Easel, filing: Filing) -> None:
        super().__init__(easel, filing)
        self.tool = "pull"
        self.graphs, self.sequence = Graphs(easel), Sequence(easel)
        self.pulling, self.ring, self.path = (
            Pulling(self.workspace),
            ActionRing(self),
            FloorPath(self),
        )
        self.chart = Chart(self)
        self.everyone: dict[int, Guided] = {}
        self.pointed: tuple[int, list[int]] | None = None  # a graph's actions, for a ghost to play
        self._ghosted: tuple[object, float] = (None, 0.0)

    @property
    def stage_aside(self) -> float:
        return ASIDE if self.tool == "ring" else 0.0

    @property
    def guided(self) -> Guided | None:
        return self.everyone.get(self.stage.active or 0)

    @property
    def menu_limb(self) -> str | None:
        return None if self.pulling.chosen is None else LIMBS[self.pulling.chosen]

    @menu_limb.setter
    def menu_limb(self, limb: str | None) -> None:
        self.pulling.chosen = None if limb is None else LIMBS.index(limb)

    @property
    def busy(self) -> bool:
        return bool(self.pulling.holds) or self.path.line.drawing

    def hand_over(self, performer: int) -> None:
        self.everyone.pop(performer, None)

    def bindings(self, main: bool) -> dict[str, str]:
        uses = {"path": "draw a path", "ring": "choose an action", "slow": "drag a limb"}
        return {"Trigger": uses.get(self.tool, "pull a limb")}

    def cancel(self) -> None:
        self.pulling.holds.clear()
        self.path.line.cancel()

    def begin_frame(self, chosen: bool) -> None:
        super().begin_frame(chosen)
        self.pointed, performers = None, self.performers
        if not (performers or self.everyone or self.expected):
            return
        self.graphs.sync()
        before, self.everyone = self.everyone, {}
        ready = self.graphs.fitted(performers + self.expected)
        for order, (key, fitted) in enumerate(
            pair for pair in ready.items() if pair[0] in performers
        ):
            old, seed = before.get(key), f"{float(self.workspace.value(parameters.SEED))} {order}"
            same = old and old.seed == seed and old.fitted == fitted
            if fitted:
                self.everyone[key] = old if old and same else Guided(fitted, seed, old)
        if not (self.guided and self.guided.lines):
            self.pulling.holds.clear()

    def drive(self, seconds: float) -> None:
        workspace, stage, self.easel.guided = self.workspace, self.stage, []
        for key in self.performers:
            if (guided := self.everyone.get(key)) is None:
                stage.performers[key].time %= stage.performers[key].act.clip.duration or 1.0
                continue
            ensemble, chosen = guided.ensemble, key == stage.active
            authoring = chosen and workspace.value(AUTHORING)
            if authoring:
                self.sequence.sync(guided)
            ensemble.waiting = workspace.value(AUTHORING) or (chosen and self.path.pending)
            followed = len(stage.performers) == 1 and self.easel.follows
            ensemble.homeward = workspace.value(parameters.STAY) and not followed
            ensemble.rules = list(workspace.document[RULES].values())
            if not (chosen and self.showing):
                guided.relax(set(), seconds)
            body, began = ensemble.voices[BODY], ensemble.repeats
            stage.driven.setdefault(key, Playhead(guided.play(seconds)))
            if authoring and ensemble.repeats != began:
                self.sequence.append(Step(self._named({BODY: [body.action]})), body.player.stance)
            if self.graphs.on_canvas:
                self.easel.guided += self._spots(guided)

    def _spots(self, guided: Guided) -> Iterator[Spot]:
        voice = guided.ensemble.voices[BODY]
        action = voice.graph.actions[voice.action]
        share = (voice.player.frame - action.first) / (action.last - action.first)
        if (curve := voice.graph.sources[action.source].key) in self.workspace.document[CURVES]:
            yield Spot(curve, space.clamp(share, 0.0, 1.0))

    def feel(self, scene: ToolInput) -> bool:
        if (guided := self.guided) is None or self.stage.active is None:
            return False
        mark, showing = self.workspace.document[PERFORMERS][self.stage.active], self.stage.shown
        rise = showing[self.stage.active].rise if self.stage.active in showing else 0.0
        floor = scene.floor.carrying(Placement((0.0, 0.0, rise)))
        at_mark = floor.carrying(space.standing(*mark))
        facing, holding = guided.facing(at_mark), self.busy
        if self.tool == "path":
            authoring = self.workspace.value(AUTHORING)
            self.path.feel(scene, guided, mark, self.sequence if authoring else None)
        elif self.tool == "ring":
            if (action := self.ring.feel(scene, guided)) is not None:
                self.accept({BODY: [action]})
            if self.ring.hover is not None:
                self.pointed = (BODY, [self.ring.actions[self.ring.hover]])
        else:
            sole = Placement((0.0, 0.0, -guided.fitted[BODY].act.centre[2]))
            self.wires += self.pulling.feel(scene, guided, at_mark.carrying(sole))
            if self.tool == "slow":
                self._drag(guided, at_mark)
            elif self.pulling.holds:
                self._pull(scene, guided, facing)
        dragged = {hold.limb for hold in self.pulling.holds.values() if self.tool == "slow"}
        guided.relax(dragged, scene.seconds)
        self.path.draw(scene, guided)
        if self.pointed != self._ghosted[0]:
            self._ghosted = (self.pointed, self.workspace.time)
        if self.pointed and self.workspace.value(parameters.PREVIEW):
            ghost = guided.showing(*self.pointed, self.workspace.time - self._ghosted[1])
            self.doubles.append(Double(ghost, facing, "best"))
        return holding

    def _drag(self, guided: Guided, at_mark: Placement) -> None:
        for side, hold in list(self.pulling.holds.items()):
            guided.drags[hold.limb] = hold.pull(at_mark, 1.0, False).points[-1]
            self.workspace.hint = f"Dragging the {PARTS[hold.limb]}. Scroll for depth."
            if hold.over:
                del self.pulling.holds[side]

    def _pull(self, scene: ToolInput, guided: Guided, facing: Placement) -> None:
        workspace, holds, curved = self.workspace, self.pulling.holds, self.tool == "curve"
        main = "left" if workspace.value(parameters.LEFT_HANDED) and workspace.in_vr else "right"
        dead, size = DEAD_ZONE * guided.skeleton.size * facing.scale, guided.skeleton.size
        pulls: dict[int, list[tuple[Hold, Pull]]] = {}
        for side, hold in list(holds.items()):
            line = np.array(hold.points if curved else (hold.points[0], hold.points[-1]))
            thick = 0.008 * size * facing.scale
            if (hold.farthest if curved else np.linalg.norm(hold.moved)) < dead:
                continue
            self.wires += arrow(Placement(), line, thick, "guide", scene.head.position)
            pull = hold.pull(facing, 1.0 if side == main else OTHER_HAND, curved)
            if hold.limb != WAIST:
                pulls.setdefault(guided.owner(hold.limb), []).append((hold, pull))
            elif hold.over:
                del holds[side]
            else:
                self._steer(guided, pull, scene.seconds)
        weights = (parameters.ANGLE_WEIGHT, parameters.LENGTH_WEIGHT, parameters.LOOK_AHEAD)
        angle, length, depth = map(workspace.value, weights)
        answers = {}
        for key, held in pulls.items():
            firsts, manner = guided.ensemble.voices[key].next, Manner(angle, length, depth, curved)
            answer = choosing.choose(
                guided.fitted[key].repertoire, firsts, [p for _, p in held], manner
            )
            answers[key], self.pointed = answer.actions, (key, answer.actions)
            for hold, _ in held if workspace.value(parameters.PREVIEW) else ():
                self._show(guided, key, hold, answer, facing, scene.head)
        if answers:
            names = ", then ".join(name for _, name in self._named(answers))
            workspace.hint = f"Let go for: {names}. Esc cancels."
        limbs = [hold for hold in holds.values() if hold.limb != WAIST or hold.over]
        if limbs and all(hold.over for hold in limbs):
            self.pulling.holds = {side: hold for side, hold in holds.items() if not hold.over}
            self._let_go(limbs, answers, dead)

    def _let_go(self, holds: list[Hold], answers: dict[int, list[int]], dead: float) -> None:
        if answers:
            self.accept(answers)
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
        self.workspace.hint = "Steering: the body turns to face the way that the waist is pulled."

    def _show(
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

    def _named(self, answers: dict[int, list[int]]) -> tuple[tuple[int, str], ...]:
        assert self.guided
        voices = self.guided.ensemble.voices
        return tuple((k, voices[k].graph.actions[a].name) for k in answers for a in answers[k])

    def accept(self, answers: dict[int, list[int]]) -> None:
        """Play these actions of each graph now."""
        assert self.guided
        if self.workspace.value(AUTHORING):
            self.sequence.append(Step(self._named(answers)), self.guided.ensemble.body.ending)
        for key, actions in answers.items():
            self.guided.ensemble.answer(key, actions)
        self.stage.playing = True

    def toggle_repeat(self) -> None:
        if guided := self.guided:
            ensemble = guided.ensemble
            ensemble.repeating = not ensemble.repeating
            self.workspace.retract("Repeating")
            if ensemble.repeating:
                ((_, name),) = self._named({BODY: [ensemble.voices[BODY].action]})
                self.workspace.tell(f"Repeating {name}, until the next tap.")

    def draw_form(self, form: Form) -> str:
        return sidebar.draw(self, form)

    def draw_board(self, ui: Ui, area: Rect, tools: Row, scroll: float) -> None:
        self.chart.draw(ui, area, tools, scroll)

    def look(self) -> object:
        guided, graphs = self.guided, self.graphs
        voices = guided.ensemble.voices.values() if guided else ()
        playing = (
            [(voice.action, voice.live) for voice in voices],
            guided and guided.ensemble.repeating,
        )
        return self.tool, self.pulling.chosen, guided, playing, graphs.progress, graphs.graph(BODY)

    def hint(self) -> str:
        if self.guided is None:
            return "There is no graph to play yet. Choose its clips with Clips…"
        if not self.guided.lines and self.tool in ("pull", "curve", "slow"):
            return "No arms and legs were found on this body. Use Ring, or press an action."
        return f"{sidebar.TOOLS[self.tool]}."

    def readout(self) -> tuple[str, str]:
        if (guided := self.guided) is None:
            return "No graph yet", ""
        voices = guided.ensemble.voices.values()
        names = " + ".join(shortened(v.graph.actions[v.action].name, 26) for v in voices if v.live)
        walking = guided.ensemble.body.move.anchored
        doing = "authoring" if self.workspace.value(AUTHORING) else "performing"
        state = "repeating" if guided.ensemble.repeating else doing
        return "walking the path" if walking else names or "waiting", state

    @property
    def can_keep(self) -> bool:
        return bool(self.guided and self.workspace.document[STEPS])

    def keep(self) -> None:
        if self.guided:
            self.sequence.keep(self.guided)

"""The Inspector's sections for a performer's life and their reactions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from vrcanvas.controls import parameters
from vrcanvas.controls.parameters import AHEAD, AT_A_PERFORMER, AT_A_POINT, LIFE
from vrcanvas.document.tables import Change
from vrcanvas.editor.life.reaction_page import ReactionPage, buttons_in_words
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.shot import fields
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import labels, shapes
from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.life import operations
from vrcanvas.engine.life.records import (
    EYE_TARGETS,
    EyeTargets,
    FaceValue,
    Reaction,
    reactions_of,
)
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.shots.things import PLACE
from vrcanvas.jobs import Lane
from vrcanvas.motion import layering, titles
from vrcanvas.motion.clip import posed
from vrcanvas.motion.conform import obstacle

KEYS = tuple(f"f{number}" for number in (5, 6, 7, 8, 9, 10, 11, 12, 1, 2, 4))  # that nothing has
_AMOUNT_HINTS = (
    "How often they blink; 1 is about 17 times a minute",
    "How deeply they breathe",
    "How far their eyes dart about",
    "How far they shift from foot to foot, while nothing else plays their legs",
)
_NEAREST = "0"


class LifeSections:
    """Draws how alive a performer is, where they look, and the reactions on their buttons."""

    def __init__(self, context: ToolContext) -> None:
        self._context, self._buttons, self._engine = context, context.reactions, context.engine
        self._scene, self._show = context.engine.scene, context.toolbox.show
        self._workspace, self._stage, _, _ = self._scene

    def draw(self, ui: Ui, performer: int) -> None:
        if ui.section("life", "Life", icon="heart-pulse"):
            self._draw_amounts(ui, performer)
            self._draw_eyes(ui, performer)
        if ui.section("reactions", "Reactions", icon="face-laugh-beam"):
            self.draw_reactions(ui, performer)
            hint = "Put an expression or a pose on a key, a button or a pedal"
            lines = partial(self._new_reactions, performer)
            ui.menu_button(
                "add-reaction", "Add a reaction", hint, lines, icon="plus", width=ui.width
            )

    def _draw_amounts(self, ui: Ui, performer: int) -> None:
        amounts = parameters.amounts_of_life(performer)
        is_alive = any(map(self._workspace.value, amounts))
        hint = "They blink, breathe, glance about and shift their weight by themselves"
        if ui.switch("alive", "Alive", is_alive, hint):
            for amount in amounts:
                self._workspace.override(amount, None)
            operations.set_alive(self._workspace.project, performer, not is_alive)
        for amount, hint in zip(amounts, _AMOUNT_HINTS, strict=True) if is_alive else ():
            ui.parameter(amount, hint)

    def _draw_eyes(self, ui: Ui, performer: int) -> None:
        eyes, head = (parameters.of_a_performer(performer, LIFE, name) for name in ("eyes", "head"))
        ui.parameter(eyes, "A character with no eyes that turn looks with their head")
        choice, project = self._workspace.value(eyes), self._workspace.project
        targets = project.document[EYE_TARGETS].get(performer, EyeTargets())
        if choice == AT_A_PERFORMER:
            names = labels.performer_names(self._scene).items()
            others = {_NEAREST: "The nearest"} | {
                str(k): name for k, name in names if k != performer
            }
            whom = str(targets.performer) if str(targets.performer) in others else "Gone"
            if picked := ui.choice("look-at-whom", "Whom", others, whom):
                operations.aim_eyes(project, performer, performer=int(picked))
        elif choice == AT_A_POINT:
            place = dict(zip(PLACE, targets.point, strict=True))
            if typed := fields.three(ui, "At", place):
                operations.aim_eyes(project, performer, point=tuple((place | typed).values()))
        if choice != AHEAD:
            ui.parameter(head, "At 0 only their eyes turn, and the head is yours to play")

    def draw_reactions(self, ui: Ui, performer: int) -> None:
        """A row for each, which turns it on or off."""
        is_locked = self._workspace.project.locked
        for key, reaction in reactions_of(self._workspace.document, performer).items():
            name, is_on = f"reaction:{reaction.name}", self._buttons.is_on(reaction)
            width = ui.width - (0 if is_locked else ui.metrics.row + ui.metrics.gap)
            icon, words = "person" if reaction.motion else "face-smile", buttons_in_words(reaction)
            hint = "Turn it off" if is_on else "Turn it on"
            if ui.row(name, reaction.name, hint, icon=icon, detail=words, on=is_on, width=width):
                self._buttons.turn(reaction, not is_on)
            if not is_locked:
                ui.beside()
                if ui.button(
                    f"edit-{name}", "", "Its button and its ease", icon="pen", kind="flat"
                ):
                    self._edit(key)

    def _edit(self, key: int) -> None:
        self._show(ReactionPage(self._context, key))

    def _new_reactions(self, performer: int) -> list[Button]:
        def line(
            name: str, label: str, icon: str, enabled: object, add: Callable[[int], None]
        ) -> Button:
            do = partial(add, performer)
            return Button(f"reaction-of-{name}", label, "", do, enabled=bool(enabled), icon=icon)

        has_face, is_set = shapes.of(self._stage, performer), self._sliders(performer)
        return [
            line("expression", "An expression…", "face-smile", has_face, self._pick_expression),
            line("sliders", "The face as its sliders have it", "sliders", is_set, self._of_sliders),
            line("clip", "A pose or a gesture from the library…", "film", True, self._pick_clip),
            line("pose", "The pose that they have now", "person", True, self._of_pose),
        ]

    def _add(self, reaction: Reaction, motion: Act | None = None, *also: Change) -> None:
        """On the first free function key. A pose leaves the legs to whatever plays them."""
        workspace = self._workspace
        theirs = reactions_of(workspace.document, reaction.performer).values()
        taken = {each.key for each in theirs}
        reaction = reaction._replace(key=next((key for key in KEYS if key not in taken), ""))
        if motion and (anatomy := motion.clip.skeleton.anatomy) and not anatomy.on_all_fours:
            reaction = reaction._replace(part=layering.PARTS[0])
        self._edit(operations.add_reaction(workspace.project, reaction, motion, also))

    def _pick_expression(self, performer: int) -> None:
        controls = self._stage.performers[performer].act.body.face.controls
        names = {f"{kind}/{name}": name for kind, name in controls if kind != "gaze"}

        def chosen(control: str) -> None:
            kind, _, name = control.partition("/")
            self._add(Reaction(performer, name, (FaceValue(kind, name, 1.0),)))

        self._show(Picker("Which expression?", names, "", chosen))

    def _sliders(self, performer: int) -> dict[str, FaceValue]:
        """Those that are not at 0, by address."""
        found = {}
        for parameter in shapes.of(self._stage, performer):
            if value := self._workspace.value(parameter):
                kind, name = parameter.address.split("/", 4)[3:]
                found[parameter.address] = FaceValue(kind, name, float(value))
        return found

    def _of_sliders(self, performer: int) -> None:
        """They go back to 0, as the reaction has them now."""
        sliders = self._sliders(performer)
        name = max(sliders.values(), key=lambda each: (each.kind != "gaze", each.value)).name
        cleared = (Change("parameters", address, None) for address in sliders)
        self._add(Reaction(performer, name, tuple(sliders.values())), None, *cleared)

    def _pick_clip(self, performer: int) -> None:
        clips = self._workspace.document[CLIPS]

        def chosen(key: str) -> None:
            act, body = clips[int(key)], self._stage.act_of(performer)
            if problem := obstacle(body.clip, act.clip):
                self._workspace.tell(f"{act.name} cannot be their reaction: {problem}.", True)
            else:
                self._add(Reaction(performer, titles.short(act.name)), act)

        names = {str(key): act.name for key, act in sorted(clips.items())}
        self._show(Picker("Which pose or gesture?", names, "", chosen))

    def _of_pose(self, performer: int) -> None:
        pose, _ = self._engine.frame.pose_of(performer, sprung=False)
        like = self._stage.shown[performer].act.clip
        clip = replace(posed("Pose", like.skeleton, pose), fps=like.fps)
        add = partial(self._add, Reaction(performer, "Pose"))
        self._workspace.start(prepare, clip, 0.0, then=add, lane=Lane.QUICK)

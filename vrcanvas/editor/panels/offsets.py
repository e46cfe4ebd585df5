"""The Inspector's section for the arm spacing, stance and posture of a performer's character."""

import math
from functools import partial

from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.act import Act
from vrcanvas.engine.offsets import set_offsets
from vrcanvas.motion.bearing import MOST, UNCHANGED

_SPAN = (-round(math.degrees(MOST)), round(math.degrees(MOST)), 1.0)
# A label and a hint for each field of a `Bearing`.
_PERSON = (
    ("Arm spacing", "Swing the arms out from the body, or in towards it"),
    ("Stance", "Set the feet wider apart, or closer"),
    ("Posture", "Lean the trunk forwards, or back"),
)
_ANIMAL = (
    ("Forelegs", "Set the forefeet wider apart, or closer"),
    ("Hind legs", "Set the hind feet wider apart, or closer"),
    ("Posture", "Carry the head lower, or higher"),
)


class OffsetsSection:
    """Shown for a performer who keeps a body, or whose character a tracked body drives."""

    def __init__(self, context: ToolContext) -> None:
        self._workspace, self._stage, self._casting, _ = context.engine.scene
        self._bodies, self._filing = context.engine.bodies, context.filing

    def _character(self, performer: int) -> Act | None:
        if costume := self._casting.costume(performer):
            return costume
        number = self._stage.number(performer)
        playing = self._stage.performers[performer].act
        return playing if self._bodies.state_of(number) and playing.summary.model else None

    def draw(self, ui: Ui, performer: int) -> None:
        if (act := self._character(performer)) is None:
            return
        skeleton = act.clip.skeleton
        if skeleton.anatomy is None or not ui.section("offsets", "Offsets", icon="child-reaching"):
            return
        ui.note(f"For motions that {act.character} takes from other bodies.")
        bearing, words = skeleton.bearing, _ANIMAL if skeleton.anatomy.on_all_fours else _PERSON
        for (field, angle), (label, hint) in zip(bearing._asdict().items(), words, strict=True):
            degrees = round(math.degrees(angle), 1)
            if (new := ui.slider(f"offsets-{field}", label, degrees, _SPAN, "°", hint)) is not None:
                changed = bearing._replace(**{field: math.radians(new)})
                set_offsets(self._workspace, act, changed, ui.press)
        reset = partial(set_offsets, self._workspace, act, UNCHANGED)
        save = partial(self._filing.save_limbs, skeleton)
        saving = "Save them beside the character's file, for other projects and the command line"
        ui.buttons(
            Button(
                "offsets-reset",
                "Reset",
                "Set all three to zero",
                reset,
                enabled=any(bearing),
                icon="rotate-left",
            ),
            Button("offsets-save", "Save map…", saving, save, icon="floppy-disk"),
        )

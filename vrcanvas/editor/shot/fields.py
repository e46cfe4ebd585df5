"""The Inspector's fields for values that can be keyed."""

from collections.abc import Mapping

from imgui_bundle import imgui

from vrcanvas.editor.shot import wording
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.values import LABEL_SHARE
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.shots.curves import Trait

THREE_SHARE = 0.2  # of a line, for the label beside three numbers


def lead(ui: Ui, label: str) -> None:
    ui.label(label, round(ui.width * LABEL_SHARE), theme.QUIET)
    ui.beside()


def number(ui: Ui, trait: Trait, value: float, width: float = 0.0, name: str = "") -> float | None:
    """In the channel's own units, as is what it returns."""
    label, unit, factor, span, _ = wording.measure_of(trait)
    imgui.push_id(trait.part)  # what is half typed must not go to whatever is chosen next
    shown = round(value * factor, 1 if unit in ("°", "mm") else 2)
    typed = ui.number(name or f"value:{trait.name}", label, shown, span, unit, width=width)
    imgui.pop_id()
    return None if typed is None else typed / factor


def three(ui: Ui, label: str, values: Mapping[Trait, float]) -> dict[Trait, float]:
    """Side by side. Returns any that has been typed."""
    ui.label(label, round(ui.width * THREE_SHARE), theme.QUIET)
    typed, width = {}, 0.0
    for trait, value in values.items():
        ui.beside()
        width = width or (ui.width - 2 * ui.metrics.gap) / 3
        if (new := number(ui, trait, value, width)) is not None:
            typed[trait] = new
    return typed


def slider(
    ui: Ui,
    trait: Trait,
    value: float,
    span: tuple[float, float, float] | None = None,
    hint: str = "",
) -> float | None:
    label, unit, factor, whole, _ = wording.measure_of(trait)
    name = trait.name if not trait.part else f"{trait.part}:{trait.name}"
    new = ui.slider(name, label, round(value * factor, 3), span or whole, unit, hint)
    return None if new is None else new / factor

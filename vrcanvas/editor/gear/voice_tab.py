"""The microphone's button, and the Gear page's tab on which it is set up."""

from vrcanvas.controls.voice import DELAY, MUTE, SPEAKER
from vrcanvas.editor.actions import Action
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.live_voice import LiveVoice
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.records import PERFORMERS
from vrcanvas.engine.workspace import Workspace

QUIETEST = -72.0  # decibels of full scale, at the foot of a meter
TOO_LOUD = -6.0
_DEFAULT = "(default)"  # stands for the empty name, which a menu cannot give back


def _share(decibels: float) -> float:
    return min(max(1 - decibels / QUIETEST, 0.0), 1.0)


def microphone_action(workspace: Workspace, voice: LiveVoice) -> Action:
    def icon() -> str:
        is_deaf = voice.is_on and (workspace.value(MUTE) or voice.state.problem)
        return "microphone-slash" if is_deaf else "microphone"

    return Action(
        "Microphone",
        "Move a performer's mouth with your voice, and record that with each take",
        lambda: voice.switch(not voice.is_on),
        on=lambda: voice.is_on,
        icon=icon,
    )


def paint_level(voice: LiveVoice, rect: Rect) -> None:
    """An upright bar, with a line across it at the room's noise."""
    painter, height = Painter(), rect.height * _share(voice.level)
    colour = theme.PLAYHEAD if voice.level > TOO_LOUD else theme.GOOD_HOVER
    painter.box(rect, theme.WELL)
    painter.box(Rect(rect.x, rect.bottom - height, rect.width, height), colour)
    noise = rect.bottom - 1 - (rect.height - 1) * _share(voice.noise)
    painter.box(Rect(rect.x, noise, rect.width, 1), theme.TEXT)


def _draw_choices(ui: Ui, workspace: Workspace, gear: Gear) -> None:
    voice, chosen = gear.bodies.voice, gear.setup.microphone
    names = {name: name for name in (*voice.state.devices, chosen) if name}
    labels, hint = {_DEFAULT: "The system's default"} | names, "They are listed once it is on"
    if picked := ui.choice("voice-device", "Device", labels, chosen or _DEFAULT, hint):
        gear.change(gear.setup._replace(microphone=names.get(picked, "")))
    number = round(workspace.value(SPEAKER))
    numbers = sorted({*range(1, len(workspace.document[PERFORMERS]) + 1), number} - {0})
    labels = {"0": "The chosen performer"} | {str(each): f"Performer {each}" for each in numbers}
    if picked := ui.choice("voice-of", "Drives", labels, str(number), "Whose mouth it moves"):
        workspace.set_value(SPEAKER, float(picked))


def draw(ui: Ui, workspace: Workspace, gear: Gear) -> None:
    voice, width = gear.bodies.voice, (ui.width - ui.metrics.gap) / 2
    action = microphone_action(workspace, voice)
    ui.show(action.as_button("voice-on", action.do), width)
    ui.beside()
    ui.parameter(MUTE, "A pedal, a cue or OSC can work this")
    _draw_choices(ui, workspace, gear)
    ui.meter(f"Level {voice.level:.0f} dB" if voice.is_on else "Level", _share(voice.level), width)
    ui.beside()
    noise = f"The room's noise {voice.noise:.0f} dB" if voice.is_on else "The room's noise"
    ui.meter(noise, _share(voice.noise), width)
    ui.parameter(DELAY, "Raise it if a recorded voice comes late, as with wireless headphones")
    if problem := voice.state.problem:
        ui.warning(f"{problem[0].upper()}{problem[1:]}.")
    elif voice.state.device and voice.performer is not None:
        moves = f"it moves the {voice.moves}" if voice.moves else "there is no mouth to move"
        ui.note(f"On this character {moves}.")

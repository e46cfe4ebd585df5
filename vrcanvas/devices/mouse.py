"""A window's mouse, stylus and keyboard. The mouse is a right hand that points from the camera."""

import re
import unicodedata
from typing import Any, NamedTuple

from panda3d import core as p3d

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Hand, Key, KeyUp, Modifiers, Scroll, Text, WindowSize
from vrcanvas.editor.desk import Desk

_WHEEL = {"wheel_up": 1.0, "wheel_down": -1.0}
_MODIFIERS = {"control": "ctrl", "meta": "ctrl", "alt": "alt", "shift": "shift"}
_HELD = _MODIFIERS | {"mouse2": "middle"}
_SIDED = {f"{side}{name}" for side in "lr" for name in _MODIFIERS}
# Any other key acts once however long it is held, so that a held Space is one GO.
_REPEATING = re.compile(r"(.*\+)?(arrow_\w+|page_\w+|backspace|[-+=])|ctrl\+(shift\+)?[zy]")
WindowEvent = Key | KeyUp | Text | Scroll | Modifiers | WindowSize


def hand_at(camera: Placement, across: float, up: float, left: bool, right: bool) -> Hand:
    """The mouse as a hand. `across` and `up` are where it points, one metre from the camera."""
    aim = camera.carrying(Placement(rotation=space.looking((across, 1.0, up))))
    return Hand(True, aim, aim, float(left), float(right))


class MouseState(NamedTuple):
    """Where the mouse is in its window, and which of its buttons are down."""

    pixel: tuple[float, float] | None = None  # from the top left; None while it is outside
    left: bool = False
    right: bool = False  # or the middle one

    def hand(self, desk: Desk) -> Hand:
        if self.pixel is None:
            return Hand(trigger=float(self.left), squeeze=float(self.right))
        spot = (self.pixel[0] / desk.density, self.pixel[1] / desk.density)
        return hand_at(desk.camera, *desk.direction_of(spot), self.left, self.right)


class Mouse:
    """Reads a window's mouse, stylus and keyboard as input for the studio."""

    def __init__(self, window: Any) -> None:
        self._window = window
        self._graph = p3d.NodePath("input")
        thrower = p3d.ButtonThrower("buttons")
        thrower.specific_flag = False
        thrower.button_down_event, thrower.button_up_event = "down", "up"
        thrower.button_repeat_event, thrower.keystroke_event = "repeat", "text"
        device = self._graph.attach_new_node(p3d.MouseAndKeyboard(window, 0, "devices"))
        device.attach_new_node(thrower)
        window.set_close_request_event("close")  # a headset must let go of the context first
        # On Windows, Panda3D would paste by itself, and only in the local code page.
        p3d.ConfigVariableBool("paste-emit-keystrokes", True).value = False
        self.closed = False
        self._traverser = p3d.DataGraphTraverser()
        self._queue = p3d.EventQueue.get_global_event_queue()
        self._held: set[str] = set()
        self._keys_down: set[str] = set()
        self._place: tuple[float, float] | None = None
        self._size = WindowSize(0, 0)

    def poll(self, desk: Desk) -> list[tuple[Hand, list[WindowEvent]]]:
        return [(state.hand(desk), events) for state, events in self.read()]

    def read(self) -> list[tuple[MouseState, list[WindowEvent]]]:
        """One sample, or several if buttons changed, so that no quick click is lost."""
        self._traverser.traverse(self._graph.node())
        self._locate()
        self.closed = self.closed or self._window.is_closed()
        samples: list[tuple[MouseState, list[WindowEvent]]] = []
        events: list[WindowEvent] = []
        size = WindowSize(*(max(side, 1) for side in self._window.get_size()))
        if size != self._size:
            self._size = size
            events.append(size)
        while not self._queue.is_queue_empty():
            event = self._queue.dequeue_event()
            if event.name == "text":
                if self._is_typed(text := event.parameters[0].get_wstring_value()):
                    events.append(Text(text))
                continue
            self.closed = self.closed or event.name == "close"
            if event.name not in ("down", "up", "repeat"):
                continue
            name = event.parameters[0].get_string_value()
            if name.startswith("mouse") or name in _MODIFIERS:
                (self._held.discard if event.name == "up" else self._held.add)(name)
                if name in _HELD:
                    held = {_HELD[each] for each in self._held if each in _HELD}
                    events.append(Modifiers(sorted(held)))
                if name.startswith("mouse"):
                    samples.append((self._state(), events))
                    events = []
            elif event.name != "up" and name in _WHEEL:
                events.append(Scroll(_WHEEL[name]))
            elif event.name == "up":
                events += [KeyUp(name)] if name in self._keys_down else []
                self._keys_down.discard(name)
            elif name not in _SIDED:
                down = (short for key, short in _MODIFIERS.items() if key in self._held)
                key = "+".join([*dict.fromkeys(down), name])
                if name not in self._keys_down or _REPEATING.fullmatch(key):
                    events.append(Key(key))
                self._keys_down.add(name)
        return [*samples, (self._state(), events)] if events or not samples else samples

    def _is_typed(self, text: str) -> bool:
        """A shortcut's key gives its letter too. On Windows, AltGr is Ctrl and Alt together."""
        held = self._held
        is_shortcut = "meta" in held or ("control" in held and "alt" not in held)
        return not is_shortcut and all(unicodedata.category(each) != "Cc" for each in text)

    def _locate(self) -> None:
        # Not the window's own `get_pointer`, which is newer than the buttons by up to a frame.
        pointer = self._window.get_input_device(0).get_pointer()
        self._place = (pointer.x, pointer.y) if pointer.in_window else None

    def _state(self) -> MouseState:
        held = self._held
        return MouseState(self._place, "mouse1" in held, bool(held & {"mouse2", "mouse3"}))

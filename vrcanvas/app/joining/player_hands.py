"""A player's devices, made into the samples that are sent to the host."""

import math
from collections import deque
from collections.abc import Iterable

import numpy as np

from vrcanvas.bridges.link.pulses import REPEATED, PlayedMoments
from vrcanvas.controls import player_input, setup
from vrcanvas.controls.signals import Signal
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Controls, Key, KeyUp, Scroll, WindowSize
from vrcanvas.controls.voice import VoiceBlock
from vrcanvas.editor.company.stand_in_hands import StandInHands
from vrcanvas.editor.desk import Desk
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.messages import Event
from vrcanvas.editor.pointer import Pointer
from vrcanvas.engine.live_bodies import Bodies
from vrcanvas.engine.live_voice import STALE
from vrcanvas.engine.player_card import MouseStyle
from vrcanvas.engine.workspace import Workspace
from vrcanvas.kernels import Array

_TRIGGERS, _ROCKS = {"q": "left", "e": "right"}, {"z": "left", "x": "right"}
_STEERS = {"a": 1.0, "d": -1.0}
REST = "c"


class PlayerHands:
    """Controllers, gloves and trackers are sent as they are. A mouse and keys stand in for them."""

    def __init__(self, workspace: Workspace) -> None:
        """The workspace has no project. It keeps the time, the settings and any notices."""
        self._workspace, self.bodies = workspace, Bodies(workspace)
        self.gear = Gear(workspace, self.bodies)
        self.gear.setup = setup.read()
        self.desk, self._mouse, self._stand_ins = Desk(), Pointer("right"), StandInHands()
        self.desk.view = "room"
        self.controls = Controls(0.0)
        self._samples: deque[tuple[float, Array]] = deque(maxlen=REPEATED)
        self._mouth: tuple[float, tuple[float, ...]] = (-math.inf, ())  # when it came, and visemes

    def _hear(self, event: Event) -> None:
        time, stand_ins = self._workspace.time, self._stand_ins
        match event:
            case VoiceBlock():
                self._mouth = (time, event.mouth)
            case WindowSize(width, height):
                self.desk.resize(width, height)
            case Key(name) | KeyUp(name) if name in _TRIGGERS:
                stand_ins.desk.triggers[_TRIGGERS[name]] = float(isinstance(event, Key))
            case Key(name) if name in _ROCKS:
                stand_ins.rock(_ROCKS[name], time)
            case Key(name) if name in _STEERS:
                stand_ins.steer(_STEERS[name], time)
            case Key(name) if name == REST:
                stand_ins.desk.rest()
            case _ if isinstance(event, Signal):
                self.gear.hear(event)

    def step(self, controls: Controls, events: Iterable[Event], style: MouseStyle) -> None:
        time, gear, notches = controls.time, self.gear, 0.0
        self._workspace.time = time
        gear.begin_frame()
        for event in events:
            notches += event.notches if isinstance(event, Scroll) else 0.0
            self._hear(event)
        gear.make_hands(controls, None if controls.in_vr else self.desk.standing, None)
        self.controls = made = gear.controls
        if not (made.in_vr or made.left.in_air or made.right.in_air):
            self._mouse.update(controls.right, (), time, False, False)
            self._stand_ins.desk.drag(self._mouse, self.desk, notches, style.plays, style.carries)
            self.controls = Controls(time, None, *self._stand_ins.hands(style, gear.readings, time))

    def _talk(self) -> Array:
        talk, (heard, visemes) = np.zeros(player_input.TALK, np.float32), self._mouth
        talk[player_input.IS_HEARD] = self.bodies.voice.is_on
        if self._workspace.time - heard < STALE:
            talk[player_input.VISEMES] = visemes
        self.bodies.faces.advance(1)
        if face := self.bodies.faces.showing(1):
            shapes, head, weight = face.sample()
            talk[player_input.SHAPES], talk[player_input.HEAD_TURN] = shapes, head
            talk[player_input.FACE_WEIGHT] = weight
        return talk.clip(-1, 1)

    def playing(self, floor: Placement) -> PlayedMoments:
        """Once a frame. `floor` is the stage's, in their room."""
        self._samples.append((self.controls.time, player_input.row_of(self.controls, floor)))
        times, rows = zip(*self._samples, strict=True)
        return PlayedMoments(list(times), np.array(rows), self._talk())

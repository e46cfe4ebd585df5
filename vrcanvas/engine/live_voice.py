"""The microphone as the engine has it: whether it is on, and whose mouth it moves."""

import math
from collections.abc import Mapping

import numpy as np

from vrcanvas.controls.voice import (
    DELAY,
    MUTE,
    SPEAKER,
    MicrophoneState,
    MicrophoneSwitch,
    VoiceBlock,
    VoiceSignal,
)
from vrcanvas.engine import mouth_fit
from vrcanvas.engine.layers import ClipLayer
from vrcanvas.engine.live_faces import FaceLayer
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.workspace import Workspace
from vrcanvas.kernels import Array
from vrcanvas.motion.voice.hearing import SILENCE
from vrcanvas.motion.voice.visemes import VISEMES

STALE = 0.25  # seconds with no sound, after which the mouth closes
CLOSING_HALF_LIFE = 0.03  # seconds


class LiveVoice:
    """Follows the microphone's signals. Nothing that is stored can turn it on."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.is_on = False
        self.state = MicrophoneState()
        self.level = self.noise = SILENCE  # decibels of full scale
        self.performer: int | None = None  # whose mouth it is in this frame
        self.moves = ""  # of theirs, in words
        self.blocks: list[VoiceBlock] = []  # of this frame, unless it is muted
        self._arrived: list[VoiceBlock] = []
        self._visemes, self._share = np.zeros(len(VISEMES)), 0.0
        self._time, self._heard_at, self._spoke_at = 0.0, -math.inf, -math.inf
        self._mouthless: tuple[int, bytes] | None = None  # of whom the user was last told

    @property
    def delay(self) -> float:
        """Seconds by which a voice comes late, because what it keeps time with is heard late."""
        return self.state.output_delay + self._workspace.value(DELAY) / 1000

    def speaker_on(self, stage: Stage) -> int | None:
        """Whose mouth it moves, unless a track that is armed or recorded has it."""
        number = round(self._workspace.value(SPEAKER))
        return next(iter(list(stage.performers)[number - 1 :]), None) if number else stage.lead

    def switch(self, is_on: bool) -> None:
        if is_on != self.is_on:
            self.is_on, self._mouthless = is_on, None
            self.state = MicrophoneState(devices=self.state.devices)
            self._workspace.retract("The microphone")

    def hear(self, signal: VoiceSignal) -> None:
        if isinstance(signal, MicrophoneSwitch):
            self.switch(signal.is_on)
        elif self.is_on and isinstance(signal, VoiceBlock):
            self._arrived.append(signal)
        elif self.is_on and isinstance(signal, MicrophoneState):
            self._hear_state(signal)

    def _hear_state(self, state: MicrophoneState) -> None:
        """One notice does for a device that is lost and then stays away."""
        was, self.state = self.state, state
        if state.problem and (was.device or not was.problem):
            self._workspace.tell(f"{state.problem[0].upper()}{state.problem[1:]}.", is_error=True)
        elif not state.problem and (was.problem or state.device != was.device):
            self._workspace.retract("The microphone")
            self._workspace.retract("No microphone")
            self._workspace.tell(f"The microphone ({state.device}) is on.")

    def advance(self, stage: Stage) -> None:
        """Once a frame, before anything is recorded or laid on a pose."""
        workspace, arrived, self._arrived = self._workspace, self._arrived, []
        seconds, self._time = workspace.time - self._time, workspace.time
        self.blocks = []
        if arrived:
            self.level, self.noise = arrived[-1].level, arrived[-1].noise
            self._heard_at = self._time
        if is_stale := self._time - self._heard_at > STALE:
            self.level = self.noise = SILENCE
        if not (self.is_on or self._share):
            self.performer = None
            return
        self.performer = self.speaker_on(stage)
        if workspace.value(MUTE) or not self.is_on or is_stale:
            self._visemes = self._visemes * 0.5 ** (seconds / CLOSING_HALF_LIFE)
        elif arrived:
            self.blocks, self._visemes = arrived, np.array(arrived[-1].mouth)
        if self._visemes.sum() > mouth_fit.SPEAKING:
            self._spoke_at = self._time
        self._share = mouth_fit.next_share(self._share, self._time - self._spoke_at, seconds)

    def lay_over(self, faces: dict[int, FaceLayer], stacked: Mapping[int, ClipLayer]) -> None:
        """Put the mouth over any phone's face. `faces` are by their places in `stacked`."""
        if self.performer is None or self.performer not in stacked:
            return
        index, skeleton = (
            list(stacked).index(self.performer),
            stacked[self.performer].act.clip.skeleton,
        )
        fit = mouth_fit.fit_of(skeleton)
        self.moves = fit.mouth.kind if fit.mouth else ""
        if not self._share:
            return
        if fit.mouth is None and self._mouthless != (self.performer, skeleton.fingerprint):
            self._mouthless = (self.performer, skeleton.fingerprint)
            self._workspace.tell(f"Performer {index + 1} has no mouth for the voice to move.")
        phone, visemes, share = faces.get(index), self._visemes, self._share

        def lay(rotations: Array, offsets: Array, morphs: Array | None) -> None:
            if phone:
                phone(rotations, offsets, morphs)
            fit.lay(visemes, share, rotations, morphs)

        faces[index] = lay

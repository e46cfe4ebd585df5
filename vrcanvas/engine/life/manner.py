"""All that one performer adds by themselves to whatever plays them, as a plain value."""

from typing import NamedTuple

from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine.life import rhythms
from vrcanvas.engine.life.eyes import eyes_of
from vrcanvas.engine.life.fitting import FittedReaction
from vrcanvas.engine.life.stirring import stirring_of
from vrcanvas.engine.shots import aims
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.kernels import Array

FittedReactions = tuple[tuple[int, FittedReaction], ...]  # each after its key


class Amounts(NamedTuple):
    """How much of each they do. 1 is as most people do."""

    blinks: float = 0.0
    breath: float = 0.0
    glances: float = 0.0
    shifts: float = 0.0


class EyeLine(NamedTuple):
    """A point of the stage that their eyes are on."""

    point: Vector
    weight: float
    head: float  # the share of the turn that their head makes


class Reacting(NamedTuple):
    """A reaction that shows."""

    key: int
    weight: float
    since: float  # seconds from its press


class PerformerManner(NamedTuple):
    """Its times are the transport's. Its poses are slots, and are changed in place."""

    amounts: Amounts = Amounts()
    seed: int = 0
    ahead: float = 0.0  # seconds by which their own clock is, as it does not loop while live
    reactions: FittedReactions = ()  # all of theirs
    reacting: tuple[Reacting, ...] = ()  # on a button
    look: EyeLine | None = None

    def recorded(self) -> "PerformerManner":
        """Without what is only live."""
        return PerformerManner(self.amounts, self.seed, reactions=self.reactions)

    def react(self, rig: Rig, pose: Array, morphs: Array, reacting: Reacting) -> None:
        if reaction := dict(self.reactions).get(reacting.key):
            reaction.lay(rig, pose, morphs, reacting.weight, reacting.since)

    def move_body(self, rig: Rig, time: float, pose: Array, morphs: Array) -> None:
        """Before any aim, so that a hand which reaches for something stays on it."""
        for reacting in self.reacting:
            self.react(rig, pose, morphs, reacting)
        (_, breath, _, shifts), time = self.amounts, time + self.ahead
        if (breath or shifts) and (stirring := stirring_of(rig, bool(shifts))):
            breath *= rhythms.breath(time, self.seed)
            stirring.lay(pose, morphs, breath, shifts * rhythms.weight(time, self.seed))

    def move_eyes(
        self, rig: Rig, time: float, pose: Array, morphs: Array, to_stage: Placement, free: float
    ) -> None:
        """Last of all. `free` is the share of their gaze that no aim of the shot has taken."""
        eyes, (blinks, _, glances, _), time = eyes_of(rig), self.amounts, time + self.ahead
        if self.look and (weight := free * self.look.weight):
            target = to_stage.inward(self.look.point)
            if head := self.look.head if eyes.can_turn else 1.0:
                aims.look(rig, pose, target, weight * head)
            eyes.look(pose, morphs, target, weight)
        if glances and eyes.can_turn:
            left, up = rhythms.glance(time, self.seed)
            eyes.glance(pose, morphs, glances * left, glances * up)
        if blinks and eyes.can_shut and (share := rhythms.blink(time, self.seed, blinks)):
            eyes.shut(morphs, share)

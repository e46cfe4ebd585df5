"""Everyone's manner in each frame, from their parameters and their reactions.

Whoever plays lanes has it laid on in the shot's plan, so that what they hold goes with their hand.
Anyone else has it laid on as the cast is posed, so that they still play an ordinary clip.
"""

from collections.abc import Mapping
from functools import partial

import numpy as np

from vrcanvas.controls import parameters, space
from vrcanvas.controls.parameters import AHEAD, LIFE, REACTION, Value
from vrcanvas.controls.space import Vector
from vrcanvas.engine.act import Act
from vrcanvas.engine.body import Body
from vrcanvas.engine.derived import Memo
from vrcanvas.engine.layers import ClipLayer
from vrcanvas.engine.life import fitting
from vrcanvas.engine.life.looking import Looking
from vrcanvas.engine.life.manner import Amounts, EyeLine, FittedReactions, PerformerManner
from vrcanvas.engine.life.presses import Presses
from vrcanvas.engine.life.records import EYE_TARGETS, REACTIONS, EyeTargets, Reaction
from vrcanvas.engine.records import MOTIONS, RIGS
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.source import TimeStep
from vrcanvas.engine.tracks.rig import Rig, rig_for
from vrcanvas.engine.tracks.tracks import Tracks
from vrcanvas.jobs import Lane
from vrcanvas.kernels import Array
from vrcanvas.motion import slots

MOST_KEPT = 1024  # rigs, and fitted reactions


class StageLife:
    """Keeps performers blinking, breathing, looking and reacting, whatever else plays them."""

    def __init__(self, scene: Scene, tracks: Tracks) -> None:
        self._workspace, self._stage, _, self._transport = scene
        self._tracks, self.presses = tracks, Presses(tracks)
        self._rigs = Memo(scene.workspace, rig_for, MOST_KEPT, Lane.QUICK)
        self._fits = Memo(scene.workspace, fitting.fitted, MOST_KEPT, Lane.QUICK)
        self._seen: object = None
        self._values: dict[int, dict[str, Value]] = {}  # of life, by performer and name
        self._reactions: dict[int, dict[int, Reaction]] = {}  # by performer and key
        self._down: dict[int, Reaction] = {}
        self._fitted: dict[int, tuple[object, FittedReactions]] = {}  # by performer
        self._likes: dict[Body, Act] = {}  # one act of each body, to make its rig from
        self._lookings: dict[int, Looking] = {}
        self._manners: dict[int, PerformerManner] = {}  # with no reactions fitted yet
        self._clock = 0.0  # seconds
        self._is_free = False  # the clock does not keep to the transport

    def seek(self, time: float) -> None:
        if not self._is_free:
            self._clock = time

    def _sync(self) -> None:
        workspace, document = self._workspace, self._workspace.document
        values = {**document.parameters, **workspace.overrides, **workspace.live}
        edits = (workspace.project, workspace.project.revisions[REACTIONS.name])
        if (seen := (values, edits, [*self._stage.performers])) == self._seen:
            return
        self._seen, self._values, self._reactions, self._down = seen, {}, {}, {}
        for address, value in values.items():
            named = parameters.PERFORMER_ADDRESS.fullmatch(address)
            is_set = named and named[2] == LIFE and value and value != AHEAD
            if named and is_set and int(named[1]) in self._stage.performers:
                self._values.setdefault(int(named[1]), {})[named[3]] = value
        for key, reaction in sorted(document[REACTIONS].items()):
            if (performer := reaction.performer) in self._stage.performers:
                self._reactions.setdefault(performer, {})[key] = reaction
                if values.get(
                    parameters.of_a_performer(performer, REACTION, reaction.name).address
                ):
                    self._down[key] = reaction

    def _tick(self, step: TimeStep, is_live: bool) -> None:
        """Someone who is played live goes on breathing through a pause, and when takes loop."""
        tracks = self._tracks
        is_recording = tracks.recording and not self._stage.in_show
        is_live = is_live and not tracks.seconds  # a shot that plays back keeps to its own time
        self._is_free = bool(is_live or tracks.armed or self._stage.in_show) and not is_recording
        if self._is_free:
            self._clock += step.live
        elif tracks.seconds or is_recording:
            self._clock = self._transport.time
        else:
            self._clock += step.played

    def advance(self, step: TimeStep, camera: Vector, is_live: bool) -> None:
        """Before the sources play. `is_live` if someone's face or voice is being heard."""
        self._sync()
        self._tick(step, is_live)
        if self._down or self.presses.all or self._reactions:
            self.presses.step(self._down, self._transport.time, step.live)
        everyone = self._values.keys() | self._reactions.keys() | self._lookings.keys()
        self._manners = {key: self._manner(key, camera, step.live) for key in everyone}
        rigs, tracks = self._workspace.document[RIGS], self._tracks
        tracks.director.manners = {
            key: self._on_rig(key, rigs[key], tracks.has_free_legs(key))
            for key in everyone
            if tracks.plays_takes(key)
        }

    def _manner(self, performer: int, camera: Vector, seconds: float) -> PerformerManner:
        values = self._values.get(performer, {})
        amounts = Amounts(*(float(values.get(name, 0.0)) for name in Amounts._fields))
        reacting = tuple(
            press.reacting for press in self.presses.all if press.reaction.performer == performer
        )
        look = self._look(performer, values, camera, seconds)
        return PerformerManner(
            amounts, performer, self._clock - self._transport.time, (), reacting, look
        )

    def _look(
        self, performer: int, values: Mapping[str, Value], camera: Vector, seconds: float
    ) -> EyeLine | None:
        if "eyes" not in values and performer not in self._lookings:
            return None
        looking = self._lookings.pop(performer, None) or Looking(self._stage, performer)
        targets = self._workspace.document[EYE_TARGETS].get(performer, EyeTargets())
        choice, head = str(values.get("eyes", AHEAD)), float(values.get("head", 0.0))
        if (look := looking.step(choice, targets, camera, head, seconds)) or choice != AHEAD:
            self._lookings[performer] = looking
        return look

    def _on_rig(self, performer: int, rig: Rig, has_free_legs: bool) -> PerformerManner:
        manner = self._manners[performer]
        amounts = manner.amounts if has_free_legs else manner.amounts._replace(shifts=0.0)
        return manner._replace(amounts=amounts, reactions=self._fitted_to(performer, rig))

    def _fitted_to(self, performer: int, rig: Rig) -> FittedReactions:
        """Those of their reactions whose jobs are done."""
        if (reactions := self._reactions.get(performer)) is None:
            return ()
        made_from, found = self._fitted.get(performer, (None, ()))
        if made_from != (rig, reactions) or len(found) < len(reactions):
            motions = self._workspace.document[MOTIONS]
            found = tuple(
                (key, fit)
                for key, each in reactions.items()
                if (fit := self._fits.get(rig, each.face, motions.get(each.motion), each.part))
            )
            self._fitted[performer] = ((rig, reactions), found)
        return found

    def prepare(self, stacked: Mapping[int, ClipLayer]) -> None:
        """Before the cast is posed."""
        stage, likes, self._likes = self._stage, self._likes, {}
        stage.cast.touches = {}
        for index, (key, layer) in enumerate(stacked.items() if self._manners else ()):
            if key not in self._manners or key in stage.previews or self._tracks.plays_takes(key):
                continue
            like = self._likes[layer.act.body] = likes.get(layer.act.body, layer.act)
            if rig := self._rigs.get(like):
                is_still = layer.act.clip.frames == 1 and key not in stage.driven
                manner = self._on_rig(key, rig, is_still)
                stage.cast.touches[index] = partial(self._lay, key, rig, manner)
        self._rigs.work()
        self._fits.work()

    def _lay(
        self,
        performer: int,
        rig: Rig,
        manner: PerformerManner,
        joints: tuple[Array, ...],
        morphs: Array,
    ) -> None:
        """On a root, rotations and offsets as their clip has them."""
        (root, rotations, offsets), showing = joints, self._stage.shown[performer]
        floor, time = (0.0, 0.0, showing.act.centre[2]), self._transport.time
        pose = np.hstack([rotations, offsets])
        pose[0, slots.PLACE] = root - floor
        stance = space.standing(*showing.mark.then(showing.act.origin))
        stance = stance._replace(position=space.add(stance.position, space.UP, showing.rise))
        manner.move_body(rig, time, pose, morphs)
        to_stage = self._stage.enlargement(performer).carrying(stance)
        manner.move_eyes(rig, time, pose, morphs, to_stage, 1.0)
        root[:] = pose[0, slots.PLACE] + floor
        rotations[:], offsets[1:] = pose[:, slots.TURN], pose[1:, slots.PLACE]

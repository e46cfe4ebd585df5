"""One guided performer: their graphs as they play, and where their limbs are."""

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.act import Act, Moment
from vrcanvas.engine.cast import Showing
from vrcanvas.instruments.guide.ensemble import Ensemble
from vrcanvas.instruments.guide.jobs import Fitted
from vrcanvas.instruments.guide.recipe import BODY
from vrcanvas.instruments.guide.repertoire import LIMBS
from vrcanvas.kernels import Array
from vrcanvas.motion import handles, ik
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance

WAIST = len(LIMBS)  # it is taken as a fifth limb
PARTS = (*LIMBS, "waist")
HIPS_SHARE = 0.35  # of a drag on the waist
_HIPS_LIMIT = (9, 9, 0)  # metres: in effect free over the floor, but never upwards
LET_GO = 0.12  # the half-life of a drag once the hand has opened, in seconds
PAUSE = 0.3  # seconds between a ghost's showings


class Guided:
    """One performer playing their motion graphs, with any dragged limbs laid on top."""

    def __init__(self, fitted: dict[int, Fitted], seed: str, before: "Guided | None") -> None:
        self.fitted, self.seed = fitted, seed
        graphs = {key: fit.repertoire.graph for key, fit in fitted.items()}
        self.ensemble: Ensemble = Ensemble(graphs, seed, before.ensemble if before else None)
        self.drags: dict[int, Array] = {}  # by limb, in the mark's frame
        self.held: set[int] = set()  # the limbs that a hand has dragged in this frame
        self.pose = self.ensemble.pose()
        self.skeleton = skeleton = self.pose.skeleton
        self.lines: list[list[int]] = []  # of points, for each of PARTS
        if anatomy := skeleton.anatomy:
            self._limbs = anatomy.arms + anatomy.legs
            self.lines = [[*limb[:3], limb.chain[-1]] for limb in self._limbs]
            self.lines.append([anatomy.pelvis, anatomy.trunk[len(anatomy.trunk) // 2]])

    def owner(self, limb: int) -> int:
        return self.ensemble.owner(self.lines[limb][0])

    def play(self, seconds: float) -> Act:
        self.ensemble.advance(seconds)
        self.pose = self._dragged(self.ensemble.pose())
        like = self.fitted[BODY].act
        return Act(
            self.pose,
            like.body,
            like.centre,
            like.heading,
            taken_from=self._moment(like.centre[2]),
        )

    def _moment(self, floor: float) -> Moment:
        player, graph = self.ensemble.body, self.ensemble.voices[BODY].graph
        clip, frames = player.move.clip, (0, player.move.clip.frames - 1)
        if clip is graph.clip:
            source = graph.sources[graph.actions[self.ensemble.voices[BODY].action].source]
            frames = (source.first, source.last)
        return Moment(clip, frames, player.frame / clip.fps, player.shift, floor)

    def named(self, answers: dict[int, list[int]]) -> tuple[tuple[int, str], ...]:
        """Some actions of each graph, as the graph's key and the action's name."""
        voices = self.ensemble.voices
        return tuple(
            (key, voices[key].graph.actions[action].name)
            for key, actions in answers.items()
            for action in actions
        )

    def relax(self, seconds: float) -> None:
        """Limbs that are no longer held go back to the motion."""
        held, self.held = self.held, set()
        for limb in self.drags.keys() - held:
            self.drags[limb] = self.drags[limb] * 0.5 ** (seconds / LET_GO)
            if np.abs(self.drags[limb]).max() < 1e-4:
                del self.drags[limb]

    def _dragged(self, pose: Clip) -> Clip:
        anatomy = self.skeleton.anatomy
        if anatomy and WAIST in self.drags:
            drag, top = self.drags[WAIST], (*anatomy.trunk, *anatomy.neck[:1])[-1]
            drag = drag * min(1, 0.3 * self.skeleton.size / max(float(np.linalg.norm(drag)), 1e-9))
            chest, hips = (
                pose.points()[:, top],
                pose.root + HIPS_SHARE * np.minimum(drag, _HIPS_LIMIT),
            )
            pose = handles.pulled(pose, handles.Handle("root", 0), hips)
            if bending := tuple(joint for joint in anatomy.spine if joint != top):
                pose = ik.bend(pose, bending, top, chest + drag)
        for limb in self.drags.keys() - {WAIST}:
            place = pose.points()[:, self._limbs[limb].end]
            target = place + self.drags[limb]
            target[:, 2] = np.maximum(
                target[:, 2], np.minimum(place[:, 2], 0.04 * self.skeleton.size)
            )
            pose = ik.reach(pose, self._limbs[limb], target)
        return pose

    def facing(self, frame: Placement) -> Placement:
        """From the character's own directions to the room's, given the frame of their mark."""
        return frame.carrying(space.standing(*self.ensemble.body.stance))

    def showing(self, key: int, actions: list[int], seconds: float) -> Showing:
        """A moment of a run of actions that plays over and over, from the origin."""
        fitted, stance = self.fitted[key], Stance()
        clip, run = fitted.act.clip, [fitted.repertoire.graph.actions[index] for index in actions]
        frame = seconds * clip.fps % (sum(a.last - a.first for a in run) + PAUSE * clip.fps)
        for action in run:
            mark = stance.then(clip.stance(action.first).inverse())
            at, stance = min(action.first + frame, action.last), mark.then(clip.stance(action.last))
            if (frame := frame - (action.last - action.first)) <= 0:
                break
        return Showing(fitted.act, at / clip.fps, mark)

"""Performers and the transport that plays them."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vrcanvas.controls import space
from vrcanvas.engine import scenery
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.engine.filming import Tableau
from vrcanvas.engine.performer import Playhead
from vrcanvas.engine.scenery import Ground, Prop
from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Pose
from vrcanvas.motion.stance import Stance

LEASH = 0.5  # how far a followed performer gets from their mark, in metres
ONION_SKINS, ONION_STEP = (-3, 3, -2, 2, -1, 1), 0.15  # faintest first; seconds apart
CLIMB = 0.2  # the share of a change in the ground's height that is made up each frame
CATCH_UP = 0.6  # half-life of the rest of that distance, in seconds


class Stage:
    """Holds the performers and props, and plays, pauses and poses them."""

    def __init__(self) -> None:
        self.performers: dict[int, Playhead] = {}
        self.active: int | None = None  # the one whom the palette and the canvas speak to
        self.driven: dict[int, Playhead] = {}  # live poses, which stand in for what they play
        self.unseen: set[int] = set()  # performers who are posed, but not drawn
        self.playing = True
        self.clock = 0.0  # seconds played
        self.props: dict[int, Prop] = {}
        self.carried: dict[int, space.Placement] = {}  # props that have left their marks
        self.ground = Ground()
        self.cast, self.ghosts = Cast(), Cast()
        self.ghost_ages: list[int] = []  # steps after the present; negative before it
        self.marks: Mapping[int, Stance] = {}
        self.shown: dict[int, Showing] = {}  # in the order of the cast
        self.scroll = (0.0, 0.0)  # the point of the floor that is at the stage's centre

    @property
    def lead(self) -> Playhead | None:
        return None if self.active is None else self.performers.get(self.active)

    def toggle(self) -> None:
        self.playing = not self.playing
        if self.playing and self.lead and self.lead.time >= self.lead.act.clip.duration:
            for performer in self.performers.values():
                if not performer.waits:
                    performer.time = 0.0

    def step_frames(self, count: int, loop: bool) -> None:
        """Pause, and move everyone by whole frames of the active performer's clip."""
        self.playing = False
        if lead := self.lead:
            clip, frame = lead.act.clip, lead.frame + count
            frame = frame % clip.frames if loop else min(max(frame, 0), clip.frames - 1)
            self._pass(count / clip.fps, loop)
            if lead.act.clip is clip and not lead.waits:
                lead.time = frame / clip.fps

    def advance(self, seconds: float, loop: bool, turning_back: bool) -> None:
        if not self.playing:
            return
        self._pass(seconds, loop)
        everyone = self.performers.values()
        for key, performer in self.performers.items() if turning_back else ():
            if key not in self.driven:
                performer.turn_back(seconds)
        ended = (p.time >= p.act.clip.duration and not p.waits for p in everyone)
        if not loop and everyone and all(ended):
            self.playing = False

    def _pass(self, seconds: float, loop: bool) -> None:
        self.clock += seconds
        for performer in self.performers.values():
            performer.run(seconds, loop)

    def show(
        self, marks: Mapping[int, Stance], preview: Playhead | None, morphs: Mapping[int, Array]
    ) -> None:
        """Pose everyone, and then the props. A preview stands in for the active performer."""
        before, self.shown, self.marks = self.shown, {}, marks
        for key, performer in self.performers.items():
            playing = preview if preview and key == self.active else self.driven.get(key, performer)
            rise = before[key].rise if key in before else 0.0
            if playing.act.grounded:
                rise = 0.0
            elif self.props or rise:
                spot = marks[key].then(playing.stance)[:2]
                gap = self.ground.under(spot, marks[key], rise) - rise
                rise += gap * (CLIMB if abs(gap) > 1e-3 else 1)
            added_morphs = morphs.get(key) if playing.act.body is performer.act.body else None
            mark = marks[key].then(playing.shift) if any(playing.shift) else marks[key]
            self.shown[key] = Showing(playing.act, playing.time, mark, rise, added_morphs)
        props = [
            Showing(scenery.carried(prop.act, [self.carried[key]], 1.0), 0.0, Stance())
            if key in self.carried
            else Showing(prop.act, 0.0, prop.mark)
            for key, prop in self.props.items()
        ]
        self.cast.pose([*self.shown.values(), *props])
        self.cast.unseen = (
            [i for i, key in enumerate(self.shown) if key in self.unseen] if self.unseen else []
        )

    def set_props(self, props: Mapping[int, Prop]) -> None:
        if props != self.props:
            self.props, self.ground = dict(props), Ground(props.values())

    def tableau(self, looping: bool) -> Tableau:
        keys = sorted(self.performers, key=lambda key: key != self.active)
        performers = []
        for key in keys:
            act, showing = self.performers[key].act, self.shown[key]
            if showing.morphs is not None and showing.act.body is act.body:
                act = replace(act, clip=replace(act.clip, morphs=act.clip.morphs + showing.morphs))
            performers.append((act, self.marks[key]))
        return Tableau(performers, list(self.props.values()), looping, (*keys, *self.props))

    def show_onion_skins(self, around: Playhead | None) -> None:
        """Ghosts of the active performer before and after a moment."""
        ghosts, self.ghost_ages = [], []
        if around and self.active is not None and self.active in self.marks:
            mark = self.marks[self.active].then(around.shift)
            for age in ONION_SKINS:
                time = around.time + age * ONION_STEP
                if 0 <= time <= around.act.clip.duration:
                    ghosts.append(Showing(around.act, time, mark))
                    self.ghost_ages.append(age)
        if ghosts or self.ghosts.acts:
            self.ghosts.pose(ghosts)

    def place_of(self, key: int) -> tuple[float, float, float]:
        """Where a performer's hips are now."""
        x, y, z = self.cast.places[self.cast.middles[list(self.shown).index(key)]].tolist()
        return x, y, z

    def pose_of(self, key: int) -> tuple[Pose, Array]:
        """A performer's pose as seen from their mark, and their morphs."""
        index, cast, back = list(self.shown).index(key), self.cast, self.marks[key].inverse()
        (x, y, z), rotations = cast.roots[index].tolist(), cast.rotations[cast.rows(index)].copy()
        rotations[0] = space.multiply(space.about(space.UP, back.heading), rotations[0].tolist())
        root = np.array([*back.then(Stance(x, y))[:2], z])
        return Pose(root, rotations, cast.offsets[cast.rows(index)]), cast.morphs.get(
            index, np.zeros(0)
        )

    def follow(self, seconds: float, enabled: bool) -> None:
        """Scroll the floor so that the active performer stays near their mark."""
        target = (0.0, 0.0)
        if enabled and self.active in self.shown:
            (x, y, _), mark = self.place_of(self.active), self.marks[self.active]
            target = (x - mark.x, y - mark.y)
        dx, dy = self.scroll[0] - target[0], self.scroll[1] - target[1]
        kept = min(0.5 ** (seconds / CATCH_UP), LEASH / max(math.hypot(dx, dy), 1e-9))
        self.scroll = (target[0] + kept * dx, target[1] + kept * dy)

"""The one owner of where each small prop is, and who holds it, once it has been played with."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine import scenery
from vrcanvas.engine.props import hands, physics, resting
from vrcanvas.engine.props.fists import Fist
from vrcanvas.engine.props.hands import Grasp, GraspKind, Settling, Swing, Touch
from vrcanvas.engine.props.loose import LooseProps
from vrcanvas.engine.props.physics import Velocity
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.tracks.takes import NEVER, NOBODY, Carried
from vrcanvas.motion.skeleton import Skeleton

MOST_PROPS = 12  # that can be moved, since each has columns in a take


class PropKeeper:
    """Has the props that live hands have taken, dropped or knocked, whatever is armed since.

    All others are where the shot's takes and keys have them, or else rest over their marks.
    """

    def __init__(self) -> None:
        self.small: tuple[int, ...] = ()  # that can be moved
        self.rests: Mapping[int, Placement] = {}  # of those whose marks are on something
        self.kept: dict[int, Touch] = {}
        self.time = 0.0  # of the shot
        self.is_waiting = False  # for a take to begin, so nothing can be moved
        self._props: Mapping[int, Prop] = {}
        self._loose: LooseProps | None = None
        self._shown: dict[int, Placement] = {}  # off their marks, in the last frame
        self._in_takes: Mapping[int, Touch] = {}
        self._spoken_for: Collection[int] = ()  # by a Hold strip, or an armed prop's lane
        self._noted: dict[int, dict[int, Touch]] = {}  # by track: each prop as that left it
        self._swings: dict[int, Swing] = {}  # of those that are held
        self._settling: dict[int, Settling] = {}  # of those that have just been taken
        self._yielded: dict[int, tuple[float, Placement]] = {}  # to a take: when, and from where
        self._skeletons: dict[int, Skeleton] = {}  # of their holders
        self._pushed: dict[int, tuple[Velocity, int]] = {}  # in this frame, and by which track

    def arrange(self, props: Mapping[int, Prop], in_show: bool) -> None:
        """One that has a new mark goes there, unless a cue gave it while the prop is held."""
        before, self._props, self.rests = self._props, props, resting.raised(props)
        portable = (
            key for key, (act, _) in props.items() if act.terrain and scenery.is_portable(act)
        )
        self.small = tuple(portable)[:MOST_PROPS]
        self.put_back(
            key
            for key in self.kept
            if key not in self.small
            or (props[key] != before[key] and not (in_show and key in self._swings))
        )
        self._shown = {key: at for key, at in self._shown.items() if props.get(key) == before[key]}
        acts = {key: prop.act for key, prop in props.items() if prop.act.terrain}
        if not (self._loose and self._loose.acts == acts):
            self._loose = LooseProps(props, self.small) if self.small else None
        for key, touch in self.kept.items():  # what it lay on may have gone
            if touch.joint == NOBODY:
                self._launch(key, touch, self.velocity_of(key))

    def put_back(self, keys: Iterable[int] | None = None) -> None:
        """Some or all of them, to where the shot or their marks have them."""
        if keys is None:
            self._noted, self._in_takes = {}, {}
            self._shown = {}
        for key in list(self.small if keys is None else keys):
            self._forget(key)
            self._shown.pop(key, None)

    def _forget(self, key: int) -> None:
        for known in (self.kept, self._swings, self._settling, self._skeletons, self._pushed):
            known.pop(key, None)
        self._yielded.pop(key, None)
        if self._loose:
            self._loose.stop(key)

    def has(self, key: int) -> bool:
        return key in self._props

    def place_of(self, key: int) -> Placement:
        """Of the middle of any prop's base, on the stage."""
        if (touch := self.kept.get(key)) and touch.joint == NOBODY:
            return touch.place
        return self._shown.get(key) or self.rests.get(key) or space.standing(*self._props[key].mark)

    def velocity_of(self, key: int) -> Velocity:
        return self._loose.velocity(key) if self._loose else Velocity()

    def holder_of(self, key: int) -> tuple[int, int] | None:
        """A performer and a joint, live or in a take."""
        touch = self.kept.get(key) or self._in_takes.get(key)
        return (touch.performer, touch.joint) if touch and touch.joint != NOBODY else None

    def is_free(self, key: int) -> bool:
        """Whether it can be knocked."""
        return key in self.small and key not in self._spoken_for and not self.holder_of(key)

    def _keep(self, key: int, touch: Touch) -> None:
        self.kept[key] = self._noted.setdefault(touch.track, {})[key] = touch

    def _lay(self, key: int, place: Placement, track: int) -> Touch:
        was = self.kept.get(key)
        since = was.since if was and was.track == track else self.time
        self._keep(key, Touch(place, 0, NOBODY, since, track))
        return self.kept[key]

    def _launch(self, key: int, touch: Touch, velocity: Velocity) -> None:
        assert self._loose
        self._loose.launch(key, touch.place, velocity, touch.track)

    def _take_over(self, key: int, touch: Touch) -> None:
        self._forget(key)
        self._keep(key, touch)
        if touch.joint == NOBODY:
            self._launch(key, touch, Velocity())
        else:
            self._swings[key] = Swing()

    def grasp(
        self, track: int, performer: int, grasp: Grasp, hand: Placement, fist: Fist | None
    ) -> None:
        """`hand` is where that joint was last shown, as the props were, so nothing jumps.

        With no `fist`, as in a mouth, a prop stays as it is taken.
        """
        if self.is_waiting:
            return
        held = [key for key in self._swings if self.holder_of(key) == (performer, grasp.joint)]
        if held and grasp.kind is not GraspKind.CLOSE:
            self._drop(held[0], track)
        elif not held and grasp.kind is not GraspKind.OPEN:
            gaps = (
                (physics.distance(self._props[key].act, self.place_of(key), hand.position), key)
                for key in self.small
                if key not in self._spoken_for
            )
            gap, key = min(gaps, default=(math.inf, 0))
            if gap < grasp.reach:
                place = hand.relative(self.place_of(key)._replace(scale=1.0))
                self._take_over(key, Touch(place, performer, grasp.joint, self.time, track))
                if fist:
                    gripped = fist.around(self._props[key].act, self.place_of(key))
                    self._settling[key] = Settling(place, hand.relative(gripped._replace(scale=1)))

    def _drop(self, key: int, track: int) -> None:
        assert self._loose
        place = self._loose.out_of_scenery(key, self.place_of(key), self._props)
        self._skeletons.pop(key, None)
        self._settling.pop(key, None)
        self._lay(key, place, track)
        self._loose.drop(key, place, self._swings.pop(key).throw, track)

    def push(self, key: int, place: Placement, velocity: Velocity, track: int) -> None:
        """Another simulation has moved a free prop in this frame. It flies on when that ends."""
        if not self.is_waiting:
            self._pushed[key] = (velocity, track)
            self._launch(key, self._lay(key, place, track), velocity)

    @property
    def is_moving(self) -> bool:
        return bool(self._swings or (self._loose and self._loose.is_moving))

    def step(self, seconds: float) -> None:
        """It does nothing while all are at rest."""
        loose = self._loose
        if loose is None or not self.is_moving:
            return
        pushing, self._pushed = self._pushed, {}
        for key, swing in self._swings.items():
            place = self.place_of(key)
            if settling := self._settling.pop(key, None):
                # Only the hand's own movement throws it, and not its coming into the fist.
                place = place.carrying(settling.place.relative(settling.gripped))
                self._settle(key, settling._replace(seconds=settling.seconds + seconds))
            swing.note(place.carrying(physics.middle_of(self._props[key].act)), seconds)
            pushing[key] = (swing.velocity, self.kept[key].track)
        absent = [key for key in self.small if not self.is_free(key)]
        for key, (place, track) in loose.step(seconds, self.place_of, pushing, absent).items():
            self._lay(key, place, track)

    def _settle(self, key: int, settling: Settling) -> None:
        self._keep(key, self.kept[key]._replace(place=settling.place))
        if settling.seconds < hands.SETTLING:
            self._settling[key] = settling

    def give_way(
        self,
        in_takes: Mapping[int, Touch],
        spoken_for: Collection[int],
        live: Collection[int] | None,
    ) -> None:
        """To a take that has just picked one up, though not out of the hand of a `live` track.

        With None a take is being recorded, and so the later touch wins, as it will in playback.
        """
        before, self._in_takes, self._spoken_for = self._in_takes, in_takes, spoken_for
        for key, ours in list(self.kept.items()):
            theirs, was = in_takes.get(key), before.get(key)
            if theirs is None or live is None:
                is_lost = theirs is not None and theirs.since > ours.since
            else:
                is_new = was is None or (was.track, was.since) != (theirs.track, theirs.since)
                is_lost = is_new and not (key in self._swings and ours.track in live)
            if is_lost or key in spoken_for:
                place = self.place_of(key)
                self._forget(key)
                self._yielded[key] = (self.time, place)
        self._yielded = {
            key: (when, place)
            for key, (when, place) in self._yielded.items()
            if 0 <= self.time - when < hands.TRAVEL
        }

    @property
    def yielded(self) -> dict[int, Placement]:
        """Where it last had those that takes have just picked up."""
        return {key: place for key, (_, place) in self._yielded.items()}

    def inherit(
        self, before: Mapping[int, Touch], playing: Collection[int], fetchers: Mapping[int, int]
    ) -> None:
        """What a take was holding or had put down, if it is no longer playing.

        So too if it has begun again without the track that `fetchers` says first moves that prop.
        """
        for key, touch in before.items():
            is_stranded = key not in self._in_takes and fetchers.get(key) not in playing
            is_left = is_stranded or touch.track not in playing
            if is_left and key in self.small and key not in self.kept:
                self._take_over(key, touch)

    @property
    def in_takes(self) -> Mapping[int, Touch]:
        return self._in_takes

    def noted_by(self, track: int, offset: float) -> dict[int, Carried]:
        """For a row of its take, which begins `offset` seconds into the shot."""
        noted = self._noted.get(track, {}).items()
        return {key: Carried(at.place, at.joint, at.since - offset) for key, at in noted}

    def resume(self, track: int, performer: int, row: Mapping[int, Carried], offset: float) -> None:
        """As a take has them that is about to be punched into."""
        for key, (place, joint, since) in row.items():
            if key in self.small and since > NEVER / 2:
                touch, other = (
                    Touch(place, performer, joint, since + offset, track),
                    self.kept.get(key),
                )
                self._noted.setdefault(track, {})[key] = touch
                if other is None or other.since < touch.since:
                    self._take_over(key, touch)

    def start_again(self) -> None:
        """All stay where they are, as though they had been touched at the start of a take."""
        kept, self._noted = self.kept, {}
        for key, touch in kept.items():
            self._keep(key, touch._replace(since=0.0))

    @property
    def held(self) -> Collection[int]:
        return self._swings.keys()

    def follow(
        self,
        carried: Mapping[int, Placement],
        skeleton_of: Callable[[int], Skeleton | None],
        joint_of: Callable[[int, int], Placement],
    ) -> Mapping[int, Placement]:
        """Once everyone is posed. Returns `carried`, with those that are held in their hands."""
        self._shown = shown = {**carried}
        for key in list(self._swings):
            touch: Touch | None = self.kept[key]
            assert touch
            shown[key], track = self.place_of(key), touch.track
            if now := skeleton_of(touch.performer):
                was = self._skeletons.get(key, now)
                if was is not now and was.names != now.names:
                    touch = hands.in_other_body(touch, was, now)
                    self._settling.pop(key, None)
            if now and touch and touch.joint < len(now.names):
                self.kept[key], self._skeletons[key] = touch, now
                shown[key] = joint_of(touch.performer, touch.joint).carrying(touch.place)
            else:
                self._drop(key, track)
        return dict(shown)

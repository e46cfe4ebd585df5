"""The performers and cameras that a script works with. Metres, seconds and radians, with Z up."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from vrcanvas.app.baking import Baking
from vrcanvas.app.scripting import arguments, library
from vrcanvas.app.scripting.session import ScriptSession, warn
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine import labels, operations
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.records import CLIPS, COSTUMES, RIGS
from vrcanvas.engine.shots import key_layer, limbs, things
from vrcanvas.engine.shots.curves import EASES, SMOOTH, ChannelKey, Trait
from vrcanvas.engine.shots.key_layer import BODY, MOVE, TURN
from vrcanvas.engine.shots.lanes import CAMERA, KEYS, LOOK, SLACK, AimPoint, Strip
from vrcanvas.engine.shots.operations import keys, lanes, recasting, strips
from vrcanvas.engine.shots.operations import things as thing_edits
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.shots.strip_maker import StripEdit
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.errors import UserError
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import obstacle

HEAD_TURN = 0.45  # seconds in which a look begins, and ends


def placed(at: Vector, towards: Vector) -> Placement:
    """A level camera."""
    if at == towards:
        raise UserError(f"a camera at {at} cannot point towards that same spot; give another")
    return Placement(at, space.looking(space.subtract(towards, at)))


class _Player:
    """One who has lanes."""

    def __init__(self, session: ScriptSession, key: int) -> None:
        self._session, self._mixer, self._key = session, session.mixer, key

    @property
    def name(self) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Player) and (other._session, other._key) == (
            self._session,
            self._key,
        )

    def __hash__(self) -> int:
        return hash(self._key)

    def _put_keys(self, lane: int, time: float, values: Mapping[Trait, float], ease: str) -> None:
        """Only those channels are keyed, so the order of a script's calls does not matter."""
        ease = arguments.one_of(ease, "ease", EASES)
        new = [keys.CopiedKey(lane, t, ChannelKey(time, v, ease)) for t, v in values.items()]
        keys.paste_keys(self._mixer, new, time)

    def _look(
        self, target: object, part: str, start: float, seconds: float | None, fade: float
    ) -> None:
        start = arguments.moment(start, "start")
        if not isinstance(target, _Player):
            point = AimPoint(place=arguments.vector(target, "target"))  # type: ignore[arg-type]
        elif target._session is self._session and target != self:
            point = AimPoint(target._key, part if isinstance(target, ScriptedPerformer) else "")
        else:
            raise UserError(f"{self.name} can only look at another in the same project, or a spot")
        look = Strip(0, LOOK, start, 0.0, target=point, holds=seconds is None)
        if seconds is None:
            seconds = max(self._session.engine.tracks.whole_length - start, 1.0)
        look = look._replace(seconds=arguments.length(seconds, start))
        strips.add_aim(self._mixer, self._key, look._replace(fade_in=fade, fade_out=fade))


class ScriptedPerformer(_Player):
    """A performer, as they are in the project's current shot."""

    @property
    def name(self) -> str:
        return labels.performer_name(self._session.engine.scene, self._key)

    def _rig(self) -> Rig:
        found: list[Rig] = []
        lanes.with_rig(self._mixer, self._key, found.append)
        self._session.settle()
        return found[0]

    @property
    def joints(self) -> list[str]:
        """What can be keyed: "body" for all of them, then each joint by its role or its name."""
        return [BODY, *limbs.joint_names(self._rig())]

    def _has_no_body_yet(self) -> bool:
        """They were added with no character, and have played nothing."""
        document = self._session.document
        own = [lane for lane in document[LANES].values() if lane.owner == self._key]
        if self._key in document[COSTUMES] or not own or any(lane.holds_motion for lane in own):
            return False
        return not document[RIGS][self._key].act.clip.skeleton.space.file

    def _take_body(self, clip: int) -> None:
        """Of a clip in the library. Keys and looks come along, but only to a body of their kind."""
        session, mixer, key, name = self._session, self._mixer, self._key, self.name
        own = list(mixer.lanes[key])
        if not obstacle(self._rig().act.clip, session.document[CLIPS][clip].clip):
            recasting.recast(mixer, key, clip)
        elif any(mixer.strips_on(lane) or mixer.curves(lane).channels for lane in own):
            return
        else:
            for lane in own:
                lanes.delete_lane(mixer, lane)
            operations.set_costume(session.workspace, key, clip)
        mixer.casting.assign(key, SourceChoice(CLIP, clip, takes=True))
        session.settle()
        operations.set_name(session.engine.scene, key, name)

    def add_strip(
        self, clip: Clip | str, *, start: float | None = None, seconds: float | None = None
    ) -> None:
        """Play a clip, or the library's of that name. It is retargeted to their body.

        With no `start` it blends from their last strip. It is cut short to fit `seconds`, or
        repeats seamlessly to fill them.
        """
        session, mixer = self._session, self._mixer
        start = None if start is None else arguments.moment(start, "start")
        seconds = 0.0 if seconds is None else arguments.length(seconds, start or 0.0)
        with session.edit():
            if isinstance(clip, Clip):
                key = library.add(session.workspace, library.at_life_size(clip))
            elif isinstance(clip, str):
                key = library.named(session.workspace, clip, self._rig().act.summary.model)
            else:
                raise UserError(f"{clip!r} is no clip; give a name, or what vrcanvas.load returns")
            if self._has_no_body_yet():
                self._take_body(key)
            repeats = 0 < session.document[CLIPS][key].clip.duration < seconds - SLACK
            new, added = Strip(0, CLIP, 0.0, seconds, key, repeats=repeats), list[int]()
            strips.add_strip(mixer, self._key, StripEdit(new), start=start, then=added.append)
            session.settle()
            strips.match_steps(mixer, added)

    def add_key(
        self,
        joint: str,
        time: float,
        *,
        turn: Iterable[float] | None = None,
        move: Iterable[float] | None = None,
        ease: str = SMOOTH,
    ) -> None:
        """Key a joint on a layer over their motion. It may be named as in the character's file.

        `turn` is a rotation vector about their own axes at ease: X left, Y back and Z up. `move`
        is along the axes of their mark, for the body, the hips and the feet.
        """
        time, values = arguments.moment(time, "time"), dict[Trait, float]()
        if turn is None and move is None:
            raise UserError("a key needs a turn or a move; give one or both")
        with self._session.edit():
            rig = self._rig()
            skeleton, names = rig.act.clip.skeleton, limbs.joint_names(rig)
            if joint not in (BODY, *names) and joint in skeleton.names:
                joint = names[skeleton.names.index(joint)]
            joint = arguments.one_of(joint, "joint", (BODY, *names))
            feet = skeleton.anatomy.feet if skeleton.anatomy else ()
            movable = [
                BODY,
                limbs.HIPS,
                *(n for n, limb in limbs.by_name(rig).items() if limb in feet),
            ]
            if move is not None and joint not in movable:
                raise UserError(
                    f"{joint!r} can only turn; move one of {', '.join(map(repr, movable))}"
                )
            for what, given in ((TURN, turn), (MOVE, move)):
                if given is not None:
                    vector = arguments.vector(given, what)
                    values |= dict(zip(key_layer.traits(joint, what), vector, strict=True))
            found: list[int] = []
            lanes.with_lane(self._mixer, self._key, KEYS, found.append)
            self._session.settle()
            self._put_keys(found[0], time, values, ease)

    def look_at(
        self,
        target: "ScriptedPerformer | ScriptedCamera | Iterable[float]",
        *,
        start: float = 0.0,
        seconds: float | None = None,
    ) -> None:
        """Turn their head to another or a spot. With no `seconds`, to the shot's end."""
        with self._session.edit():
            self._look(target, limbs.HEAD, start, seconds, HEAD_TURN)

    def motion(self) -> Clip:
        """All that they do in the shot, where they are on the stage, at the project's rate."""
        baking = Baking(self._session.state())
        clip, turnout = baking.on_the_stage(self._key, self._mixer.shot.fps or baking.fps)
        warn(self._session.path, baking.problems)
        return replace(clip, root=turnout.scale * clip.root, offsets=turnout.scale * clip.offsets)


class ScriptedCamera(_Player):
    """One of a shot's cameras."""

    @property
    def name(self) -> str:
        return self._session.document[LANES][self._key].name

    def _require_in_shot(self) -> None:
        if not self._mixer.of(self._key):
            raise UserError(f"{self.name} is in another shot; set project.shot to that first")

    def add_key(
        self,
        time: float,
        *,
        at: Iterable[float] | None = None,
        towards: Iterable[float] | None = None,
        focal: float | None = None,
        ease: str = SMOOTH,
    ) -> None:
        """Key where it is, the spot that it points at, its focal length in mm, or any of them."""
        time, values = arguments.moment(time, "time"), dict[Trait, float]()
        if at is None and towards is None and focal is None:
            raise UserError("a camera's key needs at, towards or focal; give one or more")
        with self._session.edit():
            self._require_in_shot()
            now = thing_edits.values_of(self._mixer, self._key, CAMERA, time)
            if at is not None:
                values |= zip(things.PLACE, arguments.vector(at, "at"), strict=True)
            if towards is not None:
                place = things.placement_of(now | values).position
                aimed = things.values_of(placed(place, arguments.vector(towards, "towards")), now)
                values |= {trait: aimed[trait] for trait in things.TURNS}
            if focal is not None:
                values[things.FOCAL] = arguments.number(focal, "focal", *things.FOCAL_LENGTHS)
            self._put_keys(self._key, time, values, ease)

    def look_at(
        self,
        target: "ScriptedPerformer | ScriptedCamera | Iterable[float]",
        *,
        start: float = 0.0,
        seconds: float | None = None,
    ) -> None:
        """Keep it on a performer or a spot. With no `seconds`, to the shot's end."""
        with self._session.edit():
            self._require_in_shot()
            self._look(target, "", start, seconds, 0.0)

    def add_cut(self, time: float) -> None:
        """It is the live camera from then until the next cut."""
        with self._session.edit():
            self._require_in_shot()
            strips.cut_to(self._mixer, self._key, arguments.moment(time, "time"))

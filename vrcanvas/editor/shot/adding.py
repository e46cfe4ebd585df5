"""The actions that add to a shot: strips, aims, lanes, cameras and markers."""

import math
import re
from collections.abc import Callable
from functools import partial

from vrcanvas.controls import space
from vrcanvas.editor.actions import Action
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.shot import lip_sync, wording
from vrcanvas.editor.shot.bench import PATH, Bench
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.engine import labels
from vrcanvas.engine.choice import CLIP
from vrcanvas.engine.records import CLIPS, RIGS
from vrcanvas.engine.shots import limbs, things
from vrcanvas.engine.shots.lanes import (
    CAMERA,
    HOLD,
    KEYS,
    LOOK,
    MOTION,
    PLANT,
    REACH,
    AimPoint,
    Strip,
)
from vrcanvas.engine.shots.operations import lanes, routes, shots, strips
from vrcanvas.engine.shots.operations import things as thing_edits
from vrcanvas.engine.shots.strip_maker import StripEdit

GAIT = "gait"  # the source that any four-legged performer can be given, if it is installed
AIM_SECONDS, AIM_FADE = 2.0, 0.45
_TRAVELLING = re.compile("walk|run|jog|sprint|trot|gallop", re.IGNORECASE)
SPOT = "spot"
_AIM_HINTS = {
    LOOK: "Turn their head to someone or something, or aim the chosen camera",
    REACH: "Bring a hand to someone or something",
    HOLD: "Put a prop in their hand. It stays where they let go",
    PLANT: "Keep a hand or a foot where it is now",
}


def target_labels(bench: Bench, owner: int) -> dict[str, str]:
    """Whatever a performer or a camera could aim at, by its key as text."""
    names = labels.performer_names(bench.scene) | labels.prop_names(bench.workspace.document)
    names |= {key: wording.name_of_thing(bench, key) for key in bench.director.plan.cameras}
    is_there = {*bench.stage.performers, *bench.stage.props, *bench.director.plan.cameras} - {owner}
    return {SPOT: "A spot in the room"} | {
        str(key): name for key, name in names.items() if key in is_there
    }


def target_for(bench: Bench, owner: int, kind: str, picked: str) -> AimPoint:
    """A spot is put before them, where they can see or reach it."""
    stage, is_camera = bench.stage, owner not in bench.stage.shown
    if picked != SPOT:
        part = "" if is_camera else limbs.HEAD if kind == LOOK else "right hand"
        return AimPoint(int(picked), part if int(picked) in stage.performers else "")
    if is_camera:
        return AimPoint(place=bench.director.cameras[owner][0].outward((0.0, 4.0, 0.0)))
    height, showing = stage.extent_of(owner)[1], stage.shown[owner]
    facing = space.about(space.UP, showing.mark.heading + showing.act.stance(showing.time).heading)
    ahead = (0.5, -0.9, 0.9) if kind == LOOK else (-0.12, -0.3, 0.62)
    spot = space.rotate(facing, space.scaled(ahead, height))
    return AimPoint(place=space.add((*stage.place_of(owner)[:2], 0.0), spot))


class Adding:
    """Makes those actions for one seat."""

    def __init__(self, context: ToolContext, bench: Bench) -> None:
        self._bench, self._show, self._palette = bench, context.toolbox.show, context.palette
        self._filing, self._around, self._seat = context.filing, context.surroundings, context.seat
        self._engine = context.engine
        self._waiting: tuple[int, Callable[[int], None]] | None = None  # for a strip's motion

    def actions(self) -> dict[str, Action]:
        bench = self._bench

        def can_add() -> bool:
            return self._seat.playhead is not None and not bench.tracks.recording

        def action(
            label: str,
            hint: str,
            do: Callable[[], object],
            icon: str,
            *keys: str,
            needs: Callable[[], object] = lambda: True,
        ) -> Action:
            return Action(label, hint, do, keys, lambda: can_add() and needs(), icon=icon)

        def has_company() -> bool:
            return len(bench.stage.performers) > 1

        aims = {
            f"add:{kind}": action(
                f"{label}…" if kind != PLANT else label,
                _AIM_HINTS[kind],
                partial(self._add_aim, kind),
                wording.AIM_ICONS[kind],
            )
            for kind, label in wording.AIM_LABELS.items()
        }
        return aims | {
            "add-clip": action(
                "A clip…", "Add a clip after their last strip", self._add_clip, "film", "c"
            ),
            "insert-clip": action(
                "A clip at the playhead…",
                "It interrupts any strip that is there",
                lambda: self.pick_clip("Which clip?", partial(self.add, start=bench.now)),
                "film",
                "shift+c",
            ),
            "add-walk": action(
                "A walk along a path…",
                "Choose a walk or a run, and draw where it goes",
                self._add_walk,
                "route",
                "w",
            ),
            "add-beside": action(
                "A walk beside another…",
                "Have them keep beside another performer",
                self._add_beside,
                "user-group",
                needs=has_company,
            ),
            "add-gait": action(
                "A gait…",
                "A walk, a trot or a gallop, for four legs",
                self._add_gait,
                "horse",
                needs=self._has_four_legs,
            ),
            "add-playing": action(
                "What they were playing",
                "Their clip, selection, sketch, gait or guided sequence",
                self.add_playing,
                "play",
                needs=self.can_add_playing,
            ),
            "add-lane": action(
                "A lane for motion",
                "Over their others, for one part of the body perhaps",
                partial(self._add_lane, MOTION),
                "bars",
            ),
            "add-keys": action(
                "A lane for keys", "Another layer of poses", partial(self._add_lane, KEYS), "key"
            ),
            "add-camera": action(
                "A camera", "It stands where you are looking from", self._add_camera, "video"
            ),
            "cut-to": action(
                "A cut to this camera",
                "At the playhead",
                self._cut,
                "film",
                "x",
                needs=lambda: bench.camera,
            ),
            "add-marker": action(
                "A marker", "At the playhead", self._add_marker, "location-pin", "ctrl+m"
            ),
            "add-lip-sync": action(
                "Lip sync",
                "Key their mouth to the shot's sound, between In and Out if those are marked",
                partial(lip_sync.add_lip_sync, bench),
                "comment",
                needs=lambda: self._seat.performer is not None,
            ),
            "sound": Action(
                "Sound…",
                "Choose music or dialogue for this shot",
                self._filing.open_sound,
                icon="music",
            ),
        }

    # Motion

    def _has_four_legs(self) -> bool:
        bench, performer = self._bench, self._seat.performer or 0
        rig = bench.workspace.document[RIGS].get(performer)
        anatomy = (rig.act if rig else bench.stage.act_of(performer)).clip.skeleton.anatomy
        return bool(anatomy and anatomy.on_all_fours and GAIT in bench.casting.sources)

    def _lane(self) -> int | None:
        """The chosen one, if it is the performer's and is for strips of motion."""
        record = self._bench.lane_record
        return self._bench.lane if record and record.source == MOTION else None

    def add(
        self, new: StripEdit, then: Callable[[int], None] | None = None, start: float | None = None
    ) -> None:
        """On the lane that they stand on it follows the last strip; on another, the playhead."""
        bench, performer, lane = self._bench, self._seat.performer or 0, self._lane()
        is_layer = lane is not None and lane != lanes.find_lane(bench.mixer, performer, MOTION)

        def added(key: int) -> None:
            bench.choose_strips([key])
            self._waiting = (key, then) if then else None

        start = bench.now if is_layer else start
        strips.add_strip(bench.mixer, performer, new, lane, start, added)

    def step(self) -> None:
        """In each frame: go on with whatever waited for a strip's motion."""
        mixer = self._bench.mixer
        if not self._waiting:
            return
        key, then = self._waiting
        if key not in mixer.strips or mixer.supply.problem(key, mixer.strips[key]):
            self._waiting = None
        elif key in mixer.timed:
            self._waiting = None
            with self._bench.telling():
                then(key)

    def drop(self, clip: int, performer: int, lane: int | None, start: float | None) -> None:
        new = StripEdit(Strip(0, CLIP, 0.0, 0.0, clip))
        strips.add_strip(
            self._bench.mixer,
            performer,
            new,
            lane,
            start,
            lambda key: self._bench.choose_strips([key]),
        )

    def pick_clip(
        self, title: str, then: Callable[[StripEdit], None], to_travel: bool = False
    ) -> None:
        """Their own character's come first; `to_travel`, any gaits and then the likely walks."""
        bench, performer = self._bench, self._seat.performer or 0
        clips, own = bench.workspace.document[CLIPS], bench.stage.act_of(performer).summary.model

        def rank(key: int) -> tuple[bool, bool, int]:
            act = clips[key]
            return act.summary.model != own, to_travel and not _TRAVELLING.search(act.name), key

        keys = {clips[key].name: key for key in sorted(clips, key=rank)}
        gaits = self._gaits() if to_travel and self._has_four_legs() else {}

        def picked(name: str) -> None:
            if name in gaits:
                then(gaits[name])
            elif keys[name] in clips:
                then(StripEdit(Strip(0, CLIP, 0.0, 0.0, keys[name])))

        self._show(Picker(title, {name: name for name in (*gaits, *keys)}, "", picked))

    def _add_clip(self) -> None:
        self.pick_clip("Which clip?", self.add)

    def draw_path(self, key: int, arrives_at: float | None = None) -> None:
        bench = self._bench
        with bench.telling():
            routes.own_pace(bench.mixer, key)
            bench.choose_strips([key])
            bench.mode, bench.arrives_at = PATH, arrives_at

    def _add_walk(self) -> None:
        self.pick_clip("Which walk or run?", partial(self.add, then=self.draw_path), to_travel=True)

    def pick_leader(self, key: int) -> None:
        bench = self._bench
        others = {
            str(who): name
            for who, name in labels.performer_names(bench.scene).items()
            if who != self._seat.performer
        }

        def picked(who: str) -> None:
            with bench.telling():
                if key in bench.mixer.strips:
                    routes.keep_beside(bench.mixer, key, int(who))

        if len(others) == 1:
            picked(next(iter(others)))
        else:
            self._show(Picker("Beside whom?", others, "", picked))

    def _add_beside(self) -> None:
        self.pick_clip(
            "Which walk or run?", partial(self.add, then=self.pick_leader), to_travel=True
        )

    def _gaits(self) -> dict[str, StripEdit]:
        maker, performer = self._bench.casting.sources[GAIT].strips, self._seat.performer or 0
        assert maker
        presets = maker.presets(performer, self._bench.casting.choices[performer])
        return {f"Gait: {name}": preset for name, preset in presets.items()}

    def _add_gait(self) -> None:
        gaits = self._gaits()
        names = {name: name for name in gaits}
        self._show(Picker("Which gait?", names, "", lambda name: self.add(gaits[name])))

    def can_add_playing(self) -> bool:
        performer = self._seat.performer
        return performer is not None and self._bench.casting.source_of(performer).strips is not None

    def add_playing(self) -> bool:
        """Returns whether there was something to add."""
        casting, performer = self._bench.casting, self._seat.performer or 0
        maker = casting.source_of(performer).strips
        assert maker
        with self._bench.telling():
            self.add(maker.of_performer(performer, casting.choices[performer]))
            return True
        return False

    def _add_lane(self, source: str) -> None:
        lane = lanes.usual_lane(self._seat.performer or 0, source)
        lanes.add_lane(self._bench.mixer, lane, self._bench.choose_lane)

    # Aims

    def _add_aim(self, kind: str) -> None:
        bench = self._bench
        owner = (bench.camera if kind == LOOK else None) or self._seat.performer or 0
        aim = Strip(0, kind, bench.now, AIM_SECONDS, fade_in=AIM_FADE, fade_out=AIM_FADE)
        aim = aim._replace(
            limb="" if kind == LOOK else "left foot" if kind == PLANT else "right hand"
        )
        if owner == bench.camera and not bench.mixer.strips_on(owner):
            aim = aim._replace(start=0.0, fade_in=0.0)
        aim = aim._replace(holds=owner == bench.camera or kind == HOLD)  # to the end of the shot

        def add(strip: Strip) -> None:
            if strip.start <= bench.mixer.shot.first:  # the shot opens with it
                strip = strip._replace(fade_in=0.0)
            strips.add_aim(bench.mixer, owner, strip, lambda key: bench.choose_strips([key]))

        if kind == PLANT:
            add(aim._replace(fade_in=0.0))
        elif kind != HOLD:
            title = f"{wording.AIM_LABELS[kind]} what?"
            self._show(
                Picker(
                    title,
                    target_labels(bench, owner),
                    "",
                    lambda picked: add(aim._replace(target=target_for(bench, owner, kind, picked))),
                )
            )
        elif props := {str(key): wording.name_of_thing(bench, key) for key in bench.stage.props}:
            self._show(
                Picker(
                    "Hold what?",
                    props,
                    "",
                    lambda picked: add(aim._replace(key=int(picked), fade_in=0.2)),
                )
            )
        else:
            bench.workspace.tell(
                "There is no prop to hold. Add one in the Scene, or open a model.", True
            )

    # Cameras and markers

    def _add_camera(self) -> None:
        bench, around = self._bench, self._around
        place = around.floor.relative(self._seat.head)._replace(scale=1.0)
        ahead, performer = place.forward, self._seat.performer
        if self._seat.in_vr and performer in bench.stage.shown:  # the eyes are on a panel
            ahead = space.subtract(bench.stage.place_of(performer or 0), place.position)
        place = place._replace(rotation=space.looking(ahead))
        focal = things.USUAL_FOCAL
        if around.is_docked:
            focal = round(things.focal_of(math.degrees(2 * math.atan(around.desk.half_view[1]))))
        bench.clear()
        key = thing_edits.add_camera(bench.mixer, place, focal)
        bench.choose_thing(key, CAMERA)

    def _cut(self) -> None:
        strips.cut_to(self._bench.mixer, self._bench.camera or 0, self._bench.now)

    def _add_marker(self) -> None:
        bench = self._bench
        shots.add_marker(bench.project, bench.now)
        bench.casting.sync()
        bench.clear()
        bench.marker = [marker.time for marker in bench.mixer.shot.markers].index(bench.now)

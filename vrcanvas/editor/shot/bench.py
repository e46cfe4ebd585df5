"""What one seat has chosen in the shot, which the timeline, the Inspector and the room share."""

import contextlib
from collections.abc import Callable, Iterable, Iterator

from vrcanvas.controls.parameters import KEY_EASE, RIPPLE, TIMECODE
from vrcanvas.editor.actions import Action
from vrcanvas.editor.seat import Subject
from vrcanvas.editor.shot import times
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.labels import LIGHT as THE_LIGHT
from vrcanvas.engine.shots.lanes import CAMERA, LIGHT, PROP, ShotLane, Strip
from vrcanvas.engine.shots.operations import keys
from vrcanvas.engine.shots.operations.keys import KeyAddress
from vrcanvas.engine.shots.records import LANES
from vrcanvas.errors import UserError

ARRANGE, POSE, PATH = "arrange", "pose", "path"  # what the hands do in the room


class Bench:
    """Holds the choice, and the few parts of the engine that every one of the shot's tools uses."""

    def __init__(self, context: ToolContext) -> None:
        engine, self.seat, self._placing = context.engine, context.seat, context.placing
        self.workspace, self.stage, self.casting, self.transport = self.scene = engine.scene
        self.tracks = engine.tracks
        self.playback = engine.playback
        self.project = engine.workspace.project
        self.mixer, self.director = engine.tracks.mixer, engine.tracks.director
        self.strips: set[int] = set()
        self.keys: set[KeyAddress] = set()
        self.marker: int | None = None  # its index
        self.foot_bar: tuple[int, int] | None = None  # a strip's key, and the index of its bar
        self.part = ""  # of the performer, that is being posed
        self.mode = ARRANGE
        self.arrives_at: float | None = None  # when the path that is being drawn is to end
        self.shows_curves = False
        self._thing: int | None = None  # a camera's lane, or the cuts
        self._performer = self.seat.performer
        self._checked: object = None

    def check(self) -> None:
        """Forget whatever an edit or an undo has taken away."""
        mixer = self.mixer
        if self._performer != self.seat.performer:  # they have been chosen elsewhere
            self._performer = self.seat.performer
            self.clear()
        if self._checked == mixer.revision:
            return
        self._checked, lanes = mixer.revision, self.workspace.document[LANES]
        there = (
            key for key in self.strips if key in mixer.strips and mixer.strips[key].lane in lanes
        )
        self.strips = {key for key in there if lanes[mixer.strips[key].lane].shot == mixer.shot_key}
        self.keys = keys.existing(mixer, self.keys)
        if self._thing not in lanes or lanes[self._thing].shot != mixer.shot_key:
            self._thing = None
        if self.marker is not None and self.marker >= len(mixer.shot.markers):
            self.marker = None
        if self.foot_bar and self.foot_bar[0] not in mixer.timed:
            self.foot_bar = None

    # Time

    @property
    def now(self) -> float:
        """The playhead's nearest frame."""
        return self.mixer.on_frame(max(self.transport.time, 0.0))

    def stop_at(self, time: float) -> None:
        """Pause, on a frame."""
        if not self.tracks.recording:
            self.transport.playing = False
            self.playback.seek(self.mixer.on_frame(time))

    def time_text(self, time: float) -> str:
        return times.shown(time, self.mixer.fps, self.workspace.value(TIMECODE))

    def time_field(
        self, ui: Ui, name: str, label: str, time: float, width: float = 0.0
    ) -> float | None:
        text, fps = self.time_text(time), self.mixer.fps
        return times.field(ui, self.workspace, name, label, text, fps, width)

    @property
    def reach(self) -> str:
        """Of a ripple."""
        return self.workspace.value(RIPPLE)

    @property
    def ease(self) -> str:
        """Of new keys."""
        return self.workspace.value(KEY_EASE)

    # What is chosen

    @property
    def thing(self) -> tuple[int, str] | None:
        """A camera, a prop or the light, by its key and its kind."""
        subject = self.seat.subject
        if (prop := self._placing.chosen_prop) is not None:
            return (prop, PROP) if prop in self.stage.props else None
        if subject and subject.kind == THE_LIGHT:
            return 0, LIGHT
        is_camera = self._thing in self.director.plan.cameras
        return (self._thing, CAMERA) if self._thing and is_camera else None

    @property
    def camera(self) -> int | None:
        return self.thing[0] if self.thing and self.thing[1] == CAMERA else None

    @property
    def lane(self) -> int | None:
        if thing := self.thing:
            own = self.mixer.of(thing[0]).items()
            return next((key for key, lane in own if lane.source == thing[1]), None)
        shown = self.mixer.of(self.seat.performer)
        chosen = self._thing or self.seat.track
        return chosen if self._thing or chosen in shown else next(reversed(shown), None)

    @property
    def lane_record(self) -> ShotLane | None:
        return self.workspace.document[LANES].get(self.lane or 0)

    @property
    def strip_key(self) -> int | None:
        """The one that is chosen; or else the only one on the chosen lane."""
        chosen = self.strips or self.mixer.strips_on(self.lane or 0).keys()
        return next(iter(chosen)) if len(chosen) == 1 else None

    @property
    def strip(self) -> Strip | None:
        return self.mixer.strips.get(self.strip_key or 0)

    def clear(self) -> None:
        self.strips, self.keys, self.marker, self.foot_bar = set(), set(), None, None

    def choose_performer(self, performer: int) -> None:
        self._thing = None
        self.seat.choose(performer)
        self._performer = performer

    def choose_thing(self, owner: int, kind: str) -> None:
        self._thing, self.mode = owner if kind == CAMERA else None, ARRANGE
        self.seat.subject = {PROP: Subject("prop", owner), LIGHT: Subject(THE_LIGHT)}.get(kind)

    def choose_lane(self, key: int) -> None:
        lane = self.workspace.document[LANES][key]
        if lane.is_a_performers:
            self.choose_performer(lane.owner)
            self.seat.track = key
        elif lane.source in (CAMERA, PROP, LIGHT):
            self.choose_thing(lane.owner, lane.source)
        else:
            self._thing, self.seat.subject = key, None

    def choose_strips(self, chosen: Iterable[int]) -> None:
        """And the lane of one of them."""
        self.clear()
        self.strips = set(chosen)
        if self.strips:
            self.choose_lane(self.mixer.strips[min(self.strips)].lane)

    @contextlib.contextmanager
    def telling(self) -> Iterator[None]:
        """An edit that is refused inside leaves a notice."""
        try:
            yield
        except UserError as error:
            words = str(error).rstrip(".")
            self.workspace.tell(f"{words[:1].upper()}{words[1:]}.", is_error=True)

    def edit_action(
        self,
        label: str,
        hint: str,
        do: Callable[[], object],
        icon: str,
        needs: Callable[[], object],
        *shortcuts: str,
    ) -> Action:
        """An action that is refused with a notice, and cannot be done during a take."""

        def told() -> None:
            with self.telling():
                do()

        def is_possible() -> bool:
            self.check()
            return not self.tracks.recording and bool(needs())

        return Action(label, hint, told, shortcuts, is_possible, icon=icon)

"""The timeline's rows: which there are, in what order, and what each is called."""

from collections.abc import Iterator
from typing import NamedTuple

from vrcanvas.controls.parameters import FOOT_BARS
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.engine import labels
from vrcanvas.engine.shots import lanes
from vrcanvas.engine.shots.curves import WEIGHT
from vrcanvas.engine.shots.lanes import CAMERA, CUTS, KEYS, LIGHT, PROP
from vrcanvas.engine.shots.operations.lanes import find_lane

PERFORMER, LANE, PART, FEET, SOUND = "performer", "lane", "part", "feet", "sound"


class TimelineRow(NamedTuple):
    """One line of the timeline."""

    kind: str  # one of the above; or PROP or LIGHT, for one that has no lane yet
    name: str  # of its widgets, which no other row has
    label: str
    owner: int = 0
    lane: int = 0
    part: str = ""  # whose keys it shows
    is_open: bool | None = None  # None if nothing folds out of it


class TimelineRows:
    """Lists them again only after an edit, and remembers which are folded."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._flipped: set[int] = set()  # performers that are folded, and lanes that are unfolded
        self._listed: tuple[object, list[TimelineRow]] = (None, [])

    def flip(self, row: TimelineRow) -> None:
        self._flipped = self._flipped ^ {row.lane or row.owner}

    @property
    def all(self) -> list[TimelineRow]:
        bench, revisions = self._bench, self._bench.project.revisions
        edits = [revisions[name] for name in ("lanes", "channels", "labels", "props", "shots")]
        cast = (bench.stage.cast.bodies, [*bench.mixer.heard], bench.mixer.shot_key)
        state = (edits, cast, self._flipped, bench.workspace.value(FOOT_BARS), bench.seat.performer)
        if state != self._listed[0]:
            rows, taken = [], set()
            for row in self._rows():
                rows.append(
                    row._replace(name=f"{row.name}@{row.lane or row.owner}")
                    if row.name in taken
                    else row
                )
                taken.add(row.name)
            self._listed = (state, rows)
        return self._listed[1]

    def _rows(self) -> Iterator[TimelineRow]:
        bench, mixer = self._bench, self._bench.mixer
        if mixer.sound:
            yield TimelineRow(SOUND, "sound", mixer.sound.name)
        if cuts := find_lane(mixer, 0, CUTS):
            yield from self._of_lane(0, cuts)
        for key, thing in sorted(mixer.things.items()):
            if (thing.lane.source, thing.lane.shot) == (CAMERA, mixer.shot_key):
                yield from self._of_lane(key, key)
        for performer, name in labels.performer_names(bench.scene).items():
            is_open = performer not in self._flipped
            own = mixer.of(performer)
            yield TimelineRow(PERFORMER, name, name, performer, is_open=is_open if own else None)
            base = mixer.base_of(performer)
            for key in own if is_open else ():
                yield from self._of_lane(performer, key)
                is_base = base is not None and mixer.heard.get(key) is base
                if (
                    is_base
                    and performer == bench.seat.performer
                    and bench.workspace.value(FOOT_BARS)
                ):
                    yield TimelineRow(FEET, "Feet", "Feet", performer, key)
        things = [
            (key, PROP, name) for key, name in labels.prop_names(bench.workspace.document).items()
        ]
        for owner, kind, name in (*things, (0, LIGHT, labels.name_of(bench.scene, labels.LIGHT))):
            if lane := find_lane(mixer, owner, kind):
                yield from self._of_lane(owner, lane, name)
            elif kind == LIGHT or owner in bench.stage.props:
                yield TimelineRow(kind, name, name, owner)

    def _of_lane(self, owner: int, key: int, label: str = "") -> Iterator[TimelineRow]:
        """A lane of poses unfolds into a dope sheet, with a row for each part."""
        mixer = self._bench.mixer
        lane, channels = mixer.of(owner)[key], mixer.curves(key).channels.values()
        parts = dict.fromkeys(
            each.trait.part for each in channels if each.keys and each.trait != WEIGHT
        )
        is_open = key in self._flipped if lane.source == KEYS and parts else None
        label = label or lane.name
        yield TimelineRow(LANE, label, label, owner, key, is_open=is_open)
        for part in parts if is_open else ():
            yield TimelineRow(
                PART, f"{label}/{part}", part[:1].upper() + part[1:], owner, key, part
            )


ICONS = {
    lanes.MOTION: "person-running",
    lanes.STAGE: "circle-play",
    lanes.VOICE: "microphone",
    lanes.KEYS: "key",
    lanes.AIMS: "bullseye",
    lanes.PROP: "cube",
    lanes.CAMERA: "video",
    lanes.LIGHT: "lightbulb",
    lanes.CUTS: "scissors",
    PERFORMER: "person",
    FEET: "shoe-prints",
    SOUND: "music",
}

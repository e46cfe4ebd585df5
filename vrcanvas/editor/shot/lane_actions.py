"""The actions that move and delete lanes, and add and delete whole shots."""

from collections.abc import Callable

from vrcanvas.editor.actions import Action
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.engine.shots.lanes import TAKE
from vrcanvas.engine.shots.operations import lanes, shots
from vrcanvas.engine.shots.records import shots_of
from vrcanvas.engine.tracks import operations as takes


class LaneActions:
    """Makes those actions for one seat."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench

    def actions(self) -> dict[str, Action]:
        return self._of_lanes() | self._of_shots()

    def _of_lanes(self) -> dict[str, Action]:
        bench, action = self._bench, self._bench.edit_action

        def move(label: str, hint: str, places: int, icon: str) -> Action:
            def is_possible() -> bool:
                record = bench.lane_record
                own = (
                    list(bench.mixer.of(record.owner)) if record and record.is_a_performers else []
                )
                return bench.lane in own and 0 <= own.index(bench.lane) + places < len(own)

            return action(
                label,
                hint,
                lambda: lanes.move_lane(bench.mixer, bench.lane or 0, places),
                icon,
                is_possible,
            )

        deleting = action(
            "Delete lane",
            "Delete the chosen lane, with all that is on it",
            self._delete_lane,
            "trash",
            lambda: bench.lane,
        )
        dropping = action(
            "Delete take",
            "Delete this take, and keep the track's others",
            self._delete_take,
            "trash",
            self._has_take,
        )
        return {
            "raise": move("Move lane up", "So that the one above it has the say", -1, "arrow-up"),
            "lower": move(
                "Move lane down", "So that it has the say over the next", 1, "arrow-down"
            ),
            "delete-lane": deleting._replace(kind="danger"),
            "delete-take": dropping._replace(kind="danger"),
        }

    def _has_take(self) -> bool:
        strip, record = self._bench.strip, self._bench.lane_record
        return bool(strip and record and strip.kind == TAKE and self._bench.tracks.can_arm(record))

    def _delete_take(self) -> None:
        bench, strip, record = self._bench, self._bench.strip, self._bench.lane_record
        assert strip and record
        number = bench.mixer.takes[strip.lane].index(strip.key) + 1
        takes.delete_take(bench.mixer, strip.key)
        bench.workspace.tell(f"Deleted take {number} of {record.name}. Undo brings it back.")

    def _delete_lane(self) -> None:
        bench, key, record = self._bench, self._bench.lane, self._bench.lane_record
        assert key and record
        count = len(bench.mixer.takes.get(key, ())) if bench.tracks.can_arm(record) else 0
        recorded = {0: "", 1: " and its take"}.get(count, f" and its {count} takes")
        lanes.delete_lane(bench.mixer, key)
        bench.workspace.tell(f"Deleted {record.name}{recorded}. Undo brings it back.")

    def _of_shots(self) -> dict[str, Action]:
        bench, action = self._bench, self._bench.edit_action

        def leaving(edit: Callable[[], object]) -> Callable[[], None]:
            def do() -> None:
                bench.tracks.disarm_all()
                edit()
                bench.casting.sync()
                bench.playback.rewind()

            return do

        def delete() -> None:
            bench.workspace.tell(f"Deleted {bench.mixer.shot.name}. Undo brings it back.")
            shots.delete_shot(bench.mixer)

        def has_others() -> bool:
            return len(shots_of(bench.workspace.document)) > 1

        deleting = action(
            "Delete shot",
            "Delete this shot, with all that is in it",
            leaving(delete),
            "trash",
            has_others,
        )
        return {
            "new-shot": action(
                "New shot",
                "An empty one, with the same cast",
                leaving(lambda: shots.add_shot(bench.project)),
                "plus",
                lambda: True,
            ),
            "duplicate-shot": action(
                "Duplicate shot",
                "To try another version of it",
                leaving(lambda: shots.duplicate_shot(bench.mixer)),
                "clone",
                lambda: True,
            ),
            "delete-shot": deleting._replace(kind="danger"),
        }

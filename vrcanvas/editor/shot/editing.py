"""The actions that edit the chosen strips, and copy or delete whatever is chosen."""

from collections.abc import Mapping

from vrcanvas.controls import parameters
from vrcanvas.editor.actions import Action, switch
from vrcanvas.editor.shot import foot_bars, wording
from vrcanvas.editor.shot.bench import POSE, Bench
from vrcanvas.editor.shot.path_tool import PathTool
from vrcanvas.editor.shot.poses import PoseEdits
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.engine.shots.lanes import TAKE, Strip
from vrcanvas.engine.shots.operations import keys, opening, shots, strips
from vrcanvas.engine.shots.operations.keys import CopiedKey
from vrcanvas.engine.shots.operations.ripple import OFF, OWNER
from vrcanvas.engine.shots.records import LANES, lanes_in


class Editing:
    """Makes those actions for one seat, and has its clipboard."""

    def __init__(
        self, context: ToolContext, bench: Bench, poses: PoseEdits, paths: PathTool
    ) -> None:
        self._bench, self._poses, self._paths = bench, poses, paths
        self._toolbox, self._seat_tracks = context.toolbox, context.seat_tracks
        self._copied_strips: list[Strip] = []
        self._copied_keys: list[CopiedKey] = []

    def actions(self, common: Mapping[str, Action]) -> dict[str, Action]:
        bench, action, workspace = self._bench, self._bench.edit_action, self._bench.workspace
        deleting = action(
            "Delete",
            "Delete the chosen strips, keys or marker",
            self._delete,
            "trash",
            self._has_choice,
        )
        return {
            "delete": deleting._replace(keys=common["delete"].keys, kind="danger"),
            "copy": action(
                "Copy",
                "The chosen strips or keys; or the pose",
                self._copy,
                "copy",
                self._can_copy,
                "ctrl+c",
            ),
            "cut": action(
                "Cut",
                "Copy them, and delete them",
                self._cut,
                "scissors",
                lambda: bench.strips or bench.keys,
                "ctrl+x",
            ),
            "paste": action(
                "Paste", "At the playhead", self._paste, "paste", self._can_paste, "ctrl+v"
            ),
            "select-all": action(
                "Choose all",
                "Every strip of the chosen performer",
                self._choose_all,
                "object-group",
                lambda: True,
                "ctrl+a",
            ),
            "snap": switch(
                workspace,
                parameters.SNAP,
                "Snap",
                "Snap to the playhead, markers and other strips",
                icon="magnet",
            ),
            "foot-bars": switch(
                workspace,
                parameters.FOOT_BARS,
                "Foot contacts",
                "Show when each foot is down, to correct that",
                icon="shoe-prints",
            ),
            **self._of_strips(),
        }

    # Strips

    def _of_strips(self) -> dict[str, Action]:
        bench, action = self._bench, self._bench.edit_action

        def flag(label: str, hint: str, field: str, icon: str, *keys: str) -> Action:
            def chosen() -> list[int]:
                own = bench.strips or ([bench.strip_key] if bench.strip_key else [])
                return [key for key in own if field == "mute" or bench.mixer.strips[key].is_motion]

            def is_on() -> bool:
                return bool(chosen()) and all(
                    getattr(bench.mixer.strips[key], field) for key in chosen()
                )

            def flip() -> None:
                strips.edit_strips(
                    bench.mixer, chosen(), f"{label.lower()} strips", **{field: not is_on()}
                )

            return action(label, hint, flip, icon, chosen, *keys)._replace(on=is_on)

        return {
            "open-source": action(
                "Open its source",
                "Edit it in its instrument, while the shot plays round it",
                self._open,
                "pen-to-square",
                self._can_open,
            ),
            "split": action(
                "Split",
                "Split the chosen strips at the playhead",
                self._split,
                "table-columns",
                self._splittable,
                "s",
            ),
            "hold-frame": action(
                "Hold this frame",
                "Stop the strip at the playhead for a second",
                self._hold,
                "pause",
                self._holdable,
            ),
            "duplicate": action(
                "Duplicate",
                "Put a copy after them",
                self._duplicate,
                "clone",
                lambda: bench.strips,
                "ctrl+d",
            ),
            "repeat": flag(
                "Repeat",
                "Go round again past its end, and not hold its last pose",
                "repeats",
                "repeat",
            ),
            "mirror": flag("Mirror", "Swap its left and right", "mirrored", "left-right"),
            "mute-strips": flag("Mute", "Leave it out", "mute", "ban", "shift+m"),
        }

    def _can_open(self) -> bool:
        strip = self._bench.strip
        return bool(strip and (strip.kind == TAKE or self._bench.mixer.supply.maker(strip)))

    def _open(self) -> None:
        bench, key, strip = self._bench, self._bench.strip_key, self._bench.strip
        assert key and strip
        if maker := bench.mixer.supply.maker(strip):
            if missing := maker.lacks(strip):
                bench.workspace.tell(
                    f"This strip has lost {missing}. Undo may bring that back.", True
                )
                return
            bench.choose_lane(strip.lane)
            opening.open_source(bench.mixer, key)
            self._toolbox.turn_to(maker.tab)
        elif bench.tracks.can_arm(bench.workspace.document[LANES][strip.lane]):
            self._seat_tracks.arm(strip.lane)
        bench.playback.seek(strip.start)

    def _splittable(self) -> list[int]:
        """The chosen ones; or else those of the chosen lane."""
        bench = self._bench
        return strips.splittable(
            bench.mixer, bench.strips or bench.mixer.strips_on(bench.lane or 0), bench.now
        )

    def _split(self) -> None:
        self._bench.choose_strips(
            strips.split_strips(self._bench.mixer, self._splittable(), self._bench.now)
        )

    def _holdable(self) -> bool:
        found = [self._bench.mixer.strips[key] for key in self._splittable()]
        return len(found) == 1 and found[0].is_motion and not found[0].leader

    def _hold(self) -> None:
        bench = self._bench
        bench.choose_strips(
            [strips.hold_frame(bench.mixer, self._splittable()[0], bench.now, bench.reach)]
        )

    def _duplicate(self) -> None:
        bench = self._bench
        chosen = [self._bench.mixer.strips[key] for key in sorted(self._bench.strips)]
        last = max(chosen, key=lambda strip: strip.end)
        start = bench.mixer.on_frame(
            last.end - (min(last.fade_in, last.seconds / 2) if last.is_motion else 0.0)
        )
        reach = OWNER if bench.reach == OFF and last.is_motion else bench.reach  # it makes room
        bench.choose_strips(strips.paste_strips(bench.mixer, chosen, start, reach=reach))

    def _choose_all(self) -> None:
        bench = self._bench
        if bench.shows_curves:
            channels = bench.mixer.curves(bench.lane or 0).channels.items()
            bench.keys = {
                keys.KeyAddress(number, key.time) for number, each in channels for key in each.keys
            }
            return
        own = bench.mixer.of(bench.thing[0] if bench.thing else bench.seat.performer)
        bench.choose_strips(key for lane in own for key in bench.mixer.strips_on(lane))

    # Whatever is chosen

    def _has_choice(self) -> bool:
        bench = self._bench
        return (
            bool(bench.strips or bench.keys or bench.foot_bar or self._paths.pointed)
            or bench.marker is not None
        )

    def _delete(self) -> None:
        bench = self._bench
        if self._paths.pointed:
            self._paths.remove_point(*self._paths.pointed)
        elif bench.foot_bar:
            foot_bars.delete_bar(bench)
        elif bench.marker is not None:
            shots.change_marker(bench.project, bench.marker, None)
            bench.clear()
        elif bench.keys and not bench.strips:
            keys.delete_keys(bench.mixer, bench.keys)
        else:
            count = len(bench.strips)
            what = (
                wording.name_of_strip(bench, min(bench.strips)) if count == 1 else f"{count} strips"
            )
            strips.delete_strips(bench.mixer, bench.strips, bench.reach)
            bench.workspace.tell(
                f"Deleted {what}. Undo brings {'it' if count == 1 else 'them'} back."
            )

    def _is_posing(self) -> bool:
        return self._bench.mode == POSE and self._poses.performance is not None

    def _can_copy(self) -> bool:
        return bool(self._bench.strips or self._bench.keys) or self._is_posing()

    def _copy(self) -> None:
        bench = self._bench
        self._copied_strips = [bench.mixer.strips[key] for key in sorted(bench.strips)]
        self._copied_keys = [] if bench.strips else keys.copies_of(bench.mixer, bench.keys)
        if not (bench.strips or bench.keys):
            self._poses.copy()

    def _cut(self) -> None:
        self._copy()
        self._delete()

    def _can_paste(self) -> bool:
        return bool(
            self._copied_strips or self._copied_keys or (self._poses.copied and self._is_posing())
        )

    def _paste(self) -> None:
        bench = self._bench
        if self._copied_strips:
            bench.choose_strips(
                strips.paste_strips(
                    bench.mixer, self._copied_strips, bench.now, bench.lane, bench.reach
                )
            )
        elif here := [
            each for each in self._copied_keys if each.lane in lanes_in(bench.workspace.document)
        ]:
            bench.clear()
            bench.keys = keys.paste_keys(bench.mixer, here, bench.now)
        elif self._poses.copied and self._is_posing():
            self._poses.take(self._poses.copied)

"""The Inspector for the chosen strips."""

from functools import partial

from vrcanvas.editor.shot import adding, fields, lip_sync, wording
from vrcanvas.editor.shot.adding import Adding
from vrcanvas.editor.shot.bench import PATH, Bench
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.life.records import reactions_of
from vrcanvas.engine.records import TAKES, VOICES
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.lanes import (
    CUT,
    HOLD,
    LIMBS,
    LOOK,
    PLANT,
    REACTION,
    SLACK,
    TAKE,
    Route,
    Strip,
)
from vrcanvas.engine.shots.operations import routes, strips, timing
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.shots.strip_maker import StripEdit
from vrcanvas.engine.shots.things import PLACE
from vrcanvas.engine.tracks import operations as takes

FADES, SPEEDS, OFFSETS = (0.0, 2.0, 0.05), (0.1, 4.0, 0.05), (-4.0, 4.0, 0.05)
_PARTS = ("", limbs.HEAD, limbs.CHEST, limbs.HIPS, *LIMBS)


class StripInspector:
    """Draws a strip's time, how it plays, its path, and what it aims at."""

    def __init__(self, context: ToolContext, bench: Bench, adder: Adding) -> None:
        self._bench, self._actions, self._adding = bench, context.actions, adder

    def _edit(self, ui: Ui, label: str, **values: object) -> None:
        bench = self._bench
        strips.edit_strips(
            bench.mixer, bench.strips or [bench.strip_key or 0], label, ui.press, **values
        )

    def draw(self, ui: Ui) -> None:
        bench, key, strip = self._bench, self._bench.strip_key, self._bench.strip
        if key is None or strip is None:
            ui.title(f"{len(bench.strips)} strips", "layer-group")
            ui.buttons(*self._actions.buttons("repeat", "mirror", "mute-strips"))
            ui.buttons(*self._actions.buttons("split", "duplicate", "delete"))
            return
        kind, icon = wording.kind_of_strip(bench, key)
        ui.title(wording.name_of_strip(bench, key), icon, kind)
        lane = bench.workspace.document[LANES][strip.lane]
        if lane.holds_motion and (problem := bench.mixer.supply.problem(key, strip)):
            ui.warning(f"It cannot play, because {problem}.")
        if strip.kind == TAKE and bench.tracks.can_arm(lane):
            self._draw_take(ui, key, strip)
        if key not in bench.mixer.strips:  # it has just gone, with its only take
            return
        self._draw_time(ui, key, strip)
        if strip.kind == CUT:
            self._draw_cut(ui, strip)
        elif not strip.is_motion:
            self._draw_aim(ui, lane.owner, strip)
        elif lane.holds_motion:
            self._draw_motion(ui, key, strip)
        else:
            self._draw_fades(ui, strip, True)
            self._draw_holding(ui, strip)

    def _draw_take(self, ui: Ui, key: int, strip: Strip) -> None:
        mixer, recorded, names = self._bench.mixer, self._bench.workspace.document[TAKES], {}
        for number, take in enumerate(mixer.takes.get(strip.lane, ()), start=1):
            first, last = recorded[take].span
            names[str(take)] = f"Take {number} · {last - first:.1f} s"
        width = max(ui.width - ui.metrics.row - ui.metrics.gap, 1)
        if picked := ui.choice("take", "", names, str(strip.key), "Choose among its takes", width):
            takes.choose_take(mixer, key, int(picked))
        ui.beside()
        ui.show(self._actions.button("delete-take").as_icon())
        if strip.key in self._bench.workspace.document[VOICES]:
            self._draw_voice(ui, key, strip)

    def _draw_voice(self, ui: Ui, key: int, strip: Strip) -> None:
        if ui.switch("speaks", "Its voice moves the mouth", strip.speaks):
            self._edit(ui, "change what moves a mouth", speaks=not strip.speaks)
        hint, to_keys = (
            "Make keys of it, which can be corrected",
            partial(lip_sync.key_voice, self._bench, key),
        )
        ui.buttons(Button("key-voice", "Mouth to keys", hint, to_keys, icon="key"))

    def _draw_time(self, ui: Ui, key: int, strip: Strip) -> None:
        bench = self._bench

        def move(seconds: float) -> None:
            timing.retime(bench.mixer, [key], timing.MOVE, seconds, bench.reach)

        def step(name: str, frames: int, icon: str) -> Button:
            do = partial(move, frames / bench.mixer.fps)
            return Button(name, "", f"One frame {name}", do, icon=icon)

        fields.lead(ui, "Start")
        ui.show(step("earlier", -1, "minus"))
        ui.beside()
        width = max(ui.width - ui.metrics.row - ui.metrics.gap, 1)
        if (start := bench.time_field(ui, "strip-start", "Start", strip.start, width)) is not None:
            move(start - strip.start)
        ui.beside()
        ui.show(step("later", 1, "plus"))
        if strip.kind == CUT:
            return
        if not strip.is_motion and ui.switch("holds", "To the end of the shot", strip.holds):
            self._edit(ui, "change how a strip ends", holds=not strip.holds)
        if not strip.is_motion and strip.holds:
            return
        label = "Arrives" if strip.route and not strip.leader else "End"
        end = bench.time_field(ui, "strip-end", label, strip.end)
        if end is not None and end <= strip.start + SLACK:
            start_text = bench.time_text(strip.start)
            bench.workspace.tell(f"It must end after it begins, at {start_text}.", is_error=True)
        elif end is not None:
            timing.retime(bench.mixer, [key], timing.TRIM_END, end - strip.end, bench.reach)

    def _draw_fades(self, ui: Ui, strip: Strip, fades_out: bool) -> None:
        label, hint = (
            ("Fade in", "")
            if fades_out or not strip.is_motion
            else ("Blend in", "From the strip before, unless they overlap by more")
        )
        if (
            seconds := ui.slider("fade-in", label, round(strip.fade_in, 3), FADES, "s", hint)
        ) is not None:
            self._edit(ui, "change a fade", fade_in=seconds)
        if (
            fades_out
            and (seconds := ui.slider("fade-out", "Fade out", round(strip.fade_out, 3), FADES, "s"))
            is not None
        ):
            self._edit(ui, "change a fade", fade_out=seconds)

    def _draw_holding(self, ui: Ui, strip: Strip) -> None:
        if ui.switch(
            "holds", "Hold until the next", strip.holds, "Keep its last pose, and do not fade out"
        ):
            self._edit(ui, "change how a strip ends", holds=not strip.holds)

    def _draw_motion(self, ui: Ui, key: int, strip: Strip) -> None:
        bench = self._bench
        is_base = getattr(bench.mixer.heard.get(strip.lane), "is_base", False)
        if strip.speed and not strip.route:
            speed = ui.slider(
                "speed",
                "Speed",
                round(strip.speed, 3),
                SPEEDS,
                "×",
                "It plays as much, in more time or less",
            )
            if speed is not None:
                timing.set_speed(bench.mixer, key, speed, bench.reach, ui.press)
        self._draw_fades(ui, strip, fades_out=not (is_base or strip.holds))
        ui.buttons(
            *self._actions.buttons(*(() if strip.route else ("repeat",)), "mirror", "mute-strips")
        )
        if strip.route:
            self._draw_route(ui, key, strip, strip.route)
        if strip.kind != TAKE:
            self._draw_ways(ui, key, strip)
        if ui.section("strip-more", "More", icon="ellipsis"):
            if (
                name := ui.entry("strip-name", strip.name, bench.mixer.name_of(key), label="Name")
            ) is not None:
                self._edit(ui, "rename a strip", name=name.strip())
            if (
                slip := bench.time_field(ui, "strip-slip", "Begins at its", strip.slip)
            ) is not None:
                timing.retime(
                    bench.mixer, [key], timing.SLIP, (strip.slip - slip) / (strip.speed or 1.0)
                )
            hint = "Begin where the strip before has left them, and not where its source has them"
            if ui.switch("carries-on", "Carry on from the last", strip.carries_on, hint):
                self._edit(ui, "change where a strip begins", carries_on=not strip.carries_on)
            if not is_base:
                self._draw_holding(ui, strip)
        if strip.bars is not None:
            hint = "Drop your corrections, and find its foot contacts again"
            ui.buttons(
                Button(
                    "find-bars",
                    "Reset foot contacts",
                    hint,
                    partial(routes.set_bars, bench.mixer, key, None),
                    icon="shoe-prints",
                )
            )

    def _draw_ways(self, ui: Ui, key: int, strip: Strip) -> None:
        bench, adder = self._bench, self._adding

        def replace(new: StripEdit) -> None:
            with bench.telling():
                strips.replace_source(bench.mixer, key, new)

        is_drawing, is_later = bench.mode == PATH, bench.now > strip.start + SLACK
        path = Button(
            "draw-path",
            "Draw path",
            "Draw where it goes, on the floor",
            partial(adder.draw_path, key),
            is_drawing and not bench.arrives_at,
            icon="route",
        )
        spot = Button(
            "reach-spot",
            "Reach spot",
            "Click where they are to be at the playhead",
            partial(adder.draw_path, key, bench.now),
            is_drawing and bool(bench.arrives_at),
            is_later,
            "location-dot",
        )
        beside = Button(
            "keep-beside",
            "Keep beside…",
            "Have them keep beside another performer",
            partial(adder.pick_leader, key),
            enabled=len(bench.stage.performers) > 1,
            icon="user-group",
        )
        other = Button(
            "replace-source",
            "Replace…",
            "Play another clip here, on the same path",
            partial(adder.pick_clip, "Which clip instead?", replace, True),
            icon="film",
        )
        ui.buttons(path, spot)
        ui.buttons(beside, other)
        ui.buttons(self._actions.button("open-source"))

    def _draw_route(self, ui: Ui, key: int, strip: Strip, route: Route) -> None:
        bench, mixer = self._bench, self._bench.mixer
        ui.heading(
            f"Beside {wording.name_of_thing(bench, route.leader)}" if route.leader else "Path"
        )
        leave = Button(
            "leave-path",
            "Remove",
            "Go the motion's own way",
            partial(routes.leave_route, mixer, key),
            icon="xmark",
        )
        if route.leader:
            for index, label in enumerate(("To their left", "Behind them")):
                if (
                    metres := ui.slider(f"beside:{index}", label, route.offset[index], OFFSETS, "m")
                ) is not None:
                    offset = (metres, route.offset[1]) if index == 0 else (route.offset[0], metres)
                    routes.change_route(mixer, key, ui.press, offset=offset)
            ui.buttons(leave)
            return
        length = routes.length_of(routes.points_of(mixer, key))
        ui.note(f"{length:.1f} m, at {length / route.seconds:.2f} m/s")
        for field, label in (
            ("from_standing", "Start from standing"),
            ("to_standing", "Stop at its end"),
        ):
            if ui.switch(field.replace("_", "-"), label, getattr(route, field)):
                routes.change_route(mixer, key, **{field: not getattr(route, field)})

        def pace() -> None:
            with bench.telling():
                routes.pace_naturally(mixer, key, bench.reach)

        ui.buttons(
            Button("own-pace", "Own pace", "Take as long as its motion would", pace, icon="gauge"),
            leave,
        )

    def _draw_cut(self, ui: Ui, strip: Strip) -> None:
        bench = self._bench
        cameras = {
            str(key): wording.name_of_thing(bench, key) for key in bench.director.plan.cameras
        }
        if picked := ui.choice("cut-camera", "To", cameras, str(strip.key)):
            self._edit(ui, "change a cut", key=int(picked))

    def _draw_aim(self, ui: Ui, owner: int, strip: Strip) -> None:
        bench, target = self._bench, strip.target
        self._draw_fades(ui, strip, not strip.holds)
        if strip.kind not in (LOOK, REACTION) and (
            limb := ui.choice(
                "limb", "With", {name: name.capitalize() for name in LIMBS}, strip.limb
            )
        ):
            self._edit(ui, "change a limb", limb=limb)
        if strip.kind == HOLD:
            props = {str(key): wording.name_of_thing(bench, key) for key in bench.stage.props}
            if picked := ui.choice(
                "held", "Prop", props, str(strip.key) if str(strip.key) in props else "Gone"
            ):
                self._edit(ui, "change what is held", key=int(picked))
            if ui.switch(
                "grips",
                "Put it in the fist",
                strip.grips,
                "Or else it stays as it lay when it was taken",
            ):
                self._edit(ui, "change a grip", grips=not strip.grips)
        elif strip.kind == REACTION:
            theirs = reactions_of(bench.workspace.document, owner).items()
            names = {str(key): reaction.name for key, reaction in theirs}
            chosen = str(strip.key) if str(strip.key) in names else "Gone"
            if picked := ui.choice("strip-reaction", "Reaction", names, chosen):
                self._edit(ui, "change a reaction", key=int(picked))
        elif strip.kind != PLANT and target:
            known, chosen = adding.target_labels(bench, owner), str(target.key or adding.SPOT)
            if picked := ui.choice(
                "target",
                wording.AIM_LABELS[strip.kind],
                known,
                chosen if chosen in known else "Gone",
            ):
                self._edit(
                    ui,
                    "change a target",
                    target=adding.target_for(bench, owner, strip.kind, picked),
                )
            parts = {part or "middle": part.capitalize() or "Middle, steadied" for part in _PARTS}
            if target.key in bench.stage.performers and (
                part := ui.choice("target-part", "Their", parts, target.part or "middle")
            ):
                self._edit(
                    ui,
                    "change a target",
                    target=target._replace(part=part if part in _PARTS else ""),
                )
            place = dict(zip(PLACE, target.place, strict=True))
            if typed := fields.three(ui, "Offset" if target.key else "At", place):
                x, y, z = (place | typed).values()
                self._edit(ui, "move a target", target=target._replace(place=(x, y, z)))
        ui.buttons(*self._actions.buttons("mute-strips", "delete"))

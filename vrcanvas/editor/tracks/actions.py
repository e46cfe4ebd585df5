"""What buttons and keys do while the Tracks tab shows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from vrcanvas.controls import parameters
from vrcanvas.controls.parameters import Parameter
from vrcanvas.editor import actions
from vrcanvas.editor.actions import Action
from vrcanvas.editor.parameter_page import ParameterPage
from vrcanvas.editor.picker import Picker
from vrcanvas.engine.act import Act
from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.tracks import bounce
from vrcanvas.instruments.canvas.tools.sheet import TOOLS
from vrcanvas.instruments.marionette.toys import TOYS
from vrcanvas.instruments.puppet import library, links

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio

_STAGE_HINT = "Record whatever else moves the performer: the canvas, a clip, a VMC body"


def _add_clip(studio: Studio) -> None:
    clips = {act.name: act for _, act in sorted(studio.workspace.document[CLIPS].items())}
    labels = dict(zip(clips, clips, strict=True))
    studio.show(
        Picker("Which clip?", labels, "", lambda name: studio.tracks.mixer.add_clip(clips[name]))
    )


def _add_toy(studio: Studio, act: Act) -> None:
    clips = studio.workspace.document[CLIPS]
    known = next((key for key, other in clips.items() if other.body is act.body), None)
    studio.room_tools.placing.add(
        known or studio.palette.add(act, "add a marionette"), roaming=False
    )
    if studio.stage.lead and studio.stage.lead.act.body is act.body:
        studio.workspace.retract(act.clip.name)
        studio.tracks.mixer.add("marionette", studio.tracks.arm, act.clip.name.title())


def _jerk(way: float, studio: Studio) -> None:
    marionettes = studio.tracks.marionettes
    if marionettes.played and (
        name := next((t.string for t in marionettes.handling.hovers.values()), None)
        or marionettes.handling.chosen
    ):
        marionettes.edits(marionettes.played).jerk(name, way)


def _add_track(studio: Studio) -> None:
    tracks = studio.tracks

    def listed(found: dict[str, list[Any]]) -> None:
        wirings = {
            f"puppet:{table['name']}": links.from_table(table) for table in found["mappings"]
        }
        labels = {name: wiring.name for name, wiring in wirings.items()}
        labels |= {"marionette": "Marionette"} | {
            f"toy:{name}": f"New {name} marionette" for name in TOYS
        }
        labels |= {"clip": "A clip from the palette…", "stage": "Whatever is on stage"}
        hints = {name: wiring.about for name, wiring in wirings.items()} | {"stage": _STAGE_HINT}
        hints["marionette"] = "Hang this performer on strings, as a physical puppet"

        def picked(name: str) -> None:
            if name == "clip":
                _add_clip(studio)
            elif name.startswith("toy:"):
                studio.workspace.start(TOYS[name[4:]], then=partial(_add_toy, studio))
            else:
                tracks.mixer.add(wirings.get(name, name), tracks.arm)

        studio.show(Picker("What will the new track play?", labels, "", picked, hints))
        for problem in found["problems"]:
            studio.workspace.tell(problem, True)

    studio.workspace.start(library.read, then=listed, observes=True)


def _has_mix(studio: Studio) -> bool:
    return any(key in studio.tracks.mixer.heard for key in studio.tracks.mixer.shown)


def _flatten(then: Callable[[Studio, Act], object], studio: Studio) -> None:
    tracks, stage = studio.tracks, studio.stage
    given = (tracks.mixer.mix(), stage.active, tracks.timeline.span, bool(stage.props))
    studio.workspace.start(bounce.flattened, *given, then=partial(then, studio))


def _keep(studio: Studio, act: Act) -> None:
    """Named after its tracks."""
    mixer = studio.tracks.mixer
    names = [track.name for key, track in mixer.shown.items() if key in mixer.heard]
    name = f"{' + '.join(names)} mix" if 0 < len(names) < 4 else "mix"
    studio.palette.add(replace(act, clip=replace(act.clip, name=name)), "flatten a mix")


def _export(studio: Studio) -> None:
    def show(_: Studio, act: Act | None) -> None:
        studio.filing.export(act, studio.stage, studio.tracks.mixer.mix())

    if _has_mix(studio):
        _flatten(show, studio)
    else:
        show(studio, studio.casting.ready)


def _step(frames: int, studio: Studio) -> None:
    if not studio.tracks.recording:
        studio.stage.playing = False
        studio.tracks.seek((round(studio.tracks.timeline.time * FPS) + frames) / FPS)


def _delete(studio: Studio) -> None:
    if (key := studio.tracks.mixer.chosen) is not None:
        studio.tracks.mixer.delete(key)


def _next_performer(studio: Studio) -> None:
    keys = list(studio.stage.performers)
    studio.casting.activate(keys[(keys.index(studio.stage.active or 0) + 1) % len(keys)])


def _next_mouse(studio: Studio) -> None:
    workspace, choices = studio.workspace, parameters.MOUSE_PLAYS.choices
    now = choices.index(workspace.value(parameters.MOUSE_PLAYS))
    workspace.set_value(parameters.MOUSE_PLAYS, choices[(now + 1) % len(choices)])


def _options(studio: Studio) -> None:
    hint = "Springs add follow-through at the joints. Leaps let a push-off leave the ground."
    studio.show(ParameterPage(studio.workspace, "Recording", hint, parameters.TRACKING))


def _switch(parameter: Parameter, label: str, hint: str, *keys: str) -> Action:
    return Action(
        label,
        hint,
        lambda s: s.workspace.toggle(parameter),
        keys,
        on=lambda s: s.workspace.value(parameter),
    )


def _mark(which: int | None, label: str, hint: str, *keys: str) -> Action:
    return Action(
        label,
        hint,
        lambda s: s.tracks.timeline.mark(which, s.tracks.mixer.seconds),
        keys,
        lambda s: not s.tracks.recording and (which is not None or s.tracks.timeline.span),
    )


def _idle(studio: Studio) -> bool:
    return not studio.tracks.recording


def _instead(name: str, do: Callable[[Studio], object], **changes: Any) -> dict[str, Action]:
    return {name: actions.ACTIONS[name]._replace(do=do, **changes)}


ACTIONS = {
    name: action for name, action in actions.ACTIONS.items() if name not in (*TOOLS, "window")
} | {
    **_instead("play", lambda s: s.tracks.toggle_playing()),
    **_instead(
        "record",
        lambda s: s.toggle_recording(),
        hint="Record the armed track while the others play",
    ),
    **_instead("step-on", partial(_step, 1)),
    **_instead("step-back", partial(_step, -1)),
    **_instead("zoom-in", lambda s: s.tracks.timeline.magnify(1.5)),
    **_instead("zoom-out", lambda s: s.tracks.timeline.magnify(1 / 1.5)),
    **_instead("fit", lambda s: s.tracks.timeline.magnify(0.0)),
    **_instead("export", _export, hint="Write the mix as BVH, GLB or FBX"),
    **_instead(
        "keep",
        partial(_flatten, _keep),
        label="Flatten",
        hint="Put this performer's mix on the palette as a clip, from In to Out if marked",
        enabled=_has_mix,
    ),
    **_instead(
        "delete",
        _delete,
        hint="Delete the chosen track and its takes",
        enabled=lambda s: s.tracks.mixer.chosen and _idle(s),
    ),
    "add-track": Action(
        "+ Track",
        "Add a layer to the chosen performer",
        _add_track,
        ("a",),
        lambda s: s.stage.lead and _idle(s),
    ),
    "rewind": Action("|←", "Go to In, or to the start", lambda s: s.rewind(), ("home",), _idle),
    "next-performer": Action(
        "Performer",
        "Show the next performer's tracks",
        _next_performer,
        ("p",),
        lambda s: len(s.stage.performers) > 1,
    ),
    "mark-in": _mark(0, "In", "Begin the loop or the punch at the playhead", "i"),
    "mark-out": _mark(1, "Out", "End the loop or the punch at the playhead", "o"),
    "unmark": _mark(None, "×", "Clear In and Out"),
    "punch": _switch(
        parameters.PUNCH, "Punch", "Record into the chosen take, between In and Out or from now"
    ),
    "metronome": _switch(
        parameters.METRONOME, "Click", "Sound the metronome; its tempo is in Options"
    ),
    "half-speed": _switch(
        parameters.HALF_SPEED, "Half speed", "Record with everything at half speed"
    ),
    "latch": _switch(parameters.LATCH, "Latch", "Hold the puppet without gripping", "g"),
    "rest": Action(
        "Rest",
        "Ease the puppet back to standing, or hanging",
        lambda s: s.tracks.rest(),
        ("h",),
        lambda s: s.tracks.has_hands,
    ),
    "mouse": Action(
        "Mouse", "Whether the mouse plays both hands, and how, or one", _next_mouse, ("m",)
    ),
    "options": Action("Options…", "Tempo, count-in, gain, viscosity, springs and leaps", _options),
    "sound": Action(
        "Sound…",
        "Choose music or dialogue to play along to",
        lambda s: s.filing.open_sound(s.tracks.mixer),
    ),
    "jerk": Action("", "", partial(_jerk, -1), ("[",)),
    "drop": Action("", "", partial(_jerk, 1), ("]",)),
    "steer-left": Action("", "", lambda s: s.tracks.steer(1), (",",)),
    "steer-right": Action("", "", lambda s: s.tracks.steer(-1), (".",)),
    "left-trigger": Action("", "", lambda s: s.tracks.trigger("left"), ("q",)),
    "right-trigger": Action("", "", lambda s: s.tracks.trigger("right"), ("e",)),
}

"""The stage's part of a frame: time passes, and everyone is posed by whatever drives them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vrcanvas.controls.parameters import LOOP, ONION, SPEED, STAY
from vrcanvas.engine import shapes
from vrcanvas.engine.performer import Playhead

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio

LONGEST_STEP = 0.25  # seconds; after a stall, playback carries on instead of leaping


def step(studio: Studio, seconds: float, elapsed: float) -> None:
    """`seconds` is `elapsed`, cut short after a stall."""
    workspace, stage, tools = studio.workspace, studio.stage, studio.room_tools
    # Trails and joints hold still for the hand, so the floor does not drift under them.
    following = studio.easel.follows and tools.mode != "trail"
    if studio.instrument and studio.instrument.treadmill:
        following = True
    handling = studio.tracks.marionettes.handling
    passed = (
        studio.tracks.advance(elapsed) if studio.tracks.active else seconds * workspace.value(SPEED)
    )
    playing = stage.playing
    played = min(passed, 2 * LONGEST_STEP) if playing else 0.0
    # A performer who is being carried stands still, or they would run out of the hand.
    if not tools.placing.busy or studio.recording:
        turning_back = workspace.value(STAY) and not (following and len(stage.performers) == 1)
        stage.advance(min(passed, 2 * LONGEST_STEP), workspace.value(LOOP), turning_back)
    # A mix or a show goes on when clips have ended.
    if playing and (studio.tracks.showing or studio.booth.runner.running):
        stage.playing = True
    run, lap = studio.faults.run, studio.stopwatch.lap
    run("canvas", studio.easel.roaming.update)
    # The pointer crosses the palette on its way to Stop, which must not spoil a take.
    instrument = studio.instrument
    browsing = None if studio.recording else (instrument or studio.palette).preview
    preview = studio.sheet.preview or browsing
    if preview and preview.act.clip.frames > 1:
        preview = Playhead(
            studio.casting.dressed(preview.act, stage.active) or preview.act, preview.time
        )
    around = preview or (tools.posing.backdrop if tools.mode == "body" else tools.preview)
    lap("posing")
    run("bodies", studio.gear.bodies.drive, stage, studio.gear.readings)
    lap("bodies")
    stage.unseen = set()
    for each_instrument in studio.instruments.values():
        run(each_instrument.name, each_instrument.drive, played)
    lap("instruments")
    stage.set_props(tools.placing.props)
    preview = preview or tools.preview
    run("tracks", studio.tracks.drive, preview)
    lap("tracks")
    run(studio.booth.name, studio.booth.runner.staging.drive, played)
    mixed = stage.active in stage.driven and stage.driven[stage.active].act.grounded
    stage.show(tools.placing.marks, None if mixed else preview, shapes.morphs(workspace, stage))
    ghosts = workspace.value(ONION) and stage.active not in stage.driven
    stage.show_onion_skins((around or stage.lead) if ghosts else None)
    if not (
        tools.placing.busy
        or tools.posing.busy
        or handling.gesture
        or (instrument and instrument.busy)
    ):
        stage.follow(0.0 if tools.mode == "body" else seconds, following)
    if instrument:
        run(instrument.name, instrument.posed, studio.floor)
    studio.booth.cameras.step(seconds)
    lap("posing")
    studio.takes.record()
    lap("saving")

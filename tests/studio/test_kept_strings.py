"""A marionette's strings and bars in its takes, for the audience, and in exports."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tests.support import deliveries, driven, puppets, shots, shows
from tools import puppetry, strings
from vrcanvas.app import baking
from vrcanvas.controls import space
from vrcanvas.controls.parameters import PUNCH
from vrcanvas.engine import delivery, outfit_operations
from vrcanvas.engine.records import TAKES
from vrcanvas.engine.shots.records import STRIPS
from vrcanvas.formats import clips
from vrcanvas.formats.conventions import Overrides


def on_stage(wire):
    return np.array([wire.frame.outward(point) for point in wire.points.tolist()])


def of_tint(frame, tint):
    return [on_stage(wire) for wire in frame.strings if wire.tint == tint]


def performed(folder, body=None, scale=1.0, seconds=1.5):
    """A walk in imperfect hands. Returns them, and the frames of the take."""
    hands = puppets.imperfect(folder, body)
    hands.cast, frames = list(hands.seen.performers), []
    outfit_operations.set_scale(hands.scene, hands.cast[0], scale)
    puppetry.add_track(hands, "marionette")
    shows.tell(hands, "/record/count-in", 1)
    puppetry.play(hands, puppetry.still, 0.1)
    puppetry.press_record(hands)
    puppetry.play(hands, puppetry.still, 0.6)
    walk, began = puppets.unsteady(strings.walking(hands, seconds), 1), hands.time
    while (time := hands.time - began) < seconds:
        for side in ("left", "right"):
            puppetry.hold(hands, side, *walk(time, side))
        hands.frame()
        frames.append(hands.seen)
    puppetry.press_record(hands)
    puppetry.let_go(hands)
    hands.settle()
    return hands, frames


@pytest.mark.parametrize(("body", "scale"), [("knight", 1.0), ("vrm", 1.5)])
def test_a_take_shows_its_strings_and_bars_as_they_were_after_reopening(tmp_path, body, scale):
    hands, live = performed(tmp_path, body, scale)
    driven.reopen(hands, tmp_path / "play.vrcanvas")
    played = deliveries.frames_at(hands, [frame.time for frame in live[::5]])
    for was, now in zip(live[::5], played, strict=True):
        ropes = np.array(of_tint(was, "cord"))[:, ::3]
        misses = np.linalg.norm(of_tint(now, "cord") - ropes, axis=2) / scale
        assert misses[:, 0].max() < 0.002  # the rest of them follow the puppet's breath
        assert misses[:, -1].max() < 0.025 and np.percentile(misses, 90) < 0.02
        bars = [np.vstack(of_tint(frame, "wood")) for frame in (was, now)]
        apart = cdist(*bars)
        assert max(apart.min(axis=0).max(), apart.min(axis=1).max()) < 0.002


def test_strings_go_with_their_strip_and_stay_tied_under_an_overdub(tmp_path):
    hands, _ = performed(tmp_path)
    (key, strip), (before,) = *hands.document[STRIPS].items(), deliveries.frames_at(hands, [1.0])
    hands.click("alive")
    hands.project.command("move", [STRIPS.change(key, strip._replace(start=strip.start + 2))])
    (moved,) = deliveries.frames_at(hands, [3.0])
    assert np.vstack(of_tint(moved, "wood")) == pytest.approx(np.vstack(of_tint(before, "wood")))

    hand = shots.joint_index(hands, "right hand")
    puppetry.add_track(hands, "Arms")
    puppetry.record(hands, lambda time, side: ((min(200 * time, 80.0), 0, 0), (0, 0, 0)), 0.6)
    (raised,) = deliveries.frames_at(hands, [3.0])
    wrists = [frame.joints_of(hands.cast[0])[hand] for frame in (moved, raised)]
    gaps = [
        min(np.linalg.norm(rope[-1] - wrist) for rope in of_tint(frame, "cord"))
        for frame, wrist in zip((moved, raised), wrists, strict=True)
    ]
    assert np.linalg.norm(wrists[1] - wrists[0]) > 0.2 and gaps[1] == pytest.approx(
        gaps[0], abs=1e-4
    )


def test_a_take_from_before_strings_were_kept_can_be_punched_into(tmp_path):
    hands, _ = performed(tmp_path)
    ((key, take),) = hands.document[TAKES].items()
    rows = np.delete(take.rows, np.s_[take.layout.after_camera : take.layout.after_rigging], 1)
    old = type(take)(take.track, take.layout._replace(rigging=0), rows)
    hands.project.note(TAKES.change(key, old))
    assert not deliveries.frames_at(hands, [0.5])[0].strings
    hands.workspace.set_value(PUNCH, True)
    puppetry.record(hands, puppetry.still, 0.3)
    hands.wait(0.5)
    assert hands.document[TAKES][max(hands.document[TAKES])].span == pytest.approx(old.span)


def test_hidden_strings_are_seen_only_by_whoever_plays_them(tmp_path):
    hands = puppets.imperfect(tmp_path)
    puppetry.add_track(hands, "marionette")
    hands.wait(0.1)
    shown = len(hands.seen.strings)
    assert shown > 9 and "wood" not in {wire.tint for wire in hands.overlay.wires}
    hands.click("/stage/strings")
    assert not hands.seen.strings
    assert sum(wire.tint in ("cord", "wood") for wire in hands.overlay.wires) >= shown


def test_an_export_has_them_only_if_asked_and_then_where_the_stage_does(tmp_path):
    hands, _ = performed(tmp_path, seconds=0.8)
    state, counts = deliveries.stage_state(hands), []
    for asked in (False, True):
        baking.save_stage(state, None, tmp_path / "shot.glb", delivery.Options(strings=asked))
        (clip,) = clips.load_all(tmp_path / "shot.glb", Overrides())
        counts.append(sum(name.startswith("cord") for name in clip.skeleton.names))
    assert counts == [0, 9 * 9]
    cords = [number for number, name in enumerate(clip.skeleton.names) if name[:4] == "cord"]
    (frame,) = deliveries.frames_at(hands, [20 / clip.fps])
    assert clip.world_positions()[20, cords] == pytest.approx(
        np.vstack(of_tint(frame, "cord")), abs=1e-4
    )


def test_a_mirrored_strip_has_mirrored_strings_and_a_repeating_one_keeps_them(tmp_path):
    hands, _ = performed(tmp_path, "robot")
    hands.click("alive")
    ((key, strip),), mark = (
        hands.document[STRIPS].items(),
        space.standing(*hands.seen.marks[hands.cast[0]]),
    )

    def cords(time, **fields):
        hands.project.command("edit", [STRIPS.change(key, strip._replace(**fields))])
        (frame,) = deliveries.frames_at(hands, [time])
        return np.array([mark.inward(point) for point in np.vstack(of_tint(frame, "cord"))])

    plain = cords(1.0)
    misses = np.abs(cords(1.0, mirrored=True) * (-1, 1, 1) - plain)
    assert misses[::9].max() < 1e-5 and misses.max() < 0.05  # its two sides are 3 cm unlike
    later = cords(9.0, repeats=True, to_end=False, seconds=10.0)
    assert later.shape == plain.shape
    assert np.ptp(later, axis=0) == pytest.approx(np.ptp(plain, axis=0), abs=0.3)

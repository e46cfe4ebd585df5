"""Springs on the stage: played, scrubbed, performed, edited, saved and exported."""

import numpy as np
import pytest

from tests.support import puppets, studios
from tests.support.deliveries import (
    export,
    paused_at,
    played_from_the_start,
    stage_state,
    wardrobe_of,
)
from tools import puppetry, sketching, springy
from vrcanvas.app.baking import Baking
from vrcanvas.app.schema import SCHEMA
from vrcanvas.controls.signals import BodyPose
from vrcanvas.document import database
from vrcanvas.engine import delivery, operations
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.springs import rigging
from vrcanvas.engine.springs.records import SPRINGS, UNTOUCHED, SpringSettings, character_of
from vrcanvas.formats import clips as formats
from vrcanvas.motion.builtin import avatar
from vrcanvas.motion.springs import sway
from vrcanvas.motion.springs.live import LiveSprings
from vrcanvas.motion.stance import Stance


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def jumper(tmp_path_factory, clips):
    """A VRM whose own animation is a jump, with no keys on its hair."""
    folder = tmp_path_factory.mktemp("jumper")
    character = springy.character(folder / "avatar.vrm", 1)
    off = {character_of(character.skeleton): SpringSettings(own=False)}
    delivery.save([clips["jump"]], folder / "jumper.glb", delivery.Options(springs=off), character)
    return folder / "jumper.glb"


def names_in(hands):
    return wardrobe_of(hands).skeletons[hands.seen.poses.bodies[0]].names


def hair(hands, frame=None, stem="Hair", performer=None):
    """The rotations of its joints, with one sign."""
    frame = frame or hands.seen
    pose, _ = frame.pose_of(performer or frame.performers[0])
    turns = pose.rotations[np.char.startswith(names_in(hands), stem)]
    return turns * np.sign(turns[:, 3:])


def filmed(hands, fps):
    return list(Baking(stage_state(hands)).frames(fps))


def assert_scrubbed_as_filmed(hands):
    slow, fast = filmed(hands, 24), filmed(hands, 60)
    moments = [(slow[2 * twelfth], fast[5 * twelfth]) for twelfth in (9, 2, 6)]
    for first, second in moments:
        scrubbed = hair(hands, paused_at(hands, first.time))
        assert np.allclose(hair(hands, first), scrubbed, atol=1e-4)
        assert np.allclose(hair(hands, second), scrubbed, atol=1e-4)
    assert np.ptp([hair(hands, frame) for frame in fast], axis=0).max() > 0.02


def test_a_clip_s_springs_are_the_same_played_scrubbed_filmed_and_exported(jumper, tmp_path):
    hands = studios.started("mouse", tmp_path, [jumper])
    played = played_from_the_start(hands, 50)[-1]
    assert np.allclose(hair(hands, played), hair(hands, paused_at(hands, played.time)), atol=1e-5)
    assert_scrubbed_as_filmed(hands)
    scrubbed = hair(hands, paused_at(hands, 0.5))
    for what in ("clip", "stage"):
        export(hands, what, f"/export/what:{what}", "/export/fps:24")
        clip = formats.load(tmp_path / f"{what}.glb")
        turns = clip.rotations[12, np.char.startswith(clip.skeleton.names, "Hair")]
        assert np.allclose(turns * np.sign(turns[:, 3:]), scrubbed, atol=1e-4)
    again = studios.started("mouse", tmp_path, [tmp_path / "clip.glb"])
    assert np.allclose(hair(again, paused_at(again, 0.5)), scrubbed, atol=1e-4)


def test_springs_swing_under_hands_and_their_take_scrubs(jumper, tmp_path):
    hands = studios.started("ray", tmp_path, [jumper])
    hands.tab("shot")
    puppetry.add_track(hands, "Spine")
    puppetry.play(hands, puppetry.still, 0.5)
    before = hair(hands)
    puppetry.play(hands, puppetry.swaying(1.0), 0.3)
    assert np.abs(hair(hands) - before).max() > 0.01
    puppetry.let_go(hands)
    puppetry.record(hands, puppetry.swaying(1.0), 1.0)
    hands.settle()
    assert_scrubbed_as_filmed(hands)


def test_a_sketch_s_springs_scrub(jumper, tmp_path):
    hands = studios.started("mouse", tmp_path, [jumper])
    hands.use("sketch")
    hands.settle()
    sketching.path(hands, np.linspace((0, 0), (1.5, 0), 20))
    hands.settle()
    assert_scrubbed_as_filmed(hands)


def test_moving_a_mark_or_seeking_flings_nothing_that_is_live(jumper, tmp_path):
    hands = studios.started("ray", tmp_path, [jumper])
    hands.tab("shot")
    puppets.add_still_track(hands, "Spine")
    hands.wait(2)
    before = hair(hands)
    for step in range(1, 10):
        operations.move_mark(hands.workspace, hands.seat.performer, Stance(step / 20, 0, step / 5))
        hands.frame()
        assert np.allclose(hair(hands), before, atol=2e-3)
    assert np.allclose(hair(hands, paused_at(hands, 0.3)), before, atol=2e-3)


@pytest.mark.parametrize("fps", [30, 60, 90, 144])
def test_live_springs_move_as_a_clip_s_do_at_any_frame_rate(jumper, fps):
    clip = formats.load(jumper)
    rig = rigging.rig_of(clip.skeleton, UNTOUCHED)
    expected = sway.simulate(rig, clip, 0.0).bends[59]  # live ones are shown a step late
    live, bends = LiveSprings(rig, rig.hanging), rig.hanging.copy()
    poses = clip.sampled(np.arange(-2 * fps, fps + 1) * clip.fps / fps)
    for frame in range(poses.frames):
        live.advance(1 / fps, (0.0, 0.0, 0.0), 0.0, poses.pose(frame), bends)
    assert np.abs(bends - expected).mean() < 0.1 * np.abs(expected - rig.hanging).mean()


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_a_chain_is_made_springy_tuned_and_removed_in_the_inspector(jumper, tmp_path, style):
    hands = studios.started(style, tmp_path, [jumper])
    operations.add_performer(hands.scene, hands.seat.choice)
    hands.settle()
    assert np.abs(hair(hands, paused_at(hands, 0.5))[:, :3]).max() > 0.02
    with studios.one_step(hands):
        hands.click("springs-own")
    assert np.abs(hair(hands)[:, :3]).max() < 1e-6

    hands.click("springs-add")
    offered = [row.text for row in hands.shown("row") if row.name.startswith("pick:")]
    assert set(offered[:4]) == {"Hair0_0", "Hair1_0", "Hair2_0", "Tail0"}
    tail = names_in(hands).index("Tail0")
    hands.point(hands.widget(f"pick:{tail}"))
    hands.wait(0.2)
    lit = next(wire for wire in hands.overlay.wires if wire.tint == "chosen")
    assert np.allclose(
        lit.points, hands.seen.joints_of(hands.seat.performer)[tail:][: springy.LINKS]
    )
    hands.click(f"pick:{tail}")
    first, second = (hair(hands, stem="Tail", performer=key) for key in hands.seen.performers)
    assert np.abs(first[:, :3]).max() > 0.02 and np.allclose(first, second)

    with studios.one_step(hands):
        hands.drag([hands.spot_on("springs-stiffness", share) for share in (0.6, 0.8, 0.99)])
    hands.settle()
    assert np.abs(hair(hands, stem="Tail")[:, :3]).max() < 0.5 * np.abs(first[:, :3]).max()
    with studios.one_step(hands):
        hands.click("springs-remove")
    assert np.abs(hair(hands, stem="Tail")[:, :3]).max() < 1e-6


def test_springs_are_saved_and_a_recording_keeps_them_alive(jumper, tmp_path):
    with studios.live("mouse", [jumper], tmp_path / "a.vrcanvas") as hands:
        hands.click("springs-add")
        hands.click(f"pick:{names_in(hands).index('Tail0')}")
        hands.enter("springs-gravity:value", "150")
        hands.click("record")
        hands.wait(0.3)
        hands.click("record")
        hands.settle()
    kept = database.read(tmp_path / "a.vrcanvas", SCHEMA)
    ((chain,),) = (settings.chains for settings in kept[SPRINGS].values())
    assert (chain.joint, chain.gravity) == ("Tail0", 1.5)
    take = kept[CLIPS][max(kept[CLIPS])].clip
    turns = take.rotations[:, np.char.startswith(take.skeleton.names, "Hair")]
    assert take.frames > 10 and np.abs(turns[..., :3]).max() < 1e-6


def test_springs_follow_a_live_body(jumper, tmp_path):
    hands = studios.started("mouse", tmp_path, [jumper])
    rotations = np.tile(np.float32([0, 0, 0, 1]), (len(avatar.skeleton().names), 1))

    def walk(speed, seconds):
        for step in range(round(seconds * hands.fps)):
            place = (speed * step / hands.fps, 0.0, 0.96)
            hands.frame(BodyPose("suit", place, rotations, ("body",)))
        places = hands.seen.joints_of(hands.seat.performer)
        root, tip = (places[names_in(hands).index(name)] for name in ("Hair1_0", "Hair1_4"))
        return tip - root

    hanging = walk(0.0, 1.0)
    assert np.linalg.norm(walk(0.0, 0.2) - hanging) < 0.002
    assert np.linalg.norm(walk(1.0, 0.5) - hanging) > 0.03


def test_a_chain_swings_on_an_animal_that_the_gait_moves(data, tmp_path):
    hands = studios.started("mouse", tmp_path, [data / "gltf" / "Quaternius_Husky.glb"])
    hands.use("gait")
    hands.settle()
    hands.click("springs-add")
    hands.click(f"pick:{names_in(hands).index('Tail1')}")
    performer, bends = hands.seat.performer, []
    for _ in range(60):
        hands.frame()
        sprung, plain = (hands.seen.pose_of(performer, each)[0].rotations for each in (True, False))
        bends.append(sprung - plain)
    moved = np.array(names_in(hands))[np.ptp(bends, axis=0).max(axis=1) > 1e-3]
    assert len(moved) >= 3 and all(name.startswith("Tail") for name in moved)

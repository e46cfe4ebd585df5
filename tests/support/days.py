"""The working days with their checks, for any hands that drive a whole `App`."""

import numpy as np
import pytest

import vrcanvas
from tests.support import gltf, osc, page
from tests.support.puppets import tone
from tests.support.studios import document, notices, until
from tools import days, guiding, puppetry
from vrcanvas.engine.records import CLIPS, SOUNDS, TAKES
from vrcanvas.engine.shots.records import LANES
from vrcanvas.instruments.guide.records import GRAPHS

CHARACTER, WALK, JUMP = "Idle_Loop", "16_33_slow_walk_stop", "16_05_forward_jump"


def files_of(data):
    return [data / "gltf" / "Quaternius_Mannequin", data / "cmu"]


def animator(hands, folder, look):
    beat = days.animator(hands, CHARACTER, WALK, JUMP, look)
    hands.type("shot")
    hands.click("accept")
    before = document(hands)[CLIPS][max(document(hands)[CLIPS])].clip
    after = hands.engine.casting.motion(hands.seat.performer).clip
    assert after.frames == before.frames and after.skeleton.model
    assert after.world_positions()[beat - 6] == pytest.approx(
        before.world_positions()[beat], abs=1e-3
    )
    assert after.world_positions()[-20:] == pytest.approx(before.world_positions()[-20:], abs=1e-3)
    right, left = (after.points()[:, arm.end, 2] for arm in after.skeleton.anatomy.arms[::-1])
    hips = after.points()[:, after.skeleton.anatomy.pelvis, 2]
    assert (right - left).max() > 0.3 and np.ptp(hips) > 0.15, "it waves, and jumps"
    assert vrcanvas.load(folder / "shot.glb").frames == after.frames
    return beat


def opens_in_blender(path, beat):
    delivered = vrcanvas.load(path)
    assert gltf.errors(path) == [[]]
    (found,) = gltf.in_blender((path, delivered.fps, [beat]))
    theirs = found["poses"][0]["rigs"][0]
    shared = [(i, name) for i, name in enumerate(delivered.skeleton.names) if name in theirs]
    ours = delivered.world_positions()[beat]
    assert (
        len(shared) > 15 and max(np.abs(ours[i] - theirs[name]).max() for i, name in shared) < 1e-3
    )


def puppeteer(hands, folder, look):
    music = tone(folder / "music.flac").name
    days.puppeteer(hands, music, lambda event: hands.app.session.events.append(event), look)
    gear, made = hands.editor.gear, document(hands)
    assert gear.setup.spaces["vrchat"].outward((2.0, 0.0, 0.1)) == pytest.approx(
        (1, 0, 0), abs=0.01
    )
    assert sorted(made[LANES][take.track].name for take in made[TAKES].values()) == [
        "Arms",
        "Arms",
        "Legs",
        "Marionette",
    ]
    walked, strung, joined = (made[CLIPS][key].clip for key in sorted(made[CLIPS])[-3:])
    assert np.ptp(walked.root, axis=0).max() > 0.5 and made[SOUNDS]
    assert 0.6 < joined.duration / (walked.duration + strung.duration) < 1
    (source,) = (
        candidate
        for candidate in made[GRAPHS][0].graph.sources
        if candidate.key == max(made[CLIPS])
    )
    assert not source.left_out and guiding.guide_of(hands).guided


def stage_manager(hands, look, lose_the_headset=None):
    def press_go():
        client = page.Client(hands.network.web_port, hands.app.outputs.page.token)
        until(hands, lambda: client.state().get("standby") == "2")
        assert client.press("/go", client.key("2"), hands.frame)["result"] == "done"

    days.stage_manager(hands, look)
    studio, desk = hands.studio, osc.Peer(hands.network.port)
    runner, hands.target = studio.show.runner, None
    assert len(studio.show.screens) == 2
    with desk.socket:
        desk.send(osc.message("/vrcanvas/go"))
        until(hands, lambda: runner.conductor.current == "1")
        assert len(studio.frame.offstage) == 5 and studio.host.toolbox.has_hands
        puppetry.play(hands, puppetry.swinging(9), 1) if lose_the_headset else hands.wait(1)
        press_go()
        until(hands, lambda: runner.conductor.current == "2")
        hands.wait(2)
        assert not studio.frame.offstage and studio.host.toolbox.has_hands
        look("run")
        if lose_the_headset:
            lose_the_headset()
            until(hands, lambda: "understudy is on" in notices(hands))
        desk.send(osc.message("/vrcanvas/cue/3/start"))
        hands.wait(4)
    look("end")
    assert studio.host.toolbox.all["gait"].herds.groups[0].herd.kind(0) == "gallop"
    assert len(studio.engine.stage.driven) == 6 and runner.master == 1

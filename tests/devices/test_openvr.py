"""Through Valve's loader and the real bindings, onto a stand-in for SteamVR."""

import contextlib
import json

import numpy as np
import openvr
import pytest
from panda3d import core as p3d

import vrcanvas
from tests.support import eyes, osc
from tests.support.headsets import INDEX_GRIP, in_headset, undrawn
from tests.support.studios import line, notices
from tools.scripted import main_job, on_sheet
from vrcanvas import settings
from vrcanvas.app.workstation import Workstation
from vrcanvas.cli.main import main
from vrcanvas.controls import fingers, setup, space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Buzz, Controls, Hand
from vrcanvas.devices import headset, runtimes
from vrcanvas.editor.desk import Desk
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.render import theme


def test_the_main_job_with_controllers_alone(runtime, tmp_path):
    with in_headset("openvr", runtime.hold) as hands:
        with undrawn(hands.app):
            first, _ = main_job(hands, "walk", "run", "vr")
            hands.choose("idle")
        hands.target, runtime.capture = None, True
        hands.wait(0.2)
        eyes.check_images(hands, first, [runtime.images[0], runtime.images[1]])
        assert runtime.submitted == [0, 1]
    assert 3 < vrcanvas.load(tmp_path / "vr.bvh").duration < 4.5
    assert set(runtime.buzzes) == {"/user/hand/right"}
    assert runtime.cleanups >= 1


@pytest.mark.parametrize("has_openxr_poses", [True, False])
@pytest.mark.parametrize(
    "controller",
    [
        "knuckles",
        "oculus_touch",
        "vive_controller",
        "holographic_controller",
        "vive_cosmos_controller",
    ],
)
def test_every_controller_gives_every_intent(runtime, controller, has_openxr_poses):
    runtime.controller, runtime.has_openxr_poses = controller, has_openxr_poses
    aim = Placement((0.1, 0.2, 1.3), space.normalised(0.1, -0.7, 0.3, 0.2))
    grip = Placement((0.3, 0.1, 1.2), space.normalised(0.5, 0.1, 0.3, -0.6))
    busy = Hand(True, aim, grip, 0.75, 1.0, True, controller != "vive_controller", (0.0, 1.0))
    device = runtimes.connect("openvr")
    for side, other in (("left", "right"), ("right", "left")):
        runtime.hold(Controls(0, Placement((0, 0, 1.6)), **{side: busy}))
        frame = device.begin_frame()
        read = getattr(frame, side)
        assert read[3:] == busy[3:]
        assert read.aim.outward((1, 2, 3)) == pytest.approx(aim.outward((1, 2, 3)), abs=1e-5)
        assert read.grip.outward((1, 2, 3)) == pytest.approx(grip.outward((1, 2, 3)), abs=1e-5)
        assert getattr(frame, other) == Hand()
    device.close()


def test_an_index_grips_at_a_light_squeeze_and_holds_as_it_relaxes(runtime, ray):
    device = runtimes.connect("openvr")

    def grips_at(force):
        runtime.hold(Controls(0, Placement((0, 0, 1.6)), right=Hand(True, squeeze=force)))
        ray.held["right"] = {"squeeze": device.begin_frame().right.squeeze}
        ray.wait(0.1)
        return ray.seat.pointers["right"].gripping

    assert [(force, grips_at(force)) for force, _ in INDEX_GRIP] == INDEX_GRIP
    device.close()


def test_errors_left_for_minutes_on_end_do_not_stop_the_drawing(runtime, ray):
    """Panda3D looks for errors once a second by its own clock, and by default gives up at 20."""
    clock = p3d.ClockObject.get_global_clock()
    with contextlib.closing(
        Workstation(settings.read() | {"multisamples": "0"}, "openvr", False)
    ) as rig:
        runtime.head = None  # so that these frames have no eyes to draw
        clock.mode = p3d.ClockObject.M_slave
        try:
            for _ in range(25):
                clock.frame_time += 5
                rig.wait()
                rig.eyes.update(rig.frame.eyes)
                rig.buzz([Buzz("right", 1.0, 0.01)])  # its error is pending as Panda3D draws
                rig.draw()
        finally:
            clock.mode = p3d.ClockObject.M_normal
            clock.real_time = clock.frame_time
        runtime.head, runtime.capture = ray.head, True
        rig.wait()
        rig.update(ray.studio)
        rig.draw()
    for eye in (0, 1):
        spot = ray.to_room(on_sheet(0.835, 0.155))
        seen = eyes.pixel_of(spot, ray.head, eye, runtime.images[eye])
        assert np.abs(seen - eyes.rgb(theme.PAPER)).max() < 12


def test_focus_and_tracking_come_and_go(runtime):
    import openvr

    with in_headset("openvr", runtime.hold) as hands:
        with undrawn(hands.app):
            hands.point(line()[0])
            hands.press()
            hands.glide(line())
        runtime.dashboard = True
        hands.release()
        hands.wait(0.6)  # a dropout is bridged for half a second
        assert len(hands.document[CURVES]) == 1, "the stroke so far is kept"
        assert "No controller" in hands.seat.hint

        runtime.dashboard, runtime.compositor_error = False, openvr.VRCompositorError_DoNotHaveFocus
        hands.wait(0.1)
        assert runtime.submitted == []
        runtime.compositor_error, head, hands.head = 0, hands.head, None
        hands.wait(0.1)
        assert runtime.submitted == []
        hands.head = head
        hands.click("undo")
        assert runtime.submitted == [0, 1]
        assert not hands.document[CURVES]


@pytest.mark.parametrize("way", ["quits", "fails", "wrong card"])
def test_the_studio_outlives_the_runtime(runtime, way):
    import openvr

    with in_headset("openvr", runtime.hold) as hands:
        with undrawn(hands.app):
            hands.drag(line())
        if way == "quits":
            runtime.events.append(openvr.VREvent_Quit)
        elif way == "fails":
            runtime.compositor_error = openvr.VRCompositorError_RequestFailed
        else:
            runtime.submit_error = openvr.VRCompositorError_TextureIsOnWrongDevice
        hands.wait(0.2)
        assert runtime.quit_acknowledged == (way == "quits")
        assert not hands.seat.in_vr
        assert ("graphics card" if way == "wrong card" else "SteamVR") in notices(hands)
        assert len(hands.document[CURVES]) == 1


def test_doctor_reports_where_things_are(runtime, capsys):
    hand = Hand(True, Placement(), Placement((0.2, 0.4, 1.1)))
    runtime.hold(Controls(0, Placement((0.5, -1.0, 1.7)), right=hand))
    assert main(["doctor", "--vr", "openvr", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)["vr"]
    assert np.allclose([report["head"], report["right"]], [(0.5, -1, 1.7), (0.2, 0.4, 1.1)])
    assert report["left"] is None and "not tracked" in report["advice"]
    assert report["frames"] == 10 and report["runtime"] == "SteamVR 0.0-test"


def test_no_headset_is_explained(runtime):
    runtime.set_present(False)
    with pytest.raises(headset.HeadsetError, match="finds no headset; connect"):
        runtimes.connect("openvr")


def test_a_skeleton_is_a_hand_model_and_a_tracker_is_known_by_its_serial(runtime):
    with in_headset("openvr", runtime.hold) as hands, undrawn(hands.app):
        root, tilt = (
            Placement((0.1, 0.3, 1.2), space.about(space.UP, 1.0)),
            space.about(space.RIGHT, 0.7),
        )
        runtime.skeletons["left"] = (
            root,
            np.array([space.rotate(tilt, p) for p in fingers.OPEN["left"]]),
        )
        runtime.trackers["LHR-1"] = (Placement((1, 2, 0.5)), 0)
        runtime.events.append(openvr.VREvent_TrackedDeviceActivated)
        hands.wait(0.2)
        hand = hands.seat.pointers["left"].hand
        assert np.allclose(
            hand.fingers, [root.outward(p) for p in runtime.skeletons["left"][1]], atol=1e-3
        )
        assert max(hand.curls) < 0.1 and osc.reading(hands, "openvr/LHR-1/y") == pytest.approx(2)


@pytest.mark.parametrize("choice", ["auto", "trackers"])
def test_with_no_headset_a_vive_tracker_is_a_hand(runtime, choice):
    runtime.set_present(False)
    runtime.trackers["LHR-1"] = (Placement((0, 0, 1)), 0)
    setup.write(setup.Setup().with_hand("right", tracker="openvr/LHR-1").to_text())

    desk = Desk()  # until the studio has one, whose view frames the performer

    def hold(controls):
        runtime.trackers["LHR-1"] = (
            desk.standing.relative(controls.right.aim),
            controls.right.trigger,
        )

    with in_headset(choice, hold) as hands:
        desk = hands.around.desk
        hands.wait(1)
        hands.head = Placement(desk.standing.outward((0, 0, 1.6)))
        hands.draw("run", line())
        assert not hands.seat.in_vr and len(hands.document[CURVES]) == 1
        runtime.events.append(openvr.VREvent_Quit)
        hands.wait(0.7)
        assert "shutting down" in notices(hands) and "LHR-1 is lost" in notices(hands)

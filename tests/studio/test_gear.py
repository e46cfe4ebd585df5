"""Trackers and gloves as hands, their calibration, and mappings, through real packets."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import vrcanvas
from tests.support import osc
from tests.support.canvases import control, tracker_in_room
from tests.support.osc import about, listening, message
from tests.support.studios import line, names, notices
from tests.support.worn import gear_page, hold, wear
from tools.scripted import main_job, on_sheet
from vrcanvas.cli.main import main
from vrcanvas.controls import setup, space
from vrcanvas.controls.parameters import SPEED
from vrcanvas.editor.records import MAPPINGS
from vrcanvas.instruments.canvas.records import CURVES, NOTES


def texts(hands):
    return " | ".join(widget.text for widget in hands.widgets)


@pytest.mark.parametrize(
    ("kind", "touching"), [("tracker", True), ("glove", False), ("glove", True)]
)
def test_the_main_job_with_no_headset_and_no_mouse(tmp_path, monkeypatch, kind, touching):
    monkeypatch.chdir(tmp_path)
    with listening(record=tmp_path / "a.input") as mouse:
        main_job(wear(mouse, kind, touching), "walk", "run", "out")
        made = mouse.workspace.last_made
    assert made.name == "walk + run" and vrcanvas.load("out.bvh").frames == made.frames
    assert setup.read().hands["right"].tracker
    setup.user_file().unlink()
    assert main(["replay", "a.input", "-o", "again.bvh"]) == 0
    assert (tmp_path / "again.bvh").read_bytes() == (tmp_path / "out.bvh").read_bytes()


def test_gear_presses_nothing_until_it_is_chosen_and_the_mouse_can_always_take_over():
    with listening() as mouse:
        hold(mouse, osc.glove_markers("R", (0, 0.3, 1.2), 0.015), 2)
        assert not mouse.seat.pointer.down and not mouse.seat.pointers["right"].hand.in_air
        wear(mouse, "glove")
        assert mouse.seat.pointer.hand.fingers.shape == (25, 3)
        mouse.drag(line())
        assert len(mouse.document[CURVES]) == 1


def test_a_lost_tracker_holds_says_so_and_eases_back():
    with listening() as mouse:
        wear(mouse, "tracker")
        hold(mouse, osc.tracker(1, (0, 0, 1)))
        pointer, mouse.gear = mouse.seat.pointers["right"], list

        def place():
            return mouse.around.desk.standing.inward(pointer.hand.aim.position)

        held = place()
        mouse.wait(3)
        assert "vrchat/1 is lost" in notices(mouse) and pointer.hand.lost
        assert place() == pytest.approx(held, abs=1e-3)
        mouse.gear = lambda: [osc.tracker(1, (0.5, 0, 1))]
        path = [(mouse.frame(), place()[0] - held[0])[1] for _ in range(12)]
        assert (
            path[0] < 0.01
            and path[-1] == pytest.approx(0.5, abs=1e-3)
            and np.diff(path).max() < 0.09
        )
        assert "is back" in notices(mouse)


def test_one_person_calibrates_by_holding_still_on_marks_and_sets_the_floor():
    turn, noise = Rotation.from_euler("ZX", (70, 8), degrees=True), np.random.default_rng(2)

    def theirs(point):
        return osc.tracker(1, turn.apply(point) * 0.8 + (3, -1, 0.4) + noise.normal(0, 0.001, 3))

    with listening() as hands:
        hold(hands, theirs((0.5, 0.5, 1)), 0.1)
        gear_page(hands, "calibrate")
        hands.click("marks")
        hands.wait(3)
        assert "stage's centre" in texts(hands), "standing at the desk takes no point"
        for mark in ((0, 0, 0), (1, 0, 0), (0, 1, 0), (-1, 0.01, 0)):
            hands.gear = lambda mark=mark: [theirs(mark)]
            hands.wait(1.5)
        hands.click("stop")
        residual = float(texts(hands).split("Residual ")[1].split()[0])
        assert 1 < residual < 6 and "over 4 points. Scale 1.25" in texts(hands)
        hold(hands, theirs((0.3, -0.4, 1.5)), 0.1)
        assert tracker_in_room(hands, "vrchat/1").position == pytest.approx(
            (0.3, -0.4, 1.5), abs=0.012
        )
        hands.click("floor")
        hold(hands, theirs((0, 0, -0.7)))
        assert control(hands, "vrchat/1/z") == pytest.approx(0, abs=1e-3)
        assert "70." in texts(hands).replace("69.", "70.")
    assert setup.read().spaces["vrchat"].scale == pytest.approx(1.25, abs=0.01)


def test_in_a_headset_a_tracker_is_fitted_to_a_controller():
    with listening("ray") as hands:
        hold(hands, osc.tracker(1, (0, 0, 0)), 0.1)
        for button in ("gear", "gear:calibrate", "meetings"):
            hands.click(button)
        for spot in ((0, -0.3, 1), (0.5, -0.3, 1.2), (0.2, -0.8, 0.8)):
            hands.held["right"] = {"aim": space.Placement(space.add(spot, space.FORWARD, -0.02))}
            hold(hands, osc.tracker(1, (-spot[0] + 2, -spot[1], spot[2])))
    assert setup.read().spaces["vrchat"].outward((2, 1, 1)) == pytest.approx((0, -1, 1), abs=1e-3)


@pytest.mark.parametrize("phone", [False, True])
def test_aligning_makes_any_mounting_point_ahead(phone):
    def sent(yaw):
        if phone:
            return message("/ZIGSIM/a/quaternion", *about("z", 120 + yaw))
        return osc.tracker(1, (4, 5, 0.2), about("ZXY", (yaw, 80, 30)))

    with listening() as hands:
        hold(hands, sent(0), 0.1)
        gear_page(hands, "hands")
        for button in ("tracker:left", "pick:zigsim/a" if phone else "pick:vrchat/1", "align:left"):
            hands.click(button)
        hands.wait(3.1)
        hold(hands, sent(30))
        aim = hands.around.desk.standing.relative(hands.seat.pointers["left"].hand.aim)
        assert aim.position == pytest.approx((-0.18, 0.22, 1.2), abs=1e-3)
        assert aim.forward == pytest.approx((-0.5, 0.866, 0), abs=0.01)


def test_a_wide_pinch_counts_once_it_has_been_fitted():
    with listening() as mouse:
        wear(mouse, "glove")
        pinched, opened = (osc.glove_markers("R", (0, 0, 0.5), gap) for gap in (0.035, 0.11))
        hold(mouse, pinched, 0.2)
        assert not mouse.seat.pointer.down
        hold(mouse, opened, 0.2)
        gear_page(mouse, "hands")
        mouse.click("pinch:right")
        for packet in (pinched, opened) * 2:
            hold(mouse, packet, 1.6)
        assert "closes to 35 mm" in texts(mouse)
        hold(mouse, pinched, 0.2)
        assert mouse.seat.pointer.down


@pytest.mark.parametrize("view", ["panels", "room"])
def test_taps_on_a_real_surface_work_the_panels(view):
    def finger(x, y, z=0.75):
        return osc.glove_markers("R", (x + 0.026, y - 0.18, z))

    with listening() as mouse:
        wear(mouse, "glove")
        gear_page(mouse, "calibrate")
        mouse.click("surface")
        for corner in ((-0.3, 0.4), (0.3, 0.4), (-0.3, 0)):
            hold(mouse, finger(*corner), 2.5)
        assert "60 × 40 cm" in texts(mouse)
        hold(mouse, finger(0, 0, 1.0), 0.3)
        mouse.click("done")
        if view == "room":
            mouse.key("tab")
        mouse.target = None

        def tap(spot):
            x, y, width, depth = mouse.around.main_panel.rect
            across, down = (spot[0] - x) / width, (spot[1] - y) / depth
            for height in (0.78, 0.75, 0.755, 0.75, 0.78):
                tip = finger(-0.3 + 0.6 * across, 0.4 - 0.4 * down, height)
                hold(mouse, tip, 1.6 if height > 0.77 else 0.4)

        tap(mouse.widget("note"))
        tap(mouse.on_panel(on_sheet(0.3, 0.3)))
        if view == "room":  # the keyboard is a panel of its own there
            mouse.type("ok")
        else:
            tap(mouse.widget("key:o"))
            tap(mouse.widget("key:k"))
        tap(mouse.widget("accept"))
        assert [note.text for note in mouse.document[NOTES].values()] == ["ok"]


@pytest.mark.parametrize("view", ["panels", "room"])
@pytest.mark.parametrize("touching", [False, True])
def test_a_glove_at_a_desk_types_on_the_drawn_keyboard(view, touching):
    with listening() as mouse:
        if view == "room":
            mouse.key("tab")
        glove = wear(mouse, "glove", touching)
        glove.click("note")
        glove.tap(on_sheet(0.3, 0.3))
        glove.type("Act 2")
        glove.click("key:enter")
        assert [note.text for note in mouse.document[NOTES].values()] == ["Act 2"]


def test_a_fingertip_arriving_at_a_performer_chooses_them():
    with listening("ray") as hands:
        first = hands.seat.performer
        hands.click("add-performer")
        hold(hands, osc.glove_markers("L", (0, 0, 1)), 0.1)
        for button in (
            "gear",
            "gear:hands",
            "tracker:left",
            "pick:qtm/left glove",
            "done",
        ):
            hands.click(button)
        hands.held["right"] = {"tracked": False}
        for short in (0.5, 0.1, 0.0):
            assert hands.seat.performer != first
            hold(
                hands,
                osc.glove_markers("L", np.add(hands.performer(first), (-0.026, -0.18 - short, 0))),
                0.5,
            )
        assert hands.seat.performer == first and not hands.seat.pointer.down


@pytest.mark.parametrize("kind", ["stretchsense", "vmc"])
def test_a_fist_grips_and_each_finger_is_a_control(kind):
    def sent(*bends):
        if kind == "stretchsense":
            return osc.stretchsense(1, (0, *bends))
        fingers = dict(zip(("Index", "Middle", "Ring", "Little"), bends, strict=True))
        turns = {
            bone: about("z", bend)
            for name, bend in fingers.items()
            for bone in osc.BONES
            if bone.startswith("Left" + name)
        }
        return osc.body(bones=list(turns), **turns)

    with listening() as hands:
        hands.gear = lambda: [sent(0, 0, 0, 0), osc.tracker(2, (0, 0, 0.5))]
        gear_page(hands, "hands")
        glove = "vmc 1/left" if kind == "vmc" else "stretchsense/1 left"
        for button in ("tracker:left", "pick:vrchat/2", "glove:left", f"pick:{glove}", "done"):
            hands.click(button)
        for bends, gripping in (
            ((0, 40, 0, 0), False),
            ((75,) * 4, True),
            ((50,) * 4, True),
            ((20,) * 4, False),
        ):
            hands.gear = lambda bends=bends: [sent(*bends), osc.tracker(2, (0, 0, 0.5))]
            hands.frame()
            assert hands.seat.pointers["left"].gripping == gripping
            curls = [control(hands, f"left/{name}") for name in ("index", "middle")]
            assert curls == pytest.approx(np.radians(bends[:2]) * 3 / 4, abs=0.07)


def test_a_silent_glove_says_so_and_lets_go_while_its_tracker_carries_on():
    with listening() as hands:
        hands.gear = lambda: [osc.stretchsense(1, (0, *[75] * 4)), osc.tracker(2, (0, 0, 0.5))]
        gear_page(hands, "hands")
        assert control(hands, "stretchsense/1 left/index") > 0.9, "before it is worn"
        for button in ("tracker:left", "pick:vrchat/2", "glove:left", "pick:stretchsense/1 left"):
            hands.click(button)
        left = hands.seat.pointers["left"]
        hold(hands, osc.tracker(2, (0, 0, 0.5)), 1)
        assert left.gripping and "stretchsense/1 left is lost" in notices(hands)
        hands.wait(0.7)
        assert left.hand.tracked and not left.gripping


@pytest.mark.parametrize(
    ("marks", "said"),
    [
        (((0, 0, 0), (-1, 0, 0), (0, 1, 0)), "upside down"),
        (((0, 0, 0), (1, 0, 0), (2, 0, 0)), "in a line"),
        (((0, 0, 0), (0, 1, 0), (1, 3, 0), (0, -1, 0)), "too far out"),
    ],
)
def test_a_mistaken_calibration_is_explained_and_not_used(marks, said):
    with listening() as hands:
        hold(hands, osc.tracker(1, (0.5, 0.5, 1)), 0.1)
        gear_page(hands, "calibrate")
        hands.click("marks")
        for mark in marks:
            hold(hands, osc.tracker(1, mark))
        assert said in texts(hands)
        hands.settle()
    assert not setup.read().spaces


def test_a_slow_fader_is_learned_to_its_end():
    with listening() as hands:
        mapped(hands, "/playback/speed", [message("/fader", step / 25) for step in range(26)])
        assert [mapping[2:4] for mapping in hands.document[MAPPINGS].values()] == [(0, 1)]


def mapped(hands, target, packets):
    """Learn whatever moves in `packets`."""
    gear_page(hands, "mappings")
    hands.click("add-mapping")
    hands.wait(0.6)
    for packet in packets:
        hands.peer.send(packet)
        hands.wait(0.2)
    hands.wait(2.2)
    hands.click("target")
    hands.click(f"pick:{target}")


def test_a_fader_is_learned_and_mapped_with_range_curve_and_smoothing(tmp_path):
    with listening(project=tmp_path / "a.vrcanvas") as hands:
        hands.gear = lambda: [message("/clock", hands.time * 100)]
        mapped(hands, "/playback/speed", [message("/fader/3", value) for value in (0, 60, 127, 0)])
        (mapping,), value = hands.document[MAPPINGS].values(), hands.value
        assert mapping[:4] == ("/fader/3", "/playback/speed", 0, 127) and value(SPEED) == 0.1
        hands.slide("end", 0.5)
        hands.slide("curve", (2 - 0.2) / 3.8)
        hands.ask("/fader/3", 63.5)
        assert value(SPEED) == pytest.approx(0.1 + 1.9 * 0.5 * 0.25)
        hands.slide("smoothing", 0.2)
        hands.ask("/fader/3", 500)
        hands.wait(5 / 30)
        assert value(SPEED) == pytest.approx((0.3375 + 1.05) / 2), "half-way in its half-life"
        hands.click("done")
        kept = dict(hands.document[MAPPINGS])
    with listening(project=tmp_path / "a.vrcanvas") as hands:
        assert hands.document[MAPPINGS] == kept
        hands.ask("/fader/3", 127)
        assert hands.value(SPEED) == pytest.approx(1.05)
        gear_page(hands, "mappings")
        hands.click(f"mapping:{min(kept)}")
        for button in ("delete", "done"):
            hands.click(button)
        assert "Deleted the mapping /fader/3 → Playback speed" in notices(hands)
        assert hands.value(SPEED) == 1
        hands.click("undo")
        assert hands.document[MAPPINGS] == kept


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_a_mappings_ends_are_typed_in_its_targets_units_and_a_blank_one_is_dropped(style):
    with listening(style) as hands:
        for button in ("gear", "gear:mappings", "add-mapping", "done"):
            hands.click(button)
        assert not hands.document[MAPPINGS]
        mapped(hands, "/playback/speed", [message("/fader", value) for value in (0, 1)])
        for name, text in (("low", "-2"), ("high", "8"), ("start:value", "1.5"), ("high", "x")):
            hands.enter(name, text)
        assert "high end cannot be 'x'" in notices(hands)
        for sent, speed in ((-2.0, 1.5), (3.0, 1.75), (8.0, 2)):
            hands.ask("/fader", sent)
            assert hands.value(SPEED) == pytest.approx(speed, abs=1e-5)


def test_a_pedal_too_quick_for_a_frame_still_records_and_a_trackers_height_scrubs():
    with listening() as hands:
        hands.peer.send(osc.tracker(1, (0, 0, 1)))
        mapped(hands, "/playback/position", [osc.tracker(1, (0, 0.01, z)) for z in (1, 1.3, 1.5)])
        hands.click("done")
        mapped(hands, "/button/record", [message("/pedal")])
        hands.click("done")
        hands.click("play")
        hands.ask("/pedal")
        hold(hands, osc.tracker(1, (0, 0, 1.25)))
        assert hands.ask("/vrcanvas/playback/position")[0][1] == pytest.approx(0.5, abs=0.01)
        hands.ask("/pedal")
        hands.settle()
        assert names(hands)[-1] == "Mannequin take"


def test_the_monitor_shows_sources_rates_and_rejections():
    with listening() as hands:
        hands.gear = lambda: [osc.body(), osc.tracker(1, (0, 0, 1)), b"junk"]
        gear_page(hands, "monitor")
        hands.wait(1.2)
        listed = {entry.text: entry.detail for entry in hands.shown("entry")}
        assert f"port {hands.port}." in texts(hands)
        assert listed[hands.peer.address] == "90/s" and "vmc, vrchat" in listed
        assert listed["not OSC"].endswith("×")
        assert (listed["vmc 1"], listed["vrchat/1"]) == ("body, performer 1", "tracker")
        hands.gear = list
        hands.wait(1)
        assert ("vrchat/1", "tracker, lost") in [(e.text, e.detail) for e in hands.shown("entry")]

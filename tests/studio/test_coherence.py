"""What holds across the instruments."""

import numpy as np
import pytest

from tests.support import engines
from tests.support.studios import document, line, names, notices, started
from tools import guiding, puppetry, riding, shooting, sketching, strings
from tools.cueing import add_cue, go
from tools.scripted import on_sheet, wavy
from vrcanvas.controls import parameters, space
from vrcanvas.controls.space import Placement
from vrcanvas.editor.messages import FirstRun
from vrcanvas.engine.records import CLIPS, TAKES
from vrcanvas.engine.stopwatch import STAGES, WHOLE
from vrcanvas.instruments.marionette.parameters import LED

PLAYING = {
    "canvas": lambda hands: hands.draw("walk", line()),
    "guide": lambda hands: hands.use("guide"),
    "sketch": lambda hands: hands.use("sketch"),
    "gait": lambda hands: (hands.use("gait"), hands.click("reins")),
    "puppet": lambda hands: puppetry.add_track(hands, "Arms"),
    "marionette": lambda hands: puppetry.add_track(hands, "marionette"),
}


def button_captions(hands):
    texts = (caption.text for caption in hands.overlay.labels)
    return dict(text.split(": ") for text in texts if ": " in text)


def tour_step(hands):
    """From 1, as the panels say it, or None once the tour is over."""
    texts = (widget.text for widget in hands.widgets if widget.kind == "tour")
    return next((int(text.split()[0]) for text in texts), None)


def labels(hands, side):
    """As a controller is raised and looked at."""
    raised = Placement(hands.head.outward((0.0, 0.35, -0.03)))
    hands.held[side] = {
        "aim": raised._replace(rotation=space.about(space.RIGHT, 1.2)),
        "grip": raised,
    }
    hands.frame()
    found = button_captions(hands)
    hands.held[side] = {}
    return found


@pytest.mark.parametrize("name", PLAYING)
def test_the_buttons_mean_the_same_everywhere_and_controllers_say_so(ray, name):
    ray.click("add-performer")
    PLAYING[name](ray)
    ray.settle()
    ray.target = None
    assert not button_captions(ray)
    main, other = labels(ray, "right"), labels(ray, "left")
    assert (main["Lower button"], main["Upper button"], other["Lower button"]) == (
        "pause",
        "undo",
        "record",
    )
    assert ("carry" in main["Grip"]) == (name in ("canvas", "guide", "sketch"))
    ray.pulse("right", primary=True)
    assert not engines.is_playing(ray) and labels(ray, "right")["Lower button"] == "play"
    for recording in (True, False):
        ray.pulse("left", primary=True)
        assert engines.is_recording(ray) == recording
    ray.settle()
    last = ray.project.undo_label
    ray.pulse("right", secondary=True)
    assert ray.project.redo_label == last
    ray.pulse("left", secondary=True)
    assert ray.project.redo_label is None


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_the_tour_goes_on_as_each_thing_is_done(style, tmp_path):
    def done():
        hands.wait(1.5)
        steps.append(tour_step(hands))

    hands, steps = started(style, tmp_path), []
    hands.is_hasty = False  # the tour goes on only while it is seen
    hands.frame(FirstRun())
    done()
    assert any(widget.kind == "ring" for widget in hands.widgets)
    one = hands.draw("walk", line())
    done()
    hands.glide(hands.along(one, 0.1, 0.6))
    done()
    two = hands.draw("jump", wavy(hands.on_curve(one, 1.0), on_sheet(0.9, 0.5), 20))
    done()
    hands.drag(hands.along(one, 0.2, 1.0) + hands.along(two, 0.0, 0.8))
    done()
    hands.click("keep")
    done()
    puppetry.add_track(hands, "Arms")
    done()
    hands.pulse("right", squeeze=1.0)
    done()
    hands.click("record")
    hands.wait(3)
    hands.click("record")
    done()
    hands.use("guide")
    done()
    assert steps == [*range(1, 10), None] and not hands.value(parameters.TOUR)
    for button in ("tour", "end-tour"):
        assert (tour_step(hands) == 1) == (button == "end-tour")
        hands.click(button)
    assert tour_step(hands) is None


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """One clip from each instrument."""

    def spliced(hands):
        hands.drag(hands.along(hands.draw("walk", line()), 0.1, 0.9))
        hands.click("keep")

    jobs = {
        "canvas": spliced,
        "guide": guiding.guide_job,
        "sketch": sketching.sketch_job,
        "gait": riding.gait_job,
        "puppet": lambda hands: puppetry.puppet_job(hands, 2.4),
        "marionette": lambda hands: strings.marionette_job(hands, 2.0),
    }
    made = {}
    for name, job in jobs.items():
        job(hands := started("ray", tmp_path_factory.mktemp(name)))
        made[name] = document(hands)[CLIPS][max(document(hands)[CLIPS])]
    return made


@pytest.mark.parametrize("source", PLAYING)
def test_every_instruments_result_works_in_every_other(mouse, results, source):
    def moves():
        mouse.settle()
        mouse.target, seen = None, []
        for _ in range(4):
            mouse.wait(0.8)
            seen.append(mouse.seen.poses.places)
        return np.isfinite(seen).all() and np.ptp(seen, axis=0).max() > 0.02

    key = engines.add_to_palette(mouse, results[source])
    name, count = names(mouse)[-1], len(names(mouse))
    one = mouse.draw(name, line())
    two = mouse.draw(name, wavy(mouse.on_curve(one, 1.0), on_sheet(0.9, 0.5), 20))
    mouse.drag(mouse.along(one, 0.2, 1.0) + mouse.along(two, 0.0, 0.8))
    assert engines.spliced(mouse) == 2 and moves()

    mouse.choose(name)
    mouse.use("sketch")
    mouse.click("on-top")
    mouse.wait(1)
    ahead = sketching.view_axes(mouse)[2]
    bone = "Neck" if source == "gait" else "LeftArm"
    sketching.arrow(mouse, sketching.arc(mouse, bone, ahead, 0, 70, 0.6), ahead)
    mouse.wait(1.5)
    mouse.click("keep")
    assert len(names(mouse)) == count + 1 and moves()

    shooting.add(mouse, "add-clip", name)
    for track in ("Head", "marionette"):
        puppetry.add_track(mouse, track)
        mouse.workspace.override(LED, 1.0)
        assert moves()

    mouse.use("guide")
    for button in ("clips:whole body", "none"):
        mouse.click(button)
    mouse.click(f"use:{name}")
    mouse.slide("tolerance", 1)
    mouse.click("done")
    assert guiding.guide_of(mouse).guided and moves()

    if source == "gait":
        mouse.choose(name)
        mouse.use("gait")
        for button in ("samples", "add-clip", f"pick:{name}", "done"):
            mouse.click(button)
        assert riding.gait_of(mouse).shelf.library.samples
    add_cue(mouse, "add:play", f"pick:{key}", "pick:loop")
    go(mouse)
    assert moves() and not mouse.player.problems


@pytest.mark.parametrize("broken", ["gait", "guide", "tracks"])
def test_a_fault_stops_one_instrument_and_the_rest_go_on(mouse, monkeypatch, broken):
    keys = {}
    for name, tab in (("gait", "gait"), ("guide", "guide"), ("tracks", "shot")):
        mouse.tab("clips")
        mouse.click("add-performer")
        mouse.use(tab)
        keys[name] = mouse.seat.performer
    puppetry.add_track(mouse, "Arms")
    mouse.click("record")
    mouse.wait(3)
    faults = engines.contain_faults(mouse)
    with monkeypatch.context() as patch:
        patch.setattr(engines.source_named(mouse, broken), "advance", lambda *_: 1 / 0)
        mouse.wait(0.5)
    assert len(faults) == 1 and "ZeroDivisionError" in notices(mouse)
    assert engines.is_recording(mouse) == (broken != "tracks")
    assert engines.driven(mouse) >= {key for name, key in keys.items() if name != broken}
    if broken == "tracks":
        assert document(mouse)[TAKES] and not engines.has_armed_tracks(mouse)
    else:
        assert keys[broken] not in engines.driven(mouse)
        mouse.tab(broken)
        mouse.settle()
        assert keys[broken] in engines.driven(mouse)


def test_the_overlay_shows_each_stages_time(mouse):
    ticks = iter(range(10**6))
    watch = engines.time_with(mouse, lambda: next(ticks) / 1000)
    watch.start()
    mouse.frame()
    watch.stop()
    table = watch.table()
    assert (
        table[WHOLE][0] == pytest.approx(sum(table[name][0] for name in STAGES)) == next(ticks) - 1
    )
    assert not mouse.shown("timing")
    mouse.key("f3")
    mouse.wait(0.1)
    shown = {widget.text: widget for widget in mouse.shown("timing")}
    assert shown[WHOLE].detail.startswith(f"{table[WHOLE][0]:.2f}")
    assert all(widget.is_in_view for widget in shown.values())


def test_a_hand_at_rest_reaches_every_tab_from_every_other(ray):
    names = [widget.name[4:] for widget in ray.widgets if widget.name.startswith("tab:")]
    assert len(names) == 7
    for first in names:
        for name in (first, names[-1], first, names[0]):
            ray.tab(name)
            assert ray.seat.tab == name


def test_a_herd_comes_back_to_the_stage_and_stays_once_there_is_a_cue(mouse):
    mouse.use("gait")
    mouse.click("add-herd")
    mouse.wait(12)
    mouse.tab("show")
    assert np.hypot(*mouse.seen.place_of(mouse.seat.performer)[:2]) > 8, "the camera followed it"
    mouse.click("capture")
    for _ in range(20):
        mouse.wait(1)
        assert np.hypot(*mouse.seen.place_of(mouse.seat.performer)[:2]) < 8
    assert np.hypot(*mouse.around.scroll) < 0.01

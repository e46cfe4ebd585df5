"""The operator's page in Chromium, against a running show. The tests share both."""

import contextlib
import os
import re
import signal
import types

import numpy as np
import pytest
from selenium.webdriver import Keys

import vrcanvas
from tests.support import osc, shows
from tests.support.browser import chromium
from vrcanvas.engine.screen import Screen
from vrcanvas.show.cue import Cue

NAME = '<img src=x onerror="document.title=1"> & é'
LONG = "The ghost crosses the battlements in the first light of morning"
TABS = ("show", "status", "parameters", "gait")
TABLET, PHONE = (1180, 820), (390, 844)
CUES = [
    shows.sets("2.5", NAME, stage_backdrop="green"),
    *(Cue(number, f"Scene {number}") for number in "3456"),
    Cue("7", LONG, follow="start", after=600.0),
    Cue("7.5", "Night falls"),
    Cue("8", LONG),
]
# The selectors among the arguments whose elements are covered, cut off or out of the viewport.
OUT_OF_VIEW = """return [...arguments].filter((selector) => {
    const nodes = [...document.querySelectorAll(selector)];
    return !nodes.length || nodes.some((node) => {
        const { left, right, top, bottom } = node.getBoundingClientRect();
        const hit = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
        return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight
            || node.scrollWidth > node.clientWidth || !node.contains(hit);
    });
})"""


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("page"), osc.free_port()
    path = shows.small(folder / "Hamlet.vrcanvas", CUES, [Screen("Home", "Gauze", 2)])
    with contextlib.ExitStack() as stack:

        def start(path, *flags):
            with pytest.MonkeyPatch.context() as patch:
                for kind in ("CONFIG", "DATA"):
                    patch.setenv(f"XDG_{kind}_HOME", str(folder))
                house.program = stack.enter_context(shows.program(path, "--web", port, *flags))

        house = types.SimpleNamespace(
            folder=folder, start=start, browser=stack.enter_context(chromium(folder))
        )
        start(path)
        url = re.search(r"http://\S+", house.program.said)[0]
        assert re.fullmatch(rf"http://127.0.0.1:{port}/\?token=\S{{22}}", url)
        house.browser.driver.get(url)
        yield house


@pytest.fixture
def show(house):
    """Cue 3 has been fired, and 4 stands by."""
    for name, value in (("show/double-go", 0.0), ("blackout", 0), ("freeze", 0)):
        house.program.ask(f"/vrcanvas/{name}", value)
    house.program.ask("/vrcanvas/stop")
    house.program.ask("/vrcanvas/cue/3/start")
    assert house.program.read("/vrcanvas/cue/standby") == "4"
    return house.program


@pytest.fixture
def page(house, show):
    browser = house.browser
    browser.block()
    browser.resize(*TABLET)
    browser.soon(lambda: "Scene 4" in reloaded(browser))
    return browser


def reloaded(page):
    """With no warnings. Returns what GO says."""
    page.script("sessionStorage.clear()")
    page.driver.refresh()
    page.soon(lambda: page.text("#standby"))
    return page.text("#standby")


def open_tab(page, name):
    page.click(f"nav [data-tab={name}]")


def press_until(page, press, done):
    """Presses once; and again only if the page says that the press was too late or early."""

    def settled():
        if re.search("too late|only just changed", page.text("#warning")):
            page.click("#warning button")
            press()
        return done()

    press()
    page.soon(settled)


def current(show):
    return show.read("/vrcanvas/cue/current")


def test_an_operator_runs_the_show(show, page):
    page.driver.get_log("browser")
    assert NAME in page.text("#cues") and page.driver.title == "Hamlet"
    page.shows("#health", "Gauze")
    assert "Frames a second" in page.text("#frames")
    press_until(
        page, lambda: page.click("#cues li:nth-child(2) button"), lambda: NAME in page.text("#go")
    )
    press_until(page, lambda: page.click("#go"), lambda: NAME in page.text("#current"))
    page.soon(lambda: np.median(page.pixels("#preview"), axis=0) @ (-1, 1, -1) > 240)
    assert current(show) == "2.5" == page.text("#cues .current b")
    show.ask("/vrcanvas/show/panic-time", 0.0)
    press_until(page, lambda: page.click("#panic"), lambda: "until GO" in page.text("#doing"))
    assert not [entry for entry in page.driver.get_log("browser") if entry["level"] == "SEVERE"]


def test_a_go_to_a_suspended_show_never_fires(show, page):
    os.killpg(show.pid, signal.SIGSTOP)  # all of its processes, as Ctrl+Z does
    try:
        page.click("#go")
        page.shows("#warning", "GO 4 Scene 4 may or may not have happened, and cannot happen now")
        page.shows("#link", "No connection")
    finally:
        os.killpg(show.pid, signal.SIGCONT)
    page.shows("#warning", "GO 4 Scene 4 did not happen")
    page.soon(lambda: not page.text("#link"))
    assert current(show) == "3"
    page.driver.refresh()
    page.shows("#standby", "Scene 4")
    assert "did not happen" in page.text("#warning"), "it stays until it is seen"
    page.click("#warning button")
    assert not page.text("#warning")


@pytest.mark.parametrize(("resting", "slide"), [(True, 0), (False, 30), (False, 0)])
def test_a_tap_is_one_go_though_it_slides_or_a_thumb_rests_on_the_page(show, page, resting, slide):
    box, thumb = page.box("#go"), [{"x": 8, "y": 200, "id": 0}] if resting else []
    finger = {"x": box["x"] + 50, "y": box["y"] + 20, "id": 1}
    touches = [("Start", thumb)] if resting else []
    touches += [("Start", [*thumb, finger])]
    touches += [("Move", [*thumb, finger | {"x": finger["x"] + slide}]), ("End", [])]
    for phase, points in touches:
        page.devtools("Input.dispatchTouchEvent", type=f"touch{phase}", touchPoints=points)
    page.shows("#standby", "Scene 5")
    assert current(show) == "4" and not page.text("#warning")


def test_go_fires_only_the_cue_that_the_operator_saw(show, page):
    box = page.box("#go")
    page.touch("Start", box["x"] + 50, box["y"] + 20)
    show.ask("/vrcanvas/go")  # another operator, as this one's finger comes down
    page.shows("#standby", "Scene 5")
    page.touch("End")
    page.block("*/state*")
    page.shows("#link", "No connection")
    assert current(show) == "4"
    show.ask("/vrcanvas/go")  # and again, where this page cannot see it
    assert current(show) == "5" and "Scene 5" in page.text("#standby")
    page.soon(lambda: page.click("#go") or "6 Scene 6 stands by" in page.text("#warning"))
    assert current(show) == "5"


@pytest.mark.parametrize("key", ["Enter", "Space"])
def test_a_held_key_fires_once(show, page, key):
    page.script("document.getElementById('go').focus()")
    press_until(page, lambda: page.key(key), lambda: "Scene 5" in page.text("#standby"))
    page.repeat_key(key, 5)
    press_until(page, lambda: page.click("#freeze"), lambda: "frozen" in page.text("#doing"))
    assert current(show) == "4" and "did not happen" not in page.text("#warning")


def test_space_is_go_and_escape_a_panic_on_every_tab(show, page):
    show.ask("/vrcanvas/show/panic-time", 0.0)
    press_until(page, lambda: page.click("#blackout"), lambda: "blackout" in page.text("#doing"))
    for tab, number in zip(TABS[1:], "456", strict=True):
        open_tab(page, tab)
        page.script("document.getElementById('blackout').focus()")
        press_until(page, lambda: page.key("Space"), lambda n=number: n in page.text("#current"))
        press_until(page, lambda: page.key("Escape"), lambda: "until GO" in page.text("#doing"))
        assert show.read("/vrcanvas/blackout") == 1 and current(show) == number


def slider(address):
    return f"[data-address='{address}'] input"


def test_swipes_set_no_slider_and_a_drag_can_be_put_back(show, page):
    fill, reading = slider("/light/fill"), "[data-address='/light/fill'] output"
    show.ask("/vrcanvas/light/fill", 1.5078125)  # between two steps, and exact in 32 bits
    page.resize(*PHONE)
    open_tab(page, "parameters")
    page.shows(reading, "1.51")
    scrolled = "return document.getElementById('parameters').scrollTop"
    for share, across, down in (
        (0.1, 0, -120),
        (0.5, 0, -120),  # on the thumb
        (0.5, 50, -120),
        (0.5, 70, -60),
        (0.9, -150, 0),
        (0.9, 0, 0),
    ):
        box = page.box(fill)
        before = page.script(scrolled)
        page.swipe(box["x"] + share * box["width"], box["y"] + box["height"] / 2, across, down)
        if down < -abs(across):
            page.soon(lambda before=before: page.script(scrolled) > before)
        assert page.text(reading) == "1.51" and show.read("/vrcanvas/light/fill") == 1.5078125

    def drag():
        box = page.box(fill)
        page.swipe(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, 100, 5)

    press_until(page, drag, lambda: show.read("/vrcanvas/light/fill") > 2.3)
    steps = show.read("/vrcanvas/light/fill") / 0.05
    assert steps == pytest.approx(round(steps), abs=1e-4)
    page.click("[data-address='/light/fill'] button")
    page.soon(lambda: show.read("/vrcanvas/light/fill") == 1.5078125)


def test_sliders_use_their_parameters_steps(show, page):
    open_tab(page, "parameters")
    for address, start, stepped in (("/light/hue", 40, 45), ("/record/count-in", 2, 3)):
        show.ask(f"/vrcanvas{address}", float(start))
        page.shows(f"[data-address='{address}'] output", str(start))
        press_until(
            page,
            lambda address=address: page.find(slider(address)).send_keys(Keys.RIGHT),
            lambda address=address, start=start: show.read(f"/vrcanvas{address}") != start,
        )
        assert show.read(f"/vrcanvas{address}") == stepped


def test_the_state_is_in_view_at_every_size(show, page):
    for words in (["cue/7/start"], ["blackout", 1], ["freeze", 1], ["cue/99/start"]):
        show.ask(f"/vrcanvas/{words[0]}", *words[1:])
    page.shows("#notice", "There is no cue 99")
    assert re.search(r"cue 7.5 in \d+ s\nblackout\nfrozen", page.text("#doing"))
    page.block("*/command")
    page.click("#stop")
    page.shows("#warning", "Stop may or may not")
    always = ("#current", "#doing li", "#notice", "#warning > *", "nav button", "footer button")
    for size in ((320, 568), PHONE, (568, 320), (844, 390), (768, 1024), TABLET):
        page.resize(*size)
        for tab in TABS:
            page.script(f"document.querySelector('nav [data-tab={tab}]').click()")
            assert page.script(OUT_OF_VIEW, *always) == [], (size, tab)
        assert all(page.find(f"#{name}").size["height"] >= 44 for name in ("go", "panic", "stop"))


def test_a_gait_outlasts_a_lost_link_and_a_reload(house, show, page):
    def frames():
        page.shows("#measures", "stride")
        return int(page.text("#measures").split()[0])

    open_tab(page, "gait")
    walking = frames()
    refusal = page.script("return ask('/gait/cycle?gait=21', {}, 60000).catch((e) => e.message)")
    assert "from 0 to 20" in refusal
    page.block("*/gait/*")
    page.click("#shapes [value=lion]")
    page.find("[data-name=gait] input").send_keys(Keys.END)
    page.shows("#measures", "No connection")
    assert float(page.find("#side").value_of_css_property("opacity")) < 0.5
    assert not page.find("#to-stage").is_enabled()
    page.block()
    galloping = frames()
    assert galloping < 30 < walking
    before = page.pixels("#side")
    page.soon(lambda: (page.pixels("#side") != before).any())
    assert (page.pixels("#side")[:, 0] > 150).mean() > 0.05

    reloaded(page)
    open_tab(page, "gait")
    assert frames() == galloping and page.text("#shapes .on") == "Lion"
    page.click("[data-format=bvh]")
    page.soon((house.folder / "lion.bvh").exists)
    clip = vrcanvas.load(house.folder / "lion.bvh")
    assert clip.frames - 1 == galloping and "LeftHindToe" in clip.skeleton.names
    assert show.read("/vrcanvas/gait/gait") == 0
    press_until(page, lambda: page.click("#to-stage"), lambda: "lion" in page.text("#answer"))
    assert show.read("/vrcanvas/gait/gait") == 20


def test_a_page_left_open_follows_an_edited_and_resumed_show(house, show, page):
    show.terminate()
    page.shows("#link", "No connection")
    assert show.wait(30) == 0
    edited = [cue._replace(name="Pyrotechnics") if cue.number == "4" else cue for cue in CUES]
    house.start(shows.small(house.folder / "Edited.vrcanvas", edited), "--resume")
    house.program.ask("/vrcanvas/cue/3/start")
    page.shows("#standby", "4 Pyrotechnics")
    assert "Pyrotechnics" in page.text("#cues") and "Scene 4" not in page.text("#cues")

import http.client
import json
import os
import re
import shutil
import socket
import time

import numpy as np
import pytest
from selenium import webdriver
from selenium.webdriver.support.ui import WebDriverWait

import vrcanvas
from tests.support import needs, osc, shows
from vrcanvas.show.screen import Screen

NAME = '<img src=x onerror="document.title=1"> & é'


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("page"), osc.free_port()
    cues = [shows.sets("2.5", NAME, stage_backdrop="green"), shows.sets("3")]
    path = shows.small(folder / "Hamlet.vrcanvas", cues, [Screen("Home", "Gauze", 2)])
    with pytest.MonkeyPatch.context() as patch:
        for kind in ("CONFIG", "DATA"):
            patch.setenv(f"XDG_{kind}_HOME", str(folder))
        with shows.program(path, "--web", port) as process:
            process.url, process.token = re.search(r"http://\S+token=(\S+)", process.said).group(
                0, 1
            )
            process.port = port
            yield process


def request(show, path, body=None, **headers):
    link = http.client.HTTPConnection(osc.HOME, show.port, timeout=30)
    try:
        link.request("GET" if body is None else "POST", path, body, headers)
        return (answer := link.getresponse()).status, answer.read()
    finally:
        link.close()


def test_its_guards(show):
    key, go = {"Authorization": f"Bearer {show.token}"}, json.dumps({"address": "/go"})
    assert show.url.startswith(f"http://127.0.0.1:{show.port}/") and len(show.token) > 20
    for path in ("/", "/state", "/preview", "/gait/download", "/?token=", "/?token=%C3%A9", "/x"):
        assert request(show, path)[0] == 401
    for body, headers, status in (
        (go, {}, 401),
        (go, key | {"Origin": "http://elsewhere.example"}, 403),
        (go, key | {"Origin": "null"}, 403),
        (go, key | {"Host": "rebound.example", "Origin": "http://rebound.example"}, 403),
        ("[" * 4000, key, 400),
        ('{"address": "/light/level", "value": NaN}', key, 400),
        ('{"address": "/go", "value": [1]}', key, 400),
        (" " * 5000, key, 413),
    ):
        assert request(show, "/command", body, **headers)[0] == status
    assert request(show, "/../pyproject.toml", **key)[0] == 404
    assert b"from 0 to 20" in request(show, "/gait/cycle?gait=21", **key)[1]
    with socket.create_connection((osc.HOME, show.port)) as silent:
        silent.sendall(b"GET / HT")
        status, page = request(show, f"/?token={show.token}")
    assert status == 200 and b"http" not in page.lower(), "it needs no internet"
    assert show.read("/vrcanvas/cue/current") == ""


@pytest.fixture
def browser(tmp_path):
    needs.programs("chromium", "chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "no-proxy-server"]
    flags += ["disable-background-networking", "disable-component-update", "disable-sync"]
    flags += ["host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "window-size=1180,900"]
    for flag in flags + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(tmp_path)})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def test_an_operator_runs_the_show_and_authors_a_gait(show, browser, tmp_path):
    def find(selector):
        return browser.find_element("css selector", selector)

    def soon(condition):
        WebDriverWait(browser, 60, 0.05).until(lambda _: condition())

    def pixels(name):
        script = f"""const pen = new OffscreenCanvas(48, 27).getContext("2d");
            pen.drawImage(document.getElementById("{name}"), 0, 0, 48, 27);
            return [...pen.getImageData(0, 0, 48, 27).data]"""
        return np.reshape(browser.execute_script(script), (-1, 4))[:, :3]

    browser.get(show.url)
    soon(lambda: "Lights up" in find("#standby").text)
    assert NAME in find("#cues").text and browser.title == "Hamlet"
    assert "Gauze" in find("#health .bad").text and "Frames a second" in find("#frames").text
    find("#cues li:nth-child(2) button").click()
    soon(lambda: NAME in find("#standby").text)
    find("#go").click()
    soon(lambda: np.median(pixels("preview"), axis=0) @ (-1, 1, -1) > 240)
    assert show.read("/vrcanvas/cue/current") == "2.5" == find("#cues .current b").text
    assert all(find(f"#{name}").size["height"] >= 44 for name in ("go", "panic", "stop"))
    find("#panic").click()
    soon(lambda: "dark until GO" in find("#doing").text)

    find("[data-tab=parameters]").click()
    show.ask("/vrcanvas/light/fill", 2.25)
    soon(lambda: find("[data-address='/light/fill'] output").text == "2.25")
    find("[data-address='/light/level'] input").send_keys(webdriver.Keys.END)
    soon(lambda: show.read("/vrcanvas/light/level") == 2)

    find("[data-tab=gait]").click()
    soon(lambda: "stride" in find("#measures").text)
    find("#shapes button:nth-child(3)").click()
    find("[data-name=gait] input").send_keys(webdriver.Keys.END)
    soon(lambda: int(find("#measures").text.split()[0]) < 30)
    before = pixels("side")
    time.sleep(0.1)
    assert (pixels("side") != before).any() and (before[:, 0] > 150).mean() > 0.05
    find("[data-format=bvh]").click()
    soon((tmp_path / "lion.bvh").exists)
    clip = vrcanvas.load(tmp_path / "lion.bvh")
    assert (
        clip.frames - 1 == int(find("#measures").text.split()[0])
        and "LeftHindToe" in clip.skeleton.names
    )
    assert not [own for own in browser.get_log("browser") if own["level"] == "SEVERE"]

    show.terminate()
    soon(lambda: "No connection" in find("#link").text)
    assert show.wait(30) == 0

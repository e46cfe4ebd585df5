"""Chromium, worked by real key and touch events through its DevTools protocol."""

import contextlib
import os
import shutil

import numpy as np
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.support.ui import WebDriverWait

from tests.support import needs

_KEYS = {"Space": (" ", " ", 32), "Enter": ("Enter", "\r", 13), "Escape": ("Escape", "", 27)}
_PIXELS = """const pen = new OffscreenCanvas(48, 27).getContext("2d");
    pen.drawImage(document.querySelector(arguments[0]), 0, 0, 48, 27);
    return [...pen.getImageData(0, 0, 48, 27).data]"""


class Browser:
    def __init__(self, driver):
        self.driver, self.script = driver, driver.execute_script

    def devtools(self, method, **parameters):
        return self.driver.execute_cdp_cmd(method, parameters)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def text(self, selector):
        return self.find(selector).text

    def click(self, selector):
        self.find(selector).click()

    def soon(self, condition):
        WebDriverWait(self.driver, 60, 0.03, [StaleElementReferenceException]).until(
            lambda _: condition()
        )

    def shows(self, selector, text):
        self.soon(lambda: text in self.text(selector))

    def pixels(self, selector):
        return np.reshape(self.script(_PIXELS, selector), (-1, 4))[:, :3]

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": True}
        self.devtools("Emulation.setDeviceMetricsOverride", **size)
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=True)
        self.soon(lambda: self.script("return [innerWidth, innerHeight]") == [width, height])

    def box(self, selector):
        """In the viewport, once it has been scrolled to the middle."""
        return self.script(
            """const node = document.querySelector(arguments[0]);
            node.scrollIntoView({ block: "center" });
            return node.getBoundingClientRect().toJSON()""",
            selector,
        )

    def touch(self, phase, *point):
        points = [{"x": point[0], "y": point[1]}] if point else []
        self.devtools("Input.dispatchTouchEvent", type=f"touch{phase}", touchPoints=points)

    def swipe(self, x, y, across, down):
        self.touch("Start", x, y)
        for share in (0.1, 0.4, 1.0, 1.0):  # it rests at the end, so that nothing is flung
            self.touch("Move", x + share * across, y + share * down)
        self.touch("End")

    def _key_event(self, name, kind, repeat=False):
        key, text, code = _KEYS[name]
        event = {"key": key, "code": name, "windowsVirtualKeyCode": code, "autoRepeat": repeat}
        self.devtools("Input.dispatchKeyEvent", type=kind, text=text, **event)

    def key(self, name):
        self._key_event(name, "keyDown")
        self._key_event(name, "keyUp")

    def repeat_key(self, name, count):
        """What a keyboard goes on sending while a key is held."""
        for _ in range(count):
            self._key_event(name, "keyDown", repeat=True)
        self._key_event(name, "keyUp")

    def block(self, *patterns):
        """Requests to these addresses fail, as on a lost link."""
        self.devtools("Network.enable")
        self.devtools("Network.setBlockedURLs", urls=list(patterns))


@contextlib.contextmanager
def chromium(downloads):
    needs.programs("chromium", "chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "no-proxy-server"]
    flags += ["disable-background-networking", "disable-component-update", "disable-sync"]
    flags += ["host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "window-size=1180,900"]
    for flag in flags + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield Browser(driver)

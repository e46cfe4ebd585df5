"""The page's routes. Its threads never touch the studio: they read what each frame leaves here."""

import base64
import hashlib
import io
import json
import math
import time
from collections import deque
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from PIL import Image

from vrcanvas import files
from vrcanvas.bridges.network import Network
from vrcanvas.bridges.web import gaits, report
from vrcanvas.bridges.web.report import Json
from vrcanvas.bridges.web.server import Answer, Server
from vrcanvas.errors import MALFORMED, UserError
from vrcanvas.studio.messages import NO_TICKET, Command
from vrcanvas.studio.show import wording
from vrcanvas.studio.studio import Studio

Query = dict[str, str]
Compute = Callable[..., Any]  # calls a function in another process, and waits
EVERY, GONE = 0.1, 2.0  # seconds between reports; and of silence, after which none is made
MOST_COMMANDS = 64
_SCRIPTS = ("common", "show", "parameters", "gait")


def _json(value: object) -> Answer:
    return Answer(json.dumps(value).encode(), "application/json")


def _document() -> Answer:
    """One file that fetches nothing else, so that the token guards all of it."""
    folder = files.DATA / "assets" / "web"
    style = files.read_text(folder / "page.css")
    script = "".join(files.read_text(folder / f"{name}.js") for name in _SCRIPTS)
    html = files.read_text(folder / "page.html").replace("/*style*/", style)
    script_hash, style_hash = (
        base64.b64encode(hashlib.sha256(own.encode()).digest()).decode() for own in (script, style)
    )
    policy = (
        f"default-src 'none'; script-src 'sha256-{script_hash}'; style-src 'sha256-{style_hash}'; "
        "connect-src 'self'; img-src blob: data:; frame-ancestors 'none'; base-uri 'none'"
    )
    body = html.replace("/*script*/", script).encode()
    return Answer(body, "text/html; charset=utf-8", headers={"Content-Security-Policy": policy})


class Page:
    def __init__(self, network: Network, compute: Compute, token: str) -> None:
        self._commands: deque[Command] = deque()
        self._asked = dict.fromkeys(("state", "values", "preview"), -math.inf)
        self._layout: Json = {}
        self._state: Json = {}
        self._values: Json = {}
        self._due, self._edition = 0.0, 0
        self._seen: object = None
        self.picture: tuple[tuple[int, int], Any] | None = None
        document = _document()
        self._server = Server(
            network,
            token,
            {
                "GET /": lambda *_: document,
                "GET /state": self._get_state,
                "GET /preview": self._preview,
                "POST /command": self._command,
                "GET /gait/controls": lambda *_: _json(compute(gaits.controls)),
                "GET /gait/cycle": lambda query, _: _json(compute(gaits.side_view, query)),
                "GET /gait/download": lambda query, _: Answer(
                    compute(gaits.download, query), "application/octet-stream"
                ),
            },
        )
        self.token = token

    def wants(self, what: str) -> bool:
        return time.monotonic() - self._asked[what] < GONE

    def _get_state(self, query: Query, _: bytes) -> Answer:
        state, layout = self._state, self._layout
        self._asked["state"] = time.monotonic()
        if "values" in query:
            self._asked["values"], state = time.monotonic(), state | {"values": self._values}
        is_known = query.get("edition") == str(layout.get("edition"))
        return _json(state if is_known else state | layout)

    def _preview(self, *_: object) -> Answer:
        self._asked["preview"] = time.monotonic()
        if (picture := self.picture) is None:
            return Answer(b"", status=HTTPStatus.NO_CONTENT)
        (width, height), data = picture[0], memoryview(picture[1])
        mode = "BGRX" if data.nbytes == 4 * width * height else "BGR"
        image, file = (
            Image.frombytes("RGB", (width, height), bytes(data), "raw", mode, 0, -1),
            io.BytesIO(),
        )
        image.save(file, "JPEG", quality=82)
        return Answer(file.getvalue(), "image/jpeg")

    def _command(self, _: Query, body: bytes) -> Answer:
        try:
            fields = json.loads(body)
            address, value = fields["address"], fields.get("value")
        except MALFORMED:
            address = value = None
        is_number = isinstance(value, int | float) and abs(value) < 1e12
        if not (isinstance(address, str) and (is_number or isinstance(value, str | None))):
            raise UserError('a command is {"address": "/go"}, with any "value"')
        if len(self._commands) >= MOST_COMMANDS:
            return Answer(b"Too many at once", status=HTTPStatus.TOO_MANY_REQUESTS)
        self._commands.append(Command(address[:256], value, NO_TICKET))
        return Answer(b"", status=HTTPStatus.ACCEPTED)

    def commands(self) -> list[Command]:
        taken = [self._commands.popleft() for _ in range(len(self._commands))]
        self._due *= not taken  # so that the page sees what came of them at once
        return taken

    def update(self, studio: Studio, more: Callable[[], Json]) -> None:
        """With nobody looking, a report is made only now and then, for whoever comes first."""
        now = time.monotonic()
        if now < self._due + (0 if self.wants("state") else 4 * EVERY):
            return
        endpoints, workspace = studio.remote.endpoints, studio.workspace
        self._due = now + EVERY
        if (
            seen := (list(endpoints), wording.edition(workspace), workspace.project, workspace.name)
        ) != self._seen:
            self._seen, self._edition = seen, self._edition + 1
            self._layout = report.layout(studio) | {"edition": self._edition}
        if self.wants("values"):
            addresses = (own["address"] for own in self._layout["parameters"])
            self._values = {address: endpoints[address].value() for address in addresses}
        self._state = report.state(studio) | more() | {"beat": now}

    def close(self) -> None:
        self._server.close()

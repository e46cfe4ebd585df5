"""The page's routes. They never touch the studio: they read what each frame leaves here."""

import io
import math
import secrets
import socket
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http import HTTPStatus
from typing import Any

from PIL import Image

from vrcanvas.bridges.http.exchange import Handler, Later, Request, Response, as_json, refusal
from vrcanvas.bridges.http.server import Server
from vrcanvas.bridges.network import Network
from vrcanvas.bridges.osc import ports
from vrcanvas.bridges.web import commands, document, gaits, guards, report
from vrcanvas.bridges.web.report import Json
from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.messages import Command
from vrcanvas.editor.remote import Remote
from vrcanvas.engine.workspace import Workspace
from vrcanvas.show.show import Show

Compute = Callable[..., Any]  # calls a function in another process, and waits
WATCHED, UNWATCHED = 0.1, 0.5  # seconds between reports
GONE = 2.0  # seconds of silence, after which nobody is taken to be watching


class Page:
    """Serves the operator's page: reports and pictures go out, and commands come in."""

    def __init__(self, network: Network, compute: Compute, token: str) -> None:
        assert network.web_port
        self.token = token
        self.picture: tuple[tuple[int, int], Any] | None = None
        self._commands = commands.Commands()
        self._asked = dict.fromkeys(("state", "values", "preview"), -math.inf)
        self._report: tuple[Json, Json] = ({}, {})  # the layout, and a state that goes with it
        self._reported = -math.inf
        self._seen: object = None
        self._waiter = ThreadPoolExecutor(1)  # waits for `compute`, so that the server need not
        slowly, html = partial(self._waiter.submit, compute), document.build()
        self._routes: dict[str, Handler] = {
            "GET /": lambda _: html,
            "GET /state": self._state,
            "GET /preview": self._preview,
            "POST /command": self._command,
            "GET /gait/controls": lambda _: Later(slowly(gaits.controls), as_json),
            "GET /gait/cycle": lambda asked: Later(slowly(gaits.side_view, asked.query), as_json),
            "GET /gait/download": lambda asked: Later(
                slowly(gaits.download, asked.query),
                lambda data: Response(data, "application/octet-stream"),
            ),
        }
        listener = ports.bound(network.listen, network.web_port, socket.SOCK_STREAM, "--web")
        self._server = Server(self._answer, keep_alive=True)
        self._server.listen(listener, network.allows)

    def _answer(self, request: Request) -> Response | Later:
        if refused := guards.refuse(request, self.token):
            return refused
        route = self._routes.get(f"{request.method} {request.path}")
        return route(request) if route else refusal(HTTPStatus.NOT_FOUND)

    def wants(self, what: str) -> bool:
        return time.monotonic() - self._asked[what] < GONE

    def _state(self, request: Request) -> Response:
        layout, state = self._report
        state = state | {"run": self._commands.run, "clock": commands.clock()}
        self._asked["state"] = time.monotonic()
        if "values" in request.query:
            self._asked["values"] = time.monotonic()
        else:
            state.pop("values", None)
        is_known = request.query.get("edition") == layout.get("edition")
        return as_json(state if is_known else state | layout)

    def _preview(self, _: Request) -> Response:
        self._asked["preview"] = time.monotonic()
        if (picture := self.picture) is None:
            return Response(b"", status=HTTPStatus.NO_CONTENT)
        (width, height), data = picture[0], memoryview(picture[1])
        mode = "BGRX" if data.nbytes == 4 * width * height else "BGR"
        image = Image.frombytes("RGB", (width, height), bytes(data), "raw", mode, 0, -1)
        file = io.BytesIO()
        image.save(file, "JPEG", quality=82)
        return Response(file.getvalue(), "image/jpeg")

    def _command(self, request: Request) -> Response:
        return as_json(self._commands.submit(request.body)._asdict())

    def commands(self) -> list[Command]:
        return self._commands.take()

    def update(
        self, remote: Remote, show: Show, workspace: Workspace, more: Callable[[], Json]
    ) -> None:
        """With nobody looking, a report is made only now and then, for whoever comes first."""
        now, every = time.monotonic(), WATCHED if self.wants("state") else UNWATCHED
        if self._commands.unsettled or now >= self._reported + every:
            self._reported = now
            self._make_report(remote.endpoints, show, workspace, more() | {"beat": now})
        # After the report, so that whoever has heard an outcome can also see it.
        self._commands.settle(remote.outcomes)

    def _make_report(
        self, endpoints: Mapping[str, Endpoint], show: Show, workspace: Workspace, more: Json
    ) -> None:
        layout = self._report[0]
        seen = (list(endpoints), show.wording.edition(), workspace.project, workspace.name)
        if seen != self._seen:
            # Not a count, which a resumed show would repeat to a page that has stayed open.
            self._seen, layout = (
                seen,
                report.layout(endpoints, show, workspace.name) | {"edition": secrets.token_hex(8)},
            )
        state = report.state(show, workspace.time) | more
        if self.wants("values"):
            addresses = (parameter["address"] for parameter in layout["parameters"])
            state["values"] = {address: endpoints[address].value() for address in addresses}
        self._report = (layout, state)

    def close(self) -> None:
        self._server.close()
        self._waiter.shutdown(wait=False, cancel_futures=True)

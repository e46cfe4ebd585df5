"""HTTP for the operator's page, and its guards. Every request needs the token."""

import contextlib
import hmac
import re
import secrets
import socket
import threading
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from vrcanvas import files
from vrcanvas.bridges.network import Network, is_our_name
from vrcanvas.bridges.osc import ports
from vrcanvas.errors import UserError

MOST_CLIENTS, MOST_EACH, MOST_BYTES = (
    48,
    16,
    4096,
)  # connections, from one host; of a request's body
PATIENCE = 5.0  # seconds


class Answer(NamedTuple):
    body: bytes
    kind: str = "text/plain; charset=utf-8"
    status: HTTPStatus = HTTPStatus.OK
    headers: Mapping[str, str] = {}


Route = Callable[[dict[str, str], bytes], Answer]  # given the query and the body


def token(network: Network, resumed: bool) -> str:
    """A new one, unless a show is resumed: then a page that is open must go on working."""
    path, own = files.data_folder() / f"token-{network.web_port}", secrets.token_urlsafe(16)
    with contextlib.suppress(OSError, ValueError):
        if resumed and re.fullmatch(r"[\w-]{22}", kept := path.read_text("ascii")):
            return kept
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        path.write_text(own, "ascii")
    return own


def _refusal(status: HTTPStatus, why: str = "") -> Answer:
    return Answer((why or status.phrase).encode(), status=status)


class _Handler(BaseHTTPRequestHandler):
    server: Any
    protocol_version, timeout, disable_nagle_algorithm = "HTTP/1.1", PATIENCE, True

    def log_message(self, *_: Any) -> None:
        """A request's line may hold the token."""

    def _answer(self) -> Answer:
        host, origin = self.headers.get("Host", ""), self.headers.get("Origin")
        if not (host and is_our_name(host)) or origin not in (None, f"http://{host}"):
            return _refusal(HTTPStatus.FORBIDDEN)
        path, _, text = self.path.partition("?")
        query = dict(parse_qsl(text[:MOST_BYTES]))
        given = query.pop("token", self.headers.get("Authorization", "").removeprefix("Bearer "))
        if not hmac.compare_digest(given.encode(errors="replace"), self.server.token.encode()):
            why = "Open the whole address that vrcanvas printed as it started, with its token."
            return _refusal(HTTPStatus.UNAUTHORIZED, why)
        if (route := self.server.routes.get(f"{self.command} {path}")) is None:
            return _refusal(HTTPStatus.NOT_FOUND)
        length = self.headers.get("Content-Length", "0")
        if not (
            length.isascii() and length.isdigit() and len(length) < 9 and int(length) <= MOST_BYTES
        ):
            return _refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        try:
            return route(query, self.rfile.read(int(length)))
        except UserError as error:
            return _refusal(HTTPStatus.BAD_REQUEST, str(error))

    def do_GET(self) -> None:
        body, kind, status, headers = self._answer()
        self.send_response(status)
        usual = {
            "Content-Type": kind,
            "Content-Length": str(len(body)),
            "Cache-Control": "no-store",
        }
        usual |= {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}
        usual |= {"Connection": "close"} if status >= HTTPStatus.BAD_REQUEST else {}
        for name, value in (usual | dict(headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET


class Server:
    def __init__(self, network: Network, token: str, routes: Mapping[str, Route]) -> None:
        """`routes` are by method and path, and are called on the clients' own threads."""
        assert network.web_port
        self._network, self.routes, self.token = network, routes, token
        self._listener = ports.bound(network.listen, network.web_port, socket.SOCK_STREAM, "--web")
        self._listener.settimeout(0.2)
        self._clients: dict[socket.socket, str] = {}
        self._closing = False
        self._thread = threading.Thread(target=self._accept, daemon=True)
        self._thread.start()

    def _accept(self) -> None:
        while not self._closing:
            with contextlib.suppress(OSError):
                link, sender = self._listener.accept()
                hosts = list(self._clients.values())
                room = len(hosts) < MOST_CLIENTS and hosts.count(sender[0]) < MOST_EACH
                if room and self._network.allows(sender[0]):
                    self._clients[link] = sender[0]
                    threading.Thread(target=self._serve, args=(link, sender), daemon=True).start()
                else:
                    link.close()

    def _serve(self, link: socket.socket, sender: Any) -> None:
        try:
            with link, contextlib.suppress(OSError):
                _Handler(link, sender, self)  # type: ignore[arg-type]
        finally:
            del self._clients[link]

    def close(self) -> None:
        self._closing = True
        self._thread.join()
        self._listener.close()
        for link in list(self._clients):
            with contextlib.suppress(OSError):
                link.shutdown(socket.SHUT_RDWR)

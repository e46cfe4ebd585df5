"""OSCQuery: the public addresses as a tree of JSON over HTTP, and their announcement by mDNS."""

import ipaddress
import re
import socket
import threading
from collections import deque
from concurrent.futures import Future
from functools import partial
from http import HTTPStatus
from typing import Any

from vrcanvas.bridges.http.exchange import Later, Request, Response, as_json
from vrcanvas.bridges.http.server import Server
from vrcanvas.bridges.network import Network, is_our_name
from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.remote import PREFIX, Remote

Json = dict[str, Any]
Snapshot = list[tuple[Endpoint, float | str | None]]  # the public ones, and their values
TAGS = {"number": "f", "switch": "i", "count": "i", "choice": "s", "text": "s", "action": "N"}
ATTRIBUTES = ("FULL_PATH", "CONTENTS", "TYPE", "ACCESS", "VALUE", "RANGE", "DESCRIPTION")
_READABLE, _WRITABLE = 1, 2  # the bits of OSCQuery's ACCESS


def _leaf(endpoint: Endpoint, value: float | str | None) -> Json:
    node: Json = {"TYPE": TAGS[endpoint.kind], "DESCRIPTION": endpoint.label}
    node["ACCESS"] = (_READABLE if endpoint.get else 0) | (_WRITABLE if endpoint.set else 0)
    if endpoint.get:
        node["VALUE"] = [value]
    if endpoint.kind in ("number", "switch"):
        node["RANGE"] = [{"MIN": endpoint.span[0], "MAX": endpoint.span[1]}]
    return node | ({"RANGE": [{"VALS": list(endpoint.choices)}]} if endpoint.choices else {})


def _tree(snapshot: Snapshot, path: str) -> Json | None:
    """What lies at a path, which has no slash at its end."""
    top: Json = {}
    for endpoint, value in snapshot:
        if f"{PREFIX}{endpoint.address}/".startswith(f"{path}/"):
            top = node = top or {"FULL_PATH": path or "/", "ACCESS": 0}
            for name in (PREFIX + endpoint.address).removeprefix(path).split("/")[1:]:
                inner = {"FULL_PATH": f"{node['FULL_PATH'].rstrip('/')}/{name}", "ACCESS": 0}
                node = node.setdefault("CONTENTS", {}).setdefault(name, inner)
            node |= _leaf(endpoint, value)
    return top or None


def _empty(status: HTTPStatus) -> Response:
    return Response(b"", "application/json", status)


def _describe(path: str, attribute: str, snapshot: Snapshot) -> Response:
    if (node := _tree(snapshot, path.rstrip("/"))) is None:
        return _empty(HTTPStatus.NOT_FOUND)
    if attribute and attribute not in node:
        return _empty(HTTPStatus.NO_CONTENT if attribute in ATTRIBUTES else HTTPStatus.BAD_REQUEST)
    return as_json({attribute: node[attribute]} if attribute else node)


def _host_info(network: Network) -> Json:
    anywhere = ipaddress.ip_address(network.listen).is_unspecified
    info = {"NAME": "vrcanvas", "OSC_PORT": network.port, "OSC_TRANSPORT": "UDP"}
    extensions = {"EXTENSIONS": dict.fromkeys(ATTRIBUTES[3:], True)}
    return info | extensions | ({} if anywhere else {"OSC_IP": network.listen})


class Service:
    """Answers OSCQuery. A frame only reads the values; the server's thread makes the tree."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._waiting: deque[Future[Snapshot]] = deque()
        self.server = Server(self._answer, keep_alive=False)

    def _answer(self, request: Request) -> Response | Later:
        if not is_our_name(request.headers.get("Host", "")):
            return _empty(HTTPStatus.FORBIDDEN)
        if request.method != "GET":
            return _empty(HTTPStatus.BAD_REQUEST)
        attribute = "&".join(request.query)
        if attribute == "HOST_INFO":
            return as_json(_host_info(self._network))
        snapshot = Future[Snapshot]()
        self._waiting.append(snapshot)
        return Later(snapshot, partial(_describe, request.path, attribute))

    def update(self, remote: Remote) -> None:
        if not self._waiting:
            return
        snapshot = [
            (endpoint, endpoint.value() if endpoint.get else None)
            for endpoint in remote.endpoints.values()
            if endpoint.public
        ]
        for _ in range(len(self._waiting)):
            if (wanted := self._waiting.popleft()).set_running_or_notify_cancel():
                wanted.set_result(snapshot)


class Announcement:
    """Registering takes a second, so it is done beside the frames."""

    def __init__(self, network: Network) -> None:
        self.problem: str | None = None
        self._network, self._done = network, threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self) -> None:
        import ifaddr  # on demand, as most studios never open to a network
        import zeroconf

        addresses, port = [self._network.listen], self._network.port
        if ipaddress.ip_address(addresses[0]).is_unspecified:
            found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
            addresses = [ip for ip in found if isinstance(ip, str) and not ip.startswith("127.")]
        name = "vrcanvas-" + re.sub(r"[^A-Za-z0-9]", "-", socket.gethostname())[:40] + f"-{port}"
        try:
            with zeroconf.Zeroconf(addresses) as server:
                for kind in ("_oscjson._tcp.local.", "_osc._udp.local."):
                    info = zeroconf.ServiceInfo(
                        kind,
                        f"{name}.{kind}",
                        port,
                        parsed_addresses=addresses,
                        server=f"{name}.local.",
                    )
                    server.register_service(info, allow_name_change=True)
                self._done.wait()
        except (OSError, RuntimeError, zeroconf.Error) as error:
            self.problem = (
                f"mDNS did not start ({error!r}); type this machine's address into your gear"
            )

    def close(self) -> None:
        self._done.set()
        self._thread.join(5)

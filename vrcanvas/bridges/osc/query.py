"""OSCQuery: the public addresses as a tree of JSON over HTTP, and their announcement by mDNS."""

import ipaddress
import json
import re
import socket
import threading
from collections.abc import Iterable
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

from vrcanvas.bridges.network import Network, is_our_name
from vrcanvas.studio.endpoint import Endpoint
from vrcanvas.studio.remote import PREFIX

Json = dict[str, Any]
TAGS = {"number": "f", "switch": "i", "count": "i", "choice": "s", "text": "s", "action": "N"}
ATTRIBUTES = ("FULL_PATH", "CONTENTS", "TYPE", "ACCESS", "VALUE", "RANGE", "DESCRIPTION")


def _leaf(endpoint: Endpoint) -> Json:
    node: Json = {"TYPE": TAGS[endpoint.kind], "DESCRIPTION": endpoint.label}
    node["ACCESS"] = bool(endpoint.get) + 2 * bool(endpoint.set)
    if endpoint.get:
        node["VALUE"] = [endpoint.value()]
    if endpoint.kind in ("number", "switch"):
        node["RANGE"] = [{"MIN": endpoint.span[0], "MAX": endpoint.span[1]}]
    return node | ({"RANGE": [{"VALS": list(endpoint.choices)}]} if endpoint.choices else {})


def _tree(endpoints: Iterable[Endpoint], path: str) -> Json | None:
    """What lies at a path, which has no slash at its end."""
    top: Json = {}
    for endpoint in endpoints:
        if endpoint.public and f"{PREFIX}{endpoint.address}/".startswith(f"{path}/"):
            top = node = top or {"FULL_PATH": path or "/", "ACCESS": 0}
            for name in (PREFIX + endpoint.address).removeprefix(path).split("/")[1:]:
                inner = {"FULL_PATH": f"{node['FULL_PATH'].rstrip('/')}/{name}", "ACCESS": 0}
                node = node.setdefault("CONTENTS", {}).setdefault(name, inner)
            node |= _leaf(endpoint)
    return top or None


def _answer(head: str, endpoints: Iterable[Endpoint], network: Network) -> Json | HTTPStatus:
    request, host = re.match(r"GET (/\S*) HTTP/", head), re.search(r"(?im)^host:[ \t]*(\S+)", head)
    if not request or (host and not is_our_name(host[1])):
        return HTTPStatus.FORBIDDEN if request else HTTPStatus.BAD_REQUEST
    path, _, attribute = request[1].partition("?")
    if attribute == "HOST_INFO":
        anywhere = ipaddress.ip_address(network.listen).is_unspecified
        info = {"NAME": "vrcanvas", "OSC_PORT": network.port, "OSC_TRANSPORT": "UDP"}
        extensions = {"EXTENSIONS": dict.fromkeys(ATTRIBUTES[3:], True)}
        return info | extensions | ({} if anywhere else {"OSC_IP": network.listen})
    if (node := _tree(endpoints, unquote(path).rstrip("/"))) is None:
        return HTTPStatus.NOT_FOUND
    if attribute and attribute not in node:
        return HTTPStatus.NO_CONTENT if attribute in ATTRIBUTES else HTTPStatus.BAD_REQUEST
    return {attribute: node[attribute]} if attribute else node


def respond(head: bytes, endpoints: Iterable[Endpoint], network: Network) -> bytes:
    answer = _answer(head.decode(errors="replace"), endpoints, network)
    status, body = (
        (answer, "") if isinstance(answer, HTTPStatus) else (HTTPStatus.OK, json.dumps(answer))
    )
    lines = [f"HTTP/1.1 {status.value} {status.phrase}", "Content-Type: application/json"]
    return "\r\n".join(
        [*lines, f"Content-Length: {len(body)}", "Connection: close", "", body]
    ).encode()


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

        own, port = [self._network.listen], self._network.port
        if ipaddress.ip_address(own[0]).is_unspecified:
            found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
            own = [ip for ip in found if isinstance(ip, str) and not ip.startswith("127.")]
        name = "vrcanvas-" + re.sub(r"[^A-Za-z0-9]", "-", socket.gethostname())[:40] + f"-{port}"
        try:
            with zeroconf.Zeroconf(own) as server:
                for kind in ("_oscjson._tcp.local.", "_osc._udp.local."):
                    info = zeroconf.ServiceInfo(
                        kind, f"{name}.{kind}", port, parsed_addresses=own, server=f"{name}.local."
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

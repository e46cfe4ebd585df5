"""What is sent many times a second, over Zenoh on UDP. One that is lost is not sent again."""

import json
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import zenoh

from vrcanvas.bridges.network import Address
from vrcanvas.errors import reason

USER = "peer"
LEASE = 3000  # milliseconds of silence after which Zenoh forgets a session
OPENING = 400  # milliseconds for one try at opening a session, which a single loss spoils


def _opened(mode: str, place: Address, proof: dict[str, str]) -> Any:
    """Left to itself, Zenoh would scout by multicast, and listen on every address."""
    host = f"[{place[0]}]" if ":" in place[0] else place[0]
    endpoints = [f"udp/{host}:{place[1]}"]
    config = {
        "mode": mode,
        "scouting": {"multicast": {"enabled": False}, "gossip": {"enabled": False}},
        "listen": {"endpoints": endpoints if mode == "peer" else []},
        "connect": {"endpoints": [] if mode == "peer" else endpoints, "timeout_ms": 0},
        "timestamping": {"enabled": False},
        "transport": {
            "auth": {"usrpwd": proof},
            "shared_memory": {"enabled": False},
            "unicast": {"open_timeout": OPENING},
            "link": {"tx": {"lease": LEASE}, "rx": {"max_message_size": 2**22}},
        },
    }
    try:
        return zenoh.open(zenoh.Config.from_json5(json.dumps(config)))
    except zenoh.ZError as error:
        raise OSError(reason(error).partition(" at /")[0]) from None


class Datagrams:
    """One end: it sends under any key, and keeps the latest of those under one pattern."""

    def __init__(self, session: Any, pattern: str, kept: int) -> None:
        self._session, self._pattern, self._kept = session, pattern, kept
        self._subscriber = self._subscribed()

    def _subscribed(self) -> Any:
        ring: Any = zenoh.handlers.RingChannel(self._kept)
        return self._session.declare_subscriber(self._pattern, ring)

    def send(self, key: str, data: bytes) -> None:
        """It never waits."""
        dropping = zenoh.CongestionControl.DROP
        try:
            self._session.put(key, data, congestion_control=dropping, express=True)
        except zenoh.ZError:  # it has been closed meanwhile, which is as any other loss
            return

    def received(self) -> Iterator[tuple[str, bytes]]:
        for _ in range(self._kept):
            try:
                sample = self._subscriber.try_recv()
            except zenoh.ZError:
                return
            if sample is None:
                return
            yield str(sample.key_expr), sample.payload.to_bytes()

    def close(self) -> None:
        self._session.close()


def listening(place: Address, kept: int) -> tuple[Datagrams, str]:
    """For the host. Returns the password too, which it gives only to those who prove the code."""
    password = secrets.token_hex(16)
    with tempfile.TemporaryDirectory() as folder:  # only its owner can read it
        users = Path(folder) / "users"
        users.write_text(f"{USER}:{password}\n")
        proof = {"user": USER, "password": password, "dictionary_file": str(users)}
        session = _opened("peer", place, proof)
    return Datagrams(session, "up/*", kept), password


def connected(place: Address, number: int, password: str, kept: int) -> Datagrams:
    """For a peer. Raises OSError if the host does not answer."""
    session = _opened("client", place, {"user": USER, "password": password})
    return Datagrams(session, f"down/{number}", kept)

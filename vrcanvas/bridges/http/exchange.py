"""Requests and answers as plain data, so that routes need not import the HTTP library."""

import json
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from http import HTTPStatus
from typing import Any, NamedTuple


class Request(NamedTuple):
    """A request that has arrived whole."""

    method: str
    path: str  # with its percent escapes decoded
    query: dict[str, str]
    headers: Mapping[str, str]  # by names in any case
    body: bytes


class Response(NamedTuple):
    """What is sent back."""

    body: bytes
    content_type: str = "text/plain; charset=utf-8"
    status: HTTPStatus = HTTPStatus.OK
    headers: Mapping[str, str] = {}


class Later(NamedTuple):
    """An answer that needs a result from another thread. Other clients are served meanwhile."""

    result: Future[Any]  # cancelled if the client leaves first
    answer: Callable[[Any], Response]


# It runs on the server's one thread, so it must not wait. A UserError becomes a 400.
Handler = Callable[[Request], Response | Later]


def as_json(value: object, status: HTTPStatus = HTTPStatus.OK) -> Response:
    return Response(json.dumps(value).encode(), "application/json", status)


def refusal(status: HTTPStatus, why: str = "") -> Response:
    return Response((why or status.phrase).encode(errors="replace"), status=status)

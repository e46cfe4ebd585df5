"""Who may use the operator's page. Every request needs the token."""

import contextlib
import hmac
import re
import secrets
from http import HTTPStatus

from vrcanvas import files
from vrcanvas.bridges.http.exchange import Request, Response, refusal
from vrcanvas.bridges.network import Network, is_our_name


def token(network: Network, resumed: bool) -> str:
    """A new one, unless a show is resumed: then a page that is open must go on working."""
    path, fresh = files.data_folder() / f"token-{network.web_port}", secrets.token_urlsafe(16)
    with contextlib.suppress(OSError, ValueError):
        if resumed and re.fullmatch(r"[\w-]{22}", kept := path.read_text("ascii")):
            return kept
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        path.write_text(fresh, "ascii")
    return fresh


def refuse(request: Request, token: str) -> Response | None:
    """The refusal that a request deserves, if any."""
    host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
    if not (host and is_our_name(host)) or origin not in (None, f"http://{host}"):
        return refusal(HTTPStatus.FORBIDDEN)
    bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
    given = request.query.get("token", bearer)
    if not hmac.compare_digest(given.encode(errors="replace"), token.encode()):
        why = "Open the whole address that vrcanvas printed as it started, with its token."
        return refusal(HTTPStatus.UNAUTHORIZED, why)
    return None

"""The page as one file that fetches nothing else, so that the token guards all of it."""

import base64
import hashlib

from vrcanvas import files
from vrcanvas.bridges.http.exchange import Response

_SCRIPTS = (
    "common",
    "warnings",
    "commands",
    "controls",
    "parameters",
    "animal",
    "gait",
    "transport",
    "show",
)


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def build() -> Response:
    folder = files.DATA / "assets" / "web"
    style = files.read_text(folder / "page.css")
    script = "".join(files.read_text(folder / f"{name}.js") for name in _SCRIPTS)
    html = files.read_text(folder / "page.html").replace("/*style*/", style)
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "connect-src 'self'; img-src blob: data:; frame-ancestors 'none'; base-uri 'none'"
    )
    body = html.replace("/*script*/", script).encode()
    return Response(body, "text/html; charset=utf-8", headers={"Content-Security-Policy": policy})

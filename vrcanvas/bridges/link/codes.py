"""The code that lets a player or a screen in."""

import os
import re
import secrets

from vrcanvas.errors import UserError

VARIABLE = "VRCANVAS_CODE"
_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # none can be taken for another when it is read out
_LOOK_ALIKES = str.maketrans("OIL", "011")
GROUP = 4  # letters; two groups hold 40 bits


def new() -> str:
    groups = ("".join(secrets.choice(_LETTERS) for _ in range(GROUP)) for _ in range(2))
    return "-".join(groups)


def secret_of(code: str) -> bytes:
    """The same however it is typed: capitals, spaces and dashes do not count, and O is 0."""
    return re.sub(r"[\W_]", "", code.upper()).translate(_LOOK_ALIKES).encode(errors="replace")


def from_environment() -> str | None:
    if not (code := os.environ.get(VARIABLE, "").strip()):
        return None
    if not secret_of(code):
        raise UserError(f"{VARIABLE} has no letter or digit in it; give it some, or unset it")
    return code

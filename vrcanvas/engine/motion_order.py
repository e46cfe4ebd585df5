"""How a source asks for a motion that is slow to make."""

from collections.abc import Callable
from typing import Any, NamedTuple

from vrcanvas.engine.act import Act


class MotionOrder(NamedTuple):
    """How a job is to make a motion. `make(given)` returns it, and any notes on it."""

    make: Callable[[Any], tuple[Act, Any]] | None  # None if `like` is the motion already
    given: Any  # hashable, and equal for as long as the motion would be the same
    like: Act  # has the body that the motion will have

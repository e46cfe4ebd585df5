"""The show's addresses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.engine.screen import PATTERNS
from vrcanvas.show.runner import Runner


def of(runner: Runner) -> Iterator[Endpoint]:
    def put(owner: object, name: str, value: Any) -> None:
        if value is not None:
            setattr(owner, name, value)

    def stand_by(number: str | None) -> None:
        if number and (cue := runner.named(number)):
            runner.conductor.stand_by(cue)

    runner.sync()
    yield Endpoint.action("/go", "Fire the cue that stands by", runner.go)
    yield Endpoint.action("/stop", "Stop waits, fades, sounds and performers", runner.stop)
    yield Endpoint.action("/panic", "Fade picture and sound out, and stop", runner.panic)
    for address, name in (("/blackout", "blackout"), ("/freeze", "frozen")):
        get = partial(getattr, runner, name)
        yield Endpoint(address, address[1:].title(), "switch", get, partial(put, runner, name))
    yield Endpoint(
        "/cue/current", "The last cue fired, or nothing", "text", lambda: runner.conductor.current
    )
    yield Endpoint(
        "/cue/standby",
        "The cue that stands by",
        "text",
        lambda: cue.number if (cue := runner.conductor.standby) else "",
        stand_by,
    )
    for cue in runner.conductor.cues:
        yield Endpoint.action(
            f"/cue/{cue.number}/start", f"Start {cue.title}", partial(runner.start, cue)
        )
    yield Endpoint(
        "/screens/pattern",
        "Test pattern",
        "choice",
        lambda: runner.pattern,
        partial(put, runner, "pattern"),
        choices=PATTERNS,
    )


def known_as(runner: Runner, address: str) -> str:
    """A cue's number may be written as 1.50. The operator is told of one that there is not."""
    match = re.fullmatch(r"/cue/([^/]*)/start", address)
    cue = match and runner.named(match[1])
    return f"/cue/{cue.number}/start" if cue else address

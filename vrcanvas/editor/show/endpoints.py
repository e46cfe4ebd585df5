"""The show's addresses."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.engine.screen import PATTERNS

if TYPE_CHECKING:
    from vrcanvas.editor.show.booth import Booth


def of(booth: Booth) -> Iterator[Endpoint]:
    runner = booth.runner

    def action(address: str, label: str, do: Callable[[], object]) -> Endpoint:
        return Endpoint(address, label, "action", set=lambda _: do())

    def put(owner: object, name: str, value: Any) -> None:
        if value is not None:
            setattr(owner, name, value)

    def stand_by(number: str | None) -> None:
        if number and (cue := runner.named(number)):
            runner.conductor.stand_by(cue)

    runner.sync()
    yield action("/go", "Fire the cue that stands by", runner.go)
    yield action("/stop", "Stop waits, fades, sounds and performers", runner.stop)
    yield action("/panic", "Fade picture and sound out, and stop", runner.panic)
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
        yield action(f"/cue/{cue.number}/start", f"Start {cue.title}", partial(runner.start, cue))
    yield Endpoint(
        "/screens/pattern",
        "Test pattern",
        "choice",
        lambda: booth.pattern,
        partial(put, booth, "pattern"),
        choices=PATTERNS,
    )


def known_as(booth: Booth, address: str) -> str:
    """A cue's number may be written as 1.50. The operator is told of one that there is not."""
    match = re.fullmatch(r"/cue/([^/]*)/start", address)
    cue = match and booth.runner.named(match[1])
    return f"/cue/{cue.number}/start" if cue else address

"""Write examples/*.input from scripted hands: python -m tools.make_examples"""

import contextlib
from collections.abc import Callable
from pathlib import Path

from tools.guiding import guide_job
from tools.puppetry import puppet_job
from tools.riding import gait_job
from tools.scripted import Hands, canvas_job, main_job
from tools.sketching import sketch_job
from tools.strings import marionette_job
from vrcanvas.app.player import Player
from vrcanvas.controls.state import Controls
from vrcanvas.devices.recording import Header, InputRecorder, as_replayed
from vrcanvas.editor.messages import Event, Open

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


def splice(hands: Hands) -> None:
    main_job(hands, "walk", "run", "walk-to-run")


def write(path: Path, job: Callable[[Hands], None]) -> None:
    header = Header({})
    player = Player(header)
    path.unlink(missing_ok=True)
    with contextlib.closing(InputRecorder(path, header)) as recorder:

        def drive(controls: Controls, events: list[Event]) -> None:
            recorder.add(controls, events)
            player.step(as_replayed(controls), events)

        hands = Hands(
            player.studio, drive, "mouse" if job in (splice, canvas_job, sketch_job) else "ray"
        )
        hands.frame(Open([]))
        job(hands)
        hands.target = None
        hands.wait(5.4)


JOBS = {
    "splice": splice,
    "canvas": canvas_job,
    "puppet": puppet_job,
    "marionette": marionette_job,
    "guide": guide_job,
    "sketch": sketch_job,
    "gait": gait_job,
}

if __name__ == "__main__":
    for name, script in JOBS.items():
        write(EXAMPLES / f"{name}.input", script)

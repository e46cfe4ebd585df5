"""Write examples/*.input from scripted hands: python -m tools.make_examples"""

import contextlib
from pathlib import Path

from tools.scripted import Hands, main_job
from vrcanvas.cli.player import Player
from vrcanvas.controls.state import Controls
from vrcanvas.devices.recording import Header, Recorder
from vrcanvas.studio.messages import Event, Open

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


def write_splice(path: Path) -> None:
    header = Header({})
    player = Player(header)
    with contextlib.closing(Recorder(path, header)) as recorder:

        def drive(controls: Controls, events: list[Event]) -> None:
            player.step(recorder.add(controls, events), events)

        hands = Hands(player.studio, drive)
        hands.frame(Open([]))
        main_job(hands, "walk", "run", "walk-to-run")
        hands.target = None
        hands.wait(5.4)


if __name__ == "__main__":
    write_splice(EXAMPLES / "splice.input")

"""Add › Lip sync."""

from vrcanvas.editor.shot.bench import Bench
from vrcanvas.engine import labels
from vrcanvas.engine.shots.operations import speaking


def add_lip_sync(bench: Bench) -> None:
    """For the chosen performer, between In and Out if those are marked."""
    performer = bench.seat.performer or 0
    name = labels.performer_name(bench.scene, performer)

    def added(lane: int) -> None:
        count, lane_name = len(bench.mixer.curves(lane).times), bench.mixer.of(performer)[lane].name
        bench.workspace.tell(f"{name} speaks the sound. The lane {lane_name} has {count} keys.")

    with bench.telling():
        speaking.add_lip_sync(bench.mixer, performer, name, bench.transport.span, added)

"""Add › Lip sync, and a take's Mouth to keys."""

from functools import partial

from vrcanvas.editor.shot.bench import Bench
from vrcanvas.engine import labels
from vrcanvas.engine.shots.operations import speaking
from vrcanvas.engine.shots.records import LANES


def add_lip_sync(bench: Bench) -> None:
    """For the chosen performer, between In and Out if those are marked."""
    performer = bench.seat.performer or 0
    name = labels.performer_name(bench.scene, performer)

    with bench.telling():
        added = partial(_tell_of_keys, bench, performer, f"{name} speaks the sound.")
        speaking.add_lip_sync(bench.mixer, performer, name, bench.transport.span, added)


def key_voice(bench: Bench, strip: int) -> None:
    performer = bench.workspace.document[LANES][bench.mixer.strips[strip].lane].owner
    name = labels.performer_name(bench.scene, performer)
    with bench.telling():
        added = partial(_tell_of_keys, bench, performer, f"Keys now move the mouth of {name}.")
        speaking.key_voice(bench.mixer, strip, name, added)


def _tell_of_keys(bench: Bench, performer: int, news: str, lane: int) -> None:
    count, lane_name = len(bench.mixer.curves(lane).times), bench.mixer.of(performer)[lane].name
    bench.workspace.tell(f"{news} The lane {lane_name} has {count} keys.")

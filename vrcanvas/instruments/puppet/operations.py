"""Every edit that is the puppet's."""

from collections.abc import Callable

from vrcanvas.document.history import Project
from vrcanvas.engine.shots.lanes import ShotLane
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.tracks import operations
from vrcanvas.instruments.puppet.links import Wiring
from vrcanvas.instruments.puppet.records import WIRINGS
from vrcanvas.instruments.puppet.source import Puppets


def add_puppet(
    mixer: Mixer, performer: int, wiring: Wiring, then: Callable[[int], object] = lambda _: None
) -> None:
    """A track that a mapping plays. `then` is given its key."""
    track = ShotLane(performer, wiring.name, Puppets.name, 0, additive=wiring.additive)
    operations.add_track(mixer, track, lambda _: wiring, then)


def change_mapping(project: Project, track: int, wiring: Wiring, group: object = None) -> None:
    if wiring != project.document[WIRINGS][track]:
        project.command("change a mapping", [WIRINGS.change(track, wiring)], group)

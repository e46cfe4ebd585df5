"""Edits of performers' reactions and eye targets, and of reactions' strips in a shot."""

from collections.abc import Sequence
from typing import Any

from vrcanvas import files
from vrcanvas.controls import parameters
from vrcanvas.document.history import Project
from vrcanvas.document.tables import Change
from vrcanvas.engine.act import Act
from vrcanvas.engine.life.records import EYE_TARGETS, REACTIONS, EyeTargets, Reaction, reactions_of
from vrcanvas.engine.records import MOTIONS
from vrcanvas.engine.shots.lanes import AIMS, REACTION, RECORD_A_TAKE, SLACK, ShotLane, Strip
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.operations import lanes
from vrcanvas.engine.shots.records import STRIPS
from vrcanvas.engine.tracks.rig import Rig

LANE_NAME = "Reactions"


def coming_alive(project: Project, performer: int) -> list[Change]:
    """The changes that give someone the usual amounts, unless the user has set any of theirs."""
    addresses = [each.address for each in parameters.amounts_of_life(performer)]
    if project.document.parameters.keys().isdisjoint(addresses):
        return [Change("parameters", address, 1.0) for address in addresses]
    return []


def set_alive(project: Project, performer: int, is_alive: bool) -> None:
    """Every amount becomes the usual one, or none."""
    amounts = parameters.amounts_of_life(performer)
    changes = [Change("parameters", each.address, float(is_alive)) for each in amounts]
    project.command("change a performer's life", changes)


def aim_eyes(project: Project, key: int, group: object = None, **fields: Any) -> None:
    """Change some of a performer's `EyeTargets`."""
    targets = project.document[EYE_TARGETS].get(key, EyeTargets())._replace(**fields)
    project.command("change where eyes look", [EYE_TARGETS.change(key, targets)], group)


def free_name(project: Project, performer: int, name: str, own: int = 0) -> str:
    """No two of a performer's reactions share one, since it is in their addresses."""
    theirs = reactions_of(project.document, performer).items()
    return files.unused(name, {each.name for key, each in theirs if key != own})


def add_reaction(
    project: Project, reaction: Reaction, motion: Act | None = None, also: Sequence[Change] = ()
) -> int:
    """It keeps its `motion`, whatever becomes of that in the library. Returns its key."""
    key, changes = project.new_id(), list(also)
    reaction = reaction._replace(name=free_name(project, reaction.performer, reaction.name))
    if motion:
        reaction = reaction._replace(motion=project.new_id())
        changes.append(MOTIONS.change(reaction.motion, motion))
    project.command("add a reaction", [*changes, REACTIONS.change(key, reaction)])
    return key


def change_reaction(project: Project, number: int, group: object = None, **fields: Any) -> None:
    changed = project.document[REACTIONS][number]._replace(**fields)
    project.command("change a reaction", [REACTIONS.change(number, changed)], group)


def delete_reaction(project: Project, key: int) -> None:
    """With its strips, in every shot."""
    document = project.document
    changes = [
        STRIPS.change(number, None)
        for number, strip in document[STRIPS].items()
        if (strip.kind, strip.key) == (REACTION, key)
    ]
    if (motion := document[REACTIONS][key].motion) in document[MOTIONS]:
        changes.append(MOTIONS.change(motion, None))
    project.command("delete a reaction", [*changes, REACTIONS.change(key, None)])


def _lane_of(mixer: Mixer, performer: int) -> int | None:
    """The one in this shot that has their reactions, whatever it is called by now."""
    for key, lane in reversed(mixer.of(performer).items()):
        kinds = {strip.kind for strip in mixer.strips_on(key).values()}
        if lane.source == AIMS and (lane.name == LANE_NAME or kinds == {REACTION}):
            return key
    return None


def add_strip(
    mixer: Mixer, key: int, span: tuple[float, float], slip: float = 0.0, group: object = None
) -> None:
    """Of a reaction, which was pressed `slip` seconds before the span begins."""
    project, (start, end) = mixer.project, span
    if (reaction := project.document[REACTIONS].get(key)) is None or end <= start + SLACK:
        return

    def add(rig: Rig) -> None:
        changes = []
        if (lane := _lane_of(mixer, reaction.performer)) is None:
            lane, record = project.new_id(), ShotLane(reaction.performer, LANE_NAME, AIMS, 0.0)
            changes = lanes.new_lane(mixer, lane, record, rig)
        strip = Strip(lane, REACTION, start, end - start, key, slip=slip)
        strip = strip._replace(fade_in=max(reaction.ease_in - slip, 0), fade_out=reaction.ease_out)
        changes.append(STRIPS.change(project.new_id(), strip))
        project.command(RECORD_A_TAKE if group else "put a reaction in the shot", changes, group)
        mixer.sync()

    lanes.with_rig(mixer, reaction.performer, add)


def clear_strips(mixer: Mixer, performer: int, first: float, last: float, group: object) -> None:
    """Delete those of their reactions that begin between two times."""
    strips = mixer.strips_on(_lane_of(mixer, performer) or 0).items()
    changes = [
        STRIPS.change(key, None)
        for key, strip in strips
        if strip.kind == REACTION and first - SLACK <= strip.start < last
    ]
    if changes:
        mixer.project.command(RECORD_A_TAKE, changes, group)

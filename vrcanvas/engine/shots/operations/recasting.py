"""Giving a performer's lanes another character. Their strips and keys follow by themselves."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vrcanvas.engine import mouths
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.life.records import REACTIONS
from vrcanvas.engine.records import CHOICES, CLIPS, COSTUMES, RIGS, TAKES, VOICES, act_of
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.key_layer import FACE
from vrcanvas.engine.shots.lanes import TAKE, ShotLane
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.records import CHANNELS, LANES, STRIPS
from vrcanvas.engine.tracks import bounce, takes
from vrcanvas.engine.tracks.rig import Rig, rig_for
from vrcanvas.engine.tracks.takes import HEAD, NOBODY, PROP, Take
from vrcanvas.motion import slots
from vrcanvas.motion.conform import conform, obstacle, require_fit

ALIKE = 0.15  # the share by which two heights may differ without a notice
MOST_NAMED = 3  # shapes, in a notice
TURNED = 0.01  # a quaternion's change, of about a degree, by which a joint counts as played


def _on_rig(take: Take, old: Rig, new: Rig) -> Take:
    """Sample for sample. A take of some joints has those that their motion comes to move."""
    is_whole = take.layout.joints == takes.whole(old.act.clip).joints
    performed = bounce.sampled(old, take, take.times)
    clip = conform(performed, replace(new.act.clip, fps=FPS), lock_feet=is_whole)
    layout = takes.whole(clip)
    if not is_whole:
        agreement = np.abs((clip.rotations * new.doll.pose[:, slots.TURN]).sum(axis=2)).min(axis=0)
        moves = agreement < np.sqrt(1 - TURNED**2)
        moves[0] = take.layout.joints[:1] == (0,)
        morphs = np.flatnonzero(clip.morphs.any(axis=0)).tolist()
        layout = takes.Layout(tuple(np.flatnonzero(moves).tolist()), tuple(morphs))
    body = takes.of_clip(0, clip, layout).rows[:, HEAD:]
    rest = take.rows[:, take.layout.after_morphs :].copy()
    names, joints = limbs.joint_names(old), limbs.joints_by_name(new)
    holders = np.array([*(joints.get(name, 0) for name in names), NOBODY])
    first_holder = take.layout.after_camera - take.layout.after_morphs + slots.WIDTH
    rest[:, first_holder::PROP] = holders[rest[:, first_holder::PROP].round().astype(int)]
    layout = take.layout._replace(joints=layout.joints, morphs=layout.morphs)
    return takes.ready(Take(take.track, layout, np.hstack([take.rows[:, :HEAD], body, rest])))


def _recast(act: Act, old: Rig, recorded: Mapping[int, Take]) -> tuple[Rig, dict[int, Take]]:
    require_fit(act.clip, old.act.clip)
    rig = rig_for(act)
    return rig, {key: _on_rig(take, old, rig) for key, take in recorded.items()}


def _lost_from_the_face(mixer: Mixer, own: Mapping[int, ShotLane], old: Rig, new: Rig) -> str:
    """What a performer's voices, keys and reactions use, that only their old character has."""
    document, (was, now) = mixer.project.document, (rig.act.clip.skeleton for rig in (old, new))
    strips = [strip for strip in document[STRIPS].values() if strip.lane in own]
    speaks = any(strip.kind == TAKE and strip.key in document[VOICES] for strip in strips)
    keyed = (each.trait for each in document[CHANNELS].values() if each.lane in own)
    used = {trait.name for trait in keyed if trait.part == FACE}
    for reaction in document[REACTIONS].values():
        if any(lane.owner == reaction.performer for lane in own.values()):
            used |= {value.name for value in reaction.face}
    gone = (used & {morph.name for morph in was.morphs}) - {morph.name for morph in now.morphs}
    lost = ["mouth"] if speaks and mouths.mouth_of(was) and not mouths.mouth_of(now) else []
    return " or ".join([*lost, *(f"'{name}'" for name in sorted(gone)[:MOST_NAMED])])


def recast(mixer: Mixer, performer: int, clip: int, group: object = None) -> None:
    """In every shot, they become the character of a clip in the library, once a job has run."""
    workspace, document = mixer.workspace, mixer.project.document
    act, chosen = document[CLIPS][clip], mixer.casting.choices[performer]
    dressing = [COSTUMES.change(performer, clip)]
    if obstacle(act.clip, act_of(document, chosen.clip).clip):  # as when a person becomes a dog
        dressing.append(CHOICES.change(performer, SourceChoice(clip=clip, takes=chosen.takes)))
    if (old := document[RIGS].get(performer)) is None:
        workspace.project.command("change a character", dressing, group)
        return
    own = {key: lane for key, lane in document[LANES].items() if lane.owner == performer}

    def recorded() -> dict[int, Take]:
        return {key: take for key, take in document[TAKES].items() if take.track in own}

    def done(made: tuple[Rig, dict[int, Take]]) -> None:
        rig, converted = made
        theirs = {key for key, lane in document[LANES].items() if lane.owner == performer}
        if theirs != own.keys() or converted.keys() != recorded().keys():  # edited meanwhile
            recast(mixer, performer, clip, group)
            return
        changes = [*dressing, RIGS.change(performer, rig)]
        changes += [TAKES.change(key, take) for key, take in converted.items()]
        for key, lane in own.items():
            if source := mixer.sources.get(lane.source):
                changes += source.refitted(key, rig)
        was = mixer.scale_of(performer) * float(old.flesh[:, 2].max())
        workspace.project.command("change a character", changes, group)
        if lost := _lost_from_the_face(mixer, own, old, rig):
            workspace.tell(f"The new character has no {lost}, so that part of the shot is idle.")
        now = mixer.scale_of(performer) * float(rig.flesh[:, 2].max())
        if not math.isclose(was, now, rel_tol=ALIKE):
            heights = f"They are now {now:.2f} m tall, and were {was:.2f} m."
            workspace.tell(f"{heights} Their Size is in the Inspector.")

    label = "Changing the character"
    workspace.start(_recast, act, old, recorded(), then=done, label=label)

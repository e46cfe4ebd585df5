"""Making the shot's sound, or a take's voice, into keys of a performer's mouth."""

import math
from collections.abc import Callable

import numpy as np

from vrcanvas.document.tables import Change
from vrcanvas.engine import lip_sync, mouths
from vrcanvas.engine.records import RIGS, VOICES
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.curves import ChannelKey, KeyedChannel, Trait, with_keys
from vrcanvas.engine.shots.key_layer import FACE, TURN
from vrcanvas.engine.shots.lanes import KEYS, SLACK, Strip
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.operations import lanes
from vrcanvas.engine.shots.records import CHANNELS, LANES, STRIPS
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.voices import TakeVoice
from vrcanvas.errors import UserError
from vrcanvas.formats.sound import Sound
from vrcanvas.kernels import Array

LANE_NAME, VOICE_LANE_NAME = "Lip sync", "Mouth"
FEWEST_FRAMES = 3  # that can be keyed
Keys = list[ChannelKey]


def frames_to_key(mixer: Mixer, span: tuple[float, float] | None) -> Array:
    """The times of the shot's frames through its sound, and within the span if there is one."""
    if not mixer.sound:
        raise UserError("this shot has no sound; choose Add › Sound… first")
    start, fps = mixer.shot.sound_start, mixer.fps
    first, last = span or (0.0, math.inf)
    first, last = max(first, start, 0.0), min(last, start + mixer.sound.seconds)
    frames = np.arange(math.ceil((first - SLACK) * fps), math.floor((last + SLACK) * fps) + 1)
    if len(frames) < FEWEST_FRAMES:
        where = "between In and Out; move or clear them" if span else "in the shot; drag it later"
        raise UserError(f"too little of the sound is {where}")
    return frames / fps


def mouth_keys(heard: Sound, start: float, mouth: mouths.Mouth, times: Array) -> list[Keys]:
    """A job: the keys of each of a mouth's channels, for a sound that begins at `start`."""
    return _keys_of(lip_sync.visemes_of(heard, times - start), mouth, times)


def _voice_keys(voice: TakeVoice, strip: Strip, mouth: mouths.Mouth, times: Array) -> list[Keys]:
    """A job. Heard afresh, the edge of a punch's silence could pass for speech."""
    own = strip.slip + (times - strip.start) * strip.speed
    is_heard = (strip.start <= times) & (times <= strip.end) & voice.mouth.has_the_mouth(own)
    visemes = lip_sync.visemes_of(voice.sound, own - voice.mouth.start)
    return _keys_of(visemes * is_heard[:, None], mouth, times)


def _keys_of(visemes: Array, mouth: mouths.Mouth, times: Array) -> list[Keys]:
    """But for those in the middle of a stretch where a channel is still."""
    poses, values = lip_sync.key_poses(visemes, mouth)
    channels = []
    for column in values.T:
        is_needed = (column != np.roll(column, 1)) | (column != np.roll(column, -1))
        is_needed[[0, -1]] = True
        needed = zip(times[poses][is_needed].tolist(), column[is_needed].tolist(), strict=True)
        channels.append([ChannelKey(time, value) for time, value in needed])
    return channels


def _traits(rig: Rig, mouth: mouths.Mouth) -> list[Trait]:
    if mouth.jaw is not None:
        return [Trait(limbs.joint_names(rig)[mouth.jaw], f"{TURN} x")]
    return [Trait(FACE, name) for name in mouth.shapes]


def _lane_for(mixer: Mixer, performer: int, track: int) -> int | None:
    """The one that an earlier lip sync made from a track's voice; or with none, from the sound."""
    own = mixer.of(performer).items()
    made = (k for k, lane in own if (lane.speaks_for == track if track else lane.follows_sound))
    return next(made, None)


def _new_lanes(mixer: Mixer, key: int, performer: int, rig: Rig, track: int) -> list[Change]:
    """Poses go on the highest lane of keys, where each of the mouth's many would hold them still.

    So this one goes just under that, which is added if there is none.
    """
    for_poses = lanes.usual_lane(performer, KEYS)
    name = VOICE_LANE_NAME if track else LANE_NAME
    for_mouth = for_poses._replace(name=name, follows_sound=not track, speaks_for=track)
    added, *changes = lanes.new_lane(mixer, key, for_mouth, rig)
    lane, highest = added.value, lanes.find_lane(mixer, performer, KEYS)
    if highest is None:
        over = for_poses._replace(order=lane.order + 1, shot=lane.shot)
        return [added, LANES.change(mixer.project.new_id(), over), *changes]
    order = mixer.of(performer)[highest].order - 0.5
    return [LANES.change(key, lane._replace(order=order)), *changes]


def _spliced(mixer: Mixer, lane: int, trait: Trait, new: Keys) -> Change:
    """Where there are other keys beyond an end, the new ones meet their curve there."""
    curves, (first, *middle, last) = mixer.curves(lane), new
    channel = curves.channel(trait) or KeyedChannel(lane, trait)
    before = [key for key in channel.keys if key.time < first.time - SLACK]
    after = [key for key in channel.keys if key.time > last.time + SLACK]
    if before:
        first = first._replace(value=curves.values(first.time)[trait])
    if after:
        last = last._replace(value=curves.values(last.time)[trait])
    keys = with_keys(before + after, [first, *middle, last])
    number = curves.key_of.get(trait) or mixer.project.new_id()
    return CHANNELS.change(number, channel._replace(keys=keys))


def _put(
    mixer: Mixer,
    performer: int,
    rig: Rig,
    keyed: dict[Trait, Keys],
    strip: int | None = None,
    group: object = None,
) -> int:
    """`strip` is the one whose voice they were made from, which then leaves the mouth to them."""
    mixer.casting.sync()
    track = 0 if strip is None else mixer.strips[strip].lane
    if (lane := _lane_for(mixer, performer, track)) is None:
        lane = mixer.project.new_id()
        changes = _new_lanes(mixer, lane, performer, rig, track)
    else:
        changes = list(mixer.casting.with_takes(performer))
    changes += [_spliced(mixer, lane, trait, keys) for trait, keys in keyed.items()]
    if strip is not None:
        changes.append(
            STRIPS.change(strip, mixer.project.document[STRIPS][strip]._replace(speaks=False))
        )
    mixer.project.command("add lip sync", changes, group)
    mixer.casting.sync()
    return lane


def add_lip_sync(
    mixer: Mixer,
    performer: int,
    name: str,
    span: tuple[float, float] | None = None,
    then: Callable[[int], object] = lambda _: None,
) -> None:
    """By a job, as one undo step. `name` is theirs, for notices, and `then` is given the lane.

    It replaces the mouth's keys on their lane of lip sync, through the sound or else the span.
    """
    workspace, times, heard = mixer.workspace, frames_to_key(mixer, span), mixer.sound
    shot, start = mixer.shot_key, mixer.shot.sound_start

    def listen(rig: Rig) -> None:
        skeleton = rig.act.clip.skeleton
        try:
            mouth = mouths.required_mouth(skeleton, name)
        except UserError as error:
            workspace.tell(f"{error}.", is_error=True)
            return

        def put(channels: list[Keys], now: Rig) -> None:
            is_as_it_was = (mixer.shot_key, mixer.shot.sound_start) == (shot, start)
            is_same_body = now.act.clip.skeleton.fingerprint == skeleton.fingerprint
            if not (is_same_body and is_as_it_was and mixer.sound is heard):
                words = "The shot, its sound or the character has changed. Add lip sync again."
                workspace.tell(words, is_error=True)
            elif not any(key.value for keys in channels for key in keys):
                workspace.tell("No voice was heard there, so no keys were made.", is_error=True)
            else:
                keyed = dict(zip(_traits(rig, mouth), channels, strict=True))
                then(_put(mixer, performer, now, keyed))

        def heard_out(channels: list[Keys]) -> None:
            if performer in mixer.stage.performers:
                lanes.with_rig(mixer, performer, lambda now: put(channels, now))

        label = f"Making lip sync for {name}"
        workspace.start(mouth_keys, heard, start, mouth, times, then=heard_out, label=label)

    lanes.with_rig(mixer, performer, listen)


def key_voice(
    mixer: Mixer,
    key: int,
    name: str,
    then: Callable[[int], object] = lambda _: None,
    span: tuple[float, float] | None = None,
    group: object = None,
) -> None:
    """As `add_lip_sync`, from the voice of a strip's take: through a span, or else the strip."""
    workspace, document, strip = mixer.workspace, mixer.project.document, mixer.strips[key]
    performer, voice, shot = (
        document[LANES][strip.lane].owner,
        document[VOICES][strip.key],
        mixer.shot_key,
    )
    rig, fps = document[RIGS][performer], mixer.fps
    mouth = mouths.required_mouth(rig.act.clip.skeleton, name)
    begins, ends = span or (strip.start, strip.end)
    first, last = math.ceil((max(begins, 0.0) - SLACK) * fps), math.floor((ends + SLACK) * fps)
    if last - first + 1 < FEWEST_FRAMES or not strip.speed:
        raise UserError("too little of the voice is in this strip; make it longer")

    def put(channels: list[Keys]) -> None:
        mixer.casting.sync()
        if (mixer.strips.get(key), document[RIGS].get(performer), mixer.shot_key) != (
            strip,
            rig,
            shot,
        ):
            workspace.tell("The strip has changed meanwhile. Make its keys again.", is_error=True)
        else:
            keyed = dict(zip(_traits(rig, mouth), channels, strict=True))
            then(_put(mixer, performer, rig, keyed, key, group))

    given = (voice, strip, mouth, np.arange(first, last + 1) / fps)
    workspace.start(_voice_keys, *given, then=put, label=f"Making lip sync for {name}")

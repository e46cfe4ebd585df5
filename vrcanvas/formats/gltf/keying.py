"""Turn a clip into an animation, which has its original's keys wherever the clip is unchanged."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.gltf import curves, original
from vrcanvas.formats.gltf.animations import Animation, Target
from vrcanvas.formats.gltf.character import GltfCharacter
from vrcanvas.formats.gltf.curves import LINEAR, STEP, KeyCurve
from vrcanvas.formats.gltf.original import Original
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.morph_matching import SCALES
from vrcanvas.motion.quaternions import unit

STILL = 1e-6  # metres; a channel that moves nothing further is left out, or has two keys
UNCHANGED = 1e-5  # metres; an edit that moves nothing further is rounding
SLIGHT = 0.5  # an edit leaves a span its shape if it changes its travel by less than this share


class KeyedAnimation(NamedTuple):
    """A clip as an animation."""

    animation: Animation
    source: Original | None  # set if the animation is that one, with or without changes
    lost: tuple[str, ...]  # in words, what its file had and it has not


def _differ(values: Array, others: Array, lever: float, metres: float) -> bool:
    return bool(np.abs(values - others).max() * (lever or 1) > metres)


def held(value: Array, path: str, seconds: Array) -> KeyCurve:
    """One value from the first moment to the last."""
    times = np.unique(seconds[[0, -1]])
    values = np.tile(value.astype(np.float32), (len(times), 1))
    return KeyCurve(times, values, LINEAR, path == "rotation")


def framed(values: Array, path: str, lever: float, seconds: Array) -> KeyCurve:
    """A key on each frame, or two if it keeps still. `values` is (frames or 1, width)."""
    if not _differ(values, values[0], lever, STILL):
        return held(values[0], path, seconds)
    return KeyCurve(seconds, np.ascontiguousarray(values, np.float32), LINEAR, path == "rotation")


def _with_detail(edited: KeyCurve, before: KeyCurve, authored: KeyCurve, end: float) -> KeyCurve:
    """An edited channel, to which is added what its authored keys did between the frames.

    `edited` and `before` have a key on each frame. So steps stay sharp and cubic keys curved,
    in those spans and on those axes which the edit has left much as they were.
    """
    frames = edited.times.astype(np.float32)
    times = np.union1d(frames[frames < end], authored.corners())
    times = np.union1d(times, np.float32(end))
    exact, rough, values = authored.at(times), before.at(times), edited.at(times)
    travel = np.diff(before.values, axis=0)
    change = np.abs(np.diff(edited.values, axis=0) - travel)
    if edited.turning:
        exact *= np.sign((exact * rough).sum(axis=1, keepdims=True))
        change, travel = (np.linalg.norm(part, axis=1, keepdims=True) for part in (change, travel))
    keeps_shape = change <= SLIGHT * np.abs(travel) + STILL
    spans = np.clip(np.searchsorted(frames, times, side="right") - 1, 0, len(frames) - 2)
    values += keeps_shape[spans] * (exact - rough)
    values = curves.one_way(unit(values)) if edited.turning else values
    interpolation = STEP if authored.interpolation == STEP else LINEAR
    return KeyCurve(times, values.astype(np.float32), interpolation, edited.turning)


def _on(character: GltfCharacter, source: Original) -> tuple[Animation, dict[Target, KeyCurve]]:
    """What of an original goes on a character whatever the clip does, and the keys that may.

    On another model, keys are matched by their nodes' names, and only its extras are sure to fit.
    """
    animation = source.animation
    if source.model == character.model.checksum:
        return animation, {t: c for t, c in animation.by_target().items() if character.plays(t)}
    matched = {}
    for (node, path), curve in animation.by_target().items():
        namesake = character.nodes_by_name.get(source.node_names[str(node)])
        if namesake is None or not character.plays((namesake, path)):
            continue
        if curve.values.shape[1] == len(character.rest((namesake, path))):
            matched[namesake, path] = curve
    fields = {key: value for key, value in animation.json.items() if key in ("name", "extras")}
    return Animation.empty(fields), matched


def _afresh(character: GltfCharacter, clip: Clip) -> Animation:
    seconds, keys = (np.arange(clip.frames) / clip.fps).astype(np.float32), {}
    for target, values in character.channels(clip):
        lever = character.lever(target)
        if _differ(values, character.rest(target), lever, STILL):
            keys[target] = framed(values, target[1], lever, seconds)
    return Animation.empty().with_curves(keys)


def _edits(
    character: GltfCharacter, clip: Clip, unedited: Clip
) -> Iterator[tuple[Target, Array, Array]]:
    """Each channel in which two clips differ, with its values (frames, width) in each."""
    pairs = zip(character.channels(clip), character.channels(unedited), strict=True)
    for (target, values), (_, before) in pairs:
        if _differ(values, before, character.lever(target), UNCHANGED):
            shape = (clip.frames, values.shape[1])
            yield target, np.broadcast_to(values, shape), np.broadcast_to(before, shape)


def _on_frames(curve: KeyCurve, clip: Clip) -> KeyCurve:
    curve = curve.resampled(clip.fps, clip.frames)
    if len(curve.times) > 2 and curve.is_constant:
        return curve._replace(times=curve.times[[0, -1]], values=curve.values[[0, -1]])
    return curve


def _lost_in_moving(clip: Clip, dropped: list[KeyCurve], resample: bool) -> list[str]:
    """Of a clip on another model than its own. `dropped` are the curves that did not come along."""
    assert clip.authored
    kept = {original.EXTRAS, *original.KINDS_OF_KEY}
    if not resample:  # or else the user has asked for frames
        kept -= set(original.kinds_of_key(dropped, clip.fps))
    return [detail for detail in clip.authored.details if detail not in kept]


def keyed(character: GltfCharacter, clip: Clip, resample: bool) -> KeyedAnimation:
    """With `resample`, or at another rate than its original's, every key is on a frame.

    Edits are not tracked. The original is sampled again, and compared channel by channel.
    """
    if clip.authored is None:
        return KeyedAnimation(_afresh(character, clip), None, clip.lost)
    source = original.unpacked(clip.authored)
    (animation, authored), end = _on(character, source), source.animation.seconds
    unedited = character.clip(authored, source.fps, curves.frames_to(end, source.fps))
    unedited = unedited.at_rate(clip.fps, to_the_end=clip.duration > unedited.duration)
    if unedited.frames != clip.frames:  # it has been sped up or slowed down
        return KeyedAnimation(_afresh(character, clip), None, clip.beyond_frames)

    is_native = source.model == character.model.checksum
    resample = resample or clip.fps != source.fps
    seconds, edited = np.arange(clip.frames) / clip.fps, {}
    travels = [
        curve
        for (node, path), curve in authored.items()
        if path == "translation" and node in character.rig.joint_of and not curve.is_constant
    ]
    travels_in_steps = {curve.interpolation for curve in travels} == {STEP}
    for target, values, before in _edits(character, clip, unedited):
        curve = authored.pop(target, None)
        is_refinable = is_native and not resample and clip.frames > 1
        if curve and is_refinable and original.kinds_of_key([curve], clip.fps):
            after, rough = (
                KeyCurve(seconds, rows, LINEAR, curve.turning) for rows in (values, before)
            )
            edited[target] = _with_detail(after, rough, curve, end)
        else:
            edited[target] = framed(values, target[1], character.lever(target), seconds)
            is_travel = target[1] == "translation"
            if (travels_in_steps and is_travel) or (curve and curve.interpolation == STEP):
                edited[target] = edited[target]._replace(interpolation=STEP)

    lost = list(clip.lost)
    if not is_native:
        animation = animation.with_curves(authored)
    carried = {id(curve) for curve in animation.curves}
    dropped = {t: c for t, c in source.animation.by_target().items() if id(c) not in carried}
    if not is_native:
        lost += _lost_in_moving(clip, list(dropped.values()), resample)
    if SCALES in lost and not any(path == "scale" for _, path in dropped):
        lost.remove(SCALES)  # its frames had no place for them, but its keys have
    if resample:
        animation = animation._replace(curves=[_on_frames(c, clip) for c in animation.curves])
    return KeyedAnimation(animation.with_curves(edited), source, tuple(lost))

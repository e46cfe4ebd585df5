"""Edits of keys, on any lane."""

import bisect
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from vrcanvas.document.tables import Change
from vrcanvas.engine.shots.curves import SMOOTH, WEIGHT, ChannelKey, KeyedChannel, Trait, with_keys
from vrcanvas.engine.shots.lanes import SLACK
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.records import CHANNELS

Values = Mapping[Trait, float]


class KeyAddress(NamedTuple):
    """Says which key is meant."""

    channel: int
    time: float


def _commit(mixer: Mixer, label: str, changes: Iterable[Change], group: object = None) -> None:
    channels = mixer.project.document[CHANNELS]
    if needed := [change for change in changes if change.value != channels.get(int(change.key))]:
        mixer.project.command(label, needed, group)
        mixer.casting.sync()


def _keyed(channel: KeyedChannel, time: float, value: float, ease: str) -> KeyedChannel:
    """A key that is there already keeps its ease and its tangents."""
    there = next((key for key in channel.keys if abs(key.time - time) < SLACK), None)
    key = there._replace(value=value) if there else ChannelKey(time, value, ease)
    return channel._replace(keys=with_keys(channel.keys, [key]))


def _poses_beside(times: Sequence[float], time: float) -> list[float]:
    before, after = bisect.bisect_left(times, time - SLACK), bisect.bisect_left(times, time + SLACK)
    return [*times[max(before - 1, 0) : before], *times[after : after + 1]]


def _held_still(channel: KeyedChannel, poses: Mapping[float, Values], ease: str) -> KeyedChannel:
    """With a key at each of those poses, of the value that it has there anyway."""
    for time, values in poses.items():
        channel = _keyed(channel, time, values[channel.trait], ease)
    return channel


def set_values(
    mixer: Mixer,
    lane: int,
    values: Values,
    time: float | None,
    *,
    usual: Values | None = None,
    whole: bool = True,
    ease: str = SMOOTH,
    group: object = None,
) -> None:
    """Key some of a lane's channels at a time; or with no time, set those that have no keys.

    A key leaves the poses on either side as they were, and a channel's first leaves them all: there
    it keeps what it had, or else its `usual` value, or else zero. If `whole`, every other channel
    is keyed too.
    """
    mixer.casting.sync()
    curves, changes = mixer.curves(lane), []
    if time is not None and whole and WEIGHT not in values:
        now = curves.values(time)
        now.pop(WEIGHT, None)
        values = now | dict(values)
    others = curves.times
    if time is not None and not whole:
        index = bisect.bisect_left(others, time)
        others = others[max(index - 1, 0) : index + 2]
    now_values = curves.values(time or 0.0)
    beside = {other: curves.values(other) for other in _poses_beside(curves.times, time or 0.0)}
    for trait, value in values.items():
        fresh = KeyedChannel(lane, trait, value=(usual or {}).get(trait, 0.0))
        channel = curves.channel(trait) or fresh
        if time is None:
            channel = channel._replace(value=float(value))
        else:
            if not channel.keys and trait != WEIGHT:
                held = tuple(ChannelKey(other, channel.value, ease) for other in others)
                channel = channel._replace(keys=held)
            elif trait != WEIGHT and abs(value - now_values[trait]) > SLACK:
                channel = _held_still(channel, beside, ease)
            channel = _keyed(channel, time, float(value), ease)
        changes.append(CHANNELS.change(curves.key_of.get(trait) or mixer.project.new_id(), channel))
    _commit(mixer, "change a value" if time is None else "set a key", changes, group)


def _by_channel(addresses: Iterable[KeyAddress]) -> dict[int, set[float]]:
    times = defaultdict(set)
    for channel, time in addresses:
        times[channel].add(time)
    return times


def existing(mixer: Mixer, addresses: Iterable[KeyAddress]) -> set[KeyAddress]:
    channels = mixer.project.document[CHANNELS]
    return {
        KeyAddress(number, key.time)
        for number, times in _by_channel(addresses).items()
        if number in channels
        for key in channels[number].keys
        if key.time in times
    }


class KeyEditing:
    """One change to some keys. However often it is applied, it is one undo step."""

    def __init__(self, mixer: Mixer, addresses: Iterable[KeyAddress], label: str) -> None:
        channels, self._mixer, self._label = mixer.project.document[CHANNELS], mixer, label
        self._times = _by_channel(existing(mixer, addresses))
        self._before = {number: channels[number] for number in self._times}
        self.group = object()

    def apply(self, change: Callable[[Trait, ChannelKey], ChannelKey | None]) -> set[KeyAddress]:
        """To each key as it first was. None deletes it. Returns where they now are.

        A key that lands on another takes its place.
        """
        changes, addresses = [], set()
        for number, channel in self._before.items():
            times = self._times[number]
            changed = (change(channel.trait, key) for key in channel.keys if key.time in times)
            moved = [key for key in changed if key]
            keys = with_keys([key for key in channel.keys if key.time not in times], moved)
            addresses |= {KeyAddress(number, key.time) for key in moved}
            changes.append(CHANNELS.change(number, self._with(channel, keys)))
        _commit(self._mixer, self._label, changes, self.group)
        return addresses

    def _with(self, channel: KeyedChannel, keys: tuple[ChannelKey, ...]) -> KeyedChannel | None:
        """Without its last key, a camera or a prop stays where that had it; all else lets go."""
        if keys:
            return channel._replace(keys=keys)
        is_placing = (
            not channel.trait.part and channel.trait != WEIGHT and "/" not in channel.trait.name
        )
        return channel._replace(keys=(), value=channel.keys[0].value) if is_placing else None

    def shift(
        self, seconds: float, rise: Callable[[Trait], float] = lambda _: 0.0
    ) -> set[KeyAddress]:
        """No key comes before zero."""
        earliest = min((time for times in self._times.values() for time in times), default=0.0)
        seconds = max(seconds, min(-earliest, 0.0))
        return self.apply(
            lambda trait, key: key._replace(time=key.time + seconds, value=key.value + rise(trait))
        )

    def abandon(self) -> None:
        self._mixer.project.abandon(self.group)


def delete_keys(mixer: Mixer, addresses: Iterable[KeyAddress]) -> None:
    KeyEditing(mixer, addresses, "delete keys").apply(lambda _, key: None)


def scale_keys(mixer: Mixer, addresses: Iterable[KeyAddress], factor: float) -> None:
    """A pose's from the motion beneath, and any other's from the first that is chosen."""
    origins: dict[Trait, float] = {}

    def scaled(trait: Trait, key: ChannelKey) -> ChannelKey:
        origin = origins.setdefault(trait, 0.0 if trait.part else key.value)
        slopes = key.slopes and (factor * key.slopes[0], factor * key.slopes[1])
        return key._replace(value=origin + factor * (key.value - origin), slopes=slopes)

    KeyEditing(mixer, addresses, "scale keys").apply(scaled)


def set_ease(mixer: Mixer, addresses: Iterable[KeyAddress], ease: str, flat: bool = False) -> None:
    """Their tangents become automatic, or else `flat`."""
    slopes = (0.0, 0.0) if flat else None
    editing = KeyEditing(mixer, addresses, "change keys' ease")
    editing.apply(lambda _, key: key._replace(ease=ease, slopes=slopes))


class CopiedKey(NamedTuple):
    """A key on a clipboard."""

    lane: int
    trait: Trait
    key: ChannelKey


def copies_of(mixer: Mixer, addresses: Collection[KeyAddress]) -> list[CopiedKey]:
    channels = mixer.project.document[CHANNELS]
    return [
        CopiedKey(channels[number].lane, channels[number].trait, key)
        for number, times in _by_channel(existing(mixer, addresses)).items()
        for key in channels[number].keys
        if key.time in times
    ]


def paste_keys(mixer: Mixer, copied: Sequence[CopiedKey], time: float) -> set[KeyAddress]:
    """The earliest goes at a time. Returns where they are."""
    first, by_channel = min(each.key.time for each in copied), defaultdict(list)
    for lane, trait, key in copied:
        by_channel[lane, trait].append(key._replace(time=key.time - first + time))
    changes, addresses = [], set()
    for (lane, trait), keys in by_channel.items():
        curves = mixer.curves(lane)
        channel = curves.channel(trait) or KeyedChannel(lane, trait)
        number = curves.key_of.get(trait) or mixer.project.new_id()
        changes.append(
            CHANNELS.change(number, channel._replace(keys=with_keys(channel.keys, keys)))
        )
        addresses |= {KeyAddress(number, key.time) for key in keys}
    _commit(mixer, "paste keys", changes)
    return addresses

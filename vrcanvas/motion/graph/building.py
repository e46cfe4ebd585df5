"""Join studied clips into a graph: cuts that look alike become one node, and dead ends go.

Gathering them round common poses is from Gleicher, Shin, Kovar and Jepsen's "Snap-Together Motion".
"""

import functools
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.files import unused
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip, concatenate
from vrcanvas.motion.graph import distance
from vrcanvas.motion.graph.graph import Action, Graph, Source, cycles, frames_in
from vrcanvas.motion.graph.study import Given, Study, study

# Each try has how far a cut may be from its node's pose, in heights; whether every moment may be
# a cut; and the share of all the motion that it must keep for the tries to end.
TRIES = (
    (0.035, False, 0.75),
    (0.05, False, 0.5),
    *((limit, True, 0.6) for limit in (0.05, 0.07, 0.1, 0.14, 0.18)),
)
LOOSE = 0.07  # a join from here on may be noticed
PROBE = 0.3  # seconds between the further cuts
SLACK = 7  # samples by which a cut may move to fit
CONTACT = 0.6  # the most that a foot's firmness may differ across a join
MERGED = 2.0  # seconds; a cut that joins nothing is dropped if it leaves an action no longer
BLOCK = 256  # cuts compared at a time, which bounds memory
ONLY_PATHS = "no join with the main graph (a path can still use a walk)"


class _Cuts(NamedTuple):
    """Every study's cuts, end to end."""

    owners: Array  # the study of each
    natural: Array  # whether it was one of that study's own
    choices: Array  # (cuts, 2 × SLACK + 1): the samples to which each could move
    apart: Array  # (cuts, cuts): from one where it is to another at its best
    best: Array  # (cuts, cuts): the column of `choices` for that


def _probed(own: Study) -> list[int]:
    """Its cuts, and more between them, so that a join can be found at any moment."""
    assert own.samples
    step = PROBE * own.samples.rate
    counts = [1 if own.fixed else max(int((b - a) / step), 1) for a, b in pairwise(own.cuts)]
    spans = zip(pairwise(own.cuts), counts, strict=True)
    return [a + (b - a) * i // count for (a, b), count in spans for i in range(count)] + [
        own.cuts[-1]
    ]


def _choices(own: Study, probing: bool) -> Array:
    cuts = np.array(_probed(own) if probing else own.cuts)
    room = np.pad(np.minimum(np.diff(cuts)[1:], np.diff(cuts)[:-1]) // 3, 1)[:, None]
    room = room * (not own.fixed)
    return cuts[:, None] + np.clip(np.arange(-SLACK, SLACK + 1), -room, room)


def _compared(studies: Sequence[Study], turning: bool, probing: bool) -> _Cuts:
    choices, parts, feet = [_choices(own, probing) for own in studies], [], []
    for own, moments in zip(studies, choices, strict=True):
        assert own.samples
        _, rate, points, weights, firm = own.samples
        parts.append(distance.clouds(points, weights, rate, moments.ravel()))
        feet.append(firm[moments.ravel()])
    every, firm = distance.Clouds(*map(np.concatenate, zip(*parts, strict=True))), np.vstack(feet)
    width = 2 * SLACK + 1
    count = len(firm) // width
    apart, best = np.empty((count, count), np.float32), np.empty((count, count), np.int8)
    for first in range(0, count, BLOCK):
        rows = np.arange(first, min(first + BLOCK, count)) * width + SLACK
        block = distance.distances(every.rows(rows), every, turning)
        for foot in firm.T:
            block[np.abs(foot[rows, None] - foot) > CONTACT] = np.inf
        block = block.reshape(len(rows), count, width)
        apart[first : first + BLOCK], best[first : first + BLOCK] = block.min(2), block.argmin(2)
    owners = np.repeat(np.arange(len(studies)), list(map(len, choices)))
    natural = [np.isin(at[:, SLACK], own.cuts) for own, at in zip(studies, choices, strict=True)]
    return _Cuts(owners, np.concatenate(natural), np.vstack(choices), apart, best)


def _gathered(cuts: _Cuts, tolerance: float) -> tuple[Array, Array]:
    """Each cut's node and its sample. The pose that most are near becomes a node first."""
    near = cuts.apart < tolerance
    np.fill_diagonal(near, True)
    nodes, samples = np.full(len(near), -1), cuts.choices[:, SLACK].copy()
    counts = near.sum(axis=1)
    while counts.max() > 1:
        hub = int(counts.argmax())
        members = np.flatnonzero(near[hub] & (nodes < 0))
        others = members[members != hub]
        nodes[members], samples[others] = hub, cuts.choices[others, cuts.best[hub, others]]
        counts -= near[:, members].sum(axis=1)
        counts[members] = 0
    return np.where(nodes < 0, np.arange(len(near)), nodes), samples


def _actions(studies: Sequence[Study], cuts: _Cuts, tolerance: float) -> list[Action]:
    """Each is named for its study. Its frames are that study's own."""
    nodes, samples = _gathered(cuts, tolerance)
    sizes, found = np.bincount(nodes), []
    for index, own in enumerate(studies):
        assert own.samples
        rows = np.flatnonzero(cuts.owners == index).tolist()
        kept = rows[:1]
        for row, following in pairwise(rows[1:]):
            merged = (samples[following] - samples[kept[-1]]) / own.samples.rate
            # Merged with a dead end, an action would be lost with it.
            safe = len(kept) > 1 and following != rows[-1]
            joins = sizes[nodes[row]] > 1
            if not cuts.natural[row]:  # a slow pose is near itself a moment later
                joins &= nodes[row] != nodes[kept[-1]] or merged > MERGED
            if own.fixed or joins or (cuts.natural[row] and (merged > MERGED or not safe)):
                kept.append(row)
        stops = [(int(own.samples.frames[samples[r]]), int(nodes[r])) for r in (*kept, rows[-1])]
        for number, ((first, start), (last, end)) in enumerate(pairwise(stops), start=1):
            name = own.source.name + f" {number}" * (len(stops) > 2)
            found.append(Action(name, index, first, last, start, end))
    return found


def _why_not(own: list[Action], every: list[Action], kept: list[Action], spare: bool) -> str:
    def reached(forwards: bool) -> bool:
        links = [(a.start, a.end) if forwards else (a.end, a.start) for a in every]
        nodes, count = {action.start for action in kept}, 0
        while count != len(nodes):
            count = len(nodes)
            nodes |= {end for start, end in links if start in nodes}
        return any((action.start if forwards else action.end) in nodes for action in own)

    if spare:
        return ONLY_PATHS
    if reached(forwards=True):
        return "a dead end, from which no other clip carries on"
    if reached(forwards=False):
        return "no other clip leads into it"
    return "no pose and footing in common with the others"


def assembled(
    sources: Sequence[Source],
    clips: Sequence[Clip],
    actions: Sequence[Action],
    notes: Sequence[str],
    joints: tuple[int, ...] = (),
) -> Graph:
    """The first sources are those of `clips`. The actions count their own clips' frames."""
    firsts = np.cumsum([0] + [clip.frames for clip in clips]).tolist()
    names: set[str] = set()
    placed = []
    for own in actions:
        names.add(name := unused(own.name, names))
        by = firsts[own.source]
        placed.append(own._replace(name=name, first=own.first + by, last=own.last + by))
    kept, *others = cycles(placed)
    spare = [action for cycle in others for action in cycle]
    used, spared = ({action.source for action in own} for own in (kept, spare))
    told = list(sources)
    for index, (first, after) in enumerate(pairwise(firsts)):
        mine, why = [action for action in placed if action.source == index], ""
        if index not in used:
            why = _why_not(mine, placed, kept, index in spared and not joints)
        told[index] = told[index]._replace(first=first, last=after - 1, left_out=why)
    whole = concatenate(list(clips))
    return Graph(whole, tuple(told), tuple(kept), tuple(spare), joints, tuple(notes))


def link(studies: Sequence[Study], joints: tuple[int, ...] = (), tolerance: float = 0.0) -> Graph:
    """`tolerance` is in metres; with none, it is the least at which most of the motion joins."""
    usable = [own for own in studies if own.clip]
    clips = [own.clip for own in usable if own.clip]
    if not usable:
        why = f": {studies[0].source.name}: {studies[0].source.left_out}" if studies else ""
        raise UserError(f"no clip can make a graph{why}; choose clips that move")
    size, notes, tried = max(clips[0].skeleton.size, 1e-6), [], []
    compared = functools.cache(functools.partial(_compared, usable, not joints))
    given = [(tolerance / size, probing, 0.5) for probing in (False, True)]
    for limit, probing, enough in given if tolerance else TRIES:
        actions = _actions(usable, compared(probing), limit)
        kept = next(iter(cycles(actions)), [])
        share = frames_in(kept) / frames_in(actions)
        choices = min(len(kept) - len({action.start for action in kept}), 3)
        tried.append((share + 0.1 * choices - 2 * limit + 9 * bool(kept), share, limit, actions))
        if share >= enough and choices >= (3 if probing else min(len(actions) - 1, 1)):
            tried = tried[-1:]
            break
    _, share, limit, actions = max(tried, key=lambda entry: entry[0])
    if not share:
        longest = max(range(len(clips)), key=lambda index: clips[index].frames)
        mine = [index for index, action in enumerate(actions) if action.source == longest]
        actions[mine[-1]] = actions[mine[-1]]._replace(end=actions[mine[0]].start)
        notes.append(
            f"These clips never connect, so {usable[longest].source.name} is looped by force. "
            "Add clips that share a pose, or join them on the canvas."
        )
    elif limit >= LOOSE and not tolerance:
        notes.append(f"Few poses here are alike, so joins blend over up to {limit * size:.2f} m.")
    if len({own.source.key for own in usable}) == 1:
        notes.append(
            f"{usable[0].source.name} is the only clip, so all that can be done is to rearrange it."
        )
    sources = []
    for index, own in enumerate(usable):
        inner = [action.first for action in actions if action.source == index][1:]
        seconds = tuple(round(own.skipped + at / clips[index].fps, 4) for at in inner)
        sources.append(own.source._replace(cuts=seconds))
    sources += [own.source for own in studies if not own.clip]
    return assembled(sources, clips, actions, notes, joints)


def build(clips: Sequence[Clip], mirrored: bool = False) -> Graph:
    """On the first clip's skeleton."""
    givens = [Given(key, clip) for key, clip in enumerate(clips)]
    return link([own for given in givens for own in study(given, clips[0], mirrored)])


def drawn(curves: Sequence[tuple[int, Clip, int, int, float]]) -> Graph:
    """A graph whose joins are given: each curve's key, clip, start, end and chance.

    A dead end leads back to where the first curve of its piece starts.
    """
    studies = [study(Given(key, clip, ()), curves[0][1], False)[0] for key, clip, *_ in curves]
    usable = [(own, curve) for own, curve in zip(studies, curves, strict=True) if own.clip]
    if not usable:
        raise UserError("no curve on the canvas is long enough to guide; draw some motions")
    clips = [own.clip for own, _ in usable if own.clip]
    actions = [
        Action(own.source.name, index, 0, clips[index].frames - 1, *curve[2:])
        for index, (own, curve) in enumerate(usable)
    ]
    homes: dict[int, int] = {}
    ends = Counter(action.end for action in actions)
    for origin in sorted(actions, key=lambda action: action.start in ends):
        waiting = [origin.start]
        while waiting:
            if (node := waiting.pop()) not in homes:
                homes[node] = origin.start
                waiting += [action.end for action in actions if action.start == node]
    starts = {action.start for action in actions}
    dead = [action.name for action in actions if action.end not in starts]
    actions = [a if a.end in starts else a._replace(end=homes[a.end]) for a in actions]
    notes = [f"Nothing follows {', '.join(dead)}, so the start does."] * bool(dead)
    sources = [own.source for own, _ in usable] + [own.source for own in studies if not own.clip]
    return assembled(sources, clips, actions, notes)

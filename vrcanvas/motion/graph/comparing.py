"""Which cuts look alike, and the nodes into which they gather."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.graph import distance
from vrcanvas.motion.graph.study import Study

PROBE = 0.3  # seconds between the further cuts
SLACK = 7  # samples by which a cut may move to fit
CONTACT = 0.6  # the most that a foot's firmness may differ across a join
# Every cut is compared with the hubs: the cuts whose poses may become nodes. A pose that is worth a
# node recurs, so a sample of a long capture's cuts finds it, at a cost in step with its length.
MOST_HUBS = 1536
BLOCK = 64  # cuts compared with the hubs at a time, which bounds memory


class Cuts(NamedTuple):
    """Every study's cuts, end to end."""

    firsts: list[int]  # where each study's begin, and the last one's end
    natural: Array  # whether each was one of its study's own
    choices: Array  # (cuts, 2 × SLACK + 1): the samples to which each could move
    hubs: Array  # the cuts that may become nodes
    apart: Array  # (cuts, hubs): from a cut at its best to a hub where it is
    best: Array  # (cuts, hubs): the column of `choices` for that


def _probed(study: Study) -> list[int]:
    """Its cuts, and more between them, so that a join can be found at any moment."""
    assert study.samples
    found = []
    for start, end in pairwise(study.cuts):
        count = 1 if study.fixed else max(int((end - start) / (PROBE * study.samples.rate)), 1)
        found += [start + (end - start) * part // count for part in range(count)]
    return [*found, study.cuts[-1]]


def _choices(study: Study, probing: bool) -> Array:
    cuts = np.array(_probed(study) if probing else study.cuts)
    room = np.pad(np.minimum(np.diff(cuts)[1:], np.diff(cuts)[:-1]) // 3, 1)[:, None]
    if study.fixed:
        room[:] = 0
    return cuts[:, None] + np.clip(np.arange(-SLACK, SLACK + 1), -room, room)


def _poses(
    studies: Sequence[Study], owners: Array, moments: Array
) -> tuple[distance.Clouds, Array]:
    """The clouds and the feet's firmness at `moments`, which has a row for each of `owners`."""
    parts, feet = [], []
    for owner in np.unique(owners):
        samples, chosen = studies[owner].samples, moments[owners == owner].ravel()
        assert samples
        parts.append(distance.clouds(samples.points, samples.weights, samples.rate, chosen))
        feet.append(samples.firm[chosen])
    return distance.Clouds(*map(np.concatenate, zip(*parts, strict=True))), np.vstack(feet)


def compared(studies: Sequence[Study], turning: bool, probing: bool) -> Cuts:
    each = [_choices(study, probing) for study in studies]
    natural = [np.isin(at[:, SLACK], study.cuts) for study, at in zip(studies, each, strict=True)]
    counts, choices = list(map(len, each)), np.vstack(each)
    owners = np.repeat(np.arange(len(studies)), counts)
    # At random, since even steps could keep time with a gait and meet only one of its feet.
    hubs = np.sort(np.random.default_rng(0).permutation(len(choices))[:MOST_HUBS])
    hub_clouds, hub_feet = _poses(studies, owners[hubs], choices[hubs, SLACK])

    apart = np.empty((len(choices), len(hubs)), np.float32)
    best = np.empty(apart.shape, np.int8)
    for first in range(0, len(choices), BLOCK):
        rows = slice(first, first + BLOCK)
        clouds, feet = _poses(studies, owners[rows], choices[rows])
        _keep_best(
            distance.distances(clouds, hub_clouds, turning), feet, hub_feet, apart[rows], best[rows]
        )
    firsts = np.cumsum([0, *counts]).tolist()
    return Cuts(firsts, np.concatenate(natural), choices, hubs, apart, best)


@kernel
def _keep_best(distances: Array, feet: Array, hub_feet: Array, apart: Array, best: Array) -> None:
    """Of each cut's choices, the nearest to each hub among those whose footing agrees with it.

    `distances` is (cuts × choices, hubs), and `feet` (cuts × choices, feet).
    """
    choices = len(distances) // len(apart)
    apart[:], best[:] = np.inf, 0
    for row in range(len(distances)):
        cut, choice = divmod(row, choices)
        for hub in range(len(hub_feet)):
            if distances[row, hub] < apart[cut, hub]:
                agrees = True
                for foot in range(feet.shape[1]):
                    agrees = agrees and abs(feet[row, foot] - hub_feet[hub, foot]) <= CONTACT
                if agrees:
                    apart[cut, hub], best[cut, hub] = distances[row, hub], choice


def gathered(cuts: Cuts, tolerance: float) -> tuple[Array, Array]:
    """Each cut's node and its sample. The pose that most are near becomes a node first."""
    near = cuts.apart < tolerance
    near[cuts.hubs, np.arange(len(cuts.hubs))] = True
    nodes, samples = np.full(len(near), -1), cuts.choices[:, SLACK].copy()
    counts = near.sum(axis=0)
    while counts.max() > 1:
        column = int(counts.argmax())
        hub = cuts.hubs[column]
        members = np.flatnonzero(near[:, column] & (nodes < 0))
        others = members[members != hub]
        nodes[members], samples[others] = hub, cuts.choices[others, cuts.best[others, column]]
        counts -= near[members].sum(axis=0)
        counts[nodes[cuts.hubs] >= 0] = 0
    return np.where(nodes < 0, np.arange(len(near)), nodes), samples

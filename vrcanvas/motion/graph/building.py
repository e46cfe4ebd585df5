"""Join studied clips into a graph: cuts that look alike become one node, and dead ends go.

Gathering them round common poses is from Gleicher, Shin, Kovar and Jepsen's "Snap-Together Motion".
"""

import functools
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.files import unused
from vrcanvas.motion.clip import Clip, concatenate
from vrcanvas.motion.graph import comparing, distance
from vrcanvas.motion.graph.graph import Graph, GraphAction, SourceClip, cycles, frames_in
from vrcanvas.motion.graph.study import Given, Study, study

# Each try has how far a cut may be from its node's pose, in heights; whether every moment may be
# a cut; and the share of all the motion that it must keep for the tries to end.
TRIES = (
    (0.035, False, 0.75),
    (0.05, False, 0.5),
    *((limit, True, 0.6) for limit in (0.05, 0.07, 0.1, 0.14, 0.18)),
)
LOOSE = 0.07  # a join from here on may be noticed
BLENDABLE = 0.3  # and a stride is not blended with a pose that is farther off than this
MERGED = 2.0  # seconds; a cut that joins nothing is dropped if it leaves an action no longer
ONLY_PATHS = "no join with the main graph (a path can still use a walk)"


def _actions(studies: Sequence[Study], cuts: comparing.Cuts, tolerance: float) -> list[GraphAction]:
    """Each is named for its study. Its frames are that study's own."""
    nodes, samples = comparing.gathered(cuts, tolerance)
    for index, studied in enumerate(studies):
        if studied.closed:
            first, last = cuts.firsts[index], cuts.firsts[index + 1] - 1
            nodes[nodes == nodes[last]] = nodes[first]
    sizes, found = np.bincount(nodes), []
    for index, studied in enumerate(studies):
        assert studied.samples
        frames, rate = studied.samples.frames, studied.samples.rate
        rows = range(cuts.firsts[index], cuts.firsts[index + 1])
        kept = [rows[0]]
        for row, following in pairwise(rows[1:]):
            merged = (samples[following] - samples[kept[-1]]) / rate
            # Merged with a dead end, an action would be lost with it.
            safe = len(kept) > 1 and following != rows[-1]
            joins = sizes[nodes[row]] > 1
            if not cuts.natural[row]:  # a slow pose is near itself a moment later
                joins = joins and (nodes[row] != nodes[kept[-1]] or merged > MERGED)
            if studied.fixed or joins or (cuts.natural[row] and (merged > MERGED or not safe)):
                kept.append(row)
        stops = [(int(frames[samples[row]]), int(nodes[row])) for row in (*kept, rows[-1])]
        for number, ((first, start), (last, end)) in enumerate(pairwise(stops), start=1):
            name = f"{studied.source.name} {number}" if len(stops) > 2 else studied.source.name
            found.append(GraphAction(name, index, first, last, start, end))
    return found


def _with_strides_joined(studies: Sequence[Study], actions: list[GraphAction]) -> list[GraphAction]:
    """A game's walks and runs never pass through a pose of its other clips, but are made to be
    blended with them. Each that stands apart is joined at its nearest pose to the busiest node.
    """
    kept, *others = cycles(actions) or [[]]
    if not (others and any(studied.closed for studied in studies)):
        return actions

    def cloud(action: GraphAction) -> distance.Clouds:
        samples = studies[action.source].samples
        assert samples
        moment = np.searchsorted(samples.frames, [action.first])
        pose = samples.points[moment.repeat(2)]  # held, so that its speed does not count
        return distance.clouds(pose, samples.weights, 1.0, np.zeros(1, int))

    busiest = Counter(action.start for action in kept).most_common(1)[0][0]
    hub = next(action for action in kept if action.start == busiest)
    joined = {}
    for cycle in others:
        if any(studies[action.source].closed for action in (hub, *cycle)):
            apart = [distance.distances(cloud(action), cloud(hub)).item() for action in cycle]
            if min(apart) < BLENDABLE:
                joined[cycle[int(np.argmin(apart))].start] = busiest
    return [
        action._replace(
            start=joined.get(action.start, action.start), end=joined.get(action.end, action.end)
        )
        for action in actions
    ]


def _by_source(actions: Sequence[GraphAction]) -> defaultdict[int, list[GraphAction]]:
    found = defaultdict(list)
    for action in actions:
        found[action.source].append(action)
    return found


def _reached(nodes: set[int], links: list[tuple[int, int]]) -> set[int]:
    """These nodes, and all that the links lead to from them."""
    leading = defaultdict(list)
    for start, end in links:
        leading[start].append(end)
    found, waiting = set(nodes), list(nodes)
    while waiting:
        new = set(leading[waiting.pop()]) - found
        found |= new
        waiting += new
    return found


def _why_not(actions: list[GraphAction], after_graph: set[int], before_graph: set[int]) -> str:
    """For one source's actions. The sets are the nodes that the graph leads to, and comes from."""
    if any(action.start in after_graph for action in actions):
        return "a dead end, from which no other clip carries on"
    if any(action.end in before_graph for action in actions):
        return "no other clip leads into it"
    return "no pose and footing in common with the others"


def assembled(
    sources: Sequence[SourceClip],
    clips: Sequence[Clip],
    actions: Sequence[GraphAction],
    notes: Sequence[str],
    joints: tuple[int, ...] = (),
) -> Graph:
    """The first sources are those of `clips`. The actions count their own clips' frames."""
    firsts = np.cumsum([0] + [clip.frames for clip in clips]).tolist()
    names: set[str] = set()
    placed = []
    for action in actions:
        names.add(name := unused(action.name, names))
        by = firsts[action.source]
        placed.append(action._replace(name=name, first=action.first + by, last=action.last + by))
    kept, *others = cycles(placed)
    spare = [action for cycle in others for action in cycle]
    used, spared = ({action.source for action in group} for group in (kept, spare))
    nodes, by_source = {action.start for action in kept}, _by_source(placed)
    after_graph = _reached(nodes, [(action.start, action.end) for action in placed])
    before_graph = _reached(nodes, [(action.end, action.start) for action in placed])
    told = list(sources)
    for index, (first, after) in enumerate(pairwise(firsts)):
        if index in used:
            why = ""
        elif index in spared and not joints:
            why = ONLY_PATHS
        else:
            why = _why_not(by_source[index], after_graph, before_graph)
        told[index] = told[index]._replace(first=first, last=after - 1, left_out=why)
    whole = concatenate(list(clips))
    return Graph(whole, tuple(told), tuple(kept), tuple(spare), joints, tuple(notes))


def link(studies: Sequence[Study], joints: tuple[int, ...] = (), tolerance: float = 0.0) -> Graph:
    """`tolerance` is in metres; with none, it is the least at which most of the motion joins."""
    usable = [studied for studied in studies if studied.clip]
    clips = [studied.clip for studied in usable if studied.clip]
    if not usable:
        why = f": {studies[0].source.name}: {studies[0].source.left_out}" if studies else ""
        raise UserError(f"no clip can make a graph{why}; choose clips that move")
    size, notes, tried = max(clips[0].skeleton.size, 1e-6), [], []
    compared = functools.cache(functools.partial(comparing.compared, usable, not joints))
    given = [(tolerance / size, probing, 0.5) for probing in (False, True)]
    for limit, probing, enough in given if tolerance else TRIES:
        actions = _actions(usable, compared(probing), limit)
        kept = next(iter(cycles(actions)), [])
        share = frames_in(kept) / frames_in(actions)
        choices = min(len(kept) - len({action.start for action in kept}), 3)
        score = share + 0.1 * choices - 2 * limit
        if kept:
            score += 9  # any graph with a cycle beats every one without
        tried.append((score, share, limit, actions))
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
    actions = _with_strides_joined(usable, actions)
    if len({studied.source.key for studied in usable}) == 1:
        notes.append(
            f"{usable[0].source.name} is the only clip, so all that can be done is to rearrange it."
        )
    sources, by_source = [], _by_source(actions)
    for index, studied in enumerate(usable):
        inner = [action.first for action in by_source[index][1:]]
        seconds = tuple(round(studied.skipped + at / clips[index].fps, 4) for at in inner)
        sources.append(studied.source._replace(cuts=seconds))
    sources += [studied.source for studied in studies if not studied.clip]
    return assembled(sources, clips, actions, notes, joints)


def build(clips: Sequence[Clip], mirrored: bool = False) -> Graph:
    """On the first clip's skeleton."""
    givens = [Given(key, clip) for key, clip in enumerate(clips)]
    return link([studied for given in givens for studied in study(given, clips[0], mirrored)])


def drawn(curves: Sequence[tuple[int, Clip, int, int, float]]) -> Graph:
    """A graph whose joins are given: each curve's key, clip, start, end and chance.

    A dead end leads back to where the first curve of its piece starts.
    """
    studies = [study(Given(key, clip, ()), curves[0][1], False)[0] for key, clip, *_ in curves]
    usable = [
        (studied, curve) for studied, curve in zip(studies, curves, strict=True) if studied.clip
    ]
    if not usable:
        raise UserError("no curve on the canvas is long enough to guide; draw some motions")
    clips = [studied.clip for studied, _ in usable if studied.clip]
    actions = [
        GraphAction(studied.source.name, index, 0, clips[index].frames - 1, *curve[2:])
        for index, (studied, curve) in enumerate(usable)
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
    notes = [f"Nothing follows {', '.join(dead)}, so the start does."] if dead else []
    sources = [studied.source for studied, _ in usable] + [
        studied.source for studied in studies if not studied.clip
    ]
    return assembled(sources, clips, actions, notes)

"""The guide's records as JSON. Decoding raises ValueError for a damaged one."""

from typing import Any

from vrcanvas.instruments.guide.recipe import KINDS, BuiltGraph, Named, Recipe, Rule, Step
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.graph.graph import Graph, GraphAction, SourceClip, cycles

TABLES = ("recipes", "rules", "steps")


def _named(pair: Any) -> Named:
    return int(pair[0]), str(pair[1])


def _seconds(values: Any) -> tuple[float, ...]:
    if not all(0 <= value < 1e6 for value in values):
        raise ValueError("a cut is out of range")
    return tuple(map(float, values))


def split(_: str, value: Any) -> tuple[Any, dict[str, Array]]:
    return value._asdict(), {}


def join(table: str, fields: Any, _: object = None) -> Any:
    if table == "steps":
        path = tuple((float(x), float(y)) for x, y in fields["path"])
        return Step(tuple(map(_named, fields["actions"])), path)
    if table == "rules":
        if fields["kind"] not in KINDS:
            raise ValueError("its kind is unknown")
        return Rule(fields["kind"], _named(fields["first"]), _named(fields["second"]))
    return Recipe(
        str(fields["name"]),
        tuple(map(int, fields["clips"])),
        tuple(map(str, fields["joints"])),
        bool(fields["mirrored"]),
        float(fields["tolerance"]),
        tuple((int(key), _seconds(cuts)) for key, cuts in fields["cuts"]),
    )


def split_graph(built: BuiltGraph) -> dict[str, Any]:
    """All but its clip."""
    graph = built.graph
    rows = {
        name: [row._asdict() for row in getattr(graph, name)]
        for name in ("sources", "actions", "spare")
    }
    return {"recipe": built.recipe._asdict(), "part": graph.joints, "notes": graph.notes, **rows}


def _action(row: Any) -> GraphAction:
    source, first, last, start, end = (int(row[name]) for name in GraphAction._fields[1:6])
    return GraphAction(
        str(row["name"]), source, first, last, start, end, max(float(row["chance"]), 0)
    )


def join_graph(fields: Any, clip: Clip) -> BuiltGraph:
    """Kernels do not check their indices, so every frame and joint is checked here."""
    sources = tuple(
        SourceClip(**row | {"cuts": _seconds(row["cuts"])}) for row in fields["sources"]
    )
    actions, spare = (tuple(map(_action, fields[kind])) for kind in ("actions", "spare"))
    joints = tuple(map(int, fields["part"]))
    if not (
        all(
            0 <= a.first < a.last < clip.frames and 0 <= a.source < len(sources)
            for a in actions + spare
        )
        and all(0 < joint < len(clip.skeleton.names) for joint in joints)
        and cycles(actions) == [list(actions)]
    ):
        raise ValueError("its actions do not fit its clip")
    graph = Graph(clip, sources, actions, spare, joints, tuple(map(str, fields["notes"])))
    return BuiltGraph(join("recipes", fields["recipe"]), graph)

"""Find modules that import each other in a circle: python -m tools.cycles [PACKAGE]

Every import statement counts, those under `TYPE_CHECKING` and those inside functions too.
"""

import argparse
from itertools import pairwise

import grimp


def cycles(graph: grimp.ImportGraph) -> list[list[str]]:
    """The groups of modules in which each imports all the others, however indirectly."""
    groups: list[list[str]] = []
    for module in sorted(graph.modules):
        if any(module in group for group in groups):
            continue
        others = graph.find_upstream_modules(module) & graph.find_downstream_modules(module)
        if others:
            groups.append(sorted({module, *others}))
    return groups


def shortest_circle(graph: grimp.ImportGraph, group: list[str]) -> tuple[str, ...]:
    """A chain of imports within a group, which ends at the module where it began."""
    circles = [
        (module, *way_back)
        for module in group
        for imported in sorted(graph.find_modules_directly_imported_by(module))
        if (way_back := graph.find_shortest_chain(imported, module))
    ]
    return min(circles, key=len)


def describe(graph: grimp.ImportGraph, group: list[str]) -> str:
    lines = [f"These {len(group)} modules form an import cycle:"]
    lines += [f"  {module}" for module in group]
    lines.append("Its shortest circle is:")
    for importer, imported in pairwise(shortest_circle(graph, group)):
        details = graph.get_import_details(importer=importer, imported=imported)
        line_number = min(detail["line_number"] for detail in details)
        lines.append(f"  {importer}, line {line_number}, imports {imported}")
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description="Fails if a package has an import cycle.")
    parser.add_argument("package", nargs="?", default="vrcanvas")
    package = parser.parse_args().package
    graph = grimp.build_graph(package, exclude_type_checking_imports=False, cache_dir=None)
    groups = cycles(graph)
    for group in groups:
        print(describe(graph, group), end="\n\n")
    print(f"Import cycles among {len(graph.modules)} modules: {len(groups)}")
    return 1 if groups else 0


if __name__ == "__main__":
    raise SystemExit(main())

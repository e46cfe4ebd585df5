"""An FBX file's objects, their properties, and the connections between them."""

from __future__ import annotations

from typing import Any

from vrcanvas.formats.fbx import binary, text
from vrcanvas.formats.fbx.elements import Element
from vrcanvas.formats.fbx.limits import LARGEST_NUMBER, FbxError

Properties = dict[str, list[Any]]
Triple = tuple[float, float, float]

# For each version's table, how many strings come before a property's values.
_PROPERTY_TABLES = {"Properties70": 4, "Properties60": 3}
_TICKS_IN_A_SECOND, _NEWER_TICKS_IN_A_SECOND = 46_186_158_000, 141_120_000
_OLDER_TICKS = 127  # as TCDefinition


def _properties(element: Element) -> Properties:
    for table in element.children():
        if labels := _PROPERTY_TABLES.get(table.name):
            return {str(row[0]): row[labels:] for row in table.rows() if row}
    return {}


class FbxObject:
    """A node, a mesh, a material, a curve or the like.

    A connection leads from a *source* to a *target*, or to one of the target's properties:
    from a child to its parent, from a mesh to its node, from a texture to a material's colour.
    """

    __slots__ = ("_stated", "_template", "element", "kind", "name", "sources", "subtype", "targets")

    def __init__(
        self, element: Element, name: str, subtype: str, template: FbxObject | None
    ) -> None:
        """`template` has the properties of its kind, for those that it does not state."""
        self.element, self.name = element, name
        self.kind, self.subtype = element.name, subtype  # such as Model and LimbNode
        self._template = template
        self._stated: Properties | None = None
        self.sources: list[tuple[FbxObject, str]] = []  # with the property, or ""
        self.targets: list[tuple[FbxObject, str]] = []

    def stated(self) -> Properties:
        """The properties that it does not leave to its template."""
        if self._stated is None:
            self._stated = _properties(self.element)
        return self._stated

    def property(self, name: str) -> list[Any]:
        """Its values, or none."""
        return self.stated().get(name) or (self._template.property(name) if self._template else [])

    def _check(self, name: str, values: list[Any], count: int) -> None:
        for value in values:
            if isinstance(value, str) or not abs(value) < LARGEST_NUMBER:
                raise FbxError(f"the {name} of '{self.name}' is {value!r:.20}, not a usable number")
        if len(values) != count:
            raise FbxError(f"the {name} of '{self.name}' has {len(values)} numbers, not {count}")

    def number(self, name: str, default: float) -> float:
        values = self.property(name) or [default]
        self._check(name, values, 1)
        return values[0]

    def triple(self, name: str, default: float = 0.0) -> Triple:
        values = self.property(name) or [default] * 3
        self._check(name, values, 3)
        return values[0], values[1], values[2]

    def triples(self, defaults: dict[str, Triple]) -> dict[str, Triple]:
        """Several at once. `defaults` stand for those that it does not state itself."""
        return defaults | {name: self.triple(name) for name in defaults.keys() & self.stated()}

    def inputs(self, kind: str, subtype: str | None = None) -> list[FbxObject]:
        """Its sources of one kind, in the file's order."""
        return [
            source
            for source, _ in self.sources
            if source.kind == kind and subtype in (None, source.subtype)
        ]


class FbxFile:
    """All the objects of a file, connected."""

    def __init__(self, data: bytes) -> None:
        if not data or data.isspace():
            raise FbxError("it is empty", "export or copy it again")
        self.root, self.version = (binary if data.startswith(binary.SIGNATURE) else text).parse(
            data
        )
        self.is_legacy = self.version < 7000  # its objects go by name, and takes hold the keys
        listing, connections = self.root.find("Objects"), self.root.find("Connections")
        if listing is None or connections is None:
            raise FbxError("it is cut short, or holds no scene")
        self.templates = {
            definition.values()[0]: FbxObject(template, "a template", "", None)
            for definition in self.root.within("Definitions")
            for template in definition.all("PropertyTemplate")[:1]
        }
        self.by_id = self._objects(listing)
        self._connect(connections)
        settings = self.root.find("GlobalSettings") or listing.find("GlobalSettings") or self.root
        self.settings = FbxObject(settings, "the scene", "", None)
        header = self.root.find("FBXHeaderExtension") or self.root
        self.is_from_blender = "Blender" in str(header.value("Creator", ""))
        flags = header.find("OtherFlags")
        ticks = flags.value("TCDefinition", _OLDER_TICKS) if flags else _OLDER_TICKS
        has_newer_ticks = ticks != _OLDER_TICKS and header.value("FBXHeaderVersion", 0) >= 1004
        self.ticks_in_a_second = _NEWER_TICKS_IN_A_SECOND if has_newer_ticks else _TICKS_IN_A_SECOND

    def _objects(self, listing: Element) -> dict[Any, FbxObject]:
        found: dict[Any, FbxObject] = {}
        for element in listing.children():
            values = element.values()
            labels = values if self.is_legacy else values[1:]
            if len(labels) >= 2 and values[0] not in found:
                name = str(labels[0]).split("::", 1)[-1]
                template = self.templates.get(element.name)
                found[values[0]] = FbxObject(element, name, str(labels[-1]), template)
        return found

    def _connect(self, connections: Element) -> None:
        for values in dict.fromkeys(map(tuple, connections.rows())):
            if len(values) < 3 or values[0] not in ("OO", "OP"):
                continue
            source, target = self.by_id.get(values[1]), self.by_id.get(values[2])
            if source and target:
                name = str(values[3]) if len(values) > 3 else ""
                target.sources.append((source, name))
                source.targets.append((target, name))

    def all(self, kind: str) -> list[FbxObject]:
        return [found for found in self.by_id.values() if found.kind == kind]

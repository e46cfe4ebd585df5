"""An FBX file's objects, their properties, and the connections between them."""

from __future__ import annotations

from functools import cached_property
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
    found = {}
    for table, labels in _PROPERTY_TABLES.items():
        for row in element.within(table):
            if values := row.values():
                found[str(values[0])] = values[labels:]
    return found


class FbxObject:
    """A node, a mesh, a material, a curve or the like.

    A connection leads from a *source* to a *target*, or to one of the target's properties:
    from a child to its parent, from a mesh to its node, from a texture to a material's colour.
    """

    def __init__(self, element: Element, name: str, subtype: str, template: Properties) -> None:
        self.element, self.name = element, name
        self.kind, self.subtype = element.name, subtype  # such as Model and LimbNode
        self._template = template
        self.sources: list[tuple[FbxObject, str]] = []  # with the property, or ""
        self.targets: list[tuple[FbxObject, str]] = []

    @cached_property
    def stated(self) -> Properties:
        """The properties that it does not leave to its kind's template."""
        return _properties(self.element)

    def property(self, name: str) -> list[Any]:
        return self.stated.get(name) or self._template.get(name) or []

    def _numbers(self, name: str, count: int) -> list[float]:
        values = self.property(name)
        for value in values:
            if isinstance(value, str | bytes) or not abs(value) < LARGEST_NUMBER:
                raise FbxError(f"the {name} of '{self.name}' is {value!r:.20}, not a usable number")
        if values and len(values) != count:
            raise FbxError(f"the {name} of '{self.name}' has {len(values)} numbers, not {count}")
        return values

    def number(self, name: str, default: float) -> float:
        return next(iter(self._numbers(name, 1)), default)

    def triple(self, name: str, default: float = 0.0) -> Triple:
        x, y, z = self._numbers(name, 3) or (default, default, default)
        return x, y, z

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
        if not data.strip():
            raise FbxError("it is empty", "export or copy it again")
        self.root, self.version = (binary if data.startswith(binary.MAGIC) else text).parse(data)
        self.is_legacy = self.version < 7000  # its objects go by name, and takes hold the keys
        listing = self.root.find("Objects")
        if listing is None or self.root.find("Connections") is None:
            raise FbxError("it is cut short, or holds no scene")
        self.by_id = self._objects(listing)
        self._connect()
        settings = self.root.find("GlobalSettings") or listing.find("GlobalSettings") or self.root
        self.settings = FbxObject(settings, "the scene", "", {})
        header = self.root.find("FBXHeaderExtension") or self.root
        self.creator = str(header.value("Creator", ""))
        flags = header.find("OtherFlags")
        ticks = flags.value("TCDefinition", _OLDER_TICKS) if flags else _OLDER_TICKS
        has_newer_ticks = ticks != _OLDER_TICKS and header.value("FBXHeaderVersion", 0) >= 1004
        self.ticks_in_a_second = _NEWER_TICKS_IN_A_SECOND if has_newer_ticks else _TICKS_IN_A_SECOND

    def _objects(self, listing: Element) -> dict[Any, FbxObject]:
        templates = {
            definition.values()[0]: _properties(template)
            for definition in self.root.within("Definitions")
            for template in definition.all("PropertyTemplate")[:1]
        }
        found: dict[Any, FbxObject] = {}
        for element in listing.children():
            values = element.values()
            labels = values if self.is_legacy else values[1:]
            if len(labels) >= 2 and values[0] not in found:
                name = str(labels[0]).split("::", 1)[-1]
                template = templates.get(element.name, {})
                found[values[0]] = FbxObject(element, name, str(labels[-1]), template)
        return found

    def _connect(self) -> None:
        made = set()
        for connection in self.root.within("Connections"):
            values = tuple(connection.values())
            if len(values) < 3 or values[0] not in ("OO", "OP") or values in made:
                continue
            made.add(values)
            source, target = self.by_id.get(values[1]), self.by_id.get(values[2])
            if source and target:
                name = str(values[3]) if len(values) > 3 else ""
                target.sources.append((source, name))
                source.targets.append((target, name))

    def all(self, kind: str) -> list[FbxObject]:
        return [found for found in self.by_id.values() if found.kind == kind]

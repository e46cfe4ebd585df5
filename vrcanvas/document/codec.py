"""The one way from a stored record to a document's, and back. docs/projects.md has the format."""

import json
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from vrcanvas.document import stored, unknown
from vrcanvas.document.rows import Address, StoredRow
from vrcanvas.document.schema import Schema
from vrcanvas.document.stored import MODELS, PARAMETERS, STATE, StoredRecord
from vrcanvas.document.tables import Attachments, NotKnown, Table, require
from vrcanvas.document.typed_json import array_fields, from_json, to_json
from vrcanvas.document.unknown import UnknownParts, UnknownRecord
from vrcanvas.formats.gltf import humanoid, skins
from vrcanvas.motion.skeleton import Model, MorphChannel

Records = Mapping[Address, Any]  # None, for a value, takes the record out


class _StoredModel(NamedTuple):
    metres_per_unit: Any  # the model's key is a checksum of these three, exactly as they are
    nodes: tuple[int, ...]
    dials: tuple[tuple[str, str, int, int], ...]
    rigged: bool
    stage_scale: Annotated[float, Meta(ge=1e-15, le=1e15)] = 1.0


def _encode_model(model: Model) -> StoredRecord:
    fields = _StoredModel(
        model.metres_per_unit, model.nodes, model.morphs, model.rigged, model.stage_scale
    )
    return StoredRecord(to_json(fields), rest=model.glb)


def _decode_model(key: int | str, record: StoredRecord) -> Model:
    units, nodes, morphs, rigged, stage_scale = from_json(_StoredModel, record.value)
    channels = tuple(MorphChannel(*morph) for morph in morphs)
    model = Model(
        record.rest,
        units,
        nodes,
        channels,
        rigged,
        stage_scale,
        skins.read,
        read_bones=humanoid.read,
    )
    require(model.key == key, "its checksum is wrong")
    return model


def _encode(table: Table[Any, Any], record: Any) -> StoredRecord:
    if table.form:
        fields, arrays = table.form.store(record)
        return StoredRecord(to_json(fields), dict(arrays))
    names = array_fields(table.record_type)
    return StoredRecord(to_json(record), {name: getattr(record, name) for name in names})


def _decode(table: Table[Any, Any], value: Any, attachments: Attachments) -> Any:
    require(isinstance(attachments.key, table.key_type), "it has a bad key")
    if table.form:
        record = table.form.restore(from_json(table.form.stored, value), attachments)
    else:
        arrays = {name: attachments.array(name) for name in array_fields(table.record_type)}
        record = from_json(table.record_type, value, arrays)
    return table.checked(record) if table.checked else record


class Codec:
    """Decodes one project's records by a schema, and encodes them with what it did not know."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        # Kept after a record is deleted, since that may be undone.
        self._unknown_parts: dict[Address, UnknownParts] = {}

    def decode(
        self,
        address: Address,
        record: StoredRecord,
        models: Mapping[str, Model],
        late_damage: list[str] | None = None,
    ) -> Any:
        """May give an `UnknownRecord`. Raises one of `errors.MALFORMED` for a damaged one."""
        attachments = Attachments(
            *address, record.arrays, models, self.schema.find_parameter, late_damage
        )
        try:
            value = self._decoded(record, attachments)
        except NotKnown:
            return UnknownRecord(record, unknown.models_named(record, models))
        if parts := unknown.parts_of(record, self._encoded(address[0], value), models):
            self._unknown_parts[address] = parts
        return value

    def _decoded(self, record: StoredRecord, attachments: Attachments) -> Any:
        kind, key = attachments.table, attachments.key
        if kind in self.schema.tables:
            return _decode(self.schema.tables[kind], record.value, attachments)
        if kind not in (MODELS, PARAMETERS, STATE):
            raise NotKnown
        require(isinstance(key, str), "it has a bad key")
        if kind == MODELS:
            return _decode_model(key, record)
        if kind == PARAMETERS:
            try:
                parameter = self.schema.find_parameter(str(key))
            except KeyError:
                raise NotKnown from None
            return parameter.parse(str(record.value))
        if view := self.schema.views.get(str(key)):
            from_json(view.value_type, record.value, strict=True)
            return view.checked(record.value) if view.checked else record.value
        return record.value

    def _encoded(self, kind: str, value: Any) -> StoredRecord:
        if kind == MODELS:
            return _encode_model(value)
        if kind in (PARAMETERS, STATE):
            return StoredRecord(value)
        require(kind in self.schema.tables, "its table is not registered")
        return _encode(self.schema.tables[kind], value)

    def _parts_at(self, address: Address) -> UnknownParts | None:
        kind, key = address
        if address not in self._unknown_parts and kind in self.schema.tables:
            kind = self.schema.tables[kind].moved_from
        return self._unknown_parts.get((kind, key))

    def row_of(self, address: Address, value: Any) -> StoredRow:
        """Raises one of `errors.MALFORMED` for a record whose JSON could not be read again."""
        if isinstance(value, UnknownRecord):
            return stored.as_row(address, value.stored)
        record = self._encoded(address[0], value)
        row = stored.as_row(address, record)
        if table := self.schema.tables.get(address[0]):
            written = json.loads(row.text)["value"]
            if table.form:
                from_json(table.form.stored, written)
            else:
                from_json(table.record_type, written, record.arrays)
        parts = self._parts_at(address)
        return stored.as_row(address, parts.added_to(record)) if parts else row

    def _models_of(self, address: Address, value: Any) -> Iterator[Model]:
        if isinstance(value, UnknownRecord):
            yield from value.models
            return
        table = self.schema.tables.get(address[0])
        if table and table.form and table.form.model and (model := table.form.model(value)):
            yield model
        if parts := self._parts_at(address):
            yield from parts.models

    def models_in(self, contents: Records) -> dict[Address, Model]:
        """A record names its model, which is stored once for all that share it."""
        return {
            (MODELS, model.key): model
            for address, value in contents.items()
            if value is not None
            for model in self._models_of(address, value)
        }

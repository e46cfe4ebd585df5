"""Records as JSON and back, by their annotations. msgspec checks every value that is read.

msgspec alone would store a NamedTuple as a list, to which no later release could add a field. So
each NamedTuple or dataclass is read through a Struct that has the same fields.
"""

import dataclasses
import functools
import types
import typing
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

import msgspec
import numpy as np

LARGEST = 10**12  # of any number whose annotation gives no range


class _Fields(msgspec.Struct, kw_only=True):
    """The checked fields of a record, from which the record is then made."""

    record_type: ClassVar[Any]


def _is_record(kind: Any) -> bool:
    return isinstance(kind, type) and (hasattr(kind, "_fields") or dataclasses.is_dataclass(kind))


@functools.cache
def _annotations(kind: Any) -> dict[str, Any]:
    hints = typing.get_type_hints(kind, include_extras=True)
    names = getattr(kind, "_fields", None) or [field.name for field in dataclasses.fields(kind)]
    return {name: hints[name] for name in names}


def array_fields(kind: Any) -> tuple[str, ...]:
    hints = _annotations(kind) if _is_record(kind) else {}
    return tuple(
        name for name, hint in hints.items() if (typing.get_origin(hint) or hint) is np.ndarray
    )


def _holds_objects(kind: Any) -> bool:
    is_mapping = typing.get_origin(kind) in (dict, Mapping)
    return is_mapping or _is_record(kind) or any(map(_holds_objects, typing.get_args(kind)))


@functools.cache
def _json_fields(kind: Any) -> dict[str, bool]:
    """Whether each must be looked into. Passing over the plain ones makes opening quick."""
    return {
        name: _holds_objects(hint)
        for name, hint in _annotations(kind).items()
        if name not in array_fields(kind)
    }


def _has_default(kind: Any, name: str) -> bool:
    if not dataclasses.is_dataclass(kind):
        return name in kind._field_defaults
    field = next(field for field in dataclasses.fields(kind) if field.name == name)
    return not (field.default is field.default_factory is dataclasses.MISSING)


@functools.cache
def _for_msgspec(kind: Any) -> Any:
    """The same type, with a Struct for each record in it and a range for each number."""
    if kind in (int, float):
        return Annotated[kind, msgspec.Meta(ge=-LARGEST, le=LARGEST)]
    if _is_record(kind):
        fields: list[Any] = []
        for name in _json_fields(kind):
            field = (name, _for_msgspec(_annotations(kind)[name]))
            fields.append((*field, msgspec.UNSET) if _has_default(kind, name) else field)
        return msgspec.defstruct(
            kind.__name__, fields, bases=(_Fields,), namespace={"record_type": kind}, kw_only=True
        )
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        return typing.Union[tuple(map(_for_msgspec, arguments))]  # noqa: UP007
    if origin in (tuple, list, dict, Mapping):
        return origin[tuple(map(_for_msgspec, arguments))]
    return kind


def _as_records(value: Any, arrays: Mapping[str, Any] | None = None) -> Any:
    if isinstance(value, _Fields):
        fields = {
            name: _as_records(field) if holds_objects else field
            for name, holds_objects in _json_fields(value.record_type).items()
            if (field := getattr(value, name)) is not msgspec.UNSET
        }
        return value.record_type(**fields, **(arrays or {}))
    if isinstance(value, tuple | list):
        return type(value)(map(_as_records, value))
    if isinstance(value, dict):
        return {key: _as_records(item) for key, item in value.items()}
    return value


def from_json(
    kind: Any, given: Any, arrays: Mapping[str, Any] | None = None, *, strict: bool = False
) -> Any:
    """Fields that `kind` lacks are passed over. Raises ValueError if the rest do not fit.

    `arrays` are the record's `array_fields`. Unless it is `strict`, 2.0 will do for 2, and 1 for
    true.
    """
    try:
        checked = msgspec.convert(given, _for_msgspec(kind), strict=strict, str_keys=not strict)
    except msgspec.ValidationError as error:
        raise ValueError(str(error).replace("`", "").replace(" - at $.", ", in ")) from None
    return _as_records(checked, arrays)


def to_json(value: Any) -> Any:
    """A record's `array_fields` are left out."""
    kind: Any = type(value)
    if _is_record(kind):
        return {
            name: to_json(getattr(value, name)) if holds_objects else getattr(value, name)
            for name, holds_objects in _json_fields(kind).items()
        }
    if isinstance(value, tuple | list):
        return [to_json(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    return value

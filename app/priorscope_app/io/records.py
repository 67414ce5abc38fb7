"""Frozen dataclasses to and from JSON values, checked against their annotations."""

import dataclasses
import reprlib
import types
import typing
from collections.abc import Mapping
from typing import Any, TypeVar

from priorscope import InputError, Prior
from priorscope.arrays import numbers
from priorscope.priors import prior_from_dict, refuse_unknown
from priorscope_app.scene.dataset import Dataset

Record = TypeVar("Record")

_NAMES = {str: "text", bool: "true or false", int: "a whole number", tuple: "a list", Mapping: "an object"}


def to_json(value: Any) -> Any:
    """Fields at their default are left out, which keeps files short enough to edit by hand."""
    if isinstance(value, Prior | Dataset):
        return value.to_dict()
    if dataclasses.is_dataclass(value):
        fields = ((field, getattr(value, field.name)) for field in dataclasses.fields(value))
        return {field.name: to_json(each) for field, each in fields if each != _default(field)}
    if isinstance(value, Mapping):
        return {key: to_json(each) for key, each in value.items()}
    return [to_json(each) for each in value] if isinstance(value, tuple) else value


def from_json(record: type[Record], data: object, where: str) -> Record:
    return typing.cast(Record, _read(record, data, where))


def _default(field: dataclasses.Field[Any]) -> object:
    return field.default if field.default_factory is dataclasses.MISSING else field.default_factory()


def _read(annotation: Any, data: object, where: str) -> Any:
    origin, options = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin in (types.UnionType, typing.Union):
        if data is None and types.NoneType in options:
            return None
        fitting = [each for each in options if (typing.get_origin(each) is tuple) == isinstance(data, list)]
        return _read((fitting or options)[0], data, where)
    if origin is Prior:
        return prior_from_dict(data, where)
    if origin is Dataset:
        return Dataset.from_dict(data, where)
    if origin is float:
        return float(numbers(where, data, 0))
    if origin is typing.Literal:
        refuse_unknown("value", [str(data)], options, where)
        return data
    if origin is tuple and isinstance(data, list):
        if Ellipsis not in options and len(data) != len(options):
            raise InputError(f"{where} must hold {len(options)} values, not {len(data)}")
        return tuple(_read(options[0], each, f"{where}[{k}]") for k, each in enumerate(data))
    if origin is Mapping and isinstance(data, dict):
        return {
            _read(options[0], key, where): _read(options[1], each, f"{where}.{key}")
            for key, each in data.items()
        }
    if dataclasses.is_dataclass(origin) and isinstance(data, dict):
        return _read_record(annotation, data, where)
    if origin is str and isinstance(data, str):
        return data.encode(errors="replace").decode()  # JSON can spell half a character
    if origin is type(data):
        return data
    raise InputError(f"{where} must be {_NAMES.get(origin, 'an object')}, not {reprlib.repr(data)}")


def _read_record(record: Any, data: dict[str, object], where: str) -> Any:
    hints = typing.get_type_hints(record)
    refuse_unknown("key", data, hints, where)
    for field in dataclasses.fields(record):
        if field.name not in data and _default(field) is dataclasses.MISSING:
            raise InputError(f'{where} needs the key "{field.name}"')
    return record(**{name: _read(hints[name], each, f"{where}.{name}") for name, each in data.items()})

"""Arrow arrays as the engine stores them, and back."""

import json
import uuid
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rough_sql.errors import InputError
from rough_sql.io.types import DECIMAL_DIGITS

_BRACKETS = {"left": "[)", "right": "(]", "both": "[]", "neither": "()"}


def stored(array: pa.Array, field: pa.Field) -> pa.Array:
    """An array in a type that Parquet and the engine hold without loss, and can compare."""
    type = array.type
    if pa.types.is_dictionary(type):
        return stored(array.dictionary, field).take(array.indices)
    if brackets := interval_brackets(field):
        ends = [end.cast(pa.string()) for end in getattr(array, "storage", array).flatten()]
        return pc.binary_join_element_wise(brackets[0], ends[0], ", ", ends[1], brackets[1], "")
    if pa.types.is_null(type) or _is_too_long(type):
        return array.cast(pa.string())
    if any(map(_is_too_long, _parts(type))):
        raise InputError(
            f"Column {field.name!r} has decimals of over {DECIMAL_DIGITS} digits in a list "
            "or record, which would be rounded. Save them as text."
        )
    return array.cast(pa.large_string()) if pa.types.is_string_view(type) else array


def cast(array: pa.Array, type: pa.DataType) -> pa.Array:
    """The engine's array as the type that it was stored from."""
    if pa.types.is_null(type):
        return pa.nulls(len(array))
    if type == pa.uuid() and is_text(array.type):
        return pa.array([text and uuid.UUID(text).bytes for text in array.to_pylist()], type)
    return array.cast(type)


def from_numpy(numbers: NDArray[Any]) -> pa.Array:
    """For a contiguous array. Arrow's own conversion would import pandas, which takes 50 MB."""
    type = pa.from_numpy_dtype(numbers.dtype)
    return pa.Array.from_buffers(type, len(numbers), [None, pa.py_buffer(numbers)])


def can_be_cast_to(type: pa.DataType) -> bool:
    """A cast would garble a list's categories, and record fields that differ only in case."""
    for part in _parts(type):
        names = [part.field(i).name.lower() for i in range(part.num_fields)]
        if len(set(names)) < len(names) or (pa.types.is_dictionary(part) and part != type):
            return False
    return True


def interval_brackets(field: pa.Field) -> str | None:
    """For a column of pandas' intervals. Arrow knows their type only once pandas has used it."""
    type, metadata = value_type(field.type), field.metadata or {}
    if getattr(type, "extension_name", None) == "pandas.interval":
        return _BRACKETS[type.closed]
    if metadata.get(b"ARROW:extension:name") == b"pandas.interval":
        return _BRACKETS[json.loads(metadata[b"ARROW:extension:metadata"])["closed"]]
    return None


def _is_too_long(type: pa.DataType) -> bool:
    """Whether it is a decimal that the engine would round to a double."""
    return pa.types.is_decimal(type) and bool(type.precision > DECIMAL_DIGITS)


def is_text(type: pa.DataType) -> bool:
    return type in (pa.string(), pa.large_string(), pa.string_view())


def value_type(type: pa.DataType) -> pa.DataType:
    return type.value_type if pa.types.is_dictionary(type) else type


def _parts(type: pa.DataType) -> Iterator[pa.DataType]:
    yield type
    for position in range(type.num_fields):
        yield from _parts(type.field(position).type)

"""The type that one column had in the input."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from dataclasses import field as default
from functools import cached_property
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc

from rough_sql.io.types import DurationUnit, arrow


@dataclass(frozen=True)
class InputType:
    field: pa.Field | None
    """None if the column is to stay as the engine has it."""
    values: pa.Array | None = None
    """Where no cast leads back from the engine: the categories, or the distinct cells."""
    labels: pa.Array | None = None
    """`values` as the engine has them."""
    dtype: Any = None
    """Its type in Polars or pandas, if it came from there."""
    objects: Mapping[str, Any] = default(default_factory=dict)
    """The Python object behind each label, where Arrow would give another."""

    @classmethod
    def of(cls, field: pa.Field) -> Self:
        if not arrow.can_be_cast_to(field.type):
            return cls(None)
        if not pa.types.is_dictionary(field.type) and not arrow.interval_brackets(field):
            return cls(field)
        values = pa.nulls(0, arrow.value_type(field.type))
        return cls(field, values, arrow.stored(values, field))

    @property
    def is_categorical(self) -> bool:
        return self.field is not None and bool(pa.types.is_dictionary(self.field.type))

    @property
    def stored_type(self) -> pa.DataType:
        """The type of its cells in a `StoredFrame`."""
        if self.labels is not None:
            return self.labels.type
        return self.field.type if self.field else pa.string()

    @property
    def is_null(self) -> bool:
        """Whether the column had no cell from which its library could tell a type."""
        return self.field is not None and bool(pa.types.is_null(self.field.type))

    @property
    def duration_unit(self) -> DurationUnit | None:
        type = arrow.value_type(self.field.type) if self.field else pa.null()
        return type.unit if pa.types.is_duration(type) else None

    def in_unit(self, unit: DurationUnit) -> Self:
        assert self.field is not None
        return type(self)(self.field.with_type(pa.duration(unit)))

    def including(self, *arrays: pa.Array) -> Self:
        """The type with the values of some more of the input's cells."""
        if self.values is None:
            return self
        for array in arrays:
            cells = array.dictionary if pa.types.is_dictionary(array.type) else array
            self = self.with_values(cells, arrow.stored(cells, self.field))
        return self

    def with_values(self, cells: pa.Array, labels: pa.Array) -> Self:
        """The type with some more values, which the engine has as `labels`."""
        assert self.field is not None and self.values is not None and self.labels is not None
        new = _unknown(labels, self.labels)
        if not len(new):
            return self
        # Arrow cannot pick from string views.
        cells = labels if arrow.is_text(cells.type) else cells
        added = cells.take(pc.index_in(new, labels)).cast(self.values.type)
        values = pa.concat_arrays([self.values, added])
        type = self.field.type
        if self.is_categorical and len(values) >= 2 ** (type.index_type.bit_width - 1):
            type = pa.dictionary(pa.int32(), type.value_type, type.ordered)
        labels = pa.concat_arrays([self.labels, new.cast(self.labels.type)])
        return replace(self, field=self.field.with_type(type), values=values, labels=labels)

    def holding(self, fills: pa.Array) -> Self:
        """The type with room for the engine's `fills`. A saved model may bring new values."""
        if self.values is None or self.labels is None:
            return self
        new = _unknown(arrow.cast(fills, self.labels.type), self._spellings)
        if not len(new):
            return self
        if arrow.is_text(new.type) and not arrow.is_text(self.values.type):
            return self.dropped()
        wider = self.including(new.sort())
        assert wider.field is not None
        # Polars lists an enum's categories in the field's metadata.
        return replace(wider, field=wider.field.remove_metadata())

    def dropped(self) -> Self:
        return type(self)(None, objects=self.objects)

    def restore(self, cells: pa.Array) -> pa.Array:
        """The engine's cells, in this type."""
        if self.field is None:
            return cells
        if self.values is None or self.labels is None:
            return arrow.cast(cells, self.field.type)
        type = self.field.type
        places = pc.index_in(arrow.cast(cells, self.labels.type), self._spellings)
        if len(self._spellings) > len(self.labels):
            places = pa.array([*range(len(self.labels))] * 2).take(places)
        if not self.is_categorical:
            return self.values.take(places)
        indices = places.cast(type.index_type)
        return pa.DictionaryArray.from_arrays(indices, self.values, ordered=type.ordered)

    def python_cells(self, cells: pa.Array) -> list[Any]:
        """The engine's cells, as the objects that the input held."""
        if self.objects and arrow.is_text(cells.type):
            return [self.objects.get(text, text) for text in cells.to_pylist()]
        return list(self.restore(cells).to_pylist())

    @cached_property
    def _spellings(self) -> pa.Array:
        """The labels, and then their cleaned forms if those differ, since a fill is cleaned."""
        assert self.labels is not None
        if not arrow.is_text(self.labels.type):
            return self.labels
        cleaned = pc.utf8_normalize(pc.utf8_trim_whitespace(self.labels), "NFC")
        return self.labels if cleaned == self.labels else pa.concat_arrays([self.labels, cleaned])


def _unknown(labels: pa.Array, known: pa.Array) -> pa.Array:
    distinct = pc.unique(labels).drop_null()
    return distinct.filter(pc.invert(pc.is_in(distinct, known)))

"""Frames in memory as Arrow tables that remember their types."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rough_sql.io.types import arrow
from rough_sql.io.types.column import InputType
from rough_sql.io.types.table import InputTypes

_UNCONVERTIBLE = (pa.ArrowException, OverflowError, TypeError, ValueError)


@dataclass(frozen=True)
class StoredFrame:
    table: pa.Table
    """The cells, as the engine stores them."""
    types: InputTypes

    @classmethod
    def of(cls, frame: Any) -> Self:
        """From an eager Polars frame, a pandas frame, or a mapping of columns."""
        if is_pandas(frame):
            names = [str(name) for name in frame.columns]
            columns = [_from_pandas(frame.iloc[:, i], name) for i, name in enumerate(names)]
        elif isinstance(frame, Mapping):
            names = list(frame)
            columns = [_from_cells(cells, name) for name, cells in frame.items()]
        else:
            names = frame.columns
            columns = [_from_polars(series) for series in frame]
        types = InputTypes([type for _, type in columns])
        if is_pandas(frame):
            # From pandas 3, a shallow copy is safe from later changes to the frame.
            copy = frame.copy(deep=sys.modules["pandas"].__version__.startswith("2."))
            types = InputTypes(types.columns, _pandas_metadata(frame, types, names), copy)
        return cls(pa.table([cells for cells, _ in columns], names=names), types)

    def like(self, fitted: Sequence[InputType]) -> Self:
        """The frame, in the types that a model was fitted on wherever its own would mislead."""
        arrays, types = self.table.columns, {}
        for position, (own, old) in enumerate(zip(self.types.columns, fitted, strict=True)):
            cells = arrays[position]
            # A column with no known cell has whatever type its library gives to nothing.
            is_blank = pc.all(cells.is_null(nan_is_null=True)).as_py()
            if is_blank and _family(own) != _family(old):
                arrays[position], own = pa.nulls(len(cells), old.stored_type), old
            types[position] = replace(own, objects={**old.objects, **own.objects})
        return type(self)(pa.table(arrays, self.table.column_names), self.types.changed(types))


def is_pandas(frame: Any) -> bool:
    # A frame's library is already imported, and no other needs to be.
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(frame, pandas.DataFrame)


def stored_polars_type(dtype: Any) -> Any:
    """Neither Arrow nor Parquet has integers of 128 bits."""
    import polars as pl

    return pl.Decimal(38, 0) if dtype in (pl.Int128, pl.UInt128) else dtype


def _from_arrow(cells: Any, field: pa.Field) -> tuple[pa.ChunkedArray, InputType]:
    chunks = getattr(cells, "chunks", [cells]) or [pa.nulls(0, field.type)]
    type = InputType.of(field).including(*chunks)
    return pa.chunked_array([arrow.stored(chunk, field) for chunk in chunks]), type


def _from_polars(series: Any) -> tuple[pa.ChunkedArray, InputType]:
    table = series.cast(stored_polars_type(series.dtype)).to_frame().to_arrow()
    cells, type = _from_arrow(table[0], table.field(0))
    return cells, replace(type, dtype=series.dtype)


def _from_cells(cells: Any, name: str) -> tuple[pa.ChunkedArray, InputType]:
    is_objects = isinstance(cells, np.ndarray) and cells.dtype == object
    try:
        array = pa.table({name: pa.array(cells, from_pandas=True) if is_objects else cells})[0]
    except _UNCONVERTIBLE:
        if not is_objects:
            raise
        return _as_text(cells, [is_absent(cell) for cell in cells])
    return _from_arrow(array, pa.field(name, array.type))


def _from_pandas(series: Any, name: str) -> tuple[pa.ChunkedArray, InputType]:
    dtype = series.dtype
    if hasattr(series, "sparse"):
        series = series.sparse.to_dense()
    try:
        array = pa.array(series, from_pandas=True)
    except _UNCONVERTIBLE:
        cells, type = _as_text(series, series.isna())
        return cells, replace(type, dtype=dtype)
    field = pa.field(name, array.type)
    categories = list(getattr(dtype, "categories", ()))
    if isinstance(arrow.value_type(array.type), pa.ExtensionType):
        # Periods and intervals are read as they print, and not as the numbers inside them.
        values = array.dictionary if categories else array
        cells, type = _as_text(categories or series, values.is_null().to_pylist())
        type = InputType(field, values[:0], pa.nulls(0, pa.string()), dtype, type.objects)
        type = type.with_values(values, cells.combine_chunks())
        return cells.take(array.indices) if categories else cells, type
    cells, type = _from_arrow(array, field)
    return cells, replace(type, dtype=dtype)


def _as_text(cells: Any, absent: Any) -> tuple[pa.ChunkedArray, InputType]:
    """For what Arrow cannot hold, such as a mixture of 1 and "?"."""
    texts = [None if is_hole else str(c) for c, is_hole in zip(cells, absent, strict=True)]
    objects = {
        text: cell
        for text, cell in zip(texts, cells, strict=True)
        if text is not None and not isinstance(cell, str)
    }
    return pa.chunked_array([texts], pa.string()), InputType(None, objects=objects)


def is_absent(cell: Any) -> bool:
    if pandas := sys.modules.get("pandas"):
        return pandas.isna(cell) is True
    return cell is None or (isinstance(cell, float) and np.isnan(cell))


def _pandas_metadata(frame: Any, types: InputTypes, names: list[str]) -> dict[bytes, bytes]:
    """What lets pandas read a file of these columns back with their types."""
    is_kept = [
        type.field is not None and not hasattr(frame.iloc[:, i], "sparse") and names.count(name) < 2
        for i, (name, type) in enumerate(zip(names, types.columns, strict=True))
    ]
    empty = frame.iloc[:0].set_axis(names, axis="columns").loc[:, is_kept]
    return dict(pa.Schema.from_pandas(empty, preserve_index=False).metadata)


def _family(column: InputType) -> object:
    type = column.field.type if column.field else pa.string()
    if pa.types.is_integer(type) or pa.types.is_floating(type) or pa.types.is_decimal(type):
        return "number"
    return "text" if arrow.is_text(type) else type.id

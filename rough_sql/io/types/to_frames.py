"""The engine's rows as a Polars or pandas frame, in the input's types."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from rough_sql.errors import InputError
from rough_sql.io.types import arrow
from rough_sql.io.types.column import InputType
from rough_sql.io.types.table import InputTypes

if TYPE_CHECKING:
    import polars as pl


class FilledColumn(NamedTuple):
    position: int
    type: InputType
    cells: pa.Array
    """The whole column, as the engine has it."""
    rows: NDArray[np.int64]
    """Those that were filled, from 0."""

    @property
    def fills(self) -> list[Any]:
        return self.type.python_cells(self.cells.take(self.rows))


def to_polars(frame: "pl.LazyFrame", types: InputTypes) -> "pl.LazyFrame":
    import polars as pl

    def restored(position: int, stored: pl.DataType) -> pl.Expr:
        type, cells = types[position], pl.nth(position)
        dtype = _polars_type(type)
        if dtype is None or dtype == stored:
            return cells
        # A cast would take a count of seconds, which Polars lacks, for one of milliseconds.
        if not isinstance(dtype, pl.BaseExtension | pl.Binary | pl.Null | pl.Enum | pl.Duration):
            return cells.cast(dtype)

        def through_arrow(series: pl.Series) -> pl.Series:
            array = type.restore(series.to_arrow())
            return _polars_column(array, type.field).cast(dtype)

        return cells.map_batches(through_arrow, dtype, is_elementwise=True)

    return frame.select(restored(*column) for column in enumerate(frame.collect_schema().dtypes()))


def to_pandas(rows: pa.RecordBatch, types: InputTypes | None) -> Any:
    """A new frame. Integers with a null become nullable integers, since floats lose digits."""
    import pandas as pd

    table = (types or InputTypes([])).restore(rows)
    # Arrow's uint8 is pandas' UInt8, and so on.
    nullable = {
        cells.type: pd.api.types.pandas_dtype(str(cells.type).replace("u", "U").replace("i", "I"))
        for cells in table.columns
        if pa.types.is_integer(cells.type) and cells.null_count
    }
    has_pandas_types = table.schema.pandas_metadata is not None
    return table.to_pandas(types_mapper=None if has_pandas_types else nullable.get)


def with_fills(frame: Any, columns: Iterable[FilledColumn]) -> Any:
    """A copy of a pandas frame. Only its filled cells are touched."""
    frame = frame.copy()
    for filled in columns:
        frame.isetitem(filled.position, _filled_series(frame.iloc[:, filled.position], filled))
    return frame


def _polars_type(type: InputType) -> Any:
    """None leaves the column as it is."""
    import polars as pl

    is_from_polars = isinstance(type.dtype, pl.DataType)
    if type.field is None:
        return type.dtype if is_from_polars else None
    if type.is_categorical and type.values is not None and arrow.is_text(type.values.type):
        if type.field.type.ordered:
            return pl.Enum(type.values.to_pylist())
        return type.dtype if is_from_polars else pl.Categorical()
    if is_from_polars:
        return type.dtype
    values = arrow.value_type(type.field.type)
    # Polars has no such type, and the engine's holds every digit.
    if "decimal256" in str(values):
        return None
    return _polars_column(pa.nulls(0, values), type.field).dtype


def _polars_column(cells: pa.Array, field: pa.Field) -> "pl.Series":
    import polars as pl

    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary.take(cells.indices)
        field = field.remove_metadata()
    table = pa.table([cells], schema=pa.schema([field.with_type(cells.type)]))
    return pl.DataFrame(table).to_series()


def _filled_series(series: Any, filled: FilledColumn) -> Any:
    import pandas as pd

    dtype, fills = filled.type.dtype, filled.fills
    if isinstance(dtype, pd.ArrowDtype):
        return pd.arrays.ArrowExtensionArray(filled.type.restore(filled.cells))
    # The types differ where a column with no known cell takes the one that a model was fitted on.
    is_retyped = dtype is not None and series.isna().all() and series.dtype != dtype
    if not is_retyped:
        series = _with_categories(series, fills) if hasattr(series, "cat") else series.copy()
        with suppress(TypeError, ValueError):
            series.iloc[filled.rows] = fills
            return series
    objects = series.astype(object)
    objects.iloc[filled.rows] = fills
    lacks_nulls = isinstance(dtype, np.dtype) and dtype.kind in "biu"
    if (is_retyped or hasattr(series, "sparse")) and not (lacks_nulls and objects.isna().any()):
        with suppress(TypeError, ValueError):
            return objects.astype(dtype)
    return objects.infer_objects()


def _with_categories(series: Any, fills: list[Any]) -> Any:
    known = set(series.cat.categories)
    new = [cell for cell in dict.fromkeys(fills) if cell not in known]
    if new and series.cat.ordered:
        raise InputError(
            f"The ordered categories of {series.name!r} lack {new[0]!r}, which the model was "
            "fitted on. Give the column the same categories as it had then."
        )
    return series.cat.add_categories(new) if new else series.copy()

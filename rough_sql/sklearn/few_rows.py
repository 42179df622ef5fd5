"""Filling a few rows without starting an engine, which would take far longer than the model.

No cell is read here. A cell is only looked up among the values that the engine coded for `fit`,
or is a float or an integer in a continuous column. A batch with any other goes to the engine.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from rough_sql.io.types import DOUBLE_INTEGERS, arrow
from rough_sql.io.types.column import InputType
from rough_sql.io.types.frames import is_absent, is_pandas
from rough_sql.table import Column
from rough_sql.tasks.impute.ensemble import by_position
from rough_sql.tasks.impute.ensemble.arrays import Rows
from rough_sql.tasks.impute.ensemble.candidates import best_candidates
from rough_sql.tasks.impute.ensemble.model import Ensemble, standardised
from rough_sql.tasks.impute.ensemble.stream import has_own_numbers
from rough_sql.tasks.impute.model import ImputerModel
from rough_sql.tasks.impute.storage import read_values
from rough_sql.tasks.numeric import one_blas_thread

MOST_ROWS = 100
_MOST_REMEMBERED = 100_000
"""The values of one column."""


class _NeedsEngine(Exception):
    pass


@dataclass(frozen=True)
class _Remembered:
    """One column's cells as Python has them."""

    column: Column
    kinds: tuple[type, ...]
    """The types of its cells. The first is that of a fill."""
    codes: Mapping[Any, int]
    """Of its values, and 0 for its missing tokens."""
    cells: Mapping[int, Any]

    def coded(self, cell: Any) -> tuple[int, float]:
        """Its code and number. In a cut column, the code only says whether it is known."""
        if is_absent(cell):
            return 0, np.nan
        if type(cell) not in self.kinds or (self.column.cuts is None and cell not in self.codes):
            raise _NeedsEngine
        code = self.codes.get(cell, 1)
        return code, cell if code and has_own_numbers(self.column) else np.nan


class FewRows:
    def __init__(self, model: ImputerModel, types: Sequence[InputType], X: Any) -> None:
        """`types` are those of X, to which the model was fitted."""
        self._model, self._dtypes = model, _dtypes(X)
        self._columns = by_position(model.codebook.attributes, None)
        values = read_values(model.content)
        self._remembered = [_remember(model, c, types[c.index], values) for c in self._columns]

    def transform(self, X: Any, least_degree: float) -> Any:
        """None if the engine must do it."""
        if not 0 < len(X) <= MOST_ROWS:
            return None
        try:
            cells, dtypes = _cells(X), _dtypes(X)
            filled = self._filled([list(column) for column in cells], dtypes, least_degree)
            if is_pandas(X):
                return self._pandas(X, cells, filled)
            return (
                self._polars(X, filled) if isinstance(X, pl.DataFrame) else self._array(X, filled)
            )
        except _NeedsEngine:
            return None

    def _filled(
        self, cells: list[list[Any]], dtypes: Sequence[Any], least_degree: float
    ) -> dict[int, list[Any]]:
        """By index, the cells of the columns that get a fill."""
        shape = len(cells[0]), len(self._columns)
        rows = Rows(np.zeros(shape, np.int32), np.full(shape, np.nan))
        for position, remembered in enumerate(self._remembered):
            if remembered is None:
                raise _NeedsEngine
            index = remembered.column.index
            coded = map(remembered.coded, _as_printed(cells[index], dtypes[index]))
            rows.codes[:, position], rows.numbers[:, position] = zip(*coded, strict=True)
        ensemble, holes = self._model.ensemble, rows.codes == 0
        filled: dict[int, list[Any]] = {}
        assert isinstance(ensemble, Ensemble)
        holes &= [position in ensemble.blends for position in range(shape[1])]
        with one_blas_thread():
            rows = standardised(rows, ensemble.scales)
            found = list(best_candidates(ensemble, rows, holes, audit=False))
        for position, at, codes, numbers, degrees, _ in found:
            remembered = self._remembered[position]
            assert remembered
            if numbers is None:
                fills = [remembered.cells[code] for code in codes.tolist()]
            else:
                # Whether a number beyond the observed ones fits depends on the column's type.
                lowest, highest = ensemble.scales[position].numbers[[0, -1]]
                if numbers.min() < lowest or numbers.max() > highest:
                    raise _NeedsEngine
                fills = list(map(remembered.kinds[0], numbers))
            index = remembered.column.index
            for row, fill, degree in zip(at, fills, degrees, strict=True):
                if degree >= least_degree:
                    filled.setdefault(index, cells[index])[row] = fill
        return filled

    def _pandas(self, X: Any, cells: list[list[Any]], filled: Mapping[int, list[Any]]) -> Any:
        import pandas as pd

        dtypes, X = _dtypes(X), X.copy()
        for index, column in filled.items():
            own, fitted = dtypes[index], self._dtypes[index]
            if isinstance(fitted, pl.DataType):
                raise _NeedsEngine
            is_fitted = str(own) == str(fitted) and own == fitted
            if not (is_fitted or (own == np.float64 and fitted.kind in "iu")):
                # A column with no known cell has whatever type pandas gives to nothing.
                is_untyped = own == np.object_ or (own == np.float64 and fitted.kind != "f")
                if not (is_untyped and all(map(is_absent, cells[index]))):
                    raise _NeedsEngine
                own = fitted
            if isinstance(own, np.dtype) and own.kind in "biu" and any(map(is_absent, column)):
                raise _NeedsEngine
            X.isetitem(index, pd.Series(column, X.index, own))
        return X

    def _polars(self, X: pl.DataFrame, filled: Mapping[int, list[Any]]) -> pl.DataFrame:
        columns = X.get_columns()
        for index, (own, fitted) in enumerate(zip(X.dtypes, self._dtypes, strict=True)):
            is_untyped = own == pl.Null and index in filled
            if not (isinstance(fitted, pl.DataType) and (own == fitted or is_untyped)):
                raise _NeedsEngine
            if index in filled:
                columns[index] = pl.Series(columns[index].name, filled[index], fitted)
        return pl.DataFrame(columns)

    def _array(self, X: Any, filled: Mapping[int, list[Any]]) -> Any:
        if X.dtype.kind not in "fO" or any(str(X.dtype) != str(own) for own in self._dtypes):
            raise _NeedsEngine
        X = X.copy()
        for index, column in filled.items():
            X[:, index] = column
        return X


def _remember(
    model: ImputerModel, column: Column, own: InputType, values: pa.Table
) -> _Remembered | None:
    """None unless the column holds plain text, numbers or truth values."""
    is_plain = all(label == cell for label, cell in own.objects.items())
    if own.field is None or not is_plain or column.size > _MOST_REMEMBERED:
        return None
    stored, tokens = arrow.value_type(own.field.type), model.codebook.tokens.of(column)
    values = values.filter(pc.field("attribute") == column.index)
    labels, numbers = values["label"].to_pylist(), values["number"].to_pylist()
    kinds: tuple[type, ...]
    missing: Mapping[Any, int] = {}
    if arrow.is_text(stored) and not has_own_numbers(column):
        kinds, cells, missing = (str,), labels, tokens.codes
    elif pa.types.is_boolean(stored):
        kinds, cells = (bool,), [label == "true" for label in labels]
    elif pa.types.is_integer(stored) or stored in (pa.float32(), pa.float64()):
        if not all(abs(number) < DOUBLE_INTEGERS for number in numbers):
            return None
        kinds = (int, float) if pa.types.is_integer(stored) else (float, int)
        cells, missing = list(map(kinds[0], numbers)), tokens.numbers
    else:
        return None
    by_code = (
        {} if column.cuts is not None else dict(zip(values["code"].to_pylist(), cells, strict=True))
    )
    codes = {cell: code for code, cell in by_code.items()} | dict.fromkeys(missing, 0)
    return _Remembered(column, kinds, codes, by_code)


def _dtypes(X: Any) -> list[Any]:
    return [X.dtype] * X.shape[1] if isinstance(X, np.ndarray) else list(X.dtypes)


def _cells(X: Any) -> list[list[Any]]:
    """Column by row."""
    if isinstance(X, pl.DataFrame):
        return [column.to_list() for column in X]
    return list((X.to_numpy(object) if is_pandas(X) else X).T.tolist())


def _as_printed(cells: list[Any], dtype: Any) -> list[Any]:
    """The engine takes a 32-bit 0.1 as the double 0.1."""
    if str(dtype).lower() != "float32":
        return cells
    return [cell if is_absent(cell) else float(str(np.float32(cell))) for cell in cells]

"""The ensemble imputer as a scikit-learn transformer."""

import sys
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from rough_sql.errors import InputError
from rough_sql.imputation import impute
from rough_sql.imputation.model import fit_imputer


class RoughImputer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Fill missing cells from the other columns. It never looks at `y`.

    A pandas or Polars frame comes back as one, with its types; anything else comes back as an
    array. None, NaN, empty text and the tokens in `missing` are missing cells. `categorical`
    lists, by name or position, the numeric columns that hold labels. A cell stays missing if its
    degree is below `min_confidence`, or if `fit` saw no value in its column.
    """

    def __init__(
        self,
        *,
        min_confidence: float = 0.0,
        missing: Sequence[str] = (),
        categorical: Sequence[str | int] = (),
        seed: int = 0,
    ) -> None:
        self.min_confidence = min_confidence
        self.missing = missing
        self.categorical = categorical
        self.seed = seed

    def fit(self, X: Any, y: Any = None) -> Self:
        X = self._validated(X, reset=True)
        names = self._names()
        labels = [self.categorical] if isinstance(self.categorical, str) else self.categorical
        self.model_ = fit_imputer(
            _as_source(X, names),
            seed=self.seed,
            attributes=names,
            missing=self.missing,
            categorical=[c if isinstance(c, str) else names[c] for c in labels],
        )
        # A column that mixes text with other objects is read as text, and is filled with objects.
        self.objects_ = {
            position: {str(cell): cell for cell in cells if not isinstance(cell, str)}
            for position in range(len(names))
            if _is_mixed(cells := _objects(X, position))
        }
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        X = self._validated(X, reset=False)
        names = self._names()
        is_numbers = isinstance(X, np.ndarray) and X.dtype.kind in "biuf"
        if is_numbers and not self.missing and not np.isnan(X).any():
            return X.copy()
        result = impute(
            _as_source(X, names), model=self.model_, min_confidence=self.min_confidence, audit=False
        )
        filled = result.table.collect()
        if isinstance(X, pl.DataFrame):
            return filled.rename(dict(zip(names, X.columns, strict=True)))
        holes = result.cells.filter("chosen").select("row", "attribute").collect()
        X = X.copy()
        for (name,), cells in holes.partition_by("attribute", as_dict=True).items():
            position, rows = names.index(str(name)), cells["row"].to_numpy() - 1
            X = self._put(X, position, rows, filled[str(name)].gather(rows))
        return X

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _names(self) -> list[str]:
        positional = (f"x{position}" for position in range(self.n_features_in_))
        return list(getattr(self, "feature_names_in_", positional))

    def _validated(self, X: Any, reset: bool) -> Any:
        if not isinstance(X, pl.DataFrame) and not _is_pandas(X):
            has_text = isinstance(X, list) and np.asarray(X).dtype.kind == "U"
            X = check_array(X, dtype=object if has_text else None, ensure_all_finite=False)
        return validate_data(self, X, reset=reset, skip_check_array=True)

    def _put(self, X: Any, position: int, rows: NDArray[Any], values: pl.Series) -> Any:
        column = self.model_.codebook.attributes[self.model_.attributes.index(values.name)]
        if values.dtype == pl.String and column.kind == "number" and column.type != "string":
            # The batch's column is all None, which has no type.
            values = values.cast(pl.Int64 if "INT" in column.type.upper() else pl.Float64)
        objects = self.objects_.get(position, {})
        cells = [objects.get(value, value) for value in values.to_list()]
        if _is_pandas(X):
            X.isetitem(position, _put_pandas(X.iloc[:, position], rows, cells))
            return X
        if X.dtype.kind == "U" or not values.dtype.is_numeric():
            X = X.astype(object)
        elif X.dtype.kind in "iu" and values.dtype.is_float():
            X = X.astype(float)
        X[rows, position] = cells
        return X


def _is_pandas(X: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(X, pandas.DataFrame)


def _objects(X: Any, position: int) -> list[Any]:
    """A column's cells, with None for NaN, if it holds Python objects."""
    if isinstance(X, pl.DataFrame):
        return []
    column = X.iloc[:, position] if _is_pandas(X) else X[:, position]
    holds_objects = getattr(column.dtype, "categories", column).dtype == object
    if not holds_objects:
        return []
    return [None if _is_absent(cell) else cell for cell in column]


def _is_absent(cell: Any) -> bool:
    pandas = sys.modules.get("pandas")
    if pandas is not None:
        return pandas.isna(cell) is True
    return cell is None or (isinstance(cell, float) and np.isnan(cell))


def _is_mixed(cells: Sequence[Any]) -> bool:
    try:
        pa.array(cells)
    except (pa.ArrowException, OverflowError):
        return True
    return False


def _as_source(X: Any, names: Sequence[str]) -> Any:
    if isinstance(X, pl.DataFrame):
        return X.rename(dict(zip(X.columns, names, strict=True)))
    if _is_pandas(X):
        return X.set_axis(names, axis="columns")
    columns = []
    for position in range(len(names)):
        cells = _objects(X, position)
        if _is_mixed(cells):
            cells = [None if cell is None else str(cell) for cell in cells]
        columns.append(pa.array(cells or X[:, position]))
    return pa.table(columns, names=list(names))


def _put_pandas(column: Any, rows: NDArray[Any], cells: list[Any]) -> Any:
    column = column.copy()
    if hasattr(column, "cat"):
        new = [cell for cell in dict.fromkeys(cells) if cell not in column.cat.categories]
        if new and column.cat.ordered:
            raise InputError(
                f"The ordered categories of {column.name!r} lack {new[0]!r}, which was seen in "
                "fit. Give the column the same categories as it had then."
            )
        column = column.cat.add_categories(new)
    try:
        column.iloc[rows] = cells
    except (TypeError, ValueError):
        # Such as text for a column that is all NaN, and therefore float.
        column = column.astype(object)
        column.iloc[rows] = cells
        column = column.infer_objects()
    return column

"""The ensemble imputer as a scikit-learn transformer."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from rough_sql.errors import InputError
from rough_sql.sklearn.inputs import (
    as_source,
    feature_names,
    is_mixed,
    is_pandas,
    named,
    object_cells,
    validated,
)
from rough_sql.tasks.impute import impute
from rough_sql.tasks.impute.model import fit_imputer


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
        X = validated(self, X, reset=True)
        names = feature_names(self)
        self.model_ = fit_imputer(
            as_source(X, names),
            seed=self.seed,
            attributes=names,
            missing=self.missing,
            categorical=named(self.categorical, names),
        )
        # A column that mixes text with other objects is read as text, and is filled with objects.
        self.objects_ = {
            position: {str(cell): cell for cell in cells if not isinstance(cell, str)}
            for position in range(len(names))
            if is_mixed(cells := object_cells(X, position))
        }
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        X = validated(self, X, reset=False)
        names = feature_names(self)
        is_numbers = isinstance(X, np.ndarray) and X.dtype.kind in "biuf"
        if is_numbers and not self.missing and not np.isnan(X).any():
            return X.copy()
        result = impute(
            as_source(X, names), model=self.model_, min_confidence=self.min_confidence, audit=False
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

    def _put(self, X: Any, position: int, rows: NDArray[Any], values: pl.Series) -> Any:
        column = self.model_.codebook.attributes[self.model_.attributes.index(values.name)]
        if values.dtype == pl.String and column.kind == "number" and column.type != "string":
            # The batch's column is all None, which has no type.
            values = values.cast(pl.Int64 if "INT" in column.type.upper() else pl.Float64)
        objects = self.objects_.get(position, {})
        cells = [objects.get(value, value) for value in values.to_list()]
        if is_pandas(X):
            X.isetitem(position, _put_pandas(X.iloc[:, position], rows, cells))
            return X
        if X.dtype.kind == "U" or not values.dtype.is_numeric():
            X = X.astype(object)
        elif X.dtype.kind in "iu" and values.dtype.is_float():
            X = X.astype(float)
        X[rows, position] = cells
        return X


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

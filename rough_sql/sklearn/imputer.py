"""The ensemble imputer as a scikit-learn transformer."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from rough_sql.io.types.frames import StoredFrame, is_pandas
from rough_sql.io.types.to_frames import FilledColumn
from rough_sql.sklearn.few_rows import FewRows
from rough_sql.sklearn.inputs import TakesTables, as_source, feature_names, named, validated
from rough_sql.tasks.impute import impute
from rough_sql.tasks.impute.model import fit_imputer


class RoughImputer(TakesTables, OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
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
        frame = StoredFrame.of(as_source(X, names))
        self.model_ = fit_imputer(
            frame,
            seed=self.seed,
            attributes=names,
            missing=self.missing,
            categorical=named(self.categorical, names),
        )
        self.types_ = frame.types.columns
        self.few_rows_ = FewRows(self.model_, self.types_, X)
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        X = validated(self, X, reset=False)
        names = feature_names(self)
        is_numbers = isinstance(X, np.ndarray) and X.dtype.kind in "biuf"
        if is_numbers and not self.missing and not np.isnan(X).any():
            return X.copy()
        if (quick := self.few_rows_.transform(X, self.min_confidence)) is not None:
            return quick
        frame = StoredFrame.of(as_source(X, names)).like(self.types_)
        result = impute(
            frame,
            model=self.model_,
            fill=self.model_.attributes,
            min_confidence=self.min_confidence,
            audit=False,
            measure_drift=False,
        )
        if is_pandas(X):
            return result.to_pandas().set_axis(X.columns, axis="columns")
        if not isinstance(X, pl.DataFrame):
            return _filled_array(X, result._output.columns())
        filled = result.table.collect().rename(dict(zip(names, X.columns, strict=True)))
        # Durations went through the fitted unit, which may be too coarse for the known ones.
        return filled.with_columns(
            known.fill_null(filled[known.name])
            for known in X
            if known.dtype == filled[known.name].dtype == pl.Duration
        )


def _filled_array(X: NDArray[Any], columns: Iterable[FilledColumn]) -> NDArray[Any]:
    X = X.copy()
    for column in columns:
        fills = column.fills
        if X.dtype.kind == "U" or not all(isinstance(fill, int | float) for fill in fills):
            X = X.astype(X.dtype if X.dtype.kind in "mM" else object)
        elif X.dtype.kind in "iu" and any(isinstance(fill, float) for fill in fills):
            X = X.astype(float)
        X[column.rows, column.position] = fills
    return X

"""The predictors, or a reduct, as a scikit-learn feature selector."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from rough_sql.io.types.frames import is_pandas
from rough_sql.sklearn.inputs import TakesTables, feature_names, labelled_table, validated
from rough_sql.tasks.predictors import predictors
from rough_sql.tasks.reduct import reduct


class _Selector(TakesTables, SelectorMixin, BaseEstimator):  # type: ignore[misc]
    @abstractmethod
    def _kept(self) -> list[str]:
        """The names of the columns that `fit` chose."""

    def transform(self, X: Any) -> Any:
        kept = self.get_support(indices=True)
        X = validated(self, X, reset=False)
        if isinstance(X, pl.DataFrame):
            return X.select(pl.nth(kept.tolist()))
        return X.iloc[:, kept] if is_pandas(X) else X[:, kept]

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return np.array([name in self._kept() for name in feature_names(self)])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class RoughPredictorSelector(_Selector):
    """Keep the few columns that predict y on held-out rows, or none if y is noise.

    Text and missing cells need no encoding or imputing, and a frame comes back as one. `missing`
    lists further tokens for a missing cell, and `categorical` the numeric columns that hold
    labels. After `fit`, `predictors_` lists the names, strongest first, and `result_` is what
    `rough_sql.predictors` returns.
    """

    def __init__(
        self, *, missing: Sequence[str] = (), categorical: Sequence[str | int] = ()
    ) -> None:
        self.missing = missing
        self.categorical = categorical

    def fit(self, X: Any, y: Any) -> Self:
        _, table = labelled_table(self, X, y)
        with table:
            self.result_ = predictors(table)
        self.predictors_ = self.result_.predictors
        return self

    def _kept(self) -> list[str]:
        return self.predictors_


class RoughReductSelector(_Selector):
    """Keep the columns of one reduct. Text and missing cells need no encoding or imputing.

    A pandas or Polars frame comes back as one, with its types; anything else comes back as an
    array. None, NaN, empty text and the tokens in `missing` are missing cells. `categorical`
    lists, by name or position, the numeric columns that must not be cut into intervals. After
    `fit`, `reduct_` and `core_` are lists of names, and `quality_` is the reduct's quality.
    """

    def __init__(
        self,
        *,
        relation: str = "mdvt",
        threshold: float | str = "auto",
        epsilon: float = 0.0,
        discretize: str | None = None,
        bins: int | None = None,
        missing: Sequence[str] = (),
        categorical: Sequence[str | int] = (),
    ) -> None:
        self.relation = relation
        self.threshold = threshold
        self.epsilon = epsilon
        self.discretize = discretize
        self.bins = bins
        self.missing = missing
        self.categorical = categorical

    def fit(self, X: Any, y: Any) -> Self:
        _, table = labelled_table(self, X, y, discretize=self.discretize, bins=self.bins)
        with table:
            found = reduct(
                table, relation=self.relation, threshold=self.threshold, epsilon=self.epsilon
            )
        self.reduct_ = found.reduct
        self.core_, self.quality_ = found.core, found.quality
        return self

    def _kept(self) -> list[str]:
        return self.reduct_

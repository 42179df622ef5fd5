"""The rules as a scikit-learn classifier."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from rough_sql.sklearn.inputs import (
    TakesTables,
    as_source,
    feature_names,
    labelled_table,
    validated,
)
from rough_sql.table import LoadSettings
from rough_sql.tasks.rules import rules
from rough_sql.tasks.rules.coding import CodedModel
from rough_sql.tasks.rules.methods import Scoring, scoring
from rough_sql.tasks.rules.model import DecisionType, Method
from rough_sql.tasks.rules.result import Rules

_DECISION_TYPES: dict[str, DecisionType] = {"b": "boolean", "i": "bigint"}
"""By NumPy's letter for the kind of the classes."""


class RoughRuleClassifier(TakesTables, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A short list of rules. Text and missing cells need no encoding or imputing.

    None, NaN, empty text and the tokens in `missing` are missing cells. `categorical` lists, by
    name or position, the numeric columns that hold labels. After `fit`, `rules_` is the rule set.
    """

    def __init__(
        self,
        *,
        method: Method | None = None,
        kind: Literal["all", "certain", "possible"] | None = None,
        min_support: int = 1,
        max_rules: int | None = None,
        missing: Sequence[str] = (),
        categorical: Sequence[str | int] = (),
    ) -> None:
        self.method = method
        self.kind = kind
        self.min_support = min_support
        self.max_rules = max_rules
        self.missing = missing
        self.categorical = categorical

    def fit(self, X: Any, y: Any) -> Self:
        self.classes_, table = labelled_table(self, X, y)
        with table:
            found = rules(
                table,
                method=self.method,
                kind=self.kind,
                min_support=self.min_support,
                max_rules=self.max_rules,
            )
        # The table held codes, since a class such as "" or "007" would not survive reading.
        labelled = replace(
            found.model,
            labels=dict(enumerate(map(str, self.classes_), start=1)),
            decision_type=_DECISION_TYPES.get(self.classes_.dtype.kind, "string"),
        )
        self.rules_ = Rules(labelled, found.notices)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each class's calibrated probability."""
        return self._scored(X, lambda scores: scores.probabilities()).to_numpy()

    def predict(self, X: Any) -> Any:
        concepts = self._scored(X, lambda scores: scores.predictions())["concept"]
        return self.classes_[concepts.to_numpy() - 1]

    def _scored(self, X: Any, query: Callable[[Scoring], str]) -> pl.DataFrame:
        check_is_fitted(self)
        X, coded = validated(self, X, reset=False), CodedModel(self.rules_.model)
        with LoadSettings(as_source(X, feature_names(self))).load(coded.encode) as batch:
            engine = batch.engine
            rowset = engine.store(query(scoring(batch, coded.rule_set(batch.attributes))))
            return engine.frame(rowset).collect().sort("row_id").drop("row_id")

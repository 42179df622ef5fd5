"""The rules as a scikit-learn classifier."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from rough_sql.engine import start_engine
from rough_sql.io.read import open_source
from rough_sql.options import LoadOptions
from rough_sql.sklearn.inputs import as_source, feature_names, labelled_table, validated
from rough_sql.tasks.rules import rules
from rough_sql.tasks.rules.coding import CodedModel
from rough_sql.tasks.rules.mlem2.voting import Voting
from rough_sql.tasks.rules.model import DecisionType
from rough_sql.tasks.rules.result import Rules

_DECISION_TYPES: dict[str, DecisionType] = {"b": "boolean", "i": "bigint"}
"""By NumPy's letter for the kind of the classes."""


class RoughRuleClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """MLEM2 rules that vote. Text and missing cells need no encoding or imputing.

    None, NaN, empty text and the tokens in `missing` are missing cells. `categorical` lists, by
    name or position, the numeric columns that hold labels. After `fit`, `rules_` is the rule set.
    """

    def __init__(
        self,
        *,
        kind: Literal["all", "certain", "possible"] = "all",
        min_support: int = 1,
        max_rules: int | None = None,
        missing: Sequence[str] = (),
        categorical: Sequence[str | int] = (),
    ) -> None:
        self.kind = kind
        self.min_support = min_support
        self.max_rules = max_rules
        self.missing = missing
        self.categorical = categorical

    def fit(self, X: Any, y: Any) -> Self:
        self.classes_, table = labelled_table(self, X, y)
        with table:
            found = rules(
                table, kind=self.kind, min_support=self.min_support, max_rules=self.max_rules
            )
        # The table held codes, since a class such as "" or "007" would not survive reading.
        concepts = zip(found.model.concepts, self.classes_, strict=True)
        labelled = replace(
            found.model,
            concepts=tuple(replace(concept, label=str(label)) for concept, label in concepts),
            decision_type=_DECISION_TYPES.get(self.classes_.dtype.kind, "string"),
        )
        self.rules_ = Rules(labelled, found.notices)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each class's share of the votes. Class sizes settle ties, and rows with no vote."""
        check_is_fitted(self)
        X, model = validated(self, X, reset=False), self.rules_.model
        sizes = np.array(list(model.sizes.values()))
        votes = np.tile(sizes / sizes.sum(), (len(X), 1))
        with closing(start_engine(LoadOptions())) as engine:
            source = open_source(engine, as_source(X, feature_names(self)), LoadOptions())
            coded = CodedModel(model)
            batch = coded.encode(engine, source, LoadOptions())
            for _, chunk in Voting(batch, coded.rules(batch.attributes), model.sizes).votes():
                rows = np.array(engine.fetch("engine/copy", rowset=chunk), np.int64)
                row, concept, count, _ = rows.reshape(-1, 4).T
                votes[row - 1, concept - 1] += count
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))

    def predict(self, X: Any) -> Any:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags

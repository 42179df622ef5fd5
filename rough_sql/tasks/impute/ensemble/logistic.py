"""Drawing a category from a multinomial logistic regression on the rest of its panel.

The blend shrinks its evidence, which makes the best single guess but flattens a later slope.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rough_sql.tasks.impute.ensemble.arrays import Rows, by_row, column_totals, one_hot
from rough_sql.tasks.impute.ensemble.blend import CURVED
from rough_sql.tasks.impute.ensemble.panel import Panel
from rough_sql.tasks.numeric import Floats, softmax
from rough_sql.tasks.rules.additive.weights import Fit, log_loss

RIDGE = 0.5
"""Only enough to keep the weights finite where a column settles the category."""
_MOST_WORK = 100_000_000
"""Bounds rows × values × weights², the cost of a step of the fit."""
_ROWS_PER_WEIGHT, _FOLDS = 4, 4


@dataclass(frozen=True)
class Logistic:
    panel: Panel
    column: int
    shares: Floats
    """Of the values of the panel's categories, as `one_hot` lays them out."""
    fit: Fit | None = None
    """None only while the model is being made."""

    @classmethod
    def of(cls, panel: Panel, column: int, sample: Rows, blend_loss: float) -> Self | None:
        """None if there are too few rows for it, or if the blend predicts clearly better."""
        rows = panel.fitting_rows(sample)
        counts = one_hot(rows.codes[:, panel.categories], panel.sizes).sum(axis=0) + 1e-9
        model = cls(panel, column, counts / column_totals(counts, panel.sizes))
        size, width = panel.sizes[panel.categories.index(column)], model._design(rows[:1]).shape[1]
        rows = rows[np.flatnonzero(rows.codes[:, column])[: _MOST_WORK // (size * width**2)]]
        if len(rows) < _ROWS_PER_WEIGHT * width:
            return None
        design, truth = model._design(rows).T, np.eye(size)[:, rows.codes[:, column] - 1]
        fit, loss = Fit(design, truth, RIDGE).improve(), 0.0
        for fold in range(_FOLDS):
            is_held = np.arange(len(rows)) % _FOLDS == fold
            weights = Fit(design, truth * ~is_held, RIDGE, fit.weights).improve().weights
            loss += log_loss(truth * is_held, softmax(weights @ design, axis=0)) / len(rows)
        return None if blend_loss < (1 - CURVED) * loss else replace(model, fit=fit)

    def bootstrapped(self, random: np.random.Generator) -> Self:
        assert self.fit
        counts = self.fit.counts * random.standard_exponential(self.fit.counts.shape[1])
        return replace(self, fit=Fit(self.fit.matched, counts, RIDGE, self.fit.weights).improve())

    def probabilities(self, rows: Rows) -> Floats:
        assert self.fit
        return softmax(by_row(self._design(rows), self.fit.weights.T))

    def _design(self, rows: Rows) -> Floats:
        """Row by weight. A hole has what is expected of it, without the category itself."""
        panel, own = self.panel, self.panel.own(rows)
        place = panel.categories.index(self.column)
        own.codes[:, place] = 0
        marks = one_hot(own.codes, panel.sizes)
        marks = marks - column_totals(marks, panel.sizes, axis=1) * self.shares
        is_other = np.repeat(np.arange(len(panel.sizes)), panel.sizes) != place
        numbers = panel.linear.predict(own).means if panel.linear else own.numbers
        return np.hstack([np.ones((len(rows), 1)), marks[:, is_other], numbers])

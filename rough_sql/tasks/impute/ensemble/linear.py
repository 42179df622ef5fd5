"""One Gaussian for all numbers, whose mean each known category moves. It finds sums and trends."""

from dataclasses import dataclass

import numpy as np

from rough_sql.tasks.impute.ensemble.arrays import Normal, Rows, by_row, column_totals, one_hot
from rough_sql.tasks.impute.ensemble.gaussian import Gaussians
from rough_sql.tasks.numeric import Floats, Integers

ROUNDS, ROUNDS_FOR_FORMULA, _NEARLY_EXACT = 12, 36, 0.01
"""Where a column has next to no variance unexplained, more rounds make its formula exact."""
CATEGORY_RIDGE = 10.0
"""In rows. How strongly a category's effect is drawn toward none."""
_SHRINKAGE = 0.5
"""In rows per column. How strongly the correlations are drawn toward none."""
_LEAST_VARIANCE = 1e-8
"""Keeps the covariance invertible where a column follows a formula."""


@dataclass(frozen=True)
class Linear:
    sizes: Integers
    effects: Floats
    """A category's value by numeric column."""
    residuals: Gaussians

    def predict(self, rows: Rows, *, held_out: bool = False) -> Normal:
        """Row by numeric column."""
        moved = by_row(one_hot(rows.codes, self.sizes).astype(float), self.effects)
        given = self.residuals.given(rows.numbers - moved, held_out=held_out)
        return Normal(given.means[0] + moved, given.variances[0])


def fit_linear(rows: Rows, weights: Floats, sizes: Integers) -> Linear:
    """By expectation maximisation."""
    total, width = weights.sum(), rows.numbers.shape[1]
    marks = one_hot(rows.codes, sizes).astype(float)
    # Centred within its column, so that a missing category moves nothing.
    counts = weights @ marks + 1e-9
    shares = counts / column_totals(counts, sizes)
    marks -= column_totals(marks, sizes, axis=1) * shares
    weighted = marks.T * weights
    regression = np.linalg.solve(weighted @ marks + CATEGORY_RIDGE * np.eye(len(shares)), weighted)

    numbers, scatter = np.nan_to_num(rows.numbers), np.zeros((width, width))
    unexplained: Floats = np.ones(width)
    for done in range(ROUNDS_FOR_FORMULA):
        if done >= ROUNDS and unexplained.min() > _NEARLY_EXACT:
            break
        mean = weights @ numbers / total
        effects = regression @ (numbers - mean)
        moved = marks @ effects
        left = numbers - mean - moved
        scatter += left.T * weights @ left
        # Shrinking by what the other columns leave unexplained keeps exact relations exact.
        scatter += np.diag(_SHRINKAGE * width * unexplained + total * _LEAST_VARIANCE)
        residuals = Gaussians.of(mean[None], scatter[None] / total)
        unexplained = np.minimum(2 / np.diag(residuals.precisions[0]), 1)
        given = residuals.given(rows.numbers - moved)
        numbers, scatter = given.means[0] + moved, given.scatter(weights[None])[0]
    return Linear(sizes, effects - column_totals(effects * shares[:, None], sizes), residuals)

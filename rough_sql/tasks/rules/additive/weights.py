"""The rules' weights: multinomial logistic regression with a ridge penalty.

Arrays have the rows last. A row may stand for many: `counts` is decision by row, so it can
hold the result of grouping a table by the rules that it matches. Rule 0 matches every row.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rough_sql.tasks.numeric import Flags, Floats, softmax
from rough_sql.tasks.rules.additive.conditions import products_within

PRIOR_RIDGE = 0.01
"""Keeps the prior finite for a decision that has no row."""
MOST_STEPS, MOST_HALVINGS = 25, 40
"""Where the probabilities are near 0 or 1, Newton's step can be many thousand times too long."""
CONVERGED = 1e-5
"""The share of the loss that a step must remove for another to follow."""
SETTLED = 0.05
"""A row with less than this share of the mean curvature is left out of the Hessian."""
MANY_DECISIONS = 30
"""The work for a rule grows with the decisions. Past this many, the search takes shortcuts."""
LEAST_OWN_CURVATURE = 0.1
"""The share of a new rule's curvature that is kept, however much the other rules explain."""


def log_loss(counts: Floats, probabilities: Floats) -> float:
    return -float(np.vdot(counts, np.log(probabilities + np.finfo(float).tiny)))


class Fit:
    """Weights (decision by rule) for fixed rules, and the loss's derivatives at those weights."""

    def __init__(
        self, matched: NDArray[Any], counts: Floats, ridge: float, weights: Floats | None = None
    ) -> None:
        self.matched, self.counts, self.ridge = matched, counts, ridge
        self._design = matched.astype(float)
        self._ridges = np.array([PRIOR_RIDGE] + [ridge] * (len(matched) - 1))
        self._sizes = counts.sum(axis=0)
        # Of two decisions one is redundant, so its weights stay at zero.
        self.free = slice(1 if len(counts) == 2 else 0, None)
        # With more, each decision's derivatives repeat a share of the others'.
        self.overlap = 1.0 if len(counts) == 2 else 1 - 1 / len(counts)
        if weights is None:
            weights = np.zeros((len(counts), len(matched)))
            rows = counts.sum(axis=1) + 0.5  # Half a row keeps the logarithms finite.
            weights[:, 0] = np.log(rows / rows[0])
        self._move(weights)

    def _move(self, weights: Floats) -> None:
        self.weights = weights - weights.mean(axis=0) if len(weights) > 2 else weights
        probabilities = softmax(self.weights @ self._design, axis=0)
        expected = (probabilities * self._sizes)[self.free]
        self.residuals = self.counts[self.free] - expected
        self.curvatures = expected * (1 - probabilities[self.free])
        penalty = float((self._ridges * self.weights**2).sum()) / 2
        self.loss = log_loss(self.counts, probabilities) + penalty

    def _hessian(self, curvatures: Floats) -> Floats:
        # With many decisions, most rows are settled.
        rows = np.flatnonzero(curvatures > SETTLED * curvatures.mean())
        scaled = self._design.take(rows, axis=1)
        scaled *= np.sqrt(curvatures[rows])
        return np.asarray(scaled @ scaled.T + np.diag(self._ridges))

    def improve(self, steps: int = MOST_STEPS) -> "Fit":
        """Take Newton steps that treat each decision by itself, which is far cheaper."""
        for _ in range(steps):
            weights, loss = self.weights, self.loss
            self._inverses = np.linalg.inv([self._hessian(row) for row in self.curvatures])
            step = np.zeros_like(weights)
            step[self.free] = (self._inverses @ self._slopes()[:, :, None])[:, :, 0] * self.overlap
            for halvings in range(MOST_HALVINGS):
                self._move(weights + step / 2**halvings)
                if self.loss <= loss:
                    break
            if loss - self.loss < CONVERGED * loss:
                break
        return self

    def _slopes(self) -> Floats:
        return np.asarray(self.residuals @ self._design.T - self._ridges * self.weights[self.free])

    def gain(self, residual: Floats, curvature: Floats) -> Floats:
        """The loss that a new rule would remove. Decisions are the last axis but one."""
        each = residual**2 / (curvature + self.ridge)
        return np.asarray(each.sum(axis=-2) * (self.overlap / 2))

    def gains(self, matched: Flags) -> tuple[Floats, Floats]:
        """Each new rule's gain and weights, allowing for the other weights to move with it."""
        new = matched.astype(float)
        if len(self.counts) > MANY_DECISIONS:
            shared = products_within(self.curvatures.T, self._design.T, matched).swapaxes(0, 1)
        else:
            shared = np.stack([(new * row) @ self._design.T for row in self.curvatures])
        explained = shared @ self._inverses
        residual = self.residuals @ new.T - (explained @ self._slopes()[:, :, None])[:, :, 0]
        own = self.curvatures @ new.T
        # The Hessians are a step old, so the difference can come out too small.
        curvature = np.maximum(own - (explained * shared).sum(axis=2), LEAST_OWN_CURVATURE * own)
        weights = np.zeros((len(self.counts), len(matched)))
        weights[self.free] = residual / (curvature + self.ridge)
        return self.gain(residual, curvature), weights

    def adding(self, matched: Flags) -> "Fit":
        weights = np.pad(self.weights, ((0, 0), (0, 1)))
        return Fit(np.vstack([self.matched, matched]), self.counts, self.ridge, weights)

    def without(self, rule: int) -> "Fit":
        weights = np.delete(self.weights, rule, axis=1)
        return Fit(np.delete(self.matched, rule, axis=0), self.counts, self.ridge, weights)

"""Weighting the links: a multinomial regression of the truth on their held-out evidence."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rough_sql.imputation.ensemble.plan import Chain

Integers = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]

# The prior's variances: of each weight, of what the one-feature links share, and of the root's.
OWN_VARIANCE, SHARED_VARIANCE, ROOT_VARIANCE = 0.08, 0.06, 0.3
_MOST_STEPS, _CONVERGED = 8, 0.5


def fit_weights(
    evidence: Floats, truth: Integers, chains: Sequence[Chain], start: Floats
) -> tuple[Floats, Floats]:
    """The most probable weights, by Newton's method, and the residuals (value by row).

    `evidence` is link by value by row. `start` holds a first guess for the leading links.
    """
    links, _, rows = evidence.shape
    lengths = np.array([len(chain) for chain in chains])
    centre, is_single = (lengths == 0).astype(float), lengths == 1
    precision = np.linalg.inv(
        np.diag(OWN_VARIANCE + ROOT_VARIANCE * centre)
        + SHARED_VARIANCE * np.outer(is_single, is_single)
    )
    own = (truth, np.arange(rows))
    observed = evidence[:, *own].sum(axis=1, dtype=float)

    def assess(weights: Floats) -> tuple[float, Floats]:
        scores = np.einsum("l,lvr->vr", weights.astype(np.float32), evidence)
        scores -= scores.max(axis=0)
        masses = np.exp(scores)
        totals = masses.sum(axis=0)
        penalty = (weights - centre) @ precision @ (weights - centre) / 2
        return float((np.log(totals) - scores[own]).sum(dtype=float) + penalty), masses / totals

    weights = np.pad(start, (0, links - len(start)))
    loss, probabilities = assess(weights)
    for _ in range(_MOST_STEPS):
        expected = np.einsum("lvr,vr->lr", evidence, probabilities)
        gradient = expected.sum(axis=1, dtype=float) - observed + precision @ (weights - centre)
        spread = evidence - expected[:, None, :]
        spread *= np.sqrt(probabilities)
        spread = spread.reshape(links, -1)
        step = np.linalg.solve(spread @ spread.T + precision, gradient)
        before = loss
        for share in (1, 1 / 2, 1 / 4, 1 / 16, 1 / 64):
            tried_loss, tried = assess(weights - share * step)
            if tried_loss < loss:
                weights, loss, probabilities = weights - share * step, tried_loss, tried
                break
        if before - loss < _CONVERGED:
            break
    residuals = -probabilities
    residuals[own] += 1
    return weights, residuals

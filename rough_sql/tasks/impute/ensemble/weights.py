"""Weighting the links: a multinomial regression of the truth on their held-out evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rough_sql.tasks.impute.ensemble.predictor import Chain
from rough_sql.tasks.numeric import Floats, Integers

# The prior's variances: of each weight, of what the one-feature links share, and of the root's.
OWN_VARIANCE, SHARED_VARIANCE, ROOT_VARIANCE = 0.08, 0.06, 0.3
_MOST_STEPS, _CONVERGED = 20, 0.5
"""The fit ends when a step promises to lower the loss by less than _CONVERGED nats."""
_DAMPINGS = (0, 0.01, 0.1, 1, 10, 100)
CURVATURE_CELLS, _FEWEST_CURVATURE_ROWS = 8_000, 600
LEAST_GAIN = 4e-4
"""In nats per row. A link that gains less is not worth counting."""


@dataclass(frozen=True)
class LinkFit:
    weights: Floats
    covariance: Floats
    residuals: Floats
    """A matrix of values by rows: 1 for the true value, else 0, less the probabilities."""


def fit_weights(
    evidence: Floats, truth: Integers, chains: Sequence[Chain], start: Floats
) -> LinkFit:
    """The most probable weights, by Newton's method, damped where it overshoots.

    `evidence` has the axes link, value, row. `start` holds a first guess for the leading links.
    """
    links, values, rows = evidence.shape
    flat = evidence.reshape(links, -1)
    # The curvature only steers the steps, so a part of the rows will do for it.
    some = min(rows, max(CURVATURE_CELLS // values, _FEWEST_CURVATURE_ROWS))
    lengths = np.array([len(chain) for chain in chains])
    centre, is_single = (lengths == 0).astype(float), lengths == 1
    precision = np.linalg.inv(
        np.diag(OWN_VARIANCE + ROOT_VARIANCE * centre)
        + SHARED_VARIANCE * np.outer(is_single, is_single)
    )
    own = (truth, np.arange(rows))
    observed = evidence[:, *own].sum(axis=1, dtype=float)

    def assess(weights: Floats) -> tuple[float, Floats]:
        scores = (weights.astype(np.float32) @ flat).reshape(values, rows)
        scores -= scores.max(axis=0)
        masses = np.exp(scores)
        totals = masses.sum(axis=0)
        penalty = (weights - centre) @ precision @ (weights - centre) / 2
        return float((np.log(totals) - scores[own]).sum(dtype=float) + penalty), masses / totals

    weights = np.pad(start, (0, links - len(start)))
    loss, probabilities = assess(weights)
    for _ in range(_MOST_STEPS):
        gradient = flat @ probabilities.ravel() - observed + precision @ (weights - centre)
        part, shares = evidence[:, :, :some], probabilities[:, :some]
        spread = part - np.einsum("lvr,vr->lr", part, shares)[:, None, :]
        spread *= np.sqrt(shares)
        spread = spread.reshape(links, -1)
        curvature = spread @ spread.T * (rows / some) + precision
        for damping in _DAMPINGS:
            step = np.linalg.solve(curvature + damping * rows * np.eye(links), gradient)
            promised = step @ gradient - step @ curvature @ step / 2
            tried_loss, tried = assess(weights - step)
            # The usual test of a trust region: a step must keep a quarter of its promise.
            if loss - tried_loss > promised / 4:
                weights, loss, probabilities = weights - step, tried_loss, tried
                break
            if promised < _CONVERGED:
                break
        # After an undamped step, a thousandth of a nat per row is close enough.
        is_trusted = some == rows or not damping
        if is_trusted and promised < (_CONVERGED if damping else max(_CONVERGED, rows / 1000)):
            break
        if damping and promised < rows / 100:
            # Small damped steps show that the part of the rows gives a poor curvature, as when
            # it lacks a rare value. From here on, all the rows are used.
            some = rows
    residuals = -probabilities
    residuals[own] += 1
    return LinkFit(weights, np.linalg.inv(curvature), residuals)


def prune(fit: LinkFit, chains: Sequence[Chain]) -> dict[Chain, float]:
    """Drop the ends of chains that add little, and move their weight to the links that stay."""
    weights, covariance = fit.weights, fit.covariance
    kept = {chain: number for number, chain in enumerate(chains)}
    while True:
        parents = {chain[:-1] for chain in kept}
        ends = [number for chain, number in kept.items() if chain not in parents]
        gains = weights[ends] ** 2 / covariance[ends, ends] / 2
        if not ends or gains.min() >= LEAST_GAIN * fit.residuals.shape[1]:
            return {chain: float(weights[number]) for chain, number in kept.items()}
        weakest = ends[gains.argmin()]
        shift = covariance[weakest] / covariance[weakest, weakest]
        weights = weights - shift * weights[weakest]
        covariance = covariance - np.outer(shift, covariance[weakest])
        del kept[chains[weakest]]

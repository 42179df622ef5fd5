"""Clusters of rows. In each, the categories are independent and the numbers are Gaussian."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rough_sql.tasks.impute.ensemble.arrays import Normal, Rows, by_row, column_totals, one_hot
from rough_sql.tasks.impute.ensemble.gaussian import Conditioned, Gaussians
from rough_sql.tasks.numeric import Floats, Integers, softmax

CATEGORY_ROWS, CATEGORY_SHARE = 0.5, 0.02
"""How many rows' worth of a column's overall shares each cluster starts from: at least the first,
or the second as a share of an average cluster."""
CATEGORY_SHARE_OF_MANY, _MANY_ROWS = 0.1, 2_000
COVARIANCE_ROWS = 0.6
"""The same for the pooled covariance, per numeric column, counting four columns more."""
DIAGONAL, FLOOR = 0.2, 1e-3
"""The pooled covariance's correlations shrink by the first; its variances gain the second."""
CATEGORY_TRUST, NUMBER_TRUST = 0.9, 0.55
"""Powers of the likelihood. Clusters are not truly independent or Gaussian, so it is too sure."""
ROUNDS, ROUNDS_WITH_NUMBERS = 16, 6
_SEEDING_ROUNDS = 3
_UNIT = 1024
"""Log shares are whole numbers of 1 / _UNIT nats, so that their sums are exact in float32."""
_PER_UNIT = np.float32(CATEGORY_TRUST / _UNIT)
_LEAST_SCORE = -60
"""In nats below the best cluster. Still smaller masses would change nothing, and are slow."""


@dataclass(frozen=True)
class Mixture:
    sizes: Integers
    log_priors: Floats
    shares: Floats
    """A category's value by cluster."""
    gaussians: Gaussians | None

    @cached_property
    def log_shares(self) -> Floats:
        return np.round(_UNIT * np.log(self.shares))

    @cached_property
    def by_category(self) -> list[tuple[Floats, Floats]]:
        """The shares, cluster by value; and code by cluster, what undoes a known cell's part."""
        ends = self.sizes.cumsum()[:-1]
        shares, logs = np.split(self.shares, ends), np.split(self.log_shares, ends)
        return [
            (own.T.copy(), np.exp(np.pad(log, ((1, 0), (0, 0))) * -_PER_UNIT))
            for own, log in zip(shares, logs, strict=True)
        ]

    def given(self, rows: Rows, marks: Floats, *, held_out: bool = False) -> "Posterior":
        """`marks` are the rows' codes, from `one_hot`."""
        scores, given = self.conditioned(rows, marks, held_out=held_out)
        return Posterior(
            self, rows, scores, Normal(given.means, given.variances) if given else None
        )

    def conditioned(
        self, rows: Rows, marks: Floats, *, held_out: bool = False
    ) -> tuple[Floats, Conditioned | None]:
        """Row by cluster, the scores; and what each cluster expects of the numbers."""
        scores = marks @ self.log_shares * _PER_UNIT + self.log_priors
        if self.gaussians is None:
            return scores, None
        given = self.gaussians.given(rows.numbers, held_out=held_out)
        return scores + NUMBER_TRUST * given.log_density.T, given


@dataclass(frozen=True)
class Posterior:
    """What a mixture makes of some rows. A cell's own value never counts toward its prediction."""

    mixture: Mixture
    rows: Rows
    scores: Floats
    numbers: Normal | None
    """Cluster by row by column."""

    def category(self, at: Integers, category: int) -> Floats:
        """Row by value: the probabilities."""
        mixture, codes = self.mixture, self.rows.codes[at, category]
        masses = self._masses.take(at, axis=0)
        shares, undoing = mixture.by_category[category]
        if codes.any():
            masses *= undoing.take(codes, axis=0)
        weights = by_row(masses, shares)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    @cached_property
    def _masses(self) -> Floats:
        scores = self.scores - self.scores.max(axis=1, keepdims=True)
        return np.asarray(np.exp(scores.clip(min=_LEAST_SCORE)))

    def number(self, at: Integers, number: int) -> Normal:
        """For known cells, the posterior must have been `held_out`."""
        assert self.numbers
        means, variances = (np.ascontiguousarray(part[:, at, number].T) for part in self.numbers)
        own, scores = self.rows.numbers[at, number, None], self.scores[at]
        cost = np.where(np.isnan(own), 0, (own - means) ** 2 / variances + np.log(variances))
        shares = softmax(scores + NUMBER_TRUST * cost / 2)
        mean = (shares * means).sum(axis=1)
        return Normal(mean, (shares * (variances + (means - mean[:, None]) ** 2)).sum(axis=1))


def fit_mixture(
    rows: Rows,
    completed: Floats,
    weights: Floats,
    sizes: Integers,
    clusters: int,
    random: np.random.Generator,
) -> Mixture:
    """By expectation maximisation, from k-means. `completed` is a first guess at the numbers."""
    width, marks = rows.numbers.shape[1], one_hot(rows.codes, sizes).copy()
    overall = marks.sum(axis=0) + 0.5
    overall /= column_totals(overall, sizes)
    expected = marks + (1 - column_totals(marks, sizes, axis=1)) * overall
    # Two rows that differ in a category are as far apart as two deviations in a number.
    points = np.hstack([completed, 2**0.5 * expected], dtype=np.float32)
    members = _seeded(points, clusters, random) * weights
    numbers = completed[None]
    scatter: Floats = np.zeros((1, width, width))
    share = CATEGORY_SHARE if len(rows) <= _MANY_ROWS else CATEGORY_SHARE_OF_MANY
    start = max(CATEGORY_ROWS, share * len(rows) / clusters)

    def maximised() -> Mixture:
        counts = marks.T @ members.T.astype(np.float32) + start * overall[:, None]
        log_priors = np.log(members.sum(axis=1) + 0.5).astype(np.float32)
        gaussians = _gaussians(numbers, scatter, members) if width else None
        return Mixture(sizes, log_priors, counts / column_totals(counts, sizes), gaussians)

    for _ in range(ROUNDS_WITH_NUMBERS if width else ROUNDS):
        scores, given = maximised().conditioned(rows, marks)
        members = softmax(scores).T * weights
        if given:
            numbers, scatter = given.means, given.scatter(members)
    return maximised()


def _seeded(points: Floats, clusters: int, random: np.random.Generator) -> Floats:
    """Cluster by row: 1 for the nearest centre."""
    centres = points[random.choice(len(points), clusters, replace=False)]
    for _ in range(_SEEDING_ROUNDS):
        nearest = (points @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1)
        members: Floats = np.eye(clusters, dtype=np.float32)[nearest].T
        # A centre counts as a tenth of a row, so that one with no rows stays where it is.
        centres = (members @ points + 0.1 * centres) / (members.sum(axis=1)[:, None] + 0.1)
    return members


def _gaussians(numbers: Floats, hole_scatter: Floats, members: Floats) -> Gaussians:
    rows, width = members.sum(axis=1), numbers.shape[2]
    means = (members[:, None] @ numbers)[:, 0] / (rows[:, None] + 0.1)
    deviations = numbers - means[:, None]
    scatter = (deviations * members[:, :, None]).transpose(0, 2, 1) @ deviations + hole_scatter
    common = scatter.sum(axis=0) / rows.sum()
    common = (1 - DIAGONAL) * common + np.diag(DIAGONAL * np.diag(common) + FLOOR)
    start = COVARIANCE_ROWS * (width + 4)
    return Gaussians.of(means, (scatter + start * common) / (rows + start)[:, None, None])

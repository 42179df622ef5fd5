"""A panel: columns that are modelled jointly, by a linear model and by mixtures.

Most tables are one panel. A wide one is several, since the cost grows faster than the columns.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from rough_sql.tasks.impute.ensemble.arrays import Normal, Rows, one_hot
from rough_sql.tasks.impute.ensemble.linear import Linear, fit_linear
from rough_sql.tasks.impute.ensemble.mixture import Mixture, Posterior, fit_mixture
from rough_sql.tasks.impute.ensemble.predictor import MOST_VALUES
from rough_sql.tasks.numeric import Floats, Integers

CLUSTERS, CLUSTERS_WITH_NUMBERS = (16, 96), (6, 32)
"""Of a coarse mixture and a fine one."""
GRAINS = len(CLUSTERS)
ROWS_PER_CLUSTER = 4
MOST_NUMBERS, MOST_CATEGORY_VALUES = 64, 2_048
_CELLS, _CELLS_WITH_NUMBERS, _MOST_MARKS = 400_000, 120_000, 4_000_000
_FEWEST_ROWS, _MOST_ROWS = 2_000, 20_000
_MOST_HOLE_PAIRS = 500_000
"""Fitting holds a covariance in each cluster for every two holes of a row."""


@dataclass(frozen=True)
class Panel:
    categories: list[int]
    sizes: Integers
    numbers: list[int]
    linear: Linear | None = None
    mixtures: list[Mixture] = field(default_factory=list)
    """Fold by fold, a coarse one and a fine one. Their predictions are averaged."""

    @property
    def columns(self) -> list[int]:
        return self.categories + self.numbers

    def fitting_rows(self, sample: Rows) -> Rows:
        """As many of a sample's first rows as the panel can afford."""
        cells = _CELLS_WITH_NUMBERS if self.numbers else _CELLS
        most = min(cells // len(self.columns), _MOST_MARKS // max(int(self.sizes.sum()), 1))
        rows = sample[: min(max(most, _FEWEST_ROWS), _MOST_ROWS)]
        return rows[self._hole_pairs(rows).cumsum() <= _MOST_HOLE_PAIRS]

    def with_linear(self, rows: Rows, weights: Floats) -> Self:
        linear = fit_linear(self.own(rows), weights, self.sizes) if self.numbers else None
        return replace(self, linear=linear)

    def with_mixtures(self, rows: Rows, weights: Floats, random: np.random.Generator) -> Self:
        """They start from the linear model's guesses, so that comes first."""
        own, most = self.own(rows), max(len(rows) // ROWS_PER_CLUSTER, 1)
        completed = self.linear.predict(own).means if self.linear else own.numbers
        mixtures = [
            fit_mixture(own, completed, weights, self.sizes, min(clusters, most), random)
            for clusters in (CLUSTERS_WITH_NUMBERS if self.numbers else CLUSTERS)
        ]
        return replace(self, mixtures=mixtures)

    def given(self, rows: Rows, *, held_out: bool = False) -> "PanelForecast":
        """With `held_out`, known numbers are predicted too, each from the rest of its row."""
        own = self.own(rows)
        marks = one_hot(own.codes, self.sizes)
        posteriors = [mixture.given(own, marks, held_out=held_out) for mixture in self.mixtures]
        linear = self.linear.predict(own, held_out=held_out) if self.linear else None
        return PanelForecast(self, posteriors, linear)

    def floats_needed(self, rows: Rows) -> Integers:
        """For each row, about how many numbers a forecast holds at once."""
        clusters = [len(mixture.log_priors) for mixture in self.mixtures]
        held = sum(clusters) * (2 * len(self.numbers) + 1) + int(self.sizes.sum())
        return held + 2 * max(clusters) * (self._hole_pairs(rows) + len(self.numbers))

    def own(self, rows: Rows) -> Rows:
        return Rows(rows.codes.take(self.categories, 1), rows.numbers.take(self.numbers, 1))

    def _hole_pairs(self, rows: Rows) -> Integers:
        return np.asarray(np.isnan(rows.numbers[:, self.numbers]).sum(axis=1) ** 2)


@dataclass(frozen=True)
class PanelForecast:
    """What a panel's models make of some rows."""

    panel: Panel
    posteriors: Sequence[Posterior]
    linear: Normal | None

    def category(self, at: Integers, column: int) -> list[Floats]:
        """The coarse and the fine mixtures' scores, each row by value."""
        category = self.panel.categories.index(column)
        return [
            np.log(sum(p.category(at, category) for p in self.posteriors[grain::GRAINS]))
            for grain in range(GRAINS)
        ]

    def linear_number(self, at: Integers, column: int) -> Normal:
        assert self.linear
        return Normal(*(part[at, self.panel.numbers.index(column)] for part in self.linear))

    def mixed_number(self, at: Integers, column: int) -> Normal:
        parts = [p.number(at, self.panel.numbers.index(column)) for p in self.posteriors]
        mean = np.asarray(sum(part.means for part in parts)) / len(parts)
        spread = np.asarray(sum(part.variances + (part.means - mean) ** 2 for part in parts))
        return Normal(mean, spread / len(parts))


def split_into_panels(sizes: Sequence[int], numeric: Collection[int]) -> Iterator[Panel]:
    """Runs of neighbouring columns, with no models yet. A broad column is in none."""
    runs: list[tuple[list[int], list[int]]] = []
    values = 0
    for column, size in enumerate(sizes):
        if size > MOST_VALUES:
            continue
        added = 0 if column in numeric else size
        is_full = bool(runs) and column in numeric and len(runs[-1][1]) == MOST_NUMBERS
        if not runs or is_full or values + added > MOST_CATEGORY_VALUES:
            runs.append(([], []))
            values = 0
        runs[-1][column in numeric].append(column)
        values += added
    for categories, numbers in runs:
        yield Panel(categories, np.array([sizes[c] for c in categories], dtype=int), numbers)

"""A numeric column: its observed numbers, their standard form, and the slices that chains count."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from rough_sql.table.model import CONTINUOUS_ABOVE
from rough_sql.tasks.impute.ensemble.arrays import pick
from rough_sql.tasks.numeric import Floats, Integers

SLICES = 15
"""A continuous column is cut at about this many quantiles."""
STEPS = 9
"""Each slice is represented by this many observed numbers, at evenly spaced quantiles."""
_MOST_NUMBERS = 10_000
"""Of more distinct numbers, this many are kept, evenly spaced by rank."""
_FARTHEST = 1e6
"""In deviations. A batch's number is held within this, so that its square cannot overflow."""
_MOST_DIGITS = 13
"""The significant digits of a computed number. A double's last few are only noise."""


@dataclass(frozen=True)
class Scale:
    """A *value* is a number in standard deviations from the column's mean."""

    mean: float
    deviation: float
    numbers: Floats
    """The observed numbers that a hole may get, in order."""
    codes: Integers
    """The table's code for each: its interval, if the column is cut."""
    reached: Floats
    """For each, the share of the known cells that are no greater."""
    starts: Integers
    """The place among them at which each slice starts."""
    slice_means: Floats
    is_cut: bool
    decimals: int | None
    """The precision of a computed number. None if only observed ones will do."""

    @classmethod
    def of(cls, known: Floats, codes: Integers, is_cut: bool, is_time: bool) -> Self:
        """From finite numbers."""
        numbers, first, counts = np.unique(known, return_index=True, return_counts=True)
        # Divided first, since the squares of huge numbers overflow.
        largest = float(np.abs(numbers).max()) or 1.0
        small = numbers / largest
        mean = np.average(small, weights=counts)
        deviation = math.sqrt(np.average((small - mean) ** 2, weights=counts)) or 1.0
        kept = np.linspace(0, len(numbers) - 1, min(len(numbers), _MOST_NUMBERS), dtype=int)
        reached = counts.cumsum()[kept] / len(known)
        starts = _slice_starts(reached)
        shares, values = np.diff(reached, prepend=0), (small[kept] - mean) / deviation
        return cls(
            float(mean * largest),
            deviation * largest,
            numbers[kept],
            codes[first[kept]],
            reached,
            starts,
            np.add.reduceat(shares * values, starts) / np.add.reduceat(shares, starts),
            is_cut,
            _decimals(numbers, largest) if is_cut and not is_time else None,
        )

    @cached_property
    def values(self) -> Floats:
        return self.standardised(self.numbers)

    @cached_property
    def bounds(self) -> Floats:
        """Around the values: all from bound i to bound i + 1 is nearest to value i."""
        return np.concatenate([[-np.inf], (self.values[1:] + self.values[:-1]) / 2, [np.inf]])

    @cached_property
    def below(self) -> Floats:
        """The share of the known cells below each bound."""
        return np.append(0, self.reached)

    @cached_property
    def slice_bounds(self) -> Integers:
        """The places of the bounds around the slices."""
        return np.append(self.starts, len(self.numbers))

    @cached_property
    def _steps(self) -> Floats:
        ends = self.below[self.slice_bounds]
        shares = ends[:-1, None] + np.diff(ends)[:, None] * (np.arange(STEPS) + 0.5) / STEPS
        return self.values[np.searchsorted(self.reached, shares)]

    @property
    def median(self) -> float:
        return float(self.values[np.searchsorted(self.reached, 0.5)])

    def standardised(self, numbers: Floats) -> Floats:
        """An infinite number becomes NaN: it predicts nothing."""
        with np.errstate(over="ignore"):
            values = numbers / self.deviation - self.mean / self.deviation
        return np.where(np.isinf(numbers), np.nan, np.clip(values, -_FARTHEST, _FARTHEST))

    def place(self, values: Floats) -> Integers:
        """Of the nearest observed value."""
        return np.searchsorted(self.bounds[1:-1], values)

    def nearest(self, values: Floats) -> Floats:
        return self.values[self.place(values)]

    def slice_code(self, values: Floats) -> Integers:
        codes = np.searchsorted(self.bounds[self.starts[1:]], values) + 1
        return np.where(np.isnan(values), 0, codes)

    def number(self, values: Floats) -> Floats:
        """The observed numbers that values stand for, and any others rounded."""
        places = self.place(values)
        if self.decimals is None:
            return self.numbers[places]
        # Adding 0 makes -0 plain 0.
        computed = np.round(values * self.deviation + self.mean, self.decimals) + 0.0
        return np.where(self.values[places] == values, self.numbers[places], computed)

    def quantile(self, slices: Floats, share: Floats | float) -> Floats:
        """An observed value for each row, from its probabilities of the slices."""
        places, within = pick(slices, share)
        return np.asarray(self._steps[places, np.clip(within * STEPS, 0, STEPS - 1).astype(int)])

    def share_below(self, slices: Floats, bounds: Integers) -> Floats:
        """Row by bound. Within a slice, the probability is spread as the known cells are."""
        ends = self.below[self.slice_bounds]
        parts = np.clip((self.below[bounds][..., None] - ends[:-1]) / np.diff(ends), 0, 1)
        return np.asarray((parts * slices[:, None]).sum(axis=2))


def _slice_starts(reached: Floats) -> Integers:
    places = np.arange(len(reached))
    if len(reached) <= CONTINUOUS_ABOVE:
        return places
    # A number that would fill a slice by itself, such as a common 0, gets one of its own.
    common = np.flatnonzero(np.diff(reached, prepend=0) * SLICES > 1)
    quantiles = np.searchsorted(reached, np.arange(1, SLICES) / SLICES, side="right")
    return np.intersect1d(places, np.concatenate([[0], quantiles, common, common + 1]))


def _decimals(numbers: Floats, largest: float) -> int | None:
    """The fewest that hold every number. None for numbers too large or small for a SQL decimal."""
    most = _MOST_DIGITS - 1 - math.floor(math.log10(largest))
    if not 0 <= most <= 2 * _MOST_DIGITS:
        return None
    # With some slack, for what floating point adds to sums such as 0.1 + 0.2.
    slack = 10.0 ** -(most + 1)
    return next((d for d in range(most) if np.abs(numbers.round(d) - numbers).max() < slack), most)

"""A model of format version 1: chains alone, with each continuous column cut into its slices."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rough_sql.tasks.impute.ensemble.arrays import Rows
from rough_sql.tasks.impute.ensemble.candidates import Candidates, others
from rough_sql.tasks.impute.ensemble.chains import Chains, Listing
from rough_sql.tasks.impute.ensemble.predictor import Predictor
from rough_sql.tasks.numeric import Flags, Floats, Integers

TABLES = ("priors", "evidence", "numbers")
_STEPS = 9
"""The observed numbers that each slice has, at evenly spaced quantiles."""
_TOP_MASS = 1e12
"""Probabilities are whole numbers, with this for the highest score, so that sums are exact."""


@dataclass(frozen=True)
class _Column:
    chains: Chains
    places: Integers
    """By code: its rank by frequency, which breaks ties. 0 for a slice that holds no number."""
    numbers: Floats | None
    """By code and step, if the column is continuous."""
    intervals: Integers
    """By code: the table's interval that holds the slice."""

    def candidates(self, column: int, at: Integers, codes: Integers) -> tuple[Candidates, ...]:
        if self.chains.predictor.is_broad:
            listing = self.chains.listing(codes)
        else:
            scores = np.where(self.places[1:] > 0, self.chains.scores(codes), -np.inf)
            listing = Listing.of_all(np.exp(scores - scores.max(axis=1, keepdims=True)))
            listing = listing._replace(codes=listing.codes * (self.places[1:] > 0))
        masses = np.floor(_TOP_MASS * listing.probabilities).astype(np.int64)
        totals = _TOP_MASS if self.chains.predictor.is_broad else masses.sum(axis=1, keepdims=True)
        if self.numbers is None:
            is_top = listing.probabilities == listing.probabilities.max(axis=1, keepdims=True)
            best = listing.at(np.where(is_top, self.places[listing.codes], np.inf).argmin(axis=1))
            listing, numbers, own = Listing(listing.codes, masses / totals), None, None
        else:
            best, by_interval, numbers = self._by_interval(listing.codes, masses, self.numbers)
            occurs = np.where(np.isnan(numbers), 0, np.arange(numbers.shape[1]))
            listing, own = Listing(occurs, by_interval / totals), numbers[np.arange(len(at)), best]
        fills = Candidates(column, at, best, own, listing.probability(best), is_chosen=True)
        return fills, others(fills, listing, numbers)

    def _by_interval(
        self, codes: Integers, masses: Integers, numbers: Floats
    ) -> tuple[Integers, Integers, Floats]:
        """Each row's chosen interval; and row by interval, the masses and the numbers.

        The observed number at the median of the whole distribution is chosen. Any other interval
        is represented by the middle number of its most probable slice.
        """
        rows, intervals = np.arange(len(codes)), self.intervals[codes]
        summed = np.zeros((len(rows), self.intervals.max() + 1), np.int64)
        np.add.at(summed, (rows[:, None], intervals), masses)
        stand_ins = np.full(summed.shape, np.nan)
        for place in np.argsort(masses, axis=1, kind="stable").T:
            stand_ins[rows, intervals[rows, place]] = numbers[codes[rows, place], _STEPS // 2]
        to_median = masses.sum(axis=1, keepdims=True) - 2 * (masses.cumsum(axis=1) - masses)
        median = rows, ((to_median >= 0) & (to_median < 2 * masses)).argmax(axis=1)
        step = to_median[median] * _STEPS // (2 * masses[median])
        stand_ins[rows, intervals[median]] = numbers[codes[median], step]
        return intervals[median], summed, stand_ins


@dataclass(frozen=True)
class ChainModel:
    columns: Mapping[int, _Column]

    @classmethod
    def of(cls, predictors: Sequence[Predictor], tables: Mapping[str, pa.Table]) -> Self:
        return cls({p.target.column: _column(p, tables) for p in predictors})

    def candidates(self, rows: Rows, holes: Flags, audit: bool) -> Iterator[Candidates]:
        for column in np.flatnonzero(holes.any(axis=0)).tolist():
            at = np.flatnonzero(holes[:, column])
            both = self.columns[column].candidates(column, at, rows.codes[at])
            yield from both if audit else both[:1]


def _column(predictor: Predictor, tables: Mapping[str, pa.Table]) -> _Column:
    def own(table: str, *names: str) -> list[Integers]:
        rows = tables[table].filter(pc.field("target") == predictor.target.column).sort_by(names[0])
        return [rows[name].to_numpy() for name in names]

    codes, scores, ranks = own("priors", "code", "prior", "place")
    priors, places, intervals = np.zeros((3, predictor.target.size + 1), np.int64)
    priors[codes], places[codes] = scores, ranks
    chains = Chains(predictor, priors[1:], *own("evidence", "probe", "code", "evidence"))
    codes, steps, observed, cut = own("numbers", "code", "step", "number", "interval_code")
    if not len(codes):
        return _Column(chains, places, None, intervals)
    numbers = np.full((len(places), _STEPS), np.nan)
    numbers[codes, steps], intervals[codes] = observed, cut
    return _Column(chains, places, numbers, intervals)

"""From a batch's cells to the candidates for its holes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rough_sql.tasks.impute.ensemble.arrays import Rows
from rough_sql.tasks.impute.ensemble.blend import NumberPrediction, weighted
from rough_sql.tasks.impute.ensemble.chains import Listing
from rough_sql.tasks.impute.ensemble.filling import fill
from rough_sql.tasks.impute.ensemble.model import Ensemble
from rough_sql.tasks.impute.ensemble.predictor import MOST_VALUES
from rough_sql.tasks.numeric import Flags, Floats, Integers


class Candidates(NamedTuple):
    """Of one column. See CANDIDATE_COLUMNS."""

    column: int
    rows: Integers
    codes: Integers
    numbers: Floats | None
    degrees: Floats
    is_chosen: bool


def best_candidates(
    ensemble: Ensemble, rows: Rows, holes: Flags, audit: bool
) -> Iterator[Candidates]:
    """A degree is the probability given what the row first knew, before any fill."""
    filled, predictions = fill(ensemble, rows, holes)
    for column, at, prediction in predictions:
        fills = chosen(ensemble, filled, column, at)
        if isinstance(prediction, Listing):
            yield fills._replace(degrees=prediction.probability(fills.codes))
            if audit:
                yield others(fills, prediction)
            continue
        scale, shares = prediction.scale, ensemble.blends[column].shares
        assert shares is not None
        bounds = np.searchsorted(scale.codes, fills.codes[:, None] + [0, 1])
        yield fills._replace(degrees=weighted(shares, prediction.between(bounds))[:, 0])
        if audit:
            yield from _other_intervals(fills, prediction, shares)


def chosen(ensemble: Ensemble, filled: Rows, column: int, at: Integers) -> Candidates:
    """Some filled cells, in the table's codes and numbers. Their degrees are still 0."""
    codes, numbers = filled.codes[at, column], None
    if scale := ensemble.scales.get(column):
        values = filled.numbers[at, column]
        codes = scale.codes[scale.place(values)]
        numbers = scale.number(values) if scale.is_cut else None
    return Candidates(column, at, codes, numbers, np.zeros(len(at)), is_chosen=True)


def others(fills: Candidates, listing: Listing, numbers: Floats | None = None) -> Candidates:
    """The listed candidates that were not chosen. `numbers` has one for each."""
    at = np.nonzero((listing.codes > 0) & (listing.codes != fills.codes[:, None]))
    own = None if numbers is None else numbers[at]
    rows, degrees = fills.rows[at[0]], listing.probabilities[at]
    return Candidates(fills.column, rows, listing.codes[at], own, degrees, is_chosen=False)


def _other_intervals(
    fills: Candidates, prediction: NumberPrediction, shares: Floats
) -> Iterator[Candidates]:
    """Each is represented by its median. Of very many, none is listed."""
    scale = prediction.scale
    codes, starts = np.unique(scale.codes, return_index=True)
    if len(codes) > MOST_VALUES:
        return
    bounds = np.append(starts, len(scale.codes))
    degrees = weighted(shares, prediction.between(bounds[None]))
    middles = (scale.below[bounds[:-1]] + scale.below[bounds[1:]]) / 2
    medians = np.broadcast_to(scale.numbers[np.searchsorted(scale.reached, middles)], degrees.shape)
    listing = Listing(np.broadcast_to(codes, degrees.shape), degrees)
    yield others(fills, listing, medians if scale.is_cut else None)

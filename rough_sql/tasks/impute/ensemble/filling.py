"""Filling the holes of a batch with the best values that agree with each other."""

from collections.abc import Callable

import numpy as np

from rough_sql.tasks.impute.ensemble.arrays import Rows
from rough_sql.tasks.impute.ensemble.blend import Blend, NumberPrediction
from rough_sql.tasks.impute.ensemble.chains import Listing
from rough_sql.tasks.impute.ensemble.model import Ensemble, Predicted
from rough_sql.tasks.numeric import Flags, Floats, Integers

CONTRADICTION = 0.1
"""A fill contradicts the row's others if, given them, it has under this part of the best's odds."""
_SETTLED_VARIANCE = 1e-4
"""A formula's other cells are all known where the linear model's variance is below this."""
_FARTHEST_COMPUTED = 1_000
"""In deviations. This keeps a computed number within what SQL's integers and decimals hold."""

Choice = Callable[[Rows, Predicted], Floats | Integers]
"""From the rows as filled so far, gives each row's code, or its value if the column is numeric."""


def fill(ensemble: Ensemble, rows: Rows, holes: Flags) -> tuple[Rows, list[Predicted]]:
    """The filled rows, and each hole's prediction from what its row first knew."""
    filled, first = rows.copy(), list(ensemble.predict(rows, holes))
    for predicted in first:
        _put(filled, predicted, _best(ensemble, predicted))
    again = _in_doubt(ensemble, filled, holes)
    if len(again):
        # The surest category goes first, and the numbers last.
        order = np.zeros(holes.shape)
        for column, at, prediction in first:
            if isinstance(prediction, Listing):
                order[at, column] = -prediction.probability(filled.codes[at, column])
        mended = in_turn(
            ensemble, rows[again], holes[again], order[again], lambda _, own: _best(ensemble, own)
        )
        filled.codes[again], filled.numbers[again] = mended.codes, mended.numbers
    return filled, first


def in_turn(ensemble: Ensemble, rows: Rows, holes: Flags, order: Floats, choose: Choice) -> Rows:
    """Fill each row's holes one at a time, each given those before it. Ties go by column."""
    rows, left = rows.copy(), holes.copy()
    while len(active := np.flatnonzero(left.any(axis=1))):
        wanted = np.zeros_like(left[active])
        wanted[np.arange(len(active)), np.where(left, order, np.inf)[active].argmin(axis=1)] = True
        for column, at, prediction in ensemble.predict(rows[active], wanted):
            predicted = Predicted(column, active[at], prediction)
            _put(rows, predicted, choose(rows, predicted))
        left[active] &= ~wanted
    return rows


def as_fills(blend: Blend, prediction: NumberPrediction, guesses: Floats) -> Floats:
    """The nearest observed values, unless a formula settles them."""
    scale, guesses = prediction.scale, guesses.astype(float)
    if not blend.is_formula or scale.decimals is None:
        return scale.nearest(guesses)
    is_settled = prediction.linear.variances < _SETTLED_VARIANCE
    is_computed = is_settled & (np.abs(guesses) < _FARTHEST_COMPUTED)
    return np.where(is_computed, guesses, scale.nearest(guesses))


def _best(ensemble: Ensemble, predicted: Predicted) -> Floats | Integers:
    blend, prediction = ensemble.blends[predicted.column], predicted.prediction
    if blend.fallback is not None:
        return np.full(len(predicted.at), blend.fallback)
    if isinstance(prediction, Listing):
        return prediction.best()
    assert blend.shares is not None
    if blend.is_formula:
        return as_fills(blend, prediction, prediction.linear.means)
    return as_fills(blend, prediction, prediction.best(blend.weights, blend.shares))


def _put(rows: Rows, predicted: Predicted, chosen: Floats | Integers) -> None:
    column, at, prediction = predicted
    if isinstance(prediction, NumberPrediction):
        rows.numbers[at, column] = values = chosen.astype(float)
        chosen = prediction.scale.slice_code(values)
    rows.codes[at, column] = chosen


def _in_doubt(ensemble: Ensemble, filled: Rows, holes: Flags) -> Integers:
    """The rows with a category that the rest contradict, or with several holes in formulas."""
    several = np.flatnonzero(holes.sum(axis=1) > 1)
    rows, wanted = filled[several], holes[several]
    formulas = [column for column, blend in ensemble.blends.items() if blend.is_formula]
    is_odd = wanted[:, formulas].sum(axis=1) > 1
    wanted[:, list(ensemble.scales)] = False
    for column, at, listing in ensemble.predict(rows, wanted):
        assert isinstance(listing, Listing)
        own = listing.probability(rows.codes[at, column])
        is_odd[at] |= own < CONTRADICTION * listing.probabilities.max(axis=1)
    return np.asarray(several[is_odd])

"""Multiple imputation: fills that vary as much as the unknown values may.

Each draw refits the models under the weights of a Bayesian bootstrap, for their own uncertainty.
It then draws a row's holes in turn, each given those before it.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rough_sql.tasks.impute.ensemble.arrays import Flags, Floats, Integers, Normal, Rows, pick
from rough_sql.tasks.impute.ensemble.chains import Listing
from rough_sql.tasks.impute.ensemble.counting import count
from rough_sql.tasks.impute.ensemble.filling import in_turn
from rough_sql.tasks.impute.ensemble.fitting import Sample
from rough_sql.tasks.impute.ensemble.model import Ensemble, Predicted

WINDOW = 10.0
"""How many rows' worth of donors a draw chooses among."""
_VARIANCE_SLACK = 1.1
"""A donor's prediction may have this many times the median variance."""

Keys = NDArray[np.uint64]


@dataclass(frozen=True)
class Donors:
    """A draw is a row's linear prediction, plus the residual of a row with a like prediction.

    Taking that row's number itself would lean on a single donor wherever donors are scarce.
    """

    predictions: Floats
    """In order."""
    residuals: Floats
    reached: Floats
    """The running total of the donors' weights."""
    variance: float
    """Of their predictions."""

    @classmethod
    def of(cls, values: Floats, predicted: Normal, weights: Floats) -> Self:
        """The better informed half of some rows that know their number."""
        variance = float(np.quantile(predicted.variances, 0.5, method="higher"))
        rows = np.flatnonzero(predicted.variances <= variance * _VARIANCE_SLACK)
        rows = rows[np.argsort(predicted.means[rows], kind="stable")]
        means, reached = predicted.means[rows], weights[rows].cumsum(dtype=float)
        return cls(means, values[rows] - means, reached, variance)

    def draw(self, predicted: Normal, normal: Floats, uniform: Floats) -> Floats:
        # A row that knows less than the donors first draws what they know and it does not.
        unknown = np.sqrt(np.maximum(predicted.variances - self.variance, 0))
        wanted = predicted.means + unknown * normal
        total = self.reached[-1]
        window = min(WINDOW, total)
        start = np.interp(wanted, self.predictions, self.reached) - window / 2
        donor = np.searchsorted(self.reached[:-1], start.clip(0, total - window) + window * uniform)
        return np.asarray(wanted + self.residuals[donor])


class Draw:
    """The ensemble as another sample might have made it."""

    def __init__(self, ensemble: Ensemble, sample: Sample, number: int) -> None:
        random = np.random.default_rng([sample.seed, number, 1])
        weights = random.standard_exponential(len(sample.rows), np.float32)
        self._salts = random.integers(2**63, size=(len(sample.sizes), 3, 1), dtype=np.uint64)
        self._donors: dict[int, Donors] = {}
        panels = []
        for panel in ensemble.panels:
            rows = panel.fitting_rows(sample.rows)
            own = weights[: len(rows)]
            panels.append(panel.with_linear(rows, own).with_mixtures(rows, own, random))
            forecast = replace(panels[-1], mixtures=[]).given(rows, held_out=True)
            for column in panel.numbers:
                if column in ensemble.blends and ensemble.blends[column].is_matched:
                    at = np.flatnonzero(rows.codes[:, column])
                    predicted = forecast.linear_number(at, column)
                    self._donors[column] = Donors.of(rows.numbers[at, column], predicted, own[at])
        chains = {
            column: old
            if old.predictor.is_broad
            else count(old.predictor, sample.by_column, weights, sample.whole_tally)
            for column, old in ensemble.chains.items()
        }
        self._ensemble = replace(ensemble, chains=chains, panels=panels)

    def fill(self, rows: Rows, holes: Flags, keys: Keys) -> Rows:
        """A row's chances follow from its key, and not from its place."""

        def drawn(predicted: Predicted) -> Floats | Integers:
            column, at, prediction = predicted
            first, second, third = _uniform(keys[at] ^ self._salts[column])
            if isinstance(prediction, Listing):
                return prediction.at(pick(prediction.probabilities, first)[0])
            # Box and Muller's method.
            normal = np.sqrt(-2 * np.log(second)) * np.cos(2 * np.pi * third)
            if column in self._donors:
                return self._donors[column].draw(prediction.linear, normal, first)
            shares = self._ensemble.blends[column].shares
            assert shares is not None
            options = [prediction.scale.quantile(prediction.slices, second)]
            for means, variances in prediction.linear, prediction.mixtures:
                options.append(means + np.sqrt(variances) * normal)
            return np.asarray(np.choose(np.searchsorted(shares.cumsum()[:-1], first), options))

        return in_turn(self._ensemble, rows, holes, np.zeros(holes.shape), drawn)


def _uniform(bits: Keys) -> Floats:
    """Strictly between 0 and 1, by the last step of SplitMix64."""
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return (((bits ^ bits >> np.uint64(31)) >> np.uint64(12)) + 0.5) / 2**52

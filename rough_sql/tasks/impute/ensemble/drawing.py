"""Multiple imputation: fills that vary as much as the unknown values may.

Each draw refits the models under the weights of a Bayesian bootstrap, for their own uncertainty.
It then draws a row's holes in turn, each given those before it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rough_sql.tasks.impute.ensemble.arrays import Rows, pick
from rough_sql.tasks.impute.ensemble.chains import Listing
from rough_sql.tasks.impute.ensemble.counting import count
from rough_sql.tasks.impute.ensemble.donors import Donors
from rough_sql.tasks.impute.ensemble.filling import as_fills, in_turn
from rough_sql.tasks.impute.ensemble.fitting import Sample
from rough_sql.tasks.impute.ensemble.logistic import Logistic
from rough_sql.tasks.impute.ensemble.model import Ensemble, Predicted
from rough_sql.tasks.impute.ensemble.panel import GRAINS
from rough_sql.tasks.numeric import Flags, Floats, Integers

Keys = NDArray[np.uint64]


@dataclass(frozen=True)
class Draw:
    """The ensemble as another sample might have made it."""

    ensemble: Ensemble
    donors: dict[int, Donors]
    logistics: dict[int, Logistic]
    """A column that has neither these nor donors is drawn from its blend."""
    salts: Keys

    def fill(self, rows: Rows, holes: Flags, keys: Keys) -> Rows:
        """A row's chances follow from its key, and not from its place."""

        def drawn(so_far: Rows, predicted: Predicted) -> Floats | Integers:
            column, at, prediction = predicted
            first, second, third = _uniform(keys[at] ^ self.salts[column])
            if logistic := self.logistics.get(column):
                prediction = Listing.of_all(logistic.probabilities(so_far[at]))
            if isinstance(prediction, Listing):
                return prediction.at(pick(prediction.probabilities, first)[0])
            # Box and Muller's method.
            normal = np.sqrt(-2 * np.log(second)) * np.cos(2 * np.pi * third)
            scale, blend = prediction.scale, self.ensemble.blends[column]
            if donors := self.donors.get(column):
                values = donors.draw(prediction.linear, normal, first)
                is_beyond = (values < scale.values[0]) | (values > scale.values[-1])
                return np.where(is_beyond, values, scale.nearest(values))
            assert blend.shares is not None
            options = [scale.quantile(prediction.slices, second)]
            for means, variances in prediction.linear, prediction.mixtures:
                options.append(means + np.sqrt(variances) * normal)
            values = np.choose(np.searchsorted(blend.shares.cumsum()[:-1], first), options)
            return as_fills(blend, prediction, values)

        return in_turn(self.ensemble, rows, holes, np.zeros(holes.shape), drawn)


def draws(ensemble: Ensemble, sample: Sample, number: int) -> Iterator[Draw]:
    logistics = {}
    for panel in ensemble.panels:
        for column in panel.categories:
            loss = ensemble.blends[column].loss if column in ensemble.blends else None
            if loss is not None and (logistic := Logistic.of(panel, column, sample.rows, loss)):
                logistics[column] = logistic
    for n in range(number):
        random = np.random.default_rng([sample.seed, n, 1])
        yield _bootstrapped(ensemble, sample, logistics, random)


def _bootstrapped(
    ensemble: Ensemble, sample: Sample, logistics: dict[int, Logistic], random: np.random.Generator
) -> Draw:
    weights = random.standard_exponential(len(sample.rows), np.float32)
    salts = random.integers(2**63, size=(len(sample.sizes), 3, 1), dtype=np.uint64)
    panels, chains, donors = [], dict(ensemble.chains), {}
    for panel in ensemble.panels:
        rows = panel.fitting_rows(sample.rows)
        own = weights[: len(rows)]
        panel = panel.with_linear(rows, own)
        forecast = replace(panel, mixtures=[]).given(rows, held_out=True)
        targets = [column for column in panel.columns if column in ensemble.blends]
        for column in targets:
            if ensemble.blends[column].is_matched:
                predicted = forecast.linear_number(np.arange(len(rows)), column)
                scale, values = ensemble.scales[column], rows.numbers[:, column]
                donors[column] = Donors.of(scale, values, predicted, own)
            elif column not in logistics:
                predictor = chains[column].predictor
                chains[column] = count(predictor, sample.by_column, weights, sample.whole_tally)
        if set(targets) <= donors.keys() | logistics.keys():
            # No draw comes from the mixtures, so they are not refitted, and one fold's will do.
            panels.append(replace(panel, mixtures=panel.mixtures[:GRAINS]))
        else:
            panels.append(panel.with_mixtures(rows, own, random))
    refitted = {column: logistic.bootstrapped(random) for column, logistic in logistics.items()}
    return Draw(replace(ensemble, chains=chains, panels=panels), donors, refitted, salts)


def _uniform(bits: Keys) -> Floats:
    """Strictly between 0 and 1, by the last step of SplitMix64."""
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return (((bits ^ bits >> np.uint64(31)) >> np.uint64(12)) + 0.5) / 2**52

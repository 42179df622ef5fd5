"""A fitted ensemble, and what it predicts for some cells of a batch."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from rough_sql.tasks.impute.ensemble.arrays import Rows
from rough_sql.tasks.impute.ensemble.blend import Blend, NumberPrediction, weighted
from rough_sql.tasks.impute.ensemble.chains import Chains, Listing
from rough_sql.tasks.impute.ensemble.neighbours import Neighbours
from rough_sql.tasks.impute.ensemble.panel import Panel, PanelForecast
from rough_sql.tasks.impute.ensemble.scale import Scale
from rough_sql.tasks.numeric import Flags, Integers, softmax


class Predicted(NamedTuple):
    column: int
    at: Integers
    """The rows."""
    prediction: Listing | NumberPrediction


@dataclass(frozen=True)
class Ensemble:
    """Columns go by position. Only those that can be filled have chains and a blend."""

    scales: dict[int, Scale]
    chains: dict[int, Chains]
    blends: dict[int, Blend]
    panels: list[Panel]
    neighbours: dict[int, Neighbours] = field(default_factory=dict)

    def predict(self, rows: Rows, wanted: Flags) -> Iterator[Predicted]:
        """For each column with a wanted cell. A known category is predicted as if it were not."""
        forecasts: dict[int, PanelForecast] = {}
        for panel in self.panels:
            if wanted[:, panel.columns].any():
                forecasts |= dict.fromkeys(panel.columns, panel.given(rows))
        for column in np.flatnonzero(wanted.any(axis=0)).tolist():
            at, chains = np.flatnonzero(wanted[:, column]), self.chains[column]
            if chains.predictor.is_broad:
                yield Predicted(column, at, chains.listing(rows.codes[at]))
                continue
            scores, forecast = chains.scores(rows.codes[at]), forecasts[column]
            if scale := self.scales.get(column):
                normals = forecast.linear_number(at, column), forecast.mixed_number(at, column)
                yield Predicted(column, at, NumberPrediction(scale, softmax(scores), *normals))
            else:
                parts = [scores, *forecast.category(at, column)]
                if vote := self.neighbours.get(column):
                    parts.append(vote.scores(rows.codes[at]))
                probabilities = softmax(weighted(self.blends[column].weights[: len(parts)], parts))
                yield Predicted(column, at, Listing.of_all(probabilities))

    def floats_needed(self, rows: Rows) -> Integers:
        """For each row, about how many numbers the panels hold at once to predict it."""
        return sum((p.floats_needed(rows) for p in self.panels), np.zeros(len(rows), np.int64))


def standardised(cells: Rows, scales: Mapping[int, Scale]) -> Rows:
    """The engine's rows as the models take them."""
    rows = Rows(
        cells.codes.clip(min=0), cells.numbers.copy() if scales else cells.numbers[:, :0].copy()
    )
    for column, scale in scales.items():
        numbers, codes = cells.numbers[:, column], rows.codes[:, column]
        if not scale.is_cut:
            # The engine sends only the codes of a column that has few values.
            by_code = np.interp(codes, scale.codes, scale.numbers)
            numbers = np.where(np.isnan(numbers) & (codes > 0), by_code, numbers)
        rows.numbers[:, column] = values = scale.standardised(numbers)
        rows.codes[:, column] = scale.slice_code(values)
    return rows

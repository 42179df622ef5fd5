"""Drawing a number: the linear prediction, plus the residual of a row with a like prediction.

Taking that row's number itself would lean on a single donor wherever donors are scarce.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from rough_sql.tasks.impute.ensemble.arrays import Normal
from rough_sql.tasks.impute.ensemble.scale import Scale
from rough_sql.tasks.numeric import Floats

WINDOW, WARPED_WINDOW = 10.0, 30.0
"""How many rows' worth of donors a draw chooses among. Warped residuals are alike further off."""
_VARIANCE_SLACK = 1.1
"""A donor's prediction may have this many times the median variance."""
_BENDS = (1_000, 4, 2, 1, 0.5, 0.25, 0.125)
"""In deviations: the widths of the warps that are tried. The first is all but straight."""
_LONG_TAIL, _PILE = 0.5, 0.05
"""The skewness of a column with a long tail; and the share of cells that is a pile on one value."""
_MOST_NATS = 50
"""Keeps an unwarped number finite."""


class Warp(NamedTuple):
    """A logarithm from `edge` on, which draws in a long tail. On its other side it is straight."""

    edge: float
    width: float
    """Negative if the tail is the lower one."""

    def of(self, values: Floats) -> Floats:
        steps = (values - self.edge) / self.width
        return np.where(steps > 0, np.log1p(np.abs(steps)), steps)

    def undone(self, warped: Floats) -> Floats:
        steps = np.where(warped > 0, np.expm1(warped.clip(max=_MOST_NATS)), warped)
        return self.edge + self.width * steps


class Curve(NamedTuple):
    """How a warped number rises with its warped prediction."""

    number: Warp
    prediction: Warp
    slope: float

    @classmethod
    def likeliest(cls, values: Floats, predictions: Floats, weights: Floats, tail: int) -> Self:
        """By Box and Cox's likelihood. Predictions with the same long tail are warped too."""
        shares = weights / weights.sum(dtype=float)

        def warps(own: Floats, bends: Sequence[float]) -> tuple[list[Warp], Floats, Floats]:
            edge, deviation = own.min() if tail > 0 else own.max(), own.std() or 1.0
            tried = [Warp(edge, tail * bend * deviation) for bend in bends]
            warped = np.array([warp.of(own) for warp in tried])
            means = (warped @ shares)[:, None]
            return tried, means, warped - means

        of_numbers, means, y = warps(values, _BENDS)
        of_predictions, _, x = warps(
            predictions, _BENDS if _tail(predictions) == tail else _BENDS[:1]
        )
        covariances = y * shares @ x.T
        slopes = covariances / (x**2 @ shares).clip(min=1e-30)
        unexplained = ((y**2 @ shares)[:, None] - slopes * covariances).clip(min=1e-30)
        # The last two terms allow for how much each warp shrinks the numbers.
        losses = np.log(unexplained) / 2 + means + np.log(_BENDS)[:, None]
        i, j = divmod(int(losses.argmin()), len(of_predictions))
        return cls(of_numbers[i], of_predictions[j], slopes[i, j])

    def moved(self, values: Floats, start: Floats, end: Floats) -> Floats:
        """The values of rows with the predictions `start`, had those been `end`."""
        rise = self.slope * (self.prediction.of(end) - self.prediction.of(start))
        return self.number.undone(self.number.of(values) + rise)


@dataclass(frozen=True)
class Donors:
    predictions: Floats
    """In order."""
    values: Floats
    reached: Floats
    """The running total of the donors' weights."""
    variance: float
    """Of their predictions."""
    curve: Curve | None
    """For a skewed column, whose residuals grow with its numbers."""
    reach: tuple[float, float]
    """The least and the greatest value that may be drawn."""

    @classmethod
    def of(cls, scale: Scale, values: Floats, predicted: Normal, weights: Floats) -> Self:
        """The better informed half of the rows that know their number. The others have NaN."""
        rows = np.flatnonzero(~np.isnan(values))
        # The holes' predictions may show a tail that the known cells have lost.
        tail = (_tail(values[rows]) or _tail(predicted.means)) if scale.is_cut else 0
        reach = _reach(scale, values, tail)
        variance = float(np.quantile(predicted.variances[rows], 0.5, method="higher"))
        rows = rows[predicted.variances[rows] <= variance * _VARIANCE_SLACK]
        rows = rows[np.argsort(predicted.means[rows], kind="stable")]
        values, means, weights = values[rows], predicted.means[rows], weights[rows]
        # A pile at the near end, such as of zeros, would always ask for the sharpest warp.
        is_warped = tail and np.diff(scale.below)[0 if tail > 0 else -1] < _PILE
        curve = Curve.likeliest(values, means, weights, tail) if is_warped else None
        return cls(means, values, weights.cumsum(dtype=float), variance, curve, reach)

    def draw(self, predicted: Normal, normal: Floats, uniform: Floats) -> Floats:
        # A row that knows less than the donors first draws what they know and it does not.
        unknown = np.sqrt(np.maximum(predicted.variances - self.variance, 0))
        wanted = predicted.means + unknown * normal
        total = self.reached[-1]
        window = min(WARPED_WINDOW if self.curve else WINDOW, total)
        start = np.interp(wanted, self.predictions, self.reached) - window / 2
        donor = np.searchsorted(self.reached[:-1], start.clip(0, total - window) + window * uniform)
        values, own = self.values[donor], self.predictions[donor]
        drawn = self.curve.moved(values, own, wanted) if self.curve else values + wanted - own
        return np.clip(drawn, *self.reach)


def _tail(values: Floats) -> int:
    """1 if the upper tail is long, -1 if the lower is, and 0 if neither."""
    deviations = values - values.mean()
    skewness = (deviations**3).mean() / max(deviations.std(), 1e-9) ** 3
    return int(np.sign(skewness)) if abs(skewness) > _LONG_TAIL else 0


def _reach(scale: Scale, values: Floats, tail: int) -> tuple[float, float]:
    """The observed range, doubled on the side of a long tail, whose last numbers may be the holes.

    A last number that repeats is taken for a limit, and so is zero.
    """
    ends, last = scale.values[[0, -1]], -1 if tail > 0 else 0
    is_open = tail * scale.numbers[last] > 0 and np.count_nonzero(values == ends[last]) <= 1
    if is_open and scale.decimals is not None:
        ends[last] += tail * (ends[1] - ends[0])
    return ends[0], ends[1]

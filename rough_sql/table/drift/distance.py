"""The total variation distance between a column's two sets of counts, and what chance explains."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rough_sql.table.drift.baseline import UNSEEN, ColumnBaseline

_STRAY_ROWS = 2
"""Any bin may have this many rows too many or too few. A standard error misleads for rare bins."""


class Movement(NamedTuple):
    distance: float
    drift: float
    """What is left of the distance once each bin's change is cut by what chance explains."""
    bins: list[int]
    """Those that make up the drift, with the largest part first."""


def stray_share(rows: int, fitted_rows: int) -> float:
    """The least that the sizes of the two tables explain. No drift is above 1 less this."""
    return _STRAY_ROWS * (1 / rows + 1 / fitted_rows)


def movement(saved: ColumnBaseline, counts: Sequence[int], errors: float) -> Movement:
    """Chance explains `errors` standard errors of each bin's change, and a few stray rows.

    The distance is the share that some bins gain, which is also the share that the others lose.
    Either sum can be cut bin by bin. The larger is kept, since a change that gathers in one bin
    on one side, as holes do, is spread too thinly on the other to stand out.
    """
    rows, fitted_rows = sum(counts), sum(saved.counts)
    pairs = zip(_judged(saved, saved.counts), _judged(saved, counts), strict=True)
    expected_new, strays = saved.once / fitted_rows, stray_share(rows, fitted_rows)
    distance, gains, losses = 0.0, {}, {}
    for bin, (fitted, count) in enumerate(pairs):
        before, now = fitted / fitted_rows, count / rows
        distance += abs(now - before) / 2
        expected = max(before, expected_new) if bin == UNSEEN else before
        noise = errors * math.sqrt(expected * (1 - expected) * (1 / rows + 1 / fitted_rows))
        gains[bin] = max(0.0, now - expected - noise - strays)
        losses[bin] = max(0.0, before - now - noise - strays)
    # The rows that are expected to have new labels are lost to the other bins.
    gained, lost = sum(gains.values()), sum(losses.values()) - expected_new
    parts = gains if gained >= lost else losses
    bins = sorted((bin for bin in parts if parts[bin]), key=lambda bin: -parts[bin])
    return Movement(distance, max(gained, lost), bins)


def _judged(saved: ColumnBaseline, counts: Sequence[int]) -> Sequence[int]:
    """Dates move on, so those after the fitted range count as within it."""
    return [*counts[:-2], sum(counts[-2:])] if saved.is_dates and saved.bounds else counts

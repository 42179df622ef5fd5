"""Where along the sorted profiles the pairs are expected, so that chunks come out even."""

import math
import sys
from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate

from rough_sql.core.profiles import Field, Profiles

_RUNS = 2048
"""The profiles are cut into this many runs, with one estimate for each."""
_UNIT = 10**12
"""Shares are added as whole multiples of 1 / this."""


def expected_pairs(profiles: Profiles, rates: Mapping[Field, float]) -> float:
    """As `Workload.pairs`, for profiles in any order. A twin's pairs count again."""
    load = sum(_loads(profiles, rates, sys.maxsize)) if rates else profiles.count
    return load * profiles.count / 2


class Workload:
    """A profile's partners are estimated from the attributes that it knows.

    A sample would miss a few nearly empty rows, which can have more pairs than all the others.
    """

    def __init__(self, profiles: Profiles, rates: Mapping[Field, float]) -> None:
        self._count = profiles.count
        self._step = math.ceil(self._count / _RUNS)
        if rates:
            loads = _loads(profiles, rates, self._step)
        else:
            loads = [self._step] * math.ceil(self._count / self._step)
        # A profile y is paired only with the profiles after it.
        pairs = (load * (self._count - run * self._step) for run, load in enumerate(loads))
        self._before = list(accumulate(pairs, initial=0.0))
        self.pairs = self._before[-1]

    def before(self, position: int) -> float:
        """The expected number of pairs whose y comes before a position."""
        run = min(position // self._step, len(self._before) - 2)
        share = position / self._step - run
        return self._before[run] + share * (self._before[run + 1] - self._before[run])

    def reach(self, start: int, pairs: float) -> int:
        """How many profiles from `start` on have about this many pairs."""
        ends = range(start, self._count + 1)
        return bisect_right(ends, self.before(start) + pairs, key=self.before) - 1


def _loads(profiles: Profiles, rates: Mapping[Field, float], step: int) -> list[float]:
    runs = profiles.engine.fetch_each(
        profiles.shards,
        "core/join/loads",
        profiles=profiles.rowset,
        step=step,
        unit=_UNIT,
        log_rates={field: math.log(rate) for field, rate in rates.items()},
    )
    return [int(load) / _UNIT for _, load in runs]

"""Judging a subset under a data-driven relation from a few degrees, in place of an analysis.

A subset keeps the positive region just when its strongest conflict is below its threshold.
Eq. 20 makes that threshold the smaller of two terms, and the pairs of a few rows bound both:

- the first term is at most any row's highest degree, and at least the lowest P(x,x);
- the second term is at least any row's lowest degree.

The counts are the whole table's, since dropping an attribute changes none of the others'.
"""

import math
from functools import partial
from typing import NamedTuple

from rough_sql.core.counts import Counts
from rough_sql.core.profiles import Field
from rough_sql.core.relations import RELATIONS
from rough_sql.core.relations.plain import Equations
from rough_sql.core.threshold import SLACK
from rough_sql.tasks.reduct.positive import PositiveRegion, Subset

_FIRST_CONFLICTS, _MOST_CONFLICTS = 8, 500
"""With more, the likeliest are tried. They can show that a subset fails, but not that it keeps."""
_FIRST_PROBES, _MOST_PROBES = 4, 32
"""A probe is a profile whose degrees are worked out, to bound the threshold."""
_MOST_PARTNERS = 300
"""A probe with more tolerant partners gets only its degree with itself."""
_MARGIN = SLACK / 2
"""Far above any rounding of a logarithm. A degree this near the cut is left to the analysis."""


class _Probe(NamedTuple):
    highest: float
    lowest: float
    is_whole: bool
    """Whether those are over all its pairs."""


class Bounds:
    def __init__(self, region: PositiveRegion) -> None:
        self._region, self._engine = region, region.profiles.engine
        counts = Counts(region.profiles)
        with self._engine.progress.stage("counting"):
            self._frequencies, self._agreements = counts.frequencies, counts.agreements
        self._projections = None
        if region.relation is RELATIONS["mdvt"] and not counts.is_wide:
            self._projections = self._engine.create(
                "tasks/reduct/bounds/projections",
                frequencies=counts.frequencies,
                cooccurrences=counts.cooccurrences,
            )

    def keeps(self, subset: Subset, conflicts: str) -> bool | None:
        """Whether none of the subset's conflicts is related. None if the bounds cannot tell."""
        engine, threshold = self._engine, self._region.threshold
        fields = [field for field in self._region.profiles.fields if field.attribute in subset]
        with engine.scratch():
            floors = self._rough_floors(fields)
            likeliest = partial(engine.create, "tasks/reduct/bounds/likeliest", floors=floors)
            tried = likeliest(conflicts=conflicts, most=_MOST_CONFLICTS)
            ends = engine.view(
                "tasks/reduct/bounds/ends", floors=floors, count=0 if threshold else _FIRST_PROBES
            )
            first = likeliest(conflicts=tried, most=_FIRST_CONFLICTS)
            strongest, probes = self._degrees(fields, ends, first)
            ceilings = [threshold.log] if threshold else _ceilings(probes)
            if (
                not _is_reached(strongest + SLACK, ceilings)
                and engine.count(tried) > _FIRST_CONFLICTS
            ):
                strongest, _ = self._degrees(fields, engine.empty({"profile": "bigint"}), tried)
            # The conflict is related if the threshold is at most this.
            reach = strongest + SLACK
            if _is_reached(reach, ceilings):
                return False
            if engine.count(tried) == _MOST_CONFLICTS:
                return None
            above = reach + _MARGIN
            if threshold or strongest == -math.inf:
                return True if not threshold or threshold.log > above else None

            contenders = self._contenders(fields, floors, above)
            count = engine.count(contenders)
            low = self._degrees(fields, contenders, None)[1] if count else []
            if _is_reached(reach, _ceilings(low)):
                return False
            first_is_above = count < _MOST_PROBES and all(p.highest > above for p in low)
            second_is_above = any(p.is_whole and p.lowest > above for p in probes)
            return True if first_is_above and second_is_above else None

    def _rough_floors(self, fields: list[Field]) -> str:
        profiles = self._region.profiles
        return self._engine.create(
            "tasks/reduct/bounds/rough_floors",
            profiles=profiles.rowset,
            words=[[f for f in fields if f.word == word] for word in range(len(profiles.words))],
            incomplete=[field for field in fields if field in profiles.incomplete],
            attributes=len(fields),
        )

    def _contenders(self, fields: list[Field], floors: str, level: float) -> str:
        """A table of the first profiles whose ln P(x,x) may be as low as `level`."""
        engine = self._engine
        low = engine.view("tasks/reduct/bounds/low", floors=floors, level=level)
        cells = self._cells(fields, low)
        if self._projections:
            factors = engine.view(
                "tasks/reduct/bounds/factor_floors", cells=cells, projections=self._projections
            )
        else:
            probabilities = self._equations(fields).probabilities(cells)
            factors = engine.view("tasks/reduct/bounds/own_factors", probabilities=probabilities)
        return engine.create(
            "tasks/reduct/bounds/contenders",
            low=low,
            factors=factors,
            level=level,
            most=_MOST_PROBES,
        )

    def _degrees(
        self, fields: list[Field], probes: str, conflicts: str | None
    ) -> tuple[float, list[_Probe]]:
        """The strongest conflict's degree, and each probe's extremes, as logarithms."""
        engine, region, equations = self._engine, self._region, self._equations(fields)
        wanted = engine.create(
            "tasks/reduct/bounds/wanted",
            profiles=region.profiles.rowset,
            probes=probes,
            conflicts=conflicts,
            masks=region.masks(Subset(field.attribute for field in fields)),
            most=_MOST_PARTNERS,
        )
        pairs = engine.view("tasks/reduct/bounds/pairs", wanted=wanted)
        cells = self._cells(fields, engine.view("tasks/reduct/bounds/involved", wanted=wanted))
        degrees = equations.degrees(pairs, cells, equations.factors(pairs, cells))
        found = engine.fetch("tasks/reduct/bounds/extremes", wanted=wanted, degrees=degrees)
        strongest = max((highest for probe, highest, *_ in found if not probe), default=-math.inf)
        return strongest, [_Probe(*extremes) for probe, *extremes in found if probe]

    def _cells(self, fields: list[Field], chosen: str) -> str:
        profiles = self._engine.view(
            "core/profiles/chosen", profiles=self._region.profiles.rowset, chosen=chosen
        )
        return self._engine.create("core/matching/cells", profiles=profiles, fields=fields)

    def _equations(self, fields: list[Field]) -> Equations:
        sizes = {field.attribute: field.size for field in fields}
        return Equations(
            self._engine, self._region.relation, sizes, self._frequencies, self._agreements
        )


def _ceilings(probes: list[_Probe]) -> list[float]:
    """Logarithms that the automatic threshold cannot exceed."""
    return [probe.highest for probe in probes if probe.is_whole]


def _is_reached(reach: float, ceilings: list[float]) -> bool:
    return any(ceiling <= reach - _MARGIN for ceiling in ceilings)

"""Conflicts: tolerant pairs of two decisions, of which one row or both are positive.

Related rows are always tolerant, so a subset can lose a positive row only through a conflict.
A subset's conflicts hold those of every larger subset, so one join serves many tests.
"""

from collections.abc import Iterator

from rough_sql.core.counts import Counts
from rough_sql.core.join import Chunk, cut_into_parts
from rough_sql.core.profiles import build_profiles
from rough_sql.core.related_pairs import RelatedPairs
from rough_sql.core.relations import RELATIONS
from rough_sql.tasks.reduct.positive import PositiveRegion, Subset

_MOST_STORED = 2_000_000
_MOST_JOINED, _MOST_JOINED_PER_PROFILE = 10_000_000, 20
"""Tolerant pairs. Past both limits, the conflicts are not looked for."""


class Conflicts:
    def __init__(self, region: PositiveRegion) -> None:
        self._region, self._engine = region, region.profiles.engine
        self._subset: Subset | None = None
        self._stored: str | None = None
        """The conflicts of `_subset`."""

    def are_stored_for(self, subset: Subset) -> bool:
        return self._subset is not None and self._subset <= subset

    def of(self, subset: Subset) -> str | None:
        """A view of x and y, as first rows, which lasts until the next call. None if too many."""
        if not self.are_stored_for(subset):
            if not subset or not (found := self._find(subset)):
                return None
            if self._stored:
                self._engine.drop(self._stored)
            self._subset, self._stored = subset, found
        return self._engine.view(
            "tasks/reduct/conflicts_left", conflicts=self._stored, masks=self._region.masks(subset)
        )

    def _find(self, subset: Subset) -> str | None:
        engine, region = self._engine, self._region
        words = range(len(region.profiles.words))

        def conflicts_in(chunks: Iterator[Chunk]) -> str:
            found = engine.empty(dict.fromkeys(["x", "y", *(f"d{w}" for w in words)], "bigint"))
            for chunk in chunks:
                given = {"marked": region.marked, "words": words, **vars(chunk)}
                engine.append(found, "tasks/reduct/conflicts", **given)
            return found

        with engine.progress.stage("finding conflicts"), engine.scratch() as kept:
            labels = engine.view("tasks/reduct/own_labels", marked=region.marked)
            parts = cut_into_parts(build_profiles(region.cut_down(subset), labels=labels))
            if parts.expected_pairs > max(_MOST_JOINED, _MOST_JOINED_PER_PROFILE * region.count):
                return None
            tolerant = RelatedPairs(parts, Counts(parts.profiles), RELATIONS["tolerance"])
            found = tolerant.map(conflicts_in, columns=[])
            if engine.count(found) <= _MOST_STORED:
                kept.append(found)
        return found if kept else None

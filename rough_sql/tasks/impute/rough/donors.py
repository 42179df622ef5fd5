"""The donors of each missing cell, as the table fills up.

A fill can end a pair's tolerance but never start one, so the first join holds every donor of
every round.
"""

from collections.abc import Iterator, Sequence

from rough_sql.core.counts import Counts
from rough_sql.core.join import Chunk, around, cut_into_parts
from rough_sql.core.profiles import build_profiles, places
from rough_sql.core.related_pairs import PairWork, RelatedPairs
from rough_sql.core.relations import RELATIONS
from rough_sql.table import Table

_TESTS_PER_PAIR = 20
"""Reading one known pair again costs as much as testing this many pairs for tolerance."""
_BYTES_PER_PAIR = 400


class Donors:
    def __init__(self, table: Table) -> None:
        self._engine = table.engine
        parts = cut_into_parts(build_profiles(table, sharded=not table.shards.is_whole))
        self.profiles, self._expected_pairs = parts.profiles, parts.expected_pairs
        self._pairs = RelatedPairs(parts, Counts(self.profiles), RELATIONS["tolerance"])
        incomplete = self._engine.store(places(self._engine, self.profiles.incomplete))
        self._shape = {"places": incomplete, "words": self.profiles.words}

    def everywhere(self, work: PairWork, column: str, given: Sequence[str]) -> str:
        """As `RelatedPairs.map`, over the pairs that are tolerant before any fill."""
        return self._pairs.map(work, [column], given, again=True)

    def touching(
        self,
        cells: str,
        work: PairWork,
        column: str,
        given: Sequence[str],
        by_twin: Sequence[str] = (),
    ) -> str:
        """The same, over the pairs that have the profile of one of these cells on either side."""
        engine, profiles = self._engine, self.profiles
        changed = engine.create_each(profiles.shards, "tasks/impute/rough/changed", cells=cells)
        tests = engine.count(changed) * profiles.count * len(profiles.words)
        if profiles.shards.is_whole and tests <= _TESTS_PER_PAIR * self._expected_pairs:
            return work(self._around(changed), *given, *by_twin)
        return self._pairs.map(
            lambda chunks, changed, *given: work(self._among(chunks, changed), *given),
            [column],
            [changed, *given],
            by_twin=by_twin,
        )

    def _among(self, chunks: Iterator[Chunk], changed: str) -> Iterator[Chunk]:
        engine = self._engine
        for chunk in chunks:
            found = engine.create("tasks/impute/rough/touching", pairs=chunk.pairs, changed=changed)
            involved = engine.create("core/join/involved", profiles=chunk.profiles, pairs=found)
            yield Chunk(found, involved)

    def _around(self, changed: str) -> Iterator[Chunk]:
        engine, profiles = self._engine, self.profiles
        # So many changed profiles at a time that their pairs, both ways, fit in memory.
        partners = 2 * self._expected_pairs / profiles.count
        step = max(int(engine.memory / _BYTES_PER_PAIR / partners), 1)
        for start in range(0, engine.count(changed), step):
            with engine.scratch():
                places = range(start, start + step)
                chosen = engine.view("tasks/impute/rough/batch", changed=changed, places=places)
                batch = engine.create(
                    "core/profiles/chosen", profiles=profiles.rowset, chosen=chosen
                )
                chunk = around(profiles, batch)
                both_ways = engine.create(
                    "tasks/impute/rough/both_ways", pairs=chunk.pairs, changed=changed
                )
                yield Chunk(both_ways, chunk.profiles)

    def offers(self, chunk: Chunk, fills: str, rounds: int) -> str:
        """A view of x, y, attribute, code, weight and is_lower, after so many rounds of fills."""
        engine, profiles = self._engine, chunk.profiles
        if rounds:
            profiles = engine.create(
                "tasks/impute/rough/state",
                profiles=profiles,
                fills=fills,
                rounds=rounds,
                **self._shape,
            )
        return engine.view(
            "tasks/impute/rough/offers", pairs=chunk.pairs, profiles=profiles, **self._shape
        )

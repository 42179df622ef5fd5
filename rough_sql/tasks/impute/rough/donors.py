"""The donors of each missing cell, as the table fills up.

A fill can end a pair's tolerance but never start one, so the first join holds every donor of
every round.
"""

from collections.abc import Iterator

from rough_sql.core.counts import Counts
from rough_sql.core.join import Chunk, Join
from rough_sql.core.profiles import build_profiles, places
from rough_sql.core.related_pairs import RelatedPairs
from rough_sql.core.relations import RELATIONS
from rough_sql.table import Table

_TESTS_PER_PAIR = 20
"""Reading one known pair again costs as much as testing this many pairs for tolerance."""
_BYTES_PER_PAIR = 400


class Donors:
    def __init__(self, table: Table) -> None:
        self._engine = table.engine
        self._join = Join(build_profiles(table))
        self.profiles = self._join.profiles
        self._related_pairs = RelatedPairs(
            self._join, Counts(self.profiles), RELATIONS["tolerance"]
        )
        incomplete = self._engine.store(places(self._engine, self.profiles.incomplete))
        self._shape = {"places": incomplete, "words": self.profiles.words}

    def everywhere(self) -> Iterator[Chunk]:
        """The pairs that are tolerant before any fill, in both directions."""
        return self._related_pairs.chunks(again=True)

    def touching(self, cells: str) -> Iterator[Chunk]:
        """Those of the pairs that have the profile of one of these cells on either side."""
        engine, profiles, pairs = self._engine, self.profiles, self._join.expected_pairs
        with engine.scratch():
            changed = engine.create("tasks/impute/rough/changed", cells=cells)
            count = engine.count(changed)
            tests = count * profiles.count * len(profiles.words)
            if tests > _TESTS_PER_PAIR * pairs:
                for chunk in self._related_pairs.chunks():
                    found = engine.create(
                        "tasks/impute/rough/touching", pairs=chunk.pairs, changed=changed
                    )
                    involved = engine.create(
                        "core/join/involved", profiles=chunk.profiles, pairs=found
                    )
                    yield Chunk(found, involved)
                return
            # So many changed profiles at a time that their pairs, both ways, fit in memory.
            step = max(int(engine.memory / _BYTES_PER_PAIR * profiles.count / pairs / 2), 1)
            for start in range(0, count, step):
                with engine.scratch():
                    batch = range(start, start + step)
                    chunk = self._join.around(
                        engine.view("tasks/impute/rough/batch", changed=changed, places=batch)
                    )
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

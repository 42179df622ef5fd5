"""A relation's pairs of profiles, as a stream of chunks that can be read more than once."""

from collections.abc import Iterator

from rough_sql.core.counts import Counts
from rough_sql.core.join import PAIRS, Chunk, Join
from rough_sql.core.relations import DEGREES, Relation
from rough_sql.core.relations.plain import Crisp, Graded

_BYTES_PER_STORED_PAIR = 32
_MOST_STORED_PAIRS = 60_000_000


class RelatedPairs:
    """Pairs are kept for the next reading while they are few; otherwise they are found again."""

    def __init__(self, join: Join, counts: Counts, relation: Relation) -> None:
        self.join, self.relation = join, relation
        self.profiles = join.profiles
        self._engine = join.profiles.engine
        # The tuned degrees have SQL for each attribute, and need all the co-occurrences.
        tuned = None if counts.is_wide and relation.data_driven else relation.fast_matcher
        matcher = tuned or (Graded if relation.graded else Crisp)
        with self._engine.progress.stage("counting"):
            self.matcher = matcher(relation, join.profiles, counts)
            self.selves = self.matcher.selves()
            """Each profile's pair with itself."""
        # In pairs. As many as there are profiles cost no more than the profiles themselves.
        self._budget = self.profiles.count + min(
            self._engine.memory // _BYTES_PER_STORED_PAIR, _MOST_STORED_PAIRS
        )
        self.are_few = join.expected_pairs <= self._budget
        self._stored: str | None = None

    def chunks(self, *, again: bool = False) -> Iterator[Chunk]:
        """The pairs of different profiles (x, y) with y in R(x), before any threshold.

        `again` says that they will be read once more.
        """
        engine = self._engine
        if self._stored:
            yield Chunk(self._directed(self._stored), self.profiles.rowset)
            return
        columns = DEGREES if self.relation.graded else PAIRS
        store = engine.empty(columns) if again and self.are_few else None
        for chunk in self.join.chunks():
            if not self.relation.symmetric:
                both_ways = engine.view("core/join/both_ways", pairs=chunk.pairs, graded=False)
                chunk = Chunk(both_ways, chunk.profiles)
            pairs = engine.store(self.matcher.match(chunk))
            if store and engine.count(store) + engine.count(pairs) > self._budget:
                engine.drop(store)
                store = None
            if store:
                engine.append(store, "engine/copy", rowset=pairs)
            yield Chunk(self._directed(pairs), chunk.profiles)
        self._stored = store

    def _directed(self, pairs: str) -> str:
        if not self.relation.symmetric:
            return pairs
        return self._engine.view("core/join/both_ways", pairs=pairs, graded=self.relation.graded)

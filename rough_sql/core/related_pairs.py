"""A relation's pairs of profiles, which can be read more than once, a part at a time."""

from collections.abc import Callable, Iterator, Sequence
from typing import Concatenate, NamedTuple

from rough_sql.core.counts import Counts
from rough_sql.core.join import PAIRS, Chunk, Part, Parts
from rough_sql.core.relations import DEGREES, Relation
from rough_sql.core.relations.fast import Tolerance
from rough_sql.core.relations.plain import Crisp, Graded
from rough_sql.engine import Engine
from rough_sql.engine.shards import WHOLE

PairWork = Callable[Concatenate[Iterator[Chunk], ...], str]
"""Takes chunks of pairs, and the tables that it was given. Gives a rowset about their profiles."""

_BYTES_PER_STORED_PAIR = 32
_MOST_STORED_PAIRS = 60_000_000
"""In each part."""
_SHARE_TO_ROUTE = 0.08
"""Of the time of a first pass over several parts."""


class _Stored(NamedTuple):
    """The tables that a pass leaves for the next. A table in one part needs only the first two."""

    pairs: str
    kept: str
    """The numbers of the parts that did not have too many."""
    profiles: str | None = None
    twins: str | None = None


class RelatedPairs:
    """Pairs are kept for the next reading while they are few; otherwise they are found again."""

    def __init__(self, parts: Parts, counts: Counts, relation: Relation) -> None:
        self.parts, self.relation, self.profiles = parts, relation, parts.profiles
        engine = self._engine = parts.profiles.engine
        # The tuned degrees have SQL for each attribute, and need all the co-occurrences.
        tuned = None if counts.is_wide and relation.data_driven else relation.fast_matcher
        matcher = tuned or (Graded if relation.graded else Crisp)
        with engine.progress.stage("counting"):
            self.matcher = (matcher if relation.needs_pairs else Tolerance)(
                relation, self.profiles, counts
            )
            self.matcher.expect(parts.expected_pairs)
        # In pairs. As many as there are profiles cost no more than the profiles themselves.
        self._budget = self.profiles.count / parts.shards.count + min(
            engine.memory // _BYTES_PER_STORED_PAIR, _MOST_STORED_PAIRS
        )
        self.are_few = parts.expected_pairs <= self._budget * parts.shards.count
        self._stored: _Stored | None = None
        self._kept: set[int] = set()
        """The parts whose pairs are stored."""

    @property
    def are_stored(self) -> bool:
        return len(self._kept) == self.parts.shards.count

    def map(
        self,
        work: PairWork,
        columns: Sequence[str],
        given: Sequence[str] = (),
        *,
        again: bool = False,
        by_twin: Sequence[str] = (),
    ) -> str:
        """Run `work` on each part, and put its results together in the profiles' shards.

        It gets every pair (x, y) with y in R(x), before any threshold. A profile is paired with
        itself if it has several rows. It also gets the `given` tables, which have a column
        `profile`. `columns` are those of its result that hold profiles: see `Part.returned`.
        `again` says that the pairs will be read once more. `by_twin` are more given tables,
        in which each of a profile's twins has rows of its own.
        """
        engine, parts = self._engine, self.parts
        stores = again and self.are_few and not self._stored
        is_split = not parts.shards.is_whole
        routing = _SHARE_TO_ROUTE if is_split and not self._stored else 0
        with engine.progress.portion(0, routing):
            parts.route()
        with engine.progress.portion(routing, routing):
            sent, own_sent = list(map(parts.send, given)), list(map(parts.send, by_twin))

        def on_part(number: int) -> list[str]:
            store = _Store(engine, self.relation, self._budget, number) if stores else None
            if (stored := self._stored) and number in self._kept:
                part = Part(engine, stored.profiles or self.profiles.rowset, stored.twins)
                chunks = iter([Chunk(self._directed(stored.pairs), part.profiles)])
            else:
                part, tolerant = parts.open()
                chunks = self._matched(part, tolerant, store)
            each_twins = (part.received(table, from_twins=True) for table in own_sent)
            result = work(chunks, *map(part.received, sent), *each_twins)
            return [part.returned(result, columns), *(store.tables(part) if store else ())]

        into = [parts.shards, WHOLE, *[parts.shards] * 2 * is_split] if stores else []
        with engine.progress.portion(routing, 1):
            result, *tables = engine.map(parts.shards, on_part, [self.profiles.shards, *into])
        if stores:
            self._stored = _Stored(*tables)
            self._kept = {part for (part,) in engine.fetch("engine/copy", rowset=self._stored.kept)}
        if is_split:
            engine.drop(*sent, *own_sent)
        return result

    def _matched(
        self, part: Part, tolerant: Iterator[Chunk], store: "_Store | None"
    ) -> Iterator[Chunk]:
        engine = self._engine

        def directed(pairs: str, profiles: str) -> Chunk:
            if store:
                store.add(pairs)
            return Chunk(self._directed(pairs), profiles)

        with engine.scratch():
            repeated = engine.create(
                "core/profiles/repeated", profiles=part.profiles, is_part=bool(part.twins)
            )
            if engine.count(repeated):
                yield directed(self.matcher.selves(repeated), repeated)
        for chunk in tolerant:
            if not self.relation.symmetric:
                both_ways = engine.view("core/join/both_ways", pairs=chunk.pairs, graded=False)
                chunk = Chunk(both_ways, chunk.profiles)
            yield directed(engine.store(self.matcher.match(chunk)), chunk.profiles)

    def _directed(self, pairs: str) -> str:
        if not self.relation.symmetric:
            return pairs
        return self._engine.view("core/join/both_ways", pairs=pairs, graded=self.relation.graded)


class _Store:
    """One part's pairs, unless they turn out to be too many."""

    def __init__(self, engine: Engine, relation: Relation, budget: float, number: int) -> None:
        self._engine, self._budget, self._kept = engine, budget, [(number,)]
        self._columns = DEGREES if relation.graded else PAIRS
        self._pairs = self._engine.empty(self._columns)

    def add(self, pairs: str) -> None:
        engine = self._engine
        if self._kept and engine.count(self._pairs) + engine.count(pairs) > self._budget:
            engine.replace(self._pairs, "engine/constants", columns=self._columns, rows=[])
            self._kept = []
        if self._kept:
            engine.append(self._pairs, "engine/copy", rowset=pairs)

    def tables(self, part: Part) -> list[str]:
        """This part's rows of each table in `_Stored`."""
        engine = self._engine
        tables = [self._pairs, engine.constants({"part": "int"}, self._kept)]
        if part.twins:
            involved = engine.view("core/join/involved", profiles=part.profiles, pairs=self._pairs)
            tables += [involved, part.twins]
        return tables

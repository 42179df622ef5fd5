"""The join in independent parts, each of which fits in memory.

A part needs nothing but its own profiles, so it can run alone: after a restart, or on a worker.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rough_sql.core.join.chunk import Chunk
from rough_sql.core.join.plan import plan_join
from rough_sql.core.join.splits import HASH, Branch, Split, split_by_hash, split_by_values
from rough_sql.core.join.tiles import Join
from rough_sql.core.join.workload import expected_pairs
from rough_sql.core.profiles import Profiles
from rough_sql.engine import Engine
from rough_sql.engine.shards import WHOLE, Shards

_MOST_PAIRS = 2_000_000_000
"""In one part: some minutes of work, which is the most that a restart should lose."""
_FEWEST_PAIRS = 3_000_000
"""In a part that is made only to keep a worker busy."""
_PARTS_PER_WORKER = 3
_CARRIED = ("origin", "elsewhere")


@dataclass(frozen=True)
class Part:
    """Its profiles have numbers of their own, unless it is the whole table."""

    engine: Engine
    profiles: str
    twins: str | None = None
    """profile, first_row, origin: each profile's later twins. None for the whole table."""

    def received(self, sent: str, *, from_twins: bool = False) -> str:
        """What `Parts.send` sent, by this part's numbers. `from_twins` if theirs differ."""
        if not self.twins:
            return sent
        twins = self.twins if from_twins else None
        return self.engine.create(
            "core/join/parts/received", sent=sent, profiles=self.profiles, twins=twins
        )

    def returned(self, rowset: str, columns: Sequence[str]) -> str:
        """A rowset whose `columns` hold profiles, for each twin and by the table's numbers.

        Each row goes to the shard of the first column's profile. Another column, x say, gets its
        shard beside it, as x_shard.
        """
        if not self.twins or not columns:
            return rowset
        return self.engine.view(
            "core/join/parts/returned",
            rowset=rowset,
            columns=columns,
            profiles=self.profiles,
            twins=self.twins,
        )


class Parts:
    """Every tolerant pair of `self.profiles` belongs to one part.

    With `equal_only`, just the pairs whose values are all equal are found.
    """

    def __init__(self, profiles: Profiles, *, equal_only: bool = False) -> None:
        engine = self._engine = profiles.engine
        self.profiles, self._equal_only = profiles, equal_only
        self._whole: Join | None = None
        with engine.progress.stage("planning"):
            self.plan = plan_join(profiles)
            self.expected_pairs = 0 if equal_only else expected_pairs(profiles, self.plan.rates)
            self._loads = self.expected_pairs / self._pairs_per_part()
            fits = profiles.count <= engine.shard_rows and self._loads <= 1
            if fits and profiles.shards.is_whole and not equal_only:
                self._whole = Join(profiles, self.plan)
                engine.drop(profiles.rowset)
                self.profiles, self.shards = self._whole.profiles, WHOLE
                return
            # A part receives each of a profile's twins.
            most = math.ceil(engine.shard_rows * profiles.count / engine.count(profiles.rowset))
            self._tree = (
                split_by_hash(math.ceil(profiles.count / most))
                if equal_only
                else split_by_values(profiles, most, self._loads)
            )
            self.shards = Shards(len(self._tree.leaves), name=f"parts of {profiles.rowset}")

    @cached_property
    def routed(self) -> str:
        """The profiles, cut into `shards`. Empty if the whole table is one part."""
        columns = ["weight", *self.profiles.key]
        return self._route(self.profiles.rowset, columns) if not self._whole else ""

    def send(self, rowset: str) -> str:
        """Some rows that have a column `profile`, sent to the parts that hold their profiles."""
        if self._whole:
            return rowset
        profiles = self.profiles
        keyed = self._engine.view(
            "core/join/parts/keyed", rowset=rowset, profiles=profiles.rowset, words=profiles.words
        )
        return self._route(keyed, ["sent"])

    def open(self, routed: str) -> tuple[Part, Iterator[Chunk]]:
        """Inside a `map` over `shards`: the part, and its tolerant pairs x > y."""
        engine = self._engine
        if self._whole:
            return Part(engine, self.profiles.rowset), self._whole.chunks()
        shape = {"routed": routed, "words": self.profiles.words, "key": self.profiles.key}
        # The plan is made before the twins are merged, since it only needs a sample.
        received = replace(self.profiles, rowset=routed, count=engine.count(routed), shards=WHOLE)
        merged = engine.view("core/join/parts/merged", numbered=self._equal_only, **shape)
        own = replace(received, rowset=merged)
        if self._equal_only or not own.count:
            own = replace(own, rowset=engine.store(merged))
            chunks = self._equal_pairs(own)
        else:
            join = Join(own, plan_join(received), _CARRIED)
            own, chunks = join.profiles, join.chunks()
        twins = engine.create("core/join/parts/twins", profiles=own.rowset, **shape)
        return Part(engine, own.rowset, twins), chunks

    def _equal_pairs(self, own: Profiles) -> Iterator[Chunk]:
        pairs = self._engine.view("core/join/equal", profiles=own.rowset, words=own.words)
        yield Chunk(pairs, own.rowset)

    def _pairs_per_part(self) -> float:
        if self._engine.workers == 1:
            return _MOST_PAIRS
        even = self.expected_pairs / (_PARTS_PER_WORKER * self._engine.workers)
        return min(max(even, _FEWEST_PAIRS), _MOST_PAIRS)

    def _route(self, rowset: str, columns: Sequence[str]) -> str:
        engine, tree, profiles = self._engine, self._tree, self.profiles
        types = {"mask": "bigint", "elsewhere": "bigint"}

        def stored(names: Sequence[str], rows: Sequence[Sequence[int]]) -> str:
            return engine.store(engine.constants({n: types.get(n, "int") for n in names}, rows))

        splits, branches = stored(Split._fields, tree.splits), stored(Branch._fields, tree.branches)
        leaves = stored(["shard", "node"], list(enumerate(tree.leaves)))

        def routed(origin: int) -> list[str]:
            view = engine.view(
                "core/join/parts/routed",
                rowset=rowset,
                columns=columns,
                origin=origin,
                words=profiles.words,
                splits=splits,
                branches=branches,
                leaves=leaves,
                depth=tree.depth,
                stride=1 + max(split.digits for split in tree.splits),
                hash=HASH if any(split.word == HASH for split in tree.splits) else None,
            )
            return [view]

        [sent] = engine.map(profiles.shards, routed, [self.shards])
        engine.drop(splits, branches, leaves)
        return sent

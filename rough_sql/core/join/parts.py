"""The join in independent parts, each of which fits in memory.

A part needs nothing but its own profiles, so it can run alone: after a restart, or on a worker.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rough_sql.core.join.chunk import Chunk
from rough_sql.core.join.plan import SCAN, JoinPlan, plan_join
from rough_sql.core.join.splits import (
    HASH,
    Branch,
    Split,
    SplitTree,
    split_by_hash,
    split_by_values,
)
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


@dataclass(eq=False)
class Parts(ABC):
    """Every tolerant pair of `profiles` belongs to one part."""

    profiles: Profiles
    shards: Shards
    """One for each part."""
    plan: JoinPlan
    expected_pairs: float

    @abstractmethod
    def route(self) -> None:
        """Send the profiles to their parts, before any is opened."""

    @abstractmethod
    def send(self, rowset: str) -> str:
        """Some rows that have a column `profile`, sent to the parts that hold their profiles."""

    @abstractmethod
    def open(self) -> tuple[Part, Iterator[Chunk]]:
        """Inside a `map` over `shards`: the part, and its tolerant pairs x > y."""


def cut_into_parts(profiles: Profiles, *, equal_only: bool = False) -> Parts:
    """With `equal_only`, just the pairs whose values are all equal are found."""
    engine = profiles.engine
    with engine.progress.stage("planning"):
        # A part receives each of a profile's twins.
        most = math.ceil(engine.shard_rows * profiles.count / engine.count(profiles.rowset))
        if equal_only:
            tree = split_by_hash(math.ceil(profiles.count / most))
            return SeveralParts(profiles, SCAN, 0, tree, equal_only=True)
        plan = plan_join(profiles)
        pairs = expected_pairs(profiles, plan.rates)
        loads = pairs / _pairs_per_part(engine, pairs)
        if profiles.shards.is_whole and profiles.count <= engine.shard_rows and loads <= 1:
            return OnePart(profiles, plan, pairs)
        return SeveralParts(profiles, plan, pairs, split_by_values(profiles, most, loads))


class OnePart(Parts):
    """The profiles are numbered for the join once, and keep those numbers in every later stage."""

    def __init__(self, profiles: Profiles, plan: JoinPlan, pairs: float) -> None:
        self._join = Join(profiles, plan)
        profiles.engine.drop(profiles.rowset)
        super().__init__(self._join.profiles, WHOLE, plan, pairs)

    def route(self) -> None:
        """They are there already."""

    def send(self, rowset: str) -> str:
        return rowset

    def open(self) -> tuple[Part, Iterator[Chunk]]:
        return Part(self.profiles.engine, self.profiles.rowset), self._join.chunks()


class SeveralParts(Parts):
    def __init__(
        self,
        profiles: Profiles,
        plan: JoinPlan,
        pairs: float,
        tree: SplitTree,
        *,
        equal_only: bool = False,
    ) -> None:
        shards = Shards(len(tree.leaves), name=f"parts of {profiles.rowset}")
        super().__init__(profiles, shards, plan, pairs)
        self._engine, self._tree, self._equal_only = profiles.engine, tree, equal_only
        self._routed: str | None = None

    def route(self) -> None:
        profiles = self.profiles
        self._routed = self._routed or self._route(profiles.rowset, ["weight", *profiles.key])

    def send(self, rowset: str) -> str:
        profiles = self.profiles
        keyed = self._engine.view(
            "core/join/parts/keyed", rowset=rowset, profiles=profiles.rowset, words=profiles.words
        )
        return self._route(keyed, ["sent"])

    def open(self) -> tuple[Part, Iterator[Chunk]]:
        assert self._routed
        # A copy, since it is read four times and its files may hold other parts too.
        engine, routed = self._engine, self._engine.create("engine/copy", rowset=self._routed)
        shape = {"routed": routed, "words": self.profiles.words, "key": self.profiles.key}
        # The plan is made before the twins are merged, since it only needs a sample.
        received = replace(self.profiles, rowset=routed, count=engine.count(routed), shards=WHOLE)
        merged = engine.view("core/join/parts/merged", numbered=self._equal_only, **shape)
        own = replace(received, rowset=merged)
        if self._equal_only or not own.count:
            own = replace(own, rowset=engine.store(merged))
            chunks = self._equal_pairs(own) if self._equal_only else iter(())
        else:
            join = Join(own, plan_join(received), _CARRIED)
            own, chunks = join.profiles, join.chunks()
        twins = engine.create("core/join/parts/twins", profiles=own.rowset, **shape)
        engine.drop(routed)
        return Part(engine, own.rowset, twins), chunks

    def _equal_pairs(self, own: Profiles) -> Iterator[Chunk]:
        pairs = self._engine.view("core/join/equal", profiles=own.rowset, words=own.words)
        yield Chunk(pairs, own.rowset)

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


def _pairs_per_part(engine: Engine, pairs: float) -> float:
    if engine.workers == 1:
        return _MOST_PAIRS
    even = pairs / (_PARTS_PER_WORKER * engine.workers)
    return min(max(even, _FEWEST_PAIRS), _MOST_PAIRS)

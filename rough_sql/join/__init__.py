"""Finding the tolerant pairs of profiles, a chunk at a time. Every relation is a subset of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from rough_sql.join.bitmap import BLOCK_SIZE, MOST_BLOCKS, BitmapJoin, path_shifts
from rough_sql.join.plan import plan_join
from rough_sql.profiles import Profiles

__all__ = ["Chunk", "Join"]

_BYTES_PER_PAIR = 100
_MOST_PAIRS = 20_000_000
_BYTES_PER_X = 300
_BYTES_PER_Y = 4000


@dataclass(frozen=True)
class Chunk:
    pairs: str
    """x and y, both profile numbers, and whatever a later stage adds."""
    profiles: str
    """At least the profiles that occur in the pairs."""


class Join:
    """The tolerant pairs x > y of `self.profiles`, which are numbered from 0."""

    def __init__(self, profiles: Profiles) -> None:
        engine = self._engine = profiles.engine
        with engine.progress.stage("planning"):
            self.plan = plan_join(profiles)
            groups = self.plan.groups
            numbered = engine.create(
                "pairs/numbered",
                profiles=profiles.relation,
                words=profiles.words,
                key=profiles.key,
                groups=groups,
                shifts=path_shifts(groups),
            )
            engine.drop(profiles.relation)
            self.profiles = replace(profiles, relation=numbered)
            chunk_size = engine.options.get("chunk_size")
            self._block_size = min(BLOCK_SIZE, chunk_size or BLOCK_SIZE)
            self._most_ys = min(
                chunk_size or engine.memory // _BYTES_PER_Y, MOST_BLOCKS * BLOCK_SIZE
            )
            self._most_xs = 4 * chunk_size if chunk_size else engine.memory // _BYTES_PER_X
            self._bitmap = BitmapJoin(self.profiles, groups, self._block_size) if groups else None

    def chunks(self) -> Iterator[Chunk]:
        """A chunk's tables, and those made while it is current, go when the next is asked for."""
        engine, count = self._engine, self.profiles.count
        wanted = min(engine.memory // _BYTES_PER_PAIR, _MOST_PAIRS)
        # The emptiest profiles sort first, and have more than their share of pairs.
        pairs_per_y = (4 if self._bitmap else 1) * self.plan.pairs / count
        start = 0
        while start < count:
            size = min(int(wanted / max(pairs_per_y, 1)), self._most_ys)
            size = max(size - size % self._block_size, self._block_size)
            ys, found = range(start, min(start + size, count)), 0
            with engine.scratch():
                find = self._bitmap.index(ys) if self._bitmap else partial(self._scan, ys)
                for first_x in range(start, count, self._most_xs):
                    xs = range(first_x, min(first_x + self._most_xs, count))
                    with engine.scratch():
                        pairs = find(xs)
                        found += engine.count(pairs)
                        yield from self._verified(pairs, range(ys.start, max(xs.stop, ys.stop)))
            start, pairs_per_y = ys.stop, max(found / len(ys), pairs_per_y / 4)
            engine.progress.advance(1 - (1 - start / count) ** 2)

    def around(self, chosen: str) -> Chunk:
        """Every tolerant pair (x, y) for the few profiles y that a table names."""
        engine, everyone = self._engine, self.profiles.relation
        ys = engine.create("profiles/chosen", profiles=everyone, chosen=chosen)
        pairs = engine.create(
            "pairs/scan", xs=everyone, ys=ys, words=self.profiles.words, half=False
        )
        return Chunk(pairs, engine.create("pairs/involved", profiles=everyone, pairs=pairs))

    def _scan(self, ys: range, xs: range) -> str:
        span, words = self.profiles.span, self.profiles.words
        return self._engine.create("pairs/scan", xs=span(xs), ys=span(ys), words=words, half=True)

    def _verified(self, pairs: str, spanned: range) -> Iterator[Chunk]:
        engine, profiles = self._engine, self.profiles.span(spanned)
        # With many pairs to each profile, nearly all profiles are involved.
        if len(spanned) > min(engine.count(pairs) // 4, self._most_xs):
            profiles = engine.create("pairs/involved", profiles=profiles, pairs=pairs)
        if not self.plan.is_exact:
            pairs = engine.create(
                "pairs/verified", pairs=pairs, profiles=profiles, words=self.profiles.words
            )
        if engine.count(pairs):
            yield Chunk(pairs, profiles)

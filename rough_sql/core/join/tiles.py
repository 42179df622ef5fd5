"""The join within one part, a tile at a time, so that only so many pairs are held at once."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from rough_sql.core.join.bitmap import MOST_BLOCKS, BitmapJoin, path_shifts
from rough_sql.core.join.chunk import PAIRS, Chunk
from rough_sql.core.join.plan import BLOCK_SIZE, JoinPlan
from rough_sql.core.join.workload import Workload
from rough_sql.core.profiles import Profiles

# The engine's memory for each pair of a tile, and for each profile y in its bitmaps.
_BYTES_PER_PAIR = 80
_BYTES_PER_Y = 3000
_MOST_PAIRS = 30_000_000
"""In one tile, however much memory there is."""
_PRIOR_PAIRS = 1000
"""Added to the pairs found and to those expected, so that a few cannot swing their ratio."""
# Pairs are sorted into bands of neighbouring xs, and by y within a band. The band's profiles then
# stay in the processor's cache while the ys go by. These are the bits of a band's width.
_BAND_BITS, _BAND_BITS_AROUND = 14, 9


def around(profiles: Profiles, chosen: str) -> Chunk:
    """Every tolerant pair (x, y) of one of the profiles and another y, which is one of a few.

    `chosen` has all their columns. They may lie in other shards.
    """
    engine, everyone = profiles.engine, profiles.rowset
    found = engine.view(
        "core/join/scan", xs=everyone, ys=chosen, words=profiles.words, unlike=profiles.key
    )
    pairs = engine.create("core/join/tiled", pairs=found, band_bits=_BAND_BITS_AROUND)
    involved = engine.create("core/join/involved", profiles=everyone, pairs=pairs)
    engine.append(involved, "core/profiles/others", profiles=chosen, present=involved)
    return Chunk(pairs, involved)


class Join:
    """The tolerant pairs x > y of `self.profiles`, which are numbered from 0."""

    def __init__(self, profiles: Profiles, plan: JoinPlan, carried: Sequence[str] = ()) -> None:
        """`carried` names the further columns of a part's profiles."""
        engine = self._engine = profiles.engine
        self._plan, self._shares_pairs = plan, "elsewhere" in carried
        forced = engine.options.chunk_size
        self._block_size = min(BLOCK_SIZE, forced or BLOCK_SIZE)
        self._most_ys = min(forced or engine.memory // _BYTES_PER_Y, MOST_BLOCKS * BLOCK_SIZE)
        self._most_pairs = min(engine.memory // _BYTES_PER_PAIR, _MOST_PAIRS)
        if forced:
            self._most_pairs = min(2 * forced**2, self._most_pairs)
        numbered = engine.create(
            "core/join/numbered",
            profiles=profiles.rowset,
            words=profiles.words,
            key=[*profiles.key, *carried],
            groups=plan.groups,
            shifts=path_shifts(plan.groups),
        )
        self.profiles = replace(profiles, rowset=numbered, count=engine.count(numbered))
        self._bitmap = (
            BitmapJoin(self.profiles, plan.groups, self._block_size) if plan.groups else None
        )
        self._workload = Workload(self.profiles, plan.rates)

    def chunks(self) -> Iterator[Chunk]:
        """A chunk's tables, and those made while it is current, go when the next is asked for."""
        engine = self._engine
        # A chunk has a fixed cost downstream, so the tiles that have few pairs are gathered.
        gathered, enough = engine.empty(PAIRS), self._most_pairs // 4
        for pairs, spans in self._tiles():
            if engine.count(pairs) >= enough or self._bitmap is None:
                yield from self._verified(pairs, spans)
                continue
            engine.append(gathered, "engine/copy", rowset=pairs)
            if engine.count(gathered) >= enough:
                yield from self._tiled(gathered)
                engine.replace(gathered, "engine/constants", columns=PAIRS, rows=[])
        yield from self._tiled(gathered)
        engine.drop(gathered)

    def _tiles(self) -> Iterator[tuple[str, Sequence[range]]]:
        """The candidates between a range of ys and a range of xs, and those ranges.

        `correction` is the ratio of the pairs found so far to those that were expected.
        """
        engine, count, workload = self._engine, self.profiles.count, self._workload
        start, found, correction = 0, 0, 1.0
        while start < count:
            # `strip` ys against all the later xs would fill a tile. A square of the same area has
            # as many pairs, and fewer profiles to look up.
            strip = workload.reach(start, self._most_pairs / correction)
            size = min(math.isqrt(strip * (count - start)), self._most_ys)
            if start + size < count:
                size = max(size - size % self._block_size, self._block_size)
            ys = range(start, min(start + size, count))
            expected = correction * (workload.before(ys.stop) - workload.before(start))
            step = math.ceil((count - start) / max(round(expected / self._most_pairs), 1))
            with engine.scratch():
                find = self._bitmap.index(ys) if self._bitmap else partial(self._scan, ys)
                for first_x in range(start, count, step):
                    xs = range(first_x, min(first_x + step, count))
                    with engine.scratch():
                        with engine.scratch() as kept:
                            kept.append(pairs := find(xs))
                        found += engine.count(pairs)
                        yield pairs, (ys, xs)
            start = ys.stop
            correction = (found + _PRIOR_PAIRS) / (workload.before(start) + _PRIOR_PAIRS)
            engine.progress.advance(self._share_done(start))

    def _share_done(self, position: int) -> float:
        # Finding a profile's partners costs about as much as handling this many pairs.
        per_profile, workload = 10, self._workload
        done = workload.before(position) + per_profile * position
        return min(done / (workload.pairs + per_profile * self.profiles.count), 1)

    def _scan(self, ys: range, xs: range) -> str:
        span, words = self.profiles.span, self.profiles.words
        return self._engine.create(
            "core/join/scan", xs=span(xs), ys=span(ys), words=words, unlike=None
        )

    def _tiled(self, pairs: str) -> Iterator[Chunk]:
        with self._engine.scratch():
            tiled = self._engine.create("core/join/tiled", pairs=pairs, band_bits=_BAND_BITS)
            yield from self._verified(tiled, [range(self.profiles.count)])

    def _verified(self, pairs: str, spans: Sequence[range]) -> Iterator[Chunk]:
        """The candidates that are tolerant and this part's own, as one chunk or as none."""
        engine, profiles = self._engine, self.profiles.span(*spans)
        if not engine.count(pairs):
            return
        if self._shares_pairs or not self._plan.is_exact:
            profiles = self._involved(pairs, profiles)
            pairs = engine.create(
                "core/join/verified",
                pairs=pairs,
                profiles=profiles,
                words=self.profiles.words,
                shares_pairs=self._shares_pairs,
            )
        if engine.count(pairs):
            yield Chunk(pairs, self._involved(pairs, profiles))

    def _involved(self, pairs: str, profiles: str) -> str:
        # Picking out the profiles that occur pays only where many do not. With four pairs or more
        # to each, nearly all occur.
        engine = self._engine
        if engine.count(profiles) > engine.count(pairs) // 4:
            return engine.create("core/join/involved", profiles=profiles, pairs=pairs)
        return engine.store(profiles)

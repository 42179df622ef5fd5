"""Finding the tolerant pairs of profiles, a chunk at a time. Every relation is a subset of them."""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from rough_sql.core.join.bitmap import BLOCK_SIZE, MOST_BLOCKS, BitmapJoin, path_shifts
from rough_sql.core.join.plan import plan_join
from rough_sql.core.join.workload import Workload
from rough_sql.core.profiles import Profiles

__all__ = ["PAIRS", "Chunk", "Join"]

PAIRS = {"x": "int", "y": "int"}
# The engine's memory for each pair of a tile, and for each profile on either of its sides.
_BYTES_PER_PAIR = 80
_BYTES_PER_X = 80
_BYTES_PER_Y = 3000
_MOST_PAIRS = 30_000_000
"""In one tile, however much memory there is."""
_PRIOR_PAIRS = 1000
"""Added to the pairs found and to those expected, so that a few cannot swing their ratio."""
# Pairs are sorted into bands of neighbouring xs, and by y within a band. The band's profiles then
# stay in the processor's cache while the ys go by. These are the bits of a band's width.
_BAND_BITS, _BAND_BITS_AROUND = 14, 9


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
        chunk_size = min(engine.options.chunk_size or 0, sys.maxsize)
        self._block_size = min(BLOCK_SIZE, chunk_size or BLOCK_SIZE)
        self._most_ys = min(chunk_size or engine.memory // _BYTES_PER_Y, MOST_BLOCKS * BLOCK_SIZE)
        self._most_xs = 4 * chunk_size if chunk_size else engine.lookup_memory // _BYTES_PER_X
        self._most_pairs = min(
            engine.memory // _BYTES_PER_PAIR, self._most_xs * self._most_ys, _MOST_PAIRS
        )
        with engine.progress.stage("planning"):
            self.plan = plan_join(profiles)
            groups = self.plan.groups
            numbered = engine.create(
                "core/join/numbered",
                profiles=profiles.rowset,
                words=profiles.words,
                key=profiles.key,
                groups=groups,
                shifts=path_shifts(groups),
            )
            engine.drop(profiles.rowset)
            self.profiles = replace(profiles, rowset=numbered)
            self._bitmap = BitmapJoin(self.profiles, groups, self._block_size) if groups else None
            self._workload = Workload(self.profiles, self.plan.rates)
        self.expected_pairs = self._workload.pairs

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

    def around(self, chosen: str) -> Chunk:
        """Every tolerant pair (x, y) for the few profiles y that a table names."""
        engine, everyone = self._engine, self.profiles.rowset
        ys = engine.create("core/profiles/chosen", profiles=everyone, chosen=chosen)
        found = engine.view(
            "core/join/scan", xs=everyone, ys=ys, words=self.profiles.words, half=False
        )
        pairs = engine.create("core/join/tiled", pairs=found, band_bits=_BAND_BITS_AROUND)
        return Chunk(pairs, engine.create("core/join/involved", profiles=everyone, pairs=pairs))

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
            parts = max(
                math.ceil((count - start) / self._most_xs), round(expected / self._most_pairs)
            )
            step = math.ceil((count - start) / parts)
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
        engine, span = self._engine, self.profiles.span
        sides = {"xs": engine.spread(span(xs)), "ys": engine.lookup(span(ys))}
        return engine.create("core/join/scan", **sides, words=self.profiles.words, half=True)

    def _tiled(self, pairs: str) -> Iterator[Chunk]:
        with self._engine.scratch():
            tiled = self._engine.create("core/join/tiled", pairs=pairs, band_bits=_BAND_BITS)
            yield from self._verified(tiled, [range(self.profiles.count)])

    def _verified(self, pairs: str, spans: Sequence[range]) -> Iterator[Chunk]:
        """The candidates that are tolerant, as one chunk or, if there are none, no chunk."""
        engine, profiles = self._engine, self.profiles.span(*spans)
        if not (candidates := engine.count(pairs)):
            return
        # Picking out the profiles that occur pays only where many do not, or where all would
        # not fit. With four pairs or more to each, nearly all occur.
        if sum(map(len, spans)) > min(candidates // 4, self._most_xs):
            profiles = engine.create("core/join/involved", profiles=profiles, pairs=pairs)
        profiles = engine.store(profiles)
        if not self.plan.is_exact:
            pairs = engine.create(
                "core/join/verified", pairs=pairs, profiles=profiles, words=self.profiles.words
            )
        if self.plan.is_exact or engine.count(pairs):
            yield Chunk(pairs, profiles)

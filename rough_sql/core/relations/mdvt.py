"""MDVT's degrees for many pairs, by the tuned forms of Eq. 14 to 18 in sql/mdvt/fast/.

An attribute with few values is narrow: each missing cell's probabilities are stored side by side.
Any other is broad: only the probabilities that some pair needs are worked out.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

from rough_sql.core.counts import Counts
from rough_sql.core.join import Chunk
from rough_sql.core.profiles import Field, Profiles, patterns
from rough_sql.core.relations.fast import DataDriven
from rough_sql.core.relations.relation import Relation

NARROW_UP_TO = 128
"""The most values that a narrow attribute has."""
# One query takes a batch of narrow attributes, with a column for each value of each.
_BATCH_ATTRIBUTES = 32
_BATCH_COLUMNS = 400
# The engine's memory for each item while a chunk is scored.
_BYTES_PER_PROBABILITY = 40
_BYTES_PER_POINTER = 20
_BYTES_PER_CUE = 100
_BYTES_PER_BROAD_PAIR = 500
_PATTERNS_PER_FEW = 4
_MOST_LOOKUPS = 20
"""Joins that fetch a missing cell's influences. With more groups, each join serves several."""


class Mdvt(DataDriven):
    def __init__(self, relation: Relation, profiles: Profiles, counts: Counts) -> None:
        super().__init__(relation, profiles, counts)
        self._counts = counts
        fields = sorted(profiles.incomplete, key=lambda field: field.size)
        narrow = [_NarrowFactors(profiles, counts, batch) for batch in _batches(fields)]
        broad = [_BroadFactors(profiles, counts, f) for f in fields if f.size > NARROW_UP_TO]
        self._factors: list[_NarrowFactors | _BroadFactors] = [*narrow, *broad]
        needed = max((factors.bytes_per_profile for factors in self._factors), default=1)
        self._most_profiles = math.ceil(self.engine.memory / 2 / needed)

    def match(self, chunk: Chunk) -> str:
        return self._in_slices(chunk, sides="xy")

    def selves(self, profiles: str) -> str:
        def scored(some: str) -> str:
            return self._score(self.agreement(None, some), selves=True)

        return self._by_slice(profiles, "profile", self._slices(profiles), scored)

    def expect(self, pairs: float) -> None:
        for factors in self._factors:
            if isinstance(factors, _BroadFactors):
                factors.expect(pairs)

    def self_floors(self) -> dict[Field, float]:
        counts = self._counts
        found: dict[int, float] = dict(
            self.engine.fetch(
                "mdvt/fast/threshold/floors",
                frequencies=counts.frequencies,
                cooccurrences=counts.cooccurrences,
            )
        )
        return {field: found[field.attribute] for field in self.profiles.incomplete}

    def _in_slices(self, chunk: Chunk, sides: str) -> str:
        """Split a chunk by one side and then the other, while its probabilities would not fit."""
        engine, slices = self.engine, self._slices(chunk.profiles)
        if slices == 1 or not sides:
            return self._score(self.agreement(chunk.pairs, chunk.profiles))

        def scored(some: str) -> str:
            pairs = engine.store(some)
            profiles = engine.create("core/join/involved", profiles=chunk.profiles, pairs=pairs)
            return self._in_slices(Chunk(pairs, profiles), sides[1:])

        return self._by_slice(chunk.pairs, sides[0], slices, scored)

    def _slices(self, profiles: str) -> int:
        return max(math.ceil(self.engine.count(profiles) / self._most_profiles), 1)

    def _by_slice(self, rowset: str, by: str, slices: int, scored: Callable[[str], str]) -> str:
        """The degrees of all slices in one table, which is the first slice's."""
        engine, degrees = self.engine, None
        for number in range(slices):
            with engine.scratch() as kept:
                more = scored(
                    engine.view(
                        "core/join/slice", rowset=rowset, by=by, slices=slices, number=number
                    )
                )
                if degrees:
                    engine.append(degrees, "engine/copy", rowset=more)
                else:
                    kept.append(degrees := more)
        assert degrees
        return degrees

    def _score(self, chunk: Chunk, *, selves: bool = False) -> str:
        """Multiply in the factors. The chunk's pairs are used up."""
        pairs = chunk.pairs
        for factors in self._factors:
            apply = factors.apply_to_selves if selves else factors.apply
            with self.engine.scratch() as kept:
                kept.append(apply(Chunk(pairs, chunk.profiles)))
            if pairs not in kept:
                self.engine.drop(pairs)
            (pairs,) = kept
        return pairs


class _NarrowFactors:
    """A batch of attributes with few values. A factor is a dot product of two stored rows."""

    def __init__(self, profiles: Profiles, counts: Counts, fields: Sequence[Field]) -> None:
        engine = self._engine = profiles.engine
        width, self._places = fields[-1].size, range(len(fields))
        places = engine.constants(
            {"place": "int", "attribute": "int", "word": "int", "mask": "bigint", "size": "int"},
            [(place, f.attribute, f.word, f.mask, f.size) for place, f in enumerate(fields)],
        )
        self._groups = counts.groups
        self._array_size = min(profiles.count, engine.shard_rows)
        """With fewer pairs than this, an array of all the profiles costs more than it saves."""
        self._patterns = sum(patterns(group) for group, _ in counts.groups)
        self._many_lookups = self._lookups(min(_MOST_LOOKUPS, engine.joins_per_query))
        self._shape = {
            "fields": fields,
            "attributes": len(fields),
            "width": width,
            "words": sorted({field.word for field in fields}),
            "bases": engine.create(
                "mdvt/fast/narrow/bases", places=places, frequencies=counts.frequencies, width=width
            ),
            "influences": engine.create(
                "mdvt/fast/narrow/influences",
                places=places,
                attributes=len(fields),
                width=width,
                cooccurrences=counts.cooccurrences,
                pattern_counts=counts.pattern_counts,
                digits=counts.digits,
                blank=self._many_lookups["lookups"][-1][1].start,
            ),
        }
        self.bytes_per_profile = sum(
            _BYTES_PER_POINTER + _BYTES_PER_PROBABILITY * f.size * _missing_share(profiles, f)
            for f in fields
        )

    def apply(self, chunk: Chunk) -> str:
        engine, cells = self._engine, self._cells(chunk.profiles)
        scattered = engine.count(chunk.pairs) < self._array_size
        pairs, step = chunk.pairs, engine.joins_per_query // 2 - 1
        for start in range(0, len(self._places), step):
            places, given = (
                self._places[start : start + step],
                {**cells, **self._shape, "scattered": scattered},
            )
            earlier = pairs
            pairs = engine.create("mdvt/fast/narrow/factors", pairs=earlier, places=places, **given)
            if start:
                engine.drop(earlier)
        return pairs

    def apply_to_selves(self, chunk: Chunk) -> str:
        distributions = self._distributions(chunk.profiles)
        return self._engine.create(
            "mdvt/fast/narrow/selves", pairs=chunk.pairs, distributions=distributions, **self._shape
        )

    def _distributions(self, profiles: str) -> str:
        engine = self._engine
        # For few profiles, planning and building the lookups would take longer than using them.
        are_few = engine.count(profiles) * _PATTERNS_PER_FEW < self._patterns
        shape = {**self._shape, **(self._lookups(1) if are_few else self._many_lookups)}
        missing_cells = engine.create("mdvt/fast/narrow/missing_cells", profiles=profiles, **shape)
        return engine.view(
            "mdvt/fast/narrow/distributions", missing_cells=missing_cells, are_few=are_few, **shape
        )

    def _lookups(self, most: int) -> dict[str, Any]:
        """Each lookup serves a run of groups, and a missing cell gets a line for each of them."""
        lines = math.ceil(len(self._groups) / most)
        runs = [self._groups[at : at + lines] for at in range(0, len(self._groups), lines)]
        numbers = (range(run[0][1], run[-1][1] + patterns(run[-1][0])) for run in runs)
        return {"lines": lines, "lookups": list(zip(runs, numbers, strict=True))}

    def _cells(self, profiles: str) -> dict[str, str]:
        engine, distributions = self._engine, self._distributions(profiles)
        cells = engine.create("mdvt/fast/narrow/cells", distributions=distributions, **self._shape)
        pointers = engine.create(
            "mdvt/fast/narrow/pointers", cells=cells, profiles=profiles, **self._shape
        )
        return {"cells": cells, "pointers": pointers}


class _BroadFactors:
    """An attribute with many values. Only the probabilities that a pair needs are worked out."""

    def __init__(self, profiles: Profiles, counts: Counts, field: Field) -> None:
        engine = self._engine = profiles.engine
        stride = len(profiles.table.source.columns)
        weights = engine.create(
            "mdvt/fast/broad/weights",
            attribute=field.attribute,
            stride=stride,
            cooccurrences=counts.cooccurrences,
            frequencies=counts.frequencies,
        )
        self._shape = {
            "field": field,
            "fields": profiles.fields,
            "stride": stride,
            "weights": weights,
        }
        self._products: str | None = None
        self._size, self._share = field.size, _missing_share(profiles, field)
        [(products,)] = engine.fetch("mdvt/fast/broad/product_count", weights=weights)
        self._pairs_worth_products = products / (len(profiles.fields) * field.size)
        """So many pairs of missing cells take as long to add up by value as the products do."""
        self.bytes_per_profile = _BYTES_PER_CUE * len(profiles.fields) * self._share

    def expect(self, pairs: float) -> None:
        if pairs * self._share**2 > self._pairs_worth_products:
            self._products = self._engine.create("mdvt/fast/broad/products", **self._shape)

    def apply(self, chunk: Chunk) -> str:
        engine, products = self._engine, self._products
        given = {**vars(chunk), **self._shape}
        if not products:
            [(any_missing, both_missing)] = engine.fetch("mdvt/fast/broad/missing", **given)
            if not any_missing:
                return chunk.pairs
            if both_missing > self._pairs_worth_products:
                products = engine.create("mdvt/fast/broad/products", **given)
        given |= {"cues": engine.create("mdvt/fast/broad/cues", **given), "products": products}
        count, degrees = engine.count(chunk.pairs), None
        often = count > self._size * engine.count(chunk.profiles) * self._share
        slices = max(math.ceil(count * _BYTES_PER_BROAD_PAIR / engine.memory), 1)
        for number in range(slices):
            given["pairs"] = engine.view(
                "core/join/slice", rowset=chunk.pairs, by="x", slices=slices, number=number
            )
            degrees = engine.append(degrees, "mdvt/fast/broad/factors", often=often, **given)
        assert degrees
        return degrees

    apply_to_selves = apply


def _batches(fields: Sequence[Field]) -> list[list[Field]]:
    """Split the narrow fields, which come in order of size, so that no query grows too long."""
    batches: list[list[Field]] = []
    for field in (field for field in fields if field.size <= NARROW_UP_TO):
        most = min(_BATCH_ATTRIBUTES, _BATCH_COLUMNS // field.size)
        if not batches or len(batches[-1]) >= most:
            batches.append([])
        batches[-1].append(field)
    return batches


def _missing_share(profiles: Profiles, field: Field) -> float:
    return profiles.incomplete[field].missing / profiles.table.rows

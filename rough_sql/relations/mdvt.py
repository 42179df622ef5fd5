"""MDVT degrees: Eq. 16 to 18, with each missing cell's own probabilities."""

import math
from collections.abc import Sequence

from rough_sql.counts import Counts
from rough_sql.join import Chunk
from rough_sql.profiles import Field, Profiles, patterns
from rough_sql.relations.matching import DEGREES, agreement, incomplete_fields

NARROW_UP_TO = 128
"""Values. Up to this many, each missing cell's probabilities are stored side by side."""
_BATCH_ATTRIBUTES = 24
_BATCH_COLUMNS = 400
_BYTES_PER_PROBABILITY = 40
_BYTES_PER_POINTER = 20
_BYTES_PER_CUE = 100


class MdvtDegrees:
    def __init__(self, profiles: Profiles, counts: Counts) -> None:
        self._profiles = profiles
        fields = sorted(incomplete_fields(profiles), key=lambda field: field.size)
        narrow = [field for field in fields if field.size <= NARROW_UP_TO]
        self._factors: list[_NarrowFactors | _BroadFactors] = [
            *(_NarrowFactors(profiles, counts, batch) for batch in _batches(narrow)),
            *(_BroadFactors(profiles, counts, field) for field in fields[len(narrow) :]),
        ]

    def __call__(self, chunk: Chunk) -> str:
        engine = self._profiles.engine
        needed = max((factors.bytes_per_profile for factors in self._factors), default=0)
        parts = math.ceil(2 * needed * engine.count(chunk.profiles) / engine.memory)
        if parts <= 1:
            return self._score(chunk)
        degrees = engine.empty(DEGREES)
        for part in range(parts):
            with engine.scratch():
                pairs = engine.create("degrees/part", pairs=chunk.pairs, parts=parts, part=part)
                profiles = engine.create("pairs/involved", profiles=chunk.profiles, pairs=pairs)
                engine.append(degrees, "engines/copy", relation=self._score(Chunk(pairs, profiles)))
        return degrees

    def _score(self, chunk: Chunk) -> str:
        engine, pairs = self._profiles.engine, agreement(self._profiles, chunk)
        for done, factors in enumerate(self._factors):
            with engine.scratch() as kept:
                kept.append(factors.apply(Chunk(pairs, chunk.profiles)))
            if done:
                engine.drop(pairs)
            (pairs,) = kept
        return pairs


class _NarrowFactors:
    """A batch of attributes with few values. A factor is a dot product of two stored rows."""

    def __init__(self, profiles: Profiles, counts: Counts, fields: Sequence[Field]) -> None:
        engine = self._engine = profiles.engine
        width = fields[-1].size
        places = engine.constants(
            {"place": "int", "attribute": "int", "word": "int", "mask": "bigint", "size": "int"},
            [(place, f.attribute, f.word, f.mask, f.size) for place, f in enumerate(fields)],
        )
        self._shape = {
            "fields": fields,
            "attributes": len(fields),
            "width": width,
            "words": sorted({field.word for field in fields}),
            "groups": counts.groups,
            "slots": [
                range(first * len(fields), (first + patterns(group)) * len(fields))
                for group, first in counts.groups
            ],
            "bases": engine.create(
                "degrees/bases", places=places, frequencies=counts.frequencies, width=width
            ),
            "influences": engine.create(
                "degrees/influences",
                places=places,
                attributes=len(fields),
                width=width,
                cooccurrences=counts.cooccurrences,
                pattern_counts=counts.pattern_counts,
                digits=counts.digits,
            ),
        }
        self.bytes_per_profile = sum(
            _BYTES_PER_POINTER + _BYTES_PER_PROBABILITY * f.size * _missing_share(profiles, f)
            for f in fields
        )

    def apply(self, chunk: Chunk) -> str:
        engine, given = self._engine, {"profiles": chunk.profiles, **self._shape}
        holes = engine.create("degrees/holes", **given)
        return engine.create(
            "degrees/narrow_factors",
            pairs=chunk.pairs,
            distributions=engine.create("degrees/distributions", holes=holes, **given),
            pointers=engine.create("degrees/pointers", holes=holes, **given),
            **given,
        )


class _BroadFactors:
    """An attribute with many values. Only the probabilities that a pair needs are worked out."""

    def __init__(self, profiles: Profiles, counts: Counts, field: Field) -> None:
        engine = self._engine = profiles.engine
        stride = len(profiles.table.source.columns) + 1
        weights = engine.create(
            "degrees/broad_counts",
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
            "products": engine.create("degrees/broad_products", weights=weights),
        }
        self.bytes_per_profile = (
            _BYTES_PER_CUE * len(profiles.fields) * _missing_share(profiles, field)
        )

    def apply(self, chunk: Chunk) -> str:
        given = {"profiles": chunk.profiles, **self._shape}
        cues = self._engine.create("degrees/broad_cues", **given)
        return self._engine.create("degrees/broad_factors", pairs=chunk.pairs, cues=cues, **given)


def _batches(fields: Sequence[Field]) -> list[list[Field]]:
    """Split fields, which come in order of size, so that no query grows too long."""
    batches: list[list[Field]] = []
    for field in fields:
        most = min(_BATCH_ATTRIBUTES, _BATCH_COLUMNS // field.size)
        if not batches or len(batches[-1]) >= most:
            batches.append([])
        batches[-1].append(field)
    return batches


def _missing_share(profiles: Profiles, field: Field) -> float:
    table = profiles.table
    return next(c.missing for c in table.attributes if c.index == field.attribute) / table.rows

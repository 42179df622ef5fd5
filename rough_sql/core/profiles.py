"""Profiles: the distinct rows of a table, packed into 63-bit words."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rough_sql.engine import Engine
from rough_sql.engine.chunks import chunk_of
from rough_sql.engine.shards import WHOLE, Shards
from rough_sql.table import Column, Table
from rough_sql.table.tokens import CONCEPT_VALUE

_WORD_BITS = 63
_REPEATS = 3
"""Rows for each profile. If the first shard has so many, all the profiles may well fit in one."""
_SAMPLE_FOR_COUNT = 10_000
"""Profiles. So many tell the number of distinct ones to about a hundredth."""


@dataclass(frozen=True)
class Field:
    """Where an attribute's code lies in the packed words."""

    attribute: int
    size: int
    word: int
    shift: int

    @property
    def width(self) -> int:
        return self.size.bit_length()

    @property
    def mask(self) -> int:
        return (1 << self.width) - 1 << self.shift

    @property
    def top_bit(self) -> int:
        return 1 << self.shift + self.width - 1


@dataclass(frozen=True)
class Digit:
    """An attribute within a pattern, which is the sum of each digit times its `stride`.

    The digit is the attribute's code. If there are more values than `buckets`, several share a
    digit. A missing cell is always 0.
    """

    field: Field
    buckets: int
    stride: int


Group = tuple[Digit, ...]
"""A few attributes, whose digits make one small integer: the group's pattern."""


@dataclass(frozen=True)
class Profiles:
    """One row per distinct (attribute codes, decision).

    `rowset` has profile, first_row, weight (its number of rows), decision, the words v0, v1, ...
    and the masks m0, m1, ..., which cover the fields that are known. With `kinds`, it also has
    `class` (the table's own decision) and the masks lost0, ... and concept0, ....

    If they are cut into `shards`, each has the profiles of its own rows. Equal profiles in several
    shards are twins: the join takes them as one, and gives each the same results.
    """

    table: Table
    fields: tuple[Field, ...]
    kinds: bool
    packed_rows: str
    """row_id and the key, at least for the rows of each profile that has several."""
    rowset: str
    count: int
    """An estimate if there are shards, since twins count as one."""
    shards: Shards = WHOLE

    @property
    def engine(self) -> Engine:
        return self.table.engine

    @property
    def words(self) -> list[list[Field]]:
        return by_word(self.fields)

    @property
    def key(self) -> list[str]:
        """The columns that tell profiles apart."""
        return _key(len(self.words), self.kinds)

    @cached_property
    def incomplete(self) -> dict[Field, Column]:
        """The attributes that have missing cells."""
        columns = zip(self.fields, self.table.attributes, strict=True)
        return {field: column for field, column in columns if column.missing}

    @property
    def has_concept_values(self) -> bool:
        """Whether they may hold attribute-concept values, kept apart from other missing cells."""
        return self.kinds and CONCEPT_VALUE in self.table.tokens.codes.values()

    def span(self, *spans: range) -> str:
        """A view of the profiles with these numbers."""
        return self.engine.view("core/profiles/span", profiles=self.rowset, spans=spans)

    def sample(self, every: int) -> list[tuple[int, ...]]:
        """The words of about one profile in `every`, each with a hash of its key."""
        engine, shape = self.engine, {"words": self.words, "key": self.key, "every": every}
        with engine.scratch():
            # Every shard may have a twin of each, too many to bring into Python.
            found = engine.gather(
                self.shards, "core/profiles/sample", profiles=self.rowset, **shape
            )
            return sorted(engine.fetch("engine/distinct", rowset=found))

    def members(self, rowset: str | None = None, rows: range | None = None) -> str:
        """A view of `rowset` (one row per profile), repeated for each row_id of the profile.

        If there are shards, `rows` must be one of them.
        """
        assert self.shards.is_whole or rows in self.shards.rows
        are_distinct = self.shards.is_whole and self.count == self.table.rows
        return self.engine.view(
            "core/profiles/members",
            profiles=rowset or self.rowset,
            packed_rows=None if are_distinct else self.packed_rows,
            key=self.key,
            rows=rows,
            is_shard=not self.shards.is_whole,
        )


def build_profiles(
    table: Table, *, kinds: bool = False, labels: str | None = None, sharded: bool = False
) -> Profiles:
    """Group a table's rows.

    `kinds` keeps the kinds of missing cell apart. `labels` is a rowset (row_id, decision) that
    takes the place of the table's decision. With `sharded`, many profiles are cut into shards.
    """
    engine, fields = table.engine, lay_out({c.index: c.size for c in table.attributes})
    words = by_word(fields)
    packed_rows = engine.view(
        "core/profiles/packed_rows",
        coded=table.coded_with_kinds if kinds else table.coded,
        words=words,
        kinds=kinds,
        labels=labels,
    )
    shards = engine.row_shards(table.rows) if sharded else WHOLE
    shape = {"words": words, "key": _key(len(words), kinds)}

    def grouped(shard: int) -> list[str]:
        # The repeated rows are kept, so that the output need not read and code the source again.
        rows = engine.store(chunk_of(engine, packed_rows, shards.rows[shard]))
        own = engine.create("core/profiles/profiles", rows=rows, **shape)
        return [own, engine.view("core/profiles/repeated_rows", rows=rows, profiles=own, **shape)]

    def repeats_itself() -> bool:
        rows = chunk_of(engine, packed_rows, shards.rows[0])
        distinct = engine.count(engine.view("core/profiles/profiles", rows=rows, **shape))
        return distinct * _REPEATS <= len(shards.rows[0])

    with engine.progress.stage("grouping"):
        # A cluster's rows must find their results in their own shard's profiles.
        if shards.is_whole or (table.shards.is_whole and repeats_itself()):
            rowset = engine.create("core/profiles/profiles", rows=packed_rows, **shape)
            count = engine.count(rowset)
            if shards.is_whole or count <= engine.shard_rows:
                return Profiles(table, fields, kinds, packed_rows, rowset, count)
            engine.drop(rowset)
        rowset, repeated = engine.map(shards, grouped, [shards, shards])
        profiles = Profiles(table, fields, kinds, repeated, rowset, engine.count(rowset), shards)
        every = math.ceil(profiles.count / _SAMPLE_FOR_COUNT)
        distinct = len(profiles.sample(every)) * every
        return replace(profiles, count=min(max(distinct, 1), profiles.count))


def group_fields(limits: Mapping[Field, float], most_buckets: int | None = None) -> list[Group]:
    """Put neighbouring fields into groups. A field joins one if its limit on patterns allows.

    The values of a field with more than `most_buckets` of them share that many buckets.
    """
    groups: list[list[Digit]] = []
    for field, most_patterns in limits.items():
        buckets = min(field.size, most_buckets or field.size)
        if not groups or patterns(groups[-1]) * (buckets + 1) > most_patterns:
            groups.append([])
        groups[-1].append(Digit(field, buckets, stride=patterns(groups[-1])))
    return [tuple(group) for group in groups]


def patterns(group: Sequence[Digit]) -> int:
    """The number of patterns that a group can have."""
    return math.prod(digit.buckets + 1 for digit in group)


def lay_out(sizes: Mapping[int, int]) -> tuple[Field, ...]:
    """Give each attribute the bits that its number of values needs, within one word."""
    fields, word, shift = [], 0, 0
    for attribute, size in sizes.items():
        if shift + size.bit_length() > _WORD_BITS:
            word, shift = word + 1, 0
        fields.append(Field(attribute, size, word, shift))
        shift += size.bit_length()
    return tuple(fields)


def by_word(fields: Sequence[Field]) -> list[list[Field]]:
    return [[f for f in fields if f.word == word] for word in range(fields[-1].word + 1)]


def places(engine: Engine, fields: Iterable[Field]) -> str:
    """Fields as a view of attribute, word, shift and mask."""
    return engine.constants(
        {"attribute": "int", "word": "int", "shift": "int", "mask": "bigint"},
        [(f.attribute, f.word, f.shift, f.mask) for f in fields],
    )


def _key(words: int, kinds: bool) -> list[str]:
    stems = ("v", "lost", "concept") if kinds else ("v",)
    packed = [f"{stem}{word}" for stem in stems for word in range(words)]
    return [*packed, "decision", *(["class"] if kinds else [])]

"""A bounded sample of rows in memory, and the blocks of its conditions as bitsets."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rough_sql.table import Column
from rough_sql.table.tokens import CONCEPT_VALUE, DO_NOT_CARE
from rough_sql.tasks.numeric import Flags, Integers
from rough_sql.tasks.rules.model import WORD_BITS, Condition

Words = NDArray[np.uint64]
ConceptValues = Mapping[int, Mapping[int, Sequence[int]]]
"""The codes that each concept is known to have, by attribute."""

_MOST_BITS, _FEW_VALUES = 2**29, 64
"""The blocks of attributes with many values share these bits, so only common values get one."""
_BLOCKS_AT_ONCE = 512
_DECISION, _IN_LOWER, _CODES = 1, 2, 3
"""Places in a row of the sample."""
_COMPARISONS = {"=": np.equal, "<=": np.less_equal, ">": np.greater}


@dataclass(frozen=True)
class Sample:
    attributes: Sequence[Column]
    concept_values: ConceptValues
    rows: NDArray[np.int64]
    """Each row has first_row, decision, in_lower, the attributes' codes, and the `upper` words."""

    def __len__(self) -> int:
        return len(self.rows)

    def with_rows(self, rows: NDArray[np.int64]) -> Self:
        return replace(self, rows=rows)

    @property
    def codes(self) -> NDArray[np.int64]:
        return self.rows[:, _CODES : _CODES + len(self.attributes)]

    def concept(self, concept: int) -> Flags:
        return np.asarray(self.rows[:, _DECISION] == concept)

    def lower(self, concept: int) -> Flags:
        return np.asarray(self.concept(concept) & (self.rows[:, _IN_LOWER] > 0))

    def upper(self, concept: int) -> Flags:
        word, bit = divmod(concept, WORD_BITS)
        return np.asarray(self.rows[:, _CODES + len(self.attributes) + word] >> bit & 1 > 0)

    def block(self, condition: Condition) -> Flags:
        """The rows that meet a condition. A lost value meets none, and do-not-care meets all."""
        codes = self._columns[condition.attribute]
        block = (codes > 0) & _meet(codes, condition) | (codes == DO_NOT_CARE)
        if concepts := concepts_meeting(self.concept_values, condition):
            block |= (codes == CONCEPT_VALUE) & np.isin(self.rows[:, _DECISION], concepts)
        return np.asarray(block)

    def blocks_among(self, rows: Integers) -> Iterator[tuple[int, int]]:
        """Each condition that some of these rows meet: its place, and a bit for each row."""
        bits = (1 << (rows & 7)).astype(np.uint8)
        for start in range(0, len(self.blocks), _BLOCKS_AT_ONCE):
            octets = self.blocks[start : start + _BLOCKS_AT_ONCE].view(np.uint8)
            parts = np.packbits(octets.take(rows >> 3, axis=1) & bits, axis=1, bitorder="little")
            for place in np.flatnonzero(parts.any(axis=1)).tolist():
                yield start + place, int.from_bytes(parts[place].tobytes(), "little")

    @cached_property
    def conditions(self) -> list[Condition]:
        return [c for column in self.attributes for c in self._conditions_on(column)]

    @cached_property
    def blocks(self) -> Words:
        """For each condition, words with a bit for each of the sample's rows."""
        return np.stack([packed(self.block(condition)) for condition in self.conditions])

    @cached_property
    def _columns(self) -> dict[int, NDArray[np.int32]]:
        return {c.index: self.codes[:, i].astype(np.int32) for i, c in enumerate(self.attributes)}

    def _conditions_on(self, column: Column) -> Iterator[Condition]:
        if column.cuts is not None:
            yield from (Condition(column.index, "<=", code) for code in range(1, column.size))
            yield from (Condition(column.index, ">", code) for code in range(1, column.size))
            return
        codes = self._columns[column.index]
        # Code 1 is added so that a column has a condition even if the sample knows no value.
        values, counts = np.unique(np.append(codes[codes > 0], np.int64(1)), return_counts=True)
        sharers = sum(c.cuts is None and c.size > _FEW_VALUES for c in self.attributes)
        most = max(_FEW_VALUES, _MOST_BITS // (len(self) * max(sharers, 1)))
        for value in sorted(values[np.argsort(-counts, kind="stable")[:most]]):
            yield Condition(column.index, "=", int(value))


def concepts_meeting(concept_values: ConceptValues, condition: Condition) -> list[int]:
    """The concepts in which an attribute-concept value meets the condition."""
    known = concept_values.get(condition.attribute, {})
    return [concept for concept, codes in known.items() if _meet(codes, condition).any()]


def can_join(chosen: Iterable[Condition], new: Condition) -> bool:
    """Whether it narrows the chosen conditions, and leaves a value that meets them all.

    The rows cannot tell, since a do-not-care cell meets even a = 1 and a = 2.
    """
    for old in chosen:
        if old.attribute != new.attribute:
            continue
        step = float(new.value) - float(old.value)
        if new.operator == "=" or (step <= 0 if old.operator == ">" else step >= 0):
            return False
    return True


def packed(flags: Flags) -> Words:
    words = np.zeros(-(-len(flags) // 64), np.uint64)
    octets = np.packbits(flags, bitorder="little")
    words.view(np.uint8)[: len(octets)] = octets
    return words


def as_set(rows: Flags | Words) -> int:
    """Rows as the bits of one integer."""
    words = packed(rows.view(np.bool_)) if rows.dtype == np.bool_ else rows
    return int.from_bytes(words.tobytes(), "little")


def _meet(codes: Any, condition: Condition) -> Flags:
    return np.asarray(_COMPARISONS[condition.operator](codes, condition.value))

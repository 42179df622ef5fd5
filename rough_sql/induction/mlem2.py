"""Grzymala-Busse's MLEM2: a minimal set of minimal rules that covers an approximation.

A set of rows is the bits of an integer, and a rule is a list of places in `sample.conditions`.
"""

import heapq
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate
from operator import and_, or_

import numpy as np

from rough_sql.induction.model import Condition, Draft
from rough_sql.induction.sample import Flags, Sample, as_set, can_join

_Queue = list[tuple[int, int, int]]
"""A heap of (minus the wanted rows in a block, the block's size, its place)."""


class Mlem2:
    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._blocks = [as_set(words) for words in sample.blocks]
        self._everything = (1 << len(sample)) - 1
        self._queue = [(-b.bit_count(), b.bit_count(), i) for i, b in enumerate(self._blocks)]
        heapq.heapify(self._queue)

    def cover(self, concept: int, goal: Flags, most: int | None = None) -> list[Draft] | None:
        """Rules whose blocks lie within `goal` and fill it, or None if `most` are too few."""
        own, wanted = as_set(self._sample.concept(concept)), as_set(goal)
        outside, queue = self._everything & ~wanted, self._queue.copy()
        rules: list[tuple[list[int], int]] = []
        while wanted and self._best(queue, wanted) is not None:
            rule, reached = self._grow(queue.copy(), wanted, outside)
            block = self._block(rule := self._shortened(rule, outside))
            if block & outside or not block & own:
                row = (reached & -reached).bit_length() - 1
                wanted &= ~(1 << row)
                if not (rule := next(self._through_classes(concept, row, outside), [])):
                    continue
                block = self._block(rule)
            rules.append((rule, block))
            wanted &= ~block
            if most is not None and len(rules) > most:
                return None
        conditions = self._sample.conditions
        return [Draft.of(concept, (conditions[i] for i in rule)) for rule in _needed(rules)]

    def _grow(self, queue: _Queue, wanted: int, outside: int) -> tuple[list[int], int]:
        """Add the condition that keeps the most wanted rows, until no row outside is left."""
        rule: list[int] = []
        chosen: dict[int, list[Condition]] = {}
        block = self._everything
        while (not rule or block & outside) and (place := self._best(queue, wanted)) is not None:
            heapq.heappop(queue)
            condition, narrower = self._sample.conditions[place], block & self._blocks[place]
            alike = chosen.setdefault(condition.attribute, [])
            if (narrower != block or not rule) and can_join(reversed(alike), condition):
                # A later bound is a tighter one, so it takes the place of the earlier.
                alike[:] = [
                    *(old for old in alike if old.operator != condition.operator),
                    condition,
                ]
                rule.append(place)
                block, wanted = narrower, wanted & narrower
        return rule, wanted

    def _best(self, queue: _Queue, wanted: int) -> int | None:
        """Bring the best condition to the front. Counts only fall, so the rest may stay stale."""
        while queue:
            bound, size, place = queue[0]
            count = (self._blocks[place] & wanted).bit_count()
            if not count:
                heapq.heappop(queue)
            elif count == -bound:
                return place
            else:
                heapq.heapreplace(queue, (-count, size, place))
        return None

    def _shortened(self, rule: Sequence[int], outside: int) -> list[int]:
        """Without each condition that the rest can do without. One always stays."""
        blocks = [self._blocks[place] for place in rule]
        after = list(accumulate(reversed(blocks), and_, initial=self._everything))[::-1]
        kept = []
        for place, block, later in zip(rule, blocks, after[1:], strict=True):
            if outside & later:
                kept.append(place)
                outside &= block
        return kept or list(rule[:1])

    def _through_classes(self, concept: int, row: int, outside: int) -> Iterator[list[int]]:
        """Rules for a row on which the greedy choice fails, as missing cells can make it.

        The row is in the approximation because it is in the class of one of the concept's rows,
        so the conditions that both meet are enough.
        """
        sample, codes = self._sample, self._sample.codes
        may_hold_row = ((codes == codes[row]) | (codes < 1) | (codes[row] < 0)).all(axis=1)
        for other in np.flatnonzero(may_hold_row & sample.concept(concept)):
            rule: list[int] = []
            for place in np.flatnonzero(self._met_by(row) & self._met_by(int(other))):
                if can_join((sample.conditions[i] for i in rule), sample.conditions[place]):
                    rule.append(int(place))
            if rule and not self._block(rule) & outside:
                yield self._shortened(rule, outside)

    def _met_by(self, row: int) -> Flags:
        return np.asarray(self._sample.blocks.view(np.uint8)[:, row >> 3] >> (row & 7) & 1 > 0)

    def _block(self, rule: Sequence[int]) -> int:
        return reduce(and_, (self._blocks[place] for place in rule))


def _needed(rules: Sequence[tuple[list[int], int]]) -> Iterator[list[int]]:
    """The rules, but for each whose rows the others cover."""
    after = list(accumulate((block for _, block in reversed(rules)), or_, initial=0))[::-1]
    covered = 0
    for (rule, block), later in zip(rules, after[1:], strict=True):
        if block & ~(covered | later):
            covered |= block
            yield rule

"""Grzymala-Busse's MLEM2: a minimal set of minimal rules that covers an approximation.

A set of rows is the bits of an integer, and a rule is a list of places in `sample.conditions`.
"""

import heapq
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate
from operator import and_, or_

import numpy as np

from rough_sql.tasks.numeric import Flags, Integers
from rough_sql.tasks.rules.mlem2.sample import Sample, as_set, can_join
from rough_sql.tasks.rules.model import Condition, Proposal

_Queue = list[tuple[int, int, int, int]]
"""A heap of blocks, each as minus its count of wanted rows, its size, place and those rows."""
_RULES_PER_ROUND = 50


class Mlem2:
    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._blocks = [as_set(words) for words in sample.blocks]
        self._sizes = [block.bit_count() for block in self._blocks]
        self._everything = (1 << len(sample)) - 1

    def cover(self, concept: int, goal: Flags, most: int | None = None) -> list[Proposal] | None:
        """Rules whose blocks lie within `goal` and fill it, or None if `most` look too few."""
        own, outside = as_set(self._sample.concept(concept)), as_set(~goal)
        rules: list[list[int]] = []
        left = np.flatnonzero(goal)
        while len(left):
            before = len(left)
            left = self._round(rules, left, concept, own, outside)
            to_come = len(left) * _RULES_PER_ROUND // (before - len(left))
            if most is not None and len(rules) + to_come > most:
                return None
        conditions = self._sample.conditions
        return [Proposal.of(concept, (conditions[i] for i in rule)) for rule in self._needed(rules)]

    def _round(
        self, rules: list[list[int]], left: Integers, concept: int, own: int, outside: int
    ) -> Integers:
        """Add some rules, and return the rows that are still left.

        Counting wanted rows is nearly all the work, so it is done on sets of only those.
        """
        parts = dict(self._sample.blocks_among(left))
        queue = sorted((-part.bit_count(), self._sizes[i], i, part) for i, part in parts.items())
        wanted = (1 << len(left)) - 1
        for _ in range(_RULES_PER_ROUND):
            if not _bring_best_forward(queue, wanted):
                return left[:0]
            rule, reached = self._grow(queue.copy(), wanted, outside)
            block = self._block(rule := self._shortened(rule, outside))
            if block & outside or not block & own:
                first = (reached & -reached).bit_length() - 1
                wanted &= ~(1 << first)
                rule = next(self._through_classes(concept, int(left[first]), outside), [])
            if rule:
                rules.append(rule)
                wanted &= ~reduce(and_, (parts[place] for place in rule))
        return left[[i for i, bit in enumerate(reversed(f"{wanted:b}")) if bit == "1"]]

    def _grow(self, queue: _Queue, wanted: int, outside: int) -> tuple[list[int], int]:
        """Add the condition that keeps the most wanted rows, until no row outside is left."""
        rule: list[int] = []
        chosen: dict[int, dict[str, Condition]] = {}
        while (outside or not rule) and _bring_best_forward(queue, wanted):
            _, _, place, part = heapq.heappop(queue)
            condition = self._sample.conditions[place]
            alike = chosen.setdefault(condition.attribute, {})
            fewer = outside & self._blocks[place]
            changes_nothing = rule and fewer == outside and wanted & part == wanted
            if not changes_nothing and can_join(alike.values(), condition):
                alike[condition.operator] = condition
                rule.append(place)
                wanted, outside = wanted & part, fewer
        return rule, wanted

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
            for place, part in sample.blocks_among(np.array([row, other])):
                chosen = (sample.conditions[i] for i in rule)
                if part.bit_count() == 2 and can_join(chosen, sample.conditions[place]):
                    rule.append(place)
            if rule and not self._block(rule) & outside:
                yield self._shortened(rule, outside)

    def _needed(self, rules: Sequence[list[int]]) -> Iterator[list[int]]:
        """The rules, leaving out any whose rows the others cover."""
        blocks = list(map(self._block, rules))
        after = list(accumulate(reversed(blocks), or_, initial=0))[::-1]
        covered = 0
        for rule, block, later in zip(rules, blocks, after[1:], strict=True):
            if block & ~(covered | later):
                covered |= block
                yield rule

    def _block(self, rule: Sequence[int]) -> int:
        return reduce(and_, (self._blocks[place] for place in rule))


def _bring_best_forward(queue: _Queue, wanted: int) -> bool:
    """Put the block with the most wanted rows first, and say whether it has any.

    Counts only fall, so a stale count is an upper bound, and only the first needs updating.
    """
    while queue:
        bound, size, place, part = queue[0]
        count = (part & wanted).bit_count()
        if not count:
            heapq.heappop(queue)
        elif count == -bound:
            return True
        else:
            heapq.heapreplace(queue, (-count, size, place, part))
    return False

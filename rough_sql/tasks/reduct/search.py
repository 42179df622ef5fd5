"""Searching the subsets of the attributes. Samples suggest a subset; exact tests accept it."""

from bisect import bisect_left
from fractions import Fraction
from functools import cached_property
from itertools import count

from rough_sql.core.relations import RELATIONS, Relation
from rough_sql.tasks.reduct.bounds import Bounds
from rough_sql.tasks.reduct.conflicts import Conflicts
from rough_sql.tasks.reduct.positive import PositiveRegion, Subset
from rough_sql.tasks.reduct.witnesses import Witnesses
from rough_sql.wording import counted

_TOLERANCE = RELATIONS["tolerance"]
_BLOCKS = 4
"""Attributes are tested a quarter at a time, so that the tests can share what they find."""


class Search:
    def __init__(self, region: PositiveRegion, epsilon: Fraction) -> None:
        self.region, self.witnesses = region, Witnesses(region)
        self.progress = region.profiles.engine.progress
        self.allowed = int(epsilon * region.positive)
        """The number of positive rows that a reduct may lose."""
        relation = region.relation
        self.is_monotone = (
            self.witnesses.are_proof
            or relation.by_attribute
            or (relation.monotone and region.threshold is not None)
        )
        """Whether dropping an attribute can only make classes larger."""
        self._verdicts = {region.everything: True}
        self._safe: list[Subset] = []
        """Subsets that keep the region, as do all that hold one of them."""
        self._conflicts = None if self.is_monotone or self.allowed else Conflicts(region)
        """Only where a subset must keep every positive row, and witnesses are no proof."""

    def keeps(self, subset: Subset) -> bool:
        """Whether enough of the positive rows stay positive under `subset`."""
        if self._is_known_safe(subset):
            return True
        if subset not in self._verdicts:
            self._verdicts[subset] = self._test(subset)
        return self._verdicts[subset]

    def reduct(self) -> Subset:
        """Take the most useful attributes until they keep the region, then drop the needless."""
        with self.progress.stage("ranking"):
            order = self.witnesses.cover()
        with self.progress.stage("adding"):
            order = self._enough_of(order)
        subset, before = Subset(order), None
        # Unless the relation is monotone, dropping one attribute can make another needless.
        while subset != before:
            before = subset
            with self.progress.stage(f"pruning {counted(len(subset), 'attribute')}"):
                subset = self._pruned([a for a in reversed(order) if a in subset])
        return subset

    def _enough_of(self, cover: list[int]) -> list[int]:
        """A start of the cover, or else of it and the other attributes, that keeps the region."""
        if self.witnesses.are_proof:
            self._safe.append(Subset(cover))
        order = cover + sorted(self.region.everything.difference(cover))
        shortest, longest = (0 if self.allowed else len(cover)), len(cover)
        if not self.keeps(Subset(cover)):
            shortest, longest = longest + 1, len(order)
            self._find_conflicts(Subset(order[:shortest]))
        most_tests, tests = (longest - shortest).bit_length() + 1, count(2)

        def is_enough(length: int) -> bool:
            verdict = self.keeps(Subset(order[:length]))
            self.progress.advance(next(tests) / most_tests)
            return verdict

        length = bisect_left(range(longest), True, lo=shortest, key=is_enough)
        self.progress.advance(1)
        return order[:length]

    def _pruned(self, attributes: list[int]) -> Subset:
        """Drop each attribute in turn, if the others that are left keep the region."""
        subset, tests = Subset(attributes), count(1)
        for block in _blocks(attributes):
            if any(subset - {attribute} not in self._verdicts for attribute in block):
                self._find_conflicts(subset.difference(block))
            for attribute in block:
                if self.keeps(subset - {attribute}):
                    subset -= {attribute}
                self.progress.advance(next(tests) / len(attributes))
        return subset

    def core(self, reduct: Subset) -> Subset:
        """The attributes that the whole table cannot do without, each taken alone."""
        everything, core = self.region.everything, set[int]()
        for first in self.progress.each(range(_BLOCKS)):
            # Neighbouring columns are often alike, so they go in different blocks.
            block = sorted(everything)[first::_BLOCKS]
            if self._conflicts:
                self._find_conflicts(everything.difference(block))
            elif len(everything) > max(2 * len(reduct), _BLOCKS):
                # With so many to spare, one test is likely to clear the whole block.
                self._is_safe(everything.difference(block))
            core.update(a for a in self.progress.each(block) if not self.keeps(everything - {a}))
        return Subset(core)

    def lost(self, subset: Subset) -> int:
        if not self.allowed and (self._verdicts.get(subset) or self._is_known_safe(subset)):
            return 0
        return self.region.loss(subset).lost

    def _test(self, subset: Subset) -> bool:
        region = self.region
        if not self._conflicts or not region.needs_pairs(subset):
            return self._is_safe(subset) or (
                not self.is_monotone and self._is_within(subset, region.relation)
            )
        if not self._conflicts.are_stored_for(subset) and region.surely_lost(subset):
            return False
        conflicts, verdict = self._find_conflicts(subset), None
        if self._is_known_safe(subset):
            return True
        if conflicts and region.relation.data_driven:
            verdict = self._bounds.keeps(subset, conflicts)
        return self._is_within(subset, region.relation) if verdict is None else verdict

    def _is_known_safe(self, subset: Subset) -> bool:
        return self.allowed >= self.region.positive or any(safe <= subset for safe in self._safe)

    def _is_safe(self, subset: Subset) -> bool:
        """Whether `subset` can be shown to keep the region, and so every larger one too."""
        if self._is_known_safe(subset):
            return True
        if self.witnesses.are_proof and not self.allowed:
            is_safe = not self.witnesses.refute(subset)
        elif self.is_monotone or not self.region.needs_pairs(subset):
            failed = (other for other, kept in self._verdicts.items() if not kept)
            is_doomed = self.is_monotone and any(subset <= other for other in failed)
            is_safe = not is_doomed and self._is_within(subset, self.region.relation)
        else:
            is_safe = self._tolerance_may_decide and self._is_within(subset, _TOLERANCE)
        if is_safe:
            self._safe.append(subset)
        return is_safe

    def _find_conflicts(self, subset: Subset) -> str | None:
        """Find a subset's conflicts, which then serve the tests of all that hold it.

        A subset that has none is safe.
        """
        if not self._conflicts or self._is_known_safe(subset):
            return None
        conflicts = self._conflicts.of(subset)
        if conflicts and not self.region.profiles.engine.count(conflicts):
            self._safe.append(subset)
        return conflicts

    def _is_within(self, subset: Subset, relation: Relation) -> bool:
        """Whether `subset` loses no more positive rows than are allowed."""
        region = self.region
        if region.needs_pairs(subset) and region.surely_lost(subset) > self.allowed:
            return False
        return region.loss(subset, relation).lost <= self.allowed

    @cached_property
    def _bounds(self) -> Bounds:
        return Bounds(self.region)

    @cached_property
    def _tolerance_may_decide(self) -> bool:
        """Related rows are always tolerant, so what tolerance keeps, every relation keeps."""
        return self.region.loss(self.region.everything, _TOLERANCE).lost <= self.allowed


def _blocks(attributes: list[int]) -> list[list[int]]:
    size = max(-(-len(attributes) // _BLOCKS), 1)
    return [attributes[start : start + size] for start in range(0, len(attributes), size)]

"""How much a quality shows: the rows that are alone, and what shuffled decisions would earn."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Evidence:
    labelled: int
    positive: int
    alone: int
    """The labelled rows whose class holds no other labelled row. They are always positive."""
    chance_quality: float | None
    """None but for singleton approximations with no alpha, for which it is defined."""

    @property
    def confirmed(self) -> int:
        return self.positive - self.alone

    @property
    def quality(self) -> float:
        return self.positive / self.labelled

    @property
    def counts(self) -> tuple[int, int, int]:
        """The rows that are confirmed, in conflict and alone."""
        return self.confirmed, self.labelled - self.positive, self.alone

    @property
    def counts_by_chance(self) -> tuple[int, int, int]:
        """Those that shuffled decisions would give, where the chance quality is defined."""
        assert self.chance_quality is not None
        return replace(self, positive=round(self.chance_quality * self.labelled)).counts

    @property
    def is_mostly_alone(self) -> bool:
        return 2 * self.alone > self.labelled

    @property
    def is_near_chance(self) -> bool:
        """Whether it closes less than a quarter of the gap from chance to a perfect quality."""
        chance = self.chance_quality
        return chance is not None and 4 * (self.quality - chance) <= 1 - chance

    def summary(self) -> dict[str, float | None]:
        return {
            "quality": self.quality,
            "chance_quality": self.chance_quality,
            "confirmed": self.confirmed,
            "alone": self.alone,
        }


def chance_quality(rows_by_class_size: Mapping[int, int], concept_sizes: Iterable[int]) -> float:
    """The expected quality if the decisions are shuffled and the classes kept.

    A class of m labelled rows is then a draw of m from all n, and lies within a concept of n_d rows
    with probability C(n_d, m) / C(n, m). This is the closed form of the baseline in Düntsch and
    Gediga's randomisation test (1997).

    Of three rows, one is alone, and two are positive in one shuffle out of three:

    >>> round(chance_quality({1: 1, 2: 2}, [2, 1]), 4)
    0.5556
    """
    labelled, largest_class = sum(rows_by_class_size.values()), max(rows_by_class_size)
    expected = [float(rows_by_class_size.get(1, 0))]
    for size, concepts in Counter(concept_sizes).items():
        if size == labelled:
            return 1.0
        probability = size / labelled
        for drawn in range(1, min(size, largest_class)):
            probability *= (size - drawn) / (labelled - drawn)
            # From here on, a double could not hold the terms.
            if probability < 1e-300:
                break
            if rows := rows_by_class_size.get(drawn + 1):
                expected.append(concepts * rows * probability)
    return math.fsum(expected) / labelled

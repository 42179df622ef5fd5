"""Witnesses: a small part of the discernibility matrix, found only as it is needed.

A witness is the set of attributes that tell one positive row from one row of another decision.
A subset meets it by holding one of them. A subset that misses a witness loses that positive row.
"""

import itertools
from collections import defaultdict
from typing import Any

from rough_sql.core.profiles import Profiles
from rough_sql.core.relations import RELATIONS, Relation
from rough_sql.tasks.reduct.positive import PositiveRegion, Subset

_FRESH_ATTEMPTS = 6
"""So many times, the attributes are chosen anew. After that, they are only added to."""
_WORDS_PER_SCAN = 20_000_000
"""The work that one search may take: each sampled profile is compared with all the others."""
_SMALLEST_SAMPLE, _LARGEST_SAMPLE = 16, 1000


def has_matrix(profiles: Profiles, relation: Relation) -> bool:
    """Whether a subset keeps the positive region just when it meets every witness there is."""
    return not profiles.incomplete or (relation.by_attribute and not profiles.has_concept_values)


class Witnesses:
    def __init__(self, region: PositiveRegion) -> None:
        self._region, self._engine = region, region.profiles.engine
        relation = region.relation
        self.are_proof = has_matrix(region.profiles, relation)
        """If not, they only suggest what to try."""
        # What tells two rows apart under tolerance does so under every relation.
        self._relation = relation if relation.by_attribute else RELATIONS["tolerance"]
        self._found: set[Subset] = set()
        words = len(region.profiles.words) * max(region.count, 1)
        self._sample_size = min(max(_WORDS_PER_SCAN // words, _SMALLEST_SAMPLE), _LARGEST_SAMPLE)

    @property
    def shape(self) -> dict[str, Any]:
        """What the templates need to work out an entry of the matrix."""
        words = []
        for fields in self._region.profiles.words:
            tops = sum(1 << field.mask.bit_length() - 1 for field in fields)
            words.append((tops, sum(field.mask for field in fields) - tops))
        return {"marked": self._region.marked, "relation": self._relation, "words": words}

    def refute(self, subset: Subset) -> bool:
        """Whether `subset` misses a witness. If they are proof, every such subset is caught.

        The cheaper searches come first, and what they find is kept for later subsets.
        """
        if any(subset.isdisjoint(witness) for witness in self._found):
            return True
        region = self._region
        with self._engine.scratch():
            if self._collect(subset, region.sure_boundary(subset)):
                return True
            if not region.needs_pairs(subset):
                return False
            if self._collect(subset, None):
                return True
            if not self.are_proof or region.count <= self._sample_size:
                return False
            return self._collect(subset, region.boundary(subset, region.relation))

    def cover(self) -> list[int]:
        """A few attributes that cannot be refuted, the most useful first."""
        chosen: list[int] = []
        for attempt in itertools.count():
            if not self.refute(Subset(chosen)):
                break
            # Choosing anew gives fewer attributes, but on a wide table each new choice would miss
            # new witnesses, without end.
            is_fresh = attempt < _FRESH_ATTEMPTS
            chosen = self._pruned(self._extended([])) if is_fresh else self._extended(chosen)
        return chosen

    def _extended(self, chosen: list[int]) -> list[int]:
        """Add attributes greedily, until every witness found is met."""
        unmet = [witness for witness in self._found if witness.isdisjoint(chosen)]
        while unmet:
            scores: dict[int, int] = defaultdict(int)
            for witness in unmet:
                for attribute in witness:
                    # Integers, so that the order of the witnesses cannot break a tie.
                    scores[attribute] += 10**9 // len(witness)
            chosen.append(min(scores, key=lambda attribute: (-scores[attribute], attribute)))
            unmet = [witness for witness in unmet if chosen[-1] not in witness]
        return chosen

    def _pruned(self, chosen: list[int]) -> list[int]:
        for attribute in chosen[::-1]:
            rest = set(chosen) - {attribute}
            if not any(rest.isdisjoint(witness) for witness in self._found):
                chosen.remove(attribute)
        return chosen

    def _collect(self, subset: Subset, boundary: str | None) -> bool:
        """Look for witnesses that `subset` misses, from a sample of a boundary's positive rows."""
        region = self._region
        sample = self._engine.create(
            "tasks/reduct/sample",
            marked=region.marked,
            boundary=boundary,
            count=self._sample_size,
            seed=len(self._found),
        )
        entries = self._engine.fetch(
            "tasks/reduct/witnesses", sample=sample, masks=region.masks(subset), **self.shape
        )
        fields = region.profiles.fields
        self._found.update(
            Subset(f.attribute for f in fields if entry[f.word] & f.mask) for entry in entries
        )
        return bool(entries)

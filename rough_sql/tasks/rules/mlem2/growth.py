"""Rules grown by information gain, for rows that would need too many exact rules."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rough_sql.tasks.numeric import Flags
from rough_sql.tasks.rules.mlem2.sample import Sample, Words, can_join, packed
from rough_sql.tasks.rules.model import Condition, Proposal

_SIGNIFICANT = 3.0
"""Standard deviations by which a condition must beat keeping as many rows at random."""
_FEWEST_ROWS = 3


def strong_rules(sample: Sample, concept: int, wanted: Flags) -> Iterator[Proposal]:
    """Cover the wanted rows, each rule ending at its last condition that is more than chance."""
    left, others = packed(wanted), packed(~sample.concept(concept))
    while True:
        places: list[int] = []
        length = 0
        for place, deviations in _steps(sample, left, others, [], _FEWEST_ROWS):
            places.append(place)
            length = len(places) if deviations >= _SIGNIFICANT else length
        if not length:
            return
        yield Proposal.of(concept, (sample.conditions[place] for place in places[:length]))
        left = left & ~np.bitwise_and.reduce(sample.blocks[places[:length]])


def purified(proposal: Proposal, matching: Sample) -> Proposal | None:
    """Add conditions until none of the rows that a rule matches is a counter-example."""
    lower = matching.lower(proposal.concept)
    steps = _steps(matching, packed(lower), packed(~lower), proposal.conditions, 1)
    added = [matching.conditions[place] for place, _ in steps]
    if not added or np.logical_and.reduce([~lower, *map(matching.block, added)]).any():
        return None
    return Proposal.of(proposal.concept, [*proposal.conditions, *added])


def _steps(
    sample: Sample, wanted: Words, others: Words, start: Sequence[Condition], fewest: int
) -> Iterator[tuple[int, float]]:
    """Each next condition with the highest gain (Quinlan's FOIL), and its significance."""
    chosen, blocks, places = list(start), sample.blocks, np.arange(len(sample.blocks))
    while (all_bad := int(_count(others))) and (all_good := int(_count(wanted))):
        good, bad = _count(blocks & wanted), _count(blocks & others)
        useful = np.flatnonzero((good >= fewest) & (bad < all_bad))
        good, bad, places = good[useful], bad[useful], places[useful]
        share = all_good / (all_good + all_bad)
        # Rounded, so that the last bit of a logarithm cannot break a tie.
        ranked = np.argsort(-np.round(good * np.log(good / (good + bad) / share), 6), kind="stable")
        best = next((i for i in ranked if can_join(chosen, sample.conditions[places[i]])), None)
        if best is None:
            return
        kept = int(good[best] + bad[best])
        variance = kept * share * (1 - share) * (1 - kept / (all_good + all_bad))
        yield int(places[best]), float((good[best] - kept * share) / variance**0.5)

        chosen.append(sample.conditions[places[best]])
        blocks = blocks[useful]
        wanted, others = wanted & blocks[best], others & blocks[best]
        alive = np.flatnonzero(wanted | others)
        if 2 * len(alive) < len(wanted):
            blocks, wanted, others = blocks.take(alive, axis=1), wanted[alive], others[alive]


def _count(words: Words) -> NDArray[np.int32]:
    return np.asarray(np.bitwise_count(words).sum(axis=-1, dtype=np.int32))

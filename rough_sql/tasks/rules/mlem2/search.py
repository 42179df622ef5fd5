"""Finding rules: samples propose them, and the whole table counts and corrects them."""

import heapq
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from itertools import islice
from operator import and_

import numpy as np

from rough_sql.tasks.rules.mlem2.covering import Mlem2
from rough_sql.tasks.rules.mlem2.examples import Examples
from rough_sql.tasks.rules.mlem2.growth import purified, strong_rules
from rough_sql.tasks.rules.mlem2.sample import Sample, as_set
from rough_sql.tasks.rules.model import APPROXIMATE, CERTAIN, KINDS, POSSIBLE, Proposal, Rule
from rough_sql.tasks.rules.settings import InductionSettings

SMALL_TABLE = 10_000
"""Up to this many distinct rows, MLEM2 sees them all."""
MOST_RULES = 1_000
"""For a larger table, unless --max-rules says otherwise."""
# Rounds of correcting the sample, and the rows that one adds: for each refuted rule, and in all.
_ROUNDS, _COUNTER_EXAMPLES, _UNCOVERED_EXAMPLES = 8, 8, 2_000
# The most that the sample for growing rules may hold.
_GROWTH_ROWS, _GROWTH_CELLS = 100_000, 4_000_000
# How many rules are narrowed into certain ones, and the counter-examples that each sees at once.
_RULES_TO_PURIFY, _ROWS_TO_PURIFY = 100, 1_000


def find_rules(examples: Examples, settings: InductionSettings) -> list[Rule]:
    """Certain rules first, and within a kind the best supported."""
    goals = (CERTAIN, POSSIBLE) if settings.kind in (None, "all") else (str(settings.kind),)
    progress, cells = examples.table.engine.progress, len(examples.table.attributes)
    growth_rows = min(_GROWTH_ROWS, max(SMALL_TABLE, _GROWTH_CELLS // cells))
    sample = cache(lambda: examples.sample(growth_rows))
    is_small = examples.count <= SMALL_TABLE
    most = settings.max_rules or (None if is_small else MOST_RULES)
    with progress.stage("covering"):
        rules = _covering(examples, goals, None if is_small else max(most or 0, MOST_RULES))
    with progress.stage("growing"):
        if rules is None:
            rules = examples.counted(_grown(examples, sample(), boundary_only=False))
            rules += _purified(examples, [r for r in rules if r.support >= settings.min_support])
        elif POSSIBLE in goals and (grown := _grown(examples, sample(), True)):
            # Minimal possible rules say little where an upper approximation is nearly everything.
            rules += [rule for rule in examples.counted(grown) if rule.kind == POSSIBLE]
    rules = [rule for rule in dict.fromkeys(rules) if _is_wanted(rule, settings)]
    if most is not None and len(rules) > most:
        rules = _most_useful(rules, sample(), examples, most)
    return sorted(rules, key=lambda r: (KINDS.index(r.kind), -r.support, r.matched, r.concept))


def _covering(examples: Examples, goals: Sequence[str], most: int | None) -> list[Rule] | None:
    """MLEM2's rules, or None if they are over `most` or the table keeps refuting them."""
    sample = examples.sample(SMALL_TABLE, every_example=most is None)
    progress = examples.table.engine.progress
    for _ in range(_ROUNDS):
        with progress.stage("this round"):
            claims = _claims(sample, progress.each(examples.sizes), goals, most)
        if claims is None:
            return None
        rules = examples.counted(list(claims))
        if most is None:
            return rules
        kinds = {rule: claims[Proposal(rule.concept, rule.conditions)] for rule in rules}
        refuted = {rule: kind for rule, kind in kinds.items() if not _is_at_least(rule.kind, kind)}
        corrections = [examples.uncovered(rules, goals, _UNCOVERED_EXAMPLES)]
        if refuted:
            corrections += examples.matching(
                list(refuted), list(refuted.values()), _COUNTER_EXAMPLES
            )
        new = np.unique(np.concatenate([correction.rows for correction in corrections]), axis=0)
        new = new[~np.isin(new[:, 0], sample.rows[:, 0])]
        if not len(new) and not refuted:
            return rules
        sample = sample.with_rows(np.concatenate([sample.rows, new]))
    return None


def _claims(
    sample: Sample, concepts: Iterable[int], goals: Sequence[str], most: int | None
) -> dict[Proposal, str] | None:
    """MLEM2's rules for a sample, each with the kind that it has there."""
    mlem2, claims = Mlem2(sample), dict[Proposal, str]()
    for concept in concepts:
        lower, upper = sample.lower(concept), sample.upper(concept)
        for kind in goals[:1] if (lower == upper).all() else goals:
            left = None if most is None else most - len(claims)
            proposals = mlem2.cover(concept, lower if kind == CERTAIN else upper, left)
            if proposals is None:
                return None
            for proposal in proposals:
                claims.setdefault(proposal, kind)
    return claims


def _grown(examples: Examples, sample: Sample, boundary_only: bool) -> list[Proposal]:
    proposals: list[Proposal] = []
    for concept, size in examples.table.engine.progress.each(examples.sizes.items()):
        wanted = sample.concept(concept)
        if boundary_only:
            wanted &= ~sample.lower(concept)
        # Half of the rules are shared out evenly, and half by size.
        most = MOST_RULES * (1 / len(examples.sizes) + size / examples.rows) / 2
        proposals += islice(strong_rules(sample, concept, wanted), int(most))
    return proposals


def _purified(examples: Examples, rules: Sequence[Rule]) -> list[Rule]:
    """Certain rules, made by narrowing the strongest others until no counter-example is left."""
    certain: list[Rule] = []
    doubtful = [rule for rule in rules if rule.kind != CERTAIN]
    doubtful = sorted(doubtful, key=lambda rule: -rule.vote)[:_RULES_TO_PURIFY]
    for _ in range(_ROUNDS):
        if not doubtful:
            break
        samples = examples.matching(doubtful, [CERTAIN] * len(doubtful), _ROWS_TO_PURIFY)
        proposals = (
            purified(Proposal(rule.concept, rule.conditions), sample)
            for rule, sample in zip(doubtful, samples, strict=True)
        )
        narrowed = examples.counted(list(filter(None, proposals)))
        certain += [rule for rule in narrowed if rule.kind == CERTAIN]
        doubtful = [rule for rule in narrowed if rule.kind != CERTAIN]
    return certain


def _most_useful(
    rules: Sequence[Rule], sample: Sample, examples: Examples, most: int
) -> list[Rule]:
    """Greedily pick the rules that cover the most new rows, weighted by their lift in confidence.

    Every concept gets a rule before any gets a second.
    """
    block = cache(lambda condition: as_set(sample.block(condition)))
    left = {concept: as_set(sample.concept(concept)) for concept in examples.sizes}

    def entry(place: int) -> tuple[bool, float, int, int]:
        rule = rules[place]
        rows = reduce(and_, map(block, rule.conditions), left[rule.concept]).bit_count()
        prior = examples.sizes[rule.concept] / examples.rows
        lift = max(0, rule.confidence - prior) / (1 - prior) if prior < 1 else 1
        return rule.concept in served, -rows * lift**2, -rule.vote, place

    chosen, served = list[Rule](), set[int]()
    queue = sorted(map(entry, range(len(rules))))
    while len(chosen) < most:
        stale = heapq.heappop(queue)
        if (fresh := entry(stale[-1])) != stale:
            heapq.heappush(queue, fresh)
            continue
        chosen.append(rule := rules[stale[-1]])
        served.add(rule.concept)
        left[rule.concept] &= ~reduce(and_, map(block, rule.conditions))
    return chosen


def _is_wanted(rule: Rule, settings: InductionSettings) -> bool:
    is_of_kind = settings.kind in (None, "all") or _is_at_least(rule.kind, str(settings.kind))
    return is_of_kind and rule.support >= settings.min_support


def _is_at_least(kind: str, other: str) -> bool:
    return kind == CERTAIN or (kind != APPROXIMATE and other != CERTAIN)

"""Choosing how to join, from a sample of the profiles. The choice never changes an answer."""

import heapq
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rough_sql.core.profiles import Field, Group, Profiles, group_fields

BLOCK_SIZE = 63
PATTERN_BITS = 8
"""A group has at most 2^8 patterns."""
_FEWEST_PATTERNS = 32
"""A group may always have this many."""
SAMPLE = 1000
"""Profiles."""
_SCAN_UP_TO = 4000
"""Profiles. Testing all their pairs takes less time than planning a bitmap join."""
_SCAN_FROM_SHARE = 0.2
"""When this share of all pairs is tolerant, there is little for bitmaps to skip."""
_PATTERNS_PER_PARTNER = 4
"""A larger group saves lookups but has more words to build, so it needs enough candidates left."""
_SPARE_CANDIDATES = 0.05
"""Per profile. More attributes are added to the bitmaps until so few false candidates remain."""
_FEW_LEFT = 4
"""Attributes. Adding so few to the bitmaps is cheaper than checking every candidate afterwards."""
_TREE_LEVELS, _BLOCKS_PER_PARTNER = 3, 0.05
"""The tree's usual depth, and the blocks that a profile reaches for each partner that is left."""
_PRIOR_PAIRS = 10
"""The weight of an attribute's prior rate, as a number of sampled pairs."""


@dataclass(frozen=True)
class JoinPlan:
    groups: Sequence[Group]
    """The attributes that the bitmaps cover, most selective first. Empty for a scan."""
    is_exact: bool
    """Whether the join's candidates are tolerant without a further check."""
    rates: Mapping[Field, float]
    """How much knowing each attribute cuts a profile's partners. Empty if nothing was sampled."""
    block_tests_per_pair: float = 0
    """Roughly, for --plan: the tests of a profile against a block that the tree leaves."""

    @property
    def strategy(self) -> str:
        return "bitmap" if self.groups else "scan"


SCAN = JoinPlan([], is_exact=True, rates={})


def plan_join(profiles: Profiles) -> JoinPlan:
    strategy = profiles.engine.options.join
    if strategy == "auto" and profiles.count <= _SCAN_UP_TO:
        return SCAN

    order = _most_selective_first(profiles)
    share, rates = order[-1][1], _rates_when_known(profiles, order)
    if strategy == "scan" or (strategy == "auto" and share >= _SCAN_FROM_SHARE):
        return replace(SCAN, rates=rates)

    # The share of all pairs that may pass: the tolerant ones, a tenth more, and a few to spare.
    enough = 1.1 * share + 2 * _SPARE_CANDIDATES / profiles.count
    used = next(n for n, (_, left) in enumerate(order, start=1) if left <= enough)
    if len(order) - used <= _FEW_LEFT:
        used = len(order)
    limits = {
        field: min(
            max(left * profiles.count * _PATTERNS_PER_PARTNER, _FEWEST_PATTERNS), 2**PATTERN_BITS
        )
        for field, left in order[:used]
    }
    groups = group_fields(limits, most_buckets=2**PATTERN_BITS - 1)
    if len(groups) > (most := profiles.engine.joins_per_query):
        groups, used = groups[:most], sum(map(len, groups[:most]))
    is_folded = any(digit.buckets < digit.field.size for group in groups for digit in group)
    _, left_by_tree = order[sum(map(len, groups[:_TREE_LEVELS])) - 1]
    tests = min(_BLOCKS_PER_PARTNER * left_by_tree, 1 / BLOCK_SIZE)
    return JoinPlan(groups, used == len(order) and not is_folded, rates, tests)


def _rates_when_known(
    profiles: Profiles, order: Sequence[tuple[Field, float]]
) -> dict[Field, float]:
    table = profiles.table
    missing = {column.index: column.missing / table.rows for column in table.attributes}
    rates, before = {}, 1.0
    for field, share in order:
        # Of the pairs that an attribute lets through, some pass only because y misses it.
        # Taking those out of a sampled rate can leave too little, hence the lower limits.
        rate, absent = share / before if before else 1, missing[field.attribute]
        rates[field], before = max((rate - absent) / (1 - absent), rate / 4, 1e-9), share
    return rates


def _most_selective_first(profiles: Profiles) -> list[tuple[Field, float]]:
    """The attributes in greedy order, each with the share of pairs tolerant on those so far.

    Columns are often correlated, so each is judged on the sampled pairs that the ones before it
    left. A set of pairs is one long integer with a bit per pair.
    """
    sample = profiles.sample(every=math.ceil(profiles.count / SAMPLE))
    tolerant = [_tolerant_pairs([row[f.word] & f.mask for row in sample]) for f in profiles.fields]
    # To start with: all pairs, less each profile's pair with itself.
    left = _tolerant_pairs([0] * len(sample)) & ~_tolerant_pairs(range(1, len(sample) + 1))
    everything = left.bit_count()

    # The prior keeps the estimate going once no sampled pair is left. It is the square root of an
    # attribute's own rate, because the pairs that get so far are alike in other ways too.
    priors = [(((pairs & left).bit_count() + 1) / (everything + 1)) ** 0.5 for pairs in tolerant]
    queue = [(prior**2, index) for index, prior in enumerate(priors)]
    heapq.heapify(queue)
    order, share = [], 1.0
    while queue:
        _, index = heapq.heappop(queue)
        kept = left & tolerant[index] if left else 0
        rate = (kept.bit_count() + _PRIOR_PAIRS * priors[index]) / (left.bit_count() + _PRIOR_PAIRS)
        # An attribute seldom gains from those chosen before it, so only the best is judged again.
        if queue and rate > queue[0][0]:
            heapq.heappush(queue, (rate, index))
            continue
        left, share = kept, share * rate
        order.append((profiles.fields[index], share))
    return order


def _tolerant_pairs(codes: Sequence[int]) -> int:
    """A bit for each pair of these cells, set if they are equal or one is missing (code 0)."""
    rows_by_code: dict[int, int] = {0: 0}
    for place, code in enumerate(codes):
        rows_by_code[code] = rows_by_code.get(code, 0) | 1 << place
    width = len(codes) // 8 + 1
    lines = {code: (rows | rows_by_code[0]).to_bytes(width) for code, rows in rows_by_code.items()}
    lines[0] = ((1 << len(codes)) - 1).to_bytes(width)
    return int.from_bytes(b"".join(lines[code] for code in codes))

"""Choosing how to cut the profiles into parts, from a sample. The choice never changes an answer.

A split sends each profile down a branch by one attribute's value, and down both if it has none.
Two tolerant profiles therefore share some part. Where that would copy too many, the profiles are
dealt into blocks, with a part for every two of them.
"""

import itertools
import math
from dataclasses import dataclass, field
from typing import NamedTuple

from rough_sql.core.profiles import Field, Profiles

_SAMPLE_PER_PART, _LARGEST_SAMPLE = 1000, 250_000
"""Profiles. A billion rows still get about a hundred for each part."""
_MOST_DIGITS = 16
"""The values of an attribute that has more share so many digits."""
_MOST_KEPT = 0.9
"""The largest share of its profiles that a split may leave in one branch."""
_LEAST_COPIES = 0.02
"""Added to a split's share of copies, so that an even split can beat a lopsided one with none."""
_MOST_DEPTH = 60
"""Each split on the way to a part takes one bit of `elsewhere`, and the blocks take two more."""
HASH = -1
"""In place of a word: a hash of all the words."""


class Split(NamedTuple):
    """A node of the tree, with the bits that give each profile's digit there. A leaf has none."""

    node: int
    word: int = 0
    shift: int = 0
    mask: int = 0
    digits: int = 1


class Branch(NamedTuple):
    """The profiles with a digit go from a node to a child. A missing cell is the digit 0."""

    node: int
    digit: int
    child: int
    elsewhere: int = 0
    """A bit that is set if they go to an earlier child too."""


@dataclass
class SplitTree:
    """Node 0 is the root. The leaves are the parts."""

    splits: list[Split] = field(default_factory=list)
    branches: list[Branch] = field(default_factory=list)
    leaves: list[int] = field(default_factory=list)
    depth: int = 0

    def add_leaf(self, depth: int) -> int:
        node = self.add_split()
        self.branches.append(Branch(node, 0, node))
        self.leaves.append(node)
        self.depth = max(self.depth, depth)
        return node

    def add_split(self, *bits: int) -> int:
        self.splits.append(Split(len(self.splits), *bits))
        return len(self.splits) - 1


def split_by_hash(parts: int) -> SplitTree:
    """Parts that keep together only the profiles whose values are all equal."""
    tree = SplitTree()
    root = tree.add_split(HASH, 0, -1, parts)
    for digit in range(1, parts + 1):
        tree.branches.append(Branch(root, digit, tree.add_leaf(1)))
    return tree


def split_by_values(profiles: Profiles, most_profiles: int, loads: float) -> SplitTree:
    """Parts of up to `most_profiles`. The whole has `loads` times the pairs that a part should."""
    parts = max(profiles.count / most_profiles, loads)
    every = math.ceil(profiles.count / min(parts * _SAMPLE_PER_PART, _LARGEST_SAMPLE))
    sample = profiles.sample(every)
    by_digit = {f: _rows_by_digit(sample, f) for f in profiles.fields if f.size > 1}
    tree = SplitTree()

    def grow(rows: int, loads: float, depth: int) -> int:
        """`rows` has a bit for each sampled profile in the node."""
        sizes = rows.bit_count() * every / most_profiles
        if max(sizes, loads) <= 1:
            return tree.add_leaf(depth)
        choices = [_Choice.of(f, digits, rows) for f, digits in by_digit.items()]
        best = max((c for c in choices if c.is_worth_it), key=lambda c: c.merit, default=None)
        if best is None or depth == _MOST_DEPTH:
            # A part has two of the blocks, and one of their pairs of blocks.
            blocks = max(2 * sizes, 1 + math.sqrt(2 * loads), 3)
            return _add_blocks(tree, math.ceil(blocks), depth)
        f, digits = best.field, by_digit[best.field]
        node = tree.add_split(f.word, f.shift, f.mask >> f.shift, len(digits) - 1)
        for side, (chosen, share) in enumerate(zip(best.sides, best.shares, strict=True)):
            taken = rows & sum(digits[digit] for digit in (0, *chosen))
            child = grow(taken, loads * share / sum(best.shares), depth + 1)
            tree.branches.append(Branch(node, 0, child, side << depth))
            tree.branches += [Branch(node, digit, child) for digit in chosen]
        return node

    grow((1 << len(sample)) - 1, loads, 0)
    return tree


@dataclass(frozen=True)
class _Choice:
    """An attribute's digits in two sets of about equal weight."""

    field: Field
    sides: tuple[list[int], list[int]]
    shares: tuple[float, float]
    """Of the node's profiles, in each branch."""

    @classmethod
    def of(cls, field: Field, by_digit: list[int], rows: int) -> "_Choice":
        counts = [(rows & with_digit).bit_count() for with_digit in by_digit]
        sides: tuple[list[int], list[int]] = [], []
        totals = [counts[0], counts[0]]
        for digit in sorted(range(1, len(counts)), key=lambda digit: -counts[digit]):
            lighter = totals[1] < totals[0]
            sides[lighter].append(digit)
            totals[lighter] += counts[digit]
        whole = max(sum(counts), 1)
        return cls(field, sides, (totals[0] / whole, totals[1] / whole))

    @property
    def merit(self) -> float:
        """The share of the pairs that it rules out, for each copy that it adds."""
        left, right = self.shares
        return (1 - left**2 - right**2) / (left + right - 1 + _LEAST_COPIES)

    @property
    def is_worth_it(self) -> bool:
        return min(self.shares) > 0 and max(self.shares) <= _MOST_KEPT and self.merit > 0


def _add_blocks(tree: SplitTree, blocks: int, depth: int) -> int:
    """The pairs within a block are in all its parts, and belong to the first."""
    node, placed = tree.add_split(HASH, 0, -1, blocks), set[int]()
    for digits in itertools.combinations(range(1, blocks + 1), 2):
        child = tree.add_leaf(depth + 1)
        for side, digit in enumerate(digits):
            tree.branches.append(Branch(node, digit, child, (digit in placed) << depth + side))
        placed.update(digits)
    return node


def _rows_by_digit(sample: list[tuple[int, ...]], f: Field) -> list[int]:
    """For each digit, one long integer with a bit for each sampled profile that has it."""
    most, mask = min(f.size, _MOST_DIGITS), f.mask
    codes = ((row[f.word] & mask) >> f.shift for row in sample)
    digits = bytes(code and 1 + code % most for code in codes)
    as_bits = (b"0" * digit + b"1" + b"0" * (255 - digit) for digit in range(most + 1))
    return [int(b"0" + digits.translate(table), 2) for table in as_bits]

"""The bitmap join: 63 pairs are tested by one AND, and most blocks are never met.

Profiles are sorted by their patterns and cut into blocks. For each group of attributes, a table
gives the word of a block's profiles that tolerate a pattern. Profiles that start with the same
patterns share that work, through a tree of prefixes.
"""

import math
from collections.abc import Callable, Sequence

from rough_sql.join.plan import PATTERN_BITS
from rough_sql.profiles import Digit, Group, Profiles, patterns

BLOCK_SIZE = 63
MOST_BLOCKS = 2 ** (20 - PATTERN_BITS) - 1
"""DuckDB joins on a key below 2^20 by indexing an array, five times faster than by hashing."""
_LEAST_SHARING = 2
"""A level of the tree pays off while a prefix stands for this many profiles."""
_ROWS_TO_SHARE = 150_000
"""The engine shares out work by rows, so levels are stored until one has this many."""


def path_shifts(groups: Sequence[Group]) -> list[int]:
    """Where each of the first groups' patterns lies in a profile's path, its sort key."""
    depth = min(len(groups), 63 // PATTERN_BITS)
    return [PATTERN_BITS * level for level in reversed(range(depth))]


class BitmapJoin:
    def __init__(self, profiles: Profiles, groups: Sequence[Group], block_size: int) -> None:
        self._profiles = profiles
        self._engine = profiles.engine
        self._groups = groups
        self._block_size = block_size
        self._first_slots: dict[Digit, int] = {}
        self._slots: list[tuple[int, int]] = []
        for digit in (digit for group in groups for digit in group):
            first = self._first_slots[digit] = len(self._slots)
            self._slots += [(first + value, first) for value in range(digit.buckets + 1)]
        self._tree = self._grow_tree()

    def index(self, ys: range) -> Callable[[range], str]:
        """Build the words of some profiles y.

        The function returned makes a table of the pairs x > y that are tolerant on the groups.
        """
        engine, depth, shifts = self._engine, len(self._tree), path_shifts(self._groups)
        shape = {"bits": PATTERN_BITS, "block_size": self._block_size, "span": ys}
        digit_words = engine.create(
            "pairs/digit_words",
            ys=self._profiles.span(ys),
            blocks=math.ceil(len(ys) / self._block_size),
            slots=engine.constants({"slot": "int", "missing_slot": "int"}, self._slots),
            slot_count=len(self._slots),
            first_slots=self._first_slots,
            **shape,
        )
        sizes = [patterns(group) for group in self._groups]
        words = [
            engine.create(
                "pairs/group_words",
                group=group,
                patterns=size,
                digit_words=digit_words,
                first_slots=self._first_slots,
            )
            for group, size in zip(self._groups, sizes, strict=True)
        ]
        words = [engine.lookup(table) for table in words]
        levels = list(zip(map(engine.lookup, self._tree), words, sizes, strict=False))

        def candidates(xs: range) -> str:
            walk = {"xs": xs, "digit_words": engine.spread(digit_words), **shape}
            stored = 2
            started = engine.create("pairs/descend", reached=None, levels=levels[:stored], **walk)
            while stored < depth and engine.count(started) < _ROWS_TO_SHARE:
                level, reached = levels[stored : stored + 1], engine.spread(started)
                engine.replace(started, "pairs/descend", reached=reached, levels=level, **walk)
                stored += 1
            alive = self._profiles.span(xs)
            if len(xs) > _ROWS_TO_SHARE:
                alive = engine.create(
                    "pairs/alive", xs=alive, reached=started, shift=shifts[min(stored, depth) - 1]
                )
            hits = engine.create(
                "pairs/bitmap",
                reached=engine.view(
                    "pairs/descend", reached=engine.spread(started), levels=levels[stored:], **walk
                ),
                xs=engine.lookup(alive),
                prefix_shift=shifts[depth - 1],
                steps=[(place, words[place], sizes[place]) for place in range(depth, len(words))],
                **shape,
            )
            return engine.create("pairs/set_bits", words=hits)

        return candidates

    def _grow_tree(self) -> list[str]:
        tree: list[str] = []
        for level, shift in enumerate(path_shifts(self._groups)):
            prefixes = self._engine.create(
                "pairs/prefixes", profiles=self._profiles.relation, level=level, shift=shift
            )
            if tree and self._engine.count(prefixes) * _LEAST_SHARING > self._profiles.count:
                self._engine.drop(prefixes)
                break
            tree.append(prefixes)
        return tree

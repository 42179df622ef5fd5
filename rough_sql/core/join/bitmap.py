"""The bitmap join: 63 pairs are tested by one AND, and most blocks are never met.

Profiles are sorted by their patterns and cut into blocks. For each group of attributes, a table
gives the word of a block's profiles that tolerate a pattern. A profile's path is its patterns in
the first groups. Profiles whose paths start alike share the work of ANDing those words, through a
tree that has a level for each group and a node for each prefix of a path.
"""

from collections.abc import Callable, Sequence
from functools import partial

from rough_sql.core.join.plan import PATTERN_BITS
from rough_sql.core.profiles import Group, Profiles, patterns

MOST_BLOCKS = 2 ** (20 - PATTERN_BITS) - 1
"""DuckDB joins on a key below 2^20 by indexing an array, five times faster than by hashing."""
_LEAST_SHARING = 2
"""A level of the tree pays off while a prefix stands for this many profiles."""
_FIRST_LEVELS = 2
"""The levels at the top of the tree have so few nodes that one query takes them together."""
_ROWS_TO_SHARE = 150_000
"""The engine divides a table among its threads by rows, and needs this many to keep them busy."""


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
        self._tree = self._grow_tree()
        self._patterns = [
            self._engine.create("core/join/patterns", group=group, size=patterns(group))
            for group in groups
        ]

    def index(self, ys: range) -> Callable[[range], str]:
        """Build the words of some profiles y.

        The function returned makes a table of the pairs x > y that are tolerant on the groups.
        """
        engine = self._engine
        shape = {"bits": PATTERN_BITS, "block_size": self._block_size, "span": ys}
        planes = engine.create(
            "core/join/planes", ys=self._profiles.span(ys), groups=self._groups, **shape
        )
        lookups = []
        for group, table, size in zip(
            self._groups, self._patterns, map(patterns, self._groups), strict=True
        ):
            given = {"planes": planes, "group": group, "patterns": table, "size": size}
            lookups.append((engine.view("core/join/group_words", **given), size))
        return partial(self._candidates, lookups, {"planes": planes, **shape})

    def _candidates(
        self, lookups: Sequence[tuple[str, int]], shape: dict[str, object], span_of_xs: range
    ) -> str:
        """Walk down the tree, then AND in the other groups' words one x at a time.

        `lookups` has each group's words and its number of patterns.
        """
        engine, depth, shifts = self._engine, len(self._tree), path_shifts(self._groups)
        levels = [(tree, *lookups[level]) for level, tree in enumerate(self._tree)]
        steps = [(place, *lookups[place]) for place in range(depth, len(lookups))]
        shape = {"xs": span_of_xs, **shape}
        reached, stored = self._store_levels(levels, shape)
        xs = engine.create(
            "core/join/alive",
            xs=self._profiles.span(span_of_xs),
            groups=self._groups,
            steps=steps,
            # Among many xs, it pays to drop those that reached no block before they are looked up.
            reached=reached if len(span_of_xs) > _ROWS_TO_SHARE else None,
            shift=shifts[stored - 1],
        )
        hits = engine.create(
            "core/join/bitmap",
            **{**shape, "xs": xs},
            reached=engine.view(
                "core/join/descend", reached=reached, levels=levels[stored:], **shape
            ),
            prefix_shift=shifts[depth - 1],
            steps=steps,
        )
        return engine.create("core/join/set_bits", words=hits)

    def _store_levels(
        self, levels: Sequence[tuple[str, str, int]], shape: dict[str, object]
    ) -> tuple[str, int]:
        """A table of the blocks that each prefix reaches, and the number of levels that it covers.

        The last level is the largest, so it is left for the caller to stream, unless the one
        above it has too few rows to share among the threads.
        """
        engine, stored = self._engine, min(len(levels), _FIRST_LEVELS)
        reached = engine.create("core/join/descend", reached=None, levels=levels[:stored], **shape)
        while stored < len(levels):
            if stored == len(levels) - 1 and engine.count(reached) >= _ROWS_TO_SHARE:
                break
            step = {"reached": reached, "levels": [levels[stored]]}
            engine.replace(reached, "core/join/descend", **step, **shape)
            stored += 1
        return reached, stored

    def _grow_tree(self) -> list[str]:
        """The deepest level is made from the profiles, and each other from the one below it."""
        engine, profiles, shifts = self._engine, self._profiles, path_shifts(self._groups)
        [sizes] = engine.fetch("core/join/level_sizes", profiles=profiles.rowset, shifts=shifts)
        depth = max(sum(size * _LEAST_SHARING <= profiles.count for size in sizes), 1)
        tree: list[str] = []
        for shift in reversed(shifts[:depth]):
            source = {"below": tree[0]} if tree else {"profiles": profiles.rowset, "shift": shift}
            tree.insert(0, engine.create("core/join/prefixes", bits=PATTERN_BITS, **source))
        return tree

"""Value frequencies and co-occurrence counts: all that the value probabilities need."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, combinations

from rough_sql.core.profiles import Profiles, group_fields, patterns
from rough_sql.engine import Engine
from rough_sql.engine.shards import WHOLE

_PAIRS_PER_QUERY = 32
"""Pairs of groups."""
_ONE_QUERY_UP_TO = 1000
"""Profiles. With so few, planning an aggregate for each pair of groups is most of the work."""
_SMALL_GROUP, _LARGE_GROUP = 100, 200
"""Patterns. Larger groups mean fewer passes, but more pairs of patterns to take apart."""
_LARGE_GROUPS_FROM = 200_000
"""Profiles."""
COOCCURRENCES = {**dict.fromkeys("aubv", "int"), "together": "bigint"}


def is_wide(rows: int, attributes: int) -> bool:
    """Whether a table has more pairs of attributes than of rows, too many to count them all."""
    return attributes > rows


@dataclass(frozen=True)
class Agreements:
    """Where Eq. 14's sums of agreements come from. Both ways give the same integers."""

    engine: Engine
    rowset: str
    """The co-occurrences or, with `by_rows`, all the table's cells."""
    by_rows: bool = False

    def sums(self, cells: str) -> str:
        """A view of row_id, attribute, code and agreements, for the missing ones among `cells`."""
        if self.by_rows:
            return self.engine.view(
                "mdvt/eq14_agreements_by_rows", cells=cells, table_cells=self.rowset
            )
        return self.engine.view(
            "mdvt/eq14_agreements_by_counts", cells=cells, cooccurrences=self.rowset
        )

    def probabilities(self, cells: str, frequencies: str) -> str:
        """A view of row_id, attribute, code, influence_weight and probability, under MDVT."""
        return self.engine.view(
            "mdvt/eq15_probability",
            cells=cells,
            frequencies=frequencies,
            agreements=self.sums(cells),
        )

    def cooccurrences(self, own_cells: str) -> str:
        """At least those between one row's known cells and its missing attributes."""
        if self.by_rows:
            return self.engine.view(
                "core/counts/of_one_row", own_cells=own_cells, table_cells=self.rowset
            )
        return self.rowset


def saved_agreements(
    engine: Engine, schema: str, rows: int, attributes: Sequence[object]
) -> Agreements:
    """Those of a saved analysis, which holds no co-occurrences if its table is wide."""
    if not is_wide(rows, len(attributes)):
        return Agreements(engine, f"{schema}.coded_cooccurrences")
    cells = engine.view("core/cells", coded=f"{schema}.coded_rows", attributes=attributes)
    return Agreements(engine, cells, by_rows=True)


class Counts:
    """Attributes are counted a group at a time, which reads each profile far fewer times."""

    def __init__(self, profiles: Profiles) -> None:
        self._profiles = profiles
        self._engine = profiles.engine
        self.incomplete = {c.index for c in profiles.table.attributes if c.missing}
        self.is_wide = is_wide(profiles.table.rows, len(profiles.fields))
        most_patterns = _LARGE_GROUP if profiles.count >= _LARGE_GROUPS_FROM else _SMALL_GROUP
        groups = group_fields(dict.fromkeys(profiles.fields, most_patterns))
        *firsts, _ = accumulate(map(patterns, groups), initial=0)
        self.groups = list(zip(groups, firsts, strict=True))
        """Each group, and the number of its first pattern."""

    @cached_property
    def _patterned(self) -> str:
        return self._engine.create(
            "core/counts/patterned", profiles=self._profiles.rowset, groups=self.groups
        )

    @cached_property
    def pattern_counts(self) -> str:
        """pattern, weight"""
        if not self._profiles.shards.is_whole:
            return self._over_shards[0]
        return self._engine.create(
            "core/counts/pattern_counts", patterned=self._patterned, groups=self.groups
        )

    @cached_property
    def digits(self) -> str:
        """pattern, attribute, code, weight"""
        places = self._engine.constants(
            dict.fromkeys(("attribute", "first_pattern", "last_pattern", "stride", "radix"), "int"),
            [
                (d.field.attribute, first, first + patterns(group) - 1, d.stride, d.buckets + 1)
                for group, first in self.groups
                for d in group
            ],
        )
        return self._engine.create(
            "core/counts/digits", pattern_counts=self.pattern_counts, places=places
        )

    @cached_property
    def frequencies(self) -> str:
        """attribute, code, k, frequency"""
        engine = self._engine
        if self.is_wide:
            known_cells = engine.view("core/counts/known_cells", cells=self.cells)
            return engine.create("mdvt/eq13_frequency", known_cells=known_cells)
        return engine.create("mdvt/eq13_frequency", known_cells=self.digits)

    @cached_property
    def cells(self) -> str:
        """row_id, attribute, code: the table in long form. It is stored if the table is wide."""
        table = self._profiles.table
        make = self._engine.create if self.is_wide else self._engine.view
        return make("core/cells", coded=table.coded, attributes=table.attributes)

    @property
    def agreements(self) -> Agreements:
        if self.is_wide:
            return Agreements(self._engine, self.cells, by_rows=True)
        return Agreements(self._engine, self.cooccurrences)

    @cached_property
    def cooccurrences(self) -> str:
        """a, u, b, v, together: the rows with a = u and b = v, for each incomplete attribute b."""
        if not self.incomplete:
            return self._engine.empty(COOCCURRENCES)
        if not self._profiles.shards.is_whole:
            return self._over_shards[1]
        has_missing = [
            any(digit.field.attribute in self.incomplete for digit in group)
            for group, _ in self.groups
        ]
        pairs = [
            (g, h)
            for g, h in combinations(range(len(self.groups)), 2)
            if has_missing[g] or has_missing[h]
        ]
        across_groups = None
        step = _PAIRS_PER_QUERY
        batches: Sequence[list[tuple[int, int]] | None] = [
            pairs[start : start + step] for start in range(0, len(pairs), step)
        ]
        if pairs and self._profiles.count <= _ONE_QUERY_UP_TO:
            batches = [None]
        for done, batch in enumerate(batches, start=1):
            across_groups = self._engine.append(
                across_groups,
                "core/counts/pattern_pairs",
                patterned=self._patterned,
                groups=self.groups,
                pairs=batch,
                digits=self.digits,
            )
            self._engine.progress.advance(done / len(batches))
        cooccurrences = self._engine.create(
            "core/counts/cooccurrences",
            digits=self.digits,
            across_groups=across_groups,
            incomplete=sorted(self.incomplete),
        )
        if across_groups:
            self._engine.drop(across_groups)
        return cooccurrences

    def cell_probabilities(self) -> str:
        """As `Agreements.probabilities`, for the whole table."""
        return self.agreements.probabilities(self.cells, self.frequencies)

    @cached_property
    def _over_shards(self) -> tuple[str, str]:
        """The pattern counts and the co-occurrences, from one pass."""
        engine, one_shard = self._engine, replace(self._profiles, shards=WHOLE)

        def counted(_: int) -> list[str]:
            counts = Counts(one_shard)
            return [counts.pattern_counts, counts.cooccurrences]

        patterns, pairs = engine.map(self._profiles.shards, counted, [WHOLE, WHOLE])
        summed = (
            engine.create("engine/summed", rowset=patterns, key=["pattern"], sums=["weight"]),
            engine.create("engine/summed", rowset=pairs, key=list("aubv"), sums=["together"]),
        )
        engine.drop(patterns, pairs)
        return summed

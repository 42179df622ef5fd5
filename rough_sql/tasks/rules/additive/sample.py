"""The rows that the search sees, and the way from its conditions back to the table's codes."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from sys import float_info

import numpy as np

from rough_sql.table import Table
from rough_sql.table.discretize import cut_between, mdl_cuts
from rough_sql.table.recut import recut
from rough_sql.tasks.rules.additive.conditions import COARSE_CUTS, MOST_LABELS, Coded, Conjunction
from rough_sql.tasks.rules.additive.counting import Subsample
from rough_sql.tasks.rules.model import Condition
from rough_sql.tasks.rules.scales import Scale, cut_by_mdl, open_columns, sampled_numbers, scales

_ROWS_TIMES_DECISIONS = 60_000
"""The search's work for one rule grows with this product."""
_FEWEST_ROWS, _MOST_ROWS = 5_000, 20_000
_MOST_CANDIDATE_CELLS = 40_000_000
"""The candidates take 4 bytes for each row and condition, so a wide table gets fewer rows."""
_FEWEST_WIDE_ROWS = 500


def search_rows(table: Table) -> int:
    """The most rows that the search may see."""
    stored = sum(
        min(column.size, MOST_LABELS) + 1 if not column.is_ordered else 2 * COARSE_CUTS
        for column in table.attributes
    )
    by_time = max(_ROWS_TIMES_DECISIONS // table.require_decision().size, _FEWEST_ROWS)
    return min(by_time, _MOST_ROWS, max(_MOST_CANDIDATE_CELLS // stored, _FEWEST_WIDE_ROWS))


class Sample:
    """A table's rows with a decision, or a seeded draw of them if they are too many.

    Columns are in the order of their names and rows in that of their codes, so that the table's
    own order breaks no tie.
    """

    def __init__(self, table: Table) -> None:
        columns = open_columns(table)
        if by_mdl := cut_by_mdl(table, columns):
            # The table's own cuts were chosen with every decision, held out or not.
            table = recut(table, mdl_cuts(table.engine, sampled_numbers(table, by_mdl), by_mdl))
        self._table = table
        self._open = {column.index for column in columns if column not in by_mdl}
        """The columns that are read as numbers, and may be cut anywhere."""
        self.columns = sorted(table.attributes, key=lambda column: column.name)
        rows = table.engine.fetch(
            "tasks/rules/additive/sample",
            drawn=Subsample(table, search_rows(table)).rowset,
            source=table.source.rowset,
            columns=self.columns,
            as_numbers=self._open,
        )
        row_ids, decisions, *cells = np.array(rows, float).T
        self._values = [np.unique(column[~np.isnan(column)]) for column in cells]
        """For each column, the numbers or table's codes for which the sample's codes stand."""
        codes = np.array(
            [
                np.where(np.isnan(column), 0, np.searchsorted(values, column) + 1)
                for column, values in zip(cells, self._values, strict=True)
            ],
            np.int32,
        )
        order = np.lexsort([*codes, decisions])
        self.coded = Coded(codes, np.array([c.is_ordered for c in self.columns])).take(order)
        self.row_ids = row_ids[order].astype(np.int64)
        concepts = np.arange(1, table.require_decision().size + 1)
        self.counts = np.asarray(concepts[:, None] == decisions[order], float)
        """Decision by row: 1 for the row's own."""

    def on_table(self, conjunctions: Sequence[Conjunction]) -> tuple[Table, list[Conjunction]]:
        """The table with just the columns and cuts that they need, and them on its codes."""
        known = scales(self._table) if self._open else {}
        valued = [self._valued(conjunction, known) for conjunction in conjunctions]
        conditions = [condition for conjunction in valued for condition in conjunction]
        cuts: dict[int, set[float]] = {}
        for index, operator, value in (c for c in conditions if c.has_value):
            if index in self._open:
                ends = {float(value), float(value) - 1} if operator == "=" else {float(value)}
                cuts[index] = cuts.get(index, set()) | ends
        used = {condition.attribute for condition in conditions}
        # An empty list of cuts tells `recut` that the old codes are of no use.
        columns = [replace(c, cuts=()) if c.index in cuts else c for c in self.columns]
        table = replace(self._table, attributes=tuple(c for c in columns if c.index in used))
        ascending = {index: tuple(sorted(at)) for index, at in cuts.items()}

        def coded(condition: Condition) -> Condition:
            if not condition.has_value or condition.attribute not in cuts:
                return condition
            code = bisect_left(ascending[condition.attribute], condition.value) + 1
            return condition._replace(value=code)

        return recut(table, ascending), [tuple(map(coded, each)) for each in valued]

    def _valued(self, conjunction: Conjunction, known: dict[int, Scale]) -> Conjunction:
        """With the table's indexes, and with numbers or the table's codes as values."""
        valued: list[Condition] = []
        for place in sorted({condition.attribute for condition in conjunction}):
            index = self.columns[place].index
            tests = [self._with_value(c) for c in sorted(conjunction) if c.attribute == place]
            valued += _on_steps(tests, known[index]) if index in self._open else tests
        return tuple(valued)

    def _with_value(self, condition: Condition) -> Condition:
        column, values = self.columns[condition.attribute], self._values[condition.attribute]
        if not condition.has_value:
            return Condition(column.index, condition.operator)
        value, *above = values[int(condition.value) - 1 :][:2].tolist()
        if column.index not in self._open:
            return Condition(column.index, condition.operator, int(value))
        cut = max(cut_between(column, value, above[0]), -float_info.max)
        return Condition(column.index, condition.operator, cut)


def _on_steps(tests: list[Condition], scale: Scale) -> list[Condition]:
    """Tests of a column of integers or days, with whole bounds, or `=` if they leave one value."""
    step = scale.step
    if not step or not tests[0].has_value:
        return tests
    tests = [c._replace(value=float(c.value) // step * step) for c in tests]
    bounds = {c.operator: float(c.value) for c in tests}
    # Only the start of a count or a rating, and the top of a flag, are ends for new rows too.
    lowest = scale.lowest if scale.lowest in (0, 1) else -math.inf
    highest = scale.highest if (scale.lowest, scale.highest) == (0, 1) else math.inf
    first, last = bounds.get(">", lowest - step) + step, bounds.get("<=", highest)
    return [Condition(tests[0].attribute, "=", last)] if first == last else tests

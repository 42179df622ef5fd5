"""Counting a table's cells in a baseline's bins. The counts of its parts add up to its own."""

from collections import Counter
from collections.abc import Mapping

from rough_sql.table.batch import AS_NUMBERS
from rough_sql.table.drift.baseline import RARE_GROUPS, ColumnBaseline
from rough_sql.table.model import Column, Table

Counts = dict[str, tuple[int, ...]]
"""The cells in each bin, by the column's name in the baseline."""


def count_bins(
    table: Table, columns: Mapping[Column, ColumnBaseline], *, is_batch: bool = True
) -> Counts:
    """Each column says how the table's cells are read. One with labels must be an attribute."""
    engine, source, found = table.engine, table.source, []
    if coded := {c: saved for c, saved in columns.items() if saved.common is not None}:
        common = [
            (column.index, code, place)
            for column, saved in coded.items()
            for place, code in enumerate(saved.common or ())
        ]
        found += engine.fetch_each(
            source.shards,
            "table/drift/label_counts",
            coded=table.coded_with_kinds,
            # A batch's last code is for its unseen cells.
            sizes={column.index: column.size - is_batch for column in coded},
            common=engine.constants({"attribute": "int", "code": "int", "place": "int"}, common),
            groups=RARE_GROUPS,
        )
    if others := [column for column in columns if column not in coded]:
        styles = {c.index: AS_NUMBERS for c in others if c.type != source.columns[c.index].type}
        found += engine.fetch_each(
            source.shards,
            "table/drift/cell_counts",
            source=engine.view(
                "table/batch_text", source=source.rowset, columns=others, styles=styles
            ),
            columns=others,
            bounds={column.index: columns[column].bounds for column in others},
            tokens=table.tokens,
        )
    cells = Counter[tuple[int, int]]()
    for index, bin, weight in found:
        cells[index, bin] += weight
    return {
        saved.name: tuple(cells[column.index, bin] for bin in range(saved.bins))
        for column, saved in columns.items()
    }

"""Counting the cells that a method's candidates fill."""

from rough_sql.table import Table
from rough_sql.tasks.impute.filled import FilledTable
from rough_sql.tasks.impute.result import ColumnFill, Imputation
from rough_sql.wording import counted

_DEGREE_UNITS = 1e9
"""tally.sql sums degrees as whole billionths, so that every run gives the same sum."""


def compute_imputation(
    table: Table, method: str, candidates: str, min_confidence: float, *, is_batch: bool
) -> Imputation:
    engine = table.engine
    numbers = engine.create(
        "tasks/impute/numbers", distinct_values=table.distinct_values, candidates=candidates
    )
    tally = engine.fetch("tasks/impute/tally", candidates=candidates, least=min_confidence)
    filled = {index: (count, int(units) / _DEGREE_UNITS / count) for index, count, units in tally}
    missing = {column.index: column.missing for column in table.attributes}
    missing |= {column.index: table.rows for column in table.empty}
    columns = []
    for index, holes in sorted(missing.items()):
        count, mean_degree = filled.get(index, (0, None))
        name = table.source.columns[index].name
        columns.append(ColumnFill(name, holes, count, holes - count, mean_degree))
    notices = list(table.notices)
    if table.decision and method == "rough":
        notices.append(
            f"The rough method takes donors from a row's own {table.decision.name!r}, so the fills "
            "give it away. A model of it will score too well on this table: for that, use the "
            "ensemble, or name the column in --ignore."
        )
    if table.decision and table.decision.missing:
        notices.append(
            f"The decision {table.decision.name!r} is never filled, and has "
            f"{counted(table.decision.missing, 'missing cell')}. To fill it, drop --decision."
        )
    output = FilledTable(table, candidates, numbers, min_confidence, sorted(filled), is_batch)
    return Imputation(method, min_confidence, columns, notices, output)

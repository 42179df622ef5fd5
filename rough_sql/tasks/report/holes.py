"""Which columns go missing together."""

import numpy as np

from rough_sql.table import Table
from rough_sql.tasks.rules.additive.conditions import Integers

_MOST_COLUMNS = 12
"""Only the emptiest are compared, so there are at most 4,096 patterns."""
_LEAST_CORRELATION, _FEWEST_ROWS = 0.7, 10


def missing_together(table: Table) -> list[tuple[list[str], int]]:
    """Groups of attributes whose holes coincide, each with the rows that lack them all."""
    holed = [c for c in table.attributes if _FEWEST_ROWS <= c.missing <= table.rows - _FEWEST_ROWS]
    columns = sorted(holed, key=lambda column: -column.missing)[:_MOST_COLUMNS]
    if len(columns) < 2:
        return []
    patterns: Integers = np.array(
        table.engine.fetch("tasks/report/holes", coded=table.coded, columns=columns)
    )
    rows, is_missing = patterns[:, 0], patterns[:, 1:].T
    covariance = np.cov(is_missing, fweights=rows)
    spread = np.sqrt(covariance.diagonal())
    are_alike = (covariance / np.outer(spread, spread)).round(9) >= _LEAST_CORRELATION
    groups: list[list[int]] = []
    for place in range(len(columns)):
        if group := next((each for each in groups if are_alike[place, each].all()), None):
            group.append(place)
        else:
            groups.append([place])
    return [
        ([columns[place].name for place in group], int(rows @ is_missing[group].all(axis=0)))
        for group in groups
        if len(group) > 1
    ]

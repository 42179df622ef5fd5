"""What an imputation method is: a function from a table to its candidates."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rough_sql.engine.chunks import row_chunks
from rough_sql.table import Table

CANDIDATE_COLUMNS = {
    "row_id": "bigint",
    "attribute": "int",
    "code": "int",
    "number": "double",
    "degree": "double",
    "chosen": "boolean",
    "basis": "string",
}
"""One row per missing cell and candidate value, of which at most one is chosen.

`attribute` is the column's index. `number` is null unless the column is discretised; then it is
the observed number (or time, as `magnitude` reads it) that stands for the interval `code`.
"""

_MOST_RANGE_BYTES = 500_000_000


@dataclass(frozen=True)
class Request:
    audit: bool = False
    """Whether the candidates that are not chosen are wanted too."""
    seed: int = 0
    uniform: bool = False
    """For the rough method: whether a rough cell's candidates all have the same degree."""
    leave_rough: bool = False


Method = Callable[[Table, Request], str]
"""Returns a stored table of CANDIDATE_COLUMNS."""


def row_ranges(table: Table, bytes_per_row: float) -> Iterator[dict[str, int]]:
    """The table's rows as ranges from `first` to `last`, each small enough to work on at once."""
    budget = min(table.engine.memory // 4, _MOST_RANGE_BYTES)
    step = max(int(budget / max(bytes_per_row, 1)), 100)
    for rows in row_chunks(table.rows, step):
        yield {"first": rows[0], "last": rows[-1]}

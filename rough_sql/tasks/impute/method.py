"""What an imputation method is: a function from a table to its candidates."""

from collections.abc import Callable
from dataclasses import dataclass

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

"""What an imputation method is: a function from a table to its candidates."""

from collections.abc import Callable
from typing import Annotated, Literal

from rough_sql.settings import Settings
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


class FillSettings(Settings):
    """What a method is told, besides the table."""

    weights: Annotated[
        Literal["probabilistic", "uniform"],
        "The degrees of rough candidates: probabilistic or uniform.",
    ] = "probabilistic"
    leave_rough: Annotated[bool, "Fill only where the donors are unanimous."] = False
    use_decision: Annotated[
        bool, "Let the ensemble predict from the decision. The fills then give it away."
    ] = False
    seed: Annotated[int, "Seeds the ensemble's sample and search."] = 0
    audit: bool = True
    """Whether the candidates that are not chosen are kept too. It is slower on a large table."""


Method = Callable[[Table, FillSettings], str]
"""Returns a stored table of CANDIDATE_COLUMNS."""

"""What an imputation method is: a function from a table to its candidates."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal

from rough_sql.settings import Count, Settings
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
the number (or time, as `magnitude` reads it) that stands for the interval `code`.
"""
DEGREE_UNITS = 10**9
"""Queries sum degrees as whole billionths, so that every run gives the same sum."""
SECOND = 1e6
"""Times are counted in microseconds, and their errors are reported in seconds."""


class FillSettings(Settings):
    """What a method is told, besides the table."""

    weights: Annotated[
        Literal["probabilistic", "uniform"],
        "The degrees of rough candidates: probabilistic or uniform.",
    ] = "probabilistic"
    leave_rough: Annotated[bool, "Fill only where the donors are unanimous."] = False
    use_decision: Annotated[
        bool, "Let the ensemble or mdvt use the decision. The fills then give it away."
    ] = False
    draws: Annotated[
        Count | None, "Multiple imputation: write the table this many times, with random fills."
    ] = None
    seed: Annotated[int, "Seeds the ensemble's sample, search and draws."] = 0
    audit: bool = True
    """Whether the candidates that are not chosen are kept too. It is slower on a large table."""


@dataclass(frozen=True)
class HeldOut:
    """How a column's fills score on known cells that the models did not see."""

    measure: Literal["accuracy", "mean error", "rms error"]
    model: float
    typical: float
    """The score of the column's mode or median."""
    cells: int
    is_fallback: bool
    """Whether the mode or median is filled in, because the model did not beat it."""


@dataclass(frozen=True)
class Fills:
    candidates: Sequence[str]
    """Rowsets of CANDIDATE_COLUMNS: one, or one for each draw."""
    held_out: Mapping[int, HeldOut] = field(default_factory=dict)
    """By the column's index."""
    decimals: Mapping[int, int] = field(default_factory=dict)
    """The precision of each column that may get a number which was never observed."""
    formulas: Collection[int] = ()
    """The columns that do so because they follow a formula."""
    audited: "Callable[[], Fills] | None" = None
    """Finds every candidate, if an audit was asked for but `candidates` has only the chosen."""


Method = Callable[[Table, Collection[int], FillSettings], Fills]
"""Finds candidates for at least the columns with these indexes."""

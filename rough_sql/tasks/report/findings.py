"""What a report says of a table. No part grows with the rows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rough_sql.tasks.analyze import Analysis
from rough_sql.tasks.explain.context import Context
from rough_sql.tasks.explain.neighbourhood import ComparedRow
from rough_sql.wording import percent

if TYPE_CHECKING:
    from rough_sql.tasks.reduct import Reduct


@dataclass(repr=False, eq=False)
class Findings:
    analysis: Analysis
    reduct: "Reduct | None"
    context: Context
    information: dict[str, float]
    """For each attribute, the share of the decision's entropy that it removes."""
    curve: list[tuple[float, float]]
    """(ln threshold, quality) at some of the quality curve's steps."""
    conflicts: list[tuple[ComparedRow, ComparedRow]]
    """A few boundary rows, each with the row that conflicts with it most strongly."""
    alone: int
    """The number of rows whose class holds no other row."""

    @property
    def verdict(self) -> str:
        quality, decision = self.analysis.quality, f"“{self.context.decision}”"
        if quality == 1:
            return f"The attributes settle {decision} for every row."
        if quality == 0:
            return f"The attributes do not settle {decision} for any row."
        return f"The attributes settle {decision} for {percent(quality)} of rows."

"""What a report says of a table. No part grows with the rows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rough_sql.tasks.analyze import Analysis
from rough_sql.tasks.explain.context import Context
from rough_sql.tasks.explain.neighbourhood import ComparedRow
from rough_sql.tasks.impute.together import MissingTogether
from rough_sql.tasks.report.forecast import Forecast
from rough_sql.wording import counted, percent

if TYPE_CHECKING:
    from rough_sql.tasks.reduct import Reduct


@dataclass(repr=False, eq=False)
class Findings:
    analysis: Analysis
    reduct: "Reduct | None"
    context: Context
    forecast: Forecast | None
    """None if the decision has too many values for rules."""
    information: dict[str, float]
    """For each attribute, the share of the decision's entropy that it removes in this table."""
    curve: list[tuple[float, float, float]]
    """(ln threshold, quality, share of the rows alone) at some of the quality curve's steps."""
    conflicts: list[tuple[ComparedRow, ComparedRow]]
    """A few boundary rows, each with the row that conflicts with it most strongly."""
    missing_together: list[MissingTogether]

    @property
    def verdict(self) -> str:
        return f"{self.predictability} {self.consistency}"

    @property
    def has_predictors(self) -> bool:
        return bool(self.forecast and self.forecast.predictors.predictors)

    @property
    def predictability(self) -> str:
        if self.forecast:
            return self.forecast.predictors.verdict
        return f"“{self.context.decision}” has too many values to test how predictable it is."

    @property
    def consistency(self) -> str:
        evidence = self.analysis.evidence
        chance = evidence.chance_quality or 0
        return (
            f"Of {counted(evidence.labelled, 'row')}, look-alikes confirm {evidence.confirmed:,} "
            f"and contradict {evidence.labelled - evidence.positive:,}, and {evidence.alone:,} "
            f"{'is' if evidence.alone == 1 else 'are'} alone. The quality is "
            f"{percent(evidence.quality)}, and would be {percent(chance)} by chance."
        )

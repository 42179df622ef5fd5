"""What `predictors` returns."""

from dataclasses import dataclass
from typing import Any, Literal

from rough_sql.display import Block, Displayed, Grid, Lines, Note, Notices
from rough_sql.wording import counted, part_of, percent

Strength = Literal["none", "weak", "partial", "strong", "full"]

WEAK_BELOW, _STRONG_FROM = 0.2, 0.6
"""Shares of the uncertainty that are explained."""
_FULL_ERRORS = 0.01
"""A fully predictable decision keeps at most this share of the errors of guessing."""
_ADVERBS = {"weak": "only weakly", "partial": "partly", "strong": "strongly", "full": "fully"}


@dataclass(frozen=True, repr=False, eq=False)
class Predictors(Displayed):
    source: str
    decision: str
    rows: int
    """Those that have a decision."""
    held_out_rows: int
    attributes: list[str]
    contributions: dict[str, float]
    """For each predictor, strongest first: how much of `explained` the others cannot replace."""
    accuracy: float
    majority_accuracy: float
    explained: float
    """The share of the log loss of guessing that the predictors remove on held-out rows."""
    notices: list[str]

    @property
    def predictors(self) -> list[str]:
        return list(self.contributions)

    @property
    def strength(self) -> Strength:
        if not self.contributions:
            return "none"
        if self.explained < _STRONG_FROM:
            return "weak" if self.explained < WEAK_BELOW else "partial"
        is_full = 1 - self.accuracy <= _FULL_ERRORS * (1 - self.majority_accuracy)
        return "full" if is_full else "strong"

    @property
    def verdict(self) -> str:
        if self.majority_accuracy == 1:
            return f"“{self.decision}” has only one value, so there is nothing to predict."
        if self.strength == "none":
            return f"Nothing was found that predicts “{self.decision}” better than guessing."
        return (
            f"“{self.decision}” is {_ADVERBS[self.strength]} predictable: "
            f"{percent(self.accuracy)} right on held-out rows, "
            f"against {percent(self.majority_accuracy)} by guessing."
        )

    @property
    def finding(self) -> str:
        if not self.contributions:
            return (
                "No column helps on held-out rows by more than chance would. "
                "More rows may show a weak pattern."
            )
        attributes = part_of(len(self.contributions), len(self.attributes), "attribute")
        return (
            f"With {attributes}, "
            f"rules remove {percent(self.explained)} of the uncertainty about “{self.decision}”."
        )

    def summary(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "decision": self.decision,
            "attributes": self.attributes,
            "predictors": self.predictors,
            "contributions": self.contributions,
            "accuracy": self.accuracy,
            "majority_accuracy": self.majority_accuracy,
            "explained": self.explained,
            "strength": self.strength,
            "held_out_rows": self.held_out_rows,
            "verdict": self.verdict,
            "notices": self.notices,
        }

    def blocks(self) -> list[Block]:
        shape = f"{counted(self.rows, 'row')}, {counted(len(self.attributes), 'attribute')}"
        blocks: list[Block] = [Lines(f"{self.source}: {shape}"), Lines(self.verdict, self.finding)]
        if self.contributions:
            blocks += [
                Grid(["predictor", "contribution"], list(self.contributions.items())),
                Note(
                    "A contribution is the share of the uncertainty (log loss) that returns "
                    "without that column. Guessing always names the commonest decision. The "
                    f"figures are from {counted(self.held_out_rows, 'row')}, each held out in turn."
                ),
            ]
        return [*blocks, Notices(self.notices)]

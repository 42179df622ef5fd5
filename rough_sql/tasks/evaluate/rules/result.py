"""The rules' cross-validated scores."""

from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

from rough_sql.display import Block, Displayed, Grid, Lines, Notices
from rough_sql.tasks.rules.folds import Outcomes
from rough_sql.tasks.rules.model import MATCHES, Method
from rough_sql.wording import counted


@dataclass(frozen=True)
class Fold:
    rules: int
    outcomes: Outcomes


@dataclass(frozen=True, repr=False)
class RuleScores(Displayed):
    method: Method
    folds: tuple[Fold, ...]
    hide: float
    seed: int
    notices: tuple[str, ...]

    @property
    def accuracy(self) -> float:
        """The share of rows that were predicted rightly while they were held out."""
        return self._total.accuracy

    def summary(self) -> dict[str, Any]:
        rows, right = self._total.rows, self._total.right
        accuracies = [fold.outcomes.accuracy for fold in self.folds]
        return {
            "rows": rows.total(),
            "method": self.method,
            "folds": len(self.folds),
            "hide": self.hide,
            "seed": self.seed,
            "accuracy": self.accuracy,
            "std": stdev(accuracies),
            "fold_accuracies": accuracies,
            "baseline": self._total.majority_accuracy,
            "rules": fmean(fold.rules for fold in self.folds),
            "matches": [
                {"match": match, "rows": rows[match], "accuracy": right[match] / rows[match]}
                for match in MATCHES
                if rows[match]
            ],
            "notices": list(self.notices),
        }

    def blocks(self) -> list[Block]:
        summary = self.summary()
        hidden = f", with {self.hide:.0%} of the cells hidden" if self.hide else ""
        rows = counted(summary["rows"], "row")
        matches = [list(line.values()) for line in summary["matches"]]
        return [
            Lines(
                f"{len(self.folds)}-fold cross-validation on {rows}{hidden}.",
                f"Accuracy {self.accuracy:.3f} (standard deviation {summary['std']:.3f}), "
                f"with {counted(round(summary['rules']), 'rule')} on average.",
                f"Always predicting the commonest decision scores {summary['baseline']:.3f}.",
            ),
            Grid(["match", "rows", "accuracy"], matches),
            Notices(self.notices),
        ]

    @property
    def _total(self) -> Outcomes:
        return sum((fold.outcomes for fold in self.folds), Outcomes())

"""The rules' cross-validated scores."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

from rough_sql.display import Block, Displayed, Grid, Lines, Notices
from rough_sql.tasks.rules.mlem2.voting import MATCHES
from rough_sql.wording import counted


@dataclass(frozen=True)
class Fold:
    rules: int
    rows: Counter[str]
    """The held-out rows, by how they matched."""
    right: Counter[str]
    commonest: int
    """The held-out rows that have the training rows' commonest decision."""


@dataclass(frozen=True, repr=False)
class RuleScores(Displayed):
    folds: tuple[Fold, ...]
    hide: float
    seed: int
    notices: tuple[str, ...]

    @property
    def accuracy(self) -> float:
        """The share of rows that were predicted rightly while they were held out."""
        return sum(fold.right.total() for fold in self.folds) / self._rows

    def summary(self) -> dict[str, Any]:
        rows = sum((fold.rows for fold in self.folds), Counter[str]())
        right = sum((fold.right for fold in self.folds), Counter[str]())
        accuracies = [fold.right.total() / fold.rows.total() for fold in self.folds]
        return {
            "rows": self._rows,
            "folds": len(self.folds),
            "hide": self.hide,
            "seed": self.seed,
            "accuracy": self.accuracy,
            "std": stdev(accuracies),
            "fold_accuracies": accuracies,
            "baseline": sum(fold.commonest for fold in self.folds) / self._rows,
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
        matches = [list(line.values()) for line in summary["matches"]]
        return [
            Lines(
                f"{len(self.folds)}-fold cross-validation on {counted(self._rows, 'row')}{hidden}.",
                f"Accuracy {self.accuracy:.3f} (standard deviation {summary['std']:.3f}), "
                f"with {summary['rules']:,.0f} rules on average.",
                f"Always predicting the commonest decision scores {summary['baseline']:.3f}.",
            ),
            Grid(["match", "rows", "accuracy"], matches),
            Notices(self.notices),
        ]

    @property
    def _rows(self) -> int:
        return sum(fold.rows.total() for fold in self.folds)

"""The imputers' scores."""

from dataclasses import asdict, dataclass
from typing import Any

from rough_sql.display import Block, Displayed, Grid, Notices
from rough_sql.wording import counted


@dataclass(frozen=True)
class ColumnScore:
    name: str
    hidden: int
    accuracy: float | None
    """The share of hidden cells filled with their value; if continuous, in their interval."""
    mean_error: float | None
    """For a continuous column, the mean absolute error. Times are in seconds."""


@dataclass(frozen=True)
class Score:
    """One method at one rate, over all repeats."""

    method: str
    rate: float
    hidden: int
    accuracy: float | None
    calibration_error: float | None
    """The mean gap between degree and accuracy, over ten bands of degree."""
    columns: list[ColumnScore]


@dataclass(frozen=True, repr=False)
class ImputerScores(Displayed):
    rows: int
    repeats: int
    seed: int
    scores: list[Score]
    notices: list[str]

    def summary(self) -> dict[str, Any]:
        return asdict(self)

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        for rate in dict.fromkeys(score.rate for score in self.scores):
            scores = [score for score in self.scores if score.rate == rate]
            methods = [score.method for score in scores]
            columns = list(zip(*(score.columns for score in scores), strict=True))
            accuracies = [[same[0].name, *(c.accuracy for c in same)] for same in columns]
            totals = [
                ["(all columns)", *(score.accuracy for score in scores)],
                ["(calibration error)", *(score.calibration_error for score in scores)],
            ]
            errors = [
                [same[0].name, *(c.mean_error for c in same)]
                for same in columns
                if same[0].mean_error is not None
            ]
            cells, repeats = counted(scores[0].hidden, "cell"), counted(self.repeats, "repeat")
            blocks += [
                f"{100 * rate:g}% hidden: {cells} in {repeats}",
                Grid(["accuracy", *methods], accuracies, footer=totals),
                *([Grid(["mean error", *methods], errors)] if errors else []),
            ]
        return [*blocks, Notices(self.notices)]

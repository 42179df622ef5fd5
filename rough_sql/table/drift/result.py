"""What has moved in a batch, for people, for programs and for the gate."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from rough_sql.display import Block, Displayed, Lines
from rough_sql.errors import InputError
from rough_sql.table.drift.distance import stray_share
from rough_sql.wording import counted, listed, percent

_MOST_CHANGES_TOLD, _MOST_COLUMNS_TOLD = 2, 10
_BLUNT = 0.1
"""Where chance explains a larger change than this in any column, the reader is told."""
_NO_BASELINE = "the model is from a release that did not record its table's shares. Fit it again."
_ADVICE = (
    "Check the source of each column that moved. If the change is real, fit the model again; "
    "if it is expected, name the column in --drift-ignore."
)


@dataclass(frozen=True)
class Shares:
    """Of all a column's cells, in the fitted table and in the batch."""

    fitted: float
    batch: float


@dataclass(frozen=True)
class ColumnDrift:
    name: str
    drift: float
    """`distance`, less what the sizes of the batch and of the fitted table explain."""
    distance: float
    """The total variation distance: the share of cells that would have to change their bin."""
    has_moved: bool
    """Whether it is worth reporting where there is no gate."""
    compared: Literal["labels", "numbers", "holes"]
    missing: Shares
    unseen: Shares
    out_of_range: Shares | None
    shares: Mapping[str, Shares]
    """Of each bin that has a cell in either table."""
    changes: Sequence[str]
    """The bins that make up the drift, with the largest part first."""

    def __str__(self) -> str:
        changes = (
            f"{percent(self.shares[bin].batch)} of its cells are {bin}, "
            f"against {percent(self.shares[bin].fitted)} in the fitted table"
            for bin in self.changes[:_MOST_CHANGES_TOLD]
        )
        return f"Column {self.name!r} has drifted by {self.drift:.2g}: {'; '.join(changes)}."


@dataclass(frozen=True, repr=False)
class Drift(Displayed):
    rows: int
    fitted_rows: int | None
    """None for a model that has no baseline."""
    columns: Sequence[ColumnDrift] = ()
    """With the largest drift first."""
    absent: Sequence[str] = ()
    """The fitted columns that the model does not need, and the batch does not have."""

    @property
    def why_not_judged(self) -> str | None:
        if self.fitted_rows is None:
            return _NO_BASELINE
        if not self.rows:
            return "the batch has no rows."
        if stray_share(self.rows, self.fitted_rows) >= 1:
            sizes = f"{counted(self.rows, 'row')} against {self.fitted_rows:,} fitted"
            return f"with {sizes}, chance explains any change."
        return None if self.columns else "no column is left to compare."

    @property
    def largest(self) -> float | None:
        """The drift of the column that has most. None if it cannot be judged."""
        return None if self.why_not_judged else self.columns[0].drift

    @property
    def moved(self) -> list[ColumnDrift]:
        return [column for column in self.columns if column.has_moved]

    def failed_gates(self, max_drift: float | None) -> list[str]:
        """A message for each column that has drifted by more."""
        if max_drift is None:
            return []
        if self.fitted_rows is None:
            raise InputError(f"--max-drift cannot be judged: {_NO_BASELINE}")
        over = [column for column in self.columns if column.drift > max_drift]
        return _told(over, f" That is over --max-drift {max_drift:g}.")

    def summary(self) -> dict[str, Any]:
        return {
            "largest": self.largest,
            "why_not_judged": self.why_not_judged,
            "moved": [column.name for column in self.moved],
            "absent": list(self.absent),
            "fitted_rows": self.fitted_rows,
            "columns": [asdict(column) for column in self.columns],
        }

    def blocks(self) -> list[Block]:
        if self.why_not_judged:
            return [Lines(f"Drift is not judged: {self.why_not_judged}")]
        if self.moved:
            lines = [*_told(self.moved), _ADVICE]
        else:
            columns = counted(len(self.columns), "column")
            lines = [f"No clear drift in {columns}: the largest is {self.largest:.2f}."]
        if (unnoticed := stray_share(self.rows, self.fitted_rows or 1)) > _BLUNT:
            lines.append(f"With so few rows, a change of under {unnoticed:.0%} cannot show.")
        if self.absent:
            lines.append(f"Not in the batch, so not compared: {listed(self.absent)}.")
        if holes := [column.name for column in self.columns if column.compared == "holes"]:
            lines.append(f"Compared only by their holes: {listed(holes)}.")
        return [Lines(*lines)]


def _told(columns: Sequence[ColumnDrift], ending: str = "") -> list[str]:
    lines = [f"{column}{ending}" for column in columns[:_MOST_COLUMNS_TOLD]]
    rest = [column.name for column in columns[_MOST_COLUMNS_TOLD:]]
    return [*lines, f"Also drifted: {listed(rest)}."] if rest else lines

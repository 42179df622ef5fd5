"""The predictions for a table's rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rough_sql.display import Block, Displayed, Grid, Notices
from rough_sql.io.places import Input
from rough_sql.io.results import ResultTable
from rough_sql.options import PathLike
from rough_sql.table.drift.result import Drift
from rough_sql.tasks.rules.model import MATCHES
from rough_sql.wording import counted

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, repr=False, eq=False)
class Classification(Displayed):
    rows: int
    notices: list[str]
    drift: Drift | None
    """How far the table has moved from the one that the rules were fitted to."""
    _counts: dict[str, dict[str, int]]
    """The rows that got each prediction, by how they matched the rules."""
    _result: ResultTable
    inputs: Sequence[Input]

    @property
    def predictions(self) -> "pl.LazyFrame":
        """row, the id if any, prediction, confidence, match, rule, reason: in input order."""
        return self._result.frame()

    def summary(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "predictions": {label: sum(rows.values()) for label, rows in self._counts.items()},
            "matches": {m: sum(rows[m] for rows in self._counts.values()) for m in MATCHES},
            "drift": self.drift and self.drift.summary(),
            "notices": self.notices,
        }

    def write(self, out: PathLike) -> None:
        self._result.publish(out, self.inputs)

    def blocks(self) -> list[Block]:
        headings = dict(zip(MATCHES, ["complete match", "partial match", "no match"], strict=True))
        found = [match for match in MATCHES if any(n[match] for n in self._counts.values())]
        header = ["prediction", "rows", *(headings[match] for match in found)]
        lines = [
            (label, sum(n.values()), *(n[match] for match in found))
            for label, n in self._counts.items()
        ]
        return [
            f"Classified {counted(self.rows, 'row')}.",
            Grid(header, lines),
            *(self.drift.blocks() if self.drift else []),
            Notices(self.notices),
        ]

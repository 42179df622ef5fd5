"""A filled table, its audit and its summary."""

from dataclasses import asdict, astuple, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rough_sql.display import Block, Displayed, Grid, Notices
from rough_sql.engine.chunks import row_chunks
from rough_sql.io.outputs import staged
from rough_sql.io.write import write_table
from rough_sql.options import PathLike
from rough_sql.table import Table
from rough_sql.tasks.impute.filled import FilledTable
from rough_sql.wording import counted

if TYPE_CHECKING:
    import polars as pl

CELL_FIELDS = ("row", "attribute", "value", "degree", "chosen", "basis")
_BYTES_PER_CANDIDATE = 200


@dataclass(frozen=True)
class ColumnFill:
    name: str
    missing: int
    filled: int
    unfilled: int
    mean_degree: float | None
    """Of the filled cells."""


@dataclass(repr=False, eq=False)
class Imputation(Displayed):
    """What `impute` returns. `table` and `cells` are lazy; nothing large is held in Python."""

    method: str
    min_confidence: float
    columns: list[ColumnFill]
    notices: list[str]
    _output: FilledTable

    @property
    def missing(self) -> int:
        return sum(column.missing for column in self.columns)

    @property
    def filled(self) -> int:
        return sum(column.filled for column in self.columns)

    @property
    def unfilled(self) -> int:
        return self.missing - self.filled

    @cached_property
    def table(self) -> "pl.LazyFrame":
        """The input's rows and columns, with the chosen values in its holes."""
        return self._output.frame()

    def to_pandas(self) -> Any:
        """The filled table as a pandas frame. A pandas input keeps its index and types."""
        return self._output.to_pandas()

    @cached_property
    def cells(self) -> "pl.LazyFrame":
        """A row per candidate: row, attribute, value, degree, chosen, basis."""
        return self._table.engine.joined_frame(self._audit_parts(), CELL_FIELDS)

    def write(self, out: PathLike | None = None, *, cells: PathLike | None = None) -> None:
        """Write the filled table, the audit, or both."""
        engine = self._table.engine
        with (
            staged([out, cells], self._table.source.paths) as (table_draft, cells_draft),
            engine.progress.stage("writing"),
        ):
            if table_draft:
                self._output.write(table_draft)
            if cells_draft:
                write_table(engine, self._audit_parts(), cells_draft, CELL_FIELDS)

    def summary(self) -> dict[str, Any]:
        return {
            "rows": self._table.rows,
            "method": self.method,
            "min_confidence": self.min_confidence,
            "missing_cells": self.missing,
            "filled": self.filled,
            "unfilled": self.unfilled,
            "columns": [asdict(column) for column in self.columns],
            "notices": self.notices,
        }

    def blocks(self) -> list[Block]:
        rows, notices = counted(self._table.rows, "row"), Notices(self.notices)
        if not self.missing:
            return [f"No attribute has a missing cell in {rows}.", notices]
        holes = counted(self.missing, "missing cell")
        return [
            f"Filled {self.filled:,} of {holes} in {rows} ({self.method}).",
            Grid(
                ["column", "missing", "filled", "unfilled", "mean degree"],
                [astuple(column) for column in self.columns if column.missing],
            ),
            notices,
        ]

    @property
    def _table(self) -> Table:
        return self._output.table

    def _audit_parts(self) -> list[str]:
        engine = self._table.engine
        names = engine.constants(
            {"attribute": "int", "name": "string"}, list(enumerate(self._output.names))
        )
        per_row = engine.count(self._output.candidates) / max(self._table.rows, 1)
        return [
            engine.view(
                "tasks/impute/audit", cells=self._output.cells(rows, only_chosen=False), names=names
            )
            for rows in row_chunks(engine, self._table.rows, per_row * _BYTES_PER_CANDIDATE)
        ]

"""A filled table, its audit and its summary."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rough_sql.display import Block, Displayed, Grid, Lines, Note, Notices
from rough_sql.engine.chunks import in_row_order
from rough_sql.errors import InputError
from rough_sql.io.places import Input
from rough_sql.io.write import drafted_tables, write_table
from rough_sql.options import PathLike
from rough_sql.table import Table
from rough_sql.table.drift.result import Drift
from rough_sql.tasks.impute.filled import FilledTable
from rough_sql.tasks.impute.method import HeldOut
from rough_sql.tasks.impute.selection import Reason
from rough_sql.tasks.impute.together import MissingTogether
from rough_sql.wording import counted, listed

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
    excluded: int
    """The unfilled cells that `fill` or `where` left out."""
    mean_degree: float | None
    """Of the filled cells."""
    held_out: HeldOut | None
    skipped: Reason | None

    def scores(self) -> list[object]:
        """What it was filled from, the measure, the model's score, and the mode's or median's."""
        if not (score := self.held_out) or not self.filled:
            return [self.skipped and f"({self.skipped})", None, None, None]
        typical = "mode" if score.measure == "accuracy" else "median"
        return [
            typical if score.is_fallback else "model",
            score.measure,
            score.model,
            score.typical,
        ]


@dataclass(repr=False, eq=False)
class Imputation(Displayed):
    """What `impute` returns. `table` and `cells` are lazy; nothing large is held in Python."""

    method: str
    min_confidence: float
    columns: list[ColumnFill]
    missing_together: list[MissingTogether]
    notices: list[str]
    _output: FilledTable
    _audit: Callable[[], FilledTable]
    """The same with every candidate that was asked for."""
    drift: Drift | None = None
    """With a saved model: how far the table has moved from the fitted one."""

    @property
    def missing(self) -> int:
        return sum(column.missing for column in self.columns)

    @property
    def filled(self) -> int:
        return sum(column.filled for column in self.columns)

    @property
    def unfilled(self) -> int:
        return self.missing - self.filled

    @property
    def excluded(self) -> int:
        """The unfilled cells that `fill` or `where` left out."""
        return sum(column.excluded for column in self.columns)

    @property
    def inputs(self) -> Sequence[Input]:
        return self._table.source.paths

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
        return self._table.engine.joined_frame(self._audit_parts, CELL_FIELDS)

    def write(self, out: PathLike | None = None, *, cells: PathLike | None = None) -> None:
        """Write the filled table, the audit, or both."""
        engine = self._table.engine
        with (
            drafted_tables(engine, [out, cells], self.inputs) as (table_draft, cells_draft),
            engine.progress.stage("writing"),
        ):
            if table_draft:
                self._output.write(table_draft)
            if cells_draft:
                write_table(engine, self._audit_parts, cells_draft, CELL_FIELDS)

    def summary(self) -> dict[str, Any]:
        return {
            "rows": self._table.rows,
            "method": self.method,
            "min_confidence": self.min_confidence,
            "missing_cells": self.missing,
            "filled": self.filled,
            "unfilled": self.unfilled,
            "excluded": self.excluded,
            "draws": len(self._output.draws) or None,
            "columns": [asdict(column) for column in self.columns],
            "missing_together": [asdict(group) for group in self.missing_together],
            "drift": self.drift and self.drift.summary(),
            "notices": self.notices,
        }

    def blocks(self) -> list[Block]:
        rows, notices = counted(self._table.rows, "row"), Notices(self.notices)
        drift = self.drift.blocks() if self.drift else []
        if not self.missing:
            return [f"No attribute has a missing cell in {rows}.", *drift, notices]
        holes, draws = counted(self.missing, "missing cell"), len(self._output.draws)
        how = f"{self.method}, {counted(draws, 'draw')}" if draws else self.method
        left_out = f" --fill or --where left out {self.excluded:,}." if self.excluded else ""
        return [
            f"Filled {self.filled:,} of {holes} in {rows} ({how}).{left_out}",
            *self._column_blocks(),
            *self._together_blocks(),
            *drift,
            notices,
        ]

    def _column_blocks(self) -> list[Block]:
        header = ["column", "missing", "filled", "unfilled"]
        columns = [column for column in self.columns if column.missing]
        rows: list[list[object]] = [[c.name, c.missing, c.filled, c.unfilled] for c in columns]
        if self._output.draws:
            return [Grid(header, rows)]
        header.append("mean degree")
        rows = [[*row, c.mean_degree] for row, c in zip(rows, columns, strict=True)]
        if not any(column.held_out for column in columns):
            return [Grid(header, rows)]
        header += ["filled from", "held-out", "model", "mode/median"]
        return [
            Grid(header, [[*row, *c.scores()] for row, c in zip(rows, columns, strict=True)]),
            Note(
                "Held-out scores are on known cells that the model did not see. "
                "They are too hopeful if the holes are unlike those cells."
            ),
        ]

    def _together_blocks(self) -> list[Block]:
        filled = {column.name for column in self.columns if column.filled}
        blocks: list[Block] = []
        for group in self.missing_together:
            lines = [f"Missing together in {counted(group.rows, 'row')}: {listed(group.columns)}"]
            if group.selected and filled.intersection(group.columns):
                lines += [
                    "Such cells often do not apply, yet they were filled as if merely unknown. "
                    "To leave those rows alone:",
                    f"  --where {shlex.quote(group.where)}",
                ]
            blocks.append(Lines(*lines))
        return blocks

    @property
    def _table(self) -> Table:
        return self._output.table

    @cached_property
    def _audit_parts(self) -> list[str]:
        if self._output.draws:
            raise InputError("Draws have no audit. For each cell's candidates, leave out --draws.")
        engine, audit = self._table.engine, self._audit()
        names = engine.constants(
            {"attribute": "int", "name": "string"}, list(enumerate(self._output.names))
        )
        table = self._table
        per_row = engine.count_each(table.shards, audit.candidates) / max(table.rows, 1)

        def part(rows: range) -> str:
            cells = audit.cells(rows, only_chosen=False)
            return engine.view("tasks/impute/audit", cells=cells, names=names)

        return in_row_order(engine, table.shards, table.rows, per_row * _BYTES_PER_CANDIDATE, part)

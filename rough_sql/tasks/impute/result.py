"""A filled table, its audit and its summary."""

from dataclasses import asdict, astuple, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rough_sql.display import Block, Displayed, Grid, Notices
from rough_sql.engine.chunks import chunk_of, row_chunks
from rough_sql.io.outputs import staged
from rough_sql.io.write import write_table
from rough_sql.options import PathLike
from rough_sql.table import Table
from rough_sql.wording import counted

if TYPE_CHECKING:
    import polars as pl

CELL_FIELDS = ("row", "attribute", "value", "degree", "chosen", "basis")
_BYTES_PER_CELL, _BYTES_PER_CANDIDATE = 100, 200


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
    _table: Table
    _candidates: str
    _numbers: str
    """The rowset that spells each candidate number as the input does."""
    _filled: list[int]
    """The indexes of the columns in which a cell was filled."""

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
        import polars as pl

        types: dict[Any, Any] = {}
        for name, kind in self._table.source.declared.dtypes.items():
            if isinstance(kind, pl.Enum):
                # A saved model may fill in a value that the batch's type does not list.
                fills = self.cells.filter("chosen", attribute=name).select("value").unique()
                values = [*kind.categories, *sorted(fills.collect()["value"])]
                types[name] = pl.Enum(list(dict.fromkeys(values)))
            elif kind != pl.Null:
                types[name] = kind
        frame = self._table.engine.joined_frame(self._filled_parts(), self._names)
        return frame.cast(types) if types else frame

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
                write_table(engine, self._filled_parts(), table_draft, self._names)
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
    def _names(self) -> list[str]:
        return [column.name for column in self._table.source.columns]

    def _cells(self, rows: range, only_chosen: bool) -> str:
        return self._table.engine.view(
            "tasks/impute/cells",
            candidates=chunk_of(self._table.engine, self._candidates, rows),
            values=self._table.values,
            numbers=self._numbers,
            least=self.min_confidence,
            only_chosen=only_chosen,
        )

    def _filled_parts(self) -> list[str]:
        engine, source = self._table.engine, self._table.source
        return [
            engine.view(
                "tasks/impute/filled",
                source=chunk_of(engine, source.rowset, rows),
                columns=source.columns,
                filled=self._filled,
                cells=self._cells(rows, only_chosen=True),
            )
            for rows in row_chunks(engine, source.rows, len(source.columns) * _BYTES_PER_CELL)
        ]

    def _audit_parts(self) -> list[str]:
        engine = self._table.engine
        names = engine.constants(
            {"attribute": "int", "name": "string"}, list(enumerate(self._names))
        )
        per_row = engine.count(self._candidates) / max(self._table.rows, 1)
        return [
            engine.view(
                "tasks/impute/audit", cells=self._cells(rows, only_chosen=False), names=names
            )
            for rows in row_chunks(engine, self._table.rows, per_row * _BYTES_PER_CANDIDATE)
        ]

"""The rows that a query returned."""

from typing import TYPE_CHECKING, Any

from rough_sql.display import Block, Displayed, Grid
from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.places import Input
from rough_sql.io.results import ResultTable
from rough_sql.io.types.substitutes import for_arrow, substituted
from rough_sql.options import PathLike

if TYPE_CHECKING:
    import polars as pl


_SHOWN_ROWS = 1000
MOST_JSON_ROWS = 100_000


class Answer(Displayed):
    def __init__(self, engine: Engine, rowset: str, count: int, inputs: list[Input]) -> None:
        self._engine, self._rowset, self._inputs = engine, rowset, inputs
        self.count = count

    @property
    def frame(self) -> "pl.LazyFrame":
        return self._exact().frame()

    def write(self, out: PathLike) -> None:
        self._exact().publish(out, self._inputs)

    def summary(self) -> dict[str, Any]:
        if self.count > MOST_JSON_ROWS:
            raise InputError(
                f"The answer has {self.count:,} rows, and --json prints at most "
                f"{MOST_JSON_ROWS:,}. Add a LIMIT, or write it with --out."
            )
        names, rows = self._head(self.count)
        return {"count": self.count, "rows": [dict(zip(names, row, strict=True)) for row in rows]}

    def blocks(self) -> list[Block]:
        names, rows = self._head(_SHOWN_ROWS)
        texts = [["NULL" if value is None else str(value) for value in row] for row in rows]
        return [Grid(names, texts, left_out=self.count - len(rows), hint="--out writes them all.")]

    def _exact(self) -> ResultTable:
        return ResultTable(self._engine, substituted(self._engine, self._rowset, for_arrow))

    def _head(self, count: int) -> tuple[list[str], list[tuple[Any, ...]]]:
        rows = self._engine.execute(f"select * from {self._rowset} limit {count}")
        return list(self._engine.types(self._rowset)), rows

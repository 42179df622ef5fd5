"""Result tables: views in the engine, which become lazy frames or files under the user's names."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

from rough_sql.engine import Engine
from rough_sql.engine.chunks import in_row_order
from rough_sql.engine.shards import WHOLE, Shards
from rough_sql.io.names import positional, unique_names
from rough_sql.io.places import Input
from rough_sql.io.read import SourceColumn
from rough_sql.io.write import TableDraft, drafted_tables, write_table
from rough_sql.io.write.formats import has_types
from rough_sql.options import PathLike

if TYPE_CHECKING:
    import polars as pl

_BYTES_PER_SORTED_ROW = 50


@dataclass(frozen=True)
class ResultTable:
    engine: Engine
    rows: str | Callable[[], Sequence[str]]
    """A rowset, or a function that gives several to read one after another."""
    names: Sequence[str] | None = None
    """The columns' names for the user, if they are not the rowset's own."""
    typed: Callable[[], "ResultTable"] | None = None
    """Gives the table for a file that has types, if some of the input's text should get them."""

    @classmethod
    def in_row_order(
        cls,
        engine: Engine,
        rows: int,
        view: Callable[[range], str],
        names: Sequence[str] | None = None,
        text_bytes: float = 0,
        shards: Shards = WHOLE,
    ) -> "ResultTable":
        """A table with `rows` input rows. `view` gives the part for a range of row numbers.

        `text_bytes` is what long text adds to the memory in which a row is sorted.
        """
        row_bytes = _BYTES_PER_SORTED_ROW + text_bytes
        return cls(engine, partial(in_row_order, engine, shards, rows, row_bytes, view), names)

    @classmethod
    def empty(cls, engine: Engine, columns: Mapping[str, str]) -> "ResultTable":
        """A table with no rows. `columns` maps each name to its SQL type."""
        types = dict(zip(positional(len(columns)), columns.values(), strict=True))
        return cls(engine, engine.constants(types, []), list(columns))

    @cached_property
    def rowsets(self) -> Sequence[str]:
        return [self.rows] if isinstance(self.rows, str) else self.rows()

    def frame(self) -> "pl.LazyFrame":
        return self.engine.joined_frame(self.rowsets, self.names)

    def publish(self, out: PathLike, inputs: Sequence[Input]) -> None:
        """Write a user's output, whole or not at all, and never over one of `inputs`."""
        with drafted_tables(self.engine, [out], inputs) as (draft,):
            assert draft
            self.write(draft)

    def write(self, path: TableDraft) -> None:
        with self.engine.progress.stage("writing"):
            table = self.typed() if self.typed and has_types(path.name) else self
            write_table(self.engine, table.rowsets, path, self.names)


def row_header(id: SourceColumn | None, fields: Sequence[str]) -> list[str]:
    """The names of a result that has a line per input row: `row`, the id if any, and the fields."""
    id_name = unique_names([id.name], ["row", *fields]) if id else []
    return ["row", *id_name, *fields]


def row_columns(id: SourceColumn | None, fields: Mapping[str, str]) -> dict[str, str]:
    """As `row_header`, with each column's SQL type."""
    types = ["bigint", *([id.type] if id else []), *fields.values()]
    return dict(zip(row_header(id, list(fields)), types, strict=True))

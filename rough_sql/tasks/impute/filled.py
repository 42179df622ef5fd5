"""The input with its holes filled, as a file or a frame."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rough_sql.engine.chunks import chunk_of, in_row_order, row_chunks
from rough_sql.io.names import unique_names
from rough_sql.io.read import SourceColumn
from rough_sql.io.write import TableDraft, write_table
from rough_sql.io.write.formats import has_types
from rough_sql.table import Table
from rough_sql.table.long_text import long_text_bytes
from rough_sql.table.typed import TypedColumn, typed_columns, typed_rows
from rough_sql.tasks.impute.lookup import fills_function

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa

    from rough_sql.io.types.table import InputTypes
    from rough_sql.io.types.to_frames import FilledColumn

DRAW = "draw"
_BYTES_PER_CELL, _BYTES_PER_FILL = 100, 400


@dataclass(frozen=True)
class FilledTable:
    table: Table
    candidates: str
    numbers: str
    """The rowset that spells each candidate number as the input does, cut as the source is."""
    min_confidence: float
    filled: Sequence[int]
    """The indexes of the columns in which a cell was filled."""
    is_batch: bool
    """Whether a saved model filled it."""
    complete: Collection[int] = ()
    """The indexes of the attributes that are left with no hole."""
    flagged: Sequence[SourceColumn] = ()
    """The columns that each get one more, which says where they had a hole."""
    draws: Sequence[str] = ()
    """For multiple imputation: `candidates` again, a draw at a time."""

    @property
    def names(self) -> list[str]:
        own, last = [column.name for column in self.table.source.columns], [DRAW] * bool(self.draws)
        return [*own, *unique_names((f"{c.name}_missing" for c in self.flagged), own), *last]

    def cells(self, rows: range, only_chosen: bool, candidates: str | None = None) -> str:
        """The candidates of some rows, with their labels."""
        return self.table.engine.view(
            "tasks/impute/cells",
            candidates=chunk_of(self.table.engine, candidates or self.candidates, rows),
            values=self.table.values,
            numbers=self.numbers,
            least=self.min_confidence,
            only_chosen=only_chosen,
        )

    def __getstate__(self) -> dict[str, Any]:
        """What goes to a worker. The cached types may hold a user's whole frame."""
        return vars(replace(self))

    def write(self, path: TableDraft) -> None:
        engine, typed = self.table.engine, self._typed if has_types(path.name) else {}
        types = self._types
        is_here = self.table.shards.is_whole and isinstance(path, Path)
        is_small = len(row_chunks(engine, self.table.rows, self._row_bytes)) == 1
        # Flags come from the codes, by a join.
        if is_small or self.flagged or not is_here:
            write_table(engine, self._parts(typed), path, self.names, types)
            return
        per_row = engine.count(self.candidates) / len(self._draw_numbers) / self.table.rows
        ranges = row_chunks(engine, self.table.rows, per_row * _BYTES_PER_FILL + self._text_bytes)
        with ExitStack() as stack:
            parts = []
            for draw in self._draw_numbers:
                chunks = [(rows, self._fills(rows, draw, typed)) for rows in ranges]
                lookup = stack.enter_context(fills_function(engine, chunks))
                parts.append(self._rows(typed_rows(self.table, typed), typed, draw, lookup=lookup))
            write_table(engine, parts, path, self.names, types)

    def frame(self) -> "pl.LazyFrame":
        import polars as pl

        from rough_sql.io.types.to_frames import to_polars

        engine = self.table.engine
        frame = engine.joined_frame(self._parts(self._typed), self.names)
        return (
            to_polars(frame, self._types)
            if self._types and isinstance(frame, pl.LazyFrame)
            else frame
        )

    def to_pandas(self) -> Any:
        from rough_sql.io.types.to_frames import to_pandas, with_fills

        types = self._types
        if not types or types.pandas is None:
            return to_pandas(
                self._in_memory(self._parts(self._typed)).rename_columns(self.names), types
            )
        if self.draws:
            import pandas as pd

            each = (replace(self, candidates=draw, draws=()).to_pandas() for draw in self.draws)
            return pd.concat(frame.assign(**{DRAW: n}) for n, frame in enumerate(each, start=1))
        frame = with_fills(types.pandas, self.columns())
        if self.flagged:
            whole = self._in_memory(self._parts(self._typed))
            for place in range(len(self.table.source.columns), len(self.names)):
                frame[self.names[place]] = whole[place].to_numpy(zero_copy_only=False)
        return frame

    def columns(self) -> Iterator["FilledColumn"]:
        """The columns in which a cell was filled, for a source that is a frame in memory."""
        from rough_sql.io.types.to_frames import FilledColumn

        assert self._types
        whole = self._in_memory(self._parts(self._typed))
        view = self.table.engine.view("tasks/impute/filled_cells", cells=self._chosen)
        chosen = self.table.map_shards(lambda _: view)
        rows, attributes = (cells.to_numpy() for cells in self._in_memory([chosen]).columns)
        for index in self.filled:
            yield FilledColumn(
                index, self._types[index], whole[index], rows[attributes == index] - 1
            )

    @cached_property
    def _types(self) -> "InputTypes | None":
        """The input's types, with room for every fill."""
        source = self.table.source
        if source.declared.types is None:
            return None
        types = source.declared.types()
        changed = {index: types[index].dropped() for index in self.filled if types[index].is_null}
        for column in (source.columns[i] for i in self.filled if types[i].values is not None):
            pieces = self.table.engine.gather(
                self.table.shards, "tasks/impute/distinct_fills", cells=self._chosen, column=column
            )
            fills = self.table.engine.view("engine/distinct", rowset=pieces)
            changed[column.index] = types[column.index].holding(self._in_memory([fills])[0])
        return types.changed(changed)

    @property
    def _chosen(self) -> str:
        return self.cells(range(1, self.table.rows + 1), only_chosen=True)

    @cached_property
    def _typed(self) -> dict[int, TypedColumn]:
        source = self.table.source
        columns = source.columns if source.declared.is_text else ()
        typed = typed_columns(self.table, columns, is_batch=self.is_batch)
        # Typing text only turns its holes into nulls, and looking for them is slow.
        return {
            index: column
            for index, column in typed.items()
            if column.read.kind != "text" or index not in self.complete
        }

    @cached_property
    def _text_bytes(self) -> float:
        return long_text_bytes(self.table.engine, self.table.source)

    @property
    def _row_bytes(self) -> float:
        return len(self.table.source.columns) * _BYTES_PER_CELL + self._text_bytes

    @property
    def _draw_numbers(self) -> Sequence[int | None]:
        return range(1, len(self.draws) + 1) or [None]

    def _parts(self, typed: dict[int, TypedColumn]) -> list[str]:
        """The filled table, a chunk at a time."""
        table, source = self.table, typed_rows(self.table, typed)

        def part(draw: int | None, rows: range) -> str:
            return self._rows(
                chunk_of(table.engine, source, rows),
                typed,
                draw,
                cells=self._fills(rows, draw, typed),
                coded=chunk_of(table.engine, table.coded, rows),
                lookup=None,
            )

        cut = table.engine, table.shards, table.rows, self._row_bytes
        return [p for draw in self._draw_numbers for p in in_row_order(*cut, partial(part, draw))]

    def _fills(self, rows: range, draw: int | None, typed: dict[int, TypedColumn]) -> str:
        cells = self.cells(rows, True, self.draws[draw - 1] if draw else None)
        retyped = [typed[i] for i in self.filled if i in typed and typed[i].type != "string"]
        if not retyped:
            return cells
        return self.table.engine.view("tasks/impute/typed_cells", cells=cells, columns=retyped)

    def _rows(
        self, source: str, typed: dict[int, TypedColumn], draw: int | None, **fills: str | None
    ) -> str:
        return self.table.engine.view(
            "tasks/impute/filled",
            source=source,
            columns=self.table.source.columns,
            typed=typed,
            filled=self.filled,
            flagged=self.flagged,
            empty=self.table.empty,
            draw=draw,
            **fills,
        )

    def _in_memory(self, rowsets: Sequence[str]) -> "pa.RecordBatch":
        from rough_sql.io.write.arrow import one_batch

        engine = self.table.engine
        with engine.concatenated(rowsets) as rowset:
            return one_batch(engine, rowset)

"""A table's cells as arrays, a part at a time, on this machine."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from rough_sql.engine.chunks import chunk_of, row_chunks
from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.io.write import on_this_machine
from rough_sql.table import Column, Table
from rough_sql.tasks.impute.ensemble.arrays import UNSEEN, Integers, Rows
from rough_sql.tasks.impute.ensemble.counting import Tallied
from rough_sql.tasks.impute.ensemble.drawing import Keys
from rough_sql.tasks.impute.ensemble.predictor import MOST_VALUES

_BYTES_PER_CELL = 40
_CELLS_PER_BATCH, _MEMORY_PER_CELL = 2**20, 500
_MOST_TALLIED = 2**20
"""Of more combinations of codes, a tally has only this many of the most frequent."""


class Batch(NamedTuple):
    row_ids: Integers
    cells: Rows
    keys: Keys
    """For draws, a number that differs from row to row. Otherwise 0."""


def has_own_numbers(column: Column | None) -> bool:
    """Whether a column's numbers are read from its cells, since its codes would not tell them."""
    if column is None:
        return False
    return column.cuts is not None or (column.is_ordered and column.size > MOST_VALUES)


@dataclass(frozen=True)
class Stream:
    table: Table
    columns: Sequence[Column | None]
    """By the ensemble's positions. None is a decision that a batch lacks."""
    engine: DuckDBEngine
    codes: str
    """row_id, and v{position} for each column."""
    parts: Sequence[str]
    """The same a chunk at a time, with n{position} for each column that has its own numbers."""

    def batches(self, part: str, among: str | None = None) -> Iterator[Batch]:
        """`among` has the row_id and key of the rows to take. No query may run until the last."""
        if among:
            part = self.engine.view("tasks/impute/ensemble/among", cells=part, among=among)
        cells = min(self.engine.memory // _MEMORY_PER_CELL, _CELLS_PER_BATCH)
        size = max(cells // len(self.columns), 1)
        for batch in self.engine.batches(part):
            for start in range(0, len(batch), size):
                yield self._arrays(batch.slice(start, size))

    def every_nth(self, step: int, seed: int, knowing: int | None = None) -> str:
        """Rows for `among`. With `knowing`, only of those that know that column."""
        return self.engine.create(
            "tasks/impute/ensemble/every_nth",
            contents=self._contents,
            codes=self.codes,
            step=step,
            seed=seed,
            knowing=knowing,
        )

    @cached_property
    def keys(self) -> str:
        """All rows, for `among`."""
        return self.engine.create("tasks/impute/ensemble/keys", contents=self._contents)

    def tally(self, columns: Sequence[int]) -> Tallied:
        rowset = self.engine.view(
            "tasks/impute/ensemble/tally", codes=self.codes, columns=columns, most=_MOST_TALLIED
        )
        parts = [list(map(np.from_dlpack, part.columns)) for part in self.engine.batches(rowset)]
        *codes, weights = np.hstack(parts, dtype=np.int64)
        return dict(zip(columns, codes, strict=True)), weights.astype(float)

    @cached_property
    def _contents(self) -> str:
        contents = self.engine.empty({"row_id": "bigint", "content": "ubigint"})
        for part in self.parts:
            self.engine.append(contents, "tasks/impute/ensemble/contents", cells=part)
        return contents

    def _arrays(self, batch: pa.RecordBatch) -> Batch:
        # Arrow's own to_numpy would import pandas, which takes 50 MB.
        arrays = dict(zip(batch.schema.names, map(np.from_dlpack, batch.columns), strict=True))
        shape = len(batch), len(self.columns)
        cells = Rows(np.empty(shape, np.int32), np.full(shape, np.nan))
        for position in range(len(self.columns)):
            cells.codes[:, position] = arrays[f"v{position}"]
            if f"n{position}" in arrays:
                cells.numbers[:, position] = arrays[f"n{position}"]
        keys = arrays.get("key", np.zeros(len(batch), np.uint64))
        return Batch(arrays["row_id"].astype(np.int64), cells, keys.copy())


@contextmanager
def streamed(table: Table, columns: Sequence[Column | None]) -> Iterator[Stream]:
    """Spark's rows come to this machine, so that every engine's fills are the same to the bit."""
    engine = table.engine
    numeric = {p: column for p, column in enumerate(columns) if has_own_numbers(column)}
    decision = table.decision.index if table.decision else None
    codes = engine.view(
        "tasks/impute/ensemble/codes",
        coded=table.coded_with_kinds,
        columns=columns,
        decision=decision,
        unseen=UNSEEN,
    )

    def cells(rows: range) -> str:
        own = chunk_of(engine, codes, rows)
        if not numeric:
            return own
        source = chunk_of(engine, table.source.rowset, rows)
        return engine.view("tasks/impute/ensemble/cells", codes=own, source=source, numeric=numeric)

    bytes_per_row = len(columns) * _BYTES_PER_CELL
    if isinstance(engine, DuckDBEngine):
        parts = [cells(rows) for rows in row_chunks(engine, table.rows, bytes_per_row)]
        yield Stream(table, columns, engine, codes, parts)
        return
    with on_this_machine(engine, [cells(range(1, table.rows + 1))]) as (local, whole):
        chunks = row_chunks(local, table.rows, bytes_per_row)
        yield Stream(table, columns, local, whole, [chunk_of(local, whole, c) for c in chunks])

"""A table's cells as arrays, a part at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from rough_sql.engine import Engine
from rough_sql.engine.chunks import chunk_of, row_chunks
from rough_sql.engine.shards import WHOLE
from rough_sql.table import Column, Table
from rough_sql.tasks.impute.ensemble.arrays import UNSEEN, Rows
from rough_sql.tasks.impute.ensemble.counting import Tallied
from rough_sql.tasks.impute.ensemble.drawing import Keys
from rough_sql.tasks.impute.ensemble.predictor import MOST_VALUES
from rough_sql.tasks.numeric import Integers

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

    @property
    def engine(self) -> Engine:
        return self.table.engine

    @cached_property
    def codes(self) -> str:
        """row_id, and v{position} for each column."""
        table = self.table
        return self.engine.view(
            "tasks/impute/ensemble/codes",
            coded=table.coded_with_kinds,
            columns=self.columns,
            decision=table.decision.index if table.decision else None,
            unseen=UNSEEN,
        )

    def parts(self, among: str | None = None) -> list[str]:
        """The codes a chunk at a time, with n{position} for each column that has its own numbers.

        `among` has the row_id and key of the rows to take.
        """
        engine, table = self.engine, self.table
        chunks = row_chunks(engine, table.row_ids, len(self.columns) * _BYTES_PER_CELL)
        return [self._cells(rows, among) for rows in chunks]

    def gathered(self, among: str | None) -> list[str]:
        """As `parts`, on this machine."""
        table = self.table
        if table.shards.is_whole:
            return self.parts(among)
        cells = self._cells(table.row_ids, among)
        return [self.engine.gather(table.shards, "engine/copy", rowset=cells)]

    def batches(self, part: str) -> Iterator[Batch]:
        """No query may run until the last."""
        cells = min(self.engine.memory // _MEMORY_PER_CELL, _CELLS_PER_BATCH)
        size = max(cells // len(self.columns), 1)
        for batch in self.engine.batches(part):
            for start in range(0, len(batch), size):
                yield self._arrays(batch.slice(start, size))

    def every_nth(self, step: int, seed: int, knowing: int | None = None) -> str:
        """Rows for `among`. With `knowing`, only of those that know that column."""
        engine, shards = self.engine, self.table.shards
        given = {"contents": self._contents, "codes": self.codes, "knowing": knowing}
        ranked = engine.view("tasks/impute/ensemble/ranks", seed=seed, shards=shards, **given)
        every_nth = partial(engine.view, "tasks/impute/ensemble/every_nth", step=step)
        if shards.is_whole:
            return engine.store(every_nth(ranked=ranked, earlier=0))
        ranked = engine.create_each(shards, "engine/copy", rowset=ranked)
        sizes = (size for (size,) in engine.fetch_each(shards, "engine/count", rowset=ranked))
        views = [every_nth(ranked=ranked, earlier=n) for n in accumulate(sizes, initial=0)]
        return engine.map(shards, lambda shard: [views[shard]], [WHOLE])[0]

    @cached_property
    def keys(self) -> str:
        """All rows, for `among`."""
        engine, table = self.engine, self.table
        twins = engine.grouped(table.shards, self._contents, ["content"])
        return engine.create_each(
            table.shards,
            "tasks/impute/ensemble/keys",
            contents=twins,
            shards=table.shards,
            rows=table.rows,
        )

    def tally(self, columns: Sequence[int]) -> Tallied:
        engine, shards, key = self.engine, self.table.shards, [f"v{p}" for p in columns]
        most = partial(engine.view, "tasks/impute/ensemble/commonest", key=key, most=_MOST_TALLIED)
        with engine.scratch():
            counted = engine.view("tasks/impute/ensemble/tally", codes=self.codes, key=key)
            if not shards.is_whole:
                pieces = engine.grouped(shards, counted, key)
                summed = engine.view("engine/summed", rowset=pieces, key=key, sums=["weight"])
                counted = engine.gather(shards, "engine/copy", rowset=most(counted=summed))
            batches = engine.batches(most(counted=counted))
            parts = [list(map(np.from_dlpack, part.columns)) for part in batches]
        *codes, weights = np.hstack(parts, dtype=np.int64)
        return dict(zip(columns, codes, strict=True)), weights.astype(float)

    @cached_property
    def _contents(self) -> str:
        def hashed(table: Table) -> str:
            contents = table.engine.empty({"row_id": "bigint", "content": "ubigint"})
            for part in replace(self, table=table).parts():
                table.engine.append(contents, "tasks/impute/ensemble/contents", cells=part)
            return contents

        return self.table.map_shards(hashed)

    def _cells(self, rows: range, among: str | None) -> str:
        engine, cells = self.engine, chunk_of(self.engine, self.codes, rows)
        if numeric := {p: c for p, c in enumerate(self.columns) if has_own_numbers(c)}:
            source = chunk_of(engine, self.table.source.rowset, rows)
            cells = engine.view(
                "tasks/impute/ensemble/cells", codes=cells, source=source, numeric=numeric
            )
        return (
            engine.view("tasks/impute/ensemble/among", cells=cells, among=among) if among else cells
        )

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

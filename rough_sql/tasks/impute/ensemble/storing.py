"""Working out the candidates for every row, and handing them back to the engine."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rough_sql.tasks.impute.ensemble.arrays import Flags, Integers, Rows
from rough_sql.tasks.impute.ensemble.candidates import Candidates
from rough_sql.tasks.impute.ensemble.drawing import Keys
from rough_sql.tasks.impute.ensemble.model import Ensemble, standardised
from rough_sql.tasks.impute.ensemble.predictor import MOST_VALUES
from rough_sql.tasks.impute.ensemble.stream import Batch, Stream

_SCHEMA = pa.schema(
    {
        **{"row_id": pa.int64(), "attribute": pa.int32(), "code": pa.int32()},
        **{"number": pa.float64(), "degree": pa.float64(), "chosen": pa.bool_()},
        "basis": pa.string(),
    }
)
"""CANDIDATE_COLUMNS, in Arrow's types."""
_FLOATS_PER_PIECE = 4_000_000
"""Rows are filled in pieces whose working arrays hold about this many numbers."""
_FLOATS_PER_VALUE = 20
"""About what each possible value of a hole adds to those arrays."""
_MOST_THREADS, _BYTES_PER_THREAD = 4, 400_000_000
_ROOMY_TYPES = ("string", "double", "float", "bigint")
"""These hold any computed number. In a narrower type, it stays within the observed range."""

Filler = Callable[[Rows, Flags, Keys], Iterable[Candidates]]
_Piece = tuple[Integers, Rows, Flags, Keys]


@dataclass(frozen=True)
class Filling:
    stream: Stream
    ensemble: Ensemble
    targets: Collection[int]
    """The positions of the columns to fill."""

    def store(self, filler: Filler, among: str | None = None) -> str:
        """A table of CANDIDATE_COLUMNS."""
        stream, engine = self.stream, self.stream.table.engine
        threads = min(
            engine.options.threads or os.cpu_count() or 1,
            max(stream.engine.memory // _BYTES_PER_THREAD, 1),
            _MOST_THREADS,
        )

        def fill(piece: _Piece) -> list[pa.RecordBatch]:
            return [self._arrow(piece[0], found) for found in filler(*piece[1:])]

        path = engine.new_file("candidates.parquet")
        with (
            pq.ParquetWriter(path, _SCHEMA, use_dictionary=["attribute", "code", "basis"]) as file,
            ThreadPoolExecutor(threads) as pool,
        ):
            for done, part in enumerate(stream.parts if self.targets else (), start=1):
                pieces = chain.from_iterable(map(self._pieces, stream.batches(part, among)))
                while some := list(islice(pieces, 2 * threads)):
                    found = chain.from_iterable(pool.map(fill, some))
                    file.write_table(pa.Table.from_batches(found, _SCHEMA))
                engine.progress.advance(done / len(stream.parts))
        return engine.store_file(path)

    def _pieces(self, batch: Batch) -> Iterator[_Piece]:
        """The rows that have a hole to fill."""
        values = np.zeros(len(self.stream.columns), np.int64)
        for column in self.targets:
            values[column] = min(self.ensemble.chains[column].predictor.target.size, MOST_VALUES)
        holes = (batch.cells.codes == 0) & (values > 0)
        at = np.flatnonzero(holes.any(axis=1))
        rows, holes = standardised(batch.cells[at], self.ensemble.scales), holes[at]
        needed = self.ensemble.floats_needed(rows) + holes @ values * _FLOATS_PER_VALUE
        ends = np.flatnonzero(np.diff(needed.cumsum() // _FLOATS_PER_PIECE, append=-1)) + 1
        for piece in map(slice, [0, *ends], ends):
            yield batch.row_ids[at[piece]], rows[piece], holes[piece], batch.keys[at[piece]]

    def _arrow(self, row_ids: Integers, found: Candidates) -> pa.RecordBatch:
        column, count, numbers = self.stream.columns[found.column], len(found.rows), found.numbers
        assert column
        scales = self.ensemble.scales
        type = self.stream.table.source.columns[column.index].type
        if numbers is not None and found.column in scales and type.lower() not in _ROOMY_TYPES:
            numbers = numbers.clip(*scales[found.column].numbers[[0, -1]])
        arrays = [
            row_ids[found.rows],
            np.full(count, column.index, np.int32),
            found.codes.astype(np.int32),
            pa.nulls(count, pa.float64()) if numbers is None else numbers,
            found.degrees,
            np.full(count, found.is_chosen),
            pa.repeat("model", count),
        ]
        return pa.record_batch(arrays, schema=_SCHEMA)

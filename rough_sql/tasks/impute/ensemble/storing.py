"""Working out the candidates for every row, and handing them back to the engine."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rough_sql.io.types.arrow import from_numpy
from rough_sql.table import Table
from rough_sql.tasks.impute.ensemble.arrays import Rows
from rough_sql.tasks.impute.ensemble.candidates import Candidates
from rough_sql.tasks.impute.ensemble.drawing import Keys
from rough_sql.tasks.impute.ensemble.model import Ensemble, standardised
from rough_sql.tasks.impute.ensemble.predictor import MOST_VALUES
from rough_sql.tasks.impute.ensemble.scale import Scale
from rough_sql.tasks.impute.ensemble.stream import Batch, Stream
from rough_sql.tasks.numeric import Flags, Integers, one_blas_thread

_TYPES = {
    **{"row_id": np.int64, "attribute": np.int32, "code": np.int32},
    **{"number": np.float64, "degree": np.float64, "chosen": np.int8},
}
_SCHEMA = pa.schema({name: pa.from_numpy_dtype(type) for name, type in _TYPES.items()})
_FLOATS_PER_PIECE, _MEMORY_PER_FLOAT = 4_000_000, 100
"""Rows are filled in pieces whose arrays hold this many numbers, or fewer if memory is low."""
_FLOATS_PER_VALUE = 20
"""About what each possible value of a hole adds to those arrays."""
_MOST_THREADS, _BYTES_PER_THREAD = 4, 400_000_000
_ROOMY_TYPES = ("string", "double", "float")
"""These hold any computed number."""
_INTEGER_BITS = {"tinyint": 8, "smallint": 16, "int": 32, "integer": 32, "bigint": 64}

Filler = Callable[[Rows, Flags, Keys], Iterable[Candidates]]
_Piece = tuple[Integers, Rows, Flags, Keys]


@dataclass(frozen=True)
class Filling:
    stream: Stream
    ensemble: Ensemble
    targets: Collection[int]
    """The positions of the columns to fill."""

    def store(self, filler: Filler, among: str | None = None) -> str:
        """A rowset of CANDIDATE_COLUMNS."""

        def on_rows(table: Table) -> str:
            return replace(self, stream=Stream(table, self.stream.columns))._store(filler, among)

        return self.stream.table.map_shards(on_rows)

    def _store(self, filler: Filler, among: str | None) -> str:
        stream, engine = self.stream, self.stream.engine
        parts = stream.parts(among) if self.targets else []
        threads = min(
            engine.options.threads or os.cpu_count() or 1,
            max(stream.engine.memory // _BYTES_PER_THREAD, 1),
            _MOST_THREADS,
        )

        def fill(piece: _Piece) -> list[pa.RecordBatch]:
            return [self._arrow(piece[0], found) for found in filler(*piece[1:])]

        path = engine.new_file("candidates.parquet")
        with (
            pq.ParquetWriter(path, _SCHEMA, use_dictionary=["attribute", "code"]) as file,
            one_blas_thread(),
            ThreadPoolExecutor(threads) as pool,
        ):
            for done, part in enumerate(parts, start=1):
                pieces = chain.from_iterable(map(self._pieces, stream.batches(part)))
                while some := list(islice(pieces, 2 * threads)):
                    found = chain.from_iterable(pool.map(fill, some))
                    file.write_table(pa.Table.from_batches(found, _SCHEMA))
                engine.progress.advance(done / len(parts))
        return engine.view("tasks/impute/ensemble/candidates", stored=engine.store_file(path))

    def _pieces(self, batch: Batch) -> Iterator[_Piece]:
        """The rows that have a hole to fill."""
        values = np.zeros(len(self.stream.columns), np.int64)
        for column in self.targets:
            values[column] = min(self.ensemble.chains[column].predictor.target.size, MOST_VALUES)
        holes = (batch.cells.codes == 0) & (values > 0)
        at = np.flatnonzero(holes.any(axis=1))
        rows, holes = standardised(batch.cells[at], self.ensemble.scales), holes[at]
        needed = self.ensemble.floats_needed(rows) + holes @ values * _FLOATS_PER_VALUE
        most = min(self.stream.engine.memory // _MEMORY_PER_FLOAT, _FLOATS_PER_PIECE)
        ends = np.flatnonzero(np.diff(needed.cumsum() // most, append=-1)) + 1
        for piece in map(slice, [0, *ends], ends):
            yield batch.row_ids[at[piece]], rows[piece], holes[piece], batch.keys[at[piece]]

    def _arrow(self, row_ids: Integers, found: Candidates) -> pa.RecordBatch:
        column, count, numbers = self.stream.columns[found.column], len(found.rows), found.numbers
        assert column
        scales = self.ensemble.scales
        type = self.stream.table.source.columns[column.index].type
        if numbers is not None and found.column in scales:
            numbers = numbers.clip(*_limits(type.lower(), scales[found.column]))
        numbers_or_none = np.nan if numbers is None else numbers
        fields = row_ids[found.rows], column.index, found.codes, numbers_or_none, found.degrees
        typed = zip((*fields, found.is_chosen), _TYPES.values(), strict=True)
        arrays = [from_numpy(np.full(count, cells, dtype)) for cells, dtype in typed]
        return pa.RecordBatch.from_arrays(arrays, schema=_SCHEMA)


def _limits(type: str, scale: Scale) -> tuple[float, float]:
    """Of the numbers that a SQL type holds. For a rare type, the observed range stands in."""
    if type in _ROOMY_TYPES or scale.decimals is None:
        return -np.inf, np.inf
    if bits := _INTEGER_BITS.get(type.removeprefix("u")):
        least = 0 if type.startswith("u") else -(2.0 ** (bits - 1))
        return least, least + 2.0**bits - 1
    if digits := re.fullmatch(r"decimal\((\d+), ?(\d+)\)", type):
        most = 10.0 ** (int(digits[1]) - int(digits[2])) - 10.0**-scale.decimals
        return -most, most
    return scale.numbers[0], scale.numbers[-1]

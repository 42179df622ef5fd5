"""Each row's fills as a SQL function of its number, so that a large table is written in one pass.

A join loses the order of the rows, so its result has to be sorted a chunk at a time, and written
twice. A function in the select list keeps the order, on every core.
"""

import threading
from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
from duckdb.func import PythonUDFType

from rough_sql.engine import Engine
from rough_sql.io.types.arrow import from_numpy
from rough_sql.io.write.arrow import one_batch

_BLOCK_ROWS = 8192
"""The fills are kept in a file, in blocks of so many rows."""
_CACHED_BLOCKS = 64
_BITS = 63
"""filled.sql says what the bits are for."""
_FILLS = pa.struct(
    {
        "attributes": pa.large_list(pa.int32()),
        "labels": pa.large_list(pa.large_string()),
        "bits": pa.int64(),
    }
)
_SQL_TYPE = "struct(attributes int[], labels varchar[], bits bigint)"


@contextmanager
def fills_function(engine: Engine, chunks: Sequence[tuple[range, str]]) -> Iterator[str]:
    """The name of a function from a row_id to that row's fills, as filled.sql reads them.

    `chunks` has the table's rows in ranges, each with a view of its candidates.
    """
    path = engine.new_file("fills.arrow")
    name = f"fills_{path.name.partition('-')[0]}"
    with engine.progress.stage("gathering fills"):
        starts = _write_blocks(engine, chunks, path)
    with pa.OSFile(str(path)) as file:
        reader, lock = pa.ipc.open_file(file), threading.Lock()

        @lru_cache(_CACHED_BLOCKS)
        def block(number: int) -> pa.StructArray:
            with lock:
                return reader.get_batch(number).to_struct_array()

        def look_up(row_ids: pa.ChunkedArray) -> pa.ChunkedArray:
            rows = np.from_dlpack(row_ids.combine_chunks()).astype(np.int64)
            first, last = bisect(starts, int(rows.min())) - 1, bisect(starts, int(rows.max()))
            fills = pa.chunked_array(map(block, range(first, last)), _FILLS)
            places = rows - starts[first]
            # A scan asks for one row after another, and a slice copies nothing.
            is_run = (np.diff(rows) == 1).all()
            return fills.slice(places[0], len(rows)) if is_run else fills.take(from_numpy(places))

        engine.connection.create_function(
            name,
            look_up,
            [duckdb.sqltype("bigint")],
            duckdb.sqltype(_SQL_TYPE),
            type=PythonUDFType.ARROW,
        )
        try:
            yield name
        except (duckdb.Error, OSError) as error:
            # Ctrl-C may arrive while `look_up` runs, and the engine then reports it as an error.
            was_raised = "UDF: KeyboardInterrupt" in str(error)
            if was_raised or isinstance(error, duckdb.InterruptException):
                raise KeyboardInterrupt from None
            raise
        finally:
            engine.connection.remove_function(name)
    path.unlink()


def _write_blocks(engine: Engine, chunks: Sequence[tuple[range, str]], path: Path) -> list[int]:
    """Returns each block's first row."""
    starts: list[int] = []
    with engine.resource_errors(), pa.ipc.new_file(str(path), pa.schema(_FILLS)) as writer:
        for rows, cells in engine.progress.each(chunks):
            fills = one_batch(engine, engine.view("tasks/impute/fills_in_order", cells=cells))
            whole = _by_row(fills, rows)
            for start in range(0, len(rows), _BLOCK_ROWS):
                writer.write_batch(whole.slice(start, _BLOCK_ROWS))
                starts.append(rows[start])
    return starts


def _by_row(fills: pa.RecordBatch, rows: range) -> pa.RecordBatch:
    """One line for each of the rows, from a line for each fill."""
    places = np.from_dlpack(fills["row_id"]).astype(np.int64) - rows.start
    offsets = from_numpy(np.concatenate([[0], np.bincount(places, minlength=len(rows)).cumsum()]))
    lists = [pa.LargeListArray.from_arrays(offsets, fills[name]) for name in ("attribute", "label")]
    bits = np.zeros(len(rows), np.int64)
    np.bitwise_or.at(bits, places, 1 << np.from_dlpack(fills["attribute"]).astype(np.int64) % _BITS)
    return pa.RecordBatch.from_arrays([*lists, from_numpy(bits)], schema=pa.schema(_FILLS))

"""One version of a Delta table."""

from pathlib import PurePosixPath
from typing import TYPE_CHECKING

import pyarrow as pa
from pyarrow import fs

from rough_sql.engine import Engine
from rough_sql.errors import check_installed
from rough_sql.io.read.arrow import stage_batches
from rough_sql.io.read.parquet.folders import natural_order
from rough_sql.io.read.staging import Staged
from rough_sql.io.stores.s3 import delta_options, file_system, store_errors
from rough_sql.options import ReadOptions

if TYPE_CHECKING:
    from deltalake import DeltaTable


def stage_table(engine: Engine, place: str, options: ReadOptions) -> Staged:
    check_installed("A Delta table", "deltalake", extra="delta")
    from deltalake import DeltaTable
    from deltalake.exceptions import DeltaError

    with store_errors(f"read {place}", DeltaError):
        table = DeltaTable(place, options.snapshot, storage_options=delta_options(place))
        return stage_batches(engine, place, _rows(table, place))


def _rows(table: "DeltaTable", place: str) -> pa.RecordBatchReader:
    """File by file, oldest first, where PyArrow can read the files as they are."""
    from deltalake import SessionConfig
    from deltalake.exceptions import DeltaProtocolError

    system, path = file_system(place)
    try:
        dataset = table.to_pyarrow_dataset(filesystem=fs.SubTreeFileSystem(path, system))
    except DeltaProtocolError:
        # Only delta-rs's own scan knows deletion vectors and mapped columns. It follows the log.
        scan = table.scan(session_config=SessionConfig().with_target_partitions(1))
        return pa.RecordBatchReader.from_stream(scan)
    added = pa.table(table.get_add_actions()).select(["path", "modification_time"]).to_pylist()
    times = {PurePosixPath(file["path"]).name: file["modification_time"] for file in added}
    files = sorted(
        dataset.get_fragments(),
        key=lambda file: (times.get(PurePosixPath(file.path).name, 0), natural_order(file.path)),
    )
    batches = (b for file in files for b in file.to_batches(dataset.schema, batch_readahead=1))
    return pa.RecordBatchReader.from_batches(dataset.schema, batches)

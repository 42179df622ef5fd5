"""Writing a Delta table, as one new version."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from pyarrow import fs

from rough_sql.errors import InputError, check_installed
from rough_sql.io.places import Input, Output
from rough_sql.io.stores.s3 import delta_options, file_system, store_errors
from rough_sql.io.stores.tables import MARK
from rough_sql.io.types.substitutes import for_delta, substituted
from rough_sql.io.write.arrow import batch_reader
from rough_sql.io.write.stores.database import check_replaceable
from rough_sql.io.write.stores.draft import read_draft, sending_engine
from rough_sql.urls import scheme


@contextmanager
def open_store(output: Output) -> Iterator["Delta"]:
    check_installed("A Delta table", "deltalake", extra="delta")
    # delta-rs raises a bare Exception for a stream that fails.
    with store_errors(f"write to {output}", Exception):
        yield Delta(output)


class Delta:
    def __init__(self, output: Output) -> None:
        from deltalake import DeltaTable

        self._output, self._settings = output, delta_options(output)
        self._system, self._path = system, path = file_system(output)
        is_file = system.get_file_info(path).is_file
        inside = (
            [] if is_file else system.get_file_info(fs.FileSelector(path, allow_not_found=True))
        )
        has_log = any(entry.base_name == "_delta_log" for entry in inside)
        if is_file or (inside and not has_log):
            raise InputError(f"{output} holds files, and is not a Delta table. Name a new folder.")
        self._old = None
        if has_log and DeltaTable.is_deltatable(str(output), self._settings):
            self._old = DeltaTable(str(output), storage_options=self._settings)

    def check(self, output: Output, inputs: Sequence[Input]) -> None:
        if self._old:
            check_replaceable(output, MARK in (self._old.metadata().description or ""))

    def write(self, output: Output, draft: Path) -> None:
        self.check(output, ())
        self._draft = draft

    def commit(self) -> None:
        from deltalake import SessionConfig, write_deltalake

        is_append = self._output.if_exists == "append"
        if not self._old:
            # The log's folder comes first, or what a kill leaves would pass for plain Parquet.
            if not scheme(self._output):
                Path(self._path, "_delta_log").mkdir(parents=True, exist_ok=True)
            self._system.open_output_stream(f"{self._path}/_delta_log/.keep").close()
        with sending_engine(self._output) as engine:
            rows = read_draft(engine, self._draft, "delta")
            rowset = substituted(engine, rows.rowset, for_delta)
            with batch_reader(engine, rowset, [column.name for column in rows.columns]) as reader:
                write_deltalake(
                    self._old or str(self._output),
                    self._fitted(reader) if is_append else reader,
                    mode="append" if is_append else "overwrite",
                    schema_mode=None if is_append else "overwrite",
                    description=None if is_append or self._old else MARK,
                    storage_options=self._settings,
                    # With one partition, the rows keep their order.
                    session_config=SessionConfig().with_target_partitions(1),
                )

    def _fitted(self, reader: pa.RecordBatchReader) -> pa.RecordBatchReader:
        """In the table's own types. Arrow refuses 2.5 for an integer, where delta-rs cuts it."""
        if not self._old:
            return reader
        own = {field.name: field for field in pa.schema(self._old.schema().to_arrow())}
        return reader.cast(pa.schema(own.get(field.name, field) for field in reader.schema))

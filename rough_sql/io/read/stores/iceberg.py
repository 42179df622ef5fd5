"""One snapshot of an Iceberg table."""

import re
from typing import TYPE_CHECKING

import pyarrow as pa
from pyarrow import fs

from rough_sql.engine import Engine
from rough_sql.errors import InputError, check_installed
from rough_sql.io.read.arrow import stage_batches
from rough_sql.io.read.parquet.folders import natural_order
from rough_sql.io.read.staging import Staged
from rough_sql.io.stores import s3
from rough_sql.options import ReadOptions
from rough_sql.urls import scheme

if TYPE_CHECKING:
    from pyiceberg.table import Table


def stage_table(engine: Engine, place: str, options: ReadOptions) -> Staged:
    check_installed("An Iceberg table", "pyiceberg", extra="iceberg")
    # PyIceberg's errors share no class. It refuses equality deletes with a ValueError.
    with s3.store_errors(f"read {place}", Exception):
        return stage_batches(engine, place, _rows(_table(place, options.table), options.snapshot))


def _table(place: str, name: str | None) -> "Table":
    from pyiceberg.catalog import load_catalog
    from pyiceberg.table import StaticTable

    server = s3.endpoint()
    settings = {"s3.endpoint": server, "s3.region": s3.region(place)} if server else {}
    if scheme(place) != "iceberg":
        if name:
            raise InputError(f"{place} is one table. Leave out --table.")
        return StaticTable.from_metadata(_metadata_file(place), settings)
    if not name:
        raise InputError(f"Name a table of {place} with --table NAMESPACE.NAME.")
    return load_catalog(place.partition("://")[2], **settings).load_table(name)


def _metadata_file(place: str) -> str:
    """A folder's newest. PyIceberg itself follows a folder's version-hint.text."""
    system, path = s3.file_system(place)
    whole = f"s3://{path}" if scheme(place) else path
    if path.endswith(".metadata.json"):
        return whole
    names = [file.base_name for file in system.get_file_info(fs.FileSelector(f"{path}/metadata"))]
    if "version-hint.text" in names:
        return whole
    found = (re.fullmatch(r"v?(\d+).*\.metadata\.json", name) for name in names)
    versions = {match[0]: int(match[1]) for match in found if match}
    last = max(versions.values(), default=None)
    newest = [name for name, version in versions.items() if version == last]
    if len(newest) != 1:
        raise InputError(
            f"Only its catalog knows which metadata of {place} is current. Name that "
            ".metadata.json file, or read iceberg://CATALOG with --table."
        )
    return f"{whole}/metadata/{newest[0]}"


def _rows(table: "Table", snapshot_id: int | None) -> pa.RecordBatchReader:
    """File by file, in the order of their commits."""
    from pyiceberg.io.pyarrow import ArrowScan, schema_to_pyarrow

    scan = table.scan(snapshot_id=snapshot_id)
    columns, snapshot = scan.projection(), scan.snapshot()
    # Format version 1 has no sequence numbers.
    times = {one.snapshot_id: one.timestamp_ms for one in table.snapshots()}
    commits = {
        entry.data_file.file_path: (entry.sequence_number, times.get(entry.snapshot_id or 0, 0))
        for manifest in (snapshot.manifests(table.io) if snapshot else ())
        for entry in manifest.fetch_manifest_entry(table.io)
    }
    tasks = sorted(
        scan.plan_files(),
        key=lambda task: (commits[task.file.file_path], natural_order(task.file.file_path)),
    )
    reader = ArrowScan(table.metadata, table.io, columns, scan.row_filter)
    schema = schema_to_pyarrow(columns, include_field_ids=False)
    # Given all the tasks at once, it would read them all into memory.
    batches = (batch.cast(schema) for task in tasks for batch in reader.to_record_batches([task]))
    return pa.RecordBatchReader.from_batches(schema, batches)

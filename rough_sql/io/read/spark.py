"""Sources for the Spark engine.

Spark itself reads a DataFrame, a catalog table or Parquet at a URL. Anything else goes through the
usual readers, so that a file means the same on both engines, and is streamed to the shared folder.
"""

import re
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, functions, types

from rough_sql.engine import Engine
from rough_sql.engine.files import stamps
from rough_sql.engine.spark import SparkEngine
from rough_sql.engine.spark_folder import folders_along, holds
from rough_sql.engine.spark_session import cause, cluster_errors
from rough_sql.errors import InputError
from rough_sql.io.read.formats import check_options, is_store_url
from rough_sql.io.read.local import SourceLike, open_locally, reading_errors
from rough_sql.io.read.parquet.folders import check_no_log, natural_order
from rough_sql.io.read.source import Kind, Source, SourceColumn
from rough_sql.io.read.staging import check_names, positional, save_query
from rough_sql.options import BatchOptions

_TABLE_NAME = r"(\w+|`[^`]+`)(\.(\w+|`[^`]+`)){0,2}"
_SPARK_READS = (
    r"BOOLEAN|U?(TINY|SMALL|BIG)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*|DATE|TIMESTAMP( .*)?|BLOB"
)
_PLACE_BITS = 33
"""monotonically_increasing_id has the partition above these bits, and the row's place in them."""


def open_on_spark(engine: Engine, source: SourceLike, options: BatchOptions) -> Source:
    assert isinstance(engine, SparkEngine)
    name = source if isinstance(source, str) else "the table"
    try:
        with cluster_errors():
            if isinstance(source, str) and "://" in source and not is_store_url(source, options):
                check_options(name, "parquet", options)
                return _from_url(engine, source)
            if isinstance(source, str) and _is_in_catalog(engine, source):
                source = engine.session.table(source)
            if isinstance(source, DataFrame):
                check_options(name, "frame", options)
                return _from_frame(engine, name, source)
    except PySparkException as error:
        raise InputError(f"Cannot read {name}: {cause(error)}") from error
    return _from_this_machine(engine, source, options)


def _is_in_catalog(engine: SparkEngine, name: str) -> bool:
    if not re.fullmatch(_TABLE_NAME, name) or Path(name).exists():
        return False
    return engine.session.catalog.tableExists(name)


def _from_frame(engine: SparkEngine, name: str, frame: DataFrame) -> Source:
    """A DataFrame may give its rows in another order each time, so it is read once, to a copy."""
    position = functions.monotonically_increasing_id().alias("position")
    check_names(name, frame.columns)
    stored = frame.toDF(*positional(len(frame.columns)))
    with engine.copied(stored.select(*_cells(stored), position)) as copy:
        part = functions.shiftright("position", _PLACE_BITS).cast("string")
        placed = copy.withColumns({"part": part, "place": copy.position % 2**_PLACE_BITS})
        return _numbered(engine, name, frame.columns, placed)


def _from_url(engine: SparkEngine, url: str) -> Source:
    # Before reading, since Spark fails obscurely on Iceberg's metadata.
    check_no_log(folders_along(engine.session, url), partial(holds, engine.session))
    try:
        files = engine.parquet(url)
    except Py4JJavaError as error:
        if clash := re.search(r'incompatible data types (".*?" and ".*?")', str(error)):
            raise InputError(
                f"The files of {url} have a column as both {clash[1]}. "
                "Give it one type in all of them."
            ) from error
        raise
    check_names(url, files.columns)
    placed = files.select(
        "*",
        files.metadataColumn("_metadata").file_path,
        files.metadataColumn("_metadata").row_index,
    ).toDF(*positional(len(files.columns)), "part", "place")
    source = _numbered(engine, url, files.columns, placed.select(_cells(placed)))
    local = [
        Path(unquote(urlparse(file).path))
        for file in files.inputFiles()
        if file.startswith("file:")
    ]
    local.sort(key=natural_order)
    return replace(source, paths=local, stamps=stamps(local))


def _numbered(engine: SparkEngine, name: str, names: list[str], placed: DataFrame) -> Source:
    """`placed` has s0, s1, ..., the `part` that each row lies in, and its `place` there from 0."""
    rows = engine.name_frame(placed)
    sizes: dict[str, int] = dict(engine.fetch("io/read/parts", rows=rows))
    parts = sorted(sizes, key=natural_order)
    *starts, end = accumulate((sizes[part] for part in parts), initial=1)
    rowset = engine.create(
        "io/read/numbered",
        rows=rows,
        cells=positional(len(names)),
        starts=engine.constants(
            {"part": "string", "first_row": "bigint"}, list(zip(parts, starts, strict=True))
        ),
    )
    return Source(name, rowset, end - 1, _columns(names, placed))


def _from_this_machine(engine: SparkEngine, source: SourceLike, options: BatchOptions) -> Source:
    with engine.local_engine() as reader:
        read = open_locally(reader, source, options)
        # Now, since the reader's files go when it closes.
        own_types = read.declared.types() if read.declared.types else None
        cells = [
            f"s{c.index}"
            if c.is_nested or re.fullmatch(_SPARK_READS, c.type)
            else f"cast(s{c.index} as string) as s{c.index}"
            for c in read.columns
        ]
        with reading_errors(read.name):
            query = f"select row_id, {', '.join(cells)} from {read.rowset}"
            file = save_query(reader, query, len(cells))
        try:
            with cluster_errors():
                frame = engine.uploaded(file)
        except PySparkException as error:
            raise InputError(f"Spark cannot read {read.name}: {cause(error)}") from error
    engine.file_types = {f"s{c.index}": c.type for c in read.columns if c.type != "string"}
    return replace(
        read,
        rowset=engine.name_frame(frame),
        columns=_columns([column.name for column in read.columns], frame),
        declared=replace(read.declared, types=(lambda: own_types) if own_types else None),
    )


def _cells(frame: DataFrame) -> list[Any]:
    """A frame's columns, with text compared byte by byte, whatever its collation."""
    texts = (types.StringType, types.CharType, types.VarcharType, types.NullType)
    return [
        frame[field.name].cast("string") if isinstance(field.dataType, texts) else field.name
        for field in frame.schema
    ]


def _columns(names: list[str], frame: DataFrame) -> list[SourceColumn]:
    found = [frame.schema[stored].dataType for stored in positional(len(names))]
    return [
        SourceColumn(index, name, _type_name(type), _kind(type))
        for index, (name, type) in enumerate(zip(names, found, strict=True))
    ]


def _type_name(type: types.DataType) -> str:
    return "string" if isinstance(type, types.StringType) else type.simpleString().upper()


def _kind(type: types.DataType) -> Kind:
    if isinstance(type, types.DateType | types.TimestampType | types.TimestampNTZType):
        return "time"
    return "number" if isinstance(type, types.NumericType) else "text"

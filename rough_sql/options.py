"""The options that every job takes. Python, the command line and job files all use these names."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypedDict

Names = str | Sequence[str]
"""Column names: a list, or one string with commas between them."""

ValuesByColumn = Mapping[str, Sequence[str | float]]


class ReadOptions(TypedDict, total=False):
    """Reading"""

    format: Annotated[str, "The file's format, such as csv or jsonl (default: by its extension)."]
    no_header: Annotated[bool, "The first line is data; columns are named c1, c2, ..."]
    delimiter: Annotated[str, "The character between cells, or tab or space (default: detected)."]
    encoding: Annotated[str, "The encoding of a text file, such as cp1252 (default: utf-8)."]
    skip: Annotated[int, "Lines above the header to pass over (default: any title)."]
    keep_empty_rows: Annotated[bool, "Read a row of empty cells as a row of missing values."]
    sheet: Annotated[str, "The sheet of a workbook to read: its name, or its number from 1."]
    table: Annotated[str, "The table or view to read from a DuckDB database."]
    select: Annotated[str, "A SELECT statement to read from a DuckDB database."]


class ColumnOptions(TypedDict, total=False):
    """Columns"""

    decision: Annotated[str, "The column that holds each row's class."]
    id: Annotated[str, "A column that names each row; it is copied to the results."]
    attributes: Annotated[Names, "Use only these columns as attributes (a,b)."]
    ignore: Annotated[Names, "Columns to leave out of the attributes (a,b)."]
    missing: Annotated[Names, "A token for a missing cell, in place of ?, * and NaN. Repeatable."]
    concept_value: Annotated[str, "The token for an attribute-concept value, often -."]
    ignore_case: Annotated[bool, "Treat values that differ only in case as equal."]
    decimal: Annotated[str, "The decimal mark, where 1,234 could be either: point or comma."]
    dates: Annotated[str, "The order, where 01/02/2024 could be either: day-first or month-first."]
    discretize: Annotated[
        str, "How to cut continuous columns: quantile (default), width, mdl or none."
    ]
    bins: Annotated[int, "Intervals per continuous column (default 5)."]
    cuts: Annotated[ValuesByColumn, "Your own cuts for a column (COL=18,65). Repeatable."]
    categorical: Annotated[Names, "Numeric or time columns that must not be cut (a,b)."]
    domain: Annotated[ValuesByColumn, "All possible values of a column (COL=a,b,c). Repeatable."]


class RunOptions(TypedDict, total=False):
    """Running"""

    memory_limit: Annotated[
        str, "Memory for the engine, such as 1GB (default: half of what is there)."
    ]
    threads: Annotated[
        int, "Worker threads (default: one per core; at most one per 100MB of memory)."
    ]
    temp_dir: Annotated[str | Path, "Where to spill (default: the system's temporary folder)."]
    max_spill: Annotated[str, "The most disk space to spill to, such as 50GB."]
    wait: Annotated[float, "Seconds to wait for a result database that is in use (default 0)."]
    engine: Annotated[str, "The SQL engine: duckdb (default) or spark."]
    master: Annotated[str, "Spark's master, such as spark://HOST:7077 (default: this machine)."]
    shared_dir: Annotated[str, "A folder or URL that all of Spark's workers can write to."]
    chunk_size: Annotated[
        int, "The most distinct rows per chunk of the join. Never changes a result."
    ]
    join: Annotated[str, "The pair join: auto (default), scan or bitmap. Never changes a result."]
    show_sql: Annotated[bool, "Print each query to stderr as it runs."]
    progress: Annotated[bool, "Show or log progress on stderr (default: only at a terminal)."]


class LoadOptions(ReadOptions, ColumnOptions, RunOptions, total=False):
    """Everything that decides how a source becomes a table."""

    spark: Any
    """A SparkSession to run on."""


OPTION_GROUPS = (ColumnOptions, ReadOptions, RunOptions)
BATCH_OPTIONS = (
    *("id", "missing", "decimal", "dates"),
    *ReadOptions.__annotations__,
    *RunOptions.__annotations__,
)
"""Those that apply to new rows, whose columns a saved model has settled."""

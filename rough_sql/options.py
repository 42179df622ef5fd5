"""The options that say how a source is read, and where a job runs. Every task takes them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from rough_sql.errors import InputError
from rough_sql.settings import Amount, Count, Settings

DEFAULT_BINS, MAX_BINS = 5, 1000

PathLike = str | Path
Names = str | Sequence[str]
"""A list, or one string with commas between the items."""
ValuesByColumn = Mapping[str, str | Sequence[str | float]] | Names
"""A list for each column, or texts such as COLUMN=a,b,c."""
Tokens = Mapping[str, str | int | float | Sequence[str | int | float]] | str | Sequence[str]
"""Texts such as TOKEN and COLUMN=TOKEN, or the tokens of each column."""
DecimalMark = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first"]


class ResourceOptions(Settings):
    title = "Running"

    memory_limit: Annotated[
        str | None, "Memory for the engine, such as 1GB (default: half of what is there)."
    ] = None
    threads: Annotated[
        Count | None, "Worker threads (default: one per core; at most one per 100MB of memory)."
    ] = None
    temp_dir: Annotated[
        PathLike | None, "Where to spill (default: the system's temporary folder)."
    ] = None
    max_spill: Annotated[str | None, "The most disk space to spill to, such as 50GB."] = None
    wait: Annotated[Amount, "Seconds to wait for a database file that is in use."] = 0.0
    show_sql: Annotated[bool, "Print each query to stderr as it runs."] = False
    progress: Annotated[
        bool | None, "Show or log progress on stderr (default: only at a terminal)."
    ] = None


class RunOptions(ResourceOptions):
    title = "Running"

    engine: Annotated[
        Literal["duckdb", "spark"] | None, "Where to run: duckdb (default, this machine) or spark."
    ] = None
    master: Annotated[
        str | None, "Spark's master, such as spark://HOST:7077 (default: this machine)."
    ] = None
    shared_dir: Annotated[
        str | None, "A folder or URL that all of Spark's workers can write to."
    ] = None
    spark: Any = None
    """A SparkSession to run on."""
    chunk_size: Annotated[
        Count | None,
        "The most distinct rows on one side of a tile of the join; a shard has four times as many "
        "(default: from the memory). Never changes a result.",
    ] = None
    join: Annotated[
        Literal["auto", "scan", "bitmap"],
        "The pair join: auto, scan or bitmap. Never changes a result.",
    ] = "auto"


class ReadOptions(Settings):
    title = "Reading"

    format: Annotated[
        str | None, "The file's format, such as csv or jsonl (default: by its extension)."
    ] = None
    no_header: Annotated[bool, "The first line is data; columns are named c1, c2, ..."] = False
    delimiter: Annotated[
        str | None, "The character between cells, or tab or space (default: detected)."
    ] = None
    encoding: Annotated[
        str | None, "The encoding of a text file, such as cp1252 (default: utf-8)."
    ] = None
    skip: Annotated[
        Annotated[int, Meta(ge=0, le=10**9)] | None,
        "Lines above the header to pass over (default: any title).",
    ] = None
    header_rows: Annotated[
        Count | None, "Rows in the header, of which the first gives the names (default: detected)."
    ] = None
    footer_rows: Annotated[
        Annotated[int, Meta(ge=0)] | None,
        "Rows at the end to leave out, such as totals and notes (default: detected).",
    ] = None
    keep_empty_rows: Annotated[bool, "Read a row of empty cells as a row of missing values."] = (
        False
    )
    sheet: Annotated[
        str | None, "The sheet of a workbook to read: its name, or its number from 1."
    ] = None
    table: Annotated[str | None, "The table or view to read from a database."] = None
    select: Annotated[str | None, "A SELECT statement to read from a database."] = None
    snapshot: Annotated[
        Annotated[int, Meta(ge=0)] | None,
        "A Delta table's version, or an Iceberg table's snapshot id (default: the current one).",
    ] = None

    def check(self) -> None:
        super().check()
        if self.no_header and self.header_rows:
            raise InputError("Pass either --no-header or --header-rows.")
        if self.table is not None and self.select is not None:
            raise InputError("Pass either --table or --select, not both.")


class BatchOptions(ReadOptions, RunOptions):
    """Those that apply to new rows, whose columns a saved model has settled."""

    title = "Columns"

    id: Annotated[str | None, "A column that names each row; it is copied to the results."] = None
    missing: Annotated[
        Tokens | None,
        "A token for a missing cell, in place of ?, * and NaN, or beside a saved model's. "
        "COL=TOKEN adds one for one column. Repeatable.",
    ] = None
    decimal: Annotated[
        DecimalMark | None, "The decimal mark, where 1,234 could be either: point or comma."
    ] = None
    dates: Annotated[
        DateOrder | None, "The order, where 01/02/2024 could be either: day-first or month-first."
    ] = None


class LoadOptions(BatchOptions):
    """Everything that decides how a source becomes a table."""

    title = "Columns"

    decision: Annotated[str | None, "The column to explain or predict, such as a diagnosis."] = None
    attributes: Annotated[Names | None, "Use only these columns as attributes (a,b)."] = None
    ignore: Annotated[Names, "Columns to leave out of the attributes (a,b)."] = ()
    concept_value: Annotated[str | None, "The token for an attribute-concept value, often -."] = (
        None
    )
    ignore_case: Annotated[bool, "Treat values that differ only in case as equal."] = False
    discretize: Annotated[
        Literal["quantile", "width", "mdl", "none"] | None,
        "How to cut continuous columns: quantile (default), width, mdl or none.",
    ] = None
    bins: Annotated[
        Annotated[int, Meta(ge=2, le=MAX_BINS)] | None,
        f"Intervals per continuous column (default {DEFAULT_BINS}).",
    ] = None
    cuts: Annotated[ValuesByColumn, "Your own cuts for a column (COL=18,65). Repeatable."] = ()
    categorical: Annotated[
        Names, "Numeric or time columns that hold labels, and are never cut (a,b)."
    ] = ()
    domain: Annotated[
        ValuesByColumn, "All possible values of a column (COL=a,b,c). Repeatable."
    ] = ()

    def check(self) -> None:
        super().check()
        by_column("--cuts", self.cuts)
        by_column("--domain", self.domain)


def by_column(option: str, given: ValuesByColumn) -> Mapping[str, Sequence[str | float]]:
    if isinstance(given, Mapping):
        return {name: v.split(",") if isinstance(v, str) else v for name, v in given.items()}
    parsed = {}
    for entry in [given] if isinstance(given, str) else given:
        name, equals, values = entry.partition("=")
        if not equals:
            raise InputError(f"{option} must look like COLUMN=a,b,c, not {entry!r}.")
        parsed[name] = values.split(",")
    return parsed

"""Naming where a table is read from, and where one is written."""

from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, Self

from rough_sql.engine.files import SQLITE_OPENING, is_database, open_input
from rough_sql.errors import InputError, check_choice
from rough_sql.options import PathLike, ResourceOptions
from rough_sql.urls import POSTGRESQL, Url, scheme

STANDARD_INPUT = Path("-")
"""Among inputs, it stands for the file that standard input is redirected from, if any."""
STANDARD_OUTPUT = "-"
TABLE_FORMATS = (
    *(".parquet", ".csv", ".csv.gz", ".tsv", ".tsv.gz", ".jsonl", ".jsonl.gz", ".ndjson", ".json"),
    *(".xlsx", ".arrow", ".feather", ".ipc"),
)
DATABASES = ("postgresql", "sqlite", "duckdb")
_FORMATS = {
    **{extension: extension[1:] for extension in TABLE_FORMATS},
    **{".delta": "delta", ".sqlite": "sqlite", ".sqlite3": "sqlite"},
    **dict.fromkeys((".duckdb", ".ddb", ".db"), "duckdb"),
}
IfExists = Literal["replace", "append"]


class TableId(NamedTuple):
    """A database's table, under any spelling of its name and of the database's."""

    database: object
    table: object


def file_table(path: Path, schema: str, name: str) -> TableId:
    """A table in an SQLite or DuckDB file. Both take a name in any case."""
    found = path.stat() if path.exists() else None
    database = (found.st_dev, found.st_ino) if found else path.resolve()
    return TableId(database, (schema.lower(), name.lower()))


Input = Path | Url | TableId
"""Something that was read, which no output may change."""


def path_or_url(place: PathLike) -> Path | Url:
    """A Path would turn a URL's // into /."""
    return Url(place) if isinstance(place, str) and scheme(place) else Path(place)


class Output(Url):
    """Where a result table goes. Any `write` takes one in place of a path.

    >>> Output("shop.sqlite", table="filled", if_exists="append").kind
    'sqlite'
    """

    kind: str
    """A file's extension without its dot, or the kind of store."""
    table: str
    if_exists: IfExists | None
    options: ResourceOptions

    def __new__(
        cls,
        place: PathLike,
        *,
        table: str | None = None,
        if_exists: IfExists | None = None,
        format: str | None = None,
        options: ResourceOptions | None = None,
    ) -> Self:
        output = super().__new__(cls, place if isinstance(place, str) else str(place))
        output.kind, output.table = kind_of(output, format), table or ""
        output.if_exists, output.options = if_exists, options or ResourceOptions()
        if output.kind in DATABASES and not table:
            raise InputError(f"{output} is a database. Name the table to write with --out-table.")
        if table and output.kind not in DATABASES:
            raise InputError(f"--out-table applies to a database, and {output} is not one.")
        if if_exists:
            check_choice("--if-exists", if_exists, ("replace", "append"))
            if output.is_file:
                raise InputError(f"--if-exists applies to a table, and {output} is a file.")
        if not output.is_file and output == STANDARD_OUTPUT:
            raise InputError(f"A {output.kind} table cannot go to standard output.")
        return output

    def __reduce__(self) -> tuple[object, ...]:
        return str.__new__, (type(self), str(self)), vars(self)

    @classmethod
    def of(cls, place: PathLike) -> "Output":
        return place if isinstance(place, Output) else cls(place)

    @property
    def is_file(self) -> bool:
        return self.kind not in (*DATABASES, "delta")

    @property
    def is_on_cluster(self) -> bool:
        """Whether it is at a URL that only Spark can write to."""
        return scheme(self) not in (None, "s3", *POSTGRESQL)

    def check_cluster(self, has_spark: bool) -> None:
        if self.is_on_cluster and not (has_spark and self.kind == "parquet"):
            raise InputError(
                f"Cannot write this output to {self}. Name a local file, or write Parquet with "
                "--engine spark."
            )

    @property
    def name(self) -> str:
        """What messages call it."""
        return f"the table {self.table!r} in {self}" if self.table else str(self)


def kind_of(place: PathLike, format: str | None = None) -> str:
    if scheme(place) in POSTGRESQL:
        return "postgresql"
    if format:
        check_choice("--out-format", format, dict.fromkeys(_FORMATS.values()))
        return format
    if place == STANDARD_OUTPUT:
        return "csv"
    name = str(place).lower().rstrip("/")
    named = next((kind for extension, kind in _FORMATS.items() if name.endswith(extension)), None)
    if kind := (None if name.endswith(TABLE_FORMATS) else _existing(Path(place))) or named:
        return kind
    raise InputError(
        f"Cannot tell how to write {place}. End its name in {', '.join(_FORMATS)}, "
        "or pass --out-format."
    )


def _existing(path: Path) -> str | None:
    with suppress(OSError):
        if (path / "_delta_log").is_dir():
            return "delta"
        if path.is_file():
            with open_input(path) as file:
                is_sqlite = file.read(len(SQLITE_OPENING)) == SQLITE_OPENING
            return "sqlite" if is_sqlite else "duckdb" if is_database(path) else None
    return None

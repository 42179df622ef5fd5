"""Writing result tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, cast

from rough_sql.engine import Engine
from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.io.write.formats import write_file

if TYPE_CHECKING:
    from rough_sql.engine.spark import SparkEngine
    from rough_sql.io.types.table import InputTypes


def write_table(
    engine: Engine,
    rowsets: Sequence[str],
    path: Path,
    names: Sequence[str] | None = None,
    types: "InputTypes | None" = None,
) -> None:
    """Write rowsets one after another, in the format that the extension names.

    `names` replaces the columns' names, by position. Users' names go here and not in the SQL,
    which cannot tell `Age` from `age`. `types` are those that the columns had in the input.
    """
    with on_this_machine(engine, rowsets) as (local, rowset):
        write_file(local, rowset, path, names, types)


@contextmanager
def on_this_machine(engine: Engine, rowsets: Sequence[str]) -> Iterator[tuple[DuckDBEngine, str]]:
    """Rowsets as one, one after another, and the DuckDB engine that has it."""
    if isinstance(engine, DuckDBEngine):
        with engine.concatenated(rowsets) as rowset:
            yield engine, rowset
    else:
        with cast("SparkEngine", engine).downloaded(rowsets) as downloaded:
            yield downloaded

"""Writing result tables."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from rough_sql.engine import Engine
from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.io.write.formats import write_file

if TYPE_CHECKING:
    from rough_sql.engine.spark import SparkEngine


def write_table(
    engine: Engine, rowsets: Sequence[str], path: Path, names: Sequence[str] | None = None
) -> None:
    """Write rowsets one after another, in the format that the extension names.

    `names` replaces the columns' names, by position. Users' names go here and not in the SQL,
    which cannot tell `Age` from `age`.
    """
    if isinstance(engine, DuckDBEngine):
        with engine.concatenated(rowsets) as rowset:
            write_file(engine, rowset, path, names)
    else:
        with cast("SparkEngine", engine).downloaded(rowsets) as (local, rowset):
            write_file(local, rowset, path, names)

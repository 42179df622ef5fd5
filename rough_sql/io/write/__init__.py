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
    engine: Engine, relations: Sequence[str], path: Path, names: Sequence[str] | None = None
) -> None:
    """Write relations one after another, in the format that the extension names.

    `names` replaces the columns' names, by position. Users' names go here and not in the SQL,
    which cannot tell `Age` from `age`.
    """
    if isinstance(engine, DuckDBEngine):
        with engine.concatenated(relations) as relation:
            write_file(engine, relation, path, names)
    else:
        with cast("SparkEngine", engine).downloaded(relations) as (local, relation):
            write_file(local, relation, path, names)

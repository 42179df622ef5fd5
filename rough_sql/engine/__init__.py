"""Rendering the SQL templates and running them."""

from rough_sql.engine.base import Engine
from rough_sql.errors import InputError, check_choice
from rough_sql.options import RunOptions

__all__ = ["Engine", "start_engine"]


def start_engine(options: RunOptions) -> Engine:
    check_choice("--engine", options.get("engine", "duckdb"), ["duckdb"])
    for name, count in (
        ("threads", options.get("threads")),
        ("chunk-size", options.get("chunk_size")),
    ):
        if count is not None and count < 1:
            raise InputError(f"--{name} must be at least 1, not {count}.")
    from rough_sql.engine.duckdb import DuckDBEngine

    return DuckDBEngine(options)

"""Rendering the SQL templates and running them."""

import sys
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any, cast

from rough_sql.engine.base import Engine
from rough_sql.errors import InputError, check_choice
from rough_sql.options import LoadOptions

__all__ = ["SPARK_JOBS", "Engine", "refuse_spark", "start_engine"]

SPARK_JOBS = ("analyze", "pairs", "impute")


def start_engine(options: LoadOptions, source: object = None) -> Engine:
    check_choice("--engine", options.get("engine", "duckdb"), ["duckdb", "spark"])
    for name, count in (
        ("threads", options.get("threads")),
        ("chunk-size", options.get("chunk_size")),
    ):
        if count is not None and count < 1:
            raise InputError(f"--{name} must be at least 1, not {count}.")
    if _is_spark_frame(source):
        options = {"spark": cast(Any, source).sparkSession, **options}
    if options.get("engine") == "spark" or ("spark" in options and "engine" not in options):
        return _start_spark(options)
    for name in ("master", "shared_dir", "spark"):
        if name in options:
            given = f"--{name.replace('_', '-')}" if name != "spark" else "A Spark frame or session"
            raise InputError(f"{given} needs --engine spark.")
    from rough_sql.engine.duckdb import DuckDBEngine

    return DuckDBEngine(options)


def refuse_spark(job: str, source: object, options: Mapping[str, object]) -> None:
    """For a job that runs on DuckDB alone. `source` may be a loaded Table."""
    engine = getattr(source, "engine", None)
    if (
        (isinstance(engine, Engine) and engine.dialect == "spark")
        or options.get("engine") == "spark"
        or options.get("spark") is not None
        or _is_spark_frame(source)
    ):
        raise InputError(
            f"Spark runs only {', '.join(SPARK_JOBS)}, and not {job}. "
            "Run it on the default engine, over a file or a Polars or pandas frame."
        )


def _is_spark_frame(source: object) -> bool:
    spark = sys.modules.get("pyspark.sql")
    return spark is not None and isinstance(source, spark.DataFrame)


def _start_spark(options: LoadOptions) -> Engine:
    if find_spec("pyspark") is None:
        raise InputError("--engine spark needs pyspark. Install it: pip install 'rough-sql[spark]'")
    from rough_sql.engine.spark import SparkEngine

    return SparkEngine(options)

"""Rendering the SQL templates and running them."""

import sys
from dataclasses import replace
from typing import Any, cast

from rough_sql.engine.base import Engine
from rough_sql.errors import InputError, check_installed
from rough_sql.options import RunOptions
from rough_sql.settings import flag

__all__ = ["Engine", "start_engine", "wants_spark"]


def start_engine(options: RunOptions, source: object = None) -> Engine:
    if _is_spark_frame(source) and options.spark is None:
        options = replace(options, spark=cast(Any, source).sparkSession)
    if wants_spark(options, source) and options.engine != "duckdb":
        return _start_spark(options)
    for name in options.given().keys() & {"master", "shared_dir", "spark"}:
        given = "A Spark frame or session" if name == "spark" else flag(name)
        raise InputError(f"{given} needs --engine spark.")
    return Engine(options)


def wants_spark(options: RunOptions, source: object) -> bool:
    return options.engine == "spark" or options.spark is not None or _is_spark_frame(source)


def _is_spark_frame(source: object) -> bool:
    spark = sys.modules.get("pyspark.sql")
    return spark is not None and isinstance(source, spark.DataFrame)


def _start_spark(options: RunOptions) -> Engine:
    for package in "pyspark", "pandas":
        check_installed("--engine spark", package, extra="spark")
    from rough_sql.engine.spark import SparkEngine

    return SparkEngine(options)

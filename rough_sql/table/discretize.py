"""Cutting continuous columns into intervals."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from rough_sql.engine import Engine
from rough_sql.errors import InputError, check_choice
from rough_sql.options import ColumnOptions
from rough_sql.table.model import Column

CONTINUOUS_ABOVE = 20
"""A numeric or time column with more distinct values than this is continuous."""
DEFAULT_BINS, MAX_BINS = 5, 1000
METHODS = ("quantile", "none")


def check_discretization(options: ColumnOptions) -> None:
    check_choice("--discretize", options.get("discretize", "quantile"), METHODS)
    if not 2 <= options.get("bins", DEFAULT_BINS) <= MAX_BINS:
        raise InputError(f"--bins must be from 2 to {MAX_BINS}, not {options['bins']}.")


def is_continuous(column: Column) -> bool:
    return column.kind != "text" and column.size > CONTINUOUS_ABOVE


def find_cuts(
    engine: Engine, distinct_values: str, columns: Sequence[Column], options: ColumnOptions
) -> dict[int, tuple[float, ...]]:
    """The cuts of each continuous column, by its index."""
    cuts: dict[int, tuple[float, ...]] = {c.index: () for c in columns if is_continuous(c)}
    if not cuts or options.get("discretize") == "none":
        return {}
    for index, cut in engine.fetch(
        "encode/quantile_cuts",
        distinct_values=distinct_values,
        attributes=list(cuts),
        bins=options.get("bins", DEFAULT_BINS),
    ):
        cuts[index] += (cut,)
    return cuts


def cut_labels(column: Column) -> list[str]:
    """A column's cuts as numbers or dates."""
    if column.kind == "time":
        moments = (datetime(1970, 1, 1) + timedelta(microseconds=c) for c in column.cuts or ())
        return [str(moment).removesuffix(" 00:00:00") for moment in moments]
    return [repr(cut).removesuffix(".0") for cut in column.cuts or ()]


def interval_labels(column: Column) -> list[str]:
    ends = ["-inf", *cut_labels(column), "inf"]
    return [f"({low}, {high}{')' if high == 'inf' else ']'}" for low, high in pairwise(ends)]

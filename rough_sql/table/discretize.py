"""Cutting continuous columns into intervals."""

import math
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise

from rough_sql.engine import Engine
from rough_sql.engine.spread import Spread
from rough_sql.errors import InputError
from rough_sql.options import MAX_BINS
from rough_sql.table.model import CONTINUOUS_ABOVE, Column
from rough_sql.table.spread import from_values

_EPOCH = datetime(1970, 1, 1)

Cuts = dict[int, tuple[float, ...]]
"""The cuts of each column in ascending order, by its index."""


def is_continuous(column: Column) -> bool:
    return column.is_ordered and column.size > CONTINUOUS_ABOVE


def unsupervised_cuts(
    engine: Engine,
    distinct_values: str,
    spread: Sequence[Spread],
    columns: Sequence[Column],
    method: str,
    bins: int,
) -> Cuts:
    """Cuts for intervals of equal weight (`quantile`) or equal `width`."""
    cuts: dict[int, list[float]] = {column.index: [] for column in columns}
    is_time = {column.index: column.kind == "time" for column in columns}
    with engine.scratch():
        if method == "width":
            ranges = finite_ranges(engine, distinct_values, spread, list(cuts))
            found = engine.fetch("table/width_cuts", ranges=ranges, bins=bins)
        else:
            shape = {"attributes": list(cuts), "bins": bins}
            tops = from_values(engine, distinct_values, spread, "table/quantile_intervals", **shape)
            found = engine.fetch("table/quantile_cuts", intervals=tops)
    for index, cut in found:
        if math.isfinite(cut):
            cuts[index].append(_rounded(cut, is_time[index]) if method == "width" else cut)
    return {index: tuple(sorted(set(found))) for index, found in cuts.items()}


def finite_ranges(
    engine: Engine, distinct_values: str, spread: Sequence[Spread], attributes: Sequence[int]
) -> str:
    """A view of attribute, lowest and highest."""
    ranges = from_values(engine, distinct_values, spread, "table/ranges", attributes=attributes)
    return engine.view("table/merged_ranges", ranges=ranges)


def mdl_cuts(engine: Engine, counts: str, columns: Sequence[Column]) -> Cuts:
    """Split every interval at once, round by round, until no split passes the MDL test."""
    cuts: dict[int, list[float]] = {column.index: [] for column in columns}
    parts = [(column, -math.inf, math.inf) for column in columns]
    while parts:
        table = engine.constants(
            {"part": "int", "attribute": "int", "lowest": "double", "highest": "double"},
            [(part, column.index, low, high) for part, (column, low, high) in enumerate(parts)],
        )
        halves = []
        for part, below, above in engine.fetch("table/mdl_splits", counts=counts, parts=table):
            column, lowest, highest = parts[part]
            cuts[column.index].append(cut_between(column, below, above))
            halves += [(column, lowest, below), (column, above, highest)]
            if len(cuts[column.index]) >= MAX_BINS:
                raise InputError(
                    f"--discretize mdl finds over {MAX_BINS} intervals in {column.name!r}. "
                    "Give it --cuts, or leave it out with --ignore."
                )
        parts = halves
    return {index: tuple(sorted(found)) for index, found in cuts.items()}


def cut_between(column: Column, below: float, above: float) -> float:
    """The midpoint, rounded to two decimal places more than the gap needs."""
    middle = _rounded(below / 2 + above / 2, column.kind == "time")
    if column.kind != "time" and 0 < above - below < math.inf:
        middle = round(middle, 2 - math.floor(math.log10(min(above - below, 1))))
    return middle if below <= middle < above else below


def given_cuts(columns: Sequence[Column], given: Mapping[int, Sequence[str | float]]) -> Cuts:
    return {
        column.index: _parse_cuts(column, given[column.index])
        for column in columns
        if column.index in given
    }


def cut_labels(column: Column) -> list[str]:
    """A column's cuts as numbers, dates or times of day."""
    if column.kind != "time":
        return [repr(cut).removesuffix(".0") for cut in column.cuts or ()]
    # As a double, the last microsecond of 9999 rounds past what a datetime can hold.
    first, last = datetime.min - _EPOCH, datetime.max - _EPOCH
    spans = (timedelta(microseconds=cut) for cut in column.cuts or ())
    moments = [_EPOCH + max(first, min(span, last)) for span in spans]
    if column.notation == "clock":
        return [str(moment.time()) for moment in moments]
    return [str(moment).removesuffix(" 00:00:00") for moment in moments]


def interval_labels(column: Column) -> list[str]:
    ends = ["-inf", *cut_labels(column), "inf"]
    return [f"({low}, {high}{')' if high == 'inf' else ']'}" for low, high in pairwise(ends)]


def _rounded(cut: float, is_time: bool) -> float:
    """Without the noise of binary arithmetic: 0.3, and not 0.30000000000000004."""
    return float(round(cut) if is_time else f"{cut:.14g}")


def _parse_cuts(column: Column, given: Sequence[str | float]) -> tuple[float, ...]:
    if column.kind == "text":
        raise InputError(f"--cuts: {column.name!r} is read as text, so it cannot be cut.")
    try:
        cuts = {_parse_cut(column, cut) for cut in given}
    except (ValueError, TypeError):
        cuts = {math.nan}
    if len(cuts) >= MAX_BINS or not all(map(math.isfinite, cuts)):
        dates = "times such as 09:30" if column.notation == "clock" else "dates such as 2024-01-31"
        raise InputError(
            f"--cuts for {column.name!r} must be fewer than {MAX_BINS} "
            f"{dates if column.kind == 'time' else 'numbers'}, not {str(given)[:80]}."
        )
    return tuple(sorted(cuts))


def _parse_cut(column: Column, cut: str | float) -> float:
    if column.kind == "number" or isinstance(cut, float):
        return float(cut)
    if column.notation == "clock":
        moment = datetime.combine(date(1970, 1, 1), time.fromisoformat(str(cut).strip()))
    else:
        moment = datetime.fromisoformat(str(cut).strip())
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return (moment - _EPOCH) / timedelta(microseconds=1)

"""Choosing the bins of a table's columns. They hold no label, and only rounded numbers."""

import math
import sys
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

from msgspec.structs import replace

from rough_sql.table.discretize import finite_ranges, unsupervised_cuts
from rough_sql.table.drift.baseline import Baseline, ColumnBaseline
from rough_sql.table.drift.counting import count_bins
from rough_sql.table.model import Column, Table

_INTERVALS, _MOST_COMMON = 10, 15
_LEAST_COMMON_SHARE = 0.01
_HOUR = 3_600_000_000
"""In microseconds, which times are counted in."""
_LARGEST = Fraction(sys.float_info.max)


def fit_baseline(table: Table, listed: Collection[int], unknown: Collection[int] = ()) -> Baseline:
    """`listed` are the columns whose labels the model keeps, under the table's codes.

    Of the `unknown` columns, and of any other text, only the holes are counted.
    """
    columns = {c: ColumnBaseline(c.name, c.kind, c.notation) for c in table.attributes}
    # Even where they are declared to be labels, new dates are no surprise.
    labels = [c for c in columns if c.index in listed and not (c.is_ordered or columns[c].is_dates)]
    numbers = [c for c in columns if c.kind != "text" and c not in labels]
    for column, common, once in _common_labels(table, labels):
        columns[column] = replace(columns[column], common=common, once=once)
    for column, points in _deciles(table, [c for c in numbers if c.index not in unknown]):
        columns[column] = replace(columns[column], bounds=_bounds(columns[column], points))
    counts = count_bins(table, columns, is_batch=False)
    return Baseline(table.rows, tuple(replace(c, counts=counts[c.name]) for c in columns.values()))


def _common_labels(
    table: Table, columns: Sequence[Column]
) -> Iterator[tuple[Column, tuple[int, ...], int]]:
    """Each column with the codes of its common labels, and how many labels it has only once."""
    if not columns:
        return
    found = table.engine.fetch(
        "table/drift/common",
        values=table.values,
        distinct_values=table.distinct_values,
        attributes=[column.index for column in columns],
        least_rows=math.ceil(_LEAST_COMMON_SHARE * table.rows),
        most=_MOST_COMMON,
    )
    common: dict[int, list[int]] = {column.index: [] for column in columns}
    once = dict.fromkeys(common, 0)
    for index, code, weight in found:
        if code is None:
            once[index] = weight
        else:
            common[index].append(code)
    yield from ((c, tuple(common[c.index]), once[c.index]) for c in columns)


def _deciles(table: Table, columns: Sequence[Column]) -> Iterator[tuple[Column, list[float]]]:
    """Each column that has finite numbers, with the least, its deciles and the greatest."""
    if not columns:
        return
    engine, by_index = table.engine, {column.index: column for column in columns}
    values = table.distinct_values, table.spread_values
    cuts = unsupervised_cuts(engine, *values, columns, "quantile", _INTERVALS)
    ranges = finite_ranges(engine, *values, list(by_index))
    for index, lowest, highest in engine.fetch("engine/copy", rowset=ranges):
        yield by_index[index], [lowest, *cuts[index], highest]


def _bounds(column: ColumnBaseline, points: Sequence[float]) -> tuple[float, ...]:
    """Round numbers near the points. The points themselves are values of the user's rows."""
    unit = 24 * _HOUR if column.is_dates else _HOUR if column.kind == "time" else 1
    exact = sorted({Fraction(repr(point)) / unit for point in points})
    lowest, highest = exact[0], exact[-1]
    span = (
        highest - lowest or (Fraction(2) if column.kind == "time" else abs(lowest)) or Fraction(1)
    )
    bounds = [-_rounded_up(-lowest, span)]
    for cut in () if column.is_dates else points[1:-1]:
        middle = Fraction(repr(cut)) / unit
        gap = min((abs(other - middle) for other in exact if other != middle), default=span)
        bounds.append(_rounded_up(middle, gap))
    bounds.append(_rounded_up(highest, span))
    return tuple(float(max(-_LARGEST, min(bound * unit, _LARGEST))) for bound in bounds)


def _rounded_up(number: Fraction, gap: Fraction) -> Fraction:
    """To the largest power of ten that fits twice in the gap.

    >>> float(_rounded_up(Fraction("51234.56"), Fraction(7000)))
    52000.0
    """
    step = Fraction(10) ** math.floor(math.log10(gap.numerator) - math.log10(2 * gap.denominator))
    return math.ceil(number / step) * step

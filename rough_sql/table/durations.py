"""Durations, which the engine holds as counts of a unit. A saved model records that unit."""

from collections.abc import Mapping
from dataclasses import replace

from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.read import Source, SourceColumn
from rough_sql.io.types import UNIT_DECIMALS, DurationUnit
from rough_sql.table.model import Column


def duration_unit(source: Source, column: SourceColumn) -> DurationUnit | None:
    """None for a column of anything else."""
    types = source.declared.types
    return types()[column.index].duration_unit if types and column.type == "BIGINT" else None


def in_saved_units(engine: Engine, source: Source, saved: Mapping[SourceColumn, Column]) -> Source:
    """A batch, with its durations counted as those of the `saved` columns were."""
    for column, old in saved.items():
        if old.unit and (own := duration_unit(source, column)) and own != old.unit:
            source = _recounted(engine, source, column, own, old.unit)
    return source


def _recounted(
    engine: Engine, source: Source, column: SourceColumn, own: DurationUnit, unit: DurationUnit
) -> Source:
    shift = UNIT_DECIMALS[unit] - UNIT_DECIMALS[own]
    change = {"column": column, "factor": 10 ** max(shift, 0), "divisor": 10 ** max(-shift, 0)}
    if engine.fetch_each(source.shards, "table/uncountable", source=source.rowset, **change):
        raise InputError(
            f"The model counts the durations of {column.name!r} in {unit}, which cannot hold all "
            f"of those in {source.name}. Convert them to {unit}, or fit the model again in {own}."
        )
    rowset = engine.view("table/recounted", source=source.rowset, columns=source.columns, **change)
    assert source.declared.types
    types = source.declared.types()
    changed = types.changed({column.index: types[column.index].in_unit(unit)})
    return replace(source, rowset=rowset, declared=replace(source.declared, types=lambda: changed))

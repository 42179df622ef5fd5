"""What rules may do with a column of numbers or times: cut it, or only name its values."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rough_sql.table import Column, Table
from rough_sql.table.encode import encode
from rough_sql.table.roles import assign_roles

_MDL_ROWS = 20_000
_MOST_MERGED = 0.1
"""A continuous column is still worth cutting if only this share of its values are merged."""


class Scale(NamedTuple):
    """A row of tasks/rules/scales.sql."""

    size: int
    lowest: float
    highest: float
    step: float | None
    is_rounded: bool
    merged_share: float


def scales(table: Table) -> dict[int, Scale]:
    """For each attribute that is not text, by its index."""
    columns = [column for column in table.attributes if column.kind != "text"]
    if not columns:
        return {}
    rows = table.engine.fetch(
        "tasks/rules/scales", distinct_values=table.distinct_values, columns=columns
    )
    return {index: Scale(*scale) for index, *scale in rows}


def with_exact_values(table: Table) -> Table:
    """A model holds numbers as doubles. Where those would merge values, it holds their labels."""
    known = scales(table)
    if blurred := [
        column.name
        for column in open_columns(table)
        if column.cuts is not None and known[column.index].merged_share > _MOST_MERGED
    ]:
        named = assign_roles(table.source, table.options).categorical
        categorical = [*blurred, *(table.source.columns[index].name for index in sorted(named))]
        table = encode(table.engine, table.source, replace(table.options, categorical=categorical))

    def exact(column: Column) -> Column:
        scale = known.get(column.index) if column.cuts is None else None
        if scale and (scale.merged_share or (scale.is_rounded and column.is_nominal)):
            return replace(column, kind="text", notation="plain")
        return column

    return replace(table, attributes=tuple(map(exact, table.attributes)))


def open_columns(table: Table) -> list[Column]:
    """The ordered columns whose cuts the user left to the rules."""
    roles, method = assign_roles(table.source, table.options), table.options.discretize
    is_given = method in ("quantile", "width") or (
        method is None and table.options.bins is not None
    )
    return [
        column
        for column in table.attributes
        if column.is_ordered
        and column.index not in roles.cuts
        and (column.size > 1 if column.cuts is None else not is_given)
    ]


def cut_by_mdl(table: Table, columns: Sequence[Column]) -> list[Column]:
    """The open columns that may be cut only where MDL finds that the decision changes."""
    return [c for c in columns if table.options.discretize == "mdl" and c.cuts is not None]


def sampled_numbers(table: Table, columns: Sequence[Column]) -> str:
    """What `mdl_cuts` needs, from a seeded sample of the rows that have a decision."""
    return table.engine.create(
        "tasks/rules/sampled_numbers",
        coded=table.coded_with_kinds,
        source=table.source.rowset,
        columns=columns,
        share=min(1.0, _MDL_ROWS / table.rows),
    )

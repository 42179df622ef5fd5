"""Widening the types of a batch that could not hold a saved model's values."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rough_sql.io.read import Source
from rough_sql.table import Column, Table

_WIDEST = {"text": "string", "number": "double", "time": "timestamp"}
_PLAIN_TYPES = r"BOOLEAN|(TINY|SMALL|BIG)INT|INTEGER|FLOAT|DOUBLE|DATE|TIMESTAMP|DECIMAL\(\d+,\d+\)"


def widened(batch: Table, saved: Sequence[Column]) -> Table:
    """The batch with a source in which each attribute can take any of its saved values."""
    source = batch.source
    columns = list(source.columns)
    for column, old in zip(batch.attributes, saved, strict=True):
        type = _type_for(batch, column, old)
        if type != columns[column.index].type:
            kind = "text" if type == "string" else old.kind
            columns[column.index] = replace(columns[column.index], type=type, kind=kind)
    retyped = [new for new, old in zip(columns, source.columns, strict=True) if new != old]
    if not retyped:
        return batch
    blank = [column.index for column in batch.attributes if column.missing == batch.rows]
    change = {"columns": columns, "retyped": retyped, "blank": blank}
    rowset = batch.engine.view("tasks/impute/widened", source=source.rowset, **change)
    head = source.stored_head and batch.engine.view(
        "tasks/impute/widened", source=source.head, **change
    )
    declared = source.declared
    if own_types := declared.types:
        positions = [column.index for column in retyped]
        declared = replace(declared, types=lambda: own_types().without(positions))
    return replace(
        batch,
        source=replace(source, rowset=rowset, stored_head=head, columns=columns, declared=declared),
    )


def _type_for(batch: Table, column: Column, old: Column) -> str:
    stored = batch.source.columns[column.index]
    if stored.type == old.type:
        return stored.type
    is_alike = stored.kind == old.kind
    # A frame gives an empty column no type or a numeric one, which says nothing of its values.
    if column.missing == batch.rows and (
        (stored.kind == "number" and not is_alike) or _has_no_type(batch.source, column)
    ):
        return old.type if re.fullmatch(_PLAIN_TYPES, old.type) else "string"
    if stored.type == "string" or old.notation != "plain":
        return "string"
    misfits = batch.engine.fetch(
        "tasks/impute/misfits",
        values=batch.values,
        column=Column(**vars(stored)),
        by_label=stored.kind == "text" or not is_alike,
    )
    if not misfits:
        return stored.type
    return _WIDEST[stored.kind] if is_alike else "string"


def _has_no_type(source: Source, column: Column) -> bool:
    return source.declared.types is not None and source.declared.types()[column.index].is_null

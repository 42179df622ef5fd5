"""Widening the types of a batch that could not hold a saved model's values."""

from collections.abc import Sequence
from dataclasses import replace

from rough_sql.table import Column, Table

_WIDEST = {"text": "string", "number": "double", "time": "timestamp"}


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
    rowset = batch.engine.view(
        "tasks/impute/widened", source=source.rowset, columns=columns, retyped=retyped
    )
    for column_name in (f"s{column.index}" for column in retyped):
        batch.engine.file_types.pop(column_name, None)
    names = {column.name for column in retyped}
    dtypes = {name: type for name, type in source.declared.dtypes.items() if name not in names}
    declared = replace(source.declared, dtypes=dtypes)
    return replace(batch, source=replace(source, rowset=rowset, columns=columns, declared=declared))


def _type_for(batch: Table, column: Column, old: Column) -> str:
    stored = batch.source.columns[column.index]
    if stored.type in ("string", old.type):
        return stored.type
    is_alike = stored.kind == old.kind
    # A frame gives an empty column a numeric type, which says nothing about what it should hold.
    is_untyped = stored.kind == "number" and not is_alike and column.missing == batch.rows
    if is_untyped or old.notation != "plain":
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

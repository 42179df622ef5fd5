"""Cutting a coded table's columns at other points."""

from dataclasses import replace

from rough_sql.engine.chunks import chunk_of, row_chunks
from rough_sql.table.discretize import Cuts
from rough_sql.table.model import Table

_BYTES_PER_CELL = 40


def recut(table: Table, cuts: Cuts) -> Table:
    """The table with these cuts on some attributes. Its `values` still list the old codes."""
    engine = table.engine
    attributes = tuple(c.cut_at(cuts[c.index]) if c.index in cuts else c for c in table.attributes)
    # An uncut column that gets an interval for each of its values keeps its codes.
    recoded = [
        new
        for new, old in zip(attributes, table.attributes, strict=True)
        if new.cuts != old.cuts and (old.cuts is not None or new.size != old.size)
    ]
    coded = None
    if recoded:
        chunks = row_chunks(engine, table.rows, _BYTES_PER_CELL * len(attributes))
        for rows in engine.progress.each(chunks):
            coded = engine.append(
                coded,
                "table/recut",
                coded=chunk_of(engine, table.coded_with_kinds, rows),
                source=chunk_of(engine, table.source.rowset, rows),
                attributes=attributes,
                recoded=recoded,
            )
    return replace(table, attributes=attributes, coded_with_kinds=coded or table.coded_with_kinds)

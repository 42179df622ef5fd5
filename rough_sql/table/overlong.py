"""Cells of a batch that are too long to equal any value of a saved model."""

from collections.abc import Sequence
from dataclasses import replace

from rough_sql.engine import Engine
from rough_sql.io.read import Source, SourceColumn
from rough_sql.table.tokens import MissingTokens

# A cell of up to this many characters costs too little memory to be worth cutting.
_SHORT = 1_000


def without_overlong(
    engine: Engine,
    source: Source,
    columns: Sequence[SourceColumn],
    values: str,
    tokens: MissingTokens,
) -> Source:
    """The source with such cells cut short, since grouping them whole would take much memory."""
    if not columns:
        return source
    found = engine.fetch_each(
        source.shards, "table/longest_cells", source=source.rowset, columns=columns, values=values
    )
    longest_value, *longest_cells = map(max, zip(*found, strict=True))
    lengths = (len(token) for column in columns for token in tokens.of(column).codes)
    length = max(_SHORT, longest_value, *lengths)
    overlong = [c for c, longest in zip(columns, longest_cells, strict=True) if longest > length]
    if not overlong:
        return source
    rowset = engine.view(
        "table/without_overlong",
        source=source.rowset,
        columns=source.columns,
        overlong=overlong,
        length=length,
    )
    return replace(source, rowset=rowset)

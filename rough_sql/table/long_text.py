"""Columns of long text, such as notes. DuckDB cannot spill while it groups such cells."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from rough_sql.engine import Engine
from rough_sql.errors import ResourceError
from rough_sql.io.read import Source, SourceColumn
from rough_sql.options import LoadOptions
from rough_sql.table.identifiers import is_identifier
from rough_sql.table.missing import missing_tokens
from rough_sql.table.model import Column
from rough_sql.table.roles import Roles
from rough_sql.wording import listed

# A smaller table is not worth a query. Of a larger one, the first rows show the long columns.
_PROBED_ROWS = 2_000
_LONG_CHARACTERS = 100
# A sort holds its input and its output, and a character may take more than a byte.
_BYTES_PER_SORTED_CHARACTER = 4


def long_columns(engine: Engine, source: Source, roles: Roles) -> list[SourceColumn]:
    lengths = _mean_lengths(engine, source, roles.candidates)
    return [column for column, mean in lengths.items() if mean >= _LONG_CHARACTERS]


def long_text_bytes(engine: Engine, source: Source) -> float:
    """What a row's long text adds to the memory in which whole rows are sorted."""
    lengths = _mean_lengths(engine, source, source.columns).values()
    return _BYTES_PER_SORTED_CHARACTER * sum(n for n in lengths if n >= _LONG_CHARACTERS)


def without_long_identifiers(
    engine: Engine, source: Source, roles: Roles, long: Sequence[SourceColumn], options: LoadOptions
) -> Roles:
    """The roles without the long columns that their hashes prove to be identifiers.

    Cells with different hashes differ, so a survey would find the same, with far more memory.
    """
    proven = []
    for column in () if roles.explicit else (c for c in long if c.index not in roles.cuts):
        with engine.scratch():
            cells = engine.view(
                "table/hashed_cells",
                source=source.rowset,
                column=column,
                long=_LONG_CHARACTERS,
                tokens=missing_tokens(source, options).of(column),
                ignore_case=options.ignore_case,
            )
            known, hashes, is_text, is_doubtful = engine.fetch_sums(
                source.shards,
                "table/hash_counts",
                cells=engine.grouped(source.shards, cells, ["digest"]),
            )
        counted = Column(**vars(column), size=known, missing=source.rows - known)
        is_distinct_text = hashes == known and is_text and not is_doubtful
        if is_distinct_text and is_identifier(counted, source.rows, None):
            proven.append(column)
    candidates = [column for column in roles.candidates if column not in proven]
    return replace(roles, candidates=candidates, long_identifiers=proven)


@contextmanager
def blaming(long: Sequence[SourceColumn]) -> Iterator[None]:
    """Name the long columns, if any, when the block runs out of memory or disk."""
    try:
        yield
    except ResourceError as error:
        if not long:
            raise
        names = [column.name for column in long]
        raise ResourceError(
            f"{error} The likely cause is the long text in {listed(names)}, which is compared in "
            f"memory. To leave it out, pass --ignore {shlex.quote(','.join(names))}."
        ) from error


def _mean_lengths(
    engine: Engine, source: Source, columns: Sequence[SourceColumn]
) -> dict[SourceColumn, float]:
    texts = [column for column in columns if column.type == "string"]
    if not texts or source.rows <= _PROBED_ROWS:
        return {}
    (lengths,) = engine.fetch(
        "table/mean_lengths", source=source.head, columns=texts, rows=_PROBED_ROWS
    )
    return {column: mean or 0 for column, mean in zip(texts, lengths, strict=True)}

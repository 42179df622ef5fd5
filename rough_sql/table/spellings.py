"""A source's distinct cells. Each is parsed once, however many rows hold it."""

from collections.abc import Sequence
from typing import NamedTuple

from rough_sql.engine import Engine
from rough_sql.engine.shard_files import no_rows
from rough_sql.engine.shards import WHOLE, Shards
from rough_sql.io.read import Kind, Source, SourceColumn
from rough_sql.table.model import Column
from rough_sql.table.tokens import MissingTokens

# Each column is counted by an aggregate of its own, and a query holds them all in memory.
_COLUMNS_PER_QUERY, _BYTES_PER_AGGREGATE = 16, 32_000_000
# A small table's columns share one aggregate, so a query can take many more of them.
_SMALL_ROWS, _COLUMNS_PER_SMALL_QUERY = 5_000, 256
# Up to this many lines from all shards together, a cluster's driver is quicker than more jobs.
_MOST_GATHERED = 200_000


class Spellings(NamedTuple):
    """Each column's distinct cells, with what each could be read as."""

    rowset: str
    shards: Shards = WHOLE
    """Where they are many, they stay on a cluster's workers, each in one shard."""


class CellCounts(NamedTuple):
    """What one column's cells could be read as. table/cell_counts.sql explains the counts."""

    not_available: Sequence[str]
    """The tokens such as NA that it has. Their cells do not count as known."""
    known: int
    numbers: int
    times: int
    numerals: int
    capital_pairs: int
    may_exceed_a_double: bool
    has_dates: bool
    has_common_token: bool
    lowest_missing_code: int | None

    @property
    def plain_kind(self) -> Kind:
        # This includes a column of nothing but NA, as R writes an empty one: both counts are 0.
        if self.numbers == self.known:
            return "number"
        return "time" if self.times == self.known else "text"


def aggregates_per_query(engine: Engine) -> int:
    """How many columns one query may group, each by itself."""
    return max(1, min(_COLUMNS_PER_QUERY, engine.memory // _BYTES_PER_AGGREGATE))


def count_spellings(
    engine: Engine, source: Source, columns: Sequence[SourceColumn], tokens: MissingTokens
) -> Spellings:
    shards = source.shards
    if shards.is_whole:
        return Spellings(_count_here(engine, source, columns, tokens))

    def pieces(_: int) -> list[str]:
        own = _count_here(engine, source, columns, tokens)
        are_few = engine.count(own) * shards.count <= _MOST_GATHERED
        hashed = engine.view("engine/grouped", rowset=own, key=["spelling"], count=shards.count)
        return [hashed, own if are_few else no_rows(engine.types(own))]

    with engine.scratch() as kept:
        hashed, gathered = engine.map(shards, pieces, [shards, WHOLE])
        is_all_here = engine.count(gathered) == engine.count(hashed)
        rowset, cut = (gathered, WHOLE) if is_all_here else (hashed, shards)
        kept.append(engine.create_each(cut, "table/merged_spellings", spellings=rowset))
    return Spellings(kept[0], cut)


def _count_here(
    engine: Engine, source: Source, columns: Sequence[SourceColumn], tokens: MissingTokens
) -> str:
    is_small = source.rows <= _SMALL_ROWS
    step = _COLUMNS_PER_SMALL_QUERY if is_small else aggregates_per_query(engine)
    spellings = None
    for typed_numbers in (False, True):
        alike = [column for column in columns if (column.kind == "number") == typed_numbers]
        for start in range(0, len(alike), step):
            spellings = engine.append(
                spellings,
                "table/spellings",
                source=source.rowset,
                columns=alike[start : start + step],
                typed_numbers=typed_numbers,
                is_small=is_small,
                tokens=tokens,
                own_tokens=tokens.groups(alike[start : start + step]),
            )
    assert spellings is not None
    return spellings


def count_cells(
    engine: Engine, spellings: Spellings, tokens: MissingTokens
) -> dict[int, CellCounts]:
    """The counts of each column in a table of spellings."""
    rowset, shards = spellings
    with engine.scratch():
        pieces = engine.gather(shards, "table/cell_counts", spellings=rowset, tokens=tokens)
        rows = engine.fetch("table/merged_counts", counts=pieces)
    not_available: dict[int, list[str]] = {index: [] for index, *_ in rows}
    if any(has_not_available for _, has_not_available, *_ in rows):
        found = engine.fetch_each(shards, "table/not_available", spellings=rowset)
        for index, token in sorted(set(found)):
            not_available[index].append(token)
    return {index: CellCounts(not_available[index], *counts) for index, _, *counts in rows}


def read_spellings(
    engine: Engine,
    spellings: Spellings,
    columns: Sequence[Column],
    tokens: MissingTokens,
    ignore_case: bool,
    *,
    is_exact: bool,
) -> str:
    """A view of the spellings, each read as its column's kind and in its notation.

    Unless `is_exact`, only integers are told apart by more digits than a double holds.
    """
    return engine.view(
        "table/readings",
        spellings=spellings.rowset,
        kinds=engine.constants(
            {"attribute": "int", "kind": "string", "notation": "string"},
            [(column.index, column.kind, column.notation) for column in columns],
        ),
        notations=sorted({column.notation for column in columns} - {"plain"}),
        tokens=tokens,
        own_tokens=tokens.groups(columns),
        ignore_case=ignore_case,
        is_exact=is_exact,
    )

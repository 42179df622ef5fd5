"""A source's distinct cells. Each is parsed once, however many rows hold it."""

from collections.abc import Mapping, Sequence

from rough_sql.engine import Engine
from rough_sql.io.read import Kind, Source, SourceColumn
from rough_sql.table.model import MissingTokens, Notation

# Each column is counted by an aggregate of its own, and a query holds them all in memory.
_COLUMNS_PER_QUERY, _BYTES_PER_AGGREGATE = 16, 32_000_000
# A small table's columns share one aggregate, so a query can take many more of them.
_SMALL_ROWS, _COLUMNS_PER_SMALL_QUERY = 5_000, 256


def count_spellings(
    engine: Engine, source: Source, columns: Sequence[SourceColumn], tokens: MissingTokens
) -> str:
    """A table of each column's distinct cells, with what each could be read as."""
    is_small = source.rows <= _SMALL_ROWS
    fitting = max(1, min(_COLUMNS_PER_QUERY, engine.memory // _BYTES_PER_AGGREGATE))
    step = _COLUMNS_PER_SMALL_QUERY if is_small else fitting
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
            )
    assert spellings is not None
    return spellings


def read_spellings(
    engine: Engine,
    spellings: str,
    kinds: Mapping[int, tuple[Kind, Notation]],
    tokens: MissingTokens,
    ignore_case: bool,
) -> str:
    """A view of the spellings, each read as its column's kind and in its notation."""
    return engine.view(
        "table/readings",
        spellings=spellings,
        kinds=engine.constants(
            {"attribute": "int", "kind": "string", "notation": "string"},
            [(index, *how) for index, how in kinds.items()],
        ),
        notations=sorted({notation for _, notation in kinds.values()} - {"plain"}),
        tokens=tokens,
        ignore_case=ignore_case,
    )

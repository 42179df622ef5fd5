"""Working through a table's rows a chunk at a time, so that memory stays bounded."""

from collections.abc import Callable

from rough_sql.engine.base import Engine
from rough_sql.engine.shards import Shards

# A larger chunk is no faster, and a smaller one spends its time on planning queries.
_MOST_BYTES, _FEWEST_ROWS = 500_000_000, 100


def row_chunks(engine: Engine, rows: int | range, bytes_per_row: float) -> list[range]:
    """Some row numbers, or so many from 1, in ranges that take up to a quarter of the memory.

    The rest is left for stored tables and the query's own copies. No rows give one empty range.
    """
    budget = min(engine.memory // 4, _MOST_BYTES)
    size = max(int(budget / max(bytes_per_row, 1)), _FEWEST_ROWS)
    numbers = rows if isinstance(rows, range) else range(1, rows + 1)
    return [numbers[start : start + size] for start in range(0, max(len(numbers), 1), size)]


def in_row_order(
    engine: Engine, shards: Shards, rows: int, bytes_per_row: float, view: Callable[[range], str]
) -> list[str]:
    """Rowsets to read one after another. `view` gives the sorted result for some row numbers.

    If it reads tables that are cut into `shards`, it is run as their `map`.
    """
    if shards.is_whole:
        return list(map(view, row_chunks(engine, rows, bytes_per_row)))
    return engine.map(shards, lambda shard: [view(shards.rows[shard])], [shards])


def chunk_of(engine: Engine, rowset: str, rows: range, *, in_order: bool = False) -> str:
    """A view of the rows whose row_id is in a range."""
    return engine.view("engine/chunk", rowset=rowset, rows=rows, in_order=in_order)

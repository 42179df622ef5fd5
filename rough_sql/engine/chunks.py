"""Working through a table's rows a chunk at a time, so that memory stays bounded."""

from rough_sql.engine.base import Engine

# A larger chunk is no faster, and a smaller one spends its time on planning queries.
_MOST_BYTES, _FEWEST_ROWS = 500_000_000, 100


def row_chunks(engine: Engine, rows: int, bytes_per_row: float) -> list[range]:
    """The row numbers, from 1, in ranges whose data takes up to a quarter of the memory.

    The rest is left for stored tables and the query's own copies. No rows give one empty range.
    """
    budget = min(engine.memory // 4, _MOST_BYTES)
    size = max(int(budget / max(bytes_per_row, 1)), _FEWEST_ROWS)
    numbers = range(1, rows + 1)
    return [numbers[start : start + size] for start in range(0, max(rows, 1), size)]


def chunk_of(engine: Engine, rowset: str, rows: range, *, in_order: bool = False) -> str:
    """A view of the rows whose row_id is in a range."""
    return engine.view("engine/chunk", rowset=rowset, rows=rows, in_order=in_order)

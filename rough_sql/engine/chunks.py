"""Working through a table's rows a part at a time."""


def row_chunks(rows: int, size: int) -> list[range]:
    """The row numbers, from 1, in ranges of `size`. A table of no rows gets one empty range."""
    numbers = range(1, rows + 1)
    return [numbers[start : start + size] for start in range(0, max(rows, 1), size)]

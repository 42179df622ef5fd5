"""Naming files in DuckDB's SQL, which would otherwise read meaning into their paths."""

from collections.abc import Iterable
from glob import escape
from pathlib import Path
from typing import NamedTuple

from rough_sql.engine.templates import literal


class FileScan(NamedTuple):
    """A source that is one Parquet file."""

    name: str
    """What messages call it."""
    file: Path
    row_groups: int
    rowset: str

    def reading(self, copy: Path) -> "FileScan":
        rowset = self.rowset.replace(path_literal(self.file), path_literal(copy))
        return self._replace(file=copy, rowset=rowset)


def full_path(path: Path) -> Path:
    """The path as DuckDB reports it back. It has no `..`, which a pattern would drop."""
    return path.parent.resolve() / path.name


PARQUET_OPTIONS = "hive_partitioning = false, can_have_nan = true"
"""Most writers leave NaN out of a file's statistics, so DuckDB would assume that it has none."""


def path_literal(path: Path) -> str:
    """One file, even if its path has [ ] * or ?, which make a pattern."""
    return literal(escape(str(full_path(path))))


def path_list(paths: Iterable[Path]) -> str:
    return f"[{', '.join(map(path_literal, paths))}]"


def parquet_scan(*paths: Path) -> str:
    """Our own files, one after another. A folder named key=value above them adds no column."""
    return f"read_parquet({path_list(paths)}, {PARQUET_OPTIONS})"

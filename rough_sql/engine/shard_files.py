"""Shards as Parquet files. An output's folder has one for each shard that it gave rows to."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from rough_sql.engine.scans import parquet_scan
from rough_sql.engine.shards import Row, Shards
from rough_sql.engine.templates import identifier, literal

_NO_ROWS = "none.parquet"
Types = dict[str, str]
"""Each column's SQL type, by its name."""


class Written(NamedTuple):
    types: Types
    rows: int


class _Writer(Protocol):
    @property
    def as_parquet(self) -> str: ...

    def execute(self, statement: str) -> list[Row]: ...

    def types(self, rowset: str) -> Types: ...


@dataclass(frozen=True)
class ShardFiles:
    shards: Shards
    folders: list[Path]
    """What each task wrote."""

    def scan(self, shard: int | None = None) -> str:
        return parquet_scan(*(self.files(shard) or [self.folders[0] / _NO_ROWS]))

    def files(self, shard: int | None = None) -> list[Path]:
        """One shard's files, or all of them in the order of the shards."""
        wanted = range(self.shards.count) if shard is None else [shard]
        places = (folder / f"shard={number}" for number in wanted for folder in self.folders)
        return [file for place in places for file in sorted(place.glob("*.parquet"))]


def write_shards(engine: _Writer, rowset: str, folder: Path, own_shard: int) -> Written:
    """Send each row to the shard that its column `shard` names or, without one, to `own_shard`."""
    types = engine.types(rowset)
    folder.mkdir()
    if "shard" not in types:
        file = folder / f"shard={own_shard}" / "rows.parquet"
        file.parent.mkdir()
        return Written(_for_parquet(types), _copy(engine, rowset, types, file))
    rows = _copy(engine, rowset, types, folder, ", partition_by shard")
    del types["shard"]
    _copy(engine, no_rows(types), types, folder / _NO_ROWS)
    return Written(_for_parquet(types), rows)


def write_rows(engine: _Writer, rowset: str, file: Path) -> Written:
    """The types are the rowset's own, which `cast_to` gives back to the file's rows."""
    types = engine.types(rowset)
    return Written(types, _copy(engine, rowset, types, file))


def cast_to(types: Types, rowset: str) -> str:
    cells = (f"cast({identifier(n)} as {type}) as {identifier(n)}" for n, type in types.items())
    return f"(select {', '.join(cells)} from {rowset})"


def no_rows(types: Types) -> str:
    cells = (f"cast(null as {type}) as {identifier(name)}" for name, type in types.items())
    return f"(select {', '.join(cells)} where false)"


def _for_parquet(types: Types) -> Types:
    # Parquet would get a hugeint as a double.
    return {name: "DECIMAL(38,0)" if type == "HUGEINT" else type for name, type in types.items()}


def _copy(engine: _Writer, rowset: str, types: Types, path: Path, settings: str = "") -> int:
    [(rows,)] = engine.execute(
        f"copy {cast_to(_for_parquet(types), rowset)} to {literal(path)} ({engine.as_parquet}, "
        f"compression lz4, parquet_version v2, write_bloom_filter false{settings})"
    )
    return int(rows)


def bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*.parquet"))


def flush(folder: Path) -> None:
    """Put a folder's files on the disk, so that they outlast a power cut."""
    for file in folder.rglob("*.parquet"):
        with file.open("r+b") as opened:
            os.fsync(opened.fileno())

"""Shards as Parquet files. An output's folder has one for each shard that it gave rows to."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from rough_sql.engine.base import Row
from rough_sql.engine.scans import parquet_scan
from rough_sql.engine.shards import Shards
from rough_sql.engine.templates import identifier, literal

_NO_ROWS = "none.parquet"


class _Writer(Protocol):
    @property
    def as_parquet(self) -> str: ...

    def execute(self, statement: str) -> list[Row]: ...


@dataclass(frozen=True)
class ShardFiles:
    shards: Shards
    folders: list[Path]
    """What each task wrote."""

    def scan(self, shard: int | None = None) -> str:
        """One shard's rows, or all of them in the order of the shards."""
        wanted = range(self.shards.count) if shard is None else [shard]
        files = [file for number in wanted for file in self._files(number)]
        return parquet_scan(*(files or [self.folders[0] / _NO_ROWS]))

    def _files(self, shard: int) -> Iterator[Path]:
        for folder in self.folders:
            yield from sorted((folder / f"shard={shard}").glob("*.parquet"))


def write_shards(engine: _Writer, rowset: str, folder: Path, own_shard: int) -> None:
    """Send each row to the shard that its column `shard` names or, without one, to `own_shard`."""
    types = {name: type for name, type, *_ in engine.execute(f"describe from {rowset}")}
    # Parquet would get a hugeint as a double.
    cells = [
        f"cast({identifier(name)} as decimal(38, 0)) as {identifier(name)}"
        if type == "HUGEINT"
        else identifier(name)
        for name, type in types.items()
        if name != "shard"
    ]
    select = f"select {', '.join(cells)}"
    settings = f"{engine.as_parquet}, compression lz4, parquet_version v2, write_bloom_filter false"
    folder.mkdir()
    if "shard" in types:
        rows, settings = f"{select}, shard from {rowset}", f"{settings}, partition_by shard"
        engine.execute(f"copy ({rows}) to {literal(folder)} ({settings})")
        engine.execute(f"copy ({select} from {rowset} limit 0) to {literal(folder / _NO_ROWS)}")
    else:
        file = folder / f"shard={own_shard}" / "rows.parquet"
        file.parent.mkdir()
        engine.execute(f"copy ({select} from {rowset}) to {literal(file)} ({settings})")


def bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*.parquet"))


def flush(folder: Path) -> None:
    """Put a folder's files on the disk, so that they outlast a power cut."""
    for file in folder.rglob("*.parquet"):
        with file.open("r+b") as opened:
            os.fsync(opened.fileno())

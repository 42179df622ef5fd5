"""Shards as Parquet files. An output's folder has one for each shard that it gave rows to."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from rough_sql.engine.scans import parquet_scan
from rough_sql.engine.shards import WHOLE, Row, Shards
from rough_sql.engine.templates import identifier, literal

_NO_ROWS = "none.parquet"
_BUNDLED_FROM = 20
"""Shards. Fewer each get a file."""
_BUNDLE_ROW_GROUP = 8192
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

    def scan(self, shard: int | None = None) -> str | None:
        """One shard's rows, or all of them in the order of the shards. None if it has no file."""
        wanted = range(self.shards.count) if shard is None else [shard]
        if own := self._files(f"shard={number}" for number in wanted):
            return parquet_scan(*own)
        width = _bundle_width(self.shards)
        bundles = self._files(f"bundle={number}" for number in {n // width: 0 for n in wanted})
        condition = "" if shard is None else f" where shard = {shard}"
        scan = f"(select * exclude (shard) from {parquet_scan(*bundles)}{condition})"
        return scan if bundles else None

    def no_rows(self) -> str:
        return parquet_scan(self.folders[0] / _NO_ROWS)

    def _files(self, names: Iterable[str]) -> list[Path]:
        places = (folder / name for name in names for folder in self.folders)
        return [file for place in places for file in sorted(place.glob("*.parquet"))]


def write_shards(
    engine: _Writer, rowset: str, folder: Path, own_shard: int, bundled: Shards = WHOLE
) -> Written:
    """Send each row to the shard that its column `shard` names or, without one, to `own_shard`.

    With `bundled`, neighbouring shards of that cut share a file, where each has row groups of its
    own. Otherwise there would be a file from every task for every shard.
    """
    types = engine.types(rowset)
    folder.mkdir()
    if "shard" not in types:
        file = folder / f"shard={own_shard}" / "rows.parquet"
        file.parent.mkdir()
        return Written(_for_parquet(types), _copy(engine, rowset, types, file))
    if (width := _bundle_width(bundled)) > 1:
        ordered = f"(select *, shard // {width} as bundle from {rowset} order by shard)"
        settings = f", partition_by bundle, row_group_size {_BUNDLE_ROW_GROUP}"
        rows = _copy(engine, ordered, {**types, "bundle": "INTEGER"}, folder, settings)
    else:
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


def _bundle_width(shards: Shards) -> int:
    """It keeps both the number of files and each file's list of row groups small."""
    return 2 * math.isqrt(shards.count) if shards.count >= _BUNDLED_FROM else 1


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

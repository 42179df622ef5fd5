"""The columns that a Parquet file has: in its schema, and in the names of its folders."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from urllib.parse import unquote

from rough_sql.engine import Engine
from rough_sql.engine.scans import full_path, path_list

_NULL_PARTITIONS = ("__HIVE_DEFAULT_PARTITION__", "NULL")


@dataclass(frozen=True)
class Schema:
    """A file's columns. Files with equal schemas can be read as one."""

    names: tuple[str, ...]
    types: tuple[object, ...]
    """Only for comparing: they are in Parquet's terms, with the parts of nested columns."""

    @property
    def is_matched_by_name(self) -> bool:
        """DuckDB matches names in any case, so it cannot tell `Age` from `age`."""
        return len({name.lower() for name in self.names}) == len(self.names)


def read_schemas(engine: Engine, files: Sequence[Path]) -> dict[Path, Schema]:
    nodes = engine.execute(
        f"select file_name, name, num_children, duckdb_type from parquet_schema({path_list(files)})"
    )
    found = {}
    for file, tree in groupby(nodes, key=itemgetter(0)):
        _, names, children, types = zip(*tree, strict=True)
        found[file] = Schema(_top_level_names(names, children), types)
    return {file: found[str(full_path(file))] for file in files}


def partition_values(path: Path) -> dict[str, str | None]:
    pairs = (folder.split("=", 1) for folder in path.parts[:-1] if "=" in folder)
    return {
        unquote(key): None if value in _NULL_PARTITIONS else unquote(value) for key, value in pairs
    }


def _top_level_names(names: Sequence[str], children: Sequence[int | None]) -> tuple[str, ...]:
    """The columns' exact names, from the nodes of a schema tree in depth-first order."""
    top_level, inner_nodes = [], 0
    for name, count in zip(names[1:], children[1:], strict=True):
        if inner_nodes:
            inner_nodes -= 1
        else:
            top_level.append(name)
        inner_nodes += count or 0
    return tuple(top_level)

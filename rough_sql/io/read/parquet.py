"""Parquet files, read where they lie."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby
from operator import itemgetter
from pathlib import Path
from urllib.parse import unquote

from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.engine.scans import path_list
from rough_sql.engine.templates import literal
from rough_sql.errors import InputError
from rough_sql.io.read.file import File
from rough_sql.io.read.pandas_index import METADATA_KEY, index_columns
from rough_sql.io.read.source import Declarations, Kind, Source, SourceColumn
from rough_sql.io.read.staging import Staged, check_names, positional
from rough_sql.wording import listed

_NULL_PARTITIONS = ("__HIVE_DEFAULT_PARTITION__", "NULL")


def stage_file(engine: DuckDBEngine, file: File) -> Staged:
    return stage_parquet_files(engine, file.name, [file.path], file.path.parent)


def stage_parquet_files(
    engine: DuckDBEngine, source: str, files: Sequence[Path], root: Path
) -> Staged:
    nodes = engine.execute(
        f"select file_name, name, num_children from parquet_schema({path_list(files)})"
    )
    names_by_file = {
        Path(file): _top_level_names([node[1:] for node in schema])
        for file, schema in groupby(nodes, key=itemgetter(0))
    }
    first = files[0].absolute()
    names, keys = names_by_file[first], list(_partition_values(files[0].relative_to(root)))
    check_names(source, names)
    for file in files[1:]:
        found = [*names_by_file[file.absolute()], *_partition_values(file.relative_to(root))]
        if different := set(found) ^ {*names, *keys}:
            raise InputError(
                f"{file} and {files[0]} do not have the same columns: only one has "
                f"{listed(sorted(different))}. Name a glob of the files that match."
            )
    metadata: dict[bytes, bytes] = dict(
        engine.execute(f"select key, value from parquet_kv_metadata({path_list([first])})")
    )
    declared = Declarations(index=index_columns(metadata.get(METADATA_KEY)))
    partitions = [key for key in keys if key not in names]
    return Staged(files, dict(enumerate(names)), declared, partitions=partitions)


def open_staged(engine: DuckDBEngine, staged: Staged) -> Source:
    files = path_list(staged.files)
    counts: dict[str, int] = dict(
        engine.execute(f"select file_name, num_rows from parquet_file_metadata({files})")
    )
    *starts, rows = accumulate((counts[str(f.absolute())] for f in staged.files), initial=1)
    several = len(staged.files) > 1
    # Without union_by_name, later files would be cast to the first one's types: 2.5 to 3.
    scan = f"read_parquet({files}, hive_partitioning = false, union_by_name = {literal(several)})"
    types = [type for _, type, *_ in engine.execute(f"describe from {scan}")]

    # Renaming every column by position uncovers file_row_number if the user has one too.
    stored = positional(len(types))
    cells = [(stored[position], name, types[position]) for position, name in staged.columns.items()]
    for key in staged.partitions:
        values = [_partition_values(file)[key] for file in staged.files]
        cells.append((f"cast({_by_file(values)} as string)", key, "VARCHAR"))
    columns = [
        SourceColumn(index, name, "string" if type == "VARCHAR" else type, _kind(type))
        for index, (_, name, type) in enumerate(cells)
    ]
    selected = ", ".join(f"{cell} as s{index}" for index, (cell, *_) in enumerate(cells))
    engine.execute(
        f"create view source as select cast(file_row_number + {_by_file(starts)} as bigint) "
        f"as row_id, {selected} from {scan} as stored({', '.join(stored)})"
    )
    return Source(
        staged.name, "source", rows - 1, columns, staged.paths, staged.declared, staged.notices
    )


def _by_file(values: Sequence[object]) -> str:
    """SQL for the value that belongs to the file being read."""
    if len(values) == 1:
        return literal(values[0])
    return f"[{', '.join(map(literal, values))}][cast(file_index as bigint) + 1]"


def _top_level_names(nodes: Sequence[tuple[str, int | None]]) -> list[str]:
    """The columns' exact names, from a schema tree in depth-first order."""
    names, inner_nodes = [], 0
    for name, children in nodes[1:]:
        if inner_nodes:
            inner_nodes -= 1
        else:
            names.append(name)
        inner_nodes += children or 0
    return names


def _partition_values(path: Path) -> dict[str, str | None]:
    pairs = (folder.split("=", 1) for folder in path.parts[:-1] if "=" in folder)
    return {
        unquote(key): None if value in _NULL_PARTITIONS else unquote(value) for key, value in pairs
    }


def _kind(type: str) -> Kind:
    if re.fullmatch(r"DATE|TIMESTAMP[\w ]*", type):
        return "time"
    return "number" if re.fullmatch(r"\w*INT(EGER)?|FLOAT|DOUBLE|DECIMAL\(.*\)", type) else "text"

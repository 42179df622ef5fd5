"""Parquet files, read where they lie."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import accumulate, groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.engine.files import stamps
from rough_sql.engine.scans import full_path, path_list
from rough_sql.engine.templates import literal
from rough_sql.errors import InputError
from rough_sql.io.read.file import File, excerpt
from rough_sql.io.read.pandas_index import METADATA_KEY, index_columns
from rough_sql.io.read.source import Declarations, Kind, Source, SourceColumn
from rough_sql.io.read.staging import Staged, check_names, positional
from rough_sql.wording import listed

if TYPE_CHECKING:
    from rough_sql.io.types.table import InputTypes

_NULL_PARTITIONS = ("__HIVE_DEFAULT_PARTITION__", "NULL")
# The union of uint64 and int64 is HUGEINT, which DuckDB writes to Parquet and Arrow with a loss.
_ANY_64_BIT_INTEGER = "DECIMAL(20,0)"


@dataclass(frozen=True)
class _Layout:
    """A file's columns. Files with equal layouts can be read as one."""

    names: tuple[str, ...]
    types: tuple[object, ...]
    """Only for comparing: they are in Parquet's terms, with the parts of nested columns."""

    @property
    def is_matched_by_name(self) -> bool:
        """DuckDB matches names in any case, so it cannot tell `Age` from `age`."""
        return len({name.lower() for name in self.names}) == len(self.names)


def stage_file(engine: DuckDBEngine, file: File) -> Staged:
    [(has_int128, *others)] = engine.fetch("io/read/foreign_types", files=path_list([file.path]))
    if has_int128 or any(others):
        from rough_sql.io.read.frames import stage_parquet

        return stage_parquet(engine, file, by_polars=has_int128)
    return _stage_in_place(engine, file.name, [file.path], file.path.parent)


def stage_folder(engine: DuckDBEngine, source: str, files: Sequence[Path], root: Path) -> Staged:
    before = stamps(files)
    [(has_int128, has_long_decimals, _)] = engine.fetch(
        "io/read/foreign_types", files=path_list(files)
    )
    if has_int128 or has_long_decimals:
        raise InputError(
            f"{source} has {'128-bit integers' if has_int128 else 'decimals of over 38 digits'}, "
            "which are read exactly only from a single file. Save the table as one."
        )
    staged = _stage_in_place(engine, source, files, root)
    return replace(staged, name=source, paths=files, stamps=before)


def _stage_in_place(engine: DuckDBEngine, source: str, files: Sequence[Path], root: Path) -> Staged:
    layouts = _layouts(engine, files)
    names, keys = layouts[files[0]].names, list(_partition_values(files[0].relative_to(root)))
    for layout in set(layouts.values()):
        check_names(source, layout.names)
    expected = {*names, *keys}
    for file in files[1:]:
        found = {*layouts[file].names, *_partition_values(file.relative_to(root))}
        if different := found ^ expected or set(layouts[file].names) ^ set(names):
            raise InputError(
                f"{file} and {files[0]} do not have the same columns: only one has "
                f"{listed(sorted(different))}. Name a glob of the files that match."
            )
    if any("BIGINT" in layout.types for layout in layouts.values()):
        _check_duration_units(engine, files)
    partitions = [key for key in keys if key not in names]
    metadata: dict[bytes, bytes] = dict(
        engine.execute(f"select key, value from parquet_kv_metadata({path_list(files[:1])})")
    )
    declared = Declarations(
        index=index_columns(metadata.get(METADATA_KEY)), types=cache(partial(_input_types, files))
    )
    return Staged(files, dict(enumerate(names)), declared, partitions=partitions)


def open_staged(engine: DuckDBEngine, staged: Staged) -> Source:
    files = staged.files
    counts: dict[str, int] = dict(
        engine.execute(f"select file_name, num_rows from parquet_file_metadata({path_list(files)})")
    )
    *starts, rows = accumulate((counts[str(full_path(file))] for file in files), initial=1)
    first_rows, layouts = dict(zip(files, starts, strict=True)), _layouts(engine, files)
    # The names in the files, which are not the user's if the files were staged.
    stored = [layouts[files[0]].names[position] for position in staged.columns]
    names = [*staged.columns.values(), *staged.partitions]

    def select(run: Sequence[Path]) -> str:
        scan, cell_named = _scan(run, layouts[run[0]])
        cells = [cell_named[name] for name in stored] + [
            f"cast({_by_file([_partition_values(file)[key] for file in run])} as string)"
            for key in staged.partitions
        ]
        row_id = f"cast(file_row_number + {_by_file([first_rows[file] for file in run])} as bigint)"
        selected = ", ".join(f"{cell} as s{index}" for index, cell in enumerate(cells))
        return f"select {row_id} as row_id, {selected} from {scan}"

    # One scan reads all the files, unless it would mix up their columns.
    runs = groupby(files, lambda f: layouts[f].is_matched_by_name or layouts[f].names)
    union = " union all ".join(select(list(run)) for _, run in runs)
    types = [_ANY_64_BIT_INTEGER if t == "HUGEINT" else t for t in _types(engine, union)[1:]]
    _check_casts(engine, layouts, dict(zip(stored, types, strict=False)))
    cells = ", ".join(
        f"cast({cell} as {type}) as {cell}" if type == _ANY_64_BIT_INTEGER else cell
        for cell, type in zip(positional(len(types)), types, strict=True)
    )
    engine.execute(f"create view source_rows as select row_id, {cells} from ({union})")
    columns = [
        SourceColumn(index, name, "string" if type == "VARCHAR" else type, _kind(type))
        for index, (name, type) in enumerate(zip(names, types, strict=True))
    ]
    return Source(
        staged.name, "source_rows", rows - 1, columns, staged.paths, staged.declared, staged.notices
    )


def _input_types(files: Sequence[Path]) -> "InputTypes":
    from rough_sql.io.types.table import InputTypes

    return InputTypes.of_parquet(files)


def _layouts(engine: DuckDBEngine, files: Sequence[Path]) -> dict[Path, _Layout]:
    schemas = engine.execute(
        f"select file_name, name, num_children, duckdb_type from parquet_schema({path_list(files)})"
    )
    found = {}
    for file, schema in groupby(schemas, key=itemgetter(0)):
        _, names, children, types = zip(*schema, strict=True)
        found[file] = _Layout(_top_level_names(names, children), types)
    return {file: found[str(full_path(file))] for file in files}


def _scan(files: Sequence[Path], first: _Layout) -> tuple[str, dict[str, str]]:
    """SQL that reads the files, and what it calls each of their columns."""
    # Renaming every column by position uncovers file_row_number if the user has one too.
    cells = [f"stored_{position}" for position in range(len(first.names))]
    # Without union_by_name, later files would be cast to the first one's types: 2.5 to 3.
    options = f"hive_partitioning = false, union_by_name = {literal(len(files) > 1)}"
    scan = f"read_parquet({path_list(files)}, {options}) as stored({', '.join(cells)})"
    return scan, dict(zip(first.names, cells, strict=True))


def _types(engine: DuckDBEngine, query: str) -> list[str]:
    return [type for _, type, *_ in engine.execute(f"describe {query}")]


def _check_casts(
    engine: DuckDBEngine, layouts: dict[Path, _Layout], common_types: dict[str, str]
) -> None:
    """Where files give a column different types, their common type must hold every cell."""
    files_by_layout = defaultdict(list)
    for file, layout in layouts.items():
        files_by_layout[layout].append(file)
    if len(files_by_layout) == 1:
        return
    for layout, files in files_by_layout.items():
        scan, cell_named = _scan(files, layout)
        for name, own in zip(layout.names, _types(engine, f"from {scan}"), strict=True):
            common = common_types[name]
            if own != common and (
                changed := engine.fetch(
                    "io/read/changed_by_cast",
                    rows=scan,
                    cell=cell_named[name],
                    own_type=own,
                    common_type=common,
                )
            ):
                raise InputError(
                    f"Column {name!r} is {own} in {files[0]}, but {common} with the other files, "
                    f"which cannot hold {excerpt(changed[0][0])}. Give it one type in all of them."
                )


def _check_duration_units(engine: DuckDBEngine, files: Sequence[Path]) -> None:
    """Parquet stores a duration as a bare integer. Only a file's Arrow schema has its unit."""
    unlike = engine.fetch("io/read/arrow_schemas", files=path_list(files)) if files[1:] else []
    if len(unlike) < 2:
        return
    import pyarrow as pa
    import pyarrow.parquet as pq

    first_seen: dict[str, tuple[str, str]] = {}
    for (file,) in unlike:
        # Arrow does not know every type that Polars writes.
        with suppress(pa.ArrowException, OSError):
            for field in (f for f in pq.read_schema(file) if pa.types.is_duration(f.type)):
                unit, other = first_seen.setdefault(field.name, (field.type.unit, file))
                if unit != field.type.unit:
                    raise InputError(
                        f"Column {field.name!r} counts {unit} in {other}, but {field.type.unit} "
                        f"in {file}. Give it one unit in all the files."
                    )


def _by_file(values: Sequence[object]) -> str:
    """SQL for the value that belongs to the file being read."""
    if len(values) == 1:
        return literal(values[0])
    return f"[{', '.join(map(literal, values))}][cast(file_index as bigint) + 1]"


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


def _partition_values(path: Path) -> dict[str, str | None]:
    pairs = (folder.split("=", 1) for folder in path.parts[:-1] if "=" in folder)
    return {
        unquote(key): None if value in _NULL_PARTITIONS else unquote(value) for key, value in pairs
    }


def _kind(type: str) -> Kind:
    if re.fullmatch(r"DATE|TIMESTAMP[\w ]*", type):
        return "time"
    return "number" if re.fullmatch(r"\w*INT(EGER)?|FLOAT|DOUBLE|DECIMAL\(.*\)", type) else "text"

"""Staged files as one view, with numbered rows and one type for each column."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, groupby
from pathlib import Path

from rough_sql.engine import Engine
from rough_sql.engine.scans import PARQUET_OPTIONS, full_path, path_list
from rough_sql.engine.templates import literal
from rough_sql.errors import InputError
from rough_sql.io.names import positional
from rough_sql.io.read.file import excerpt
from rough_sql.io.read.parquet.schemas import Schema, partition_values, read_schemas
from rough_sql.io.read.source import Kind, Source, SourceColumn
from rough_sql.io.read.staging import Staged

# The union of uint64 and int64 is HUGEINT, which DuckDB writes to Parquet and Arrow with a loss.
_ANY_64_BIT_INTEGER = "DECIMAL(20,0)"


def open_staged(engine: Engine, staged: Staged) -> Source:
    files = staged.files
    counts: dict[str, int] = dict(
        engine.execute(f"select file_name, num_rows from parquet_file_metadata({path_list(files)})")
    )
    *starts, rows = accumulate((counts[str(full_path(file))] for file in files), initial=1)
    first_rows, schemas = dict(zip(files, starts, strict=True)), read_schemas(engine, files)
    # The names in the files, which are not the user's if the files were staged.
    stored = [schemas[files[0]].names[position] for position in staged.columns]
    names = [*staged.columns.values(), *staged.partitions]

    def select(run: Sequence[Path]) -> str:
        scan, cell_named = _scan(run, schemas[run[0]])
        cells = [cell_named[name] for name in stored] + [
            f"cast({_by_file([partition_values(file)[key] for file in run])} as string)"
            for key in staged.partitions
        ]
        row_id = f"cast(file_row_number + {_by_file([first_rows[file] for file in run])} as bigint)"
        selected = ", ".join(f"{cell} as s{index}" for index, cell in enumerate(cells))
        return f"select {row_id} as row_id, {selected} from {scan}"

    # One scan reads all the files, unless it would mix up their columns.
    runs = groupby(files, lambda f: schemas[f].is_matched_by_name or schemas[f].names)
    union = " union all ".join(select(list(run)) for _, run in runs)
    types = [_ANY_64_BIT_INTEGER if t == "HUGEINT" else t for t in _types(engine, union)[1:]]
    _check_casts(engine, schemas, dict(zip(stored, types, strict=False)))
    cells = ", ".join(
        f"cast({cell} as {type}) as {cell}" if type == _ANY_64_BIT_INTEGER else cell
        for cell, type in zip(positional(len(types)), types, strict=True)
    )
    engine.execute(f"create view source_rows as select row_id, {cells} from ({union})")
    columns = source_columns(names, types)
    return Source(
        staged.name, "source_rows", rows - 1, columns, staged.paths, staged.declared, staged.notices
    )


def source_columns(names: Sequence[str], types: Sequence[str]) -> list[SourceColumn]:
    return [
        SourceColumn(index, name, "string" if type == "VARCHAR" else type, _kind(type))
        for index, (name, type) in enumerate(zip(names, types, strict=True))
    ]


def _scan(files: Sequence[Path], first: Schema) -> tuple[str, dict[str, str]]:
    """SQL that reads the files, and what it calls each of their columns."""
    # Renaming every column by position uncovers file_row_number if the user has one too.
    cells = [f"stored_{position}" for position in range(len(first.names))]
    # Without union_by_name, later files would be cast to the first one's types: 2.5 to 3.
    options = f"{PARQUET_OPTIONS}, union_by_name = {literal(len(files) > 1)}"
    scan = f"read_parquet({path_list(files)}, {options}) as stored({', '.join(cells)})"
    return scan, dict(zip(first.names, cells, strict=True))


def _types(engine: Engine, query: str) -> list[str]:
    return list(engine.types(f"({query})").values())


def _check_casts(engine: Engine, schemas: dict[Path, Schema], common_types: dict[str, str]) -> None:
    """Where files give a column different types, their common type must hold every cell."""
    files_by_schema = defaultdict(list)
    for file, schema in schemas.items():
        files_by_schema[schema].append(file)
    if len(files_by_schema) == 1:
        return
    for schema, files in files_by_schema.items():
        scan, cell_named = _scan(files, schema)
        for name, own in zip(schema.names, _types(engine, f"from {scan}"), strict=True):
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


def _by_file(values: Sequence[object]) -> str:
    """SQL for the value that belongs to the file being read."""
    if len(values) == 1:
        return literal(values[0])
    return f"[{', '.join(map(literal, values))}][cast(file_index as bigint) + 1]"


def _kind(type: str) -> Kind:
    if re.fullmatch(r"DATE|TIMESTAMP[\w ]*", type):
        return "time"
    return "number" if re.fullmatch(r"\w*INT(EGER)?|FLOAT|DOUBLE|DECIMAL\(.*\)", type) else "text"

"""Staged files as one view, with numbered rows and one type for each column."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, groupby
from pathlib import Path

from rough_sql.engine import Engine
from rough_sql.engine.scans import PARQUET_OPTIONS, FileScan, full_path, path_list
from rough_sql.engine.templates import literal
from rough_sql.errors import InputError
from rough_sql.io.read.file import excerpt
from rough_sql.io.read.parquet.schemas import Schema, partition_values, read_schemas
from rough_sql.io.read.source import Kind, Source, SourceColumn
from rough_sql.io.read.staging import Staged

# The union of uint64 and int64 is HUGEINT, which DuckDB writes to Parquet and Arrow with a loss.
_ANY_64_BIT_INTEGER = "DECIMAL(20,0)"


def open_staged(engine: Engine, staged: Staged) -> Source:
    files = staged.files
    sizes = engine.execute(
        f"select file_name, num_rows, num_row_groups from parquet_file_metadata({path_list(files)})"
    )
    counts = {name: rows for name, rows, _ in sizes}
    *starts, rows = accumulate((counts[str(full_path(file))] for file in files), initial=1)
    first_rows, schemas = dict(zip(files, starts, strict=True)), read_schemas(engine, files)
    # The names in the files, which are not the user's if the files were staged.
    stored = [schemas[files[0]].names[position] for position in staged.columns]
    names = [*staged.columns.values(), *staged.partitions]

    def parameters(run: Sequence[Path]) -> dict[str, object]:
        scan, cell_named = _scan(run, schemas[run[0]])
        return {
            "scan": scan,
            "cells": [cell_named[name] for name in stored],
            "first_rows": [first_rows[file] for file in run],
            "partitions": [[partition_values(f)[key] for f in run] for key in staged.partitions],
        }

    # One scan reads all the files, unless it would mix up their columns.
    runs = groupby(files, lambda f: schemas[f].is_matched_by_name or schemas[f].names)
    union = engine.view("io/read/parquet_rows", runs=[parameters(list(run)) for _, run in runs])
    _, *own_types = engine.types(union).values()
    types = [_ANY_64_BIT_INTEGER if type == "HUGEINT" else type for type in own_types]
    _check_casts(engine, schemas, dict(zip(stored, types, strict=False)))
    if casts := {f"s{i}": type for i, type in enumerate(types) if type != own_types[i]}:
        union = engine.view("io/write/recast", rows=union, casts=casts)
    engine.execute(f"create view source_rows as from {union}")
    scan = FileScan(str(staged.name), files[0], sizes[0][2], union) if len(files) == 1 else None
    columns = source_columns(names, types)
    return Source(
        staged.name,
        "source_rows",
        rows - 1,
        columns,
        staged.paths,
        staged.declared,
        staged.notices,
        scan=scan,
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


def _check_casts(engine: Engine, schemas: dict[Path, Schema], common_types: dict[str, str]) -> None:
    """Where files give a column different types, their common type must hold every cell."""
    files_by_schema = defaultdict(list)
    for file, schema in schemas.items():
        files_by_schema[schema].append(file)
    if len(files_by_schema) == 1:
        return
    for schema, files in files_by_schema.items():
        scan, cell_named = _scan(files, schema)
        for name, own in zip(schema.names, engine.types(scan).values(), strict=True):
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


def _kind(type: str) -> Kind:
    if re.fullmatch(r"DATE|TIMESTAMP[\w ]*", type):
        return "time"
    return "number" if re.fullmatch(r"\w*INT(EGER)?|FLOAT|DOUBLE|DECIMAL\(.*\)", type) else "text"

"""JSON Lines, or one JSON array of objects."""

import re

import duckdb

from rough_sql.engine import Engine
from rough_sql.engine.scans import path_literal
from rough_sql.errors import InputError
from rough_sql.io.read.file import File
from rough_sql.io.read.staging import (
    MAX_COLUMNS,
    Staged,
    check_names,
    new_file,
    save_query,
    writing_to_work_folder,
)
from rough_sql.io.types import DOUBLE_DIGITS

_INTEGERS = {"BIGINT", "UBIGINT"}
_BIGINT_DIGITS = 18


def stage_file(engine: Engine, file: File) -> Staged:
    path = file.path
    with path.open("rb") as content:
        has_byte_order_mark = content.read(1) == b"\xef"
    if has_byte_order_mark or not file.is_utf8:
        path = new_file(engine, ".json")
        with writing_to_work_folder(engine), path.open("w", encoding="utf-8", newline="") as copy:
            copy.writelines(file.lines())
    objects = engine.view("io/read/json_objects", path=path_literal(path))
    for number, problem in _faults(engine, objects):
        raise InputError(f"{file.name}, record {number:,}: {problem}.")
    keys = engine.fetch("io/read/json_keys", objects=objects, most=MAX_COLUMNS + 1)
    names = [name for name, *_ in keys]
    check_names(file.name, names)

    types = [_sql_type(set(types) - {"NULL"}, longest or 0) for _, types, longest in keys]
    query = engine.render("io/read/json_cells", objects=objects, names=names, types=types)
    parquet = save_query(engine, query, len(names))
    return Staged([parquet], dict(enumerate(names)))


def _faults(engine: Engine, objects: str) -> list[tuple[int, str]]:
    try:
        return engine.fetch("io/read/json_faults", objects=objects)
    except duckdb.InvalidInputException as error:
        found = re.search(r"in (?:line|record/value) (\d+): ([^.\n]+)", str(error))
        if not found:
            raise
        # DuckDB counts records, even where it says lines, and starts from 2.
        return [(int(found[1]) - 1, f"it is not valid JSON ({found[2]})")]


def _sql_type(types: set[str], longest_integer: int) -> str:
    """The one that holds every value of a key exactly."""
    if types & {"OBJECT", "ARRAY"}:
        return "json"
    if types == {"BOOLEAN"}:
        return "boolean"
    if types and types <= _INTEGERS and longest_integer <= _BIGINT_DIGITS:
        return "bigint"
    if types and types <= {*_INTEGERS, "DOUBLE"} and longest_integer <= DOUBLE_DIGITS:
        return "double"
    return "string"
